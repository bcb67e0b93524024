//! A loop and what it holds: inner loops, accesses, and which values differ between its iterations.

use std::cell::RefCell;

use firabi_ir::dialect::FastMath;
use firabi_ir::{Attrs, Body, Definition, Op, OpId, OpKind, Region, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::cost::is_quick;
use crate::analysis::effects::{is_pure, may_write, uses_volatile};
use crate::analysis::linear::Linear;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::origin::{before_conversion, origin_while, unconverted};
use crate::analysis::overlap::Overlap;

/// The tests take time in proportion to the square of this.
const MOST_OPS: usize = 700;
/// A loop that is known to be shorter is better unrolled.
const FEWEST_ITERATIONS: i128 = 16;

/// A load or a store of a number.
pub struct Access {
    pub op: OpId,
    pub address: Value,
    pub writes: bool,
    pub innermost: OpId,
    /// The `fir.array_coor`, if the address is one.
    pub element: Option<OpId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    Still,
    Adjacent,
    Leap,
}

type Computation = (OpKind, Attrs, Vec<Value>, usize, Type);

pub struct Nest<'a> {
    pub body: &'a Body,
    pub overlap: &'a Overlap,
    pub outer: OpId,
    /// All that is inside the outer loop, at any depth.
    pub inside: FxHashSet<OpId>,
    pub loops: Vec<OpId>,
    pub accesses: Vec<Access>,
    /// The address of each DO loop's variable.
    pub variables: FxHashMap<OpId, Value>,
    /// The other scalars that are set. Each iteration sets them before it reads them.
    pub scalars: Vec<Value>,
    /// The values that are the index of a loop around them.
    pub indices: FxHashMap<Value, Value>,
    /// Loads just before the loop, which see the memory that it starts with.
    recent: FxHashSet<OpId>,
    computations: RefCell<FxHashMap<Computation, Value>>,
    canonicals: RefCell<FxHashMap<Value, Value>>,
}

/// Where the walk is.
#[derive(Clone)]
struct Place {
    loops: Vec<OpId>,
    is_conditional: bool,
    /// The scalars that this iteration of the outer loop is sure to have set.
    defined: FxHashSet<Value>,
}

pub fn ops_of(body: &Body, region: Region) -> &[OpId] {
    body.blocks(region).first().map_or(&[], |&block| body.ops(block))
}

/// The index, and then the carried values.
pub fn arguments_of<'a>(body: &'a Body, counted: &Op) -> &'a [Value] {
    body.arguments(body.blocks(counted.view::<view::DoLoop>().body)[0])
}

pub fn yielded_by<'a>(body: &'a Body, counted: &Op) -> &'a [Value] {
    let end = ops_of(body, counted.view::<view::DoLoop>().body).last();
    end.map_or(&[], |&end| body[end].view::<view::Yield>().values)
}

impl<'a> Nest<'a> {
    /// `before` are the operations that precede the loop in its block.
    pub fn of(body: &'a Body, overlap: &'a Overlap, outer: OpId, before: &[OpId]) -> Option<Self> {
        let view::DoLoop { step, carried, body: region, .. } = body[outer].try_view()?;
        (body.constant_int(step) == Some(1)).then_some(())?;
        let is_quiet = |it: &&OpId| !may_write(&body[**it]) && body[**it].regions.is_empty();
        let mut nest = Self {
            body,
            overlap,
            outer,
            inside: FxHashSet::default(),
            loops: Vec::new(),
            accesses: Vec::new(),
            variables: FxHashMap::default(),
            scalars: Vec::new(),
            indices: FxHashMap::default(),
            recent: before.iter().rev().take(MOST_OPS).take_while(is_quiet).copied().collect(),
            computations: RefCell::default(),
            canonicals: RefCell::default(),
        };
        let mut place =
            Place { loops: Vec::new(), is_conditional: false, defined: FxHashSet::default() };
        nest.enter(outer, &mut place)?;
        (carried.len() == usize::from(nest.variables.contains_key(&outer))).then_some(())?;
        let mut early_reads = Vec::new();
        nest.visit(region, &mut place, &mut early_reads)?;
        let is_set = |address: &Value| nest.scalars.contains(address) || nest.is_variable(*address);
        let are_distinct = !nest.scalars.iter().any(|&it| nest.is_variable(it));
        (are_distinct && !early_reads.iter().any(is_set)).then_some(nest)
    }

    pub fn is_variable(&self, address: Value) -> bool {
        self.variables.values().any(|&it| it == address)
    }

