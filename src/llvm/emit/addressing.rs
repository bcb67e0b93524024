//! The addresses of elements and components.

use firabi_ir::{Op, OpKind, PathStep, Type, TypeKind, Value, key, view};
use firabi_passes::shapes;
use inkwell::values::{IntValue, PointerValue};

use super::function::Emitter;
use super::{Emitted, Failure, ffi};

/// A [`shapes::Shape`] as LLVM values. Either list may be empty.
#[derive(Default)]
pub struct Shape<'ctx> {
    pub lower_bounds: Vec<IntValue<'ctx>>,
    pub extents: Vec<IntValue<'ctx>>,
}

/// A [`shapes::Slice`] as LLVM values. The default stands for no slice.
#[derive(Default)]
pub struct Slice<'a, 'ctx> {
    pub subscripts: Vec<Subscript<'ctx>>,
    pub path: &'a [Value],
    /// The offset and the length, in characters.
    pub substring: Option<[IntValue<'ctx>; 2]>,
}

#[derive(Clone, Copy)]
pub struct Subscript<'ctx> {
    pub first: IntValue<'ctx>,
    /// The last index and the step; `None` for a scalar subscript, which drops its dimension.
    pub range: Option<[IntValue<'ctx>; 2]>,
}

/// One subscript of an element.
struct Axis<'ctx> {
    index: IntValue<'ctx>,
    lower_bound: IntValue<'ctx>,
    stride: IntValue<'ctx>,
}

