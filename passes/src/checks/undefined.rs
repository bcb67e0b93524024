//! `-fcheck=undefined`: uses of memory that still holds [the poison](super::fillings::POISON).
//!
//! A program may work out those very bits. So a store of them turns the check off for numbers of that
//! size. For fewer than four bytes they may also come from a file or from C, so those are checked only in
//! locals that nothing else can write to.

use firabi_ir::{Body, Op, OpId, OpKind, Region, Result, Type, TypeKind, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fillings::poison;
use super::marks::require;
use super::readers::{self, Argument, Reading};
use super::subject::{Subject, Surroundings};
use super::variables::{ancestry, name_of, variable_of};
use crate::analysis::effects::Access;
use crate::analysis::origin::{source_of, symbol_behind, unconverted};
use crate::analysis::users::Users;
use crate::build::globals::shared_global;
use crate::build::{Code, Term};

/// From this many bytes on, the poison is too unlikely to come from anywhere else.
const SURE_BYTES: u32 = 4;
/// From this many on, it is too unlikely even to be worked out.
const UNIQUE_BYTES: u32 = 8;

/// The size of a scalar, or of each part of a complex one.
fn bits_of(ty: Type) -> Option<u32> {
    match *ty.complex_part().unwrap_or(ty).kind() {
        TypeKind::Int { bits, .. } => Some(bits).filter(|&bits| bits >= 8),
        TypeKind::Float(kind) => Some(kind.bits()),
        TypeKind::Logical { kind } | TypeKind::Char { kind, len: Some(1) } => {
            Some(8 * u32::from(kind))
        }
        _ => None,
    }
}

fn is_real(ty: Type) -> bool {
    ty.complex_part().unwrap_or(ty).float_kind().is_some()
}

fn is_logical(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Logical { .. })
}

/// Whether the scalar at an address is poison. Reading it again as an integer costs nothing from -O1 on.
fn is_poison<'c>(c: &'c Code, address: Term<'c>, ty: Type, bits: u32) -> Term<'c> {
    // That is as much as a `real(10)` has in a whole number of words.
    let bits = bits.min(64);
    let test = |address: Term<'c>| {
        address.load_unaligned(Type::int(bits)).equals(c.int(poison(bits), Type::int(bits)))
    };
    match ty.complex_part().and_then(|part| c.layouts.of(part).ok()) {
        Some(part) => test(address) | test(address.at(c.index(part.size as i64))),
        None => test(address),
    }
}

/// Whether the program has worked the poison out, for numbers of this size.
fn excuse<'c>(c: &'c Code, bits: u32) -> Term<'c> {
    c.global(shared_global(&format!("firabi.makes_poison.{bits}"), Type::I8)).volatile(Type::I8)
}

struct Analysis<'s> {
    body: &'s Body,
    users: Users,
    surroundings: &'s Surroundings,
    /// By the address that is declared.
    is_closed: FxHashMap<Value, bool>,
    /// The loads that come after a store to their address, or after another load of it.
    repeated: FxHashSet<OpId>,
    has_directives: bool,
}