    fn enter(&mut self, id: OpId, place: &mut Place) -> Option<()> {
        let (body, op) = (self.body, &self.body[id]);
        let view::DoLoop { reduced, carried, body: region, .. } = op.view();
        let is_plain = reduced.is_empty()
            && op.results.len() == carried.len()
            && body.blocks(region).len() == 1;
        (is_plain && !place.is_conditional && !op.attrs.holds(key::LOOP_ANNOTATION))
            .then_some(())?;
        if let Some(address) = variable_of(body, op) {
            let is_taken = place.loops.iter().any(|it| self.variables.get(it) == Some(&address));
            (!is_taken && !self.is_inside(address)).then_some(())?;
            self.variables.insert(id, address);
            let arguments = arguments_of(body, op);
            self.indices.insert(arguments[1], arguments[0]);
        }
        place.loops.push(id);
        Some(())
    }

    /// `early_reads` gets the scalars that are read where this iteration may not have set them.
    fn visit(
        &mut self,
        region: Region,
        place: &mut Place,
        early_reads: &mut Vec<Value>,
    ) -> Option<()> {
        let body = self.body;
        (body.blocks(region).len() <= 1).then_some(())?;
        for &id in ops_of(body, region) {
            let op = &body[id];
            self.inside.insert(id);
            let is_ordinary = !uses_volatile(body, op);
            (is_ordinary && self.inside.len() <= MOST_OPS).then_some(())?;
            match op.kind {
                OpKind::DoLoop => {
                    let mut inner = place.clone();
                    self.enter(id, &mut inner)?;
                    self.loops.push(id);
                    self.visit(op.view::<view::DoLoop>().body, &mut inner, early_reads)?;
                }
                OpKind::If => {
                    for &branch in &op.regions {
                        self.visit(
                            branch,
                            &mut Place { is_conditional: true, ..place.clone() },
                            early_reads,
                        )?;
                    }
                }
                OpKind::Load => {
                    let view::Load { address } = op.view();
                    let loaded = body.ty(op.result());
                    // Only numbers are stored, and none is part of a descriptor.
                    if loaded.is_box() {
                        continue;
                    }
                    loaded.is_number().then_some(())?;
                    if let Some(owner) =
                        place.loops.iter().find(|it| self.variables.get(it) == Some(&address))
                    {
                        self.indices.insert(op.result(), arguments_of(body, &body[*owner])[0]);
                    }
                    early_reads.extend((!place.defined.contains(&address)).then_some(address));
                    self.add_access(id, address, false, place);
                }
                OpKind::Store => self.visit_store(id, place)?,
                OpKind::Convert => self.visit_conversion(op, place),
                OpKind::Result => {}
                _ => is_pure(op).then_some(())?,
            }
        }
        Some(())
    }

    /// `forall` and `do concurrent` narrow the index to the kind that its bounds came from.
    fn visit_conversion(&mut self, conversion: &Op, place: &Place) {
        let (body, source) = (self.body, conversion.view::<view::Convert>().source);
        let signed_bits = |ty: Type| ty.int_bits().filter(|&bits| bits >= 32 && !ty.is_unsigned());
        let Some(bits) = signed_bits(body.ty(conversion.result())) else { return };
        let fits = |bound: Value| {
            let is_narrow =
                signed_bits(body.ty(before_conversion(body, bound))).is_some_and(|it| it <= bits);
            is_narrow || body.constant_int(bound).is_some_and(|it| i32::try_from(it).is_ok())
        };
        let is_its_index = |&counted: &OpId| {
            let view::DoLoop { first, last, .. } = body[counted].view();
            self.index(counted) == source && fits(first) && fits(last)
        };
        if place.loops.iter().any(is_its_index) {
            self.indices.insert(conversion.result(), source);
        }
    }

    fn visit_store(&mut self, id: OpId, place: &mut Place) -> Option<()> {
        let body = self.body;
        let view::Store { value, address } = body[id].view();
        body.ty(value).is_number().then_some(())?;
        self.add_access(id, address, true, place);
        if body.defined_as(address, OpKind::ArrayCoor).is_some() {
            return Some(());
        }
        // The last iteration must leave the scalar as it would have been.
        let is_new = place.defined.insert(address);
        (!(self.is_inside(address) || is_new && place.is_conditional)).then_some(())?;
        let sets_variable = |(&owner, &variable): (&OpId, &Value)| {
            let is_running = place.loops.contains(&owner);
            let own =
                if is_running { arguments_of(body, &body[owner])[1] } else { body[owner].result() };
            variable == address && value == own
        };
        let is_in_use = |it: &OpId| {
            self.variables.get(it) == Some(&address) && arguments_of(body, &body[*it])[1] != value
        };
        let is_loops = self.variables.iter().any(sets_variable)
            && !place.is_conditional
            && !place.loops.iter().any(is_in_use);
        if !is_loops && !self.scalars.contains(&address) {
            self.scalars.push(address);
        }
        Some(())
    }

