//! What is known about each kind of operation. `table.rs` declares it all, once.

mod checks;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::syntax::Syntax;
use crate::{Body, Op, Type, TypeKind};
pub use table::OpKind;

pub(crate) const MAX_GROUPS: usize = 6;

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
    pub syntax: Syntax,
    pub check: Option<Check>,
}

impl Spec {
    /// `signature` lists operand groups, `->`, and results; see `table.rs`.
    fn new(
        name: &'static str,
        effects: Effects,
        signature: &'static str,
        syntax: Syntax,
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
        Self { name, effects, operands, results, regions, successors, syntax, check }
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
                let index = usize::try_from(op.attrs.int("predicate")?).ok()?;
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
