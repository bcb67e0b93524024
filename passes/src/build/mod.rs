//! How passes write FIR.
//!
//! [`Code`] and [`Term`] write it the way one would write the same thing in C: expressions,
//! conditionals, loops and functions. Underneath is the IR's `Builder`, which a pass uses directly
//! only to edit operations in place or to make blocks.

mod arrays;
mod bytes;
pub mod callees;
mod copies;
pub mod dead_code;
pub mod expansion;
mod failures;
pub mod floats;
pub mod globals;
pub mod outline;
mod regions;
pub mod slots;
mod term;
mod trips;

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;

use firabi_ir::dialect::{FastMath, Linkage, Property};
use firabi_ir::key::{AttrValue, Key};
use firabi_ir::view::View;
use firabi_ir::{
    Attr, Block, Body, Builder, Definition, Function, Global, Item, Location, Name, Op, OpId,
    OpKind, Region, Type, TypeKind, Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::callees::Callees;
use crate::flang::runtime::Entry;
use crate::layout::Layouts;
pub use arrays::{Array, Dimension};
pub use regions::leaves_region;
pub use term::Term;
pub use trips::trip_count;

/// Where operations go. It is shared, so that expressions can nest.
pub struct Cursor {
    body: RefCell<Body>,
    place: Cell<(Region, Block)>,
    location: Location,
    /// The flags that arithmetic on reals gets.
    fast_math: Cell<Option<Attr>>,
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
pub fn write<T>(b: &mut Builder, callees: &mut Callees, build: impl FnOnce(&Code) -> T) -> T {
    let layouts = callees.context.layouts;
    let cursor = Cursor::new(std::mem::take(b.body), b.region(), b.block(), b.location);
    let code = Code { cursor, callees: &RefCell::new(callees), layouts };
    let built = build(&code);
    *b.body = code.cursor.body.into_inner();
    built
}

/// Whether [`Code::helper`] has made this function.
pub fn is_helper(name: Name) -> bool {
    name.as_str().starts_with("firabi.")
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
        Self { body: body.into(), place: (region, block).into(), location, fast_math: None.into() }
    }

    /// Gives the arithmetic that is written from now on the fast-math flags of `op`.
    pub fn keep_fast_math_of(&self, op: &Op) {
        self.fast_math.set(op.attrs.raw(key::FAST_MATH));
    }

    pub fn set_fast_math(&self, flags: FastMath) {
        self.fast_math.set((!flags.is_empty()).then(|| flags.into_attr()));
    }

    fn add_fast_math(&self, op: &mut Op) {
        op.attrs.extend(self.fast_math.get().map(|flags| (key::FAST_MATH.name(), flags)));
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

    pub fn terms(&self, values: &[Value]) -> Vec<Term<'_>> {
        values.iter().map(|&value| self.term(value)).collect()
    }

    pub fn result_type(&self, op: &Op) -> Type {
        self.term(op.result()).ty()
    }

    /// Appends an operation with results of these types.
    pub fn push(&self, op: Op, results: &[Type]) -> Vec<Term<'_>> {
        self.results(self.build(|b| b.push(op, results)))
    }

    /// Appends an operation with one result.
    pub fn make(&self, op: Op, ty: Type) -> Term<'_> {
        self.value(|b| b.value(op, ty))
    }

    /// [`Self::push_again`] for a copy that keeps its place in the source. It gives each old result with the new.
    pub fn push_copy(&self, op: Op) -> Vec<(Value, Value)> {
        let (old, location) = (op.results.clone(), op.location);
        self.build(|b| {
            let id = b.push(op, &b.body.types(&old));
            b.body[id].location = location;
            old.iter().copied().zip(b.body[id].results.iter().copied()).collect()
        })
    }

    /// Appends `op` with new results of the types that it has.
    pub fn push_again(&self, op: Op) -> Vec<Term<'_>> {
        let results = self.read(|body| body.types(&op.results));
        self.push(op, &results)
    }

    pub fn int(&self, value: i128, ty: Type) -> Term<'_> {
        self.value(|b| b.int(value, ty))
    }

    pub fn float(&self, value: f64, ty: Type) -> Term<'_> {
        self.value(|b| b.float(value, ty))
    }

    /// A stack slot.
    pub fn slot(&self, ty: Type) -> Term<'_> {
        self.value(|b| b.alloca(ty))
    }

    /// A record, tuple or complex number.
    pub fn aggregate(&self, members: &[Term], ty: Type) -> Term<'_> {
        self.value(|b| b.aggregate(&values(members), ty))
    }

    /// The address of the description of a derived type.
    pub fn type_description(&self, ty: Type) -> Term<'_> {
        self.make(view::TypeDesc { ty }.build(), Type::new(TypeKind::TypeDesc(ty)))
    }

    pub fn value(&self, build: impl FnOnce(&mut Builder) -> Value) -> Term<'_> {
        self.term(self.build(build))
    }

    pub fn op(&self, kind: OpKind, operands: &[Term], ty: Type) -> Term<'_> {
        self.value(|b| b.op(kind, &values(operands), ty))
    }

    pub fn index(&self, value: i64) -> Term<'_> {
        self.int(value.into(), Type::INDEX)
    }

    pub fn flag(&self, value: bool) -> Term<'_> {
        self.int(value.into(), Type::I1)
    }

    pub fn null(&self) -> Term<'_> {
        self.op(OpKind::ZeroBits, &[], Type::I8.reference())
    }

    pub fn all<'c>(&'c self, conditions: impl IntoIterator<Item = Term<'c>>) -> Term<'c> {
        conditions.into_iter().reduce(|all, one| all & one).unwrap_or_else(|| self.flag(true))
    }

    fn results(&self, op: OpId) -> Vec<Term<'_>> {
        self.read(|body| self.terms(&body[op].results))
    }

    /// A region that yields what `build` gives, and the types of that.
    fn region<'c>(
        &'c self,
        arguments: &[Type],
        build: impl FnOnce(&[Term<'c>]) -> Vec<Term<'c>>,
    ) -> (Region, Vec<Type>) {
        self.region_ending(OpKind::Result, arguments, build)
    }

    /// Runs one of two pieces of code, and gives what it gives.
    pub fn choose_all<'c>(
        &'c self,
        condition: Term,
        yes: impl FnOnce() -> Vec<Term<'c>>,
        no: impl FnOnce() -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let ((then, types), (otherwise, _)) =
            (self.region(&[], |_| yes()), self.region(&[], |_| no()));
        self.push(view::If { condition: condition.value, then, otherwise }.build(), &types)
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
                b.body[choice].attrs.set(key::REGION_WEIGHTS, weights);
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

    /// Runs `step` for each position from zero up to `count`, handing some values from each iteration to the next.
    pub fn fold<'c>(
        &'c self,
        count: Term,
        initial: &[Term],
        step: impl FnOnce(Term<'c>, &[Term<'c>]) -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let [first, last, one] = [self.index(0), count - 1, self.index(1)].map(|it| it.value);
        let carried = &values(initial);
        let types = self.read(|body| body.types(carried));
        let (body, _) =
            self.region(&[&[Type::INDEX], &types[..]].concat(), |all| step(all[0], &all[1..]));
        self.push(
            view::DoLoop { first, last, step: one, reduced: &[], carried, body }.build(),
            &types,
        )
    }

    /// Gives directives to the loop that has just been written.
    pub fn annotate_loop(&self, hints: Attr) {
        self.build(|b| {
            if let Some(&written) = b.body.ops(b.block()).last() {
                b.body[written].attrs.write(key::LOOP_ANNOTATION, hints);
            }
        });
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
        let [first, last, step, condition] =
            [self.index(0), count - 1, self.index(1), self.flag(true)].map(|it| it.value);
        let (body, _) =
            self.region(&[Type::INDEX, Type::I1, Type::INDEX], |all| vec![!test(all[0]), all[0]]);
        let search = view::IterateWhile { first, last, step, condition, carried: &[first], body };
        let results = self.push(search.build(), &[Type::I1, Type::INDEX]);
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
    /// Indices and the like are `given` with what takes their place.
    pub fn recompute<'c>(
        &'c self,
        value: Value,
        inside: &FxHashSet<OpId>,
        given: impl IntoIterator<Item = (Value, Term<'c>)>,
    ) -> Term<'c> {
        let mut known = given.into_iter().map(|(old, new)| (old, new.value)).collect();
        self.term(self.copy_inside(value, inside, &mut known))
    }

    fn copy_inside(
        &self,
        value: Value,
        inside: &FxHashSet<OpId>,
        known: &mut FxHashMap<Value, Value>,
    ) -> Value {
        if let Definition::Result(id) = self.read(|body| body.definition(value))
            && inside.contains(&id)
            && !known.contains_key(&value)
        {
            let mut op = self.read(|body| body[id].clone());
            op.uses_mut().for_each(|used| {
                *used = firabi_ir::recurse(|| self.copy_inside(*used, inside, known))
            });
            known.extend(self.push_copy(op));
        }
        known.get(&value).copied().unwrap_or(value)
    }

    /// Appends a `fir.do_loop` of step one that runs from `start`. Its one carried value, if it has one, is its variable.
    pub fn resume_loop(&self, counted: &Op, start: Term) -> Vec<Value> {
        let (mut rest, whole) = (counted.clone(), counted.view::<view::DoLoop>());
        let carried: Vec<_> =
            whole.carried.iter().map(|&it| start.to(self.term(it).ty()).value).collect();
        let (mut first, mut last) = (start.value, whole.last);
        if self.read(|body| trips::may_be_vast(body, last)) {
            // One past `huge(0_8)` has wrapped round, and nothing is left to run.
            let is_over = start.is_below(self.term(whole.first));
            first = is_over.select(self.index(1), start).value;
            last = is_over.select(self.index(0), self.term(last)).value;
        }
        rest.set_operands(&view::DoLoop { first, last, carried: &carried, ..whole });
        values(&self.push_again(rest))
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

    /// Calls a function of the support code, which answers whether it has done the work.
    pub fn support_does(&self, name: &str, arguments: &[Term]) -> Term<'_> {
        !self.call(name, arguments, &[self.layouts.size_type()])[0].equals(0)
    }

    /// [`Self::call`] for a function whose declaration has these flags, and not just [`key::RUNTIME`].
    pub fn call_marked(
        &self,
        name: &str,
        marks: &[Key<()>],
        arguments: &[Term],
        results: &[Type],
    ) -> Vec<Term<'_>> {
        let (symbol, inputs) = (Name::new(name), self.read(|body| body.types(&values(arguments))));
        self.callees.borrow_mut().require(symbol, || {
            let mut declaration = Function::declaration(symbol, inputs, results.to_vec());
            marks.iter().for_each(|&mark| declaration.attrs.mark(mark));
            Item::Function(declaration)
        });
        self.call(name, arguments, results)
    }

    /// The address of a symbol that the module had before this pass.
    pub fn address_of(&self, name: Name) -> Term<'_> {
        let ty = self.callees.borrow().address_type(name).unwrap_or(Type::I8.reference());
        self.value(|b| b.address_of(name, ty))
    }

    /// The address of a global, which is added unless the module has one of its name.
    pub fn global(&self, global: Global) -> Term<'_> {
        let (name, ty) = (global.name, global.ty.reference());
        self.callees.borrow_mut().require(name, || Item::Global(global));
        self.value(|b| b.address_of(name, self.callees.borrow().address_type(name).unwrap_or(ty)))
    }

    /// Calls a function of flang's runtime.
    pub fn call_runtime(
        &self,
        entry: Entry,
        arguments: &[Term],
        results: &[Type],
    ) -> Vec<Term<'_>> {
        debug_assert!(
            entry.has_signature(&self.read(|body| body.types(&values(arguments))), results)
        );
        self.call(entry.symbol(), arguments, results)
    }

    /// The file and line for the runtime's messages, in a call that cannot fail.
    pub fn no_position(&self) -> [Term<'_>; 2] {
        [self.null(), self.int(0, Type::I32)]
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
        self.try_helper(None, name, arguments, results, |c, given| Some(define(c, given)))
            .unwrap_or_default()
    }

    /// [`Self::helper`] with an attribute for LLVM, such as `noinline`, unless `define` gives up.
    pub fn try_helper(
        &self,
        property: Option<Property>,
        name: &str,
        arguments: &[Term],
        results: &[Type],
        define: impl for<'c> FnOnce(&'c Code, &[Term<'c>]) -> Option<Vec<Term<'c>>>,
    ) -> Option<Vec<Term<'_>>> {
        let inputs = self.read(|body| body.types(&values(arguments)));
        let name = self.define_helper(property, name, inputs, results, define)?;
        Some(self.call(name.as_str(), arguments, results))
    }

    /// The address of a [helper](Self::helper) that other code will call.
    pub fn callback(
        &self,
        name: &str,
        inputs: &[Type],
        define: impl for<'c> FnOnce(&'c Code, &[Term<'c>]),
    ) -> Term<'_> {
        let name = self.define_helper(None, name, inputs.to_vec(), &[], |c, given| {
            Some(nothing(|| define(c, given)))
        });
        let (name, ty) = (
            name.expect("its definition cannot give up"),
            Type::function(inputs.to_vec(), Vec::new()),
        );
        self.value(|b| b.address_of(name, ty))
    }

    fn define_helper(
        &self,
        property: Option<Property>,
        name: &str,
        inputs: Vec<Type>,
        results: &[Type],
        define: impl for<'c> FnOnce(&'c Code, &[Term<'c>]) -> Option<Vec<Term<'c>>>,
    ) -> Option<Name> {
        let name = Name::new(&format!("firabi.{name}"));
        if !self.callees.borrow().has(name) {
            let mut function = Function::declaration(name, inputs.clone(), results.to_vec());
            function.attrs.write(key::LINKAGE, Linkage::Internal);
            property.into_iter().for_each(|property| function.attrs.pass_through(property));
            let mut body = Body::default();
            let entry = body.new_block(&inputs);
            body.blocks_mut(Body::ROOT).push(entry);
            let parameters = body.arguments(entry).to_vec();
            let cursor = Cursor::new(body, Body::ROOT, entry, Location::default());
            let code = Code { cursor, callees: self.callees, layouts: self.layouts };
            let returned = values(&define(&code, &code.terms(&parameters))?);
            code.build(|b| b.ret(&returned));
            function.body = code.cursor.body.into_inner();
            function.body.apply_replacements();
            self.callees.borrow_mut().require(name, || Item::Function(function));
        }
        Some(name)
    }

    /// Says what a pass has done to the operation that is being replaced.
    pub fn remark(&self, pass: &'static str, message: &'static str) {
        self.callees.borrow().context.remark(self.location, pass, message);
    }

    /// A count as the C library takes it.
    pub fn size_t<'c>(&self, count: Term<'c>) -> Term<'c> {
        count.to(self.layouts.size_type())
    }
}
