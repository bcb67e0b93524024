//! What an instrumented program links. flang's driver refuses most of the flags, so this does what
//! clang's would.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use super::super::invocation::{Input, Invocation};
use super::super::link::Linker;
use crate::flang::Flang;
use crate::process::Failure;

const PROFILE_LIBRARY: &str = "libclang_rt.profile";

/// Call it before any input is added: a sanitizer's `malloc` must come before every other.
pub(in crate::commands::fc) fn add_libraries(
    invocation: &Invocation,
    flang: &Flang,
    linker: &mut Linker,
) -> Result<(), Failure> {
    let flags = &invocation.instrumentation;
    let counts = flags.coverage || flags.profile_folder.is_some();
    if invocation.without_runtime || !(counts || flags.gprof || flags.has_sanitizer()) {
        return Ok(());
    }
    let has = |flag: &str| linker_flags(invocation).any(|it| it == flag);
    let files = UsualFiles::ask(invocation, flang)?;
    if flags.has_sanitizer() && has("-static") {
        return Err(Failure::message("-fsanitize cannot be combined with -static"));
    }
    // A shared library uses the sanitizer of the program that loads it.
    if flags.addresses {
        add_whole(linker, &files.library("asan_static")?);
    }
    if flags.has_sanitizer() && !has("-shared") {
        let name = if flags.addresses {
            "asan"
        } else if flags.threads {
            "tsan"
        } else {
            "lsan"
        };
        add_whole(linker, &files.library(name)?);
        add_words(linker, ["--export-dynamic", "--push-state", "--no-as-needed"]);
        add_words(linker, ["-lpthread", "-lrt", "-lm", "-ldl", "-lresolv"]);
        // Archer tells the sanitizer how OpenMP's threads wait for each other.
        if flags.threads && invocation.openmp.is_on {
            let archer = files.in_folders("libarcher.so", "libomp-22-dev")?;
            linker.add_file(&archer);
            add_words(linker, [Path::new("-rpath"), archer.parent().unwrap_or(&archer)]);
        }
        add_words(linker, ["--pop-state"]);
    }
    if flags.profile_folder.is_some() {
        files.library("profile")?;
        linker.add_flags(["-fprofile-generate".into()]);
    } else if flags.coverage {
        // The objects that need it come later.
        add_words(linker, ["-u", "llvm_gcov_init"]);
        linker.add_file(&files.library("profile")?);
    }
    if flags.gprof && !has("-shared") {
        // The driver takes its start-up file from this folder first.
        let (start, folder) = (files.gprof_start()?, linker.scratch_file(Path::new("start")));
        let fill = || {
            std::fs::create_dir(&folder)?;
            ["crt1.o", "Scrt1.o"]
                .iter()
                .try_for_each(|it| std::fs::copy(&start, folder.join(it)).map(drop))
        };
        fill().map_err(Failure::io("write", &folder))?;
        linker.add_flags(["-B".into(), folder.into()]);
    }
    Ok(())
}

fn linker_flags(invocation: &Invocation) -> impl Iterator<Item = &OsString> {
    invocation.inputs.iter().filter_map(|input| match input {
        Input::LinkerFlag(word) => Some(word),
        _ => None,
    })
}

fn add_words(linker: &mut Linker, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
    for word in words {
        linker.add_flags(["-Xlinker".into(), word.as_ref().to_owned()]);
    }
}

fn add_whole(linker: &mut Linker, archive: &Path) {
    add_words(linker, [Path::new("--whole-archive"), archive, Path::new("--no-whole-archive")]);
}

/// The words of flang's own link line. What we need lies beside the files that it names.
struct UsualFiles(Vec<PathBuf>);

impl UsualFiles {
    fn ask(invocation: &Invocation, flang: &Flang) -> Result<Self, Failure> {
        let mut arguments = invocation.target_flags.clone();
        arguments.extend(linker_flags(invocation).cloned());
        arguments.extend(["-fprofile-generate".into(), "-lm".into()]);
        let answer = flang.plan(&arguments)?.stderr;
        let job = answer.split(|&byte| byte == b'\n').rfind(|line| line.starts_with(b" \""));
        let words = job.and_then(shlex::bytes::split).ok_or_else(|| {
            Failure::message(format!(
                "flang cannot link this:\n{}",
                String::from_utf8_lossy(&answer)
            ))
        })?;
        Ok(Self(words.into_iter().map(|word| OsString::from_vec(word).into()).collect()))
    }

    /// One of compiler-rt's libraries. Their names end in the architecture on some systems.
    fn library(&self, name: &str) -> Result<PathBuf, Failure> {
        let name = format!("libclang_rt.{name}");
        let found = self.0.iter().find_map(|path| {
            let ending = path.file_name()?.to_str()?.strip_prefix(PROFILE_LIBRARY)?;
            Some(path.with_file_name(format!("{name}{ending}")))
        });
        existing(found, &name, "libclang-rt-22-dev")
    }

    fn gprof_start(&self) -> Result<PathBuf, Failure> {
        let usual = self.0.iter().find(|path| path.ends_with("crti.o"));
        existing(usual.map(|it| it.with_file_name("gcrt1.o")), "gcrt1.o", "libc6-dev")
    }

    fn in_folders(&self, name: &str, package: &str) -> Result<PathBuf, Failure> {
        let folders = self.0.iter().filter_map(|word| word.to_str()?.strip_prefix("-L"));
        existing(folders.map(|it| Path::new(it).join(name)).find(|it| it.is_file()), name, package)
    }
}

fn existing(path: Option<PathBuf>, name: &str, package: &str) -> Result<PathBuf, Failure> {
    path.filter(|path| path.is_file()).ok_or_else(|| {
        Failure::message(format!(
            "cannot find {name} for this target (on Debian and Ubuntu: apt-get install {package})"
        ))
    })
}
