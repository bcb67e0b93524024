//! The operands, attributes and regions of each operation, by name.
//!
//! Each struct here reads an operation (`let Store { value, address } = op.view()`) and builds one
//! (`Store { value, address }.build()`). A row of `table.rs` says which struct its operation has, and
//! operations of one form share a struct.
//!
//! An operand is a `Value`, an `Option<Value>` or a `&[Value]`. An attribute is required unless it is
//! an `Option`, a flag or a list. Whatever has regions must say how they [run](Nesting).

#![allow(missing_docs, reason = "the fields are named for their roles")]

use super::view_macro::{Field, Form, Group, views};
pub use super::view_macro::{Nesting, View};
use crate::dialect::{CudaData, GridDimension, MemoryScope, VariableFlags};
use crate::{Attr, Name, Op, Region, Type, Value, key};

/// The regions run at most once, on this thread, and have one block each.
const ONCE: Nesting = Nesting {
    repeats: false,
    is_allocation_scope: false,
    on_other_threads: false,
    allows_branches: false,
};
const LOOP: Nesting = Nesting {
    repeats: true,
    is_allocation_scope: false,
    on_other_threads: false,
    allows_branches: false,
};
const BRANCHING_LOOP: Nesting = Nesting { allows_branches: true, ..LOOP };
/// The regions are code of their own, which runs only when something else calls or copies it.
const SEPARATE: Nesting = Nesting {
    repeats: false,
    is_allocation_scope: true,
    on_other_threads: false,
    allows_branches: true,
};

