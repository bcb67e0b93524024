//! Constants as Fortran expressions.

use crate::commands::bind::module::Constant;

/// The most characters in one quoted part of a string, so that a line can hold it.
const PART: usize = 80;

/// The type to declare it with, and its value.
pub(super) fn of_constant(constant: &Constant) -> (String, String) {
    match *constant {
        Constant::Integer { kind, bits, value } => {
            (format!("integer({kind})"), integer(value, bits, kind))
        }
        Constant::Float(value) => ("real(c_float)".into(), format!("{value:?}_c_float")),
        // The shortest digits of a `double` are not those of the same value in a wider kind.
        Constant::Double { kind, value } => {
            (format!("real({kind})"), format!("{value:?}_c_double"))
        }
        Constant::Logical(value) => ("logical(c_bool)".into(), format!(".{value}.")),
        Constant::Text(ref bytes) => ("character(kind=c_char, len=*)".into(), text(bytes)),
        Constant::Address { is_function, value } => {
            let ty = if is_function { "funptr" } else { "ptr" };
            let value = match value {
                0 => format!("c_null_{ty}"),
                _ => {
                    let bits = if value == i64::from(i32::MIN) { 32 } else { 64 };
                    format!("transfer({}, c_null_{ty})", integer(value, bits, "c_intptr_t"))
                }
            };
            (format!("type(c_{ty})"), value)
        }
    }
}

/// A literal has no sign, so the most negative number is not one.
pub(super) fn integer(value: i64, bits: u32, kind: &str) -> String {
    let suffix = if kind == "c_int" && i32::try_from(value).is_ok() {
        String::new()
    } else {
        format!("_{kind}")
    };
    match value == i64::MIN >> (64 - bits) {
        true => format!("ibset(0{suffix}, {})", bits - 1),
        false => format!("{value}{suffix}"),
    }
}

/// Some compilers take a backslash for an escape, so it is written by its code.
pub(super) fn text(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte);
    let mut parts = Vec::new();
    for run in bytes.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
        match run {
            [code] if !is_plain(code) => parts.push(format!("char({code})")),
            _ => parts
                .extend(run.chunks(PART).map(|it| format!("\"{}\"", String::from_utf8_lossy(it)))),
        }
    }
    if parts.is_empty() { "\"\"".to_owned() } else { parts.join(" // ") }
}
