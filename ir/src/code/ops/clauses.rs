//! The clauses of OpenMP's directives.
//!
//! A directive has up to twelve lists of operands, and other operations should not pay for that room.
//! So it keeps them end to end, with their sizes in an attribute, as MLIR's generic form does.

use super::OpKind;
use crate::key::{self, Key};
use crate::{Attr, AttrKind, Body, Op, Type, Value};

/// One list of a directive's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named as in OpenMP")]
#[rustfmt::skip]
pub enum Clause {
    Aligned, Allocate, Allocator, Chunk, CopyPrivate, Depend, Detach, Device, Exclusive, Filter, Final,
    Grainsize, HasDeviceAddress, HostEval, If, Inclusive, InReduction, IsDevicePointer, Linear,
    LinearStep, Map, NonTemporal, NumTasks, NumTeamsLower, NumTeamsUpper, NumThreads, Priority, Private,
    Reduction, TaskReduction, ThreadLimit, UseDeviceAddress, UseDevicePointer,
    // What `flush` names.
    Flushed,
    // The parts of a map's entry, and of its bounds.
    Variable, VariablePointer, Members, Bounds, LowerBound, UpperBound, Extent, Stride, StartIndex,
    // The loops that a transformation makes and takes, and its sizes.
    Generated, Transformed, Sizes,
}

impl Clause {
    /// Those whose operands each have an argument of the directive's region, in the arguments' order.
    pub const WITH_ARGUMENTS: [Self; 9] = [
        Self::HasDeviceAddress,
        Self::HostEval,
        Self::InReduction,
        Self::Map,
        Self::Private,
        Self::Reduction,
        Self::TaskReduction,
        Self::UseDeviceAddress,
        Self::UseDevicePointer,
    ];

    /// The attribute that names a symbol for each operand, and the kind of that symbol.
    pub(crate) fn symbols(self) -> Option<(Key<&'static [Attr]>, OpKind)> {
        Some(match self {
            Self::Private => (key::PRIVATE_RECIPES, OpKind::OmpPrivate),
            Self::Reduction => (key::REDUCTION_RECIPES, OpKind::OmpDeclareReduction),
            Self::InReduction => (key::IN_REDUCTION_RECIPES, OpKind::OmpDeclareReduction),
            Self::TaskReduction => (key::TASK_REDUCTION_RECIPES, OpKind::OmpDeclareReduction),
            Self::CopyPrivate => (key::COPY_FUNCTIONS, OpKind::Func),
            _ => return None,
        })
    }
}

impl OpKind {
    /// The lists of operands that a directive may have, in MLIR's order.
    #[rustfmt::skip]
    pub(crate) fn clauses(self) -> &'static [Clause] {
        use Clause::*;
        match self {
            Self::OmpParallel => &[Allocate, Allocator, If, NumThreads, Private, Reduction],
            Self::OmpTeams => {
                &[Allocate, Allocator, If, NumTeamsLower, NumTeamsUpper, Private, Reduction, ThreadLimit]
            }
            Self::OmpWorksharingLoop => &[Allocate, Allocator, Linear, LinearStep, Private, Reduction, Chunk],
            Self::OmpSimd => &[Aligned, If, Linear, LinearStep, NonTemporal, Private, Reduction],
            Self::OmpDistribute => &[Allocate, Allocator, Chunk, Private],
            Self::OmpLoop => &[Private, Reduction],
            Self::OmpSections => &[Allocate, Allocator, Private, Reduction],
            Self::OmpSingle => &[Allocate, Allocator, CopyPrivate, Private],
            Self::OmpMasked => &[Filter],
            Self::OmpTask => &[Allocate, Allocator, Depend, Final, If, InReduction, Priority, Private, Detach],
            Self::OmpTaskLoop => &[
                Allocate, Allocator, Final, Grainsize, If, InReduction, NumTasks, Priority, Private, Reduction,
            ],
            Self::OmpTaskGroup => &[Allocate, Allocator, TaskReduction],
            Self::OmpTaskWait => &[Depend],
            Self::OmpTarget => &[
                Allocate, Allocator, Depend, Device, HasDeviceAddress, HostEval, If, InReduction,
                IsDevicePointer, Map, Private, ThreadLimit,
            ],
            Self::OmpTargetData => &[Device, If, Map, UseDeviceAddress, UseDevicePointer],
            Self::OmpTargetEnterData | Self::OmpTargetExitData | Self::OmpTargetUpdate => {
                &[Depend, Device, If, Map]
            }
            Self::OmpMapInfo => &[Variable, VariablePointer, Members, Bounds],
            Self::OmpMapBounds => &[LowerBound, UpperBound, Extent, Stride, StartIndex],
            Self::OmpMapperInfo => &[Map],
            Self::OmpCancel => &[If],
            Self::OmpFlush => &[Flushed],
            Self::OmpScan => &[Inclusive, Exclusive],
            Self::OmpTile => &[Generated, Transformed, Sizes],
            _ => &[],
        }
    }

    /// The clauses that its region has arguments for.
    pub(crate) fn clauses_with_arguments(self) -> impl Iterator<Item = Clause> {
        let is_bound = move |&it: &Clause| it != Clause::Map || self == Self::OmpTarget;
        Clause::WITH_ARGUMENTS.into_iter().filter(is_bound)
    }

    /// Whether its region holds only an `omp.loop_nest`, or another such directive.
    #[doc(hidden)]
    pub fn wraps_loop(self) -> bool {
        use OpKind::{OmpDistribute, OmpLoop, OmpSimd, OmpTaskLoop, OmpWorksharingLoop};
        matches!(self, OmpWorksharingLoop | OmpSimd | OmpDistribute | OmpLoop | OmpTaskLoop)
    }

    /// Whether it belongs to the `omp` dialect.
    #[doc(hidden)]
    pub fn is_openmp(self) -> bool {
        (Self::OmpPrivate as usize..=Self::OmpThreadPrivate as usize).contains(&(self as usize))
    }
}