views! {
    // Forms that many operations share.
    struct Nullary {}
    struct Unary { operand: Value }
    struct Binary { left: Value, right: Value }
    /// A terminator that hands values to the operation around it.
    struct Yield<'a> { values: &'a [Value] }

    // Symbols.
    struct Container {} regions { body } run SEPARATE,
    struct TypeInfo {}
        attrs {
            ty: Type = TYPE, parent: Option<Type> = PARENT_TYPE, no_init: bool = NO_INIT,
            no_final: bool = NO_FINAL
        }
        regions { bindings, components } run SEPARATE,
    struct DispatchEntry {} attrs { method: &'static str = METHOD, procedure: Name = PROCEDURE }
    struct Component {} attrs { name: &'static str = NAME, lower_bounds: Vec<i64> = LOWER_BOUNDS }
    struct Local {} attrs { ty: Type = TYPE } regions { init, copy, dealloc } run SEPARATE,
    struct DeclareReduction {}
        regions { alloc, init, combiner, atomic, cleanup, data_address } run SEPARATE,
    struct HasValue { value: Value }

    // Variables.
    /// `fir.alloca` and `fir.allocmem`.
    struct Allocation<'a> { lengths: &'a [Value], extents: &'a [Value] } attrs { ty: Type = IN_TYPE }
    struct Free { address: Value }
    struct Declare<'a> {
        address: Value, shape: Option<Value>, lengths: &'a [Value], dummy_scope: Option<Value>,
        storage: Option<Value>
    }
        attrs { name: Option<&'static str> = UNIQUE_NAME, flags: VariableFlags = VARIABLE_FLAGS }
    struct UseStatement {}
        attrs {
            module: &'static str = MODULE_NAME, only: &'static [Attr] = ONLY_SYMBOLS,
            renames: &'static [Attr] = RENAMES
        }
    struct AddressOf {} attrs { symbol: Name = SYMBOL }
    struct TypeDesc {} attrs { ty: Type = IN_TYPE }

    // Memory.
    struct Load { address: Value }
    struct Store { value: Value, address: Value }
    struct CopyValue { from: Value, to: Value } attrs { no_overlap: bool = NO_OVERLAP }
    struct SaveResult<'a> { value: Value, address: Value, shape: Option<Value>, lengths: &'a [Value] }
    struct CharConvert { from: Value, count: Value, to: Value }
    struct Prefetch { address: Value }
        attrs {
            is_write: bool = IS_WRITE, is_data: bool = IS_DATA_CACHE,
            locality: Option<i32> = LOCALITY_HINT
        }
    struct ArrayCoor<'a> {
        base: Value, shape: Option<Value>, slice: Option<Value>, indices: &'a [Value],
        lengths: &'a [Value]
    }
    /// [`Op::path`] has the fields that the operands leave out.
    struct CoordinateOf<'a> { base: Value, indices: &'a [Value] }
    struct FieldIndex<'a> { lengths: &'a [Value] } attrs { name: Option<&'static str> = FIELD_NAME }

    // Values.
    struct Constant {} attrs { value: Attr = VALUE }
    /// A string of the default kind has `text`, and any other has `codes`.
    struct StringLit {}
        attrs { text: Option<Attr> = VALUE, codes: Option<Attr> = CHARACTER_CODES, size: Option<u64> = SIZE }
    struct Convert { source: Value }
    struct ExtractValue { aggregate: Value } attrs { path: Attr = COORDINATES }
    struct InsertValue { aggregate: Value, value: Value } attrs { path: Attr = COORDINATES }
    struct InsertOnRange { array: Value, value: Value } attrs { range: Attr = COORDINATES }
    struct Select { condition: Value, yes: Value, no: Value }
    struct Power { base: Value, exponent: Value }
    struct Fma { left: Value, right: Value, addend: Value }
    struct IsFpClass { operand: Value } attrs { classes: Option<i32> = FLOAT_CLASSES }

    // Shapes.
    /// Extents, lower bounds, or both in turn.
    struct Shape<'a> { bounds: &'a [Value] }
    /// `substring` is empty, or an offset and a length.
    struct Slice<'a> { triples: &'a [Value], path: &'a [Value], substring: &'a [Value] }

    // Descriptors.
    /// `mold` gives the dynamic type.
    struct Embox<'a> {
        address: Value, shape: Option<Value>, slice: Option<Value>, lengths: &'a [Value],
        mold: Option<Value>
    }
    struct Rebox { descriptor: Value, shape: Option<Value>, slice: Option<Value> }
    /// A question about a descriptor.
    struct Query { descriptor: Value }
    struct ReboxAssumedRank { descriptor: Value } attrs { lower_bounds: i32 = LOWER_BOUNDS_CHOICE }
    struct BoxDims { descriptor: Value, dimension: Value }
    /// `field` is zero for the base address, and one for the dynamic type.
    struct BoxOffset { address: Value } attrs { field: i32 = BOX_FIELD }
    struct IsContiguous { descriptor: Value } attrs { innermost: bool = INNERMOST }
    struct PackArray<'a> { array: Value, lengths: &'a [Value] }
        attrs { on_stack: bool = ON_STACK, innermost: bool = INNERMOST, no_copy: bool = NO_COPY }
    struct UnpackArray { temporary: Value, array: Value }
        attrs { on_stack: bool = ON_STACK, no_copy: bool = NO_COPY }
    struct EmboxChar { address: Value, length: Value }
    struct EmboxProc { procedure: Value, host_link: Option<Value> }

    // Calls.
    /// Without a callee, the first operand is the target. See [`Op::call_arguments`].
    struct Call<'a> { operands: &'a [Value] } attrs { callee: Option<Name> = CALLEE }
    struct Dispatch<'a> { object: Value, arguments: &'a [Value] } attrs { method: &'static str = METHOD }

    // Structured control flow. `last` is inclusive.
    struct DoLoop<'a> { first: Value, last: Value, step: Value, reduced: &'a [Value], carried: &'a [Value] }
        regions { body } run LOOP,
    struct IterateWhile<'a> { first: Value, last: Value, step: Value, condition: Value, carried: &'a [Value] }
        regions { body } run LOOP,
    struct If { condition: Value } regions { then, otherwise } run ONCE,
    struct DoConcurrent {} regions { body } run ONCE,
    /// The body takes the indices, then the local variables, then the reduction variables.
    struct ConcurrentLoop<'a> {
        firsts: &'a [Value], lasts: &'a [Value], steps: &'a [Value], locals: &'a [Value],
        reduced: &'a [Value]
    }
        attrs { recipes: &'static [Attr] = LOCAL_RECIPES }
        regions { body } run Nesting {
            repeats: true, is_allocation_scope: true, on_other_threads: false, allows_branches: false
        },
    struct ExecuteRegion {}
        regions { body } run Nesting {
            repeats: false, is_allocation_scope: false, on_other_threads: false, allows_branches: true
        },

    // Branches.
    struct CondBranch { condition: Value }
    /// There is one tag for each successor.
    struct Switch { selector: Value } attrs { tags: &'static [Attr] = CASE_TAGS }
    /// See [`Op::cases`].
    struct SelectCase<'a> { selector: Value, compared: &'a [Value] }

    struct Check { value: Value, low: Value, high: Value } attrs { message: &'static str = MESSAGE }

    // LLVM's intrinsics.
    /// `memcpy` and `memmove`.
    struct CopyBytes { to: Value, from: Value, size: Value }
    struct FillBytes { to: Value, byte: Value, size: Value }
    /// The start or the end of a stack slot's lifetime.
    struct Lifetime { address: Value }
    struct StackRestore { saved: Value }
    struct AtomicRmw { address: Value, value: Value }
    /// It gives a tuple of the old value and whether that was `expected`.
    struct CompareExchange { address: Value, expected: Value, new: Value }
    struct ExchangePart { pair: Value } attrs { position: Vec<i64> = POSITION }

    // GPUs. A grid and a block have three sizes each.
    struct LaunchFunc<'a> { grid: &'a [Value], block: &'a [Value], shared_bytes: Option<Value>, arguments: &'a [Value] }
    /// The body takes the block's and the thread's position, then the grid's and the block's size.
    struct Launch<'a> { grid: &'a [Value], block: &'a [Value], shared_bytes: Option<Value> }
        regions { body } run Nesting {
            repeats: false, is_allocation_scope: true, on_other_threads: true, allows_branches: true
        },
    struct GridQuery {} attrs { dimension: Option<GridDimension> = DIMENSION }
    struct CountingBarrier { condition: Value } attrs { reduction: Attr = BARRIER_REDUCTION }
    struct Vote { lanes: Value, condition: Value } attrs { kind: Attr = VOTE_KIND }
    struct Fence {} attrs { scope: Option<MemoryScope> = MEMORY_SCOPE }
    struct MemRefAlloc<'a> { extents: &'a [Value] }
    struct MemRefCopy { to: Value, from: Value }
    struct MemRefLoad<'a> { memref: Value, indices: &'a [Value] }
    struct MemRefStore<'a> { value: Value, memref: Value, indices: &'a [Value] }
    struct MemRefDim { memref: Value, dimension: Value }
    struct MemRefView<'a> { bytes: Value, offset: Value, extents: &'a [Value] }

    // CUDA Fortran.
    struct CufAlloc<'a> { lengths: &'a [Value], extents: &'a [Value] }
        attrs { ty: Type = IN_TYPE, residence: Option<CudaData> = CUDA_DATA }
    struct CufSharedMemory<'a> { lengths: &'a [Value], extents: &'a [Value], offset: Option<Value> }
        attrs { ty: Type = IN_TYPE }
    struct CufDataTransfer { from: Value, to: Value, shape: Option<Value> }
    struct CufKernelLaunch<'a> {
        grid: &'a [Value], block: &'a [Value], shared_bytes: Option<Value>, stream: Option<Value>,
        arguments: &'a [Value]
    }
        attrs { kernel: Name = CALLEE }
    struct CufAllocate {
        variable: Value, message: Option<Value>, stream: Option<Value>, is_pinned: Option<Value>,
        source: Option<Value>
    }
    struct CufDeallocate { variable: Value, message: Option<Value> }
    /// `!$cuf kernel do`. The outermost loop comes first. A size that is left out or zero is a `*`.
    struct CufKernel<'a> {
        grid: &'a [Value], block: &'a [Value], stream: Option<Value>, firsts: &'a [Value],
        lasts: &'a [Value], steps: &'a [Value], reduced: &'a [Value]
    }
        attrs { operators: &'static [Attr] = REDUCTION_OPERATORS }
        regions { body } run Nesting {
            repeats: true, is_allocation_scope: true, on_other_threads: true, allows_branches: true
        },

    // OpenMP. [`Op::clause`] divides the operands.
    struct Directive<'a> { operands: &'a [Value] }
    /// The thread that reaches it runs the region, if any does. Its private variables are its own.
    struct Construct<'a> { operands: &'a [Value] }
        regions { body } run Nesting {
            repeats: false, is_allocation_scope: false, on_other_threads: false, allows_branches: true
        },
    /// A team or a task runs the region.
    struct Spawn<'a> { operands: &'a [Value] }
        regions { body } run Nesting {
            repeats: false, is_allocation_scope: true, on_other_threads: true, allows_branches: true
        },
    /// All the first indices, then all the last, then all the steps.
    struct LoopNest<'a> { bounds: &'a [Value] } attrs { is_inclusive: bool = IS_INCLUSIVE }
        regions { body } run BRANCHING_LOOP,
    /// Its index counts from zero. A transformation names it by its handle.
    struct CanonicalLoop { count: Value, handle: Option<Value> } regions { body } run BRANCHING_LOOP,
    struct AtomicRead { address: Value, to: Value }
    struct AtomicWrite { address: Value, value: Value }
    /// The body yields the new value, given the old one.
    struct AtomicUpdate { address: Value } regions { body } run BRANCHING_LOOP,
}
