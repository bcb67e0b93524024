//! The table itself.

use super::super::instrumentation::{self, RemarkKind};
use super::super::invocation::{Question, Stage};
use super::super::{checks, warnings};
use super::Action::*;
use super::Takes::*;
use super::{Flag, Section, flag, gfortran, values};
use crate::flang::Echo;
use crate::options::DebugInfo;
use crate::options::Relocation;

pub(in crate::commands::fc) static SECTIONS: &[Section] = &[
    Section { title: "What to make", flags: PRODUCTS },
    Section { title: "Source and language", flags: LANGUAGE },
    Section { title: "OpenMP", flags: OPENMP },
    Section { title: "Run-time checks", flags: CHECKS },
    Section { title: "Messages", flags: MESSAGES },
    Section { title: "Optimisation", flags: OPTIMISATION },
    Section { title: "Floating point", flags: FLOATING_POINT },
    Section { title: "Generated code", flags: GENERATED_CODE },
    Section { title: "Backtraces and instrumentation", flags: INSTRUMENTATION },
    Section { title: "Target", flags: TARGET },
    Section { title: "Linking", flags: LINKING },
    Section { title: "Information", flags: INFORMATION },
    Section { title: "Dependencies", flags: gfortran::DEPENDENCIES },
    Section { title: "More of gfortran's flags", flags: gfortran::HONOURED },
    Section { title: "Accepted for gfortran's sake, with no effect", flags: gfortran::ACCEPTED },
    Section { title: "Refused", flags: REFUSED },
    Section { title: "Refused flags of gfortran's", flags: gfortran::REFUSED },
];

#[rustfmt::skip]
const PRODUCTS: &[Flag] = &[
    flag("-o", JoinedOrWord("FILE"), &[Store(|i, path| i.output = Some(path.into()))],
        "The output; - is standard output"),
    flag("-c", Nothing, &[Set(|i| i.stop_after(Stage::Object))], "Objects, without linking"),
    flag("-S", Nothing, &[Set(|i| i.stop_after(Stage::Assembly))], "Assembly"),
    flag("-emit-llvm", Nothing, &[Set(|i| i.emit_llvm = true)], "LLVM IR with -S, bitcode with -c"),
    flag("-E", Nothing, &[Set(|i| i.stop_after(Stage::Preprocess))], "Preprocessed source"),
    flag("-fsyntax-only", Nothing, &[Set(|i| i.stop_after(Stage::CheckSyntax))],
        "Only diagnostics and module files"),
    flag("-save-temps --save-temps", Joined("[=cwd|=obj]"), &[Parse(values::save_temps)],
        "Also keep each source's FIR"),
    flag("-Xfirabi", Word("ARG"), &[Store(|i, word| i.compile_step.push(word.into()))],
        "Hand ARG to the compile step; see `firabi compile --help`"),
];

