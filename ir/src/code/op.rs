//! One operation, and the readings of its attributes that several passes share.

use smallvec::SmallVec;

use crate::code::ops::{Arity, MAX_GROUPS};
use crate::dialect::FastMath;
use crate::key::{self, AttrValue, Key};
use crate::{Attr, AttrKind, Attrs, Block, Location, Name, OpKind, Region, Type, TypeKind, Value};

/// The words of `llvm.atomicrmw`, each at its number in `bin_op`.
pub(crate) const ATOMIC_OPERATIONS: [&str; 17] = [
    "xchg",
    "add",
    "sub",
    "_and",
    "nand",
    "_or",
    "_xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "uinc_wrap",
    "udec_wrap",
];

/// The orderings that it may have, with their numbers.
pub(crate) const ATOMIC_ORDERINGS: [(&str, i128); 5] =
    [("monotonic", 2), ("acquire", 4), ("release", 5), ("acq_rel", 6), ("seq_cst", 7)];

/// In `field_indices`, marks a position that an operand fills.
pub(crate) const DYNAMIC_INDEX: i64 = i32::MIN as i64;

/// A block that a terminator may go to.
#[derive(Clone, Debug)]
pub struct Successor {
    /// The block.
    pub block: Block,
    /// The values that its arguments take.
    pub arguments: Vec<Value>,
}

impl Successor {
    /// A jump to `block` with these values.
    pub fn new(block: Block, arguments: &[Value]) -> Self {
        Self { block, arguments: arguments.to_vec() }
    }
}

/// One operation. [`OpKind`] lists the operands, results and regions of each kind.
#[derive(Clone, Debug)]
pub struct Op {
    /// Which operation it is.
    pub kind: OpKind,
    /// All operand groups, end to end.
    pub operands: SmallVec<[Value; 4]>,
    /// The size of each group but the last, which takes the rest.
    group_sizes: [u16; MAX_GROUPS],
    /// The values that it defines, which [`Body::new_op`](crate::Body::new_op) makes.
    pub results: SmallVec<[Value; 2]>,
    /// Where a terminator may go.
    pub successors: Vec<Successor>,
    /// The code nested in it.
    pub regions: SmallVec<[Region; 2]>,
    /// Its constant data.
    pub attrs: Attrs,
    /// Where it was written.
    pub location: Location,
}

type MemberSteps = SmallVec<[(Type, u64); 4]>;

/// One step of a `fir.coordinate_of`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum PathStep {
    /// The component at this index.
    Field(usize),
    /// The subscript or component that this value gives.
    Operand(Value),
}

impl Op {
    /// An operation whose optional and variadic groups are empty, except perhaps the last.
    pub fn new(kind: OpKind, operands: &[Value]) -> Self {
        let mut group_sizes = [0; MAX_GROUPS];
        for (size, group) in group_sizes.iter_mut().zip(&kind.spec().operands) {
            *size = (group.0 == Arity::One).into();
        }
        Self {
            kind,
            operands: operands.into(),
            group_sizes,
            results: SmallVec::new(),
            successors: Vec::new(),
            regions: SmallVec::new(),
            attrs: Attrs::default(),
            location: Location::default(),
        }
    }

    /// An operation from its operand groups, in the order that `ops/table.rs` declares them.
    pub fn grouped(kind: OpKind, groups: &[&[Value]]) -> Self {
        let mut op = Self::new(kind, &[]);
        op.set_groups(groups);
        op
    }

    /// Replaces all operands, group by group.
    pub fn set_groups<G: AsRef<[Value]>>(&mut self, groups: &[G]) {
        self.operands.clear();
        self.group_sizes = [0; MAX_GROUPS];
        for (size, group) in self.group_sizes.iter_mut().zip(groups) {
            *size = u16::try_from(group.as_ref().len()).unwrap_or(u16::MAX);
        }
        groups.iter().for_each(|group| self.operands.extend_from_slice(group.as_ref()));
    }

    /// Each of the `count` operand groups that this kind of operation has.
    #[inline]
    pub(crate) fn groups(&self, count: usize) -> impl Iterator<Item = &[Value]> {
        let mut rest = &self.operands[..];
        (0..count).map(move |at| {
            let size = if at + 1 == count { rest.len() } else { self.group_sizes[at].into() };
            rest.split_off(..size).unwrap_or_default()
        })
    }

    /// Sets a known attribute, for a chain of calls.
    #[doc(hidden)]
    #[must_use]
    pub fn having<T: AttrValue>(mut self, key: Key<T>, value: T) -> Self {
        self.attrs.write(key, value);
        self
    }

    /// Sets a flag, for a chain of calls.
    #[doc(hidden)]
    #[must_use]
    pub fn marked(self, key: Key<()>) -> Self {
        self.having(key, ())
    }

    /// Its fast-math flags, in either dialect's spelling.
    #[doc(hidden)]
    pub fn fast_math(&self) -> FastMath {
        self.attrs.read(key::FAST_MATH).unwrap_or_else(|| self.attrs.or_empty(key::LLVM_FAST_MATH))
    }

