//! The part of the table for flags that gfortran has and flang lacks.
//!
//! Each is honoured, or accepted because it cannot change a result, or refused with the way out.

use super::super::invocation::Stage;
use super::super::{dependencies, warnings};
use super::Action::*;
use super::Takes::*;
use super::{Flag, flag, values};
use crate::Inlining;

#[rustfmt::skip]
pub(super) const DEPENDENCIES: &[Flag] = &[
    flag("-MD -MMD", Nothing, &[Set(|i| i.dependencies.beside_output = true)],
        "Also write a rule for make, with the modules and included files"),
    flag("-M -MM", Nothing, &[Set(|i| i.dependencies.only = true), Set(|i| i.stop_after(Stage::CheckSyntax))],
        "Only print that rule"),
    flag("-MF", JoinedOrWord("FILE"), &[Store(|i, path| i.dependencies.file = Some(path.into()))], "Write it here"),
    flag("-MT", JoinedOrWord("TARGET"), &[Store(dependencies::add_target)], "Its target, as given"),
    flag("-MQ", JoinedOrWord("TARGET"), &[Store(dependencies::add_quoted_target)], "Its target, quoted for make"),
    flag("-MP", Nothing, &[Set(|i| i.dependencies.has_phony_rules = true)], "An empty rule for each file that is read"),
];

