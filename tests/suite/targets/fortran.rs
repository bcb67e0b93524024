//! Both ends of a call as Fortran: `BIND(C)` procedures with `VALUE` arguments.

use std::collections::HashMap;

use firabi_abi::Type;

use super::image::{Case, Place};

const KINDS: &str = "c_bool, c_char, c_ptr, c_funptr, c_funloc";

/// `harness.c` defines these.
const BUFFERS: &str = "subroutine load_sent(to, offset, size) bind(c)\n\
    type(*) :: to\ninteger(4), value :: offset, size\nend subroutine\n\
    subroutine store_received(from, offset, size) bind(c)\n\
    type(*) :: from\ninteger(4), value :: offset, size\nend subroutine\n";

/// Names types in Fortran, and collects the definitions that those names need.
#[derive(Default)]
struct FortranTypes {
    records: HashMap<Type, usize>,
    definitions: String,
}

impl FortranTypes {
    fn name(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => "logical(c_bool)".into(),
            Type::Int { signed: false, .. } => "character(kind=c_char)".into(),
            Type::Int { bits, .. } => format!("integer({})", bits / 8),
            Type::Float(kind) => format!("real({})", kind.bytes()),
            Type::Complex(kind) => format!("complex({})", kind.bytes()),
            Type::Pointer { .. } => "type(c_ptr)".into(),
            Type::Array { element, len } => format!("{}, dimension({len})", self.name(element)),
            Type::Record(_) if self.records.contains_key(ty) => {
                format!("type(t{})", self.records[ty])
            }
            Type::Record(record) => {
                let fields = record.fields().iter().enumerate();
                let fields: String =
                    fields.map(|(k, ty)| format!("{} :: m{k}\n", self.name(ty))).collect();
                let number = self.records.len();
                self.definitions += &format!("type, bind(c) :: t{number}\n{fields}end type\n");
                self.records.insert(ty.clone(), number);
                self.name(ty)
            }
            _ => panic!("no Fortran spelling for {ty}"),
        }
    }
}

fn send(variable: &str, place: Place) -> String {
    format!("call load_sent({variable}, {}, {})\n", place.offset, place.size)
}

fn receive(variable: &str, ty: &Type, place: Place) -> String {
    let stored = format!("call store_received({variable}, {}, {})\n", place.offset, place.size);
    let Some(widened) = place.widened else { return stored };
    let wide = match ty {
        Type::Bool => format!("merge(1_8, 0_8, {variable})"),
        Type::Int { signed: false, .. } => format!("ichar({variable}, 8)"),
        _ => format!("int({variable}, 8)"),
    };
    format!("{stored}call store_received({wide}, {widened}, 8)\n")
}

/// A module that defines the same functions as [`super::fir::both_ends`].
pub fn both_ends(n: usize, Case { signature, image }: &Case) -> String {
    let mut types = FortranTypes::default();
    let (mut dummies, mut locals, mut callee, mut caller) =
        <(String, String, String, String)>::default();
    let names: Vec<_> = (0..signature.arguments.len()).map(|k| format!("a{k}")).collect();
    for ((ty, &place), name) in signature.arguments.iter().zip(&image.arguments).zip(&names) {
        dummies += &format!("{}, value :: {name}\n", types.name(ty));
        locals += &format!("{} :: {name}\n", types.name(ty));
        callee += &receive(name, ty, place);
        caller += &send(name, place);
    }
    let (names, result) = (names.join(", &\n"), signature.result.as_ref().zip(image.result));
    if let Some((ty, place)) = result {
        let declaration = format!("{} :: r\n", types.name(ty));
        (dummies, locals) = (dummies + &declaration, locals + &declaration);
        callee += &send("r", place);
    }
    let (kind, suffix) = result.map_or(("subroutine", ""), |_| ("function", " result(r)"));
    let call = |call: String| match result {
        // Assigning a record may need flang's runtime, which most targets lack.
        Some((ty @ Type::Record(_), place)) => receive(&call, ty, place),
        Some((ty, place)) => format!("r = {call}\n{}", receive("r", ty, place)),
        None => format!("call {call}\n"),
    };
    let caller = |callee: &str| format!("{locals}{caller}{}", call(format!("{callee}({names})")));
    let (direct, indirect) = (caller(&format!("theirs_{n}")), caller("callee"));
    format!(
        "module case_{n}\nuse, intrinsic :: iso_c_binding, only: {KINDS}\nimplicit none\n\
         {}interface\n{BUFFERS}\
         {kind} theirs_{n}({names}) bind(c){suffix}\nimport\n{dummies}end {kind}\nend interface\n\
         contains\n{kind} ours_{n}({names}) bind(c){suffix}\n{dummies}{callee}end {kind}\n\
         type(c_funptr) function address_of_ours_{n}() bind(c)\n\
         address_of_ours_{n} = c_funloc(ours_{n})\nend function\n\
         subroutine call_theirs_{n}() bind(c)\n{direct}end subroutine\n\
         subroutine call_through_{n}(callee) bind(c)\nprocedure(theirs_{n}) :: callee\n\
         {indirect}end subroutine\nend module\n",
        types.definitions
    )
}