#[rustfmt::skip]
const LANGUAGE: &[Flag] = &[
    flag("-x", JoinedOrWord("LANGUAGE"), &[Parse(values::language)],
        "The files that follow are f95, f95-cpp-input, cuda or fir; none goes by their names again"),
    flag("-I", JoinedOrWord("DIR"), &[FrontEndAs("-I")], "Look here for modules and included files"),
    flag("-J -module-dir", JoinedOrWord("DIR"), &[FrontEndAs("-module-dir")], "Write modules here"),
    flag("-fintrinsic-modules-path -fintrinsic-modules-path=", JoinedOrWord("DIR"),
        &[FrontEndAs("-fintrinsic-modules-path")], "Look here for intrinsic modules"),
    flag("-D", JoinedOrWord("NAME[=VALUE]"), &[FrontEndAs("-D")], "Define a macro"),
    flag("-U", JoinedOrWord("NAME"), &[FrontEndAs("-U")], "Undefine a macro"),
    flag("-cpp -nocpp -P -dM -fno-reformat -fpreprocess-include-lines", Nothing, &[FrontEnd],
        "Preprocessing, as in flang"),
    flag("-ffixed-form -ffree-form -fd-lines-as-code -fd-lines-as-comments -fbackslash -fno-backslash",
        Nothing, &[FrontEnd], "Source form, as in flang"),
    flag("-ffixed-line-length= -ffixed-line-length-", Joined("N"),
        &[Store(|i, columns| i.fixed_line_length = Some(columns.into()))],
        "The last column of fixed form, or none"),
    flag("-fimplicit-none -fno-implicit-none -fimplicit-none-ext -flogical-abbreviations \
          -fno-logical-abbreviations -fxor-operator -fno-xor-operator -funsigned -fno-unsigned \
          -falternative-parameter-statement -frealloc-lhs -fno-realloc-lhs -fhermetic-module-files \
          -fppc-native-vector-element-order -fno-ppc-native-vector-element-order",
        Nothing, &[FrontEnd], "Dialect, as in flang"),
    flag("-fdefault-integer-4 -fdefault-integer-8 -fdefault-real-4 -fdefault-real-8 \
          -fdefault-double-8 -flarge-sizes",
        Nothing, &[FrontEnd], "Default kinds, as in flang"),
    flag("-fno-automatic -fsave-main-program -fno-save-main-program -finit-global-zero \
          -fno-init-global-zero",
        Nothing, &[FrontEnd], "Storage, as in flang"),
    flag("-finput-charset= -fconvert=", Joined("VALUE"), &[FrontEnd], "As in flang"),
    flag("-std=", Joined("STANDARD"), &[Parse(warnings::standard)], "f2018 means -pedantic. gfortran's others have no effect"),
    flag("-fwrapv -fno-strict-overflow", Nothing, &[Set(|i| i.options.codegen.wraps_integers = true)],
        "Integer overflow wraps around"),
    flag("-fno-wrapv -fstrict-overflow", Nothing, &[Set(|i| i.options.codegen.wraps_integers = false)],
        "Integer overflow is undefined (the default)"),
    flag("-fno-unsafe-cray-pointers -flang-experimental-hlfir", Nothing, &[], "The default"),
];

#[rustfmt::skip]
const OPENMP: &[Flag] = &[
    flag("-fopenmp", Nothing, &[Set(|i| i.openmp.is_on = true)], "Compile OpenMP's directives, and link libomp"),
    flag("-fopenmp=", Joined("libomp"), &[Parse(|i, library| i.openmp.set_library(library))], "The same"),
    flag("-fno-openmp", Nothing, &[Set(|i| i.openmp.is_on = false)], "Do not (the default)"),
    flag("-fopenmp-simd", Nothing, &[Set(|i| i.openmp.has_simd = true)], "Only simd, which needs no library"),
    flag("-fno-openmp-simd", Nothing, &[Set(|i| i.openmp.has_simd = false)], "Do not (the default)"),
    flag("-fopenmp-version=", Joined("N"), &[Parse(|i, version| i.openmp.set_version(version))],
        "The standard to check against, such as 45 or 52 (51 by default)"),
    flag("-fdo-concurrent-to-openmp=", Joined("host|none"),
        &[Parse(|i, place| i.openmp.set_do_concurrent(place))], "Whether do concurrent uses a team of threads"),
];

#[rustfmt::skip]
const CHECKS: &[Flag] = &[
    flag("-fcheck=", Joined("LIST"), &[Parse(checks::switch)],
        "everything, all, or some of bounds, pointer, undefined, calls, dangling, arithmetic, do, bits, \
         recursion, array-temps and mem; no- turns one off"),
    flag("-fbounds-check", Nothing, &[Parse(|i, _| checks::switch(i, "bounds"))], "-fcheck=bounds"),
    flag("-fno-bounds-check", Nothing, &[Parse(|i, _| checks::switch(i, "no-bounds"))], "-fcheck=no-bounds"),
    flag("-fcheck-array-temporaries", Nothing, &[Parse(|i, _| checks::switch(i, "array-temps"))], "-fcheck=array-temps"),
    flag("-ftrapv", Nothing, &[Set(|i| i.options.codegen.wraps_integers = false), Parse(|i, _| checks::switch(i, "arithmetic"))],
        "-fcheck=arithmetic"),
    flag("-fno-trapv", Nothing, &[Parse(|i, _| checks::switch(i, "no-arithmetic"))], "-fcheck=no-arithmetic"),
    flag("-finit-real=", Joined("VALUE"), &[Parse(checks::fill_reals)],
        "Reals with no initial value start as zero, inf, -inf, nan or snan"),
    flag("-finit-integer=", Joined("N"), &[Parse(checks::fill_integers)], "Likewise for integers"),
    flag("-finit-logical=", Joined("true|false"), &[Parse(checks::fill_logicals)], "For logicals"),
    flag("-finit-character=", Joined("CODE"), &[Parse(checks::fill_characters)], "For characters"),
    flag("-finit-local-zero", Nothing, &[Set(checks::fill_with_zeros)], "Zero for all four"),
    flag("-finit-derived", Nothing, &[Set(|i| checks::fillings(i).derived = true)], "For components too"),
];