#[rustfmt::skip]
pub(super) const HONOURED: &[Flag] = &[
    flag("-isystem -idirafter", JoinedOrWord("DIR"), &[Store(|i, folder| i.late_folders.push(folder.into()))],
        "As -I, after every -I"),
    flag("-iquote", JoinedOrWord("DIR"), &[FrontEndAs("-I")], "As -I"),
    flag("-Wp,", Joined("ARG,..."), &[Unpack], "Flags for the preprocessor"),
    flag("-fpreprocessed", Nothing, &[Means("-nocpp")], "-nocpp"),
    flag("-frecursive", Nothing, &[EitherWay, Named(|i, it| i.allows_recursion = is_on(it))],
        "Any procedure may recurse, as always; -fcheck=recursion does not object"),
    flag("-fautomatic", Nothing, &[Set(|i| i.front_end.retain(|it| it != "-fno-automatic"))], "Undo -fno-automatic"),
    flag("-fmax-stack-var-size=", Joined("BYTES"), &[Parse(values::stack_variables)],
        "0 saves every variable. Other limits are not needed, since large arrays go on the heap"),
    flag("-frange-check", Nothing, &[EitherWay, Named(|i, it| i.allows_large_literals = !is_on(it))],
        "-fno-range-check allows a literal that is too large for a default integer, as a whole value"),
    flag("-fexternal-blas", Nothing, &[EitherWay, Named(|i, it| i.options.codegen.external_blas = is_on(it))],
        "From -O2 on, a large matmul calls the BLAS that the program is linked with"),
    flag("-fprotect-parens", Nothing, &[EitherWay, Named(|i, it| i.options.codegen.protects_parentheses = is_on(it))],
        "Fast-math does not regroup across parentheses"),
    flag("--std=", Joined("STANDARD"), &[Parse(warnings::standard)], "-std="),
    flag("--pedantic", Nothing, &[Means("-Wpedantic")], "-Wpedantic"),
    flag("-p", Nothing, &[Means("-pg")], "-pg"),
    flag("-Xpreprocessor", Word("ARG"), &[Unpack], "-Wp,ARG"),
    flag("-fno-check-array-temporaries", Nothing, &[Means("-fcheck=no-array-temps")], "-fcheck=no-array-temps"),
    flag("-fzero-call-used-regs=", Joined("WHICH"), &[Parse(values::zeroed_registers)], "Clear registers on return"),
    flag("-mstackrealign", Nothing, &[Set(|i| i.add_function_attribute("stackrealign", ""))], "Realign the stack on entry"),
    flag("-ffpe-summary=", Joined("LIST"), &[Parse(values::exception_summary)], "The exceptions that stop reports"),
    flag("-Wpedantic -pedantic-errors", Nothing, &[Set(|i| i.warnings.is_pedantic = true)],
        "-pedantic, except under -Werror"),
    flag("-Wno-pedantic", Nothing, &[Set(|i| i.warnings.is_pedantic = false)], "Undo that"),
    flag("-Wno-error", Nothing, &[Set(warnings::forgive)], "Undo -Werror"),
    flag("-ggdb -ggdb2 -ggdb3", Nothing, &[Means("-g")], "-g"),
    flag("-ggdb1", Nothing, &[Means("-g1")], "-g1"),
    flag("-ggdb0", Nothing, &[Means("-g0")], "-g0"),
    flag("-ffile-prefix-map=", Joined("OLD=NEW"), &[Check(values::has_two_paths), Store(values::map_message_paths), Store(values::map_debug_paths)],
        "Rewrite paths in run-time messages and debug information"),
    flag("-fdebug-prefix-map=", Joined("OLD=NEW"), &[Check(values::has_two_paths), Store(values::map_debug_paths)],
        "Only in debug information"),
    flag("-fno-inline", Nothing, &[Set(|i| i.options.codegen.no_inlining = true), Set(|i| i.options.inlining = Some(Inlining::Never))],
        "Inline nothing"),
    flag("-finline", Nothing, &[Set(|i| i.options.codegen.no_inlining = false), Set(|i| i.options.inlining = None)], "The default"),
    flag("-fno-unroll-all-loops", Nothing, &[], "The default"),
    flag("-funroll-all-loops", Nothing, &[Means("-funroll-loops")], "-funroll-loops"),
    flag("-ftree-loop-vectorize", Nothing, &[Means("-fvectorize")], "-fvectorize"),
    flag("-fno-tree-loop-vectorize", Nothing, &[Means("-fno-vectorize")], "-fno-vectorize"),
    flag("-fopt-info -fopt-info-optimized -fopt-info-all", Nothing, &[Means("-Rpass")], "-Rpass"),
    flag("-fopt-info-vec -fopt-info-vec-optimized -fopt-info-loop -fopt-info-loop-optimized", Nothing,
        &[Means("-Rpass=vectorize")], "-Rpass=vectorize"),
    flag("-fopt-info-missed -fopt-info-vec-missed -fopt-info-vec-all", Nothing,
        &[Means("-Rpass-missed=vectorize -Rpass-analysis=loop-vectorize")], "Why loops were not vectorised"),
    flag("-ffat-lto-objects", Nothing, &[Set(|i| i.wants_machine_code = true)],
        "Objects hold machine code, and no bitcode, even under -flto"),
    flag("-funsafe-math-optimizations", Nothing,
        &[Means("-fno-signed-zeros -fassociative-math -freciprocal-math -fno-trapping-math -fprotect-parens")],
        "Regroup, use reciprocals, and ignore the sign of zero"),
    flag("-fno-unsafe-math-optimizations", Nothing,
        &[Means("-fsigned-zeros -fno-associative-math -fno-reciprocal-math")], "Do not"),
    flag("-fsignaling-nans", Nothing, &[Means("-ftrapping-math")], "-ftrapping-math"),
    flag("-fcx-limited-range", Nothing, &[Means("-fcomplex-arithmetic=basic")], "-fcomplex-arithmetic=basic"),
    flag("-fno-cx-limited-range -fcx-fortran-rules", Nothing, &[Means("-fcomplex-arithmetic=full")], "-fcomplex-arithmetic=full"),
    flag("-mno-fused-madd -ffloat-store", Nothing, &[Means("-ffp-contract=off")], "-ffp-contract=off"),
    flag("-mprefer-avx128", Nothing, &[Means("-mprefer-vector-width=128")], "-mprefer-vector-width=128"),
    flag("-m32", Nothing, &[Means("--target=i686-linux-gnu")], "32-bit x86"),
    flag("-msse -msse2 -msse3 -mssse3 -msse4 -msse4.1 -msse4.2 -msse4a -mavx -mavx2 -mfma -mfma4 -mxop -mf16c -mmmx \
          -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw -mavx512ifma -mavx512vbmi -mavx512vbmi2 \
          -mavx512vnni -mavx512bf16 -mavx512fp16 -mavx512bitalg -mavx512vpopcntdq -mavxvnni -mbmi -mbmi2 \
          -mpopcnt -mlzcnt -mmovbe -madx -maes -mvaes -mpclmul -mvpclmulqdq -mgfni -msha -mcx16 -msahf -mfxsr \
          -mxsave -mxsaveopt -mrdrnd -mrdseed -mprfchw -mfsgsbase -mcrc32 -mshstk -mvzeroupper",
        Nothing, &[EitherWay, Named(values::x86_feature)], "Instructions of x86; -mno- forbids them"),
    flag("-ffunction-sections", Nothing, &[EitherWay, Named(|i, it| i.options.codegen.symbols.function_sections = is_on(it))],
        "A section for each procedure, for --gc-sections"),
    flag("-fdata-sections", Nothing, &[EitherWay, Named(|i, it| i.options.codegen.symbols.data_sections = is_on(it))],
        "And for each variable"),
    flag("-fvisibility=", Joined("default|hidden|protected"), &[Parse(values::visibility)],
        "What a shared library exports"),
    flag("-fplt", Nothing, &[EitherWay, Named(|i, it| i.options.codegen.symbols.no_plt = !is_on(it))],
        "-fno-plt calls other libraries without stubs"),
    flag("-fstack-protector -fstack-protector-strong -fstack-protector-all -fno-stack-protector", Nothing,
        &[Named(values::stack_protector)], "Detect the overrun of a local array"),
    flag("-fstack-clash-protection -fstack-check", Nothing,
        &[EitherWay, Named(|i, it| i.options.codegen.hardening.probes_stack = is_on(it))], "Touch each new page of the stack"),
    flag("-fcf-protection", Joined("[=full|=branch|=return|=none]"), &[Parse(values::control_flow_protection)],
        "Guard indirect branches and returns, on x86"),
    flag("-mbranch-protection=", Joined("standard|bti|pac-ret|none"), &[Parse(values::branch_protection)],
        "The same on AArch64"),
    flag("-fhardened", Nothing,
        &[Means("-fstack-protector-strong -fstack-clash-protection -fcf-protection -Wl,-z,relro,-z,now")],
        "Those three, and read-only relocations"),
    flag("-specs= --specs=", Joined("FILE"), &[Parse(values::fedoras_specs)], "Only Fedora's, which ask for our defaults"),
    flag("-static-libgfortran", Nothing, &[Means("-static-libflangrt")], "-static-libflangrt"),
    flag("-static-libgcc -shared-libgcc -nostartfiles -static-pie", Nothing, &[Linker], "As in gcc"),
    flag("-module", Word("DIR"), &[FrontEndAs("-module-dir")], "-J, as fpm writes it for a compiler that it does not know"),
    flag("-z -u -T -soname -version-script -rpath-link", Word("ARG"), &[BareLinker],
        "For the linker. libtool leaves out -Wl, for a compiler that it does not know"),
    flag("--whole-archive --no-whole-archive --export-dynamic --as-needed --no-as-needed --gc-sections --sort-common \
          --no-undefined --allow-shlib-undefined --enable-new-dtags --disable-new-dtags --start-group --end-group \
          -Bsymbolic -Bsymbolic-functions -Bstatic -Bdynamic", Nothing, &[BareLinker], "Likewise"),
    flag("--version-script= --build-id --hash-style=", Joined("..."), &[BareLinker], "Likewise"),
];

