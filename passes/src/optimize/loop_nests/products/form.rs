//! Recognising a nest that does `c(i, j) = c(i, j) + a(i, k) * b(k, j)` and no more.
//!
//! The loops may be in any order. The sum may be kept in a scalar, and may start from a fixed value.

use firabi_ir::dialect::FastMath;
use firabi_ir::{OpId, OpKind, Type, Value, view};

use crate::optimize::loop_nests::nest::{Access, Nest, arguments_of, ops_of, yielded_by};

/// Subscripts that are nested deeper are not looked at, so that the work stays bounded.
const DEEPEST: u32 = 12;

pub struct Operand {
    pub address: Value,
    /// What each element is multiplied by before the product is formed.
    pub factor: Option<Value>,
}

pub struct Product {
    /// The three loops, the outermost first, and then the one of `cleared`.
    pub loops: Vec<OpId>,
    /// The positions of the loops over the rows, the columns and the terms.
    pub roles: [usize; 3],
    pub ty: Type,
    pub target: Value,
    pub left: Operand,
    pub right: Operand,
    pub subtracts: bool,
    /// What each sum starts from, unless that is the target's element.
    pub initial: Option<Value>,
    /// The address to which a loop of its own stores the initial value.
    pub cleared: Option<Value>,
}

/// How the innermost loop adds.
struct Sum {
    term: Value,
    subtracts: bool,
    initial: Option<Value>,
    /// Whether the innermost loop has to be the one over the terms.
    is_innermost: bool,
    cleared: Option<Value>,
}

struct Reader<'a> {
    nest: &'a Nest<'a>,
    loops: Vec<OpId>,
}

impl Product {
    pub fn of(nest: &Nest) -> Option<Self> {
        let body = nest.body;
        let loops = match nest.loops[..] {
            [middle, leaf] => vec![nest.outer, middle, leaf],
            [clearing, middle, leaf] => vec![nest.outer, middle, leaf, clearing],
            _ => return None,
        };
        let holds = |outer: usize, inner: &OpId| {
            ops_of(body, body[loops[outer]].regions[0]).contains(inner)
        };
        let is_regular = |&id: &OpId| {
            let view::DoLoop { first, last, step, carried, .. } = body[id].view();
            let may_carry = id == loops[2] || nest.variables.contains_key(&id);
            body.constant_int(step) == Some(1)
                && carried.len() <= usize::from(may_carry)
                && [first, last].iter().all(|&it| nest.is_invariant(it))
        };
        let is_plain = holds(0, &loops[1])
            && holds(1, &loops[2])
            && loops.iter().all(is_regular)
            && nest.inside.iter().all(|&it| body[it].kind != OpKind::If);
        is_plain.then_some(())?;

        let reader = Reader { nest, loops };
        let stores: Vec<_> =
            nest.accesses.iter().filter(|it| it.writes && it.element.is_some()).collect();
        let (&last, earlier) = stores.split_last()?;
        let sum = if last.innermost == reader.loops[2] {
            reader.sum_in_target(last, earlier)?
        } else {
            (earlier.is_empty() && last.innermost == reader.loops[1])
                .then(|| reader.sum_in_scalar(last))??
        };
        let (target, ty) = (last.address, body.ty(last.address).entity());
        let view::Binary { left, right } =
            reader.fusible(reader.forwarded(sum.term), &[OpKind::MulF, OpKind::MulC])?;
        let (left, right) = (reader.operand(left)?, reader.operand(right)?);

        let [of_target, of_left, of_right] =
            [target, left.address, right.address].map(|it| reader.moves_with(it, DEEPEST));
        let (of_target, of_left, of_right) = (of_target?, of_left?, of_right?);
        let masks = [of_target & of_left, of_target & of_right, of_left & of_right];
        let is_product = masks.iter().all(|it| it.is_power_of_two())
            && masks.iter().fold(0, |all, it| all | it) == 0b111;
        let roles = masks.map(|it| it.trailing_zeros() as usize);
        let is_cleared_in_time = match sum.cleared {
            Some(address) => roles[2] != 0 && reader.moves_with(address, DEEPEST) == Some(0b1001),
            None => reader.loops.len() == 3,
        };
        let is_known = [Type::F32, Type::F64].contains(&ty.complex_part().unwrap_or(ty))
            && !(sum.subtracts && ty.complex_part().is_some());
        let is_sound = is_product
            && is_cleared_in_time
            && (!sum.is_innermost || roles[2] == 2)
            && sum.initial.is_none_or(|it| nest.is_invariant(it))
            && reader.are_scalars_apart();
        let Sum { subtracts, initial, cleared, .. } = sum;
        (is_known && is_sound).then_some(Self {
            loops: reader.loops,
            roles,
            ty,
            target,
            left,
            right,
            subtracts,
            initial,
            cleared,
        })
    }
}