#[rustfmt::skip]
const MESSAGES: &[Flag] = &[
    flag("-W", Joined("WARNING"), &[Parse(warnings::switch)], "flang's warnings, and -Werror. Others have no effect"),
    flag("-pedantic", Nothing, &[FrontEnd], "Warn of extensions to the standard"),
    flag("-w", Nothing, &[FrontEnd, Set(|i| i.quiet = true)], "No warnings"),
    flag("-Wall -Qunused-arguments", Nothing, &[], "The default"),
    flag("-fcolor-diagnostics -fdiagnostics-color", Nothing, &[Set(|i| i.color = Some(true))],
        "Colour the front end's messages"),
    flag("-fno-color-diagnostics -fno-diagnostics-color", Nothing, &[Set(|i| i.color = Some(false))],
        "Do not"),
    flag("-fdiagnostics-color=", Joined("WHEN"), &[Parse(values::color)], "always, never or auto"),
    flag("-v", Nothing, &[Set(|i| i.echo = i.echo.max(Echo::AndRun))], "Show the commands that run"),
    flag("-###", Nothing, &[Set(|i| i.echo = Echo::Only)], "Show the commands, and run none"),
];

#[rustfmt::skip]
const OPTIMISATION: &[Flag] = &[
    flag("-O", Joined("LEVEL"), &[Parse(values::opt_level)],
        "0 to 3; g: -O1 -fno-inline; s or z: -O2 with smaller code; fast: -O3 -ffast-math -fstack-arrays"),
    flag("-fstack-arrays", Nothing, &[Set(|i| i.options.codegen.stack_arrays = true)],
        "Put larger temporaries on the stack"),
    flag("-fno-stack-arrays", Nothing, &[Set(|i| i.options.codegen.stack_arrays = false)],
        "Only small ones (the default)"),
    flag("-frepack-arrays -fno-repack-arrays -fstack-repack-arrays -fno-stack-repack-arrays",
        Nothing, &[FrontEnd], "Copy strided arguments to contiguous memory, as in flang"),
    flag("-frepack-arrays-contiguity=", Joined("whole|innermost"), &[FrontEnd], "As in flang"),
    flag("-flto", Nothing, &[Set(|i| i.options.codegen.lto = true)], "Optimise across files when linking"),
    flag("-flto=", Joined("MODE"), &[Parse(values::lto)], "The same: every mode is full"),
    flag("-fno-lto", Nothing, &[Set(|i| i.options.codegen.lto = false)], "Do not (the default)"),
    flag("-fvectorize -ftree-vectorize", Nothing, &[Set(|i| values::vectorize_loops(i, true))],
        "Vectorise loops (the default from -O2)"),
    flag("-fno-vectorize -fno-tree-vectorize", Nothing, &[Set(|i| values::vectorize_loops(i, false))],
        "Do not"),
    flag("-fslp-vectorize -ftree-slp-vectorize", Nothing, &[Set(|i| values::vectorize_slp(i, true))],
        "Vectorise straight-line code (the default from -O2)"),
    flag("-fno-slp-vectorize -fno-tree-slp-vectorize", Nothing,
        &[Set(|i| values::vectorize_slp(i, false))], "Do not"),
    flag("-fveclib=", Joined("libmvec|none"), &[Parse(values::vector_library)],
        "Vectorise maths functions with glibc's library (the default at -O3)"),
    flag("-mprefer-vector-width=", Joined("BITS"), &[Parse(values::vector_width)],
        "The widest vectors to use"),
    flag("-funroll-loops", Nothing, &[Set(|i| i.options.codegen.unroll_loops = Some(true))],
        "Unroll loops (the default from -O2)"),
    flag("-fno-unroll-loops", Nothing, &[Set(|i| i.options.codegen.unroll_loops = Some(false))], "Do not"),
    flag("-floop-interchange", Nothing, &[Set(|i| values::interchange(i, true))],
        "Let LLVM reorder nested loops too"),
    flag("-fno-loop-interchange", Nothing,
        &[Set(|i| values::interchange(i, false))], "Reorder none"),
    flag("-fexperimental-loop-fusion", Nothing, &[Set(|i| i.switch_llvm_option("enable-loopfusion", true))],
        "Merge adjacent loops"),
    flag("-fno-experimental-loop-fusion", Nothing,
        &[Set(|i| i.switch_llvm_option("enable-loopfusion", false))], "Do not"),
    flag("-fversion-loops-for-stride -fno-version-loops-for-stride", Nothing, &[],
        "No effect: loops are versioned from -O1 on"),
    flag("-fno-fat-lto-objects", Nothing, &[Set(|i| i.wants_machine_code = false)], "The default"),
    // LLVM's C interface silently ignores an unknown option, so the front end gets it too and
    // reports it.
    flag("-mllvm -mllvm=", JoinedOrWord("OPTION"),
        &[FrontEndAs("-mllvm"), Store(|i, option| i.llvm_options.push(option.display().to_string()))],
        "Set one of LLVM's options"),
    flag("-mmlir", Word("OPTION"), &[Parse(values::mlir_option)],
        "-fdynamic-heap-array, or one of flang's options that act before it prints FIR"),
];

