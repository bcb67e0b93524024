//! Every operation: its name, effects, signature, syntax and further checks.
//!
//! A signature lists the operand groups, then `->` and the results. `?` marks an optional group and
//! `*` a variadic one; `{}` is a region, `^` a successor and `*^` any number of them. The language
//! of the syntax strings is described in `syntax/format.rs`.

use super::Effects::{Allocates, Marks, Pure, Reads, Symbol, Terminates, Unknown, Writes};
use super::{Check, Spec, checks};
use crate::syntax::Syntax::{self, Generic};
use crate::syntax::custom;

macro_rules! operations {
    ($($kind:ident $name:literal $effects:ident $signature:literal $syntax:expr $(, $check:ident)?;)*) => {
        /// The kinds of operation, each with its operand groups, then `->` and its results. `?` marks
        /// an optional group and `*` a variadic one; `{}` is a region and `^` a successor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum OpKind { $(#[doc = concat!("`", $name, "`: `", $signature, "`")] $kind),* }

        impl OpKind {
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$kind),*];
        }

        pub(super) fn specs() -> Vec<Spec> {
            vec![$(Spec::new(
                $name, $effects, $signature, Syntax::from($syntax),
                None::<Check>$(.or(Some(checks::$check)))?,
            )),*]
        }
    };
}

/// Other names that we read as one of our operations.
pub(super) const SYNONYMS: [(&str, OpKind); 5] = [
    ("return", OpKind::Return),
    ("call", OpKind::Call),
    ("func.call", OpKind::Call),
    ("module", OpKind::Module),
    ("llvm.unreachable", OpKind::Unreachable),
];

const PLAIN: &str = "%all attrs : functional";
const SAME: &str = "%all attrs : same";
const WRAPPING: &str = "%all { overflow $overflowFlags=<arith.overflow> } attrs : same";
const EXACT: &str = "%all { exact $isExact=flag } attrs : same";
const FLOAT: &str = "%all { fastmath $fastmath=<arith.fastmath> } attrs : same";
const MIXED: &str = "%all { fastmath $fastmath=<arith.fastmath> } attrs : operands_like_first";
const PART: &str = "%0 { fastmath $fastmath=<arith.fastmath> } attrs : part";
const CAST: &str = "%0 attrs : cast";
const FLOAT_CAST: &str = "%0 { fastmath $fastmath=<arith.fastmath> } attrs : cast";
const YIELD: &str = "attrs { %0 : operands }";
const RESULT: &str = "attrs : result";
const GRID: &str = "$dimension=word<gpu,dim> { upper_bound $upper_bound=index } attrs index";

