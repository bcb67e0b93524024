//! Whether a type makes sense, and is within the limits.

use rustc_hash::FxHashMap;

use crate::limits::{ARGUMENTS, RANK, TYPE_DEPTH, TYPE_PARTS, VECTOR_LANES};
use crate::{Attr, AttrKind, Attrs, Type, TypeKind};

/// Of what a type holds in its own storage.
#[derive(Clone, Copy)]
struct Size {
    parts: u64,
    depth: u32,
}

/// Remembers the types that have passed.
#[derive(Default)]
pub(super) struct TypeCheck {
    passed: FxHashMap<Type, Size>,
    /// Those behind addresses, which may lead round in a circle.
    pending: Vec<Type>,
}

impl TypeCheck {
    pub fn ty(&mut self, ty: Type) -> Result<(), String> {
        if self.passed.contains_key(&ty) {
            return Ok(());
        }
        self.pending = vec![ty];
        while let Some(next) = self.pending.pop() {
            // Some of those that have passed may point at this one.
            self.measure(next, 0).inspect_err(|_| self.passed.clear())?;
        }
        Ok(())
    }

    pub fn attrs(&mut self, attrs: &Attrs) -> Result<(), String> {
        attrs.iter().try_for_each(|(_, value)| self.attr(value))
    }

    fn attr(&mut self, attr: Attr) -> Result<(), String> {
        match attr.kind() {
            &(AttrKind::Type(ty) | AttrKind::TypeGuard { ty, .. }) => self.ty(ty),
            AttrKind::Array(items) => {
                crate::recurse(|| items.iter().try_for_each(|&it| self.attr(it)))
            }
            AttrKind::Dictionary(attrs) => crate::recurse(|| self.attrs(attrs)),
            _ => Ok(()),
        }
    }

    fn measure(&mut self, ty: Type, outer_depth: u32) -> Result<Size, String> {
        let known = self.passed.get(&ty).copied();
        if outer_depth + known.map_or(0, |size| size.depth) > TYPE_DEPTH {
            return Err(format!("a type holds types more than {TYPE_DEPTH} deep"));
        }
        if let Some(size) = known {
            return Ok(size);
        }
        check_form(ty)?;
        let mut size = Size { parts: 1, depth: 0 };
        for part in ty.held() {
            let inner = self.measure(part, outer_depth + 1)?;
            size = Size { parts: size.parts + inner.parts, depth: size.depth.max(inner.depth + 1) };
        }
        if size.parts > TYPE_PARTS {
            return Err(format!("a type has more than {TYPE_PARTS} components in all"));
        }
        self.passed.insert(ty, size);
        self.pending.extend(ty.parts());
        Ok(size)
    }
}

/// Whether a value of this type can be kept in memory.
pub(super) fn is_data(ty: Type) -> bool {
    use TypeKind::{DummyScope, Field, Len, Shape, ShapeShift, Shift, Slice, Tensor};
    !matches!(
        ty.kind(),
        Shape(_) | ShapeShift(_) | Shift(_) | Slice(_) | Field | Len | DummyScope | Tensor { .. }
    )
}

fn check_form(ty: Type) -> Result<(), String> {
    use TypeKind as K;
    let rank = match *ty.kind() {
        K::Shape(rank) | K::ShapeShift(rank) | K::Shift(rank) | K::Slice(rank) => rank as usize,
        K::Array { ref extents, .. } | K::MemRef { ref extents, .. } => extents.len(),
        _ => 0,
    };
    let is_function = ty.signature().is_some();
    if rank > RANK {
        return Err(format!("a type has a rank of {rank}, and the highest is {RANK}"));
    }
    if is_function && ty.parts().count() > ARGUMENTS {
        return Err(format!("a function has more than {ARGUMENTS} arguments and results"));
    }
    if let Some(part) = ty.parts().chain(ty.held()).find(|&part| !is_function && !is_data(part)) {
        return Err(format!("`{ty}` is not a type: a `{part}` cannot be kept in memory"));
    }
    let is_lane = |ty: Type| ty.int_bits().is_some() || ty.float_kind().is_some();
    let fault = match *ty.kind() {
        K::Int { bits, .. } if !(1..=128).contains(&bits) => "an integer has 1 to 128 bits".into(),
        K::Logical { kind } if !matches!(kind, 1 | 2 | 4 | 8) => "it has no such kind".into(),
        K::Char { kind, .. } | K::BoxChar { kind } if !matches!(kind, 1 | 2 | 4) => {
            "it has no such kind".into()
        }
        K::Complex(part) if part.float_kind().is_none() => "its parts must be floats".into(),
        K::Box { inner, .. } if inner.is_box() => "it describes a descriptor".into(),
        K::Vector { len, element } if !is_lane(element) || !(1..=VECTOR_LANES).contains(&len) => {
            format!("a vector holds 1 to {VECTOR_LANES} integers or floats")
        }
        _ => return Ok(()),
    };
    Err(format!("`{ty}` is not a type: {fault}"))
}
