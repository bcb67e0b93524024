//! What a `firabi-fc` command line asks for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use firabi_abi::{Arch, Target, TargetOptions};

use super::dependencies::DependencyFlags;
use super::floating_point::FloatingPoint;
use super::instrumentation::InstrumentationFlags;
use super::openmp::OpenMp;
use super::warnings::WarningFlags;
use crate::commands::{Destination, Reporter, is_standard_stream};
use crate::flang::Echo;
use crate::process::Failure;
use crate::{Emit, Options};

#[derive(Debug, Default)]
pub(super) struct Invocation {
    /// A query such as `--version`, which is answered instead of compiling.
    pub question: Option<Question>,
    pub stage: Stage,
    pub emit_llvm: bool,
    pub output: Option<PathBuf>,
    /// Files and linker flags. The linker cares about their order.
    pub inputs: Vec<Input>,
    /// From `-x`, for the files that follow it.
    pub language: Option<Language>,

    /// Arguments that are passed to the front end unchanged.
    pub front_end: Vec<OsString>,
    /// Whether the front end's messages are coloured. `None` colours them only on a terminal.
    pub color: Option<bool>,
    pub fixed_line_length: Option<OsString>,
    /// From `-isystem`.
    pub late_folders: Vec<OsString>,
    pub floating_point: FloatingPoint,
    pub openmp: OpenMp,
    pub instrumentation: InstrumentationFlags,
    /// From `-fsanitize=undefined`.
    pub sanitizes_undefined: bool,
    /// From `--target`.
    pub triple: Option<String>,
    /// The flags that choose the target, its CPU and its features.
    pub target_flags: Vec<OsString>,

    /// A flag that only x86 has.
    pub x86_flag: Option<String>,

    pub options: Options,
    pub optimizes_for_debugging: bool,
    pub allows_recursion: bool,
    pub allows_large_literals: bool,
    /// From `-fmax-stack-var-size=0`.
    pub has_no_stack_variables: bool,
    pub aligns_doubles: bool,
    /// Whether `-fveclib` names libmvec.
    pub vector_library: Option<bool>,
    /// From `-ffat-lto-objects`.
    pub wants_machine_code: bool,
    pub llvm_options: Vec<String>,
    /// The arguments of `-Xfirabi`.
    pub compile_step: Vec<OsString>,
    pub keep_fir: Option<KeepFir>,
    /// The link leaves out the standard libraries.
    pub without_runtime: bool,

    pub reporter: Reporter,
    pub echo: Echo,
    pub quiet: bool,
    pub warnings: WarningFlags,
    pub dependencies: DependencyFlags,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Question {
    Help,
    Version,
    SearchFolders,
    ForFlang(OsString),
}

/// Where to stop. Of several flags, the one that stops first wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Preprocess,
    CheckSyntax,
    Assembly,
    Object,
    #[default]
    Link,
}

#[derive(Debug)]
pub(super) enum Input {
    Source(Source),
    LinkerFile(PathBuf),
    LinkerFlag(OsString),
}

#[derive(Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub language: Language,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    /// The file's extension decides the source form, and whether it is preprocessed.
    Fortran,
    /// Preprocessed whatever its name.
    FortranWithCpp,
    Fixed,
    FixedWithCpp,
    Cuda,
    Fir,
}

/// Where `-save-temps` puts the FIR.
#[derive(Clone, Copy, Debug)]
pub(super) enum KeepFir {
    InCurrentFolder,
    BesideOutput,
}

impl Invocation {
    pub fn stop_after(&mut self, stage: Stage) {
        self.stage = self.stage.min(stage);
    }

    pub fn add_linker_flag(&mut self, word: impl Into<OsString>) {
        self.inputs.push(Input::LinkerFlag(word.into()));
    }

    pub fn add_function_attribute(&mut self, name: &str, value: &str) {
        let attributes = &mut self.options.codegen.function_attributes;
        attributes.retain(|(other, _)| other != name);
        attributes.push((name.to_owned(), value.to_owned()));
    }

    /// Turns one of LLVM's Boolean options on or off. The last setting wins.
    pub fn switch_llvm_option(&mut self, name: &str, on: bool) {
        self.llvm_options.push(format!("-{name}={on}"));
    }

    /// The last front-end flag that is one of `flags`.
    pub fn last_front_end_flag(&self, flags: &[&str]) -> Option<&OsStr> {
        let mut words = self.front_end.iter().rev().map(OsString::as_os_str);
        words.find(|word| flags.iter().any(|flag| word == flag))
    }

