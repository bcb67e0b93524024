//! Generates signatures that compilers tend to get wrong: small mixed records, homogeneous
//! aggregates, and arguments that come just as the registers run out.

use std::ops::RangeInclusive;

use fastrand::Rng;
use firabi_abi::{Member, RecordOptions, Signature, Target, Type};

use crate::Palette;
use crate::disputes::without_refused_values;
use crate::value_count;

/// How deeply records are nested in another.
const NESTING: u32 = 2;

/// An endless iterator of signatures, the same for the same target, palette and seed. Values that
/// the target refuses are left out.
pub struct Generator {
    rng: Rng,
    target: Target,
    palette: Palette,
    integers: Vec<Type>,
    reals: Vec<Type>,
    refused: usize,
}

impl Generator {
    pub fn new(target: &Target, palette: Palette, seed: u64) -> Self {
        let is_real =
            |ty: &Type| matches!(ty, Type::Float(_) | Type::Complex(_) | Type::Vector { .. });
        let (reals, integers) = palette.scalars.iter().cloned().partition(is_real);
        Self {
            rng: Rng::with_seed(seed),
            target: target.clone(),
            palette,
            integers,
            reals,
            refused: 0,
        }
    }

    /// How many arguments and results have been left out so far.
    pub fn refused(&self) -> usize {
        self.refused
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn integer(&mut self) -> Type {
        self.integers[self.rng.usize(..self.integers.len())].clone()
    }

    fn real(&mut self) -> Type {
        self.reals[self.rng.usize(..self.reals.len())].clone()
    }

    fn scalar(&mut self) -> Type {
        if self.chance(55) { self.integer() } else { self.real() }
    }

    fn any(&mut self) -> Type {
        if self.chance(50) { self.scalar() } else { self.record() }
    }

    fn several(&mut self, count: RangeInclusive<usize>, draw: fn(&mut Self) -> Type) -> Vec<Type> {
        (0..self.rng.usize(count)).map(|_| draw(self)).collect()
    }

    fn record(&mut self) -> Type {
        if self.palette.empty && self.chance(1) {
            return Type::record([]);
        }
        let largest = [8, 16, 16, 16, 32, 64, 160][self.rng.usize(..7)];
        loop {
            let pool = match self.rng.u32(..5) {
                0 => vec![self.real()],
                1 => vec![self.real(), self.scalar()],
                2 => self.several(1..=3, Self::integer),
                3 => self.several(2..=3, Self::real),
                _ => self.several(2..=6, Self::scalar),
            };
            let record = self.record_of(&pool, NESTING);
            let layout = self.target.data_layout().layout(&record);
            if layout.expect("the target has the palette").size <= largest {
                return record;
            }
        }
    }

    fn record_of(&mut self, pool: &[Type], depth: u32) -> Type {
        let count = [1, 2, 2, 2, 3, 3, 4, 5][self.rng.usize(..8)];
        let mut members: Vec<_> =
            (0..count).map(|_| Member::new(self.field(pool, depth))).collect();
        let mut options = RecordOptions::default();
        options.packed = self.palette.packed && self.chance(5);
        if self.palette.empty && self.chance(6) {
            let is_c = !self.target.is_msvc() && !self.target.is_gpu();
            let empty = match is_c && self.chance(50) {
                true => Type::record([]),
                false => Type::array(self.pick(pool), 0),
            };
            members.insert(self.rng.usize(..=count), Member::new(empty));
        }
        if self.palette.declarators {
            self.add_declarators(&mut members, &mut options);
            if depth == NESTING && !options.union && self.chance(2) {
                members.push(Member::flexible_array(self.pick(pool)));
            }
        }
        Type::record_with(members, options)
    }

    fn add_declarators(&mut self, members: &mut Vec<Member>, options: &mut RecordOptions) {
        options.union = self.chance(18);
        options.align = self.chance(8).then(|| self.pick(&[2, 4, 8, 8, 16, 16, 32, 64]));
        options.max_member_align = self.chance(3).then(|| self.pick(&[1, 2, 4, 8]));
        if self.chance(10) {
            let at = self.rng.usize(..members.len());
            members[at].packed = self.chance(25);
            members[at].align = self.chance(80).then(|| self.pick(&[2, 4, 8, 8, 16, 32]));
        }
        if self.chance(22) {
            let at = self.rng.usize(..=members.len());
            let run: Vec<_> = (0..self.pick(&[1, 1, 2, 3, 4])).map(|_| self.bit_field()).collect();
            members.splice(at..at, run);
        }
    }

    fn bit_field(&mut self) -> Member {
        let (ty, bits) = match self.integer() {
            ty @ Type::Int { bits, .. } => (ty, bits),
            _ => (Type::Bool, 1),
        };
        let widest = self.pick(&[bits, bits.min(9)]);
        match self.rng.u32(..10) {
            0 | 1 => Member::unnamed_bit_field(ty, 0),
            2 => Member::unnamed_bit_field(ty, self.rng.u32(1..=widest)),
            3 => Member::bit_field(ty, bits),
            _ => Member::bit_field(ty, self.rng.u32(1..=widest)),
        }
    }

    fn field(&mut self, pool: &[Type], depth: u32) -> Type {
        let element = if depth > 0 && self.chance(15) {
            self.record_of(pool, depth - 1)
        } else {
            pool[self.rng.usize(..pool.len())].clone()
        };
        if !self.chance(25) {
            return element;
        }
        Type::array(element, [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9][self.rng.usize(..11)])
    }
}

impl Iterator for Generator {
    type Item = Signature;

    fn next(&mut self) -> Option<Signature> {
        let mut arguments = match self.rng.u32(..5) {
            0 => Vec::new(),
            1 => self.several(3..=9, Self::integer),
            2 => self.several(4..=14, Self::real),
            3 => self.several(8..=18, Self::scalar),
            _ => self.several(2..=8, Self::record),
        };
        arguments.extend(self.several(0..=3, Self::record));
        arguments.extend(self.several(0..=3, Self::any));
        let result = self.chance(85).then(|| self.any());
        let mut signature = Signature::new(arguments, result);
        if self.palette.variadic && !signature.arguments.is_empty() && self.chance(30) {
            let most = self.pick(&[1, 3, usize::MAX]).min(signature.arguments.len());
            let (named, unnamed) = signature.arguments.split_at(self.rng.usize(1..=most));
            let unnamed = unnamed.iter().map(Type::promoted);
            signature = Signature::variadic(named.to_vec(), unnamed, signature.result);
        }
        let drawn = value_count(&signature);
        let signature = without_refused_values(&self.target, signature);
        self.refused += drawn.saturating_sub(value_count(&signature));
        Some(signature)
    }
}