    fn add_access(&mut self, op: OpId, address: Value, writes: bool, place: &Place) {
        let (innermost, element) =
            (place.loops[place.loops.len() - 1], self.body.definer(address, OpKind::ArrayCoor));
        self.accesses.push(Access { op, address, writes, innermost, element });
    }

    pub fn is_inside(&self, value: Value) -> bool {
        match self.body.definition(value) {
            Definition::Result(op) => self.inside.contains(&op),
            _ => self
                .loops
                .iter()
                .chain([&self.outer])
                .any(|&it| arguments_of(self.body, &self.body[it]).contains(&value)),
        }
    }

    pub fn index(&self, counted: OpId) -> Value {
        arguments_of(self.body, &self.body[counted])[0]
    }

    pub fn span(&self, counted: OpId) -> Option<i128> {
        CountedLoop::of(&self.body[counted])?.span(self.body).map(i128::abs)
    }

    pub fn is_short(&self, counted: OpId) -> bool {
        self.span(counted).is_some_and(|span| span < FEWEST_ITERATIONS - 1)
    }

    pub fn leaves(&self) -> impl Iterator<Item = OpId> {
        let holds_loop = |id: OpId| {
            ops_of(self.body, self.body[id].regions[0]).iter().any(|it| self.loops.contains(it))
        };
        self.loops.iter().copied().filter(move |&id| !holds_loop(id))
    }

    /// Whether a load reads a variable that nothing in the nest writes.
    pub fn reads_unwritten(&self, load: &Op) -> bool {
        let view::Load { address } = load.view();
        let mut writes = self.accesses.iter().filter(|it| it.writes);
        self.body.ty(load.result()).is_box()
            || writes.all(|it| self.overlap.are_apart(self.body, address, it.address))
    }

    /// One value for all that are computed alike from the same things.
    pub fn canonical(&self, value: Value) -> Value {
        if let Some(&known) = self.indices.get(&value).or(self.canonicals.borrow().get(&value)) {
            return known;
        }
        let Definition::Result(id) = self.body.definition(value) else { return value };
        let op = &self.body[id];
        let is_near = self.inside.contains(&id) || self.recent.contains(&id);
        let is_repeatable = if op.kind == OpKind::Load {
            is_near && self.reads_unwritten(op)
        } else {
            is_near && is_pure(op) || op.kind == OpKind::Constant
        };
        let found = if is_repeatable {
            let operands = op.uses().map(|it| firabi_ir::recurse(|| self.canonical(it))).collect();
            let at = op.results.iter().position(|&it| it == value).unwrap_or_default();
            *self
                .computations
                .borrow_mut()
                .entry((op.kind, op.attrs.clone(), operands, at, self.body.ty(value)))
                .or_insert(value)
        } else {
            value
        };
        self.canonicals.borrow_mut().insert(value, found);
        found
    }

    pub fn linear(&self, value: Value) -> Linear {
        Linear::of(self.body, value, &|it| self.canonical(it))
    }