#[rustfmt::skip]
const FLOATING_POINT: &[Flag] = &[
    flag("-ffast-math", Nothing, &[Set(|i| i.floating_point.set_fast_math(true))],
        "Every relaxation below, and -fcomplex-arithmetic=basic"),
    flag("-fno-fast-math", Nothing, &[Set(|i| i.floating_point.set_fast_math(false))], "None of them"),
    flag("-fno-honor-infinities", Nothing, &[Set(|i| i.floating_point.no_infinities = true)],
        "Assume no infinities"),
    flag("-fhonor-infinities", Nothing, &[Set(|i| i.floating_point.no_infinities = false)], "Do not"),
    flag("-fno-honor-nans", Nothing, &[Set(|i| i.floating_point.no_nans = true)], "Assume no NaNs"),
    flag("-fhonor-nans", Nothing, &[Set(|i| i.floating_point.no_nans = false)], "Do not"),
    flag("-ffinite-math-only", Nothing, &[Set(|i| i.floating_point.set_finite_only(true))],
        "Assume no infinities and no NaNs"),
    flag("-fno-finite-math-only", Nothing, &[Set(|i| i.floating_point.set_finite_only(false))], "Do not"),
    flag("-fno-signed-zeros", Nothing, &[Set(|i| i.floating_point.no_signed_zeros = true)],
        "Ignore the sign of zero"),
    flag("-fsigned-zeros", Nothing, &[Set(|i| i.floating_point.no_signed_zeros = false)], "Do not"),
    flag("-fapprox-func", Nothing, &[Set(|i| i.floating_point.approximate_functions = true)],
        "Approximate maths functions"),
    flag("-fno-approx-func", Nothing, &[Set(|i| i.floating_point.approximate_functions = false)], "Do not"),
    flag("-fassociative-math", Nothing, &[Set(|i| i.floating_point.reassociate = true)],
        "Regroup sums and products, given -fno-signed-zeros"),
    flag("-fno-associative-math", Nothing, &[Set(|i| i.floating_point.reassociate = false)], "Do not"),
    flag("-freciprocal-math", Nothing, &[Set(|i| i.floating_point.reciprocals = true)],
        "Multiply by reciprocals instead of dividing"),
    flag("-fno-reciprocal-math", Nothing, &[Set(|i| i.floating_point.reciprocals = false)], "Do not"),
    flag("-ftrapping-math", Nothing, &[Set(|i| i.floating_point.trapping = true)],
        "Strict arithmetic everywhere, for code that runs with halting on or whose flags are read"),
    flag("-fno-trapping-math", Nothing, &[Set(|i| i.floating_point.trapping = false)],
        "Only where the source uses the floating-point environment (the default)"),
    flag("-frounding-math", Nothing, &[Set(|i| i.floating_point.rounding = true)],
        "Strict arithmetic everywhere, for code that runs in another rounding mode"),
    flag("-fno-rounding-math", Nothing, &[Set(|i| i.floating_point.rounding = false)],
        "Only where the source uses the floating-point environment (the default)"),
    flag("-ffp-contract=", Joined("fast|off"), &[Parse(|i, mode| i.floating_point.set_contract(mode))],
        "Whether to fuse a multiply and an add (fast by default)"),
    flag("-fcomplex-arithmetic=", Joined("full|improved|basic"),
        &[Parse(|i, range| i.floating_point.set_complex_range(range))], "The care taken in complex division"),
    flag("-ffast-real-mod -fno-fast-real-mod", Nothing, &[FrontEnd], "As in flang"),
    flag("-mrecip", Joined("[=all|=none|=default]"), &[Parse(values::reciprocal_estimates)],
        "Use reciprocal estimate instructions under -ffast-math"),
];

