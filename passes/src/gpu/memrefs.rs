//! A `memref` is the bare address of its first element. An extent that its type leaves open is known
//! only in the function that allocates or views the memory.

use firabi_ir::dialect::CudaData;
use firabi_ir::{
    AttrKind, Builder, Op, OpKind, PointerKind, Result, Type, TypeKind, Value, key, view,
};
use rustc_hash::FxHashMap;

use crate::build::callees::Callees;
use crate::build::slots::array_allocation;
use crate::build::{Code, Term, write};
use crate::layout::Layouts;

pub fn is_lowered_here(kind: OpKind) -> bool {
    kind.name().starts_with("memref.")
        || matches!(kind, OpKind::GpuAlloc | OpKind::GpuDealloc | OpKind::GpuMemCpy)
}

/// The address of the element `index` places after `base`.
pub fn offset_address(b: &mut Builder, base: Value, element: Type, index: Value) -> Value {
    let elements = b.convert(base, Type::array(element, None).reference());
    b.op(OpKind::CoordinateOf, &[elements, index], element.reference())
}

/// [`offset_address`] for terms.
pub fn element<'c>(c: &'c Code, base: Term, ty: Type, index: Term) -> Term<'c> {
    c.value(|b| offset_address(b, base.value, ty, index.value))
}

/// `unit` times all extents, as an `index`; `unknown` gives those that are `None`.
pub fn product(
    b: &mut Builder,
    unit: u64,
    extents: &[Option<u64>],
    unknown: &[Value],
) -> Result<Value> {
    let fixed = (extents.iter().flatten())
        .try_fold(unit, |size, &extent| size.checked_mul(extent))
        .and_then(|size| i64::try_from(size).ok())
        .ok_or_else(|| b.location.error("this array is too large"))?;
    let fixed = b.int(fixed.into(), Type::INDEX);
    let needed = extents.iter().filter(|extent| extent.is_none()).count();
    Ok(unknown.iter().take(needed).fold(fixed, |size, &extent| {
        let extent = b.convert(extent, Type::INDEX);
        b.binary(OpKind::MulI, size, extent)
    }))
}

pub fn size_in_bytes(
    b: &mut Builder,
    extents: &[Option<u64>],
    element: Type,
    unknown: &[Value],
    layouts: &Layouts,
) -> Result<Value> {
    let unit = layouts.of(element).map_err(|error| error.at(b.location))?.size;
    product(b, unit, extents, unknown)
}

/// Lowers the operations of one function, in order.
pub struct MemRefs<'a> {
    layouts: &'a Layouts,
    /// Every extent of each `memref` whose origin has been seen.
    extents: FxHashMap<Value, Vec<Value>>,
}

impl<'a> MemRefs<'a> {
    pub fn new(layouts: &'a Layouts) -> Self {
        Self { layouts, extents: FxHashMap::default() }
    }

    /// Gives what takes the place of `op`'s result, if it has one.
    pub fn lower(
        &mut self,
        b: &mut Builder,
        callees: &mut Callees,
        op: &Op,
    ) -> Result<Option<Value>> {
        op.uses().chain(op.results.iter().copied()).try_for_each(|it| check_plain(b, b.ty(it)))?;
        match op.kind {
            OpKind::MemRefLoad => {
                let view::MemRefLoad { memref, indices } = op.view();
                let address = self.element(b, memref, indices)?;
                return Ok(Some(b.load(address)));
            }
            OpKind::MemRefStore => {
                let view::MemRefStore { value, memref, indices } = op.view();
                let address = self.element(b, memref, indices)?;
                b.store(value, address);
            }
            OpKind::MemRefDim => {
                let view::MemRefDim { memref, dimension } = op.view();
                let at = b.body.constant_int(dimension).and_then(|at| at.try_into().ok());
                let at = at.filter(|&at: &usize| at < shape(b, memref).0.len());
                let at = at.ok_or_else(|| {
                    b.location.error("the dimension must be a constant below the rank")
                })?;
                return self.extent(b, memref, at).map(Some);
            }
            OpKind::MemRefCast => {
                let view::Unary { operand: source } = op.view();
                let cast = b.convert(source, Type::I8.reference());
                let cast = b.convert(cast, b.ty(op.result()));
                self.extents.extend(self.all_extents(b, source).ok().map(|all| (cast, all)));
                return Ok(Some(cast));
            }
            OpKind::MemRefDealloc => {
                let view::Free { address: memref } = op.view();
                let heap = Type::pointer(PointerKind::Heap, Type::array(shape(b, memref).1, None));
                let address = b.convert(memref, heap);
                b.push(Op::new(OpKind::FreeMem, &[address]), &[]);
            }
            OpKind::GpuDealloc => {
                write(b, callees, |c| c.cuda_free(c.term(op.view::<view::Free>().address)))
            }
            OpKind::GpuMemCpy => self.copy(b, callees, op.view())?,
            _ => return self.create(b, callees, op).map(Some),
        }
        Ok(None)
    }

