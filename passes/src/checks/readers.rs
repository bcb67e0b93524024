//! The functions of flang's runtime that look at the data of their arguments.

use firabi_ir::{Body, Op, OpKind, Value};

use crate::flang::names;

/// The starts of the names of those that read every element of their first array, unless they have a mask.
const REDUCTIONS: [&str; 16] = [
    "All",
    "Any",
    "Count",
    "CppProduct",
    "CppSum",
    "IAll",
    "IAny",
    "IParity",
    "Maxloc",
    "Maxval",
    "Minloc",
    "Minval",
    "Norm2",
    "Parity",
    "Product",
    "Sum",
];
const PRODUCTS: [&str; 3] = ["CppDotProduct", "DotProduct", "Matmul"];
/// These copy their first array, or read only as much as they need.
const MOVERS: [&str; 12] = [
    "Assign",
    "Cshift",
    "Eoshift",
    "Findloc",
    "Pack",
    "Repeat",
    "Reshape",
    "Spread",
    "Transpose",
    "Unpack",
    "ioInputDescriptor",
    "ioOutputDerivedType",
];
const SEARCHES: [&str; 5] = ["CharacterCompareScalar1", "Index1", "Scan1", "Verify1", "LenTrim1"];

/// How much of an argument must be defined.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Nothing,
    /// Of a string. C may have filled only that, up to a NUL.
    Start,
    Whole,
}

pub struct Argument {
    /// A descriptor, or an address.
    pub data: Value,
    /// For a string that has no descriptor.
    pub length: Option<Value>,
    pub reading: Reading,
}

/// The arguments of a call whose data must exist.
pub fn arguments(body: &Body, op: &Op) -> Vec<Argument> {
    let callee = op.callee().filter(|_| op.kind == OpKind::Call);
    let Some(name) = callee.and_then(|it| names::runtime_entry(it.as_str())) else {
        return Vec::new();
    };
    let (given, is_one_of) =
        (op.call_arguments(), |starts: &[&str]| starts.iter().any(|it| name.starts_with(it)));
    let arrays: Vec<_> = given.iter().copied().filter(|&it| body.ty(it).is_box()).collect();
    let described = |count, reading| {
        arrays.iter().take(count).map(|&data| Argument { data, length: None, reading }).collect()
    };
    let string = |data, length, reading| Argument { data, length: Some(length), reading };
    let statement = given
        .first()
        .and_then(|&it| names::runtime_entry(body.defining_op(it)?.callee()?.as_str()));
    match (name, given) {
        _ if statement == Some("ioBeginInquireIoLength") => Vec::new(),
        ("ioOutputAscii", &[_, text, length]) => vec![string(text, length, Reading::Whole)],
        ("CharacterCompareScalar1", &[one, other, length, other_length]) => {
            vec![string(one, length, Reading::Start), string(other, other_length, Reading::Start)]
        }
        (_, &[text, length, ..]) if SEARCHES.contains(&name) => {
            vec![string(text, length, Reading::Start)]
        }
        (
            "ioInputAscii" | "ioInputInteger" | "ioInputLogical" | "ioInputReal32"
            | "ioInputReal64",
            &[_, data, ..],
        ) => {
            vec![Argument { data, length: None, reading: Reading::Nothing }]
        }
        ("ioOutputDescriptor", _) => described(1, Reading::Whole),
        ("Trim", _) => described(1, Reading::Start),
        _ if name.starts_with("Allocatable") => Vec::new(),
        _ if is_one_of(&PRODUCTS) => described(2, Reading::Whole),
        _ if is_one_of(&REDUCTIONS) => {
            let is_unmasked = arrays.iter().skip(1).all(|&it| is_absent(body, it));
            described(1, if is_unmasked { Reading::Whole } else { Reading::Nothing })
        }
        _ if is_one_of(&MOVERS) => described(1, Reading::Nothing),
        _ => Vec::new(),
    }
}

fn is_absent(body: &Body, value: Value) -> bool {
    body.defined_as(crate::analysis::origin::unconverted(body, value), OpKind::Absent).is_some()
}