impl Analysis<'_> {
    fn find_repeated(&mut self, region: Region, outer: &FxHashSet<Value>) {
        let body = self.body;
        for &block in body.blocks(region) {
            let mut known = outer.clone();
            for &id in body.ops(block) {
                match (body[id].kind, Access::of(&body[id])) {
                    (OpKind::Load, Some(Access { read: Some(address), .. }))
                        if !self.is_copy(&body[id]) =>
                    {
                        self.repeated.extend((!known.insert(address)).then_some(id));
                    }
                    (OpKind::Store, Some(Access { written: Some(address), .. })) => {
                        _ = known.insert(address)
                    }
                    // It may be `intent(out)`.
                    (OpKind::Call | OpKind::Dispatch, _) => {
                        body[id].uses().for_each(|it| _ = known.remove(&unconverted(body, it)))
                    }
                    _ => {}
                }
                body[id]
                    .regions
                    .iter()
                    .for_each(|&it| firabi_ir::recurse(|| self.find_repeated(it, &known)));
            }
        }
    }

    /// Whether a load only moves a value that may be undefined: part of a whole array or record, an argument
    /// of `merge`, or a variable that OpenMP copies.
    fn is_copy(&self, load: &Op) -> bool {
        let body = self.body;
        let is_counter =
            |&it: &Value| body.ty(it) == Type::INDEX && body.constant_int(it).is_none();
        let mut elements = ancestry(body, load.view::<view::Load>().address)
            .filter_map(Op::try_view::<view::ArrayCoor>);
        let may_be_stored =
            self.has_directives || elements.any(|it| it.indices.iter().any(is_counter));
        let field = |address| {
            let op = body.defined_as(address, OpKind::CoordinateOf)?;
            let [firabi_ir::PathStep::Field(at)] = op.path()[..] else { return None };
            Some((body.ty(op.view::<view::CoordinateOf>().base).entity(), at))
        };
        let (own, stores) =
            (field(load.view::<view::Load>().address), self.users.of(load.result()).iter());
        let is_same_field = own.is_some()
            && stores
                .filter_map(|&it| body[it].try_view::<view::Store>())
                .all(|it| field(it.address) == own);
        self.is_only_moved(load.result(), may_be_stored || is_same_field)
    }

    fn is_only_moved(&self, value: Value, may_be_stored: bool) -> bool {
        self.users.of(value).iter().map(|&it| &self.body[it]).all(|op| match op.kind {
            OpKind::Store | OpKind::Result => may_be_stored,
            OpKind::Select => op.view::<view::Select>().condition != value,
            OpKind::Convert
                if is_logical(self.body.ty(value)) || self.body.ty(value) == Type::I1 =>
            {
                self.is_only_moved(op.result(), may_be_stored)
            }
            _ => false,
        })
    }

    /// Whether an address is in a local variable that gets its values only from this function's own code.
    fn is_in_closed(&mut self, address: Value) -> bool {
        let Some(declare) = variable_of(self.body, address) else { return false };
        let slot = declare.view::<view::Declare>().address;
        let is_local = self
            .body
            .defined_as(slot, OpKind::Alloca)
            .is_some_and(|it| it.attrs.holds(key::UNIQUE_NAME));
        let is_closed = self
            .is_closed
            .get(&slot)
            .copied()
            .unwrap_or_else(|| is_local && self.stays_closed(slot));
        self.is_closed.insert(slot, is_closed);
        is_closed
    }

    fn stays_closed(&self, view: Value) -> bool {
        let (body, surroundings) = (self.body, self.surroundings);
        let is_literal = |address| {
            let symbol =
                ancestry(body, address).last().and_then(|op| symbol_behind(body, op.results[0]));
            !surroundings.has_poison_in_text
                && symbol.is_some_and(|it| surroundings.constants.contains(&it))
        };
        self.users.of(view).iter().map(|&it| &body[it]).all(|op| match (op.kind, Access::of(op)) {
            (OpKind::Store, Some(Access { stored: Some(value), .. })) => {
                value != view && bits_of(body.ty(value)).is_some()
            }
            (_, Some(Access { read, written, .. })) => {
                written != Some(view) || read.is_some_and(is_literal)
            }
            (OpKind::Call, _) => readers::arguments(body, op)
                .iter()
                .any(|it| it.data == view && it.reading != Reading::Nothing),
            (OpKind::BoxDims | OpKind::BoxElementSize, _) => true,
            (OpKind::ArrayCoor | OpKind::CoordinateOf, _) => {
                firabi_ir::recurse(|| self.stays_closed(op.result()))
            }
            _ => {
                source_of(op).is_some()
                    && body.ty(op.results[0]).int_bits().is_none()
                    && firabi_ir::recurse(|| self.stays_closed(op.results[0]))
            }
        })
    }

    /// The size and the name of what is at an address, if poison there would be an error.
    fn watched(&mut self, address: Value, ty: Type) -> Option<(u32, String)> {
        let bits = bits_of(ty).filter(|_| !self.body.ty(address).is_volatile())?;
        let name = name_of(self.body, address)?;
        (bits >= 8 * SURE_BYTES || is_logical(ty) || self.is_in_closed(address))
            .then_some((bits, name))
    }

    fn plan(&mut self, id: OpId, op: &Op) -> Option<Plan> {
        let body = self.body;
        if let Some(view::Load { address }) = op.try_view() {
            (!self.repeated.contains(&id) && !self.is_copy(op)).then_some(())?;
            return self
                .watched(address, body.ty(op.result()))
                .map(|(bits, name)| Plan::Load(bits, name));
        }
        if let Some(view::Store { value, address }) = op.try_view() {
            let bits = bits_of(body.ty(value))
                .filter(|&bits| bits < 8 * UNIQUE_BYTES && !is_logical(body.ty(value)))?;
            let is_known = body.constant_int(value).is_some_and(|it| it != poison(bits))
                || is_real(body.ty(value)) && body.defined_as(value, OpKind::Bitcast).is_none()
                || bits >= 8 * SURE_BYTES && body.defined_as(value, OpKind::Load).is_some();
            return (!is_known && (bits >= 8 * SURE_BYTES || self.is_in_closed(address)))
                .then_some(Plan::Store(bits));
        }
        let mut read = |it: Argument| {
            let (name, is_closed) = (name_of(body, it.data)?, self.is_in_closed(it.data));
            let ty = body.ty(unconverted(body, it.data)).entity().element();
            let is_string = matches!(ty.kind(), TypeKind::Char { kind: 1, .. });
            let bits = if is_string { 8 } else { bits_of(ty)? };
            (it.reading != Reading::Nothing
                && (is_string || is_closed || is_logical(ty) || bits >= 8 * SURE_BYTES))
                .then_some(Read { argument: it, name, is_string, is_closed, bits })
        };
        let reads: Vec<_> =
            readers::arguments(body, op).into_iter().filter_map(&mut read).collect();
        (!reads.is_empty()).then_some(Plan::Call(reads))
    }
}

