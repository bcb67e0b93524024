//! Our plug-in for flang's front end. `plugin.cpp` says what it does, and `build.rs` compiles it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;

use firabi_abi::{Endianness, Target};

use super::{Flang, kinds, modules};
use crate::process::Scratch;

/// Empty if firabi was built without the headers that it needs.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/plugin.so"));

/// What the plug-in first prints, as a comment of FIR.
pub(super) const GREETING: &[u8] = b"// From firabi's plug-in.\n";

const SETTING: &str = "FIRABI_PLUGIN";

/// What the front end is to print.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Fir,
    /// FIR with a list of every procedure's dummy arguments.
    FirWithProcedures,
    /// Only diagnostics and module files.
    Nothing,
    /// The parse tree and the symbols.
    Dump,
    /// Nothing, and the source is only preprocessed.
    Includes,
}

impl Product {
    /// flang's own action, for use without the plug-in.
    pub fn plain_action(self) -> &'static [&'static str] {
        match self {
            Self::Fir | Self::FirWithProcedures => &["-emit-fir", "-o", "-"],
            Self::Nothing | Self::Includes => &["-fsyntax-only"],
            Self::Dump => &["-fdebug-dump-all"],
        }
    }
}

/// The plug-in and the intrinsic modules for one target, ready for flang to open.
pub(crate) struct Plugin {
    library: File,
    options: Vec<OsString>,
    modules: Option<Scratch>,
}

impl Plugin {
    /// The error says why there is no plug-in, and completes "because ...". `has_votes` declares
    /// [CUDA Fortran's votes](modules::VOTE_CALLS).
    pub fn new(flang: &Flang, target: &Target, has_votes: bool) -> Result<Self, String> {
        if std::env::var_os(SETTING).is_some_and(|it| it == "off") {
            return Err(format!("{SETTING} is 'off'"));
        }
        if LIBRARY.is_empty() {
            return Err("firabi was built without the headers of flang, MLIR and clang".into());
        }
        let library = in_memory().map_err(|error| format!("it cannot be unpacked: {error}"))?;
        let modules = modules::adapt(flang, target, has_votes)
            .map_err(|error| format!("flang's intrinsic modules cannot be adapted: {error}"))?;
        let [integers, reals] = kinds::for_plugin(target);
        let lists = [("integers", integers), ("reals", reals)].into_iter();
        let mut options: Vec<OsString> = (lists.filter(|it| !it.1.is_empty()))
            .map(|(name, list)| format!("-firabi-{name}={list}").into())
            .collect();
        if target.endianness() == Endianness::Big {
            options.push("-firabi-big-endian".into());
        }
        if let Some(folder) = &modules {
            options.push(OsString::from_iter([
                "-firabi-modules=".as_ref(),
                folder.path().as_os_str(),
            ]));
        }
        Ok(Self { library, options, modules })
    }

    /// Whether this is one of its temporary copies of the intrinsic modules.
    pub fn holds(&self, path: &std::path::Path) -> bool {
        self.modules.as_ref().is_some_and(|it| path.starts_with(it.path()))
    }

    /// The words for `flang -fc1` that take the place of [`Product::plain_action`].
    pub fn action(&self, product: Product) -> Vec<OsString> {
        let path = format!("/proc/self/fd/{}", self.library.as_raw_fd());
        let choice = match product {
            Product::Fir => "-firabi-output=fir",
            Product::FirWithProcedures => "-firabi-procedures",
            Product::Nothing => "-firabi-output=nothing",
            Product::Dump => "-firabi-output=dump",
            Product::Includes => "-firabi-output=scan",
        };
        let options = self.options.iter().cloned().chain([choice.into()]);
        let loading = ["-load", &path, "-plugin", "firabi"].map(OsString::from);
        loading.into_iter().chain(options.flat_map(|it| ["-mllvm".into(), it])).collect()
    }
}

/// A file that flang inherits. One in the temporary folder might not be allowed to run.
#[cfg(target_os = "linux")]
fn in_memory() -> io::Result<File> {
    use rustix::fs::{MemfdFlags, memfd_create};
    let mut file = File::from(memfd_create("firabi-plugin", MemfdFlags::empty())?);
    file.write_all(LIBRARY).map(|()| file)
}

#[cfg(not(target_os = "linux"))]
fn in_memory() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
