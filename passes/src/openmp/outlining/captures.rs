//! What a region uses from outside, and how it gets there.
//!
//! Declarations, shapes and views are made again in the outlined function. What they start from is
//! copied to a record. Those addresses whose origin is known become arguments, which carry the facts
//! that held in the procedure: `docs/aliasing.md` says why they still hold. The function loads all
//! else from the record, so nothing is assumed of it.

use firabi_ir::{Attrs, Body, Function, Name, Op, OpKind, Result, Rewrite, Type, Value, key, view};
use rustc_hash::FxHashMap;

use crate::analysis::dummies::unaliased_arguments;
use crate::analysis::exposure::exposed_arguments;
use crate::analysis::provenance::{Provenance, Storage};
use crate::build::callees::Callees;
use crate::build::dead_code::remove_dead_code;
use crate::build::outline::{Outlined, outline_with};
use crate::build::slots::aligned_slot;
use crate::build::{self, Code, Term};
use crate::context::Context;

/// The alignment of the record.
const ALIGNMENT: u64 = 16;

/// What is known in the function that holds the region.
pub struct Parent {
    provenance: Provenance,
    /// The attributes that each of its arguments passes on.
    arguments: FxHashMap<Value, Attrs>,
    host_link: Option<Value>,
}

impl Parent {
    pub fn of(function: &Function) -> Self {
        let body = &function.body;
        let provenance = Provenance::new(body, Body::ROOT);
        let unaliased = unaliased_arguments(function, body, Body::ROOT, &provenance);
        let exposed = exposed_arguments(function, body, &body.walk(Body::ROOT), &provenance);
        let facts = |at: usize| {
            let stated =
                [(unaliased[at], key::IS_UNALIASED), (exposed.contains(&at), key::IS_EXPOSED)];
            stated
                .into_iter()
                .filter(|it| it.0)
                .fold(Attrs::default(), |attrs, (_, key)| attrs.having(key, ()))
        };
        let arguments =
            function.arguments().iter().copied().zip((0..function.inputs().len()).map(facts));
        let link = function.argument_attrs().iter().position(|attrs| attrs.holds(key::HOST_LINK));
        Self {
            arguments: arguments.collect(),
            provenance,
            host_link: link.map(|at| function.arguments()[at]),
        }
    }

    /// The attributes of the argument for a value; `None` if it had better be no argument.
    fn facts(&self, body: &Body, value: Value) -> Option<Attrs> {
        if body.defined_as(value, OpKind::Alloca).is_some() {
            return Some(
                Attrs::default().having(key::IS_UNALIASED, ()).having(key::IS_EXPOSED, ()),
            );
        }
        let is_on_heap = matches!(self.provenance.of(value), Storage::Allocated(_));
        self.arguments.get(&value).cloned().or_else(|| is_on_heap.then(Attrs::default))
    }

    /// Whether an operation gives the same on another thread and at a later time, and is cheap.
    fn may_repeat(&self, body: &Body, op: &Op, is_task: bool) -> bool {
        use OpKind as K;
        let looks_into_slot = || {
            op.uses().next().is_some_and(|base| body.ty(base).pointee().is_some_and(Type::is_box))
        };
        match op.kind {
            K::Undefined | K::ZeroBits | K::Absent | K::TypeDesc | K::Declare | K::VolatileCast => {
                true
            }
            K::Rebox
            | K::EmboxChar
            | K::UnboxChar
            | K::BoxDims
            | K::BoxElementSize
            | K::IsPresent => true,
            K::AddI | K::SubI | K::MulI | K::MaxSI | K::CmpI | K::Select => true,
            K::Embox | K::BoxAddr | K::CoordinateOf | K::ArrayCoor => !looks_into_slot(),
            // Converting a real may raise a flag, and the address of a descriptor may stand for its value.
            K::Convert => {
                let [from, to] =
                    [op.view::<view::Convert>().source, op.result()].map(|it| body.ty(it));
                let is_plain = |ty: Type| ty.is_address() || ty.int_bits().is_some();
                is_plain(from) && is_plain(to) || from.is_box() && to.is_box()
            }
            // A task uses the copy of the thread that runs it. A team declares its own, and names the
            // outer one only for `copyin`.
            K::OmpThreadPrivate => is_task,
            // The host fills its link once, but may have returned by the time that a task runs.
            K::Load if !is_task => {
                let member = body.made_by::<view::CoordinateOf>(op.view::<view::Load>().address);
                member.is_some_and(|it| Some(body.resolve(it.base)) == self.host_link)
            }
            _ => false,
        }
    }
}

/// One value in the record.
struct Field {
    value: Value,
    ty: Type,
    offset: u64,
    /// For a descriptor that may be absent: where the record says whether it is there.
    presence: Option<u64>,
    is_argument: bool,
}

impl Field {
    fn is_reference(&self) -> bool {
        self.ty.is_address() && !matches!(self.ty.kind(), firabi_ir::TypeKind::BoxProc(_))
    }
    fn store(&self, c: &Code, record: Term, value: Term) {
        let place = record.at(c.index(self.offset as i64));
        match self.presence {
            Some(offset) => {
                record.at(c.index(offset as i64)).store(value.is_present());
                c.when(value.is_present(), || place.store(value));
            }
            None if self.is_reference() => place.store_address(value),
            None => place.store(value),
        }
    }

