//! What a launch gives the driver, and what a program does when the driver fails it.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::rstest;

use super::stand_in::run;
use crate::tools::{firabi, output, succeed};

/// Types with their sizes in C. None has padding, so every byte must arrive.
const BY_VALUE: [(&str, usize); 13] = [
    ("i8", 1),
    ("complex<f64>", 16),
    ("i16", 2),
    ("!fir.type<odd{a:!fir.array<3xi8>}>", 3),
    ("f32", 4),
    ("complex<f32>", 8),
    ("!fir.type<pair{n:i32,x:f32}>", 8),
    ("i64", 8),
    ("!fir.type<packed<{a:i8,b:f64}>>", 9),
    ("f64", 8),
    ("!fir.type<large{a:!fir.array<5xi64>}>", 40),
    ("i32", 4),
    ("!fir.char<1>", 1),
];

/// A program that launches a kernel with a string, true, the [`BY_VALUE`] types and another string.
/// Argument `k` of those types is read at offset `16 * k` of the bytes 0, 1, 2 and so on.
fn launcher_of_every_type() -> String {
    let (mut loads, mut arguments) = (String::new(), String::new());
    for (k, (ty, _)) in BY_VALUE.iter().enumerate() {
        loads += &format!(
            "%o{k} = arith.constant {} : index
             %b{k} = fir.coordinate_of %bytes, %o{k} : (!fir.ref<!bytes>, index) -> !fir.ref<i8>
             %p{k} = fir.convert %b{k} : (!fir.ref<i8>) -> !fir.ref<{ty}>
             %v{k} = fir.load %p{k} : !fir.ref<{ty}>\n",
            16 * k
        );
        arguments += &format!("%v{k} : {ty}, ");
    }
    let arguments = format!("%s : !fir.boxchar<1>, %yes : i1, {arguments}%t : !fir.boxchar<1>");
    let bytes: String = (0..=255).map(|byte| format!("\\{byte:02X}")).collect();
    let constants: String =
        (2..=7).map(|n| format!("%c{n} = arith.constant {n} : index\n")).collect();
    format!(
        "!bytes = !fir.array<256xi8>
         fir.global @bytes(\"{bytes}\") constant : !bytes
         gpu.module @device {{ gpu.func @kernel({arguments}) kernel {{ gpu.return }} }}
         func.func @main() -> i32 {{
           {constants}%bytes = fir.address_of(@bytes) : !fir.ref<!bytes>
           {loads}%yes = arith.constant true
           %shared = arith.constant 96 : i32
           %at = arith.constant 0x1122 : i64
           %text = fir.convert %at : (i64) -> !fir.ref<!fir.char<1,?>>
           %s = fir.emboxchar %text, %c7 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
           %t = fir.emboxchar %text, %c3 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
           gpu.launch_func @device::@kernel blocks in (%c2, %c3, %c4) threads in (%c5, %c6, %c7)
             dynamic_shared_memory_size %shared args({arguments})
           %0 = arith.constant 0 : i32
           return %0 : i32
         }}"
    )
}

/// Links with the C compiler, since a host object needs only the C library.
fn build_launcher_of_every_type(folder: &Path, level: &str) {
    fs::write(folder.join("a.fir"), launcher_of_every_type()).unwrap();
    succeed(firabi().current_dir(folder).args(["compile", "a.fir", level, "-o", "a.o"]));
    succeed(Command::new("cc").current_dir(folder).args(["a.o", "-o", "program"]));
}

#[rstest]
fn a_launch_supplies_the_bytes_that_the_ptx_declares(#[values("-O0", "-O2")] level: &str) {
    let folder = tempfile::tempdir().unwrap();
    build_launcher_of_every_type(folder.path(), level);
    succeed(run(folder.path(), "program").env("MOCK_LOG", "launches"));

    let values: String = (BY_VALUE.iter().enumerate())
        .map(|(k, (_, size))| (16 * k..16 * k + size).map(|byte| format!("{byte:02x}")).collect())
        .map(|bytes: String| bytes + "\n")
        .collect();
    let (address, lengths) = ("2211000000000000\n", "0700000000000000\n0300000000000000\n");
    let expected = format!("kernel 2,3,4 5,6,7 96\n{address}01\n{values}{address}{lengths}");
    assert_eq!(fs::read_to_string(folder.path().join("launches")).unwrap(), expected);
}

#[test]
fn a_program_stops_with_a_message_when_the_gpu_fails_it() {
    let folder = tempfile::tempdir().unwrap();
    build_launcher_of_every_type(folder.path(), "-O0");
    let stop = |variable: &str, value: &str| {
        let result = output(run(folder.path(), "program").env(variable, value));
        assert_eq!(result.status.code(), Some(1));
        String::from_utf8(result.stderr).unwrap()
    };
    assert_eq!(
        stop("MOCK_NO_DEVICE", "1"),
        "GPU error: cuInit: no CUDA-capable device is detected\n"
    );
    assert_eq!(
        stop("MOCK_FAIL", "cuModuleLoadDataEx"),
        "GPU error: cannot load the device code: a PTX JIT compilation failed\n\
         stand-in: unexpected 'sabotage'\n"
    );
    assert_eq!(stop("MOCK_FAIL", "cuCtxSynchronize"), "GPU error: kernel: invalid argument\n");

    // An empty file also hides any driver that this machine has.
    fs::write(folder.path().join("libcuda.so.1"), "").unwrap();
    let message = stop("LD_LIBRARY_PATH", folder.path().to_str().unwrap());
    assert!(message.starts_with("GPU error: cannot load the CUDA driver: "));
}
