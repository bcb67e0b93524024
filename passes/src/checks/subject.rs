//! The function that is being checked, and how code is added to it.

use firabi_ir::dialect::CudaProcedure;
use firabi_ir::{
    Body, Function, Module, Name, Op, OpId, OpKind, Region, Result, Rewrite, Type, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fillings::POISON;
use crate::build::callees::Callees;
use crate::build::{self, Code};
use crate::context::Checks;

/// What the checks need to know of the rest of the module.
pub struct Surroundings {
    /// For each function, whether each argument may be absent.
    pub optional_arguments: FxHashMap<Name, Vec<bool>>,
    /// The derived types with no default values and no final procedure.
    pub plain_types: FxHashSet<Type>,
    pub constants: FxHashSet<Name>,
    /// Whether a character literal has the byte that marks memory as undefined.
    pub has_poison_in_text: bool,
}

impl Surroundings {
    pub fn of(module: &Module) -> Self {
        let optional = |it: &Function| {
            (
                it.name,
                it.argument_attrs().iter().map(|it| it.holds(key::OPTIONAL_ARGUMENT)).collect(),
            )
        };
        let types = module.symbol_ops().filter_map(|symbol| symbol.op.try_view::<view::TypeInfo>());
        let mut literals = module
            .globals()
            .flat_map(|global| global.body.all_ops())
            .filter_map(|op| op.try_view::<view::StringLit>()?.text);
        Self {
            optional_arguments: module.functions().map(optional).collect(),
            plain_types: types.filter(|it| it.no_init && it.no_final).map(|it| it.ty).collect(),
            constants: module.globals().filter(|it| it.attrs.holds(key::CONSTANT)).map(|it| it.name).collect(),
            has_poison_in_text: literals.any(|it| matches!(it.kind(), firabi_ir::AttrKind::String(text) if text.contains(&POISON))),
        }
    }
}

pub struct Subject<'s, 'm> {
    pub function: &'s mut Function,
    pub callees: &'s mut Callees<'m>,
    pub surroundings: &'s Surroundings,
    pub checks: &'s Checks,
    /// flang's operations, in order, but for those that nothing may be put beside.
    ops: Vec<OpId>,
}

impl<'s, 'm> Subject<'s, 'm> {
    /// `None` for device code.
    pub fn new(
        function: &'s mut Function,
        callees: &'s mut Callees<'m>,
        surroundings: &'s Surroundings,
        checks: &'s Checks,
    ) -> Option<Self> {
        (function.cuda_procedure() == CudaProcedure::Host && !function.is_kernel()).then_some(())?;
        let mut ops = Vec::new();
        collect(&function.body, Body::ROOT, true, &mut ops);
        Some(Self { function, callees, surroundings, checks, ops })
    }

    pub fn body(&self) -> &Body {
        &self.function.body
    }

    /// What `plan` has for each operation.
    pub fn plan<T>(
        &self,
        mut plan: impl FnMut(&Body, OpId, &Op) -> Option<T>,
    ) -> FxHashMap<OpId, T> {
        let body = self.body();
        self.ops.iter().filter_map(|&id| Some((id, plan(body, id, &body[id])?))).collect()
    }

    /// Writes code in front of each operation that has a plan.
    pub fn before<T>(
        &mut self,
        plans: FxHashMap<OpId, T>,
        mut write: impl FnMut(&Code, &Op, T),
    ) -> Result<()> {
        self.around(plans, |c, op, plan, place| {
            write(c, op, plan);
            place();
        })
    }

    pub fn after<T>(
        &mut self,
        plans: FxHashMap<OpId, T>,
        mut write: impl FnMut(&Code, &Op, T),
    ) -> Result<()> {
        self.around(plans, |c, op, plan, place| {
            place();
            write(c, op, plan);
        })
    }

    /// `write` is given a function that puts the operation itself back.
    pub fn around<T>(
        &mut self,
        mut plans: FxHashMap<OpId, T>,
        mut write: impl FnMut(&Code, &Op, T, &dyn Fn()),
    ) -> Result<()> {
        if plans.is_empty() {
            return Ok(());
        }
        self.function.body.rewrite(|b, id| {
            let Some(plan) = plans.remove(&id) else { return Ok(Rewrite::Keep) };
            let op = b.body[id].clone();
            build::write(b, self.callees, |c| write(c, &op, plan, &|| c.build(|b| b.place(id))));
            Ok(Rewrite::Done)
        })
    }

    /// Writes code that runs first.
    pub fn at_entry<T>(&mut self, write: impl FnOnce(&Code) -> T) -> T {
        let (entry, location) = (self.body().blocks(Body::ROOT)[0], self.function.location);
        self.function.body.prepend(entry, location, |b| build::write(b, self.callees, write))
    }
}

fn collect(body: &Body, region: Region, is_open: bool, ops: &mut Vec<OpId>) {
    use OpKind as K;
    for &id in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
        ops.extend(is_open.then_some(id));
        let kind = body[id].kind;
        let is_closed = kind.wraps_loop() || matches!(kind, K::DoConcurrent | K::OmpSections);
        let is_skipped = matches!(kind, K::OmpAtomicUpdate | K::OmpAtomicCapture)
            || !kind.is_openmp() && kind.nesting().is_some_and(|it| it.on_other_threads);
        for &nested in body[id].regions.iter().filter(|_| !is_skipped) {
            firabi_ir::recurse(|| collect(body, nested, !is_closed, ops));
        }
    }
}