fn is_on(flag: &str) -> bool {
    !flag.starts_with("-fno-")
}

#[rustfmt::skip]
pub(super) const ACCEPTED: &[Flag] = &[
    flag("-fallow-argument-mismatch -fallow-invalid-boz -fall-intrinsics -fcray-pointer -fdollar-ok \
          -fdec-structure -fdec-math -fdec-static -fdec-intrinsic-ints -fdec-include \
          -fdec-blank-format-item -fdec-char-conversions -fallow-leading-underscore",
        Nothing, &[EitherWay], "What flang accepts does not depend on these"),
    flag("-ffree-line-length- -ffree-line-length= -fmax-identifier-length= -fmax-array-constructor=", Joined("N"), &[],
        "There is no such limit"),
    flag("-fcoarray=single -fcoarray=none", Nothing, &[], "Coindices, this_image and sync are refused where they stand"),
    flag("-frecord-marker=4 -fno-second-underscore -fno-f2c -fsign-zero -fpad-source -falign-commons -fno-pack-derived \
          -fno-short-enums -fno-module-private -fno-openacc -fno-signaling-nans -fno-dec -foffload=disable -mfpmath=sse \
          -mhard-float -mred-zone -m128bit-long-double -mlong-double-80 -mfused-madd -mlittle-endian \
          -fno-float-store -fno-pack-struct -fno-instrument-functions -static-libquadmath -Wa,--noexecstack",
        Nothing, &[], "What happens anyway"),
    flag("-malign-double", Nothing, &[EitherWay, Named(|i, it| i.aligns_doubles = it == "-malign-double")],
        "The default, except on 32-bit x86, where it is refused"),
    flag("-fsigned-char -funsigned-char -fvisibility-inlines-hidden -fgnu-unique -ansi", Nothing, &[EitherWay], "Only for C and C++"),
    flag("-fno-sanitize-recover -mlarge-data-threshold= -mveclibabi= -mpreferred-stack-boundary=4", Joined("..."), &[],
        "Errors always stop the program, and we choose the rest"),
    flag("-fmath-errno -fstrict-aliasing -fcommon -fexceptions -funwind-tables \
          -fasynchronous-unwind-tables -fsemantic-interposition -fzero-initialized-in-bss -fident -fbuiltin \
          -fwhole-program -fwhole-file -fuse-linker-plugin -fworking-directory -frecord-gcc-switches -fdump-core \
          -ftail-call-workaround -fcanon-prefix-map -momit-leaf-frame-pointer -mieee-fp -mfancy-math-387 \
          -maccumulate-outgoing-args -minline-all-stringops -mavx256-split-unaligned-load \
          -mavx256-split-unaligned-store -mdirect-extern-access",
        Nothing, &[EitherWay], "Either form allows the code that we make"),
    flag("-ffrontend-optimize -ffrontend-loop-interchange -faggressive-function-elimination \
          -faggressive-loop-optimizations -finline-functions -finline-functions-called-once -finline-small-functions \
          -finline-arg-packing -fearly-inlining -fpartial-inlining -findirect-inlining -fexpensive-optimizations \
          -fprefetch-loop-arrays -fpeel-loops -funswitch-loops -fsplit-loops -fsplit-paths -fsplit-wide-types \
          -fsplit-ivs-in-unroller -fvariable-expansion-in-unroller -fversion-loops-for-strides -fpredictive-commoning \
          -fmove-loop-invariants -fivopts -fweb -ftracer -frename-registers -fstrength-reduce -fforce-addr \
          -fcaller-saves -fdefer-pop -fcrossjumping -fthread-jumps -fjump-tables -fpeephole -fpeephole2 -fdce -fdse \
          -fcode-hoisting -fstore-merging -fshrink-wrap -foptimize-sibling-calls -foptimize-strlen \
          -fguess-branch-probability -fdelete-null-pointer-checks -fmerge-constants -fmerge-all-constants \
          -ftoplevel-reorder -funit-at-a-time -fconserve-stack -funconstrained-commons -funsafe-loop-optimizations \
          -fallow-store-data-races -ffinite-loops -fkeep-inline-functions -fprofile-correction -fprofile-abs-path",
        Nothing, &[EitherWay], "gcc's optimisations. LLVM has its own"),
    flag("-ftree- -fipa- -floop- -fgraphite -fgcse -fcse- -frerun- -fsched -fsel-sched- -fselective-scheduling \
          -fmodulo-sched -fira- -freorder- -fif-conversion -fdevirtualize -falign- -fvect-cost-model \
          -fsimd-cost-model= -finline-limit -finline-matmul-limit= -fblas-matmul-limit= -finline-intrinsics \
          -fexcess-precision= -flto- -fvar-tracking -frandom-seed -ftls-model= -mtls-dialect= -fstack-reuse= --param=",
        Joined("..."), &[EitherWay], "Likewise"),
    flag("--param", Word("NAME=VALUE"), &[], "Likewise"),
    flag("-pipe -traditional -traditional-cpp -undef -nostdinc -C -fshow-column -Wa,-q", Nothing, &[],
        "How gcc runs its own programs"),
    flag("-fmax-errors= -fmessage-length= -fdiagnostics- -fmacro-prefix-map= -fprofile-update=atomic", Joined("..."),
        &[EitherWay], "The form of gcc's messages"),
    flag("-grecord-gcc-switches -gstrict-dwarf -gcolumn-info -gpubnames -gz -gz=zlib -gz=zstd -gz=none \
          -feliminate-unused-debug-types -feliminate-unused-debug-symbols -fdebug-types-section",
        Nothing, &[EitherWay], "The size of debug information"),
];

