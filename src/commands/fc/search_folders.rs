//! `-print-search-dirs`, through which Meson gets flang's runtime into a link by a C compiler.
//!
//! Meson gives that compiler our library folders, and names no library. But gcc and clang always ask for
//! `-lgcc`. So one more folder holds a linker script of that name, which adds the runtime to the real library.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::invocation::Invocation;
use crate::commands::Destination;
use crate::flang::Flang;
use crate::process::{Failure, print_error_stream, program_name};

/// The answer has the form of gcc's. The system's folders are left to the compiler that links.
pub(super) fn print(invocation: &Invocation, flang: &Flang) -> Result<(), Failure> {
    let runtime = flang.runtime_library(&invocation.target_flags);
    let mut folders: Vec<_> =
        runtime.iter().filter_map(|it| it.parent()).map(PathBuf::from).collect();
    if let Some(runtime) = runtime
        && invocation.target()?.object_format() == firabi_abi::ObjectFormat::Elf
    {
        match write_script(&runtime) {
            Ok(folder) => folders.insert(0, folder),
            Err(why) => print_error_stream(format_args!(
                "{}: warning: a link by a C compiler will lack flang's runtime, since {why}\n",
                program_name()
            )),
        }
    }
    let list =
        std::env::join_paths(folders).map_err(|error| Failure::message(error.to_string()))?;
    Destination::StandardOutput
        .write(&[b"programs: =\nlibraries: =", list.as_bytes(), b"\n"].concat())
}

/// The folder is in the user's cache, since it must outlast this command.
fn write_script(runtime: &Path) -> Result<PathBuf, String> {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = cache
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .ok_or("there is no home folder")?;
    let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(runtime);
    let folder = cache.join(format!("firabi/link-{digest:016x}"));
    let script =
        [b"INPUT(\"", runtime.as_os_str().as_bytes(), b"\" AS_NEEDED(-lm) -l:libgcc.a)\n"].concat();
    let path = folder.join("libgcc.so");
    let write = || {
        std::fs::create_dir_all(&folder).ok()?;
        Destination::new(&path, &[]).ok()?.write(&script).ok()
    };
    let is_there = std::fs::read(&path).is_ok_and(|it| it == script) || write().is_some();
    is_there
        .then(|| folder.clone())
        .ok_or_else(|| format!("'{}' cannot be written", path.display()))
}