#[rustfmt::skip]
const GENERATED_CODE: &[Flag] = &[
    flag("-g -g2 -g3", Nothing, &[Set(|i| i.options.codegen.debug_info = DebugInfo::Full)],
        "Debug information"),
    flag("-g1 -gline-tables-only -gline-directives-only", Nothing,
        &[Set(|i| i.options.codegen.debug_info = DebugInfo::LineTables)], "Only line tables"),
    flag("-g0", Nothing, &[Set(|i| i.options.codegen.debug_info = DebugInfo::None)], "None (the default)"),
    flag("-gdwarf", Joined("[-2..-5]"), &[Parse(values::dwarf)], "Debug information in this version of DWARF"),
    flag("-fPIC", Nothing, &[Set(|i| values::position_independent(i, true, false))],
        "Code for a shared library"),
    flag("-fpic", Nothing, &[Set(|i| values::position_independent(i, false, false))],
        "The same, with a small offset table"),
    flag("-fPIE", Nothing, &[Set(|i| values::position_independent(i, true, true))],
        "Code for a position-independent program (the default)"),
    flag("-fpie", Nothing, &[Set(|i| values::position_independent(i, false, true))],
        "The same, with a small offset table"),
    flag("-fno-PIC -fno-pic -fno-PIE -fno-pie", Nothing,
        &[Set(|i| i.options.codegen.relocation = Some(Relocation::Static))], "Code for a fixed address"),
    flag("-mcmodel=", Joined("MODEL"), &[Parse(values::code_model)], "small, kernel, medium or large"),
    flag("-fomit-frame-pointer", Nothing, &[Set(|i| i.options.codegen.frame_pointer = Some(false))],
        "Free the frame pointer's register (the default from -O1)"),
    flag("-fno-omit-frame-pointer", Nothing, &[Set(|i| i.options.codegen.frame_pointer = Some(true))],
        "Do not"),
    flag("-fno-underscoring", Nothing, &[FrontEnd, Set(|i| i.options.codegen.no_underscoring = true)],
        "External names get no trailing underscore"),
    flag("-funderscoring", Nothing, &[FrontEnd, Set(|i| i.options.codegen.no_underscoring = false)],
        "They get one (the default)"),
    flag("-fvariadic=", Joined("NAME[:N],..."), &[Parse(values::variadic)],
        "These C functions are variadic after N arguments"),
    flag("-finstrument-functions", Nothing, &[Set(values::instrument_functions)],
        "Call __cyg_profile_func_enter and _exit in each procedure"),
    flag("-fverbose-asm", Nothing, &[Set(|i| i.options.codegen.verbose_assembly = true)],
        "Comments in assembly"),
    flag("-fno-verbose-asm", Nothing, &[Set(|i| i.options.codegen.verbose_assembly = false)], "None"),
    flag("-fintegrated-as", Nothing, &[], "The default"),
];