    fn load<'c>(&self, c: &'c Code, record: Term<'c>) -> Term<'c> {
        let place = record.at(c.index(self.offset as i64));
        match self.presence {
            Some(offset) => {
                let is_present = record.at(c.index(offset as i64)).load(Type::I1);
                c.choose(is_present, || place.load(self.ty), || c.op(OpKind::Absent, &[], self.ty))
            }
            None if self.is_reference() => place.load_address(self.ty),
            None => place.load(self.ty),
        }
    }
}

pub struct Captures {
    fields: Vec<Field>,
    pub bytes: u64,
}

impl Captures {
    /// The function takes the thread's number, the record, and [its arguments](Self::load_arguments).
    pub fn outline(
        body: &Body,
        op: &Op,
        name: Name,
        parent: &Parent,
        callees: &mut Callees,
        context: &Context,
    ) -> Result<(Function, Self)> {
        let may_repeat =
            |repeated: &Op| parent.may_repeat(body, repeated, op.kind == OpKind::OmpTask);
        let Outlined { mut function, arguments } = outline_with(
            body,
            (op.regions[0], op.location),
            name,
            OpKind::Return,
            &may_repeat,
            |_| Vec::new(),
        );
        adopt_declarations(&mut function.body, body)?;
        let mut captures = Self { fields: Vec::new(), bytes: 0 };
        for (at, &value) in arguments.iter().enumerate() {
            let (ty, facts) = (body.ty(value), parent.facts(body, value));
            let layout = context.layouts.of(ty).map_err(|error| error.at(op.location))?;
            if layout.align > ALIGNMENT {
                return Err(op
                    .location
                    .error(format!("a `{ty}` is too strictly aligned to go to another thread")));
            }
            let may_be_absent = ty.is_box() && body.defined_as(value, OpKind::Load).is_none();
            let offset = captures.bytes.next_multiple_of(layout.align);
            // A descriptor may be stored with its addendum.
            captures.bytes = offset
                + layout.size
                + if ty.is_box() { ALIGNMENT } else { 0 }
                + u64::from(may_be_absent);
            let presence = may_be_absent.then(|| captures.bytes - 1);
            captures.fields.push(Field {
                value,
                ty,
                offset,
                presence,
                is_argument: facts.is_some(),
            });
            function.argument_attrs_mut()[at] = facts.unwrap_or_default();
        }
        captures.load_the_rest(&mut function, callees);
        remove_dead_code(&mut function.body, !context.options.drops_unused_variables)?;
        Ok((function, captures))
    }

    fn load_the_rest(&self, function: &mut Function, callees: &mut Callees) {
        let parameters = function.arguments().to_vec();
        for at in (0..self.fields.len()).rev().filter(|&at| !self.fields[at].is_argument) {
            function.erase_argument(at);
        }
        function.insert_argument(0, Type::I8.reference(), Attrs::default());
        function.insert_argument(0, Type::I32, Attrs::default());
        let (record, entry) = (function.arguments()[1], function.body.blocks(Body::ROOT)[0]);
        function.body.prepend(entry, function.location, |b| {
            build::write(b, callees, |c| {
                for (field, parameter) in
                    self.fields.iter().zip(parameters).filter(|it| !it.0.is_argument)
                {
                    c.bind(parameter, field.load(c, c.term(record)));
                }
            });
        });
        function.body.apply_replacements();
    }

    /// Room for the record on the stack.
    pub fn slot<'c>(&self, c: &'c Code) -> Term<'c> {
        c.value(|b| aligned_slot(b, Type::array(Type::I8, Some(self.bytes.max(1))), ALIGNMENT))
            .bytes()
    }

    pub fn store<'c>(&self, c: &'c Code, record: Term, current: impl Fn(Value) -> Term<'c>) {
        self.fields.iter().for_each(|field| field.store(c, record, current(field.value)));
    }

    pub fn load_arguments<'c>(&self, c: &'c Code, record: Term<'c>) -> Vec<Term<'c>> {
        self.fields
            .iter()
            .filter(|field| field.is_argument)
            .map(|field| field.load(c, record))
            .collect()
    }
}

/// The variables that are declared again are no dummies of the new function, and last as long as it
/// does. A debugger also needs the procedure's `use` statements.
fn adopt_declarations(outlined: &mut Body, parent: &Body) -> Result<()> {
    let entry = outlined.blocks(Body::ROOT)[0];
    for id in outlined.ops(entry).to_vec() {
        let old = outlined[id].clone();
        if let Some(declare) = old.try_view() {
            outlined[id].set_operands(&view::Declare { dummy_scope: None, ..declare });
            outlined[id].attrs.erase(key::DUMMY_POSITION);
            outlined[id].attrs.mark(key::OWN_STORAGE);
        }
    }
    let first = parent.blocks(Body::ROOT).iter().take(1).flat_map(|&block| parent.ops(block));
    for statement in first.map(|&op| &parent[op]).filter(|op| op.kind == OpKind::UseStatement) {
        let copy = outlined.new_op(statement.clone(), &[]);
        outlined.ops_mut(entry).insert(0, copy);
    }
    outlined.rewrite(|b, id| {
        let is_unused = b.block() == entry && b.body[id].kind == OpKind::DummyScope;
        Ok(if is_unused { Rewrite::Done } else { Rewrite::Keep })
    })
}