    /// Where the front end looks for modules, in order.
    pub fn module_folders(&self) -> Vec<PathBuf> {
        let after = |flag: &'static str| {
            self.front_end
                .windows(2)
                .filter(move |it| it[0] == flag)
                .map(|it| PathBuf::from(&it[1]))
        };
        [PathBuf::new()].into_iter().chain(after("-I")).chain(after("-module-dir")).collect()
    }

    /// The platform, without the choice of CPU.
    pub fn target(&self) -> Result<Target, Failure> {
        let triple = self.triple.clone().unwrap_or_else(crate::llvm::backend::host_triple);
        let mut chosen = TargetOptions::default();
        chosen.float_abi = self.options.codegen.float_abi;
        Target::new(&triple, &chosen).map_err(|error| Failure::message(error.to_string()))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(Source { path, .. }) | Input::LinkerFile(path) => Some(path.as_path()),
            Input::LinkerFlag(_) => None,
        })
    }

    /// What `-o` names, or else `default`.
    pub fn destination(&self, default: &Path) -> Result<Destination, Failure> {
        Destination::new(
            self.output.as_deref().unwrap_or(default),
            &self.files().collect::<Vec<_>>(),
        )
    }

    /// The kind of output that each source is compiled to.
    pub fn emit(&self) -> Emit {
        match (self.stage, self.emit_llvm || self.options.codegen.lto) {
            (Stage::Assembly, true) => Emit::LlvmIr,
            (Stage::Assembly, false) => Emit::Assembly,
            (_, true) => Emit::Bitcode,
            (_, false) => Emit::Object,
        }
    }

    /// With `-flto` but no `-emit-llvm`, the output has the extension of an object or of assembly,
    /// although it holds LLVM IR.
    pub fn output_extension(&self) -> &'static str {
        match self.stage {
            _ if self.emit_llvm => self.emit(),
            Stage::Assembly => Emit::Assembly,
            _ => Emit::Object,
        }
        .extension()
    }

    /// The compilation flags that the link needs too.
    pub fn link_settings(&self) -> Vec<OsString> {
        let codegen = &self.options.codegen;
        let mut flags = self.target_flags.clone();
        // This one links in start-up code that flushes denormal numbers to zero.
        flags.extend(self.floating_point.is_fast_math().then(|| "-ffast-math".into()));
        flags.extend(self.openmp.is_on.then(|| "-fopenmp".into()));
        if codegen.lto {
            flags.push("-flto".into());
            // Given no level, the linker optimises at level 2.
            let level = self.options.opt_level.number();
            flags.extend((level > 0).then(|| format!("-O{level}").into()));
            flags.extend(codegen.vectorizes_guarded_calls.then(|| "-fveclib=libmvec".into()));
            for option in &self.llvm_options {
                flags.extend(["-Xlinker".into(), format!("-plugin-opt={option}").into()]);
            }
        }
        flags
    }

    /// Refuses missing inputs, and combinations of flags and inputs that make no sense.
    pub fn check(&self) -> Result<(), Failure> {
        let refuse = |why: &str| Err(Failure::message(why));
        if let Some(missing) = self.files().find(|file| !is_standard_stream(file) && !file.exists())
        {
            return refuse(&format!("no such file or directory: '{}'", missing.display()));
        }
        let sources = self.sources().count();
        self.instrumentation.check(&self.target()?, sources > 0)?;
        let target = self.target()?;
        if let Some(flag) =
            self.x86_flag.as_ref().filter(|_| !matches!(target.arch(), Arch::X86_64 | Arch::X86))
        {
            return refuse(&format!("'{flag}' is for x86, not {target}"));
        }
        if self.aligns_doubles && target.arch() == Arch::X86 {
            return refuse(
                "'-malign-double' is not supported: data has the platform's layout. Leave the flag out in every file",
            );
        }
        if self.dependencies.file.is_some() && sources > 1 {
            return refuse("-MF names one file, and there are several sources");
        }
        if self.inputs.is_empty() || (self.stage != Stage::Link && self.files().next().is_none()) {
            return refuse("no input files");
        }
        if let (Err(why), 1..) = (self.openmp.check(), sources) {
            return refuse(why);
        }
        match self.stage {
            Stage::Link if self.emit_llvm => refuse("-emit-llvm needs -c or -S"),
            Stage::Preprocess | Stage::Assembly | Stage::Object
                if self.output.is_some() && sources > 1 =>
            {
                refuse("cannot specify -o when generating multiple output files")
            }
            _ => Ok(()),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for input in &self.inputs {
            if let (Input::LinkerFile(path), true) = (input, self.stage != Stage::Link) {
                warnings.push(format!(
                    "'{}' is unused: it is not Fortran, and nothing is linked",
                    path.display()
                ));
            }
        }
        warnings
    }
}