    /// Replaces its fast-math flags, in the spelling that it has them in.
    #[doc(hidden)]
    pub fn set_fast_math(&mut self, flags: FastMath) {
        let is_llvm = self.attrs.erase(key::LLVM_FAST_MATH) & !self.attrs.erase(key::FAST_MATH);
        if is_llvm && !flags.is_empty() {
            let words = flags.into_attr().body().unwrap_or_default();
            self.attrs.set(key::LLVM_FAST_MATH, Attr::dialect("llvm.fastmath", words));
        } else if !flags.is_empty() {
            self.attrs.write(key::FAST_MATH, flags);
        }
    }

    /// The target of an indirect `fir.call`.
    #[doc(hidden)]
    pub fn call_target(&self) -> Option<Value> {
        let is_indirect = self.kind == OpKind::Call && self.callee().is_none();
        self.operands.first().copied().filter(|_| is_indirect)
    }

    /// Makes a `fir.call` an indirect call of `target`.
    #[doc(hidden)]
    pub fn set_call_target(&mut self, target: Value) {
        if self.attrs.erase(key::CALLEE) {
            self.operands.insert(0, target);
        } else {
            self.operands[0] = target;
        }
    }

    /// Sets an attribute, for a chain of calls.
    #[must_use]
    pub fn with(mut self, name: &str, value: Attr) -> Self {
        self.attrs.set(name, value);
        self
    }

    /// The operands of one group.
    pub fn group(&self, index: usize) -> &[Value] {
        let start: usize = self.group_sizes[..index].iter().map(|&size| usize::from(size)).sum();
        let is_last = index + 1 == self.kind.spec().operands.len();
        let size = usize::from(self.group_sizes[index]);
        let end = if is_last { self.operands.len() } else { start + size };
        self.operands.get(start..end).unwrap_or_default()
    }

    /// The operand of an optional group.
    pub fn optional(&self, index: usize) -> Option<Value> {
        self.group(index).first().copied()
    }

    /// The first result.
    #[inline]
    pub fn result(&self) -> Value {
        self.results[0]
    }

