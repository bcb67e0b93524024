//! The bytes of one call's arguments and result, laid end to end.

use std::ops::Range;

use fastrand::Rng;
use firabi_abi::{Endianness, FloatKind, Signature, Target, Type};
use firabi_signatures::{scalars, seed};

/// Where a value is in the image.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: u64,
    pub size: u64,
    /// Where a narrow integer is stored again, widened to 64 bits, which shows a missing extension.
    pub widened: Option<u64>,
}

pub struct Case {
    pub signature: Signature,
    pub image: Image,
}

impl Case {
    pub fn all(target: &Target, signatures: impl Iterator<Item = Signature>) -> Vec<Self> {
        let case =
            |(signature, seed)| Self { image: Image::new(target, &signature, seed), signature };
        signatures.zip(seed()..).map(case).collect()
    }
}

pub struct Image {
    pub bytes: Vec<u8>,
    /// For each byte, the bits that are not padding.
    pub data_bits: Vec<u8>,
    pub arguments: Vec<Place>,
    pub result: Option<Place>,
    rng: Rng,
}

impl Image {
    fn new(target: &Target, signature: &Signature, seed: u64) -> Self {
        let mut image = Self {
            bytes: vec![],
            data_bits: vec![],
            arguments: vec![],
            result: None,
            rng: Rng::with_seed(seed),
        };
        image.arguments = signature.arguments.iter().map(|ty| image.push(target, ty)).collect();
        image.result = signature.result.as_ref().map(|ty| image.push(target, ty));
        image
    }

    /// Which value the byte at `offset` belongs to.
    pub fn describe(&self, signature: &Signature, offset: u64) -> String {
        let argument = self.arguments.iter().rposition(|place| place.offset <= offset);
        match (self.result.zip(signature.result.as_ref()), argument) {
            (Some((place, ty)), _) if place.offset <= offset => format!("the result, {ty},"),
            (_, at) => format!("argument {}, {},", at.unwrap(), signature.arguments[at.unwrap()]),
        }
    }

    fn push(&mut self, target: &Target, ty: &Type) -> Place {
        let layout = target.data_layout();
        let size = layout.layout(ty).unwrap().size;
        let offset = self.reserve(size);
        for scalar in scalars(layout, ty) {
            if let Some(bits) = scalar.bits {
                self.write_random_bits(target, offset + scalar.offset, bits);
                continue;
            }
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
        self.data_bits.resize(self.bytes.len(), 0);
        offset as u64
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset as usize..offset as usize + bytes.len();
        self.bytes[range.clone()].copy_from_slice(bytes);
        self.data_bits[range].fill(u8::MAX);
    }

    fn write_random_bits(&mut self, target: &Target, offset: u64, bits: Range<u64>) {
        for bit in bits {
            let is_big = target.endianness() == Endianness::Big;
            let (at, mask) = (
                (offset + bit / 8) as usize,
                if is_big { 0x80 >> (bit % 8) } else { 1 << (bit % 8) },
            );
            self.bytes[at] ^= mask & self.rng.u8(..);
            self.data_bits[at] |= mask;
        }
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
