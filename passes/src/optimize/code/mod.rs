//! Writes FIR the way one would write the same thing in C: expressions, conditionals, loops and
//! functions, over addresses and counts of bytes.

mod arrays;
mod bytes;
mod copies;
mod failures;
mod term;

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;

use firabi_ir::{
    Attr, Block, Body, Builder, Definition, Function, Item, Location, Name, Op, OpId, OpKind,
    Region, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::Layouts;
use crate::support::callees::Callees;
pub use arrays::{Array, Dimension, Storage, address_type};
pub use term::Term;

/// Where operations go. It is shared, so that expressions can nest.
pub struct Cursor {
    body: RefCell<Body>,
    place: Cell<(Region, Block)>,
    location: Location,
}

/// A [`Cursor`] that knows the target and can call functions.
pub struct Code<'a, 'm> {
    cursor: Cursor,
    callees: &'a RefCell<&'a mut Callees<'m>>,
    pub layouts: &'a Layouts,
}

impl Deref for Code<'_, '_> {
    type Target = Cursor;

    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

/// Writes at the builder's position.
pub fn write<T>(
    b: &mut Builder,
    callees: &mut Callees,
    layouts: &Layouts,
    build: impl FnOnce(&Code) -> T,
) -> T {
    let cursor = Cursor::new(std::mem::take(b.body), b.region(), b.block(), b.location);
    let code = Code { cursor, callees: &RefCell::new(callees), layouts };
    let built = build(&code);
    *b.body = code.cursor.body.into_inner();
    built
}

/// A short stand-in for some text, as part of a symbol's name.
pub fn digest(text: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    format!("{:016x}", hasher.finish())
}

fn values(terms: &[Term]) -> Vec<Value> {
    terms.iter().map(|term| term.value).collect()
}

impl Cursor {
    fn new(body: Body, region: Region, block: Block, location: Location) -> Self {
        Self { body: body.into(), place: (region, block).into(), location }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Body) -> T) -> T {
        read(&self.body.borrow())
    }

    pub fn build<T>(&self, build: impl FnOnce(&mut Builder) -> T) -> T {
        let (region, block) = self.place.get();
        build(&mut Builder::new(&mut self.body.borrow_mut(), region, block, self.location))
    }

    pub fn term(&self, value: Value) -> Term<'_> {
        Term { cursor: self, value }
    }

    pub fn value(&self, build: impl FnOnce(&mut Builder) -> Value) -> Term<'_> {
        self.term(self.build(build))
    }

    pub fn op(&self, kind: OpKind, operands: &[Term], ty: Type) -> Term<'_> {
        self.value(|b| b.op(kind, &values(operands), ty))
    }

    pub fn index(&self, value: i64) -> Term<'_> {
        self.value(|b| b.int(value.into(), Type::INDEX))
    }

    pub fn flag(&self, value: bool) -> Term<'_> {
        self.value(|b| b.int(value.into(), Type::I1))
    }

    pub fn null(&self) -> Term<'_> {
        self.op(OpKind::ZeroBits, &[], Type::I8.reference())
    }

    pub fn all<'c>(&'c self, conditions: impl IntoIterator<Item = Term<'c>>) -> Term<'c> {
        conditions.into_iter().reduce(|all, one| all & one).unwrap_or_else(|| self.flag(true))
    }

    fn results(&self, op: OpId) -> Vec<Term<'_>> {
        self.read(|body| body[op].results.iter().map(|&value| self.term(value)).collect())
    }

    /// A region that yields what `build` gives, and the types of that.
    fn region<'c>(
        &'c self,
        arguments: &[Type],
        build: impl FnOnce(&[Term<'c>]) -> Vec<Term<'c>>,
    ) -> (Region, Vec<Type>) {
        let (region, block, arguments) = self.build(|b| {
            let (region, block) = (b.body.new_region(), b.body.new_block(arguments));
            b.body.blocks_mut(region).push(block);
            (region, block, b.body.arguments(block).to_vec())
        });
        let outer = self.place.replace((region, block));
        let arguments: Vec<_> = arguments.into_iter().map(|value| self.term(value)).collect();
        let yielded = values(&build(&arguments));
        self.build(|b| b.push(Op::new(OpKind::Result, &yielded), &[]));
        self.place.set(outer);
        (region, self.read(|body| body.types(&yielded)))
    }

    /// Runs one of two pieces of code, and gives what it gives.
    pub fn choose_all<'c>(
        &'c self,
        condition: Term,
        yes: impl FnOnce() -> Vec<Term<'c>>,
        no: impl FnOnce() -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let ((yes, types), (no, _)) = (self.region(&[], |_| yes()), self.region(&[], |_| no()));
        let mut op = Op::new(OpKind::If, &[condition.value]);
        op.regions = [yes, no].into();
        self.results(self.build(|b| b.push(op, &types)))
    }

    /// [`Self::choose_all`] for a condition that nearly always holds.
    pub fn choose_likely<'c>(
        &'c self,
        condition: Term,
        yes: impl FnOnce() -> Vec<Term<'c>>,
        no: impl FnOnce() -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let results = self.choose_all(condition, yes, no);
        self.build(|b| {
            if let Some(&choice) = b.body.ops(b.block()).last() {
                let weights = Attr::int_array(Type::I32, vec![2000, 1]);
                b.body[choice].attrs.set("region_weights", weights);
            }
        });
        results
    }

    pub fn choose<'c>(
        &'c self,
        condition: Term,
        yes: impl FnOnce() -> Term<'c>,
        no: impl FnOnce() -> Term<'c>,
    ) -> Term<'c> {
        self.choose_all(condition, || vec![yes()], || vec![no()])[0]
    }

    pub fn either(&self, condition: Term, yes: impl FnOnce(), no: impl FnOnce()) {
        self.choose_all(condition, || nothing(yes), || nothing(no));
    }

    pub fn when(&self, condition: Term, build: impl FnOnce()) {
        self.either(condition, build, || {});
    }

    /// Runs `step` for each position from zero up to `count`, handing some values from trip to trip.
    pub fn fold<'c>(
        &'c self,
        count: Term,
        initial: &[Term],
        step: impl FnOnce(Term<'c>, &[Term<'c>]) -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let bounds = values(&[self.index(0), count - 1, self.index(1)]);
        let types = self.read(|body| body.types(&values(initial)));
        let arguments = [&[Type::INDEX], &types[..]].concat();
        let groups = [&bounds[..1], &bounds[1..2], &bounds[2..], &[], &values(initial)];
        let mut op = Op::grouped(OpKind::DoLoop, &groups);
        op.regions.push(self.region(&arguments, |all| step(all[0], &all[1..])).0);
        self.results(self.build(|b| b.push(op, &types)))
    }

    pub fn repeat<'c>(&'c self, count: Term, step: impl FnOnce(Term<'c>)) {
        self.fold(count, &[], |at, _| nothing(|| step(at)));
    }

    /// The first position from zero up to `count` that passes a test, or else `count`, or zero if
    /// that is more.
    pub fn find<'c>(
        &'c self,
        count: Term<'c>,
        test: impl FnOnce(Term<'c>) -> Term<'c>,
    ) -> Term<'c> {
        let zero = self.index(0);
        let operands = [zero, count - 1, self.index(1), self.flag(true), zero];
        let mut op = Op::new(OpKind::IterateWhile, &values(&operands));
        let trip = |all: &[Term<'c>]| vec![!test(all[0]), all[0]];
        op.regions.push(self.region(&[Type::INDEX, Type::I1, Type::INDEX], trip).0);
        let results = self.results(self.build(|b| b.push(op, &[Type::I1, Type::INDEX])));
        results[0].select(count.max(0), results[1])
    }

    /// The position, from one, of the first or last of `count` places that passes a test; else zero.
    pub fn position<'c>(
        &'c self,
        count: Term<'c>,
        is_backwards: bool,
        test: impl FnOnce(Term<'c>) -> Term<'c>,
    ) -> Term<'c> {
        let place = |step: Term<'c>| if is_backwards { count - step - 1 } else { step };
        let steps = self.find(count, |step| test(place(step)));
        steps.is_below(count).select(place(steps) + 1, 0)
    }

    /// Works a value out again here, by copies of those of its operations that are `inside` a loop.
    /// The loop's index, if it is needed, is given with what takes its place.
    pub fn recompute<'c>(
        &'c self,
        value: Value,
        inside: &FxHashSet<OpId>,
        index: Option<(Value, Term<'c>)>,
    ) -> Term<'c> {
        match (self.read(|body| body.definition(value)), index) {
            (Definition::Result(op), _) if inside.contains(&op) => {
                let (mut copy, ty) = (self.read(|body| body[op].clone()), self.term(value).ty());
                for used in copy.uses_mut() {
                    *used = firabi_ir::recurse(|| self.recompute(*used, inside, index)).value;
                }
                self.value(|b| b.value(copy, ty))
            }
            (_, Some((old, new))) if old == value => new,
            _ => self.term(value),
        }
    }
}

