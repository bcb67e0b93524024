//! Floats of every width, between bits and decimal text.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::FloatKind;

macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {
        with_format!(@ $kind, $format, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double,
            F80 X87DoubleExtended, F128 Quad)
    };
    (@ $kind:expr, $format:ident, $body:expr, $($variant:ident $ty:ty),*) => {
        match $kind { $(FloatKind::$variant => { type $format = $ty; $body })* }
    };
}

/// Rounds once, to the full precision of `kind`.
pub fn from_decimal(text: &str, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::F32 => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        FloatKind::F64 => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        _ => with_format!(kind, F => text.parse::<F>().ok().map(Float::to_bits)),
    }
}

pub fn from_f64(value: f64, kind: FloatKind) -> u128 {
    let double = Double::from_bits(value.to_bits().into());
    with_format!(kind, F => FloatConvert::<F>::convert(double, &mut false).value.to_bits())
}

/// MLIR reads a decimal as `f64` whatever its type, and we read it at full precision. So one is
/// written only where both get `bits` back.
pub fn to_text(bits: u128, kind: FloatKind) -> String {
    let double: Double = with_format!(kind, F => F::from_bits(bits).convert(&mut false).value);
    let value = f64::from_bits(double.to_bits() as u64);
    let text = format!("{value:?}");
    let text = if text.contains('.') { text } else { text.replace('e', ".0e") };
    if value.is_finite() && from_f64(value, kind) == bits && from_decimal(&text, kind) == Some(bits)
    {
        return text;
    }
    format!("0x{bits:0width$X}", width = kind.bits() as usize / 4)
}
