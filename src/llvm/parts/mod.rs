//! Compiles a large module in parallel: splits it into parts, takes each through LLVM, and merges
//! the outputs.
//!
//! Whether to split is decided before LLVM does any work, and an error in a part is the error of
//! the compilation. Two cases are found only later, and then the module is compiled again whole:
//! a part needs a type description that is local to another, or LLVM writes a valid output that the
//! merger does not support. [`Timings`] gets the reason whenever a large module is compiled whole.

mod merge;
pub(crate) mod partition;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use firabi_abi::Target;
use firabi_ir::{Module, Name};
use firabi_passes::Layouts;
use inkwell::context::Context;
use inkwell::module::Linkage;
use rayon::prelude::*;

use crate::llvm::backend::{self, Backend, debug_slots};
use crate::llvm::emit::{self, EmitOptions};
use crate::options::DebugInfo;
use crate::timings::Timings;
use crate::{Error, Options};
use partition::{Needs, Part, Partition};

/// What all parts are compiled with.
pub(crate) struct Job<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub options: &'a Options,
    pub emit_options: &'a EmitOptions,
}

/// One compiled part.
struct Output {
    bytes: Vec<u8>,
    /// The globals that other parts must define for this one, after optimisation.
    used: Vec<Name>,
    timings: Timings,
}

/// Why the parts gave no output.
#[derive(Debug)]
enum Stop {
    Failed(Error),
    /// The module must be compiled whole, for this reason.
    CannotSplit(String),
}

impl Job<'_> {
    /// Returns `None` if the caller must compile the module whole.
    pub fn compile_in_parts(&self, timings: &mut Timings) -> Result<Option<Vec<u8>>, Error> {
        let EmitOptions { optimize, debug_info, .. } = *self.emit_options;
        let needs = Needs { optimize, debug_info: debug_info != DebugInfo::None };
        if !partition::is_large(self.module, needs) {
            return Ok(None);
        }
        match self.split_and_compile(needs, timings) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::CannotSplit(reason)) => {
                timings.compiled_whole = Some(reason);
                Ok(None)
            }
        }
    }

    fn split_and_compile(&self, needs: Needs, timings: &mut Timings) -> Result<Vec<u8>, Stop> {
        let merge = merge::merger(self.target, self.options).map_err(Stop::CannotSplit)?;
        let layouts =
            Layouts::new(self.module, self.target).map_err(|error| Stop::Failed(error.into()))?;
        let partition = timings
            .measure("partition", || Partition::split(self.module, &layouts, needs))
            .map_err(Stop::CannotSplit)?;

        let start = Instant::now();
        let outputs = self.compile_all(&partition);
        let outputs =
            outputs.inspect_err(|_| timings.record("discarded-parts", start.elapsed()))?;
        timings.record_parallel(outputs.iter().map(|output| &output.timings), start.elapsed());

        let outputs: Vec<_> = outputs.into_iter().map(|output| output.bytes).collect();
        timings.measure("join", || merge(&outputs))
    }

    /// The outputs of the code parts in order, then that of the data part.
    ///
    /// If several parts fail, the first in the module's order counts. A failure cancels only later
    /// parts, so the error does not depend on the number of threads.
    fn compile_all(&self, partition: &Partition) -> Result<Vec<Output>, Stop> {
        let mut parts = partition.code();
        // Each free thread takes the heaviest part that is left, so that all finish together.
        parts.sort_by_key(|part| Reverse(part.weight));
        let first_failed = AtomicUsize::new(usize::MAX);
        let is_wanted = |part: &&Part| part.number < first_failed.load(Ordering::Relaxed);
        let compile = |part: &Part| {
            let output = self.compile(part);
            if output.is_err() {
                first_failed.fetch_min(part.number, Ordering::Relaxed);
            }
            (part.number, output)
        };
        let mut results: Vec<_> =
            parts.iter().par_bridge().filter(is_wanted).map(compile).collect();
        results.sort_by_key(|(number, _)| *number);
        let mut outputs: Vec<_> =
            results.into_iter().map(|(_, output)| output).collect::<Result<_, _>>()?;

        let data = partition.data(outputs.iter().flat_map(|output| &output.used).copied());
        outputs.push(self.compile(&data)?);
        Ok(outputs)
    }

    fn compile(&self, part: &Part) -> Result<Output, Stop> {
        let mut timings = Timings::default();
        let backend = Backend::for_part(self.target, self.options).map_err(Stop::Failed)?;
        let context = Context::create();
        let lower =
            || emit::lower_part(self.module, part, &context, self.target, self.emit_options);
        let lowered = timings.measure("emit", lower).map_err(|error| match part.missed() {
            Some(name) => {
                Stop::CannotSplit(format!("`{name}` is local to one part, and another needs it"))
            }
            None => Stop::Failed(error.into()),
        })?;
        // LLVM would number these from 0 in every part.
        for (at, global) in lowered.get_globals().filter(|it| it.get_name().is_empty()).enumerate()
        {
            global.set_name(&format!(".constant.{}.{at}", part.number));
        }
        for copy in part.debug_copies().filter_map(|name| lowered.get_global(name.as_str())) {
            // From a definition, LLVM would take the size of a COMMON block to be final.
            backend::make_declaration(copy);
            // The optimiser would drop it once unused, and the addresses of its variables with it.
            debug_slots::keep_whole(&lowered, copy);
        }
        let bytes = backend.finish(&lowered, &mut timings).map_err(Stop::Failed)?;
        let used = lowered
            .get_globals()
            .filter(|it| it.is_declaration() || it.get_linkage() == Linkage::AvailableExternally)
            .map(|global| Name::new(&global.get_name().to_string_lossy()))
            .collect();
        Ok(Output { bytes, used, timings })
    }
}
