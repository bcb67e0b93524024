//! Takes a large module through LLVM in parts, side by side, and joins what they give.

mod merge;
pub(crate) mod partition;

use std::cmp::Reverse;
use std::time::Instant;

use firabi_abi::Target;
use firabi_ir::{Module, Name};
use firabi_passes::Layouts;
use inkwell::context::Context;
use inkwell::module::Linkage;
use rayon::prelude::*;

use crate::Options;
use crate::llvm::backend::Backend;
use crate::llvm::emit::{self, EmitOptions};
use crate::options::DebugInfo;
use crate::timings::Timings;
use partition::{Needs, Part, Partition};

/// What all parts are compiled with.
pub(crate) struct Job<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub options: &'a Options,
    pub emit_options: &'a EmitOptions,
}

struct Output {
    number: usize,
    bytes: Vec<u8>,
    /// The globals that the part still expects of others after optimisation.
    used: Vec<Name>,
    timings: Timings,
}

impl Job<'_> {
    /// `None` leaves the module to be compiled whole: because it is small, because its parts cannot
    /// be joined, or so that an error is reported just as it would be without parts.
    pub fn compile_in_parts(&self, timings: &mut Timings) -> Option<Vec<u8>> {
        let join = merge::joiner(self.target, self.options)?;
        let layouts = Layouts::new(self.module, self.target).ok()?;
        let EmitOptions { optimize, debug_info, .. } = *self.emit_options;
        let needs = Needs { optimize, debug_info: debug_info != DebugInfo::None };
        let start = Instant::now();
        let partition = Partition::divided(self.module, &layouts, needs)?;
        timings.record("partition", start.elapsed());

        let start = Instant::now();
        let mut parts = partition.code();
        // Each free thread takes the heaviest part that is left, so that all end together.
        parts.sort_by_key(|part| Reverse(part.weight));
        let outputs = parts.iter().par_bridge().map(|part| self.compile(part));
        let mut outputs: Vec<_> = outputs.collect::<Option<_>>()?;
        outputs.sort_by_key(|output| output.number);
        let data = partition.data(outputs.iter().flat_map(|output| &output.used).copied())?;
        outputs.push(self.compile(&data)?);
        timings.record_parallel(outputs.iter().map(|output| &output.timings), start.elapsed());

        let outputs: Vec<_> = outputs.into_iter().map(|output| output.bytes).collect();
        let start = Instant::now();
        join(&outputs).inspect(|_| timings.record("join", start.elapsed()))
    }

    fn compile(&self, part: &Part) -> Option<Output> {
        let mut timings = Timings::default();
        let backend = Backend::for_part(self.target, self.options).ok()?;
        let context = Context::create();
        let lower =
            || emit::lower_part(self.module, part, &context, self.target, self.emit_options);
        let lowered = timings.measure("emit", lower).ok()?;
        // Each part would have a copy, and the joiners expect local names to differ.
        lowered.get_function(emit::BFLOAT_NARROWING).is_none().then_some(())?;
        // The numbers that LLVM would give these clash with those of other parts.
        for (at, global) in lowered.get_globals().filter(|it| it.get_name().is_empty()).enumerate()
        {
            global.set_name(&format!(".constant.{}.{at}", part.number));
        }
        let bytes = backend.finish(&lowered, &mut timings).ok()?;
        let used = lowered
            .get_globals()
            .filter(|it| it.is_declaration() || it.get_linkage() == Linkage::AvailableExternally)
            .map(|global| Name::new(&global.get_name().to_string_lossy()))
            .collect();
        Some(Output { number: part.number, bytes, used, timings })
    }
}
