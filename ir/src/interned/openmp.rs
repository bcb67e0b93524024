//! What the attributes of the `omp` dialect mean.

#![allow(missing_docs, reason = "each word is named as in OpenMP")]

use super::dialect::words;
use super::key::AttrValue;
use crate::Attr;

words! {
    Schedule "omp" {
        Static "schedulekind static", Dynamic "schedulekind dynamic", Guided "schedulekind guided",
        Auto "schedulekind auto", Runtime "schedulekind runtime"
    }
    ScheduleModifier "omp" {
        Unstated "sched_mod none", Monotonic "sched_mod monotonic",
        NonMonotonic "sched_mod nonmonotonic", Simd "sched_mod simd"
    }
    ProcBind "omp" {
        Primary "procbindkind primary", Master "procbindkind master", Close "procbindkind close",
        Spread "procbindkind spread"
    }
    MemoryOrder "omp" {
        Relaxed "memoryorderkind relaxed", Acquire "memoryorderkind acquire",
        Release "memoryorderkind release", AcquireRelease "memoryorderkind acq_rel",
        Sequential "memoryorderkind seq_cst"
    }
    /// The construct that `cancel` ends.
    Cancelled "omp" {
        Parallel "cancellationconstructtype parallel", Loop "cancellationconstructtype loop",
        Sections "cancellationconstructtype sections", TaskGroup "cancellationconstructtype taskgroup"
    }
    Dependence "omp" {
        In "clause_task_depend(taskdependin)", Out "clause_task_depend(taskdependout)",
        InOut "clause_task_depend(taskdependinout)",
        MutexInOutSet "clause_task_depend(taskdependmutexinoutset)",
        InOutSet "clause_task_depend(taskdependinoutset)"
    }
    /// How a `target` region gets a variable.
    Capture "omp" {
        This "variable_capture_kind(This)", ByRef "variable_capture_kind(ByRef)",
        ByCopy "variable_capture_kind(ByCopy)", VariableLength "variable_capture_kind(VLAType)"
    }
    /// The threads that share a `loop` construct.
    Binding "omp" { Parallel "bindkind parallel", Teams "bindkind teams", Thread "bindkind thread" }
    ReductionModifier "omp" {
        Default "reduction_modifier(defaultmod)", InScan "reduction_modifier(inscan)",
        Task "reduction_modifier(task)"
    }
}