operations! {
    // Symbols. Modules, functions and globals become items of their own once read.
    Module "builtin.module" Symbol "{}" Generic;
    GpuModule "gpu.module" Symbol "{}" Generic;
    Func "func.func" Symbol "{}" Generic;
    GpuFunc "gpu.func" Symbol "{}" Generic;
    Global "fir.global" Symbol "{}" Generic;
    TypeInfo "fir.type_info" Symbol "{} {}"
        "$sym_name=name { abstract $abstract=flag } { noinit $no_init=flag } \
         { nodestroy $no_destroy=flag } { nofinal $no_final=flag } { extends $parent_type=type } \
         attrs : $type=type { dispatch_table ^0 } { component_info ^1 }";
    DispatchEntry "fir.dt_entry" Marks "" "$method=string , $proc=symbol { deferred $deferred=flag } attrs";
    Component "fir.dt_component" Marks ""
        "$name=string { lbs $lower_bounds=list } { init $init_val=symbol } attrs";
    End "fir.end" Terminates "" Generic;
    Local "fir.local" Symbol "{} {} {}"
        "$locality_specifier_type=locality $sym_name=name : $type=type \
         { init ^0 } { copy ^1 } { dealloc ^2 } attrs";
    DeclareReduction "fir.declare_reduction" Symbol "{} {} {} {} {} {}"
        "$sym_name=name : $type=type keyword_attrs { alloc ^0 } init ^1 combiner ^2 \
         { atomic ^3 } { cleanup ^4 } { data_ptr_ptr ^5 }";
    Yield "fir.yield" Terminates "*any" "{ ( %0 : operands ) } attrs";
    HasValue "fir.has_value" Terminates "any" "%0 attrs : operands";

    // Variables. `alloca` and `allocmem` take lengths, then extents; `declare` takes the address,
    // shape, lengths, dummy scope and storage.
    Alloca "fir.alloca" Allocates "*integer *integer -> reference" custom::ALLOCATION, allocation;
    AllocMem "fir.allocmem" Allocates "*integer *integer -> reference" custom::ALLOCATION, allocation;
    FreeMem "fir.freemem" Writes "reference" "%0 attrs : operands";
    Declare "fir.declare" Marks "any ?shape *integer ?dummy_scope ?address -> any"
        "%0 { ( %1 ) } { typeparams %2 } { dummy_scope %3 { arg $dummy_arg_no=ui32 } } \
         { storage ( %4 [ $storage_offset=ui64 ] ) } attrs : functional", declare;
    DummyScope "fir.dummy_scope" Marks "-> dummy_scope" "attrs : result";
    UseStatement "fir.use_stmt" Marks ""
        "$module_name=string { only_symbols [ $only_symbols=any ] } { renames [ $renames=any ] } attrs";
    AddressOf "fir.address_of" Pure "-> address" "( $symbol=symbol ) attrs : result";
    TypeDesc "fir.type_desc" Pure "-> address" "$in_type=type attrs type_desc";

    // Memory.
    Load "fir.load" Reads "reference -> any" "%0 attrs : pointee", load;
    Store "fir.store" Writes "any reference" "%0 to %1 attrs : type1", store;
    Copy "fir.copy" Writes "reference reference"
        "%0 to %1 { no_overlap $no_overlap=flag } attrs : operands", copy;
    SaveResult "fir.save_result" Writes "any reference ?shape *integer"
        "%0 to %1 { ( %2 ) } { typeparams %3 } attrs : operands", store;
    CharConvert "fir.char_convert" Writes "reference integer reference"
        "%0 for %1 to %2 attrs : operands", char_convert;
    Prefetch "fir.prefetch" Reads "address_in_any_space" custom::PREFETCH;
    // The base, shape, slice, indices and lengths.
    ArrayCoor "fir.array_coor" Pure "descriptor_or_reference ?shape ?slice *integer *integer -> reference"
        "%0 { ( %1 ) } { [ %2 ] } %3 { typeparams %4 } attrs : functional", array_coor;
    CoordinateOf "fir.coordinate_of" Pure "descriptor_or_reference *integer_or_field -> reference"
        custom::COORDINATE, coordinate_of;
    FieldIndex "fir.field_index" Pure "*integer -> field" custom::FIELD, field_index;
    LenParamIndex "fir.len_param_index" Pure "*integer -> field" custom::FIELD;

    // Values.
    Undefined "fir.undefined" Pure "-> any" "result attrs";
    ZeroBits "fir.zero_bits" Pure "-> any" "result attrs";
    Absent "fir.absent" Pure "-> address_holder" "result attrs";
    IsPresent "fir.is_present" Pure "address_holder -> i1" PLAIN;
    StringLit "fir.string_lit" Pure "-> any" custom::STRING, string_lit;
    Convert "fir.convert" Pure "any -> any" PLAIN, convert;
    VolatileCast "fir.volatile_cast" Pure "descriptor_or_reference -> descriptor_or_reference" PLAIN, declare;
    NoReassoc "fir.no_reassoc" Pure "any -> any" SAME, same_types;
    ExtractValue "fir.extract_value" Pure "any -> any" "%0 , $coor=any attrs : functional", member;
    InsertValue "fir.insert_value" Pure "any any -> any" "%0 , %1 , $coor=any attrs : functional", member;
    InsertOnRange "fir.insert_on_range" Pure "any any -> any" custom::RANGE, insert_on_range;

    // Shapes. A slice takes triples, a component path, and a substring's offset and length.
    Shape "fir.shape" Pure "*integer -> shape" PLAIN, shape;
    ShapeShift "fir.shape_shift" Pure "*integer -> shape" PLAIN, shape;
    Shift "fir.shift" Pure "*integer -> shape" PLAIN, shape;
    Slice "fir.slice" Pure "*integer *integer_or_field *integer -> slice"
        "%0 { path %1 } { substr %2 } attrs : functional", shape;
    AssumedSizeExtent "fir.assumed_size_extent" Pure "-> index" "attrs : result";
    IsAssumedSizeExtent "fir.is_assumed_size_extent" Pure "integer -> i1" PLAIN;

    // Descriptors. `embox` takes the address, shape, slice, lengths and a source of the dynamic type.
    Embox "fir.embox" Pure "reference ?shape ?slice *integer ?descriptor -> descriptor"
        "%0 { ( %1 ) } { [ %2 ] } { typeparams %3 } { source_box %4 } attrs : functional", new_descriptor;
    Rebox "fir.rebox" Pure "descriptor ?shape ?slice -> descriptor"
        "%0 { ( %1 ) } { [ %2 ] } attrs : functional", new_descriptor;
    ReboxAssumedRank "fir.rebox_assumed_rank" Reads "descriptor_or_its_address -> descriptor"
        "%0 lbs $lbs_modifier=enum<preserve,ones,zeroes> attrs : functional";
    BoxAddr "fir.box_addr" Pure "address_holder -> address" PLAIN;
    BoxDims "fir.box_dims" Pure "descriptor integer -> index index index" PLAIN;
    BoxElementSize "fir.box_elesize" Pure "descriptor -> integer" PLAIN;
    BoxTypeCode "fir.box_typecode" Pure "descriptor -> integer" PLAIN;
    BoxTypeDesc "fir.box_tdesc" Pure "descriptor_or_its_address -> address" PLAIN;
    BoxRank "fir.box_rank" Reads "descriptor_or_its_address -> integer" PLAIN;
    BoxIsAlloc "fir.box_isalloc" Pure "descriptor -> i1" PLAIN;
    BoxIsArray "fir.box_isarray" Pure "descriptor -> i1" PLAIN;
    BoxIsPointer "fir.box_isptr" Pure "descriptor -> i1" PLAIN;
    BoxOffset "fir.box_offset" Pure "reference -> reference"
        "%0 $field=enum<base_addr,derived_type> attrs : functional", box_offset;
    BoxTotalElements "fir.box_total_elements" Pure "descriptor -> integer" PLAIN;
    IsAssumedSize "fir.is_assumed_size" Pure "descriptor -> i1" PLAIN;
    IsContiguousBox "fir.is_contiguous_box" Pure "descriptor -> i1"
        "%0 $innermost=either<innermost,whole> attrs : functional";
    PackArray "fir.pack_array" Unknown "descriptor *integer -> descriptor"
        "%0 $stack=either<stack,heap> $innermost=either<innermost,whole> { no_copy $no_copy=flag } \
         { heuristics $heuristics=<fir.pack_array_heuristics> } { typeparams %1 } \
         { is_safe $is_safe=any } attrs : functional";
    UnpackArray "fir.unpack_array" Unknown "descriptor descriptor"
        "%0 to %1 $stack=either<stack,heap> { no_copy $no_copy=flag } { is_safe $is_safe=any } \
         attrs : type1";
    EmboxChar "fir.emboxchar" Pure "address integer -> boxchar" PLAIN;
    UnboxChar "fir.unboxchar" Pure "boxchar -> address integer" PLAIN;
    BoxCharLen "fir.boxchar_len" Pure "boxchar -> integer" PLAIN;
    EmboxProc "fir.emboxproc" Pure "address ?address -> address" PLAIN;

    // Calls. An indirect call's first operand is its target.
    Call "fir.call" Unknown "*any -> *any" custom::CALL, call;
    Dispatch "fir.dispatch" Unknown "descriptor *any -> *any"
        "$method=string ( %0 : type0 ) { ( %1 : type1 ) } { -> results } \
         { proc_attrs $procedure_attrs=<fir.proc_attrs> } attrs", dispatch;
    Return "func.return" Terminates "*any" YIELD;

    // Structured control flow. Loops take their bounds and step; then `do_loop` takes reduction
    // variables and initial values, and `iterate_while` its condition and initial values.
    DoLoop "fir.do_loop" Pure "index index index *any *any -> *any {}" custom::DO_LOOP, counted_loop;
    IterateWhile "fir.iterate_while" Pure "index index index i1 *any -> *any {}"
        custom::ITERATE_WHILE, counted_loop;
    If "fir.if" Pure "i1 -> *any {} {}" custom::IF, conditional;
    Result "fir.result" Terminates "*any" "{ %0 : operands } attrs";
    DoConcurrent "fir.do_concurrent" Pure "{}" "^0 attrs", do_concurrent;
    // Lower bounds, upper bounds, steps, local variables and reduction variables.
    DoConcurrentLoop "fir.do_concurrent.loop" Terminates "*index *index *index *any *any {}"
        custom::CONCURRENT_LOOP, concurrent_loop;
    ExecuteRegion "scf.execute_region" Pure "-> *any {}" "{ -> result_list } ^0 attrs", execute_region;
    ScfYield "scf.yield" Terminates "*any" YIELD;

    // Branches.
    Branch "cf.br" Terminates "^" "edge0 attrs";
    CondBranch "cf.cond_br" Terminates "i1 ^ ^"
        "%0 { weights ( $branch_weights=weights ) } , edge0 , edge1 attrs";
    Switch "fir.select" Terminates "integer *^" custom::SWITCH, switch;
    SelectRank "fir.select_rank" Terminates "integer *^" custom::SWITCH, switch;
    SelectCase "fir.select_case" Terminates "any *any *^" custom::SWITCH, select_case;
    SelectType "fir.select_type" Terminates "descriptor *^" custom::SWITCH, switch;
    Unreachable "fir.unreachable" Terminates "" "attrs";

    // Integers.
    Constant "arith.constant" Pure "-> any" custom::CONSTANT, constant;
    AddI "arith.addi" Pure "integer integer -> integer" WRAPPING, same_types;
    SubI "arith.subi" Pure "integer integer -> integer" WRAPPING, same_types;
    MulI "arith.muli" Pure "integer integer -> integer" WRAPPING, same_types;
    ShlI "arith.shli" Pure "integer integer -> integer" WRAPPING, same_types;
    DivSI "arith.divsi" Pure "integer integer -> integer" EXACT, same_types;
    DivUI "arith.divui" Pure "integer integer -> integer" EXACT, same_types;
    ShrSI "arith.shrsi" Pure "integer integer -> integer" EXACT, same_types;
    ShrUI "arith.shrui" Pure "integer integer -> integer" EXACT, same_types;
    RemSI "arith.remsi" Pure "integer integer -> integer" SAME, same_types;
    RemUI "arith.remui" Pure "integer integer -> integer" SAME, same_types;
    AndI "arith.andi" Pure "integer integer -> integer" SAME, same_types;
    OrI "arith.ori" Pure "integer integer -> integer" SAME, same_types;
    XorI "arith.xori" Pure "integer integer -> integer" SAME, same_types;
    MaxSI "arith.maxsi" Pure "integer integer -> integer" SAME, same_types;
    MinSI "arith.minsi" Pure "integer integer -> integer" SAME, same_types;
    MaxUI "arith.maxui" Pure "integer integer -> integer" SAME, same_types;
    MinUI "arith.minui" Pure "integer integer -> integer" SAME, same_types;
    CmpI "arith.cmpi" Pure "integer integer -> i1" "$predicate=int_predicate , %all attrs : compared", comparison;
    Select "arith.select" Pure "i1 any any -> any" "%all attrs : result", select;
    AbsI "math.absi" Pure "integer -> integer" SAME, same_types;
    CountLeadingZeros "math.ctlz" Pure "integer -> integer" SAME, same_types;
    CountTrailingZeros "math.cttz" Pure "integer -> integer" SAME, same_types;
    CountOnes "math.ctpop" Pure "integer -> integer" SAME, same_types;
    IPowI "math.ipowi" Pure "integer integer -> integer" SAME, same_types;

    // Casts.
    ExtSI "arith.extsi" Pure "integer -> integer" CAST, resize;
    ExtUI "arith.extui" Pure "integer -> integer" CAST, resize;
    TruncI "arith.trunci" Pure "integer -> integer" "%0 { overflow $overflowFlags=<arith.overflow> } attrs : cast", resize;
    IndexCast "arith.index_cast" Pure "integer -> integer" CAST;
    IndexCastUI "arith.index_castui" Pure "integer -> integer" CAST;
    ExtF "arith.extf" Pure "float -> float" FLOAT_CAST, resize;
    TruncF "arith.truncf" Pure "float -> float" FLOAT_CAST, resize;
    SIToFP "arith.sitofp" Pure "integer -> float" CAST;
    UIToFP "arith.uitofp" Pure "integer -> float" CAST;
    FPToSI "arith.fptosi" Pure "float -> integer" CAST;
    FPToUI "arith.fptoui" Pure "float -> integer" CAST;
    Bitcast "arith.bitcast" Pure "any -> any" CAST, bitcast;

    // Floating point.
    AddF "arith.addf" Pure "float float -> float" FLOAT, same_types;
    SubF "arith.subf" Pure "float float -> float" FLOAT, same_types;
    MulF "arith.mulf" Pure "float float -> float" FLOAT, same_types;
    DivF "arith.divf" Pure "float float -> float" FLOAT, same_types;
    RemF "arith.remf" Pure "float float -> float" FLOAT, same_types;
    NegF "arith.negf" Pure "float -> float" FLOAT, same_types;
    MaxNumF "arith.maxnumf" Pure "float float -> float" FLOAT, same_types;
    MinNumF "arith.minnumf" Pure "float float -> float" FLOAT, same_types;
    MaximumF "arith.maximumf" Pure "float float -> float" FLOAT, same_types;
    MinimumF "arith.minimumf" Pure "float float -> float" FLOAT, same_types;
    CmpF "arith.cmpf" Pure "float float -> i1"
        "$predicate=float_predicate , %all { fastmath $fastmath=<arith.fastmath> } attrs : compared", comparison;
    AbsF "math.absf" Pure "float -> float" FLOAT, same_types;
    CopySign "math.copysign" Pure "float float -> float" FLOAT, same_types;
    Fma "math.fma" Pure "float float float -> float" FLOAT, same_types;
    Floor "math.floor" Pure "float -> float" FLOAT, same_types;
    Ceil "math.ceil" Pure "float -> float" FLOAT, same_types;
    Trunc "math.trunc" Pure "float -> float" FLOAT, same_types;
    Round "math.round" Pure "float -> float" FLOAT, same_types;
    RoundEven "math.roundeven" Pure "float -> float" FLOAT, same_types;
    Sqrt "math.sqrt" Pure "float -> float" FLOAT, same_types;
    Exp "math.exp" Pure "float -> float" FLOAT, same_types;
    Exp2 "math.exp2" Pure "float -> float" FLOAT, same_types;
    Log "math.log" Pure "float -> float" FLOAT, same_types;
    Log2 "math.log2" Pure "float -> float" FLOAT, same_types;
    Log10 "math.log10" Pure "float -> float" FLOAT, same_types;
    Sin "math.sin" Pure "float -> float" FLOAT, same_types;
    Cos "math.cos" Pure "float -> float" FLOAT, same_types;
    Tan "math.tan" Pure "float -> float" FLOAT, same_types;
    Asin "math.asin" Pure "float -> float" FLOAT, same_types;
    Acos "math.acos" Pure "float -> float" FLOAT, same_types;
    Atan "math.atan" Pure "float -> float" FLOAT, same_types;
    Atan2 "math.atan2" Pure "float float -> float" FLOAT, same_types;
    Sinh "math.sinh" Pure "float -> float" FLOAT, same_types;
    Cosh "math.cosh" Pure "float -> float" FLOAT, same_types;
    Tanh "math.tanh" Pure "float -> float" FLOAT, same_types;
    Asinh "math.asinh" Pure "float -> float" FLOAT, same_types;
    Acosh "math.acosh" Pure "float -> float" FLOAT, same_types;
    Atanh "math.atanh" Pure "float -> float" FLOAT, same_types;
    Erf "math.erf" Pure "float -> float" FLOAT, same_types;
    Erfc "math.erfc" Pure "float -> float" FLOAT, same_types;
    PowF "math.powf" Pure "float float -> float" FLOAT, same_types;
    FPowI "math.fpowi" Pure "float integer -> float" MIXED, like_first;

    // Complex numbers.
    AddC "fir.addc" Pure "complex complex -> complex" SAME, same_types;
    SubC "fir.subc" Pure "complex complex -> complex" SAME, same_types;
    MulC "fir.mulc" Pure "complex complex -> complex" SAME, same_types;
    DivC "fir.divc" Pure "complex complex -> complex" SAME, same_types;
    NegC "fir.negc" Pure "complex -> complex" SAME, same_types;
    CmpC "fir.cmpc" Pure "complex complex -> i1" "$predicate=quoted_predicate , %all attrs : compared", comparison;
    ComplexCreate "complex.create" Pure "float float -> complex" "%all attrs : result", complex_parts;
    ComplexRe "complex.re" Pure "complex -> float" PART, complex_parts;
    ComplexIm "complex.im" Pure "complex -> float" PART, complex_parts;
    ComplexAbs "complex.abs" Pure "complex -> float" PART, complex_parts;
    ComplexAdd "complex.add" Pure "complex complex -> complex" FLOAT, same_types;
    ComplexSub "complex.sub" Pure "complex complex -> complex" FLOAT, same_types;
    ComplexMul "complex.mul" Pure "complex complex -> complex" FLOAT, same_types;
    ComplexDiv "complex.div" Pure "complex complex -> complex" FLOAT, same_types;
    ComplexNeg "complex.neg" Pure "complex -> complex" FLOAT, same_types;
    ComplexConj "complex.conj" Pure "complex -> complex" FLOAT, same_types;
    ComplexSqrt "complex.sqrt" Pure "complex -> complex" FLOAT, same_types;
    ComplexExp "complex.exp" Pure "complex -> complex" FLOAT, same_types;
    ComplexLog "complex.log" Pure "complex -> complex" FLOAT, same_types;
    ComplexSin "complex.sin" Pure "complex -> complex" FLOAT, same_types;
    ComplexCos "complex.cos" Pure "complex -> complex" FLOAT, same_types;
    ComplexTan "complex.tan" Pure "complex -> complex" FLOAT, same_types;
    ComplexTanh "complex.tanh" Pure "complex -> complex" FLOAT, same_types;
    ComplexPow "complex.pow" Pure "complex complex -> complex" FLOAT, same_types;
    ComplexPowI "complex.powi" Pure "complex integer -> complex" MIXED, like_first;

    // LLVM's intrinsics. The memory ones take the destination first.
    MemCpy "llvm.intr.memcpy" Writes "address_in_any_space address_in_any_space integer" Generic;
    MemMove "llvm.intr.memmove" Writes "address_in_any_space address_in_any_space integer" Generic;
    MemSet "llvm.intr.memset" Writes "address_in_any_space integer integer" Generic;
    StackSave "llvm.intr.stacksave" Reads "-> address_in_any_space" "attrs : result";
    StackRestore "llvm.intr.stackrestore" Writes "address_in_any_space" "%0 attrs : operands";
    LifetimeStart "llvm.intr.lifetime.start" Writes "address_in_any_space" "%0 attrs : operands";
    LifetimeEnd "llvm.intr.lifetime.end" Writes "address_in_any_space" "%0 attrs : operands";
    IsFpClass "llvm.intr.is.fpclass" Pure "float -> i1" Generic;
    LlvmRound "llvm.intr.round" Pure "float -> float" "( %0 ) attrs : functional", same_types;

    // GPUs. A launch takes the grid, the block, dynamic shared memory and the kernel's arguments.
    GpuReturn "gpu.return" Terminates "*any" YIELD;
    GpuLaunchFunc "gpu.launch_func" Unknown "*integer *integer ?integer *any" custom::LAUNCH, launch;
    // Its region takes the block's and the thread's position, then the grid's and the block's size.
    GpuLaunch "gpu.launch" Unknown "*index *index ?integer {}" custom::LAUNCH_REGION, launch_region;
    GpuTerminator "gpu.terminator" Terminates "" "attrs";
    GpuAlloc "gpu.alloc" Allocates "*index -> memref"
        "{ host_shared $hostShared=flag } ( %0 ) attrs : result", memref_extents;
    GpuDealloc "gpu.dealloc" Writes "memref" "%0 attrs : operands";
    // The destination, then the source.
    GpuMemCpy "gpu.memcpy" Writes "memref memref" "%0 , %1 : operands attrs";
    GpuDynamicShared "gpu.dynamic_shared_memory" Pure "-> memref" RESULT;
    GpuBarrier "gpu.barrier" Unknown "" "attrs";
    GpuThreadId "gpu.thread_id" Pure "-> index" GRID;
    GpuBlockId "gpu.block_id" Pure "-> index" GRID;
    GpuBlockDim "gpu.block_dim" Pure "-> index" GRID;
    GpuGridDim "gpu.grid_dim" Pure "-> index" GRID;
    MemRefLoad "memref.load" Reads "memref *index -> any" "%0 [ %1 ] attrs : pointee", memref_access;
    MemRefStore "memref.store" Writes "any memref *index" "%0 , %1 [ %2 ] attrs : type1", memref_access;
    MemRefAlloca "memref.alloca" Allocates "*index -> memref" "( %0 ) attrs : result", memref_extents;
    MemRefAlloc "memref.alloc" Allocates "*index -> memref" "( %0 ) attrs : result", memref_extents;
    MemRefDealloc "memref.dealloc" Writes "memref" "%0 attrs : operands";
    MemRefCast "memref.cast" Pure "memref -> memref" CAST;
    MemRefDim "memref.dim" Pure "memref index -> index" "attrs %0 , %1 : type0 index";
    // The bytes, an offset into them, and the extents.
    MemRefView "memref.view" Pure "memref index *index -> memref"
        "%0 [ %1 ] [ %2 ] attrs : type0 to result", memref_extents;
    AtomicRmw "llvm.atomicrmw" Unknown "address_in_any_space any -> any" custom::ATOMIC, atomic;
    NvvmBarrier "nvvm.barrier0" Unknown "" "attrs";
    NvvmWarpBarrier "nvvm.bar.warp.sync" Unknown "integer" "%0 attrs : operands";
    NvvmFence "nvvm.memory.barrier" Unknown "" "$scope=<nvvm.mem_scope> attrs";
    NvvmThreadX "nvvm.read.ptx.sreg.tid.x" Pure "-> integer" RESULT;
    NvvmThreadY "nvvm.read.ptx.sreg.tid.y" Pure "-> integer" RESULT;
    NvvmThreadZ "nvvm.read.ptx.sreg.tid.z" Pure "-> integer" RESULT;
    NvvmBlockX "nvvm.read.ptx.sreg.ctaid.x" Pure "-> integer" RESULT;
    NvvmBlockY "nvvm.read.ptx.sreg.ctaid.y" Pure "-> integer" RESULT;
    NvvmBlockZ "nvvm.read.ptx.sreg.ctaid.z" Pure "-> integer" RESULT;
    NvvmBlockDimX "nvvm.read.ptx.sreg.ntid.x" Pure "-> integer" RESULT;
    NvvmBlockDimY "nvvm.read.ptx.sreg.ntid.y" Pure "-> integer" RESULT;
    NvvmBlockDimZ "nvvm.read.ptx.sreg.ntid.z" Pure "-> integer" RESULT;
    NvvmGridDimX "nvvm.read.ptx.sreg.nctaid.x" Pure "-> integer" RESULT;
    NvvmGridDimY "nvvm.read.ptx.sreg.nctaid.y" Pure "-> integer" RESULT;
    NvvmGridDimZ "nvvm.read.ptx.sreg.nctaid.z" Pure "-> integer" RESULT;

    // CUDA Fortran. The allocations take lengths, then extents. A launch takes the grid, the block,
    // dynamic shared memory, a stream and the kernel's arguments.
    CufAlloc "cuf.alloc" Allocates "*integer *integer -> reference"
        "$in_type=type { ( %0 : type0 ) } { , %1 : type1 } attrs -> result", allocation;
    CufSharedMemory "cuf.shared_memory" Allocates "*integer *integer ?integer -> reference"
        "{ [ %2 : type2 ] } $in_type=type { ( %0 : type0 ) } { , %1 : type1 } \
         { align $alignment=ui64 } attrs -> result", allocation;
    CufFree "cuf.free" Writes "reference" "%0 : operands attrs";
    CufDataTransfer "cuf.data_transfer" Writes "any descriptor_or_reference ?shape" custom::TRANSFER;
    CufKernelLaunch "cuf.kernel_launch" Unknown "*integer *integer ?integer ?reference *any"
        custom::CUDA_LAUNCH, cuda_launch;
}
