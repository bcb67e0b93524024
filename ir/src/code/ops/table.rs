//! Every operation: its name, effects, form, types, syntax and further checks.
//!
//! The form is a struct of `view.rs`, which names the operands, attributes and regions. The types are
//! those of the operand groups, then `->` and those of the results. `?` marks an optional group and
//! `*` a variadic one; `{}` is a region, `^` a successor and `*^` any number of them. The language
//! of the syntax strings is described in `syntax/format.rs`.

use super::Effects::{Allocates, Marks, Pure, Reads, Symbol, Terminates, Unknown, Writes};
use super::Notation::{self, Clauses, Generic};
use super::view::FormId;
use super::{Check, Custom, Spec, assert_agrees, checks};

macro_rules! operations {
    ($($kind:ident $name:literal $effects:ident $form:ident $signature:literal $syntax:expr $(, $check:ident)?;)*) => {
        /// The kinds of operation, each with its operand groups, then `->` and its results. `?` marks
        /// an optional group and `*` a variadic one; `{}` is a region and `^` a successor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum OpKind { $(#[doc = concat!("`", $name, "`: `", $signature, "`")] $kind),* }

        impl OpKind {
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            #[inline]
            pub(crate) const fn form(self) -> FormId {
                const FORMS: &[FormId] = &[$(FormId::$form),*];
                FORMS[self as usize]
            }
        }

        const _: () = { $(assert_agrees($signature, FormId::$form);)* };

        pub(super) fn specs() -> Vec<Spec> {
            vec![$(Spec::new(
                $name, $effects, $signature, Notation::from($syntax),
                None::<Check>$(.or(Some(checks::$check)))?,
            )),*]
        }
    };
}

/// Other names that we read as one of our operations.
pub(super) const SYNONYMS: [(&str, OpKind); 6] = [
    ("return", OpKind::Return),
    ("call", OpKind::Call),
    ("func.call", OpKind::Call),
    ("module", OpKind::Module),
    ("llvm.unreachable", OpKind::Unreachable),
    ("llvm.bitcast", OpKind::Bitcast),
];

const PLAIN: &str = "%all attrs : functional";
const SAME: &str = "%all attrs : same";
const WRAPPING: &str = "%all { overflow $overflowFlags=<arith.overflow> } attrs : same";
const EXACT: &str = "%all { exact $isExact=flag } attrs : same";
const FLOAT: &str = "%all { fastmath $fastmath=<arith.fastmath> } attrs : same";
const MIXED: &str = "%all { fastmath $fastmath=<arith.fastmath> } attrs : operands_like_first";
const PART: &str = "%operand { fastmath $fastmath=<arith.fastmath> } attrs : part";
const CAST: &str = "%operand attrs : cast";
const FLOAT_CAST: &str = "%operand { fastmath $fastmath=<arith.fastmath> } attrs : cast";
const YIELD: &str = "attrs { %values : operands }";
const REDUCTION: &str = "$sym_name=name : $type=type keyword_attrs { alloc ^alloc } init ^init \
                         combiner ^combiner { atomic ^atomic } { cleanup ^cleanup } \
                         { data_ptr_ptr ^data_address }";
const RESULT: &str = "attrs : result";
const GRID: &str = "$dimension=word<gpu,dim> { upper_bound $upper_bound=index } attrs index";

