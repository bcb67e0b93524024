//! The flags for OpenMP.

use std::ffi::OsString;

/// flang's own default, 3.1, rejects clauses that every current compiler takes. From 5.2 on it refuses
/// `reduction(-:x)` and warns of other forms that are in wide use.
const DEFAULT_VERSION: u32 = 51;
const VERSIONS: [u32; 8] = [31, 40, 45, 50, 51, 52, 60, 61];

/// Without it, `private` and `firstprivate` on `target` abort the front end.
const PRIVATE_TARGETS: [&str; 2] = ["-mmlir", "--enable-delayed-privatization-staging"];

#[derive(Debug, Default)]
pub(super) struct OpenMp {
    pub is_on: bool,
    /// Whether `simd` counts even if the rest of OpenMP is off.
    pub has_simd: bool,
    version: Option<u32>,
    runs_do_concurrent: bool,
}

impl OpenMp {
    pub fn set_library(&mut self, library: &str) -> Result<(), &'static str> {
        self.is_on = true;
        match library {
            "libomp" | "libiomp5" => Ok(()),
            _ => Err("firabi's code calls LLVM's libomp. Use -fopenmp"),
        }
    }

    pub fn set_version(&mut self, version: &str) -> Result<(), &'static str> {
        let known = version.parse().ok().filter(|version| VERSIONS.contains(version));
        self.version = Some(known.ok_or("the versions are 31, 40, 45, 50, 51, 52, 60 and 61")?);
        Ok(())
    }

    pub fn set_do_concurrent(&mut self, place: &str) -> Result<(), &'static str> {
        self.runs_do_concurrent = match place {
            "host" => true,
            "none" => false,
            _ => return Err("firabi runs OpenMP only on the host. Use host or none"),
        };
        Ok(())
    }

    /// Whether the front end reads any directives.
    pub fn is_parsed(&self) -> bool {
        self.is_on || self.has_simd
    }

    pub fn check(&self) -> Result<(), &'static str> {
        match self.runs_do_concurrent && !self.is_on {
            true => Err("-fdo-concurrent-to-openmp=host needs -fopenmp"),
            false => Ok(()),
        }
    }

    pub fn front_end_flags(&self) -> Vec<OsString> {
        if !self.is_parsed() {
            return Vec::new();
        }
        let version = format!("-fopenmp-version={}", self.version.unwrap_or(DEFAULT_VERSION));
        let mut flags = vec![if self.is_on { "-fopenmp" } else { "-fopenmp-simd" }, &version];
        flags.extend(self.runs_do_concurrent.then_some("-fdo-concurrent-to-openmp=host"));
        flags.into_iter().chain(PRIVATE_TARGETS).map(OsString::from).collect()
    }
}