struct Read {
    argument: Argument,
    name: String,
    is_string: bool,
    is_closed: bool,
    bits: u32,
}

enum Plan {
    Load(u32, String),
    Store(u32),
    Call(Vec<Read>),
}

fn fail_unless_excused(c: &Code, bits: u32, name: &str) {
    let is_excused = !excuse(c, bits).get().equals(0);
    require(c, is_excused, &format!("{name} is used, but has no value"));
}

fn check_argument(c: &Code, Read { argument, name, is_string, is_closed, bits }: Read) {
    // How many bytes in a row must be poison. A closed string may be shorter.
    let run =
        c.int(if is_string { SURE_BYTES } else { (bits / 8).min(UNIQUE_BYTES) }.into(), Type::I32);
    let is_exact = c.int(is_closed.into(), Type::I32);
    let only_start = c.int((argument.reading == Reading::Start).into(), Type::I32);
    let data = c.term(argument.data);
    let found = match argument.length {
        Some(length) => c.call(
            "firabi_text_has_poison",
            &[data.bytes(), c.size_t(c.term(length).index()), is_exact, only_start],
            &[Type::I32],
        ),
        None => {
            let descriptor = c.term(c.read(|body| unconverted(body, argument.data)));
            let slot = c.slot(descriptor.ty());
            slot.store(descriptor);
            match is_string {
                true => c.call(
                    "firabi_strings_have_poison",
                    &[slot.bytes(), is_exact, only_start],
                    &[Type::I32],
                ),
                false => c.call("firabi_has_poison", &[slot.bytes(), run], &[Type::I32]),
            }
        }
    };
    c.when(!found[0].equals(0), || fail_unless_excused(c, bits, &name));
}

pub fn uses(subject: &mut Subject) -> Result<()> {
    let body = subject.body();
    let (users, has_directives) = (Users::new(body), body.may_contain(OpKind::is_openmp));
    let mut analysis = Analysis {
        body,
        users,
        surroundings: subject.surroundings,
        is_closed: FxHashMap::default(),
        repeated: FxHashSet::default(),
        has_directives,
    };
    analysis.find_repeated(Body::ROOT, &FxHashSet::default());
    let plans = subject.plan(|_, id, op| analysis.plan(id, op));
    subject.around(plans, |c, op, plan, place| match plan {
        Plan::Load(bits, name) => {
            place();
            let address = c.term(op.view::<view::Load>().address);
            c.when(is_poison(c, address, c.result_type(op), bits), || {
                fail_unless_excused(c, bits, &name)
            });
            // A wrong real cannot lead to a crash, so a loop may go on to its end.
            if is_real(c.result_type(op)) {
                c.build(|b| {
                    let test = b.body.ops(b.block())[b.body.ops(b.block()).len() - 1];
                    b.body[test].attrs.mark(key::DEFERRABLE);
                });
            }
        }
        Plan::Store(bits) => {
            place();
            let view::Store { value, address } = op.view();
            c.when(is_poison(c, c.term(address), c.term(value).ty(), bits), || {
                excuse(c, bits).store(c.int(1, Type::I8))
            });
        }
        Plan::Call(reads) => {
            reads.into_iter().for_each(|read| check_argument(c, read));
            place();
        }
    })
}
