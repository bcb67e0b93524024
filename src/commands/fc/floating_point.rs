//! The flags that relax or tighten floating-point arithmetic, which switch one another on and off.

use std::ffi::OsString;

#[derive(Debug, Default)]
pub(super) struct FloatingPoint {
    pub no_infinities: bool,
    pub no_nans: bool,
    pub approximate_functions: bool,
    pub no_signed_zeros: bool,
    pub reassociate: bool,
    pub reciprocals: bool,
    pub trapping: bool,
    pub rounding: bool,
    /// Whether a multiply and an add may be fused. `None` if no flag has set it.
    contract: Option<bool>,
    /// The last `-ffp-contract`, which `-fno-fast-math` goes back to.
    explicit_contract: Option<bool>,
    /// The algorithm for complex division, by flang's name for it.
    complex_range: Option<&'static str>,
}

impl FloatingPoint {
    pub fn set_fast_math(&mut self, on: bool) {
        *self = Self {
            no_infinities: on,
            no_nans: on,
            approximate_functions: on,
            no_signed_zeros: on,
            reassociate: on,
            reciprocals: on,
            trapping: self.trapping,
            rounding: self.rounding,
            contract: if on { Some(true) } else { self.explicit_contract },
            explicit_contract: self.explicit_contract,
            complex_range: on.then_some("basic"),
        };
    }

    pub fn set_finite_only(&mut self, on: bool) {
        (self.no_infinities, self.no_nans) = (on, on);
    }

    /// Returns whether arithmetic is strict; call it after all flags are read. Strictness cancels
    /// the fast-math flags, wherever they are on the command line.
    pub fn settle_strictness(&mut self) -> bool {
        let is_strict = self.trapping || self.rounding;
        if is_strict {
            let chosen_range = self.complex_range.filter(|_| !self.approximate_functions);
            self.set_fast_math(false);
            self.complex_range = chosen_range;
        }
        is_strict
    }

    pub fn set_contract(&mut self, mode: &str) -> Result<(), &'static str> {
        self.explicit_contract = match mode {
            "fast" => Some(true),
            // FIR does not mark where a statement ends, so flang too reads `on` as `off`.
            "off" | "on" => Some(false),
            _ => return Err("the modes are fast, on and off"),
        };
        self.contract = self.explicit_contract;
        Ok(())
    }

    pub fn set_complex_range(&mut self, range: &str) -> Result<(), &'static str> {
        let known = ["full", "improved", "basic"].into_iter().find(|known| *known == range);
        self.complex_range = Some(known.ok_or("the ranges are full, improved and basic")?);
        Ok(())
    }

    /// FIR has one `complex.div` for both `basic` and `improved`.
    pub fn has_limited_complex_range(&self) -> bool {
        self.complex_range == Some("basic")
    }

    /// Each relaxation, with the front end's flag for it.
    fn relaxations(&self) -> [(bool, &'static str); 6] {
        [
            (self.no_infinities, "-menable-no-infs"),
            (self.no_nans, "-menable-no-nans"),
            (self.approximate_functions, "-fapprox-func"),
            (self.no_signed_zeros, "-fno-signed-zeros"),
            // Reassociating can change the sign of a zero.
            (self.reassociate && self.no_signed_zeros, "-mreassociate"),
            (self.reciprocals, "-freciprocal-math"),
        ]
    }

    pub fn is_fast_math(&self) -> bool {
        self.relaxations().iter().all(|(on, _)| *on) && self.contract != Some(false)
    }

    pub fn front_end_flags(&self) -> Vec<OsString> {
        let mut flags = Vec::new();
        if let Some(range) = self.complex_range {
            flags.push(format!("-complex-range={range}").into());
            flags.push(format!("-fcomplex-arithmetic={range}").into());
        }
        if self.is_fast_math() {
            flags.push("-ffast-math".into());
            return flags;
        }
        if let Some(contract) = self.contract {
            flags.push(if contract { "-ffp-contract=fast" } else { "-ffp-contract=off" }.into());
        }
        flags.extend(
            self.relaxations().into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.into()),
        );
        flags
    }

    /// The function attributes that give LLVM's code generator the same settings. Each has the
    /// value `true`.
    pub fn function_attributes(&self) -> Vec<&'static str> {
        let attributes = [
            (self.no_infinities, "no-infs-fp-math"),
            (self.no_nans, "no-nans-fp-math"),
            (self.no_signed_zeros, "no-signed-zeros-fp-math"),
        ];
        attributes.into_iter().filter(|(on, _)| *on).map(|(_, name)| name).collect()
    }
}
