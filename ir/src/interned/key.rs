//! Every attribute that firabi reads or writes, with the type of its value.
//!
//! Any other attribute is carried through the passes untouched.

#![allow(missing_docs, reason = "those of other dialects are named as in FIR")]

use super::dialect::{
    CudaData, CudaProcedure, FastMath, GridDimension, InlineDirective, Linkage, MemoryScope,
    Overflow, ProcedureFlags, VariableFlags,
};
use super::openmp::{
    Binding, Cancelled, Capture, MemoryOrder, ProcBind, ReductionModifier, Schedule,
    ScheduleModifier,
};
pub use super::typed::{AttrValue, Key};
use crate::{Attr, Name, Type};

type Text = &'static str;
type List = &'static [Attr];

macro_rules! keys {
    ($($(#[$doc:meta])* $key:ident: $ty:ty = $name:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($key),* }

        pub(super) const NAMES: &[&str] = &[$($name),*];

        $($(#[$doc])* pub const $key: Key<$ty> = Key::new(Position::$key as u32);)*
    };
}

keys! {
    // Modules.
    DATA_LAYOUT: Text = "llvm.data_layout";
    DATA_LAYOUT_ENTRIES: Attr = "dlti.dl_spec";
    GPU_CONTAINER: () = "gpu.container_module";
    /// A list of [`GpuTarget`](super::dialect::GpuTarget).
    GPU_TARGETS: List = "targets";
    TARGET_CPU: Text = "fir.target_cpu";
    TARGET_FEATURES: Attr = "fir.target_features";
    TARGET_TRIPLE: Text = "llvm.target_triple";
    TUNE_CPU: Text = "fir.tune_cpu";

    // Functions.
    ALWAYS_INLINE: () = "always_inline";
    /// On a function, its `BIND(C)` name. On an argument, the dummy's name.
    BINDC_NAME: Text = "fir.bindc_name";
    CLUSTER_DIMS: Attr = "cuf.cluster_dims";
    CUDA_PROCEDURE: CudaProcedure = "cuf.proc_attr";
    FUNCTION_CPU: Attr = "target_cpu";
    FUNCTION_FEATURES: Attr = "target_features";
    FUNCTION_FLAGS: ProcedureFlags = "fir.proc_attrs";
    FUNCTION_INLINING: InlineDirective = "fir.inline_attr";
    /// The host of an internal procedure.
    HOST_SYMBOL: Name = "fir.host_symbol";
    INLINE_HINT: () = "inline_hint";
    /// flang's own name for a function that has been given its external one.
    INTERNAL_NAME: Text = "fir.internal_name";
    IS_KERNEL: () = "gpu.kernel";
    LINKAGE: Linkage = "llvm.linkage";
    LLVM_ALWAYS_INLINE: () = "llvm.always_inline";
    LLVM_INLINE_HINT: () = "llvm.inline_hint";
    LLVM_NO_INLINE: () = "llvm.no_inline";
    LLVM_PASSTHROUGH: List = "llvm.passthrough";
    NO_INLINE: () = "no_inline";
    /// A list of [`Property`](super::dialect::Property).
    PASSTHROUGH: List = "passthrough";
    /// On a declaration: it is part of flang's runtime or of the C library.
    RUNTIME: () = "fir.runtime";
    VARARGS: bool = "func.varargs";

    // Arguments and results.
    ALIGN_STACK: u64 = "llvm.alignstack";
    ASYNCHRONOUS_ARGUMENT: () = "fir.asynchronous";
    BYREF: Type = "llvm.byref";
    BYVAL: Type = "llvm.byval";
    CUDA_ARGUMENT_DATA: CudaData = "cuf.data_attr";
    /// The argument by which an internal procedure reaches its host's variables.
    HOST_LINK: () = "fir.host_assoc";
    INREG: () = "llvm.inreg";
    NEST: () = "llvm.nest";
    NOALIAS: () = "llvm.noalias";
    NOEXT: () = "llvm.noext";
    NOUNDEF: () = "llvm.noundef";
    OPTIONAL_ARGUMENT: () = "fir.optional";
    POINTEE_ALIGN: u64 = "llvm.align";
    SIGNEXT: () = "llvm.signext";
    SRET: Type = "llvm.sret";
    TARGET_ARGUMENT: () = "fir.target";
    VOLATILE_ARGUMENT: () = "fir.volatile";
    ZEROEXT: () = "llvm.zeroext";

    // Globals and variables.
    ALIGNMENT: u64 = "alignment";
    CONSTANT: () = "constant";
    CUDA_DATA: CudaData = "data_attr";
    DUMMY_POSITION: u64 = "dummy_arg_no";
    GLOBAL_LINKAGE: Text = "linkName";
    INITIAL_VALUE: Attr = "initVal";
    IN_TYPE: Type = "in_type";
    IS_TARGET: () = "target";
    /// On a `fir.alloca`: it holds the value of an expression that is passed by its address.
    IS_TEMPORARY: () = "adapt.valuebyref";
    /// On a `fir.allocmem`: it comes from an `allocate` statement, or is otherwise no temporary.
    MUST_BE_HEAP: bool = "fir.must_be_heap";
    STORAGE_OFFSET: u64 = "storage_offset";
    UNIQUE_NAME: Text = "uniq_name";
    /// On an allocation: the name in the source, or what flang needs the memory for.
    VARIABLE_NAME: Text = "bindc_name";
    VARIABLE_FLAGS: VariableFlags = "fortran_attrs";

    // Descriptions of types and of `use` statements.
    LOWER_BOUNDS: Vec<i64> = "lower_bounds";
    METHOD: Text = "method";
    MESSAGE: Text = "message";
    MODULE_NAME: Text = "module_name";
    NAME: Text = "name";
    NO_FINAL: () = "no_final";
    NO_INIT: () = "no_init";
    ONLY_SYMBOLS: List = "only_symbols";
    PARENT_TYPE: Type = "parent_type";
    PROCEDURE: Name = "proc";
    /// A list of [`Renaming`](super::dialect::Renaming).
    RENAMES: List = "renames";
    TYPE: Type = "type";

    // Calls and control flow.
    ARGUMENT_ATTRS: List = "arg_attrs";
    BRANCH_ANNOTATION: Attr = "loop_annotation";
    BRANCH_WEIGHTS: Attr = "branch_weights";
    CALLEE: Name = "callee";
    CALL_FLAGS: ProcedureFlags = "procedure_attrs";
    CALL_INLINING: InlineDirective = "inline_attr";
    CASE_TAGS: List = "case_tags";
    KERNEL: Attr = "kernel";
    LOCAL_RECIPES: List = "local_syms";
    /// A [`LoopHints`](super::dialect::LoopHints), which `control-flow` moves to the back edge.
    LOOP_ANNOTATION: Attr = "loopAnnotation";
    PASSED_OBJECT: i32 = "pass_arg_pos";
    REGION_WEIGHTS: Attr = "region_weights";
    RESULT_ATTRS: List = "res_attrs";
    UNORDERED: () = "unordered";

    // Other operations.
    ALLOCATOR: i32 = "allocator_idx";
    BOX_FIELD: i32 = "field";
    CHARACTER_CODES: Attr = "xlist";
    COORDINATES: Attr = "coor";
    DIMENSION: GridDimension = "dimension";
    FAST_MATH: FastMath = "fastmath";
    FIELD_NAME: Text = "field_id";
    FLOAT_CLASSES: i32 = "bit";
    HOST_SHARED: () = "hostShared";
    BARRIER_REDUCTION: Attr = "reductionOp";
    HAS_STAT: () = "hasStat";
    POSITION: Vec<i64> = "position";
    REDUCTION_OPERATORS: List = "reduceAttrs";
    TRANSFER_KIND: Attr = "transfer_kind";
    VOTE_KIND: Attr = "kind";
    INNERMOST: () = "innermost";
    IS_DATA_CACHE: () = "cacheType";
    IS_VOLATILE: bool = "isVolatile";
    IS_WRITE: () = "rw";
    LLVM_FAST_MATH: FastMath = "fastmathFlags";
    LOCALITY_HINT: i32 = "localityHint";
    LOWER_BOUNDS_CHOICE: i32 = "lbs_modifier";
    MEMORY_SCOPE: MemoryScope = "scope";
    NO_COPY: () = "no_copy";
    NO_OVERLAP: () = "no_overlap";
    ON_STACK: () = "stack";
    OVERFLOW: Overflow = "overflowFlags";
    PREDICATE: u64 = "predicate";
    /// On a `fir.pack_array`: the tests that must pass before a copy is safe.
    SAFETY_TESTS: Attr = "is_safe";
    SIZE: u64 = "size";
    SYMBOL: Name = "symbol";
    VALUE: Attr = "value";

    // OpenMP's directives.
    BINDING: Binding = "bind_kind";
    CANCELLED: Cancelled = "cancel_directive";
    CAPTURE: Capture = "map_capture_type";
    /// The number of operands in each [`Clause`](crate::Clause).
    CLAUSE_SIZES: Attr = "operandSegmentSizes";
    COPY_FUNCTIONS: List = "copyprivate_syms";
    /// A list of [`Dependence`](super::openmp::Dependence).
    DEPENDENCES: List = "depend_kinds";
    HINT: u64 = "hint";
    IN_REDUCTION_RECIPES: List = "in_reduction_syms";
    IS_INCLUSIVE: () = "loop_inclusive";
    /// On a `fir.alloca`: flang has put it inside a construct on purpose.
    IS_PRIVATE_SLOT: () = "pinned";
    MEMORY_ORDER: MemoryOrder = "memory_order";
    NO_GROUP: () = "nogroup";
    NO_WAIT: () = "nowait";
    ORDERED: () = "ordered";
    /// On an `omp.ordered.region`: it orders the lanes of a vector, and no threads.
    ORDERS_LANES: () = "par_level_simd";
    /// No thread may go on before all have read the originals of their private variables.
    PRIVATE_BARRIER: () = "private_needs_barrier";
    PRIVATE_RECIPES: List = "private_syms";
    PROC_BIND: ProcBind = "proc_bind_kind";
    REDUCTION_MODIFIER: ReductionModifier = "reduction_mod";
    REDUCTION_RECIPES: List = "reduction_syms";
    SCHEDULE: Schedule = "schedule_kind";
    SCHEDULE_MODIFIER: ScheduleModifier = "schedule_mod";
    STRICT_GRAINSIZE: () = "grainsize_mod";
    TASK_REDUCTION_RECIPES: List = "task_reduction_syms";
    TILE_SIZES: Vec<i64> = "tile_sizes";

    // Our own, on modules.
    /// The target that the module has been lowered for.
    LOWERED_FOR: Text = "firabi.target";
    /// The passes that have been applied and must not be applied again.
    PASSES_RUN: List = "firabi.passes";

    // From our plug-in for the front end.
    /// On a module: flang has aligned numbers as the target does, and not as x86-64 does.
    TARGET_ALIGNMENTS: () = "firabi.target_alignments";
    /// On a function: it is declared `recursive`.
    RECURSIVE: () = "firabi.recursive";
    /// On a declaration: the source calls it with no `external` statement and no interface.
    UNDECLARED: () = "firabi.undeclared";
    /// On a call: it has no effects, and yet must be made only where the program makes it.
    GUARDED: () = "firabi.guarded";
    /// On a declaration: its address is null if the program has no definition.
    MAY_BE_ABSENT: () = "firabi.may_be_absent";
    /// On a module: some namelist in sight has a `threadprivate` variable.
    THREADPRIVATE_NAMELIST: () = "firabi.threadprivate_namelist";
    /// On a module's array: its lower bounds, unless all are one.
    DECLARED_BOUNDS: Vec<i64> = "firabi.lower_bounds";
    /// On a module: a dictionary for each procedure in sight, with the next two keys. That of an
    /// interface that one of the source's modules makes public also has `MODULE_NAME` and `NAME`.
    PROCEDURES: List = "firabi.procedures";
    PROCEDURE_SYMBOL: Text = "firabi.procedure";
    /// A dictionary for each dummy argument, with `NAME` and the next three keys.
    DUMMIES: List = "firabi.dummies";
    HAS_VALUE: () = "firabi.value";
    HAS_INTENT_IN: () = "firabi.intent_in";
    IS_C_FUNPTR: () = "firabi.c_funptr";

    // Our own, on functions and globals.
    /// The function holds alias facts, so LLVM must never make a loop around its code.
    ALIAS_BOUNDARY: () = "firabi.alias_boundary";
    /// On an internal procedure: two of its host's allocatables may be the same one.
    HOST_HAS_SYNONYMS: () = "firabi.host_has_synonyms";
    /// On a global of the host: it is to hold the compiled code of this `gpu.module`.
    IMAGE_OF: Name = "firabi.image_of";
    /// On an innermost loop or its backward branch, and on accesses in it: two of those accesses touch the same
    /// memory only in one iteration, or only to read it.
    INDEPENDENT: () = "firabi.independent";
    /// The most bytes of stack that a callee may have, if LLVM is to inline it into this function.
    INLINED_STACK: u64 = "firabi.inlined_stack";
    /// On an argument: a pointer may be associated with it, though this function does not show it.
    IS_EXPOSED: () = "firabi.exposed";
    /// On an argument: Fortran's rules for dummies hold for it, though no `fir.declare` says so.
    IS_UNALIASED: () = "firabi.unaliased";
    /// On a `gpu.module`: the parameters of one of its kernels need PTX 8.1.
    LARGE_PARAMETERS: () = "firabi.large_parameters";
    /// On a function or call that a pass has added after `target-rewrite`: it still needs rewriting.
    NEEDS_REWRITE: () = "firabi.needs_rewrite";
    /// Reciprocals must not be refined from estimates, which turns infinities into NaNs.
    NO_ESTIMATES: () = "firabi.no_estimates";
    /// On a declaration of the runtime: other threads' stores may become visible in it.
    SYNCHRONISES: () = "firabi.synchronises";
    /// The function's loops gain from 512-bit vectors.
    WIDE_VECTORS: () = "firabi.wide_vectors";
    /// On a global: each thread has its own.
    THREAD_LOCAL: () = "firabi.thread_local";
    /// The function gains more from alias facts than from LLVM's inliner.
    WANTS_ALIAS_FACTS: () = "firabi.wants_alias_facts";

    // Our own, on operations.
    /// On an access: its alignment, where that is not its type's. On a stack slot: its least alignment.
    ALIGN: u64 = "firabi.align";
    /// On a load or store: the alias scopes whose accesses it cannot overlap.
    APART_FROM_SCOPES: Vec<i64> = "firabi.noalias";
    /// On a `fir.alloca`: a pass has already made sure that it fits the stack.
    BOUNDED: () = "firabi.bounded";
    /// On a `fir.dummy_scope`: the alias scopes that start there, which make one domain.
    DECLARED_SCOPES: Vec<i64> = "firabi.scopes";
    /// On a `fir.if` that only reports an error: it may wait for the end of the loop around it.
    DEFERRABLE: () = "firabi.deferrable";
    /// On a `complex.div`: it divides as it would without fast-math.
    FULL_RANGE: () = "firabi.full_range";
    /// On a comparison: the code generator must not assume that its function sees no NaNs.
    HONORS_NANS: () = "firabi.honors_nans";
    /// On a `fir.declare`: it came from another function, whose promises held for that call only.
    INLINED: () = "firabi.inlined";
    /// On the store of a descriptor: only the address, the element size and the dimensions are written.
    KEEPS_TYPE: () = "firabi.keeps_type";
    /// On a `fir.allocmem`: a failure gives a null address, which the code that follows tests.
    MAY_FAIL: () = "firabi.may_fail";
    /// On an indirect call of a variadic function: how many arguments come before its `...`.
    NAMED_ARGUMENTS: u64 = "firabi.named_arguments";
    /// On a call of `firabi_open_closure`: it has no fixed closures yet.
    NEEDS_ENTRIES: () = "firabi.needs_entries";
    /// On an `arith.bitcast` of a real: LLVM must not turn tests of the bits into comparisons of reals.
    OPAQUE: () = "firabi.opaque";
    /// On a `fir.declare`: its memory is the variable's own, though it no longer comes from a `fir.alloca`.
    OWN_STORAGE: () = "firabi.own_storage";
    /// On a `fir.no_reassoc`: LLVM learns nothing of the value, and computes the result at this very
    /// place, on no other path and in order with the calls around it.
    PINNED: () = "firabi.pinned";
    /// On a `fir.array_coor`: the descriptor's first stride is the size of an element.
    UNIT_STRIDE: () = "firabi.unit_stride";
    /// On a load or store: the alias scopes that it is in.
    WITHIN_SCOPES: Vec<i64> = "firabi.alias_scope";
}

/// On an `omp.critical`. It is [`NAME`], which here holds a symbol.
pub const CRITICAL_NAME: Key<Name> = Key::new(Position::NAME as u32);

/// The attributes that decide how a value travels, which a call and its callee must agree on.
pub const ABI: [Name; 9] = [
    SRET.name(),
    BYVAL.name(),
    BYREF.name(),
    ZEROEXT.name(),
    SIGNEXT.name(),
    NOEXT.name(),
    INREG.name(),
    ALIGN_STACK.name(),
    NEST.name(),
];

/// The attributes that say how a narrow integer is extended.
pub const EXTENSIONS: [Name; 3] = [ZEROEXT.name(), SIGNEXT.name(), NOEXT.name()];

#[cfg(test)]
mod tests {
    /// A name that is listed twice would shift the handles of all that follow it.
    #[test]
    fn each_key_is_the_handle_of_its_name() {
        for (position, &name) in (0..).zip(super::NAMES) {
            assert_eq!(crate::Name::new(name), crate::Name::known(position), "{name}");
        }
    }
}
