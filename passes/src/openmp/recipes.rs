//! `omp.private` and `omp.declare_reduction`: the code that makes, combines and destroys copies.

use firabi_ir::view::View;
use firabi_ir::{Attr, Clause, Item, Module, Name, Op, OpKind, Region, SymbolOp, Type, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{Code, Term};
use crate::flang::descriptors::Ownership;

/// A module's symbols of the `omp` dialect.
pub struct Recipes {
    symbols: FxHashMap<Name, SymbolOp>,
    /// The derived types that have a final procedure.
    finalized: FxHashSet<Type>,
}

impl Recipes {
    pub fn take_from(module: &mut Module) -> Self {
        let is_ours = |item: &mut Item| matches!(item, Item::Symbol(it) if it.op.kind.is_openmp());
        let taken = module.items.extract_if(.., is_ours).filter_map(|item| match item {
            Item::Symbol(symbol) => Some((symbol.name, symbol)),
            _ => None,
        });
        let mut symbols: FxHashMap<_, _> = taken.collect();
        symbols.values_mut().for_each(widen_identity);
        let types = module.symbol_ops().filter_map(|symbol| symbol.op.try_view::<view::TypeInfo>());
        Self { symbols, finalized: types.filter(|it| !it.no_final).map(|it| it.ty).collect() }
    }

    /// Whether a variable of this type must be finalised, or has components to free.
    pub fn needs_destruction(&self, ty: Type) -> bool {
        let fields = ty.record().map_or(&[][..], |record| record.fields());
        self.finalized.contains(&ty)
            || fields.iter().any(|&(_, field)| {
                Ownership::of(field) == Ownership::Allocatable
                    || self.needs_destruction(field.element())
            })
    }

    /// One for each operand of a clause. The verifier has found them all.
    pub fn of<'r>(&'r self, op: &Op, clause: Clause) -> impl Iterator<Item = Recipe<'r>> + use<'r> {
        op.clause_symbols(clause).map(|name| Recipe(&self.symbols[&name]))
    }

    /// The `hint` of a named critical section, or zero.
    pub fn hint(&self, section: Name) -> u64 {
        self.symbols.get(&section).map_or(0, |declared| declared.op.attrs.or_empty(key::HINT))
    }
}

/// flang works out the identities of `integer(16)` in 64 bits.
fn widen_identity(recipe: &mut SymbolOp) {
    let Some(view::DeclareReduction { init, .. }) = recipe.op.try_view() else { return };
    let identity = match recipe.name.as_str().split_once('_') {
        Some(("max", _)) => i128::MIN,
        Some(("min", _)) => i128::MAX,
        Some(("iand", _)) => -1,
        _ => return,
    };
    let (body, wide) = (&mut recipe.body, Type::int(128));
    for op in body.walk(init) {
        if body[op].kind == OpKind::Constant && body.ty(body[op].result()) == wide {
            body[op].attrs.write(key::VALUE, Attr::int(identity, wide));
        }
    }
}

#[derive(Clone, Copy)]
pub struct Recipe<'r>(&'r SymbolOp);

impl<'r> Recipe<'r> {
    pub fn name(self) -> Name {
        self.0.name
    }

    pub fn view<V: View<'r>>(self) -> V {
        self.0.op.view()
    }

    pub fn has(self, part: Region) -> bool {
        !self.0.body.blocks(part).is_empty()
    }

    /// Whether a part takes its memory from one `fir.allocmem` that always runs.
    pub fn allocates_once(self, part: Region) -> bool {
        let body = &self.0.body;
        let is_allocation = |&op: &_| body[op].kind == OpKind::AllocMem;
        let first =
            body.blocks(part).iter().take(1).flat_map(|&block| body.ops(block).iter().copied());
        first.filter(is_allocation).count() == 1
            && body.walk(part).into_iter().filter(is_allocation).count() == 1
    }

    /// A copy of a part, for the directive being lowered.
    pub fn import(self, c: &Code, part: Region) -> Region {
        c.build(|b| {
            let copy = b.body.import_region(&self.0.body, part, &mut FxHashMap::default());
            // Other procedures share the recipe.
            b.body.walk(copy).into_iter().for_each(|op| b.body[op].location = b.location);
            copy
        })
    }

    /// Runs a part here, and gives what it yields.
    pub fn run<'c>(self, c: &'c Code, part: Region, given: &[Term]) -> Option<Term<'c>> {
        c.splice(self.import(c, part), given).pop()
    }

    /// [`Self::run`], with the memory of its `fir.allocmem` from `allocate`.
    pub fn run_allocating<'c>(
        self,
        c: &'c Code,
        part: Region,
        given: &[Term],
        mut allocate: impl FnMut(&Op) -> Term<'c>,
    ) -> Option<Term<'c>> {
        let copy = self.import(c, part);
        c.edit(copy, &|kind| kind == OpKind::AllocMem, &mut |op| Some(vec![allocate(op)]));
        c.splice(copy, given).pop()
    }

    /// Runs a part that destroys a copy. `frees` is false if the copy's memory is not from `malloc`.
    pub fn destroy(self, c: &Code, part: Region, copy: Term, frees: bool) {
        let part = self.import(c, part);
        if !frees {
            c.edit(part, &|kind| kind == OpKind::FreeMem, &mut |_| Some(Vec::new()));
        }
        c.splice(part, &[copy]);
    }
}

/// A `fir.alloca` in the place of a `fir.allocmem`. `heap-arrays` moves a large one back.
pub fn on_stack<'c>(c: &'c Code, allocation: &Op) -> Term<'c> {
    let request: view::Allocation = allocation.view();
    let ty = request.ty.reference();
    c.make(request.build_as(OpKind::Alloca), ty)
}
