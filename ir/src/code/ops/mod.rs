//! What is known about each kind of operation. `table.rs` and `view.rs` declare it all, once.

mod checks;
mod clauses;
mod table;
pub mod view;
mod view_macro;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{Body, Op, Type, TypeKind, key};
pub use clauses::Clause;
pub use table::OpKind;
use view::{FORMS, FormId, Nesting};
use view_macro::Form;

/// The most operand groups that any operation has.
pub(crate) const MAX_GROUPS: usize = {
    let (mut most, mut at) = (0, 0);
    while at < FORMS.len() {
        if FORMS[at].operands.len() > most {
            most = FORMS[at].operands.len();
        }
        at += 1;
    }
    most
};

/// Stops the build unless a row of the table has the operand groups and the regions of its form.
const fn assert_agrees(signature: &str, form: FormId) {
    let (text, form) = (signature.as_bytes(), &FORMS[form as usize]);
    let (mut at, mut operands, mut regions, mut is_result) = (0, 0, 0, false);
    while at < text.len() {
        match text[at] {
            _ if at > 0 && text[at - 1] != b' ' => {}
            b'-' => is_result = true,
            b'{' => regions += 1,
            _ if is_result || text[at] == b'^' || text[at + 1] == b'^' => {}
            mark => {
                let arity = match mark {
                    b'?' => Arity::Optional,
                    b'*' => Arity::Many,
                    _ => Arity::One,
                };
                assert!(
                    arity as u8 == form.operands[operands].1 as u8,
                    "an operand's arity differs"
                );
                operands += 1;
            }
        }
        at += 1;
    }
    assert!(operands == form.operands.len(), "an operation and its form differ in their operands");
    assert!(regions == form.regions.len(), "an operation and its form differ in their regions");
}

/// What an operation does besides giving its results. Regions add their own operations' effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effects {
    /// Nothing: it may be dropped when unused.
    Pure,
    /// It describes a variable or scope for debuggers and alias analysis.
    Marks,
    /// It gives new memory.
    Allocates,
    /// It may read the memory that its operands point to.
    Reads,
    /// It may read and write the memory that its operands point to.
    Writes,
    /// Anything.
    Unknown,
    /// It ends a block.
    Terminates,
    /// It stands only directly in a module.
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    One,
    Optional,
    Many,
}

/// A set of types that an operand or result may have, under its name in the table.
#[derive(Clone, Copy)]
pub(crate) struct Class {
    pub name: &'static str,
    pub admits: fn(Type) -> bool,
}

pub(crate) type Check = fn(&Body, &Op) -> Result<(), String>;

pub(crate) struct Spec {
    pub name: &'static str,
    pub effects: Effects,
    pub operands: Vec<(Arity, Class)>,
    pub results: Vec<(Arity, Class)>,
    pub regions: usize,
    /// `None` for any number.
    pub successors: Option<usize>,
    pub notation: Notation,
    pub check: Option<Check>,
}

impl Spec {
    /// `signature` lists operand groups, `->`, and results; see `table.rs`.
    fn new(
        name: &'static str,
        effects: Effects,
        signature: &'static str,
        notation: Notation,
        check: Option<Check>,
    ) -> Self {
        let (mut operands, mut results, mut regions, mut successors) = (vec![], vec![], 0, Some(0));
        let mut list = &mut operands;
        for word in signature.split_whitespace() {
            match (word, word.split_at(1)) {
                ("->", _) => list = &mut results,
                ("{}", _) => regions += 1,
                ("^", _) => successors = successors.map(|count| count + 1),
                ("*^", _) => successors = None,
                (_, ("?", name)) => list.push((Arity::Optional, Class::named(name))),
                (_, ("*", name)) => list.push((Arity::Many, Class::named(name))),
                (name, _) => list.push((Arity::One, Class::named(name))),
            }
        }
        Self { name, effects, operands, results, regions, successors, notation, check }
    }
}