#[doc(hidden)]
impl Op {
    /// A directive with these clauses, and no region yet. It drops a clause that it cannot have.
    pub fn directive(kind: OpKind, clauses: &[(Clause, &[Value])]) -> Self {
        let (mut op, mut sizes) = (Self::new(kind, &[]), Vec::new());
        for clause in kind.clauses() {
            let given = clauses.iter().filter(|it| it.0 == *clause).flat_map(|it| it.1);
            sizes.push(given.clone().count() as i64);
            op.operands.extend(given.copied());
        }
        if sizes.len() > 1 {
            op.attrs.write(key::CLAUSE_SIZES, Attr::int_array(Type::I32, sizes));
        }
        op
    }

    /// The size of each clause, if they add up.
    pub(crate) fn clause_sizes(&self) -> Option<Vec<usize>> {
        let count = self.kind.clauses().len();
        let sizes = match self.attrs.raw(key::CLAUSE_SIZES).map(Attr::kind) {
            None if count <= 1 => vec![self.operands.len(); count],
            Some(AttrKind::IntArray { values, .. }) if values.len() == count => values
                .iter()
                .map(|&size| u32::try_from(size).ok().map(|it| it as usize))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        (sizes.iter().sum::<usize>() == self.operands.len()).then_some(sizes)
    }

    /// The operands of a clause. A directive that cannot have it has none.
    pub fn clause(&self, clause: Clause) -> &[Value] {
        let at = self.kind.clauses().iter().position(|&it| it == clause);
        at.zip(self.clause_sizes())
            .map_or(&[], |(at, sizes)| &self.operands[sizes[..at].iter().sum()..][..sizes[at]])
    }

    /// The operand of a clause that has at most one.
    pub fn clause_value(&self, clause: Clause) -> Option<Value> {
        self.clause(clause).first().copied()
    }

    /// The recipe or function that a clause names for each of its operands.
    pub fn clause_symbols(&self, clause: Clause) -> impl Iterator<Item = crate::Name> + use<> {
        let named = clause.symbols().map(|(list, _)| self.attrs.or_empty(list));
        named.unwrap_or_default().iter().filter_map(|symbol| symbol.as_symbol())
    }

    /// The arguments that stand for a clause's operands inside the directive's region.
    pub fn clause_arguments(&self, body: &Body, clause: Clause) -> Vec<Value> {
        let earlier = self.kind.clauses_with_arguments().take_while(|&it| it != clause);
        let start = earlier.map(|it| self.clause(it).len()).sum();
        let entry = self.regions.first().and_then(|&region| body.blocks(region).first());
        let arguments = entry.into_iter().flat_map(|&entry| body.arguments(entry));
        arguments.skip(start).take(self.clause(clause).len()).copied().collect()
    }
}
