//! The bytes of one call's arguments and result, laid end to end.

use fastrand::Rng;
use firabi_abi::{Endianness, FloatKind, Signature, Target, Type};
use firabi_signatures::scalars;

/// Where a value is in the image.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: u64,
    pub size: u64,
    /// Where a narrow integer is stored again, widened to 64 bits, which shows a missing extension.
    pub widened: Option<u64>,
}

pub struct Image {
    pub bytes: Vec<u8>,
    /// For each byte, 0 if it is padding.
    pub is_data: Vec<u8>,
    pub arguments: Vec<Place>,
    pub result: Option<Place>,
    rng: Rng,
}

impl Image {
    pub fn new(target: &Target, signature: &Signature, seed: u64) -> Self {
        let mut image = Self {
            bytes: vec![],
            is_data: vec![],
            arguments: vec![],
            result: None,
            rng: Rng::with_seed(seed),
        };
        image.arguments = signature.arguments.iter().map(|ty| image.push(target, ty)).collect();
        image.result = signature.result.as_ref().map(|ty| image.push(target, ty));
        image
    }

    /// Which value the byte at `offset` belongs to.
    pub fn describe(&self, offset: u64) -> String {
        match (self.result, self.arguments.iter().rposition(|place| place.offset <= offset)) {
            (Some(result), _) if result.offset <= offset => "the result".into(),
            (_, argument) => format!("argument {}", argument.unwrap()),
        }
    }

    fn push(&mut self, target: &Target, ty: &Type) -> Place {
        let layout = target.data_layout();
        let size = layout.layout(ty).unwrap().size;
        let offset = self.reserve(size);
        for scalar in scalars(layout, ty) {
            let bytes = self.random_scalar(&scalar.ty, layout.layout(&scalar.ty).unwrap().size);
            self.write(offset + scalar.offset, &bytes);
        }
        let is_signed = matches!(ty, Type::Int { signed: true, .. });
        let is_narrow = matches!(ty, Type::Bool | Type::Int { bits: ..64, .. });
        let widened = is_narrow.then(|| {
            let value = self.bytes[offset as usize..][..size as usize].to_vec();
            let big = target.endianness() == Endianness::Big;
            let top = if big { value[0] } else { value[value.len() - 1] };
            let negative = is_signed && top >= 0x80;
            let fill = vec![if negative { 0xff } else { 0 }; 8 - value.len()];
            let at = self.reserve(8);
            self.write(at, &if big { [fill, value] } else { [value, fill] }.concat());
            at
        });
        Place { offset, size, widened }
    }

    fn reserve(&mut self, size: u64) -> u64 {
        let offset = self.bytes.len();
        self.bytes.resize(offset + (size as usize).next_multiple_of(64), 0);
        self.is_data.resize(self.bytes.len(), 0);
        offset as u64
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset as usize..offset as usize + bytes.len();
        self.bytes[range.clone()].copy_from_slice(bytes);
        self.is_data[range].fill(1);
    }

    fn random_scalar(&mut self, ty: &Type, size: u64) -> Vec<u8> {
        match ty {
            Type::Bool => vec![self.rng.u8(0..=1)],
            // A normal number in either byte order, so that passing through a register cannot
            // change it.
            Type::Float(kind) => {
                let mut bytes: Vec<_> =
                    (0..kind.bytes()).map(|_| self.rng.u8(0x20..0x70)).collect();
                if *kind == FloatKind::X87 {
                    bytes[7] |= 0x80;
                }
                bytes
            }
            _ => (0..size).map(|_| self.rng.u8(..)).collect(),
        }
    }
}
