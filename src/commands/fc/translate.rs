//! Compiles one source: first flang's front end, then firabi.

use std::path::Path;
use std::time::Instant;

use firabi_ir::StreamParser;

use super::front_end::FrontEnd;
use super::invocation::{Invocation, KeepFir, Language, Source};
use crate::commands::{Destination, read_input};
use crate::compile::compile_stream;
use crate::flang::Echo;
use crate::flang::cross::folded_constants;
use crate::flang::plugin::Product;
use crate::process::Failure;
use crate::timings::Timings;
use crate::{Error, Options, Remarks, Warnings};

pub(super) struct Translator<'a> {
    front_end: &'a FrontEnd<'a>,
    invocation: &'a Invocation,
}

impl<'a> Translator<'a> {
    pub fn new(front_end: &'a FrontEnd<'a>, invocation: &'a Invocation) -> Self {
        Self { front_end, invocation }
    }

    /// The output for `source`, or `None` under `-###`, which only prints commands.
    pub fn translate(&self, source: &Source) -> Result<Option<Vec<u8>>, Failure> {
        let (mut timings, options) = (Timings::default(), self.options(source));
        let start = Instant::now();
        let mut compile = |parser, fir: &[u8]| {
            timings.record("front-end", start.elapsed());
            self.check_and_keep(source, fir)?;
            Ok(compile_stream(parser, fir, &options, &mut timings))
        };
        let (fir, compiled): (_, Result<_, Failure>) = if source.language != Language::Fir {
            let Some(stream) = self.front_end.fir(source)? else { return Ok(None) };
            // With `-save-temps`, save the FIR before parsing it, so that it is there if firabi
            // crashes.
            stream.consume(self.invocation.keep_fir.is_none(), compile)?
        } else if self.invocation.echo != Echo::Only {
            let fir = read_input(&source.path)?;
            let compiled = compile(StreamParser::default(), &fir);
            (fir, compiled)
        } else {
            return Ok(None);
        };
        let compiled = compiled?.map_err(|error| self.report(error, source, &fir, &options))?;
        self.front_end.write_dependencies(source)?;
        let own_fir = (source.language == Language::Fir).then_some(&fir[..]);
        self.invocation.reporter.warnings(&options.warnings, &source.path, own_fir);
        let remarks = &self.invocation.instrumentation.remarks;
        remarks.print(&options, &source.path, self.invocation.quiet);
        self.invocation.reporter.remarks(&options, &source.path, &fir);
        self.invocation.reporter.timings(&timings);
        Ok(Some(compiled.bytes))
    }

    /// Checks the constants that the front end has folded, and saves the FIR under `-save-temps`.
    fn check_and_keep(&self, source: &Source, fir: &[u8]) -> Result<(), Failure> {
        if source.language == Language::Fir {
            return Ok(());
        }
        self.check_constants(source)?;
        let folder = match (self.invocation.keep_fir, &self.invocation.output) {
            (None, _) => return Ok(()),
            (Some(KeepFir::BesideOutput), Some(output)) => output.parent(),
            _ => None,
        };
        let path = folder.unwrap_or(Path::new("")).join(super::output_name(&source.path, "fir"));
        Destination::new(&path, &self.invocation.files().collect::<Vec<_>>())?.write(fir)
    }

    fn check_constants(&self, source: &Source) -> Result<(), Failure> {
        let target = self.invocation.target()?;
        if !folded_constants::differs_from_host(&target) {
            return Ok(());
        }
        if !source.path.is_file() {
            return Err(Failure::message(format!("a source for {target} must be a file")));
        }
        let text = String::from_utf8_lossy(&read_input(&source.path)?).into_owned();
        if !folded_constants::may_be_in(&text) {
            return Ok(());
        }
        let dump = self.front_end.again(Product::Dump, source)?;
        folded_constants::check((&source.path, &text), &String::from_utf8_lossy(&dump), &target)
            .map_err(|error| self.invocation.reporter.error_in_fortran(&error, &source.path))
    }

    fn options(&self, source: &Source) -> Options {
        let mut options = self.invocation.options.clone();
        options.source_name = source.path.to_string_lossy().into_owned();
        // Each source collects and reports its own warnings and remarks.
        options.warnings = Warnings::default();
        options.remarks = options.remarks.map(|_| Remarks::default());
        options.codegen.abi = options.codegen.abi.or(self.front_end.abi().map(str::to_owned));
        options.codegen.drops_unused_variables =
            options.codegen.debug_info == crate::options::DebugInfo::None;
        super::instrumentation::prepare(self.invocation, source, &mut options);
        // The front end records the target in its FIR, spelled in full.
        if source.language == Language::Fir {
            options.target = options.target.or_else(|| self.invocation.triple.clone());
        }
        options
    }

    fn report(&self, error: Error, source: &Source, fir: &[u8], options: &Options) -> Failure {
        let reporter = self.invocation.reporter;
        if source.language == Language::Fir {
            return reporter.error_in_fir(&error, &source.path, fir);
        }
        // Source positions slow every compilation down, so they are requested only after an error,
        // by running the front end again. A pipe cannot be read a second time.
        let lacks_position = matches!(&error, Error::Input(error) if error.fortran.is_none());
        let located = (lacks_position && source.path.is_file())
            .then(|| {
                crate::compile(&self.front_end.again(Product::Fir, source).ok()?, options).err()
            })
            .flatten();
        reporter.error_in_fortran(&located.unwrap_or(error), &source.path)
    }
}
