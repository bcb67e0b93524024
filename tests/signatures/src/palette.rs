//! The types and features that random signatures are drawn from.

use firabi_abi::{FloatKind, Target, Type};

/// What signatures are made of.
#[derive(Clone, Debug)]
pub struct Palette {
    /// The types that are not records or arrays. It must hold an integer and a real. A type that is
    /// listed twice is drawn twice as often.
    pub scalars: Vec<Type>,
    /// Whether some records are packed.
    pub packed: bool,
    /// Whether some records have no fields, and some arrays no elements.
    pub empty: bool,
    /// Whether there are unions, bit-fields, flexible arrays and attributes for alignment.
    pub declarators: bool,
    /// Whether some signatures are those of variadic calls.
    pub variadic: bool,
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
        Self { scalars, packed: false, empty: false, declarators: false, variadic: false }
    }

    /// Every scalar and vector that the target can pass by value, with the portable types drawn most
    /// often, in the records that FIR has.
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
        scalars.extend(vectors(target));
        Self { scalars, packed: true, empty: true, declarators: false, variadic: false }
    }

    /// Everything that C can pass.
    pub fn all_of_c(target: &Target) -> Self {
        Self { declarators: true, variadic: true, ..Self::everything(target) }
    }
}

/// Two of each size that the target passes, with lanes that vary from size to size.
fn vectors(target: &Target) -> Vec<Type> {
    let int = Type::signed;
    let of_size = |size: &u64| match size {
        4 => [Type::vector(int(8), 4), Type::vector(int(16), 2)],
        8 => [Type::vector(Type::F32, 2), Type::vector(Type::unsigned(8), 8)],
        16 => [Type::vector(Type::F32, 4), Type::vector(int(16), 8)],
        32 => [Type::vector(Type::F64, 4), Type::vector(int(32), 8)],
        _ => [Type::vector(Type::F32, 16), Type::vector(int(64), 8)],
    };
    target.vector_sizes().iter().flat_map(of_size).collect()
}