impl<'a, 'ctx> Emitter<'a, 'ctx> {
    pub fn index_constant(&self, value: i64) -> IntValue<'ctx> {
        self.unit.context.i64_type().const_int(value as u64, true)
    }

    /// Converts an integer of any width to 64 bits.
    pub fn index(&self, value: Value) -> Emitted<IntValue<'ctx>> {
        self.resize(self.int(value)?, 64, !self.ty(value).is_unsigned())
    }

    pub fn add(&self, left: IntValue<'ctx>, right: IntValue<'ctx>) -> Emitted<IntValue<'ctx>> {
        Ok(match (left.get_sign_extended_constant(), right.get_sign_extended_constant()) {
            (Some(0), _) => right,
            (_, Some(0)) => left,
            _ => self.builder.build_int_nsw_add(left, right, "")?,
        })
    }

    pub fn subtract(&self, left: IntValue<'ctx>, right: IntValue<'ctx>) -> Emitted<IntValue<'ctx>> {
        Ok(if right.is_null() { left } else { self.builder.build_int_nsw_sub(left, right, "")? })
    }

    pub fn multiply(&self, left: IntValue<'ctx>, right: IntValue<'ctx>) -> Emitted<IntValue<'ctx>> {
        Ok(match (left.get_sign_extended_constant(), right.get_sign_extended_constant()) {
            (Some(1), _) | (_, Some(0)) => right,
            (_, Some(1)) | (Some(0), _) => left,
            _ => self.builder.build_int_nsw_mul(left, right, "")?,
        })
    }

    pub fn advance(
        &self,
        base: PointerValue<'ctx>,
        bytes: IntValue<'ctx>,
        is_in_bounds: bool,
    ) -> Emitted<PointerValue<'ctx>> {
        if bytes.is_null() {
            return Ok(base);
        }
        Ok(ffi::element_address(
            &self.builder,
            self.unit.context.i8_type().into(),
            base,
            bytes,
            is_in_bounds,
        )?)
    }

    fn advance_by_elements(
        &self,
        base: PointerValue<'ctx>,
        count: IntValue<'ctx>,
        element: Type,
    ) -> Emitted<PointerValue<'ctx>> {
        Ok(ffi::element_address(&self.builder, self.unit.memory_type(element)?, base, count, true)?)
    }

    /// The bytes in one element. `lengths` is needed for a string of unknown length.
    pub fn element_size(&self, element: Type, lengths: &[Value]) -> Emitted<IntValue<'ctx>> {
        match (element.kind(), lengths.last()) {
            (&TypeKind::Char { kind, len: None }, Some(&length)) => {
                self.multiply(self.index(length)?, self.index_constant(kind.into()))
            }
            (TypeKind::None, _) => Ok(self.index_constant(0)),
            _ => Ok(self.index_constant(self.unit.layouts.of(element)?.size as i64)),
        }
    }

    fn not_decoded(&self, value: Value) -> Failure {
        let ty = self.ty(value);
        Failure(format!("its `{ty}` must come straight from the operation that makes it"))
    }

    pub fn shape(&self, value: Option<Value>) -> Emitted<Shape<'ctx>> {
        let Some(value) = value else { return Ok(Shape::default()) };
        let shape = shapes::Shape::of(self.body, value).ok_or_else(|| self.not_decoded(value))?;
        let all =
            |values: &[Value]| values.iter().map(|&it| self.index(it)).collect::<Emitted<_>>();
        Ok(Shape { lower_bounds: all(&shape.lower_bounds)?, extents: all(&shape.extents)? })
    }

    pub fn slice(&self, value: Option<Value>) -> Emitted<Slice<'a, 'ctx>> {
        let Some(value) = value else { return Ok(Slice::default()) };
        let slice = shapes::Slice::of(self.body, value).ok_or_else(|| self.not_decoded(value))?;
        let pair = |one, other| Ok::<_, Failure>([self.index(one)?, self.index(other)?]);
        let subscript = |subscript| {
            Ok(match subscript {
                shapes::Subscript::Scalar(at) => Subscript { first: self.index(at)?, range: None },
                shapes::Subscript::Range { first, last, step } => {
                    Subscript { first: self.index(first)?, range: Some(pair(last, step)?) }
                }
            })
        };
        Ok(Slice {
            subscripts: slice.subscripts.into_iter().map(subscript).collect::<Emitted<_>>()?,
            path: slice.path,
            substring: slice.substring.map(|it| pair(it.offset, it.length)).transpose()?,
        })
    }

    pub fn lower_bound(&self, shape: &Shape<'ctx>, dimension: usize) -> IntValue<'ctx> {
        shape.lower_bounds.get(dimension).copied().unwrap_or_else(|| self.index_constant(1))
    }

    /// An extent of a contiguous array, from its shape or else from its type.
    pub fn extent(
        &self,
        shape: &Shape<'ctx>,
        array: Type,
        dimension: usize,
    ) -> Emitted<IntValue<'ctx>> {
        let from_type =
            || array.extents().get(dimension)?.map(|extent| self.index_constant(extent as i64));
        shape
            .extents
            .get(dimension)
            .copied()
            .or_else(from_type)
            .ok_or_else(|| Failure(format!("it needs the extents of `{array}`")))
    }

    pub fn array_coor(&self, op: &Op) -> Emitted<PointerValue<'ctx>> {
        let view::ArrayCoor { base, shape, slice, indices, lengths } = op.view();
        let (base, base_type) = (self.value(base)?, self.ty(base));
        let (shape, slice, array) = (self.shape(shape)?, self.slice(slice)?, base_type.entity());
        if !base_type.is_box() && base_type.pointee() != Some(array) {
            return Err(Failure(format!("it cannot index a `{base_type}`")));
        }
        // The strides count bytes if the base is a descriptor, and otherwise elements.
        let (mut stride, mut axes) = (self.index_constant(1), Vec::new());
        for (dimension, &index) in indices.iter().enumerate() {
            let (mut index, lower_bound) =
                (self.index(index)?, self.lower_bound(&shape, dimension));
            if let Some(&Subscript { first, range: Some([_, step]) }) =
                slice.subscripts.get(dimension)
            {
                index =
                    self.add(self.multiply(self.subtract(index, lower_bound)?, step)?, first)?;
            }
            if base_type.is_box() && !(dimension == 0 && op.attrs.holds(key::UNIT_STRIDE)) {
                stride = self.dimension_field(&base, dimension, 2)?;
            } else if dimension > 0 {
                stride = self.multiply(stride, self.extent(&shape, array, dimension - 1)?)?;
            }
            axes.push(Axis { index, lower_bound, stride });
        }
        let start = if base_type.is_box() { self.base_address(&base)? } else { base.pointer()? };
        let element = array.element();
        let address = if base_type.is_box() && op.attrs.holds(key::UNIT_STRIDE) && !axes.is_empty()
        {
            let line = self.advance(start, self.offset(&axes[1..])?, true)?;
            self.advance_by_elements(line, self.offset(&axes[..1])?, element)?
        } else if base_type.is_box() {
            self.advance(start, self.offset(&axes)?, true)?
        } else if let TypeKind::Char { len: None, .. } = element.kind() {
            self.advance(
                start,
                self.multiply(self.offset(&axes)?, self.element_size(element, lengths)?)?,
                true,
            )?
        } else {
            self.advance_by_elements(start, self.offset(&axes)?, element)?
        };
        self.advance(address, self.within_element(element, &slice)?.0, true)
    }

    /// How far an element is from the first.
    fn offset(&self, axes: &[Axis<'ctx>]) -> Emitted<IntValue<'ctx>> {
        let zero = self.index_constant(0);
        if !self.unit.options.optimize || axes.iter().all(|it| it.lower_bound.is_const()) {
            return axes.iter().try_fold(zero, |offset, it| {
                self.add(
                    offset,
                    self.multiply(self.subtract(it.index, it.lower_bound)?, it.stride)?,
                )
            });
        }
        // All elements share the sum over the lower bounds, and those of one column the sum over its
        // subscripts. With large bounds these may wrap round, and the total is still right.
        let (builder, mut offset) = (&self.builder, zero);
        for axis in axes {
            offset = builder.build_int_sub(
                offset,
                builder.build_int_mul(axis.lower_bound, axis.stride, "")?,
                "",
            )?;
        }
        for axis in axes.iter().rev() {
            offset = builder.build_int_add(
                offset,
                builder.build_int_mul(axis.index, axis.stride, "")?,
                "",
            )?;
        }
        Ok(offset)
    }

    /// The byte offset and the type of the component and substring that a slice takes of each element.
    pub fn within_element(
        &self,
        element: Type,
        slice: &Slice<'a, 'ctx>,
    ) -> Emitted<(IntValue<'ctx>, Type)> {
        let steps: Vec<_> = slice.path.iter().map(|&value| PathStep::Operand(value)).collect();
        let (offset, ty) = self.path_offset(element, &steps)?;
        match (slice.substring, ty.kind()) {
            (None, _) => Ok((offset, ty)),
            (Some([start, _]), &TypeKind::Char { kind, .. }) => {
                Ok((self.add(offset, self.multiply(start, self.index_constant(kind.into()))?)?, ty))
            }
            _ => Err(Failure(format!("a `{ty}` has no substrings"))),
        }
    }

    pub fn coordinate_of(&self, op: &Op) -> Emitted<PointerValue<'ctx>> {
        let view::CoordinateOf { base, .. } = op.view();
        let (base, base_type, path) = (self.value(base)?, self.ty(base), op.path());
        let Some(pointee) = base_type.pointee() else {
            let ty = base_type.entity();
            let (subscripts, rest) = path
                .split_at_checked(ty.extents().len())
                .ok_or("it needs an index for each dimension")?;
            let (mut offset, _) = self.path_offset(ty.element(), rest)?;
            for (dimension, &step) in subscripts.iter().enumerate() {
                offset = self.add(
                    offset,
                    self.multiply(
                        self.step_index(step)?,
                        self.dimension_field(&base, dimension, 2)?,
                    )?,
                )?;
            }
            return self.advance(self.base_address(&base)?, offset, true);
        };
        self.advance(base.pointer()?, self.path_offset(pointee, &path)?.0, true)
    }

    fn step_index(&self, step: PathStep) -> Emitted<IntValue<'ctx>> {
        match step {
            PathStep::Field(index) => Ok(self.index_constant(index as i64)),
            PathStep::Operand(value) => self.index(value),
        }
    }

    fn step_field(&self, step: PathStep, ty: Type) -> Option<usize> {
        let PathStep::Operand(value) = step else {
            return self.step_index(step).ok()?.get_zero_extended_constant()?.try_into().ok();
        };
        match self.body.defined_as(value, OpKind::FieldIndex) {
            Some(op) => ty.record()?.field_index(op.view::<view::FieldIndex>().name?),
            None => self.int(value).ok()?.get_zero_extended_constant()?.try_into().ok(),
        }
    }

    /// The byte offset and the type that a path of fields and zero-based subscripts reaches in
    /// `ty`.
    fn path_offset(&self, mut ty: Type, mut path: &[PathStep]) -> Emitted<(IntValue<'ctx>, Type)> {
        let mut offset = self.index_constant(0);
        while let Some(&step) = path.first() {
            let (taken, bytes, inner) = match *ty.kind() {
                TypeKind::Record(_) | TypeKind::Tuple(_) => {
                    let field = self
                        .step_field(step, ty)
                        .and_then(|index| Some((index, ty.member(index)?)));
                    let (index, member) =
                        field.ok_or_else(|| Failure(format!("it names no member of `{ty}`")))?;
                    (
                        1,
                        self.index_constant(self.unit.layouts.offset(ty, index as u64)? as i64),
                        member,
                    )
                }
                TypeKind::Array { ref extents, element } if !extents.is_empty() => {
                    let subscripts =
                        path.get(..extents.len()).ok_or("it needs an index for each dimension")?;
                    let (mut bytes, mut stride) =
                        (self.index_constant(0), self.element_size(element, &[])?);
                    for (dimension, &subscript) in subscripts.iter().enumerate() {
                        if dimension > 0 {
                            stride = self.multiply(
                                stride,
                                self.extent(&Shape::default(), ty, dimension - 1)?,
                            )?;
                        }
                        bytes =
                            self.add(bytes, self.multiply(self.step_index(subscript)?, stride)?)?;
                    }
                    (subscripts.len(), bytes, element)
                }
                // A part of a complex number, a character of a string, or pointer arithmetic on a
                // scalar.
                _ => {
                    let inner = ty.member(0).unwrap_or(ty);
                    (
                        1,
                        self.multiply(self.step_index(step)?, self.element_size(inner, &[])?)?,
                        inner,
                    )
                }
            };
            (offset, ty, path) = (self.add(offset, bytes)?, inner, &path[taken..]);
        }
        Ok((offset, ty))
    }
}