    /// The operands, then the arguments passed to successors.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands.iter().chain(self.successors.iter().flat_map(|edge| &edge.arguments)).copied()
    }

    /// [`Self::uses`], to change them.
    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let passed = self.successors.iter_mut().flat_map(|edge| &mut edge.arguments);
        self.operands.iter_mut().chain(passed)
    }

    /// The function that a direct `fir.call` names.
    pub fn callee(&self) -> Option<Name> {
        self.attrs.read(key::CALLEE)
    }

    /// What a call, dispatch or launch passes: not an indirect call's target, nor the object
    /// that a dispatch looks in.
    pub fn call_arguments(&self) -> &[Value] {
        match self.kind {
            OpKind::Call if self.callee().is_none() => self.operands.get(1..).unwrap_or_default(),
            _ => self.group(self.kind.spec().operands.len() - 1),
        }
    }

    /// Replaces the [call's arguments](Self::call_arguments).
    pub fn set_call_arguments(&mut self, arguments: &[Value]) {
        self.operands.truncate(self.operands.len() - self.call_arguments().len());
        self.operands.extend_from_slice(arguments);
    }

    /// The attributes of each of the [call's arguments](Self::call_arguments).
    pub fn argument_attrs(&self) -> Vec<Attrs> {
        self.attr_list(key::ARGUMENT_ATTRS, self.call_arguments().len())
    }

    /// The attributes of each of a call's results.
    pub fn result_attrs(&self) -> Vec<Attrs> {
        self.attr_list(key::RESULT_ATTRS, self.results.len())
    }

    /// Sets a call's attributes: one dictionary for each argument.
    pub fn set_argument_attrs(&mut self, list: Vec<Attrs>) {
        self.set_attr_list(key::ARGUMENT_ATTRS, list);
    }

    /// Sets a call's attributes: one dictionary for each result.
    pub fn set_result_attrs(&mut self, list: Vec<Attrs>) {
        self.set_attr_list(key::RESULT_ATTRS, list);
    }

    fn attr_list(&self, name: Key<&'static [Attr]>, count: usize) -> Vec<Attrs> {
        let stored = self.attrs.or_empty(name).iter();
        let mut list: Vec<_> =
            stored.map(|item| item.as_dictionary().cloned().unwrap_or_default()).collect();
        list.resize(count, Attrs::default());
        list
    }

    fn set_attr_list(&mut self, name: Key<&'static [Attr]>, list: Vec<Attrs>) {
        if list.iter().all(Attrs::is_empty) {
            self.attrs.erase(name);
        } else {
            self.attrs.set(name, Attr::array(list.into_iter().map(Attr::dictionary)));
        }
    }

    /// What an `llvm.atomicrmw` does, such as `fadd`.
    #[doc(hidden)]
    pub fn atomic_operation(&self) -> Option<&'static str> {
        ATOMIC_OPERATIONS.get(usize::try_from(self.attrs.int("bin_op")?).ok()?).copied()
    }

    /// The ordering of an `llvm.atomicrmw`, such as `seq_cst`.
    #[doc(hidden)]
    pub fn atomic_ordering(&self) -> Option<&'static str> {
        let number = self.attrs.int("ordering")?;
        ATOMIC_ORDERINGS.iter().find(|known| known.1 == number).map(|known| known.0)
    }

    /// An `llvm.atomicrmw`, by the words of its syntax.
    #[doc(hidden)]
    pub fn atomic(operation: &str, address: Value, value: Value, ordering: &str) -> Option<Self> {
        let operation = ATOMIC_OPERATIONS.iter().position(|&known| known == operation)?;
        let (_, ordering) = ATOMIC_ORDERINGS.into_iter().find(|known| known.0 == ordering)?;
        let op = Self::new(OpKind::AtomicRmw, &[address, value]);
        Some(
            op.with("bin_op", Attr::int(operation as i128, Type::I64))
                .with("ordering", Attr::int(ordering, Type::I64)),
        )
    }

    /// The `gpu.module` and the kernel that a `gpu.launch_func` names.
    #[doc(hidden)]
    pub fn kernel(&self) -> Option<(Name, Name)> {
        match self.attrs.raw(key::KERNEL)?.kind() {
            AttrKind::Symbol(path) if path.len() == 2 => Some((path[0], path[1])),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn set_kernel(&mut self, module: Name, kernel: Name) {
        self.attrs.set(key::KERNEL, Attr::new(AttrKind::Symbol([module, kernel].into())));
    }

    /// The steps of a `fir.coordinate_of`.
    #[doc(hidden)]
    pub fn path(&self) -> SmallVec<[PathStep; 4]> {
        let mut operands = self.group(1).iter().map(|&value| PathStep::Operand(value));
        match self.attrs.get("field_indices").map(Attr::kind) {
            Some(AttrKind::IntArray { values, .. }) => (values.iter())
                .filter_map(|&index| match index {
                    DYNAMIC_INDEX => operands.next(),
                    _ => Some(PathStep::Field(index as usize)),
                })
                .collect(),
            _ => operands.collect(),
        }
    }

    /// Follows the `coor` of a `fir.insert_value` or `fir.extract_value` into `aggregate`. Gives the
    /// type reached, and for each step the type entered with the index taken: an array is entered
    /// once, at the element's position in memory order.
    #[doc(hidden)]
    pub fn member_path(&self, aggregate: Type) -> Option<(Type, MemberSteps)> {
        let mut items = self.attrs.raw(key::COORDINATES)?.as_array()?.iter();
        let (mut ty, mut steps) = (aggregate, SmallVec::new());
        while let Some(&item) = items.next() {
            let index = match item.as_str() {
                Some(field) => {
                    items.next()?.as_type()?;
                    ty.record()?.field_index(field)? as u64
                }
                None => u64::try_from(item.as_int()?).ok()?,
            };
            let (member, index) = match ty.kind() {
                TypeKind::Array { extents, element } => {
                    let (mut position, mut stride) = (0_u64, 1_u64);
                    for (dimension, &extent) in extents.iter().enumerate() {
                        let at = match dimension {
                            0 => index,
                            _ => u64::try_from(items.next()?.as_int()?).ok()?,
                        };
                        let next_stride = stride.checked_mul(extent.filter(|&e| at < e)?)?;
                        position += at * stride;
                        stride = next_stride;
                    }
                    (*element, position)
                }
                _ => (ty.member(usize::try_from(index).ok()?)?, index),
            };
            steps.push((ty, index));
            ty = member;
        }
        (!steps.is_empty()).then_some((ty, steps))
    }

    /// For each case of a `fir.select_case`: its tag (`point`, `interval`, `lower`, `upper`, or
    /// `None` for the default) and the values that it compares with.
    #[doc(hidden)]
    pub fn cases(&self) -> Option<Vec<(Option<&'static str>, &[Value])>> {
        let mut compared = self.group(1);
        let cases = (self.attrs.or_empty(key::CASE_TAGS).iter())
            .map(|tag| {
                let tag = case_tag(*tag)?;
                Some((tag, compared.split_off(..compared_count(tag))?))
            })
            .collect();
        compared.is_empty().then_some(cases)?
    }
}

pub(crate) fn case_tag(tag: Attr) -> Option<Option<&'static str>> {
    match tag.kind() {
        AttrKind::Unit => Some(None),
        AttrKind::Dialect { name, .. } => (name.as_str().strip_prefix("fir."))
            .filter(|tag| ["point", "interval", "lower", "upper"].contains(tag))
            .map(Some),
        _ => None,
    }
}

pub(crate) fn compared_count(tag: Option<&str>) -> usize {
    match tag {
        None => 0,
        Some("interval") => 2,
        Some(_) => 1,
    }
}
