//! Which run-time checks a program gets.

/// One kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Check {
    ArrayTemporaries,
    Bits,
    Bounds,
    Calls,
    Dangling,
    Division,
    Do,
    Overflow,
    Pointer,
    Recursion,
    Undefined,
}

/// What a variable with no initial value starts as.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Fillings {
    pub integer: Option<i64>,
    pub real: Option<f64>,
    /// Whether `real`, a NaN, is a signalling one.
    pub signals: bool,
    pub logical: Option<bool>,
    pub character: Option<u8>,
    /// Whether components get these too.
    pub derived: bool,
}

#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Checks {
    kinds: u32,
    pub fillings: Fillings,
}

impl Checks {
    pub fn has(&self, check: Check) -> bool {
        self.kinds & 1 << check as u32 != 0
    }

    pub fn set(&mut self, check: Check, is_on: bool) {
        self.kinds = self.kinds & !(1 << check as u32) | u32::from(is_on) << check as u32;
    }

    pub fn can_fail(&self) -> bool {
        self.kinds != 0
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.can_fail() && self.fillings == Fillings::default()
    }
}