operations! {
    // Symbols. Modules, functions and globals become items of their own once read.
    Module "builtin.module" Symbol Container "{}" Generic;
    GpuModule "gpu.module" Symbol Container "{}" Generic;
    Func "func.func" Symbol Container "{}" Generic;
    GpuFunc "gpu.func" Symbol Container "{}" Generic;
    Global "fir.global" Symbol Container "{}" Generic;
    TypeInfo "fir.type_info" Symbol TypeInfo "{} {}"
        "$sym_name=name { abstract $abstract=flag } { noinit $no_init=flag } \
         { nodestroy $no_destroy=flag } { nofinal $no_final=flag } { extends $parent_type=type } \
         attrs : $type=type { dispatch_table ^bindings } { component_info ^components }";
    DispatchEntry "fir.dt_entry" Marks DispatchEntry "" "$method=string , $proc=symbol { deferred $deferred=flag } attrs";
    Component "fir.dt_component" Marks Component ""
        "$name=string { lbs $lower_bounds=list } { init $init_val=symbol } attrs";
    End "fir.end" Terminates Nullary "" Generic;
    Local "fir.local" Symbol Local "{} {} {}"
        "$locality_specifier_type=locality<fir,locality_specifier_type> $sym_name=name : $type=type \
         { init ^init } { copy ^copy } { dealloc ^dealloc } attrs";
    DeclareReduction "fir.declare_reduction" Symbol DeclareReduction "{} {} {} {} {} {}"
        REDUCTION;
    Yield "fir.yield" Terminates Yield "*any" "{ ( %values : operands ) } attrs";
    HasValue "fir.has_value" Terminates HasValue "any" "%value attrs : operands";

    // Variables.
    Alloca "fir.alloca" Allocates Allocation "*integer *integer -> reference" Custom::Allocation, allocation;
    AllocMem "fir.allocmem" Allocates Allocation "*integer *integer -> reference" Custom::Allocation, allocation;
    FreeMem "fir.freemem" Writes Free "reference" "%address attrs : operands";
    Declare "fir.declare" Marks Declare "any ?shape *integer ?dummy_scope ?address -> any"
        "%address { ( %shape ) } { typeparams %lengths } { dummy_scope %dummy_scope { arg $dummy_arg_no=ui32 } } \
         { storage ( %storage [ $storage_offset=ui64 ] ) } attrs : functional", declare;
    DummyScope "fir.dummy_scope" Marks Nullary "-> dummy_scope" "attrs : result";
    UseStatement "fir.use_stmt" Marks UseStatement ""
        "$module_name=string { only_symbols [ $only_symbols=any ] } { renames [ $renames=any ] } attrs";
    AddressOf "fir.address_of" Pure AddressOf "-> address" "( $symbol=symbol ) attrs : result";
    TypeDesc "fir.type_desc" Pure TypeDesc "-> address" "$in_type=type attrs type_desc";

    // Memory.
    Load "fir.load" Reads Load "reference -> any" "%address attrs : pointee", load;
    Store "fir.store" Writes Store "any reference" "%value to %address attrs : type%address", store;
    Copy "fir.copy" Writes CopyValue "reference reference"
        "%from to %to { no_overlap $no_overlap=flag } attrs : operands", copy;
    SaveResult "fir.save_result" Writes SaveResult "any reference ?shape *integer"
        "%value to %address { ( %shape ) } { typeparams %lengths } attrs : operands", store;
    CharConvert "fir.char_convert" Writes CharConvert "reference integer reference"
        "%from for %count to %to attrs : operands", char_convert;
    Prefetch "fir.prefetch" Reads Prefetch "address_in_any_space" Custom::Prefetch;
    ArrayCoor "fir.array_coor" Pure ArrayCoor "descriptor_or_reference ?shape ?slice *integer *integer -> reference"
        "%base { ( %shape ) } { [ %slice ] } %indices { typeparams %lengths } attrs : functional", array_coor;
    CoordinateOf "fir.coordinate_of" Pure CoordinateOf "descriptor_or_reference *integer_or_field -> reference"
        Custom::Coordinate, coordinate_of;
    FieldIndex "fir.field_index" Pure FieldIndex "*integer -> field" Custom::Field, field_index;
    LenParamIndex "fir.len_param_index" Pure FieldIndex "*integer -> field" Custom::Field;

    // Values.
    Undefined "fir.undefined" Pure Nullary "-> any" "result attrs";
    ZeroBits "fir.zero_bits" Pure Nullary "-> any" "result attrs";
    Absent "fir.absent" Pure Nullary "-> address_holder" "result attrs";
    IsPresent "fir.is_present" Pure Unary "address_holder -> i1" PLAIN;
    StringLit "fir.string_lit" Pure StringLit "-> any" Custom::String, string_lit;
    Convert "fir.convert" Pure Convert "any -> any" PLAIN, convert;
    VolatileCast "fir.volatile_cast" Pure Unary "descriptor_or_reference -> descriptor_or_reference" PLAIN, declare;
    NoReassoc "fir.no_reassoc" Pure Unary "any -> any" SAME, same_types;
    ExtractValue "fir.extract_value" Pure ExtractValue "any -> any" "%aggregate , $coor=any attrs : functional", member;
    InsertValue "fir.insert_value" Pure InsertValue "any any -> any" "%aggregate , %value , $coor=any attrs : functional", member;
    InsertOnRange "fir.insert_on_range" Pure InsertOnRange "any any -> any" Custom::Range, insert_on_range;

    // Shapes.
    Shape "fir.shape" Pure Shape "*integer -> shape" PLAIN, shape;
    ShapeShift "fir.shape_shift" Pure Shape "*integer -> shape" PLAIN, shape;
    Shift "fir.shift" Pure Shape "*integer -> shape" PLAIN, shape;
    Slice "fir.slice" Pure Slice "*integer *integer_or_field *integer -> slice"
        "%triples { path %path } { substr %substring } attrs : functional", shape;
    AssumedSizeExtent "fir.assumed_size_extent" Pure Nullary "-> index" "attrs : result";
    IsAssumedSizeExtent "fir.is_assumed_size_extent" Pure Unary "integer -> i1" PLAIN;

    // Descriptors.
    Embox "fir.embox" Pure Embox "reference ?shape ?slice *integer ?descriptor -> descriptor"
        "%address { ( %shape ) } { [ %slice ] } { typeparams %lengths } { source_box %mold } attrs : functional", new_descriptor;
    Rebox "fir.rebox" Pure Rebox "descriptor ?shape ?slice -> descriptor"
        "%descriptor { ( %shape ) } { [ %slice ] } attrs : functional", new_descriptor;
    ReboxAssumedRank "fir.rebox_assumed_rank" Reads ReboxAssumedRank "descriptor_or_its_address -> descriptor"
        "%descriptor lbs $lbs_modifier=enum<preserve,ones,zeroes> attrs : functional";
    BoxAddr "fir.box_addr" Pure Query "address_holder -> address" PLAIN;
    BoxDims "fir.box_dims" Pure BoxDims "descriptor integer -> index index index" PLAIN;
    BoxElementSize "fir.box_elesize" Pure Query "descriptor -> integer" PLAIN;
    BoxTypeCode "fir.box_typecode" Pure Query "descriptor -> integer" PLAIN;
    BoxTypeDesc "fir.box_tdesc" Pure Query "descriptor_or_its_address -> address" PLAIN;
    BoxRank "fir.box_rank" Reads Query "descriptor_or_its_address -> integer" PLAIN;
    BoxIsAlloc "fir.box_isalloc" Pure Query "descriptor -> i1" PLAIN;
    BoxIsArray "fir.box_isarray" Pure Query "descriptor -> i1" PLAIN;
    BoxIsPointer "fir.box_isptr" Pure Query "descriptor -> i1" PLAIN;
    BoxOffset "fir.box_offset" Pure BoxOffset "reference -> reference"
        "%address $field=enum<base_addr,derived_type> attrs : functional", box_offset;
    BoxTotalElements "fir.box_total_elements" Pure Query "descriptor -> integer" PLAIN;
    IsAssumedSize "fir.is_assumed_size" Pure Query "descriptor -> i1" PLAIN;
    IsContiguousBox "fir.is_contiguous_box" Pure IsContiguous "descriptor -> i1"
        "%descriptor $innermost=either<innermost,whole> attrs : functional";
    PackArray "fir.pack_array" Unknown PackArray "descriptor *integer -> descriptor"
        "%array $stack=either<stack,heap> $innermost=either<innermost,whole> { no_copy $no_copy=flag } \
         { heuristics $heuristics=<fir.pack_array_heuristics> } { typeparams %lengths } \
         { is_safe $is_safe=any } attrs : functional";
    UnpackArray "fir.unpack_array" Unknown UnpackArray "descriptor descriptor"
        "%temporary to %array $stack=either<stack,heap> { no_copy $no_copy=flag } { is_safe $is_safe=any } \
         attrs : type%array";
    EmboxChar "fir.emboxchar" Pure EmboxChar "address integer -> boxchar" PLAIN;
    UnboxChar "fir.unboxchar" Pure Unary "boxchar -> address integer" PLAIN;
    BoxCharLen "fir.boxchar_len" Pure Unary "boxchar -> integer" PLAIN;
    EmboxProc "fir.emboxproc" Pure EmboxProc "address ?address -> address" PLAIN;

    // Calls.
    Call "fir.call" Unknown Call "*any -> *any" Custom::Call, call;
    Dispatch "fir.dispatch" Unknown Dispatch "descriptor *any -> *any"
        "$method=string ( %object : type%object ) { ( %arguments : type%arguments ) } { -> results } \
         { proc_attrs $procedure_attrs=<fir.proc_attrs> } attrs", dispatch;
    Return "func.return" Terminates Yield "*any" YIELD;

    // Structured control flow.
    DoLoop "fir.do_loop" Pure DoLoop "index index index *any *any -> *any {}" Custom::DoLoop, counted_loop;
    IterateWhile "fir.iterate_while" Pure IterateWhile "index index index i1 *any -> *any {}"
        Custom::IterateWhile, counted_loop;
    If "fir.if" Pure If "i1 -> *any {} {}" Custom::If, conditional;
    Result "fir.result" Terminates Yield "*any" "{ %values : operands } attrs";
    DoConcurrent "fir.do_concurrent" Pure DoConcurrent "{}" "^body attrs", do_concurrent;
    DoConcurrentLoop "fir.do_concurrent.loop" Terminates ConcurrentLoop "*index *index *index *any *any {}"
        Custom::ConcurrentLoop, concurrent_loop;
    ExecuteRegion "scf.execute_region" Pure ExecuteRegion "-> *any {}" "{ -> result_list } ^body attrs", execute_region;
    ScfYield "scf.yield" Terminates Yield "*any" YIELD;

    // Branches.
    Branch "cf.br" Terminates Nullary "^" "edge0 attrs";
    CondBranch "cf.cond_br" Terminates CondBranch "i1 ^ ^"
        "%condition { weights ( $branch_weights=weights ) } , edge0 , edge1 attrs";
    Switch "fir.select" Terminates Switch "integer *^" Custom::Switch, switch;
    SelectRank "fir.select_rank" Terminates Switch "integer *^" Custom::Switch, switch;
    SelectCase "fir.select_case" Terminates SelectCase "any *any *^" Custom::Switch, select_case;
    SelectType "fir.select_type" Terminates Switch "descriptor *^" Custom::Switch, switch;
    Unreachable "fir.unreachable" Terminates Nullary "" "attrs";

    // Integers.
    Constant "arith.constant" Pure Constant "-> any" Custom::Constant, constant;
    AddI "arith.addi" Pure Binary "integer integer -> integer" WRAPPING, same_types;
    SubI "arith.subi" Pure Binary "integer integer -> integer" WRAPPING, same_types;
    MulI "arith.muli" Pure Binary "integer integer -> integer" WRAPPING, same_types;
    ShlI "arith.shli" Pure Binary "integer integer -> integer" WRAPPING, same_types;
    DivSI "arith.divsi" Pure Binary "integer integer -> integer" EXACT, same_types;
    DivUI "arith.divui" Pure Binary "integer integer -> integer" EXACT, same_types;
    ShrSI "arith.shrsi" Pure Binary "integer integer -> integer" EXACT, same_types;
    ShrUI "arith.shrui" Pure Binary "integer integer -> integer" EXACT, same_types;
    RemSI "arith.remsi" Pure Binary "integer integer -> integer" SAME, same_types;
    RemUI "arith.remui" Pure Binary "integer integer -> integer" SAME, same_types;
    AndI "arith.andi" Pure Binary "integer integer -> integer" SAME, same_types;
    OrI "arith.ori" Pure Binary "integer integer -> integer" SAME, same_types;
    XorI "arith.xori" Pure Binary "integer integer -> integer" SAME, same_types;
    MaxSI "arith.maxsi" Pure Binary "integer integer -> integer" SAME, same_types;
    MinSI "arith.minsi" Pure Binary "integer integer -> integer" SAME, same_types;
    MaxUI "arith.maxui" Pure Binary "integer integer -> integer" SAME, same_types;
    MinUI "arith.minui" Pure Binary "integer integer -> integer" SAME, same_types;
    CmpI "arith.cmpi" Pure Binary "integer integer -> i1" "$predicate=int_predicate , %all attrs : compared", comparison;
    Select "arith.select" Pure Select "i1 any any -> any" "%all attrs : result", select;
    AbsI "math.absi" Pure Unary "integer -> integer" SAME, same_types;
    CountLeadingZeros "math.ctlz" Pure Unary "integer -> integer" SAME, same_types;
    CountTrailingZeros "math.cttz" Pure Unary "integer -> integer" SAME, same_types;
    CountOnes "math.ctpop" Pure Unary "integer -> integer" SAME, same_types;
    IPowI "math.ipowi" Pure Power "integer integer -> integer" SAME, same_types;

    // Casts.
    ExtSI "arith.extsi" Pure Unary "integer -> integer" CAST, resize;
    ExtUI "arith.extui" Pure Unary "integer -> integer" CAST, resize;
    TruncI "arith.trunci" Pure Unary "integer -> integer" "%operand { overflow $overflowFlags=<arith.overflow> } attrs : cast", resize;
    IndexCast "arith.index_cast" Pure Unary "integer -> integer" CAST;
    IndexCastUI "arith.index_castui" Pure Unary "integer -> integer" CAST;
    ExtF "arith.extf" Pure Unary "float -> float" FLOAT_CAST, resize;
    TruncF "arith.truncf" Pure Unary "float -> float" FLOAT_CAST, resize;
    SIToFP "arith.sitofp" Pure Unary "integer -> float" CAST;
    UIToFP "arith.uitofp" Pure Unary "integer -> float" CAST;
    FPToSI "arith.fptosi" Pure Unary "float -> integer" CAST;
    FPToUI "arith.fptoui" Pure Unary "float -> integer" CAST;
    Bitcast "arith.bitcast" Pure Unary "any -> any" CAST, bitcast;

    // Floating point.
    AddF "arith.addf" Pure Binary "float float -> float" FLOAT, same_types;
    SubF "arith.subf" Pure Binary "float float -> float" FLOAT, same_types;
    MulF "arith.mulf" Pure Binary "float float -> float" FLOAT, same_types;
    DivF "arith.divf" Pure Binary "float float -> float" FLOAT, same_types;
    RemF "arith.remf" Pure Binary "float float -> float" FLOAT, same_types;
    NegF "arith.negf" Pure Unary "float -> float" FLOAT, same_types;
    MaxNumF "arith.maxnumf" Pure Binary "float float -> float" FLOAT, same_types;
    MinNumF "arith.minnumf" Pure Binary "float float -> float" FLOAT, same_types;
    MaximumF "arith.maximumf" Pure Binary "float float -> float" FLOAT, same_types;
    MinimumF "arith.minimumf" Pure Binary "float float -> float" FLOAT, same_types;
    CmpF "arith.cmpf" Pure Binary "float float -> i1"
        "$predicate=float_predicate , %all { fastmath $fastmath=<arith.fastmath> } attrs : compared", comparison;
    AbsF "math.absf" Pure Unary "float -> float" FLOAT, same_types;
    CopySign "math.copysign" Pure Binary "float float -> float" FLOAT, same_types;
    Fma "math.fma" Pure Fma "float float float -> float" FLOAT, same_types;
    Floor "math.floor" Pure Unary "float -> float" FLOAT, same_types;
    Ceil "math.ceil" Pure Unary "float -> float" FLOAT, same_types;
    Trunc "math.trunc" Pure Unary "float -> float" FLOAT, same_types;
    Round "math.round" Pure Unary "float -> float" FLOAT, same_types;
    RoundEven "math.roundeven" Pure Unary "float -> float" FLOAT, same_types;
    Sqrt "math.sqrt" Pure Unary "float -> float" FLOAT, same_types;
    Exp "math.exp" Pure Unary "float -> float" FLOAT, same_types;
    Exp2 "math.exp2" Pure Unary "float -> float" FLOAT, same_types;
    Log "math.log" Pure Unary "float -> float" FLOAT, same_types;
    Log2 "math.log2" Pure Unary "float -> float" FLOAT, same_types;
    Log10 "math.log10" Pure Unary "float -> float" FLOAT, same_types;
    Sin "math.sin" Pure Unary "float -> float" FLOAT, same_types;
    Cos "math.cos" Pure Unary "float -> float" FLOAT, same_types;
    Tan "math.tan" Pure Unary "float -> float" FLOAT, same_types;
    Asin "math.asin" Pure Unary "float -> float" FLOAT, same_types;
    Acos "math.acos" Pure Unary "float -> float" FLOAT, same_types;
    Atan "math.atan" Pure Unary "float -> float" FLOAT, same_types;
    Atan2 "math.atan2" Pure Binary "float float -> float" FLOAT, same_types;
    Sinh "math.sinh" Pure Unary "float -> float" FLOAT, same_types;
    Cosh "math.cosh" Pure Unary "float -> float" FLOAT, same_types;
    Tanh "math.tanh" Pure Unary "float -> float" FLOAT, same_types;
    Asinh "math.asinh" Pure Unary "float -> float" FLOAT, same_types;
    Acosh "math.acosh" Pure Unary "float -> float" FLOAT, same_types;
    Atanh "math.atanh" Pure Unary "float -> float" FLOAT, same_types;
    Erf "math.erf" Pure Unary "float -> float" FLOAT, same_types;
    Erfc "math.erfc" Pure Unary "float -> float" FLOAT, same_types;
    PowF "math.powf" Pure Power "float float -> float" FLOAT, same_types;
    FPowI "math.fpowi" Pure Power "float integer -> float" MIXED, like_first;

    // Complex numbers.
    AddC "fir.addc" Pure Binary "complex complex -> complex" SAME, same_types;
    SubC "fir.subc" Pure Binary "complex complex -> complex" SAME, same_types;
    MulC "fir.mulc" Pure Binary "complex complex -> complex" SAME, same_types;
    DivC "fir.divc" Pure Binary "complex complex -> complex" SAME, same_types;
    NegC "fir.negc" Pure Unary "complex -> complex" SAME, same_types;
    CmpC "fir.cmpc" Pure Binary "complex complex -> i1" "$predicate=quoted_predicate , %all attrs : compared", comparison;
    ComplexCreate "complex.create" Pure Binary "float float -> complex" "%all attrs : result", complex_parts;
    ComplexRe "complex.re" Pure Unary "complex -> float" PART, complex_parts;
    ComplexIm "complex.im" Pure Unary "complex -> float" PART, complex_parts;
    ComplexAbs "complex.abs" Pure Unary "complex -> float" PART, complex_parts;
    ComplexAdd "complex.add" Pure Binary "complex complex -> complex" FLOAT, same_types;
    ComplexSub "complex.sub" Pure Binary "complex complex -> complex" FLOAT, same_types;
    ComplexMul "complex.mul" Pure Binary "complex complex -> complex" FLOAT, same_types;
    ComplexDiv "complex.div" Pure Binary "complex complex -> complex" FLOAT, same_types;
    ComplexNeg "complex.neg" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexConj "complex.conj" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexSqrt "complex.sqrt" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexExp "complex.exp" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexLog "complex.log" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexSin "complex.sin" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexCos "complex.cos" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexTan "complex.tan" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexTanh "complex.tanh" Pure Unary "complex -> complex" FLOAT, same_types;
    ComplexPow "complex.pow" Pure Power "complex complex -> complex" FLOAT, same_types;
    ComplexPowI "complex.powi" Pure Power "complex integer -> complex" MIXED, like_first;

    // Our own.
    Check "firabi.check" Writes Check "index index index" Generic;

    // LLVM's intrinsics.
    MemCpy "llvm.intr.memcpy" Writes CopyBytes "address_in_any_space address_in_any_space integer" Generic;
    MemMove "llvm.intr.memmove" Writes CopyBytes "address_in_any_space address_in_any_space integer" Generic;
    MemSet "llvm.intr.memset" Writes FillBytes "address_in_any_space integer integer" Generic;
    StackSave "llvm.intr.stacksave" Reads Nullary "-> address_in_any_space" "attrs : result";
    StackRestore "llvm.intr.stackrestore" Writes StackRestore "address_in_any_space" "%saved attrs : operands";
    LifetimeStart "llvm.intr.lifetime.start" Writes Lifetime "address_in_any_space" "%address attrs : operands";
    LifetimeEnd "llvm.intr.lifetime.end" Writes Lifetime "address_in_any_space" "%address attrs : operands";
    IsFpClass "llvm.intr.is.fpclass" Pure IsFpClass "float -> i1" Generic;
    LlvmRound "llvm.intr.round" Pure Unary "float -> float" "( %operand ) attrs : functional", same_types;

    // GPUs.
    GpuReturn "gpu.return" Terminates Yield "*any" YIELD;
    GpuLaunchFunc "gpu.launch_func" Unknown LaunchFunc "*integer *integer ?integer *any" Custom::Launch, launch;
    GpuLaunch "gpu.launch" Unknown Launch "*index *index ?integer {}" Custom::LaunchRegion, launch_region;
    GpuTerminator "gpu.terminator" Terminates Nullary "" "attrs";
    GpuAlloc "gpu.alloc" Allocates MemRefAlloc "*index -> memref"
        "{ host_shared $hostShared=flag } ( %extents ) attrs : result", memref_extents;
    GpuDealloc "gpu.dealloc" Writes Free "memref" "%address attrs : operands";
    GpuMemCpy "gpu.memcpy" Writes MemRefCopy "memref memref" "%to , %from : operands attrs";
    GpuDynamicShared "gpu.dynamic_shared_memory" Pure Nullary "-> memref" RESULT;
    GpuBarrier "gpu.barrier" Unknown Nullary "" "attrs";
    GpuThreadId "gpu.thread_id" Pure GridQuery "-> index" GRID;
    GpuBlockId "gpu.block_id" Pure GridQuery "-> index" GRID;
    GpuBlockDim "gpu.block_dim" Pure GridQuery "-> index" GRID;
    GpuGridDim "gpu.grid_dim" Pure GridQuery "-> index" GRID;
    MemRefLoad "memref.load" Reads MemRefLoad "memref *index -> any" "%memref [ %indices ] attrs : pointee", memref_access;
    MemRefStore "memref.store" Writes MemRefStore "any memref *index" "%value , %memref [ %indices ] attrs : type%memref", memref_access;
    MemRefAlloca "memref.alloca" Allocates MemRefAlloc "*index -> memref" "( %extents ) attrs : result", memref_extents;
    MemRefAlloc "memref.alloc" Allocates MemRefAlloc "*index -> memref" "( %extents ) attrs : result", memref_extents;
    MemRefDealloc "memref.dealloc" Writes Free "memref" "%address attrs : operands";
    MemRefCast "memref.cast" Pure Unary "memref -> memref" CAST;
    MemRefDim "memref.dim" Pure MemRefDim "memref index -> index" "attrs %memref , %dimension : type%memref index";
    MemRefView "memref.view" Pure MemRefView "memref index *index -> memref"
        "%bytes [ %offset ] [ %extents ] attrs : type%bytes to result", memref_extents;
    AtomicRmw "llvm.atomicrmw" Unknown AtomicRmw "address_in_any_space any -> any" Custom::Atomic, atomic;
    CompareExchange "llvm.cmpxchg" Unknown CompareExchange "address integer integer -> any" Custom::Exchange, exchange;
    ExchangePart "llvm.extractvalue" Pure ExchangePart "any -> integer" Custom::ExchangePart, exchange_part;
    AddressCast "builtin.unrealized_conversion_cast" Pure Unary "address -> address" CAST;
    NvvmCountingBarrier "nvvm.barrier" Unknown CountingBarrier "integer -> integer" "$reductionOp=any %condition attrs -> result";
    NvvmVote "nvvm.vote.sync" Unknown Vote "integer i1 -> integer"
        "$kind=word<nvvm,vote_sync_kind> %lanes , %condition attrs -> result";
    NvvmClock "nvvm.read.ptx.sreg.clock" Unknown Nullary "-> integer" RESULT;
    NvvmWideClock "nvvm.read.ptx.sreg.clock64" Unknown Nullary "-> integer" RESULT;
    NvvmBarrier "nvvm.barrier0" Unknown Nullary "" "attrs";
    NvvmWarpBarrier "nvvm.bar.warp.sync" Unknown Unary "integer" "%operand attrs : operands";
    NvvmFence "nvvm.memory.barrier" Unknown Fence "" "$scope=<nvvm.mem_scope> attrs";
    NvvmThreadX "nvvm.read.ptx.sreg.tid.x" Pure Nullary "-> integer" RESULT;
    NvvmThreadY "nvvm.read.ptx.sreg.tid.y" Pure Nullary "-> integer" RESULT;
    NvvmThreadZ "nvvm.read.ptx.sreg.tid.z" Pure Nullary "-> integer" RESULT;
    NvvmBlockX "nvvm.read.ptx.sreg.ctaid.x" Pure Nullary "-> integer" RESULT;
    NvvmBlockY "nvvm.read.ptx.sreg.ctaid.y" Pure Nullary "-> integer" RESULT;
    NvvmBlockZ "nvvm.read.ptx.sreg.ctaid.z" Pure Nullary "-> integer" RESULT;
    NvvmBlockDimX "nvvm.read.ptx.sreg.ntid.x" Pure Nullary "-> integer" RESULT;
    NvvmBlockDimY "nvvm.read.ptx.sreg.ntid.y" Pure Nullary "-> integer" RESULT;
    NvvmBlockDimZ "nvvm.read.ptx.sreg.ntid.z" Pure Nullary "-> integer" RESULT;
    NvvmGridDimX "nvvm.read.ptx.sreg.nctaid.x" Pure Nullary "-> integer" RESULT;
    NvvmGridDimY "nvvm.read.ptx.sreg.nctaid.y" Pure Nullary "-> integer" RESULT;
    NvvmGridDimZ "nvvm.read.ptx.sreg.nctaid.z" Pure Nullary "-> integer" RESULT;

    // CUDA Fortran.
    CufAlloc "cuf.alloc" Allocates CufAlloc "*integer *integer -> reference"
        "$in_type=type { ( %lengths : type%lengths ) } { , %extents : type%extents } attrs -> result", allocation;
    CufSharedMemory "cuf.shared_memory" Allocates CufSharedMemory "*integer *integer ?integer -> reference"
        "{ [ %offset : type%offset ] } $in_type=type { ( %lengths : type%lengths ) } { , %extents : type%extents } \
         { align $alignment=ui64 } attrs -> result", allocation;
    CufFree "cuf.free" Writes Free "reference" "%address : operands attrs";
    CufDataTransfer "cuf.data_transfer" Writes CufDataTransfer "any descriptor_or_reference ?shape" Custom::Transfer;
    CufKernelLaunch "cuf.kernel_launch" Unknown CufKernelLaunch "*integer *integer ?integer ?reference *any"
        Custom::CudaLaunch, cuda_launch;
    CufAllocate "cuf.allocate" Unknown CufAllocate "reference ?any ?reference ?reference ?any -> integer"
        "%variable : type%variable { source ( %source : type%source ) } { errmsg ( %message : type%message ) } \
         { stream ( %stream : type%stream ) } { pinned ( %is_pinned : type%is_pinned ) } attrs -> result", cuda_variable;
    CufDeallocate "cuf.deallocate" Unknown CufDeallocate "reference ?any -> integer"
        "%variable : type%variable { errmsg ( %message : type%message ) } attrs -> result", cuda_variable;
    CufSyncDescriptor "cuf.sync_descriptor" Unknown Nullary "" "$globalName=symbol attrs";
    CufKernel "cuf.kernel" Unknown CufKernel "*integer *integer ?reference *index *index *index *reference {}"
        Custom::KernelLoop, kernel_loop;

    // OpenMP. `clauses.rs` divides a directive's operands, and counts on the first and the last row.
    OmpPrivate "omp.private" Symbol Local "{} {} {}"
        "$data_sharing_type=locality<omp,data_sharing_type> $sym_name=name : $type=type \
         { init ^init } { copy ^copy } { dealloc ^dealloc } attrs", private;
    OmpDeclareReduction "omp.declare_reduction" Symbol DeclareReduction "{} {} {} {} {} {}" REDUCTION, reduction;
    OmpCriticalDeclare "omp.critical.declare" Symbol Directive "*any" Clauses, directive;
    OmpDeclareMapper "omp.declare_mapper" Symbol Container "{}" "$sym_name=name : $type=type ^body attrs";
    OmpMapperInfo "omp.declare_mapper.info" Terminates Directive "*any" Clauses, directive;
    OmpTerminator "omp.terminator" Terminates Nullary "" "attrs";
    OmpYield "omp.yield" Terminates Yield "*any" "{ ( %values : operands ) } attrs";
    OmpParallel "omp.parallel" Unknown Spawn "*any {}" Clauses, construct;
    OmpTeams "omp.teams" Unknown Spawn "*any {}" Clauses, construct;
    OmpWorksharingLoop "omp.wsloop" Unknown Construct "*any {}" Clauses, loop_wrapper;
    OmpSimd "omp.simd" Unknown Construct "*any {}" Clauses, loop_wrapper;
    OmpDistribute "omp.distribute" Unknown Construct "*any {}" Clauses, loop_wrapper;
    OmpLoop "omp.loop" Unknown Construct "*any {}" Clauses, loop_wrapper;
    OmpLoopNest "omp.loop_nest" Unknown LoopNest "*integer {}" Clauses, loop_nest;
    OmpScan "omp.scan" Unknown Directive "*any" Clauses, directive;
    OmpCanonicalLoop "omp.canonical_loop" Unknown CanonicalLoop "integer ?any {}" Clauses, canonical_loop;
    OmpNewLoopHandle "omp.new_cli" Pure Nullary "-> any" Clauses;
    OmpTile "omp.tile" Unknown Directive "*any" Clauses, directive;
    OmpUnroll "omp.unroll_heuristic" Unknown Unary "any" Clauses;
    OmpSections "omp.sections" Unknown Construct "*any {}" Clauses, sections;
    OmpSection "omp.section" Unknown Construct "*any {}" Clauses, section;
    OmpSingle "omp.single" Unknown Construct "*any {}" Clauses, construct;
    OmpMaster "omp.master" Unknown Construct "*any {}" Clauses, construct;
    OmpMasked "omp.masked" Unknown Construct "*any {}" Clauses, construct;
    OmpCritical "omp.critical" Unknown Construct "*any {}" Clauses, construct;
    OmpOrdered "omp.ordered.region" Unknown Construct "*any {}" Clauses, construct;
    OmpBarrier "omp.barrier" Unknown Directive "*any" Clauses, directive;
    OmpFlush "omp.flush" Unknown Directive "*any" Clauses, directive;
    OmpAtomicRead "omp.atomic.read" Unknown AtomicRead "reference reference" Clauses, atomic_access;
    OmpAtomicWrite "omp.atomic.write" Unknown AtomicWrite "reference any" Clauses, atomic_access;
    OmpAtomicUpdate "omp.atomic.update" Unknown AtomicUpdate "reference {}" Clauses, atomic_access;
    OmpAtomicCapture "omp.atomic.capture" Unknown Construct "*any {}" Clauses, atomic_capture;
    OmpTask "omp.task" Unknown Spawn "*any {}" Clauses, construct;
    OmpTaskLoop "omp.taskloop" Unknown Spawn "*any {}" Clauses, loop_wrapper;
    OmpTaskGroup "omp.taskgroup" Unknown Construct "*any {}" Clauses, construct;
    OmpTaskWait "omp.taskwait" Unknown Directive "*any" Clauses, directive;
    OmpTaskYield "omp.taskyield" Unknown Directive "*any" Clauses, directive;
    OmpCancel "omp.cancel" Unknown Directive "*any" Clauses, directive;
    OmpCancellationPoint "omp.cancellation_point" Unknown Directive "*any" Clauses, directive;
    OmpTarget "omp.target" Unknown Spawn "*any {}" Clauses, construct;
    OmpTargetData "omp.target_data" Unknown Construct "*any {}" Clauses, construct;
    OmpTargetEnterData "omp.target_enter_data" Unknown Directive "*any" Clauses, directive;
    OmpTargetExitData "omp.target_exit_data" Unknown Directive "*any" Clauses, directive;
    OmpTargetUpdate "omp.target_update" Unknown Directive "*any" Clauses, directive;
    OmpMapInfo "omp.map.info" Pure Directive "*any -> reference" Clauses, directive;
    OmpMapBounds "omp.map.bounds" Pure Directive "*any -> any" Clauses, directive;
    OmpThreadPrivate "omp.threadprivate" Pure Unary "reference -> reference"
        "%operand : type%operand -> result attrs";
}
