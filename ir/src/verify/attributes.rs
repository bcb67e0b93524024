//! The attributes that mean the same on whatever has them.

use crate::limits::ALIGNMENT;
use crate::{Attrs, key};

pub(super) fn check(attrs: &Attrs) -> Result<(), String> {
    for (name, value) in attrs.iter() {
        match name.as_str() {
            "fastmath" | "overflowFlags" | "inline_attr" | "procedure_attrs"
                if value.body().is_none() =>
            {
                return Err(format!("its attribute `{name}` cannot be `{value}`"));
            }
            "data_attr" if attrs.read(key::CUDA_DATA).is_none() => {
                return Err(format!("its attribute `{name}` cannot be `{value}`"));
            }
            // It asks for nothing. flang gives it to a COMMON block of no size.
            "alignment" if value.as_int() == Some(0) => {}
            "alignment" | "firabi.align"
                if !value
                    .as_int()
                    .is_some_and(|it| it.count_ones() == 1 && (1..=ALIGNMENT).contains(&it)) =>
            {
                return Err(format!("its `{name}` must be a power of two up to {ALIGNMENT}"));
            }
            _ => {}
        }
    }
    Ok(())
}