    /// An allocation or a view.
    fn create(&mut self, b: &mut Builder, callees: &mut Callees, op: &Op) -> Result<Value> {
        let ((extents, element), part) = (shape(b, op.result()), op.try_view::<view::MemRefView>());
        let unknown =
            part.as_ref().map_or_else(|| op.view::<view::MemRefAlloc>().extents, |it| it.extents);
        let address = match op.kind {
            _ if let Some(part) = part => offset_address(b, part.bytes, Type::I8, part.offset),
            OpKind::GpuAlloc => {
                let size = size_in_bytes(b, extents, element, unknown, self.layouts)?;
                let is_managed = op.attrs.holds(key::HOST_SHARED);
                let place = if is_managed { CudaData::Managed } else { CudaData::Device };
                write(b, callees, |c| c.cuda_allocate(c.term(size), place).value)
            }
            _ => {
                let count = product(b, 1, extents, unknown)?;
                let align = op.attrs.read(key::ALIGNMENT).filter(|&it| it != 0);
                let kind = match (op.kind, align) {
                    (OpKind::MemRefAlloca, _) => OpKind::Alloca,
                    (_, None) => OpKind::AllocMem,
                    _ => {
                        return Err(b.location.error("an aligned `memref.alloc` is not supported"));
                    }
                };
                let (new, ty) = array_allocation(kind, element, count);
                b.value(align.into_iter().fold(new, |new, it| new.having(key::ALIGN, it)), ty)
            }
        };
        let memref = b.convert(address, b.ty(op.result()));
        let mut unknown = unknown.iter().copied();
        let all = extents.iter().filter_map(|extent| match *extent {
            Some(extent) => Some(b.int(extent.into(), Type::INDEX)),
            None => unknown.next(),
        });
        self.extents.insert(memref, all.collect());
        Ok(memref)
    }

    fn extent(&self, b: &mut Builder, memref: Value, at: usize) -> Result<Value> {
        match (shape(b, memref).0[at], self.extents.get(&memref).and_then(|all| all.get(at))) {
            (Some(extent), _) => Ok(b.int(extent.into(), Type::INDEX)),
            (None, Some(&extent)) => Ok(extent),
            (None, None) => Err(b.location.error(format!(
                "an extent of this `{}` is needed, but a `memref` travels as a bare address",
                b.ty(memref)
            ))),
        }
    }

    fn all_extents(&self, b: &mut Builder, memref: Value) -> Result<Vec<Value>> {
        (0..shape(b, memref).0.len()).map(|at| self.extent(b, memref, at)).collect()
    }

    fn element(&self, b: &mut Builder, memref: Value, indices: &[Value]) -> Result<Value> {
        let mut position = indices.first().copied().unwrap_or_else(|| b.int(0, Type::INDEX));
        for (at, &index) in indices.iter().enumerate().skip(1) {
            let extent = self.extent(b, memref, at)?;
            let rows = b.binary(OpKind::MulI, position, extent);
            position = b.binary(OpKind::AddI, rows, index);
        }
        Ok(offset_address(b, memref, shape(b, memref).1, position))
    }

    fn copy(&self, b: &mut Builder, callees: &mut Callees, op: view::MemRefCopy) -> Result<()> {
        let view::MemRefCopy { to, from } = op;
        let ((ours, element), theirs) = (shape(b, to), shape(b, from));
        let differs = |(one, other): (&Option<u64>, &Option<u64>)| {
            one.zip(*other).is_some_and(|(a, b)| a != b)
        };
        if element != theirs.1
            || ours.len() != theirs.0.len()
            || ours.iter().zip(theirs.0).any(differs)
        {
            return Err(b.location.error("`gpu.memcpy` needs two `memref`s of one shape and type"));
        }
        let extents = self.all_extents(b, to).or_else(|_| self.all_extents(b, from))?;
        let size = size_in_bytes(b, &vec![None; extents.len()], element, &extents, self.layouts)?;
        write(b, callees, |c| _ = c.cuda("copy", &c.terms(&[to, from, size]), &[]));
        Ok(())
    }
}

fn shape(b: &Builder, memref: Value) -> (&'static [Option<u64>], Type) {
    b.ty(memref).memref().unwrap_or((&[], Type::NONE))
}

/// What follows the element type may be a layout, which would move the elements.
fn check_plain(b: &Builder, ty: Type) -> Result<()> {
    let TypeKind::MemRef { space: Some(space), .. } = ty.kind() else { return Ok(()) };
    match space.kind() {
        AttrKind::Int { .. } => Ok(()),
        AttrKind::Dialect { name, .. } if name.as_str() == "gpu.address_space" => Ok(()),
        _ => Err(b.location.error(format!("the layout of `{ty}` is not supported"))),
    }
}
