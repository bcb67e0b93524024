//! Generates signatures that compilers tend to get wrong: small mixed records, homogeneous
//! aggregates, and arguments that come just as the registers run out.

use std::ops::RangeInclusive;

use fastrand::Rng;
use firabi_abi::{Arch, DataLayout, FloatAbi, FloatKind, Signature, Target, Type};

/// What signatures are made of.
#[derive(Clone, Debug)]
pub struct Palette {
    /// The types that are not records or arrays. It must hold an integer and a real. A type that is
    /// listed twice is drawn twice as often.
    pub scalars: Vec<Type>,
    /// Whether some records are packed.
    pub packed: bool,
    /// Whether some arguments and results are records without fields.
    pub empty: bool,
}

impl Palette {
    /// What `BIND(C)` has on every target: the usual integers, reals and complex numbers,
    /// `logical(c_bool)`, a character and a pointer.
    pub fn portable(target: &Target) -> Self {
        let mut scalars = vec![Type::Bool, Type::POINTER, target.char_type()];
        scalars.extend([8, 16, 32, 32, 64, 64].map(Type::signed));
        for kind in [FloatKind::Single, FloatKind::Double] {
            scalars.extend([Type::Float(kind), Type::Float(kind), Type::Complex(kind)]);
        }
        Self { scalars, packed: false, empty: false }
    }

    /// Everything that the target can pass by value, with the portable types drawn most often.
    pub fn everything(target: &Target) -> Self {
        use FloatKind::{BFloat, DoubleDouble, Half, Quad, X87};
        let mut scalars = Self::portable(target).scalars;
        scalars.extend_from_within(..);
        scalars.extend([8, 16, 32, 64].map(Type::unsigned));
        if target.has_int128() {
            scalars.extend([Type::signed(128), Type::unsigned(128)]);
        }
        for kind in [Half, X87, Quad, DoubleDouble] {
            if target.has_float(kind) {
                scalars.extend([Type::Float(kind), Type::Complex(kind)]);
            }
        }
        // C has no complex form of it.
        scalars.extend(target.has_float(BFloat).then_some(Type::Float(BFloat)));
        if target.passes_vectors() {
            scalars.extend([Type::vector(Type::F32, 4), Type::vector(Type::signed(16), 8)]);
        }
        let empty = !target.is_msvc() && !target.is_gpu() && target.arch() != Arch::Sparc64;
        // Hard-float Arm refuses packed doubles.
        let packed = (target.arch(), target.float_abi()) != (Arch::Arm, FloatAbi::Hard);
        Self { scalars, packed, empty }
    }
}

/// An endless iterator of signatures, the same for the same target, palette and seed.
pub struct Generator {
    rng: Rng,
    layout: DataLayout,
    palette: Palette,
    integers: Vec<Type>,
    reals: Vec<Type>,
}

impl Generator {
    pub fn new(target: &Target, palette: Palette, seed: u64) -> Self {
        let is_real =
            |ty: &Type| matches!(ty, Type::Float(_) | Type::Complex(_) | Type::Vector { .. });
        let (reals, integers) = palette.scalars.iter().cloned().partition(is_real);
        let layout = target.data_layout().clone();
        Self { rng: Rng::with_seed(seed), layout, palette, integers, reals }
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
            let record = self.record_of(&pool, 2);
            if self.layout.layout(&record).expect("the target has the palette").size <= largest {
                return record;
            }
        }
    }

    fn record_of(&mut self, pool: &[Type], depth: u32) -> Type {
        let count = [1, 2, 2, 2, 3, 3, 4, 5][self.rng.usize(..8)];
        let fields: Vec<_> = (0..count).map(|_| self.field(pool, depth)).collect();
        if self.palette.packed && self.chance(5) {
            Type::packed_record(fields)
        } else {
            Type::record(fields)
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
        Some(Signature::new(arguments, result))
    }
}
