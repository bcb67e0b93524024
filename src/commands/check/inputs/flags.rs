//! Picks from a build's command the flags that decide what a source declares.
//!
//! The command may be for any compiler, so all other flags are dropped.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use firabi_abi::Target;

use super::Language;

/// These take a value, in the same word or in the next.
const FOLDERS: &[&str] = &["-I", "-isystem", "-iquote", "-idirafter"];
const MODULE_FOLDERS: &[&str] = &["-J", "-module-dir", "-module"];
const C_PATHS: &[&str] = &["-include", "-imacros", "-isysroot", "--sysroot=", "--sysroot"];
const VALUES: &[&str] = &["-D", "-U", "-x"];

/// These are kept, with whatever follows them in the word.
const FOR_FORTRAN: &str = "-cpp -nocpp -ffixed-form -ffree-form -ffixed-line-length -fbackslash \
    -fd-lines-as- -fdefault-integer-8 -fdefault-real-8 -fdefault-double-8 -funderscoring \
    -fno-underscoring -flogical-abbreviations -fxor-operator -falternative-parameter-statement \
    -fvariadic=";
const FOR_C: &str = "-std= -ansi -pthread -nostdinc -ffreestanding -fsigned-char -funsigned-char \
    -fshort-enums -fshort-wchar -fpack-struct -fms-extensions -fgnu89-inline -march= -mavx -mfma -msse";
/// These are kept if they are the whole word.
const FOR_BOTH: &[&str] = &["-fopenmp", "-fno-openmp"];

/// Intel's and NVIDIA's spellings.
const SYNONYMS: &[(&str, &str)] = &[
    ("-i8", "-fdefault-integer-8"),
    ("-r8", "-fdefault-real-8 -fdefault-double-8"),
    ("-fpp", "-cpp"),
    ("-free", "-ffree-form"),
    ("-fixed", "-ffixed-form"),
    ("-132", "-ffixed-line-length-132"),
];

/// These change kinds, layouts or conventions in ways that flang cannot follow.
const OBSTACLES: &str = "-ff2c -fsecond-underscore -freal-4- -freal-8- -finteger-4- -fdefault-real-1 \
    -fpack-derived -fshort-enums -fno-align-commons -real-size -integer-size";

/// So that conditional code is read as gfortran reads it.
const GFORTRAN_MACROS: &str =
    "-D__GFORTRAN__=1 -D__GNUC__=14 -D__GNUC_MINOR__=1 -D__GNUC_PATCHLEVEL__=0";

#[derive(Default)]
pub(super) struct Command {
    pub flags: Vec<OsString>,
    pub output: Option<PathBuf>,
    pub module_folder: PathBuf,
    pub triple: Option<String>,
    pub obstacle: Option<String>,
}

/// An absolute path without `.`, and without `..` where the file system has it.
pub(super) fn resolved(base: &Path, path: &OsStr) -> PathBuf {
    let joined: PathBuf = base.join(path).components().collect();
    let goes_up = joined.components().any(|it| it == Component::ParentDir);
    let in_real_folder = || Some(joined.parent()?.canonicalize().ok()?.join(joined.file_name()?));
    let real = || in_real_folder().or_else(|| joined.canonicalize().ok());
    goes_up.then(real).flatten().unwrap_or(joined)
}

impl Command {
    pub fn parse(words: &[OsString], directory: &Path, language: Language) -> Self {
        let is_fortran = language == Language::Fortran;
        let mut command = Self { module_folder: directory.to_owned(), ..Self::default() };
        // A launcher such as ccache may come first.
        for program in words.iter().take_while(|word| !word.as_bytes().starts_with(b"-")) {
            command.recognize(program.as_ref(), is_fortran);
        }
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut value_of = |names: &[&'static str]| {
                let name =
                    *names.iter().find(|name| word.as_bytes().starts_with(name.as_bytes()))?;
                match &word.as_bytes()[name.len()..] {
                    [] => Some((name, &**words.next()?)),
                    joined => Some((name, OsStr::from_bytes(joined))),
                }
            };
            if let Some((name, folder)) = value_of(FOLDERS) {
                command.flags.extend([name.into(), resolved(directory, folder).into()]);
            } else if let Some((_, folder)) = value_of(MODULE_FOLDERS) {
                command.module_folder = resolved(directory, folder);
            } else if let Some((name, path)) = value_of(C_PATHS) {
                // A header that is not there is sought among the include folders.
                let here = Some(resolved(directory, path)).filter(|it| it.exists());
                let pair =
                    [name.trim_end_matches('=').into(), here.map_or(path.into(), Into::into)];
                command.flags.extend(pair.into_iter().filter(|_| !is_fortran));
            } else if let Some((name, value)) = value_of(VALUES) {
                // Intel's `-xHost` names a processor.
                if name != "-x" || matches!(value.as_bytes(), [b'c' | b'f', ..]) {
                    command.flags.extend([name.into(), value.to_owned()]);
                }
            } else if let Some((_, object)) = value_of(&["-o"]) {
                command.output = Some(object.into());
            } else if let Some((_, triple)) = value_of(&["--target=", "-target"]) {
                command.triple = Some(triple.to_string_lossy().into_owned());
            } else {
                command.add_switch(&word.to_string_lossy(), is_fortran);
            }
        }
        if is_fortran {
            command.flags.extend(["-I".into(), directory.into()]);
        }
        command
    }

    /// gcc's programs have their target in their name, and `f95` is usually a link to one of them.
    fn recognize(&mut self, program: &Path, is_fortran: bool) {
        let real = which::which(program).ok().and_then(|it| it.canonicalize().ok());
        let name =
            real.as_deref().unwrap_or(program).file_name().unwrap_or_default().to_string_lossy();
        let prefix =
            ["-gfortran", "-gcc", "-g++"].iter().find_map(|it| Some(name.split_once(it)?.0));
        if let Some(triple) = prefix.filter(|it| it.parse::<Target>().is_ok()) {
            self.triple = Some(triple.to_owned());
        }
        if is_fortran && name.contains("gfortran") {
            self.flags.extend(GFORTRAN_MACROS.split(' ').map(OsString::from));
        }
    }

    fn add_switch(&mut self, word: &str, is_fortran: bool) {
        let is_among = |starts: &str| starts.split_whitespace().any(|it| word.starts_with(it));
        if word == "-m32" && cfg!(all(target_arch = "x86_64", target_os = "linux")) {
            self.triple = Some("i686-linux-gnu".to_owned());
        } else if FOR_BOTH.contains(&word) || is_among(if is_fortran { FOR_FORTRAN } else { FOR_C })
        {
            self.flags.push(word.into());
        } else if is_fortran && is_among(OBSTACLES) {
            self.obstacle = Some(format!("firabi cannot follow its flag {word}"));
        } else if let Some((_, ours)) = SYNONYMS.iter().find(|it| is_fortran && it.0 == word) {
            self.flags.extend(ours.split(' ').map(OsString::from));
        }
    }
}