    /// Whether a value is the same throughout the nest.
    pub fn is_invariant(&self, value: Value) -> bool {
        let mut pending = vec![value];
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            if self.is_inside(value) && seen.insert(value) {
                let is_fixed =
                    |op: &&Op| is_pure(op) || op.kind == OpKind::Load && self.reads_unwritten(op);
                let Some(op) = self.body.defining_op(value).filter(is_fixed) else { return false };
                pending.extend(op.uses());
            }
        }
        true
    }

    /// How an access moves from one iteration of a loop to the next. It only guides the choice.
    pub fn stride(&self, access: &Access, counted: OpId) -> Stride {
        let Some(element) = access.element else { return Stride::Still };
        let is_plain = |it: Value| {
            self.is_invariant(it)
                || self.loops.iter().chain([&self.outer]).any(|&l| self.index(l) == it)
        };
        let Some(subscripts) = self.subscripts_in_whole(element, counted) else {
            return Stride::Leap;
        };
        let factors = subscripts
            .iter()
            .map(|it| it.values().all(is_plain).then(|| it.factor(self.index(counted))));
        match factors.collect::<Option<Vec<_>>>().as_deref() {
            Some([first, rest @ ..]) if rest.iter().all(|&it| it == 0) && first.abs() <= 1 => {
                if *first == 0 {
                    Stride::Still
                } else {
                    Stride::Adjacent
                }
            }
            _ => Stride::Leap,
        }
    }

    /// An element's subscripts, up to a constant. For a section such as `a(:, j)`, they are those in `a`. There are
    /// none if the loop goes from one array to another, as in `p(j)%x(i)`.
    fn subscripts_in_whole(&self, element: OpId, counted: OpId) -> Option<Vec<Linear>> {
        let body = self.body;
        let view::ArrayCoor { base, indices, .. } = body[element].view();
        let mut own = indices.iter().map(|&it| self.linear(it));
        let section = origin_while(body, base, |op, _| op.kind == OpKind::BoxAddr);
        let slice = (body.made_by(section).and_then(|it: view::Embox| it.slice))
            .or_else(|| body.made_by::<view::Rebox>(section)?.slice);
        let Some(view::Slice { triples, .. }) = slice.and_then(|it| body.made_by(it)) else {
            return (!self.follows(base, counted)).then(|| own.collect());
        };
        let subscript = |&[first, last, step]: &[Value; 3]| {
            if body.defined_as(last, OpKind::Undefined).is_some() {
                return Some(self.linear(first));
            }
            // A step that is not known is seldom one.
            Some(self.linear(first).plus(&own.next()?, body.constant_int(step).unwrap_or(2)))
        };
        triples.as_chunks().0.iter().map(subscript).collect()
    }

    /// Whether a value inside the nest is computed from a loop's index. It only guides the choice.
    fn follows(&self, value: Value, counted: OpId) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if *self.indices.get(&value).unwrap_or(&value) == self.index(counted) {
                return true;
            }
            let op = self.body.defining_op(value).filter(|_| self.is_inside(value));
            pending.extend(op.into_iter().flat_map(Op::uses).filter(|&it| seen.insert(it)));
        }
        false
    }

    /// Whether an innermost loop has a test that one index decides, or slow arithmetic that LLVM takes out of it as
    /// long as it is the innermost.
    pub fn would_repeat_work(&self, leaf: OpId) -> bool {
        let mut moving: FxHashSet<_> =
            arguments_of(self.body, &self.body[leaf]).iter().copied().collect();
        moving.extend(self.variables.get(&leaf));
        ops_of(self.body, self.body[leaf].regions[0]).iter().map(|&id| &self.body[id]).any(|op| {
            let moves = op.uses().any(|it| moving.contains(&it));
            if moves {
                moving.extend(
                    op.results
                        .iter()
                        .copied()
                        .chain(op.try_view().map(|it: view::Store| it.address)),
                );
            }
            let is_slow = op
                .results
                .iter()
                .any(|&it| self.body.ty(it).float_kind().is_some() && !self.is_invariant(it))
                && !is_quick(op.kind);
            let is_repeated_test = op.try_view().is_some_and(|view::If { condition, .. }| {
                !self.follows(condition, leaf) || !self.follows(condition, self.outer)
            });
            is_repeated_test || is_slow && !moves
        })
    }

    /// Whether a loop adds reals into one place, in an order that must be kept.
    pub fn has_ordered_sum(&self, leaf: OpId) -> bool {
        let body = self.body;
        let is_sum = |value: Value, of: &dyn Fn(Value) -> bool| {
            let mut chain = std::iter::successors(Some(value), |&it| {
                let op = body
                    .defining_op(it)
                    .filter(|op| matches!(op.kind, OpKind::AddF | OpKind::SubF))?;
                let view::Binary { left, right } = op.view();
                (!op.fast_math().contains(FastMath::REASSOC)).then_some(if of(right) {
                    right
                } else {
                    left
                })
            });
            chain.nth(1).into_iter().chain(chain).any(of)
        };
        let mut stores = self.accesses.iter().filter(|it| {
            it.innermost == leaf && it.writes && self.stride(it, leaf) == Stride::Still
        });
        let mut carried =
            yielded_by(body, &body[leaf]).iter().zip(&arguments_of(body, &body[leaf])[1..]);
        carried.any(|(&next, &own)| is_sum(next, &|it| it == own))
            || stores.any(|store| {
                let reads_it = |it| {
                    body.made_by(it).is_some_and(|view::Load { address }| {
                        self.canonical(address) == self.canonical(store.address)
                    })
                };
                is_sum(body[store.op].view::<view::Store>().value, &reads_it)
            })
    }
}

/// flang carries a DO loop's variable beside the index, stores it first, and steps it last.
pub fn variable_of(body: &Body, counted: &Op) -> Option<Value> {
    let view::DoLoop { first, step, carried: &[start], body: region, .. } = counted.view() else {
        return None;
    };
    let view::Store { value, address } = body[*ops_of(body, region).first()?].try_view()?;
    let view::Binary { left, right } =
        body.defined_as(*yielded_by(body, counted).first()?, OpKind::AddI)?.view();
    let are_equal = |a, b| {
        unconverted(body, a) == unconverted(body, b)
            || body.constant_int(a).is_some_and(|it| Some(it) == body.constant_int(b))
    };
    let is_own =
        left == value || body.made_by(left).is_some_and(|it: view::Load| it.address == address);
    (value == arguments_of(body, counted)[1]
        && is_own
        && are_equal(start, first)
        && are_equal(right, step))
    .then_some(address)
}
