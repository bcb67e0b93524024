//! Builds the `flang -fc1` command line, and runs the front end's actions.

use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;

use firabi_abi::Target;
use firabi_passes::Check;

use super::dependencies;
use super::invocation::{Invocation, Language, Source};
use crate::OptLevel;
use crate::commands::read_input;
use crate::flang::Flang;
use crate::flang::cross::folded_constants;
use crate::flang::plugin::{Plugin, Product};
use crate::flang::running::{Ended, Running};
use crate::flang::{Echo, modules, preprocessed, target_flags};
use crate::options::DebugInfo;
use crate::process::{Failure, Scratch, print_error_stream, program_name};

/// Prints each operation's source position in the FIR. That can nearly double the text.
const SOURCE_POSITIONS: [&str; 4] =
    ["-mmlir", "--mlir-print-debuginfo", "-mmlir", "--mlir-print-local-scope"];

/// Saves flang's printer two walks over the module, which has just been verified.
const QUICK_PRINTING: [&str; 4] =
    ["-mmlir", "--mlir-print-assume-verified", "-mmlir", "--mlir-print-local-scope"];

const MARKING_BOUNDS: [&str; 2] = ["-mllvm", "-firabi-bounds"];

/// What `compiler_options()` returns. flang's own default would name our temporary files.
const OPTIONS_VARIABLE: &str = "FLANG_COMPILER_OPTIONS_STRING";
/// The system limits the length of each variable.
const LONGEST_OPTIONS: usize = 32 << 10;

/// Only a source with one of these words can have a statement that must report its line when an
/// allocation fails.
const ALLOCATING_WORDS: [&str; 4] = ["allocat", "include", "repeat", "spread"];

/// Without the plug-in, flang's optimiser gets these intrinsics wrong for some arrays.
const SHIFTING_WORDS: [&str; 3] = ["cshift", "eoshift", "include"];

/// Assumed for a pipe, which can be read only once.
fn may_mention(source: &Source, words: &[&str]) -> bool {
    let text = source.path.is_file().then(|| std::fs::read(&source.path).ok()).flatten();
    text.is_none_or(|mut text| {
        // Fixed form ignores blanks.
        text.retain(|&byte| byte != b' ');
        text.make_ascii_lowercase();
        words.iter().any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
    })
}

pub(super) struct FrontEnd<'a> {
    flang: &'a Flang,
    invocation: &'a Invocation,
    target: Target,
    /// The flags that every source and action shares.
    flags: Vec<OsString>,
    /// The plug-in, or why there is none. Only a Fortran source needs it.
    plugin: OnceLock<Result<Plugin, String>>,
    /// Why flang could not load it.
    rejection: OnceLock<String>,
    /// Where the plug-in lists the files of the latest source, under `-MD`.
    file_list: Option<Scratch>,
    /// Where flang runs, if not in our own folder.
    pub folder: Option<&'a Path>,
}

