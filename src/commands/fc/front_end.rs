//! Builds the `flang -fc1` command line, and runs the front end's actions.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::{Command, Stdio};

use super::invocation::{Invocation, Language, Source};
use crate::OptLevel;
use crate::flang::Flang;
use crate::flang::fir_stream::FirStream;
use crate::flang::{preprocessed, target_flags};
use crate::options::DebugInfo;
use crate::process::Failure;

/// Prints each operation's source position in the FIR. That can nearly double the text.
pub(super) const SOURCE_POSITIONS: [&str; 4] =
    ["-mmlir", "--mlir-print-debuginfo", "-mmlir", "--mlir-print-local-scope"];

/// Saves flang's printer two walks over the module, which has just been verified.
const QUICK_PRINTING: [&str; 4] =
    ["-mmlir", "--mlir-print-assume-verified", "-mmlir", "--mlir-print-local-scope"];

/// Only a source with one of these words can have a statement that must report its line when an
/// allocation fails.
const ALLOCATING_WORDS: [&str; 4] = ["allocat", "include", "repeat", "spread"];

/// Whether the compiled program's error messages need source positions. Assumed for a pipe, which
/// can be read only once.
fn may_fail_to_allocate(source: &Source) -> bool {
    let text = source.path.is_file().then(|| std::fs::read(&source.path).ok()).flatten();
    text.is_none_or(|mut text| {
        // Fixed form ignores blanks.
        text.retain(|&byte| byte != b' ');
        text.make_ascii_lowercase();
        ALLOCATING_WORDS.iter().any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
    })
}

pub(super) struct FrontEnd<'a> {
    flang: Flang,
    invocation: &'a Invocation,
    /// The flags that every source and action shares.
    flags: Vec<OsString>,
}

impl<'a> FrontEnd<'a> {
    pub fn new(flang: &Flang, invocation: &'a Invocation) -> Result<Self, Failure> {
        let (mut flags, target) = (Vec::new(), invocation.target()?);
        if invocation.sources().any(|source| source.language != Language::Fir) {
            flags = target_flags::for_front_end(&invocation.target_flags, &target, flang)?;
        }
        let flang = flang.for_target(&target)?;
        flags.extend(invocation.front_end.iter().cloned());
        flags.extend(invocation.floating_point.front_end_flags());

        let (level, codegen) = (invocation.options.opt_level, &invocation.options.codegen);
        // From -O1 on, the front end inlines many array operations before it prints FIR.
        flags.extend((level > OptLevel::O0).then(|| format!("-O{}", level.number()).into()));
        let color = invocation.color.unwrap_or_else(|| std::io::stderr().is_terminal());
        let switches = [
            (color, "-fcolor-diagnostics"),
            (invocation.wrap_integers, "-fwrapv"),
            (codegen.stack_arrays, "-fstack-arrays"),
            (codegen.debug_info == DebugInfo::Full, "-debug-info-kind=standalone"),
            (codegen.debug_info == DebugInfo::LineTables, "-debug-info-kind=line-tables-only"),
        ];
        flags.extend(switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.into()));
        Ok(Self { flang, invocation, flags })
    }

    /// The calling convention that flang's driver chose, which the FIR does not record.
    pub fn abi(&self) -> Option<&str> {
        self.flags.iter().find_map(|flag| flag.to_str()?.strip_prefix("-mabi="))
    }

    /// Starts generating FIR. This and the other actions return `None` under `-###`, which only
    /// prints commands.
    pub fn fir(&self, source: &Source) -> Result<Option<FirStream<'_>>, Failure> {
        let options = &self.invocation.options;
        let positions = options.codegen.debug_info != DebugInfo::None
            || options.remarks.is_some()
            || may_fail_to_allocate(source);
        let child = self.flang.start(self.emit_fir(source, positions)?)?;
        Ok(child.map(|child| FirStream::new(&self.flang, child)))
    }

    /// Generates the FIR again, with source positions. Warnings are suppressed, since the user has
    /// seen them.
    pub fn fir_with_positions(&self, source: &Source) -> Option<Vec<u8>> {
        self.flang.output(self.emit_fir(source, true).ok()?, Stdio::null()).ok().flatten()
    }

    /// The parse tree and the symbols, for a source that has been compiled.
    pub fn dump(&self, source: &Source) -> Result<Option<Vec<u8>>, Failure> {
        self.flang.output(self.command_line(&["-fdebug-dump-all"], source)?, Stdio::null())
    }

    pub fn check_syntax(&self, source: &Source) -> Result<(), Failure> {
        self.flang.run(self.command_line(&["-fsyntax-only"], source)?)
    }

    pub fn preprocess(&self, source: &Source) -> Result<Option<Vec<u8>>, Failure> {
        let text =
            self.flang.output(self.command_line(&["-E", "-o", "-"], source)?, Stdio::inherit())?;
        let escapes = self.invocation.last_front_end_flag(&["-fbackslash", "-fno-backslash"]);
        if escapes.is_some_and(|flag| flag == "-fbackslash") {
            return Ok(text);
        }
        Ok(text.map(|text| preprocessed::undo_backslash_doubling(&text)))
    }

    /// The `-fc1` command, for a caller that runs flang itself.
    pub fn command(&self, action: &[&str], source: &Source) -> Result<Command, Failure> {
        let mut command = Command::new(&self.flang.path);
        command.args(self.command_line(action, source)?);
        Ok(command)
    }

    fn emit_fir(&self, source: &Source, positions: bool) -> Result<Vec<OsString>, Failure> {
        let mut action = vec!["-emit-fir", "-o", "-"];
        action.extend(if positions { SOURCE_POSITIONS } else { QUICK_PRINTING });
        self.command_line(&action, source)
    }

    fn command_line(&self, action: &[&str], source: &Source) -> Result<Vec<OsString>, Failure> {
        let language = match source.language {
            Language::Fortran => "f95",
            Language::FortranWithCpp => "f95-cpp-input",
            Language::Cuda => "cuda",
            Language::Fir => {
                let (action, file) = (action[0], source.path.display());
                return Err(Failure::message(format!(
                    "{action} needs Fortran, and '{file}' is FIR"
                )));
            }
        };
        let mut words = vec![OsString::from("-fc1")];
        words.extend(self.flags.iter().cloned());
        if let Some(columns) = &self.invocation.fixed_line_length
            && !preprocessed::is_from_flang(&source.path)
        {
            words.push(format!("-ffixed-line-length={}", columns.display()).into());
        }
        words.extend(action.iter().chain(&["-x", language]).map(OsString::from));
        words.push(source.path.clone().into());
        Ok(words)
    }
}