#[rustfmt::skip]
const INSTRUMENTATION: &[Flag] = &[
    flag("-fbacktrace", Nothing, &[Set(|i| i.instrumentation.no_backtraces = false)],
        "A program that fails says where (the default)"),
    flag("-fno-backtrace", Nothing, &[Set(|i| i.instrumentation.no_backtraces = true)], "It does not"),
    flag("-ffpe-trap=", Joined("LIST"), &[Parse(instrumentation::add_traps)],
        "Halt on invalid, zero, overflow, underflow, inexact, denormal or none"),
    flag("-fsanitize=", Joined("LIST"), &[Parse(|i, list| instrumentation::switch_sanitizers(i, list, true))],
        "Find errors at run time: address, thread, leak or undefined"),
    flag("-fno-sanitize=", Joined("LIST"),
        &[Parse(|i, list| instrumentation::switch_sanitizers(i, list, false))], "Turn these off again, or all"),
    flag("--coverage -coverage -fprofile-arcs -ftest-coverage", Nothing,
        &[Set(|i| i.instrumentation.coverage = true)], "Count how often each line runs, for llvm-cov gcov"),
    flag("-pg", Nothing, &[Set(|i| i.instrumentation.gprof = true)], "Write gmon.out, for gprof"),
    flag("-fprofile-generate", Nothing, &[Set(|i| i.instrumentation.profile_folder = Some("".into()))],
        "Write a profile for the optimiser"),
    flag("-fprofile-generate=", Joined("DIR"),
        &[Store(|i, folder| i.instrumentation.profile_folder = Some(folder.into()))], "The same, in this folder"),
    flag("-fno-profile-generate", Nothing, &[Set(|i| i.instrumentation.profile_folder = None)],
        "Do not (the default)"),
    flag("-fprofile-use", Nothing, &[Store(instrumentation::use_profile)], "Optimise by default.profdata"),
    flag("-fprofile-use=", Joined("PATH"), &[Store(instrumentation::use_profile)],
        "Or by this file, or the one in this folder"),
    flag("-fno-profile-use", Nothing, &[Set(|i| i.instrumentation.profile_to_use = None)], "Do not (the default)"),
    flag("-Rpass", Joined("[=REGEX]"), &[Parse(|i, it| i.instrumentation.remarks.set(RemarkKind::Done, it))],
        "Say what the passes with such names did"),
    flag("-Rpass-missed", Joined("[=REGEX]"),
        &[Parse(|i, it| i.instrumentation.remarks.set(RemarkKind::Missed, it))], "What they did not do"),
    flag("-Rpass-analysis", Joined("[=REGEX]"),
        &[Parse(|i, it| i.instrumentation.remarks.set(RemarkKind::Analysis, it))], "And why"),
];

#[rustfmt::skip]
const TARGET: &[Flag] = &[
    flag("--target=", Joined("TRIPLE"), &[Target, Store(|i, name| i.triple = Some(name.display().to_string()))],
        "The machine and system to compile for"),
    flag("-target", Word("TRIPLE"), &[Target, Store(|i, name| i.triple = Some(name.display().to_string()))],
        "The same"),
    flag("-march= -mcpu= -mtune=", Joined("NAME"), &[Target], "The instruction set and CPU, or native"),
    flag("-mabi= -mapx-features= -mno-apx-features= -msimd= -mmacos-version-min=", Joined("VALUE"),
        &[Target], "As in flang"),
    flag("-mfloat-abi=", Joined("soft|softfp|hard"), &[Parse(values::float_abi)], "Where reals travel"),
    flag("-m64 -moutline-atomics -mno-outline-atomics -mlsx -mno-lsx -mlasx -mno-lasx -mfrecipe \
          -mno-frecipe -mlam-bh -mno-lam-bh -mlamcas -mno-lamcas -mld-seq-sa -mno-ld-seq-sa -mdiv32 \
          -mno-div32 -mscq -mno-scq",
        Nothing, &[Target], "Features, as in flang"),
];