const KINDS: &str = "flang cannot change a kind that the source states. For the default kinds, use \
                     -fdefault-real-8, -fdefault-double-8 or -fdefault-integer-8";
const LAYOUT: &str = "flang's layout of data is fixed. Leave the flag out in every file, and use BIND(C) \
                      types and COMMON blocks for what is shared with C";
const CONVENTION: &str = "firabi has one convention for names and results, which is gfortran's default. \
                          Leave the flag out, and reach other code through BIND(C, NAME=...)";

#[rustfmt::skip]
pub(super) const REFUSED: &[Flag] = &[
    flag("-freal-4- -freal-8- -finteger-4- -fdefault-real-1", Joined("..."), &[Refuse(KINDS)], "Other changes of kind"),
    flag("-fpack-derived -fpack-struct -fshort-enums -fno-align-commons -mlong-double-64 -mlong-double-128", Nothing,
        &[Refuse(LAYOUT)], "Other layouts"),
    flag("-ff2c -fsecond-underscore -fleading-underscore -fpcc-struct-return -mrtd", Nothing, &[Refuse(CONVENTION)], "Other conventions"),
    flag("-frecord-marker= -fmax-subrecord-length=", Joined("N"),
        &[Refuse("flang's runtime has only records with markers of 4 bytes. Read other files with access='stream'")],
        "Other record markers"),
    
    flag("-fno-sign-zero", Nothing,
        &[Refuse("flang's runtime prints the sign of a zero, and `sign` heeds it. Leave the flag out, and add 0.0 to a \
                  value whose -0.0 matters")], "Zeros without a sign"),
    flag("-fdec -fdec-format-defaults", Nothing,
        &[Refuse("flang has DEC's extensions without a flag, but not its default widths. Leave the flag out, and give \
                  each I, F and G in a format a width")], "DEC's formats"),
    flag("-fno-pad-source", Nothing,
        &[Refuse("flang pads short lines of fixed form. Join the parts of a continued literal with //")], "Unpadded lines"),
    flag("-fmodule-private", Nothing, &[Refuse("flang has no such default. Put `private` in each module")], "Private modules"),
    flag("-mfpmath=387 -mfpmath=both -mfpmath=sse+387 -mno-sse -mno-sse2 -mpc32 -mpc64 -msoft-float -mgeneral-regs-only", Nothing,
        &[Refuse("on x86, firabi computes with SSE2. For more digits, use real(10) or real(16)")], "Arithmetic on the x87"),
    flag("-ftree-parallelize-loops -floop-parallelize-all", Joined("..."),
        &[Refuse("firabi finds no parallel loops by itself. Use -fopenmp, with directives or -fdo-concurrent-to-openmp=host")],
        "Automatic threads"),
    flag("-ftrivial-auto-var-init=", Joined("..."), &[Refuse("use -finit-local-zero or -finit-real=")], "Filling the stack"),
    flag("-fc-prototypes", Joined("..."), &[Refuse("use `firabi explain --c-header`")], "C headers"),
    flag("-fdump- -fanalyzer -fplugin -fstack-usage -fopt-info-", Joined("..."),
        &[Refuse("it is about gcc's own passes. -save-temps, -S -emit-llvm and -Rpass show ours")], "gcc's reports"),
    flag("-MG", Nothing, &[Refuse("modules must exist before their users are read. Use -MD while compiling")], "Missing files"),
    flag("-Wa,", Joined("..."), &[Refuse("no assembler is run. Use -S, and assemble the output")], "The assembler's flags"),
    flag("-include -imacros", Word("FILE"), &[Refuse("put an #include in the source")], "Implicit includes"),
];
