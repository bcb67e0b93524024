//! Finds libraries as a linker does, and their debug information as a debugger does.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use firabi_abi::Target;
use object::Object;

use crate::flang::{Echo, Flang};

const EXTENSIONS: [&str; 3] = ["so", "dylib", "a"];

pub(super) struct Folders<'a> {
    given: &'a [PathBuf],
    target: &'a Target,
    /// Asking for them runs flang's driver.
    system: OnceLock<Vec<PathBuf>>,
}

impl<'a> Folders<'a> {
    pub fn new(given: &'a [PathBuf], target: &'a Target) -> Self {
        Self { given, target, system: OnceLock::new() }
    }

    /// `name` is the value of `-l`.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let files = match name.strip_prefix(':') {
            Some(exact) => vec![exact.to_owned()],
            None => EXTENSIONS.map(|it| format!("lib{name}.{it}")).into(),
        };
        let within = |folders: &[PathBuf]| {
            let mut paths =
                folders.iter().flat_map(|folder| files.iter().map(|it| folder.join(it)));
            paths.find(|it| it.is_file())
        };
        within(self.given).or_else(|| within(self.system.get_or_init(|| self.ask())))
    }

    fn ask(&self) -> Vec<PathBuf> {
        let flags = [format!("--target={}", self.target).into()];
        let folders =
            Flang::find(Echo::Off).map(|it| it.library_folders(&flags)).unwrap_or_default();
        let real = folders.into_iter().filter_map(|it| it.canonicalize().ok());
        real.chain(["/usr/local/lib".into()]).collect()
    }

    /// The file that a word of the linker script at `script` names, if it names one.
    pub fn input(&self, word: &str, script: &Path) -> Option<PathBuf> {
        match word.strip_prefix("-l") {
            Some(name) => self.find(name),
            None => Some(script.with_file_name("").join(word)).filter(|it| it.is_file()),
        }
    }
}

/// If the file is a linker script, as `libm.so` is, the words among which its inputs are.
pub(super) fn script_inputs(bytes: &[u8]) -> Option<Vec<&str>> {
    let words =
        str::from_utf8(bytes).ok()?.split(|it: char| it.is_whitespace() || "(),\"".contains(it));
    let words: Vec<_> = words.skip_while(|it| !["GROUP", "INPUT"].contains(it)).collect();
    (!words.is_empty()).then_some(words)
}

/// Where a stripped library's debug information is: in a debug package, or in a file beside it.
pub(super) fn debug_file(file: &object::File, path: &Path) -> Option<PathBuf> {
    let by_id =
        file.build_id().ok().flatten().and_then(<[u8]>::split_first).map(|(first, rest)| {
            let rest: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
            PathBuf::from(format!("/usr/lib/debug/.build-id/{first:02x}/{rest}.debug"))
        });
    let link = file.gnu_debuglink().ok().flatten().map(|(name, _)| OsStr::from_bytes(name));
    let beside = link.and_then(|name| Some(path.canonicalize().ok()?.with_file_name(name)));
    by_id.into_iter().chain(beside).find(|it| !file.has_debug_symbols() && it.is_file())
}
