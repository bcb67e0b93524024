//! The quad-precision maths entry points that Debian's build of flang's runtime lacks.
//!
//! flang also calls them for `real(10)` where it has no function of that kind: `abs` of a
//! `complex(10)` is `_FortranACAbsF128`. glibc has them all under other names, which firabi's
//! objects call directly. For objects that flang compiled, every link gets an archive of functions
//! that forward to glibc. The linker uses the archive only if something needs it.

use std::fmt::Write;

use firabi_abi::Target;
use firabi_passes::names::runtime_symbol;

use crate::llvm::backend;
use crate::options::{Codegen, Relocation};
use crate::{Error, Options};

const REAL: &str = "f128";
const COMPLEX: &str = "complex<f128>";

/// The arguments, the result, and the names between `_FortranA` and `F128`.
const FAMILIES: [(&[&str], &str, &str); 8] = [
    (
        &[REAL],
        REAL,
        "Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Erf Erfc Exp Floor J0 J1 Lgamma Log Log10 \
         Nearbyint Round Sin Sinh Sqrt Tan Tanh Tgamma Trunc Y0 Y1",
    ),
    (&[REAL, REAL], REAL, "Atan2 Hypot Pow Remainder"),
    (&[REAL, REAL, REAL], REAL, "Fma"),
    (&["i32", REAL], REAL, "Jn Yn"),
    // flang reads only the low half of Lround's result.
    (&[REAL], "i64", "Llround Lround"),
    (&[COMPLEX], REAL, "CAbs"),
    (
        &[COMPLEX],
        COMPLEX,
        "CAcos CAcosh CAsin CAsinh CAtan CAtanh CCos CCosh CExp CLog CSin CSinh CSqrt CTan CTanh",
    ),
    (&[COMPLEX, COMPLEX], COMPLEX, "CPow"),
];

/// The archive, for x86-64 with glibc.
pub(super) fn archive(target: &Target) -> Result<Vec<u8>, Error> {
    let (fir, symbols) = forwarding_functions();
    let relocation = Some(Relocation::PositionIndependent { large: true, executable: false });
    let options = Options {
        target: Some(target.to_string()),
        source_name: "firabi-quad-math".into(),
        codegen: Codegen { relocation, ..Codegen::default() },
        ..Options::default()
    };
    let object = crate::compile(fir.as_bytes(), &options)
        .map_err(|error| Error::Internal(format!("its quad-precision support: {error}")))?;
    Ok(single_member_archive(&object, &symbols))
}

/// The FIR of the forwarding functions, and their names. They are weak, since a program may define
/// some itself.
fn forwarding_functions() -> (String, Vec<String>) {
    let (mut fir, mut symbols) = (String::new(), Vec::new());
    for (arguments, result, names) in FAMILIES {
        let list = |item: &dyn Fn(usize) -> String| {
            (0..arguments.len()).map(item).collect::<Vec<_>>().join(", ")
        };
        let values = list(&|index| format!("%arg{index}"));
        let parameters = list(&|index| format!("%arg{index}: {}", arguments[index]));
        let signature = format!("({}) -> {result}", arguments.join(", "));
        for name in names.split_whitespace() {
            let symbol = runtime_symbol(&format!("{name}F128"));
            let glibc = backend::quad_math::glibc_name(&symbol).expect("it has the right form");
            let _ = writeln!(
                fir,
                "func.func private @{glibc}{signature} attributes {{fir.runtime}}
                 func.func @{symbol}({parameters}) -> {result}
                     attributes {{fir.runtime, llvm.linkage = #llvm.linkage<weak>}} {{
                   %0 = fir.call @{glibc}({values}) : {signature}
                   return %0 : {result}
                 }}"
            );
            symbols.push(symbol);
        }
    }
    (fir, symbols)
}

/// A System V archive: the index of `symbols`, then the object that defines them all.
fn single_member_archive(object: &[u8], symbols: &[String]) -> Vec<u8> {
    const MAGIC: &[u8] = b"!<arch>\n";
    const HEADER_BYTES: usize = 60;

    let names: Vec<u8> = symbols.iter().flat_map(|symbol| symbol.bytes().chain([0])).collect();
    let index_bytes = 4 * (1 + symbols.len()) + names.len();
    let object_offset = MAGIC.len() + HEADER_BYTES + index_bytes.next_multiple_of(2);
    let mut index = (symbols.len() as u32).to_be_bytes().to_vec();
    index.extend((object_offset as u32).to_be_bytes().repeat(symbols.len()));
    index.extend(names);

    let mut archive = MAGIC.to_vec();
    for (name, content) in [("/", index.as_slice()), ("quad-math.o/", object)] {
        let (time, user, group, mode, size) = (0, 0, 0, 644, content.len());
        archive.extend(
            format!("{name:<16}{time:<12}{user:<6}{group:<6}{mode:<8}{size:<10}`\n").bytes(),
        );
        archive.extend(content);
        archive.resize(archive.len().next_multiple_of(2), b'\n');
    }
    archive
}