fn nothing<'c>(build: impl FnOnce()) -> Vec<Term<'c>> {
    build();
    Vec::new()
}

impl Code<'_, '_> {
    /// Calls a function of the C library.
    pub fn call(&self, name: &str, arguments: &[Term], results: &[Type]) -> Vec<Term<'_>> {
        let arguments = values(arguments);
        self.results(self.build(|b| self.callees.borrow_mut().call(b, name, &arguments, results)))
    }

    /// Calls a function of our own, which `define` writes the first time that the module needs it.
    /// So `name` must tell apart all that `define` depends on. LLVM decides whether to inline it.
    pub fn helper(
        &self,
        name: &str,
        arguments: &[Term],
        results: &[Type],
        define: impl for<'c> FnOnce(&'c Code, &[Term<'c>]) -> Vec<Term<'c>>,
    ) -> Vec<Term<'_>> {
        self.try_helper(&[], name, arguments, results, |c, given| Some(define(c, given)))
            .unwrap_or_default()
    }

    /// [`Self::helper`] with attributes for LLVM, such as `noinline`, unless `define` gives up.
    pub fn try_helper(
        &self,
        traits: &[&str],
        name: &str,
        arguments: &[Term],
        results: &[Type],
        define: impl for<'c> FnOnce(&'c Code, &[Term<'c>]) -> Option<Vec<Term<'c>>>,
    ) -> Option<Vec<Term<'_>>> {
        let name = Name::new(&format!("firabi.{name}"));
        if !self.callees.borrow().has(name) {
            let inputs = self.read(|body| body.types(&values(arguments)));
            let mut function = Function::declaration(name, inputs.clone(), results.to_vec());
            function.attrs.set("llvm.linkage", Attr::dialect("llvm.linkage", "internal"));
            if !traits.is_empty() {
                function.attrs.set("passthrough", Attr::array(traits.iter().map(Attr::string)));
            }
            let mut body = Body::default();
            let entry = body.new_block(&inputs);
            body.blocks_mut(Body::ROOT).push(entry);
            let parameters = body.arguments(entry).to_vec();
            let cursor = Cursor::new(body, Body::ROOT, entry, Location::default());
            let code = Code { cursor, callees: self.callees, layouts: self.layouts };
            let parameters: Vec<_> = parameters.into_iter().map(|it| code.term(it)).collect();
            let returned = values(&define(&code, &parameters)?);
            code.build(|b| b.push(Op::new(OpKind::Return, &returned), &[]));
            function.body = code.cursor.body.into_inner();
            self.callees.borrow_mut().require(name, || Item::Function(function));
        }
        Some(self.call(name.as_str(), arguments, results))
    }

    /// A count as the C library takes it.
    pub fn size_t<'c>(&self, count: Term<'c>) -> Term<'c> {
        count.to(self.layouts.size_type())
    }
}