impl<'a> FrontEnd<'a> {
    pub fn new(flang: &'a Flang, invocation: &'a Invocation) -> Result<Self, Failure> {
        let (mut flags, target) = (Vec::new(), invocation.target()?);
        if invocation.sources().any(|source| source.language != Language::Fir) {
            flags = target_flags::for_front_end(&invocation.target_flags, &target, flang)?;
        }

        flags.extend(invocation.front_end.iter().cloned());
        flags.extend(invocation.floating_point.front_end_flags());
        flags.extend(invocation.openmp.front_end_flags());

        let (level, codegen) = (invocation.options.opt_level, &invocation.options.codegen);
        // From -O1 on, the front end inlines many array operations before it prints FIR.
        flags.extend((level > OptLevel::O0).then(|| format!("-O{}", level.number()).into()));
        let color = invocation.color.unwrap_or_else(|| std::io::stderr().is_terminal());
        let switches = [
            (color, "-fcolor-diagnostics"),
            (invocation.options.codegen.wraps_integers, "-fwrapv"),
            (codegen.stack_arrays, "-fstack-arrays"),
            (codegen.debug_info == DebugInfo::Full, "-debug-info-kind=standalone"),
            (codegen.debug_info == DebugInfo::LineTables, "-debug-info-kind=line-tables-only"),
        ];
        flags.extend(switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.into()));
        let (plugin, rejection) = (OnceLock::new(), OnceLock::new());
        let file_list = invocation.dependencies.are_wanted().then(Scratch::folder).transpose()?;
        Ok(Self { flang, invocation, target, flags, plugin, rejection, file_list, folder: None })
    }

    /// The calling convention that flang's driver chose, which the FIR does not record.
    pub fn abi(&self) -> Option<&str> {
        self.flags.iter().find_map(|flag| flag.to_str()?.strip_prefix("-mabi="))
    }

    /// Starts generating FIR. This and the other actions return `None` under `-###`, which only
    /// prints commands.
    pub fn fir(&self, source: &Source) -> Result<Option<Running<'_>>, Failure> {
        let options = &self.invocation.options;
        let positions = options.codegen.debug_info != DebugInfo::None
            || options.remarks.is_some()
            || options.codegen.checks.can_fail()
            || may_mention(source, &ALLOCATING_WORDS);
        self.start(
            Product::Fir,
            if positions { &SOURCE_POSITIONS } else { &QUICK_PRINTING },
            source,
        )
    }

    /// Runs to the end, with source positions, and shows no messages.
    pub fn quietly(&self, product: Product, source: &Source) -> Result<Option<Ended>, Failure> {
        self.start(product, &SOURCE_POSITIONS, source)?.map(Running::end).transpose()
    }

    /// What the front end prints for a source that has been compiled, so its warnings have been shown.
    pub fn again(&self, product: Product, source: &Source) -> Result<Vec<u8>, Failure> {
        let Some(ended) = self.quietly(product, source)? else { return Ok(Vec::new()) };
        self.flang.judge(ended.status).map(|()| ended.output)
    }

    pub fn check_syntax(&self, source: &Source) -> Result<(), Failure> {
        self.start(Product::Nothing, &[], source)?.map_or(Ok(()), |it| it.finish().map(drop))
    }

    fn file_list(&self) -> Option<PathBuf> {
        self.file_list.as_ref().map(|folder| folder.path().join("files"))
    }

    /// Writes the rule for make, if one is wanted. Call it when the front end has finished with `source`.
    pub fn write_dependencies(&self, source: &Source) -> Result<(), Failure> {
        let Some(list) = self.file_list().filter(|_| self.flang.echo != Echo::Only) else {
            return Ok(());
        };
        let mut files = dependencies::Files::default();
        if let (Ok(plugin), false) = (self.plugin(), source.language == Language::Fir) {
            let intrinsic = self.flang.intrinsic_modules().and_then(|it| it.canonicalize()).ok();
            let is_intrinsic = |path: &Path| {
                let folder = path.parent().and_then(|it| it.canonicalize().ok());
                plugin.holds(path) || folder.is_some() && folder == intrinsic
            };
            for entry in read_input(&list)?.split(|&byte| byte == 0).filter(|it| !it.is_empty()) {
                let path = PathBuf::from(OsStr::from_bytes(&entry[1..]));
                match entry[0] {
                    b'>' => files.written.push(path),
                    _ => files.read.extend((!is_intrinsic(&path)).then_some(path)),
                }
            }
        }
        dependencies::write(self.invocation, source, &files)
    }

    /// A line that says which way into the front end is in use, as far as that is known yet.
    pub fn way(&self) -> String {
        match self.plugin() {
            Ok(_) => "Front end: flang with firabi's plug-in\n".into(),
            Err(why) => format!("Front end: flang without firabi's plug-in, because {why}\n"),
        }
    }

    /// The plug-in, or why it cannot be used.
    pub fn plugin(&self) -> Result<&Plugin, &str> {
        let plugin = self.plugin.get_or_init(|| {
            let votes = |it: &Source| {
                it.language == Language::Cuda && may_mention(it, &modules::VOTE_CALLS)
            };
            Plugin::new(self.flang, &self.target, self.invocation.sources().any(votes))
        });
        self.rejection.get().map_or(plugin.as_ref(), Err).map_err(String::as_str)
    }

    /// Trying the plug-in costs nothing where it works, unlike asking first.
    fn start(
        &self,
        product: Product,
        flags: &[&str],
        source: &Source,
    ) -> Result<Option<Running<'_>>, Failure> {
        let words = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
        if source.language == Language::Fir {
            return Err(needs_fortran(product.plain_action()[0], source));
        }
        let checks = &self.invocation.options.codegen.checks;
        let why = match self.plugin() {
            Err(why) => why,
            Ok(plugin) => {
                let marks = if checks.has(Check::Bounds) { &MARKING_BOUNDS[..] } else { &[] };
                let mut action = [plugin.action(product), words(marks), words(flags)].concat();
                if self.invocation.allows_large_literals {
                    action.extend(words(&["-mllvm", "-firabi-check-literals"]));
                }
                if let Some(list) = self.file_list() {
                    action.extend([
                        "-mllvm".into(),
                        OsString::from_iter(["-firabi-dependencies=".as_ref(), list.as_os_str()]),
                    ]);
                }
                let Some(mut running) = self.run(action, source)? else { return Ok(None) };
                if running.is_greeted() {
                    self.show_way();
                    return Ok(Some(running));
                }
                let messages = String::from_utf8_lossy(&running.end()?.messages).into_owned();
                let complaint = messages.lines().next().unwrap_or("it said nothing");
                self.rejection.get_or_init(|| format!("flang did not load it ({complaint})"))
            }
        };
        self.show_way();
        let target = &self.target;
        if modules::must_be_adapted(target) || folded_constants::differs_from_host(target) {
            let message =
                format!("Fortran for {target} needs firabi's plug-in, which is off because {why}");
            return Err(Failure::Message(message));
        }
        let needs = [
            // flang's own lowering has races in nested tasks, and in `workshare`.
            (self.invocation.openmp.is_on, "-fopenmp"),
            (checks.has(Check::Bounds), "-fcheck=bounds"),
            (checks.has(Check::Recursion), "-fcheck=recursion"),
            (self.invocation.allows_large_literals, "-fno-range-check"),
        ];
        let needed = needs.iter().find(|it| it.0 && product != Product::Nothing).map(|it| it.1);
        if let Some(flag) = needed.or(self.file_list.as_ref().map(|_| "-MD")) {
            return Err(Failure::message(format!(
                "{flag} needs firabi's plug-in, which is off because {why}"
            )));
        }
        let level = if may_mention(source, &SHIFTING_WORDS) { &["-O0"][..] } else { &[] };
        let mut running =
            self.run(words(&[product.plain_action(), flags, level].concat()), source)?;
        if let Some(running) = &mut running {
            let name = program_name();
            running.note = Some(format!(
                "{name}: note: real(16) needs firabi's plug-in, which is off because {why}\n"
            ));
        }
        Ok(running)
    }

    fn show_way(&self) {
        if self.flang.echo == Echo::AndRun {
            print_error_stream(format_args!("{}", self.way()));
        }
    }

    fn run(&self, action: Vec<OsString>, source: &Source) -> Result<Option<Running<'_>>, Failure> {
        let Some(mut command) = self.flang.command(self.command_line(action, source)) else {
            return Ok(None);
        };
        let options = self.flags.join(" ".as_ref()).display().to_string();
        command.env(OPTIONS_VARIABLE, &options[..options.floor_char_boundary(LONGEST_OPTIONS)]);
        if let Some(folder) = self.folder {
            command.current_dir(folder).stdin(Stdio::null());
        }
        let mut running = Running::start(self.flang, &mut command)?;
        running.reads_openmp = self.invocation.openmp.is_parsed();
        running.module_folders = self.invocation.module_folders();
        Ok(Some(running))
    }

    pub fn preprocess(&self, source: &Source) -> Result<Option<Vec<u8>>, Failure> {
        if source.language == Language::Fir {
            return Err(needs_fortran("-E", source));
        }
        let running = self.run(["-E", "-o", "-"].map(OsString::from).into(), source)?;
        let text = running.map(Running::finish).transpose()?;
        let text = text.map(|text| preprocessed::unindent_markers(&text));
        let text = text.map(|text| preprocessed::keep_module_names_whole(&text));
        let escapes = self.invocation.last_front_end_flag(&["-fbackslash", "-fno-backslash"]);
        if escapes.is_some_and(|flag| flag == "-fbackslash") {
            return Ok(text);
        }
        Ok(text.map(|text| preprocessed::undo_backslash_doubling(&text)))
    }

    fn command_line(&self, action: Vec<OsString>, source: &Source) -> Vec<OsString> {
        let language = match source.language {
            Language::Fortran | Language::Fixed | Language::Fir => "f95",
            Language::FortranWithCpp | Language::FixedWithCpp => "f95-cpp-input",
            Language::Cuda => "cuda",
        };
        let mut words = vec![OsString::from("-fc1"), "-D".into(), "__firabi__=1".into()];
        words.extend(self.flags.iter().cloned());
        words.extend(
            matches!(source.language, Language::Fixed | Language::FixedWithCpp)
                .then(|| "-ffixed-form".into()),
        );
        if let Some(columns) = &self.invocation.fixed_line_length
            && !preprocessed::is_from_flang(&source.path)
        {
            words.push(format!("-ffixed-line-length={}", columns.display()).into());
        }
        // For `omp_lib.h`. flang seeks only intrinsic modules there, if the folder is spelled its way.
        if self.invocation.openmp.is_on
            && let Ok(folder) = self.flang.intrinsic_modules()
        {
            words.extend(["-I".into(), folder.join("").into()]);
        }
        words.extend(action);
        words.extend(["-x".into(), language.into(), source.path.clone().into()]);
        words
    }
}

fn needs_fortran(action: &str, source: &Source) -> Failure {
    Failure::message(format!("{action} needs Fortran, and '{}' is FIR", source.path.display()))
}
