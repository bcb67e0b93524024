//! The memory image of a constant: pieces at byte offsets, and zeros between them.
//!
//! Its cost follows the number of pieces, not the size, so a huge array that is mostly zeros or
//! repeats one value is cheap to build and takes little room in the LLVM module.

use std::collections::BTreeMap;
use std::rc::Rc;

use inkwell::types::BasicTypeEnum;
use inkwell::values::BasicValueEnum;

use super::{Emitted, Unit, limits};

#[derive(Clone, Default)]
pub struct Image<'ctx> {
    pieces: BTreeMap<u64, Piece<'ctx>>,
    /// The sum of the weights of the images written into it.
    written: u64,
}

#[derive(Clone)]
enum Piece<'ctx> {
    Scalar { value: BasicValueEnum<'ctx>, size: u64 },
    Bytes(Vec<u8>),
    Repeat { element: Rc<Image<'ctx>>, size: u64, count: u64 },
}

impl Piece<'_> {
    fn size(&self) -> u64 {
        match self {
            Self::Scalar { size, .. } => *size,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Repeat { size, count, .. } => size * count,
        }
    }
}

impl<'ctx> Image<'ctx> {
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let is_zero = bytes.iter().all(|&byte| byte == 0);
        Self {
            pieces: (!is_zero).then_some((0, Piece::Bytes(bytes))).into_iter().collect(),
            written: 0,
        }
    }

    /// Adds a constant scalar where there is nothing yet.
    pub fn put(&mut self, offset: u64, size: u64, value: BasicValueEnum<'ctx>) -> Emitted<()> {
        let (is_constant, is_zero) = match value {
            BasicValueEnum::IntValue(int) => (int.is_const(), int.is_null() || int.is_undef()),
            BasicValueEnum::FloatValue(float) => {
                (float.is_const(), float.is_null() || float.is_undef())
            }
            BasicValueEnum::PointerValue(address) => {
                (address.is_const(), address.is_null() || address.is_undef())
            }
            _ => (false, false),
        };
        if !is_zero {
            self.pieces.insert(offset, Piece::Scalar { value, size });
        }
        if is_constant { Ok(()) } else { Err("its value is not known when compiling".into()) }
    }

    pub fn is_zero(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Roughly how many pieces it has, including nested ones.
    pub fn weight(&self) -> u64 {
        self.written.max(self.pieces.len() as u64)
    }

    /// Overwrites from `offset` with `count` copies of an element of `size` bytes.
    pub fn write(&mut self, offset: u64, size: u64, element: Rc<Self>, count: u64) {
        let end = offset + size * count;
        self.written += element.weight();
        self.cut(offset);
        self.cut(end);
        while let Some((&start, _)) = self.pieces.range(offset..end).next() {
            self.pieces.remove(&start);
        }
        self.lay(offset, size, element, count);
    }

    fn lay(&mut self, offset: u64, size: u64, element: Rc<Self>, count: u64) {
        match count {
            _ if element.is_zero() => {}
            0 => {}
            1 => self.pieces.extend(
                Rc::unwrap_or_clone(element)
                    .pieces
                    .into_iter()
                    .map(|(at, piece)| (offset + at, piece)),
            ),
            _ => drop(self.pieces.insert(offset, Piece::Repeat { element, size, count })),
        }
    }

    /// Splits any piece that straddles `at`. Writes cover whole members, so that piece is never a
    /// scalar.
    fn cut(&mut self, at: u64) {
        while let Some((&start, piece)) = self.pieces.range(..at).next_back()
            && start + piece.size() > at
        {
            match self.pieces.remove(&start) {
                Some(Piece::Bytes(mut bytes)) => {
                    self.pieces.insert(at, Piece::Bytes(bytes.split_off((at - start) as usize)));
                    self.pieces.insert(start, Piece::Bytes(bytes));
                }
                Some(Piece::Repeat { element, size, count }) => {
                    let before = (at - start) / size;
                    for (first, run) in [(0, before), (before, 1), (before + 1, count - before - 1)]
                    {
                        self.lay(start + first * size, size, element.clone(), run);
                    }
                }
                _ => {}
            }
        }
    }

    /// Checks the limit on written data. An object file holds all `size` bytes. The other outputs
    /// store only the length of each run of zeros between pieces.
    pub fn check_written(&self, unit: &Unit, size: u64) -> Emitted<()> {
        let in_pieces = || self.pieces.values().map(Piece::size).sum();
        limits::WRITTEN_DATA.check(if unit.options.is_for_object { size } else { in_pieces() })
    }

    /// An LLVM constant of exactly `size` bytes.
    pub fn constant(&self, unit: &Unit<'_, 'ctx>, size: u64) -> Emitted<BasicValueEnum<'ctx>> {
        let (mut members, mut end) = (Vec::with_capacity(self.pieces.len()), 0);
        for (&offset, piece) in &self.pieces {
            if offset > end {
                members.push(unit.bytes_type(offset - end).const_zero());
            }
            let member = match piece {
                Piece::Scalar { value, .. } => *value,
                Piece::Bytes(bytes) => unit.context.const_string(bytes, false).into(),
                Piece::Repeat { element, size, count } => {
                    repeated(unit, element.constant(unit, *size)?, *count)?
                }
            };
            end = offset + unit.data.get_abi_size(&member.get_type());
            members.push(member);
        }
        if end > size {
            return Err("its value is larger than its type".into());
        }
        if end < size || members.is_empty() {
            members.push(unit.bytes_type(size - end).const_zero());
        }
        Ok(if let [only] = members[..] {
            only
        } else {
            unit.context.const_struct(&members, true).into()
        })
    }
}

/// Long runs are arrays of arrays, so that LLVM stores the inner array only once.
fn repeated<'ctx>(
    unit: &Unit<'_, 'ctx>,
    element: BasicValueEnum<'ctx>,
    count: u64,
) -> Emitted<BasicValueEnum<'ctx>> {
    const RUN: u64 = 4096;
    if count > RUN {
        let runs = repeated(unit, repeated(unit, element, RUN)?, count / RUN)?;
        return Ok(unit
            .context
            .const_struct(&[runs, repeated(unit, element, count % RUN)?], true)
            .into());
    }
    let count = count as usize;
    Ok(match element.get_type() {
        BasicTypeEnum::IntType(ty) => ty.const_array(&vec![element.into_int_value(); count]),
        BasicTypeEnum::FloatType(ty) => ty.const_array(&vec![element.into_float_value(); count]),
        BasicTypeEnum::PointerType(ty) => {
            ty.const_array(&vec![element.into_pointer_value(); count])
        }
        BasicTypeEnum::ArrayType(ty) => ty.const_array(&vec![element.into_array_value(); count]),
        BasicTypeEnum::StructType(ty) => ty.const_array(&vec![element.into_struct_value(); count]),
        _ => return Err("an array of vectors cannot be initialised".into()),
    }
    .into())
}