impl Reader<'_> {
    fn stored(&self, store: &Access) -> Value {
        self.nest.body[store.op].view::<view::Store>().value
    }

    fn stores_to(&self, scalar: Value) -> Vec<&Access> {
        self.nest.accesses.iter().filter(|it| it.writes && it.address == scalar).collect()
    }

    /// The load in the nest that gives a value.
    fn load_of(&self, value: Value) -> Option<&Access> {
        let load = self.nest.body.definer(value, OpKind::Load)?;
        self.nest.accesses.iter().find(|it| it.op == load)
    }

    fn precedes(&self, one: &Access, other: &Access) -> bool {
        let position =
            |it: &Access| self.nest.accesses.iter().position(|access| access.op == it.op);
        position(one) < position(other)
    }

    fn reads(&self, value: Value, address: Value, innermost: OpId) -> bool {
        let is_same = |it: Value| self.nest.canonical(it) == self.nest.canonical(address);
        self.load_of(value).is_some_and(|it| it.innermost == innermost && is_same(it.address))
    }

    /// What a scalar that is set in one place was set to, for a value that is read from it.
    fn forwarded(&self, value: Value) -> Value {
        let scalar =
            self.load_of(value).map(|it| it.address).filter(|it| self.nest.scalars.contains(it));
        match scalar.map(|it| self.stores_to(it)).as_deref() {
            Some([store]) => self.stored(store),
            _ => value,
        }
    }

    /// The operands of an operation that may be part of a fused multiply-add.
    fn fusible(&self, value: Value, kinds: &[OpKind]) -> Option<view::Binary> {
        let op = self.nest.body.defining_op(value)?;
        (kinds.contains(&op.kind) && op.fast_math().contains(FastMath::CONTRACT)).then(|| op.view())
    }

    /// For `value = so_far + term`.
    fn addition(&self, value: Value, is_so_far: &dyn Fn(Value) -> bool) -> Option<Sum> {
        let view::Binary { left, right } =
            self.fusible(value, &[OpKind::AddF, OpKind::AddC, OpKind::SubF])?;
        let subtracts = self.nest.body.defined_as(value, OpKind::SubF).is_some();
        let term = if is_so_far(left) {
            right
        } else {
            (is_so_far(right) && !subtracts).then_some(left)?
        };
        Some(Sum { term, subtracts, initial: None, is_innermost: false, cleared: None })
    }

    fn sum_in_target(&self, store: &Access, earlier: &[&Access]) -> Option<Sum> {
        let sum = self
            .addition(self.stored(store), &|it| self.reads(it, store.address, store.innermost))?;
        let &[start] = earlier else { return earlier.is_empty().then_some(sum) };
        let initial = Some(self.stored(start))
            .filter(|&it| self.nest.body.ty(it) == self.nest.body.ty(sum.term));
        if Some(&start.innermost) == self.loops.get(3) {
            return Some(Sum { initial: Some(initial?), cleared: Some(start.address), ..sum });
        }
        let is_same = self.nest.canonical(start.address) == self.nest.canonical(store.address);
        (is_same && start.innermost == self.loops[1]).then_some(Sum {
            initial: Some(initial?),
            is_innermost: true,
            ..sum
        })
    }

    fn sum_in_scalar(&self, store: &Access) -> Option<Sum> {
        let (body, total, [_, middle, leaf]) =
            (self.nest.body, self.stored(store), *self.loops.first_chunk()?);
        let counted = &body[leaf];
        let (sum, start) = if counted.results[..] == [total]
            && !self.nest.variables.contains_key(&leaf)
        {
            let so_far = *arguments_of(body, counted).get(1)?;
            (
                self.addition(yielded_by(body, counted)[0], &|it| it == so_far)?,
                counted.view::<view::DoLoop>().carried[0],
            )
        } else {
            let read = self.load_of(total).filter(|it| self.nest.scalars.contains(&it.address))?;
            let [start, step] = self.stores_to(read.address)[..] else { return None };
            let is_in_order = (start.innermost, step.innermost, read.innermost)
                == (middle, leaf, middle)
                && self.precedes(step, read);
            is_in_order.then_some(())?;
            (
                self.addition(self.stored(step), &|it| self.reads(it, read.address, leaf))?,
                self.stored(start),
            )
        };
        let initial = (!self.reads(start, store.address, middle)).then_some(start);
        Some(Sum { initial, is_innermost: true, ..sum })
    }

    fn operand(&self, value: Value) -> Option<Operand> {
        let element = |it| {
            self.load_of(self.forwarded(it)).filter(|it| it.element.is_some()).map(|it| it.address)
        };
        if let Some(address) = element(value) {
            return Some(Operand { address, factor: None });
        }
        let view::Binary { left, right } = self.fusible(self.forwarded(value), &[OpKind::MulF])?;
        let (factor, scaled) =
            if self.nest.is_invariant(left) { (left, right) } else { (right, left) };
        self.nest
            .is_invariant(factor)
            .then_some(Operand { address: element(scaled)?, factor: Some(factor) })
    }

    /// The loops with whose indices an integer or an address changes, one bit for each, if it is linear in them.
    fn moves_with(&self, value: Value, depth: u32) -> Option<u8> {
        let (nest, body) = (self.nest, self.nest.body);
        if let Some(at) = self.loops.iter().position(|&it| nest.index(it) == nest.canonical(value))
        {
            return Some(1 << at);
        }
        if nest.is_invariant(value) {
            return Some(0);
        }
        let op = body.defining_op(value).filter(|_| depth > 0)?;
        let of = |it: Value| self.moves_with(it, depth - 1);
        let of_all = |values: &[Value]| values.iter().try_fold(0, |all, &it| Some(all | of(it)?));
        let bits = |it: Value| {
            body.ty(it).int_bits().filter(|&bits| bits >= 32 && !body.ty(it).is_unsigned())
        };
        match op.kind {
            OpKind::AddI | OpKind::SubI => bits(value).and(of_all(&op.operands)),
            OpKind::MulI => {
                let view::Binary { left, right } = op.view();
                bits(value)
                    .filter(|_| nest.is_invariant(left) || nest.is_invariant(right))
                    .and(of_all(&op.operands))
            }
            OpKind::Convert => {
                let source = op.view::<view::Convert>().source;
                (bits(source)? <= bits(value)?).then(|| of(source))?
            }
            // The subscripts of a section may move, but not its triplets.
            OpKind::Slice => {
                let view::Slice { triples, .. } = op.view();
                let is_subscript =
                    |it: &[Value]| body.defined_as(it[1], OpKind::Undefined).is_some();
                let subscripts: Vec<_> =
                    triples.chunks(3).filter(|it| is_subscript(it)).map(|it| it[0]).collect();
                let fixed = triples.chunks(3).filter(|it| !is_subscript(it)).flatten();
                fixed
                    .chain(&op.operands[triples.len()..])
                    .all(|&it| nest.is_invariant(it))
                    .then(|| of_all(&subscripts))?
            }
            // A shape that changes is not among these operations, and so is refused.
            OpKind::ArrayCoor | OpKind::Embox | OpKind::Rebox | OpKind::BoxAddr => {
                of_all(&op.operands)
            }
            _ => None,
        }
    }

    /// Whether the scalars and DO variables that the nest sets are apart from all else that it touches.
    fn are_scalars_apart(&self) -> bool {
        let nest = self.nest;
        nest.accesses.iter().filter(|it| it.writes && it.element.is_none()).all(|write| {
            let others = nest.accesses.iter().filter(|it| it.address != write.address);
            others
                .into_iter()
                .all(|it| nest.overlap.are_apart(nest.body, write.address, it.address))
        })
    }
}