#[rustfmt::skip]
const LINKING: &[Flag] = &[
    flag("-l", JoinedOrWord("NAME"), &[Linker], "Link a library"),
    flag("-L", JoinedOrWord("DIR"), &[Linker], "Look here for libraries"),
    flag("-Wl,", Joined("ARG,..."), &[Linker], "Hand arguments to the linker"),
    flag("-Xlinker", Word("ARG"), &[Linker], "The same"),
    flag("-shared -static -pie -no-pie -rdynamic -pthread -s -static-libflangrt -shared-libflangrt \
          -frtlib-add-rpath -fno-rtlib-add-rpath",
        Nothing, &[Linker], "As in flang"),
    flag("-r -nostdlib -nodefaultlibs", Nothing, &[Linker, Set(|i| i.without_runtime = true)],
        "Link without the standard libraries"),
    flag("-fuse-ld= --ld-path= --sysroot= -rtlib= --rtlib= --gcc-toolchain= --gcc-install-dir= \
          --gcc-triple= -resource-dir= -flto-partitions=",
        Joined("VALUE"), &[Linker], "The linker and its libraries, as in flang"),
    flag("--sysroot -isysroot -resource-dir -rpath", Word("DIR"), &[Linker], "As in flang"),
    flag("-B", JoinedOrWord("DIR"), &[Linker], "Look here for the linker"),
];

#[rustfmt::skip]
const INFORMATION: &[Flag] = &[
    flag("--help -help --help-hidden", Nothing, &[Set(|i| i.question = Some(Question::Help))], "This text"),
    flag("--version", Nothing, &[Set(|i| i.question = Some(Question::Version))],
        "The versions of flang and firabi"),
    flag("-dumpmachine -dumpversion", Nothing, &[AskFlang], "As in flang"),
    flag("-dumpfullversion", Nothing, &[Means("-dumpversion")], "The same"),
    flag("-print-search-dirs --print-search-dirs", Nothing, &[Set(|i| i.question = Some(Question::SearchFolders))],
        "The runtime's folder, and one that gives a C compiler's links the runtime"),
    flag("-print- --print-", Joined("WHAT"), &[AskFlang], "As in flang"),
];

const NO_OFFLOADING: &str = "firabi runs `target` regions on the host. Leave the flag out, or compile this file with flang-22";
const NO_OPENACC: &str = "firabi does not lower OpenACC. Leave the flag out to run serially on the \
                          CPU, or compile this file with flang-22 and link its object";
const NO_COARRAYS: &str =
    "firabi does not lower coarrays. Compile this file with flang-22 and link its object";
const NOT_BUILT: &str =
    "firabi does not have this. Leave the flag out, or compile this file with flang-22";

#[rustfmt::skip]
const REFUSED: &[Flag] = &[
    flag("-fopenmp-", Joined("..."), &[Refuse(NO_OFFLOADING)], "OpenMP on other devices"),
    flag("-fopenacc", Nothing, &[Refuse(NO_OPENACC)], "OpenACC"),
    flag("-fcoarray", Joined("[=...]"), &[Refuse(NO_COARRAYS)], "Coarrays"),
    flag("--offload- -fprofile- -R -fsave-optimization-record -foptimization-record- -fpass-plugin= \
          -gsplit-dwarf -msve- -mrvv-vector-bits= -fms-runtime-lib= --config",
        Joined("..."), &[Refuse(NOT_BUILT)],
        "Offloading, other profiles and remarks, plug-ins, split DWARF, fixed vector lengths, configuration files"),
    flag("-funsafe-cray-pointers -fwrapv-pointer -fropi \
          -frwpi -fno-integrated-as -flang-deprecated-no-hlfir -ftime-report",
        Nothing, &[Refuse(NOT_BUILT)], "Other parts of flang's back end"),
];