impl Class {
    fn named(name: &'static str) -> Self {
        use TypeKind as K;
        let admits: fn(Type) -> bool = match name {
            "any" => |_| true,
            "i1" => |ty| ty == Type::I1,
            "index" => |ty| ty == Type::INDEX,
            "integer" => |ty| ty.int_bits().is_some(),
            "float" => |ty| ty.float_kind().is_some(),
            "complex" => |ty| ty.complex_part().is_some(),
            "address" => Type::is_generic_address,
            "address_in_any_space" => Type::is_address,
            "reference" => |ty| ty.pointee().is_some(),
            "descriptor" => Type::is_box,
            "descriptor_or_reference" => |ty| ty.is_box() || ty.pointee().is_some(),
            "descriptor_or_its_address" => |ty| ty.pointee().unwrap_or(ty).is_box(),
            "boxchar" => |ty| matches!(ty.kind(), K::BoxChar { .. }),
            "memref" => |ty| matches!(ty.kind(), K::MemRef { .. }),
            "shape" => |ty| matches!(ty.kind(), K::Shape(_) | K::ShapeShift(_) | K::Shift(_)),
            "field" => |ty| matches!(ty.kind(), K::Field | K::Len),
            "integer_or_field" => {
                |ty| ty.int_bits().is_some() || matches!(ty.kind(), K::Field | K::Len)
            }
            "dummy_scope" => |ty| matches!(ty.kind(), K::DummyScope),
            // The tuple is a character function and its length.
            "address_holder" => |ty| match ty.kind() {
                K::Tuple(members) => members.len() == 2 && members[0].is_generic_address(),
                K::Box { .. } | K::BoxChar { .. } | K::MemRef { .. } => true,
                _ => ty.is_generic_address(),
            },
            "slice" => |ty| matches!(ty.kind(), K::Slice(_)),
            _ => unreachable!("the operation table names an unknown class of types: {name}"),
        };
        Self { name, admits }
    }
}

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(table::specs);

static BY_NAME: LazyLock<FxHashMap<&[u8], OpKind>> = LazyLock::new(|| {
    let names = OpKind::ALL.iter().map(|&kind| (kind.name(), kind));
    names.chain(table::SYNONYMS).map(|(name, kind)| (name.as_bytes(), kind)).collect()
});

impl OpKind {
    #[inline]
    pub(crate) fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    pub(crate) const fn declared(self) -> &'static Form {
        &FORMS[self.form() as usize]
    }

    /// The one kind that has this form.
    const fn only(form: FormId) -> Self {
        let (mut found, mut at) = (None, 0);
        while at < Self::ALL.len() {
            if Self::ALL[at].form() as usize == form as usize {
                assert!(found.is_none(), "several operations have this form: use `build_as`");
                found = Some(Self::ALL[at]);
            }
            at += 1;
        }
        found.expect("no operation has this form")
    }

    /// How its regions run; `None` if it has none.
    #[doc(hidden)]
    pub const fn nesting(self) -> Option<Nesting> {
        self.declared().nesting
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        BY_NAME.get(name).copied()
    }

    /// Its name in FIR, such as `arith.addi`.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// What it does besides giving its results.
    pub fn effects(self) -> Effects {
        self.spec().effects
    }

    #[doc(hidden)]
    pub fn operand_groups(self) -> usize {
        self.spec().operands.len()
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self.effects() == Effects::Terminates
    }

    /// Whether it leaves the function.
    pub fn is_return(self) -> bool {
        matches!(self, Self::Return | Self::GpuReturn)
    }
}

macro_rules! predicates {
    ($(#[$doc:meta])* $name:ident: $($variant:ident $word:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each is named as in FIR")]
        pub enum $name { $($variant),* }

        impl $name {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            /// Reads a comparison's `predicate`.
            pub fn of(op: &Op) -> Option<Self> {
                let index = usize::try_from(op.attrs.read(key::PREDICATE)?).ok()?;
                [$(Self::$variant),*].get(index).copied()
            }
        }
    };
}

predicates!(
    /// The comparisons of `arith.cmpi`, in MLIR's numbering.
    IntPredicate: Eq "eq", Ne "ne", Slt "slt", Sle "sle", Sgt "sgt", Sge "sge",
    Ult "ult", Ule "ule", Ugt "ugt", Uge "uge"
);
predicates!(
    /// The comparisons of `arith.cmpf` and `fir.cmpc`, in MLIR's numbering.
    FloatPredicate: False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one",
    Ord "ord", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", Uno "uno",
    True "true"
);

/// How an operation is written after its name. Any can also be read in MLIR's generic form.
#[derive(Clone, Copy)]
pub(crate) enum Notation {
    Generic,
    /// OpenMP's clauses, which are read but never printed.
    Clauses,
    Format(&'static str),
    Custom(Custom),
}

impl From<&'static str> for Notation {
    fn from(format: &'static str) -> Self {
        Self::Format(format)
    }
}

impl From<Custom> for Notation {
    fn from(custom: Custom) -> Self {
        Self::Custom(custom)
    }
}

/// The notations that have code of their own, in `syntax/custom/`.
#[derive(Clone, Copy)]
pub(crate) enum Custom {
    Allocation,
    Atomic,
    Call,
    ConcurrentLoop,
    Constant,
    Coordinate,
    CudaLaunch,
    DoLoop,
    Exchange,
    ExchangePart,
    Field,
    If,
    IterateWhile,
    KernelLoop,
    Launch,
    LaunchRegion,
    Prefetch,
    Range,
    String,
    Switch,
    Transfer,
}
