//! What `firabi` says about variadic calls that cannot work.

use std::fs;

use rstest::rstest;

use crate::tools::firabi;

/// Whether it compiles, and its messages.
fn compile(fir: &str, arguments: &[&str]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.fir"), fir).unwrap();
    let mut command = firabi();
    let done =
        command.current_dir(&folder).args(["compile", "a.fir"]).args(arguments).output().unwrap();
    (done.status.success(), String::from_utf8(done.stderr).unwrap())
}

#[rstest]
#[case("x86_64-linux-gnu", "f64", false)]
#[case("x86_64-linux-gnu", "f32", true)]
#[case("aarch64-linux-gnu", "f64", false)]
#[case("arm64-apple-darwin", "i32", true)]
#[case("riscv64-linux-gnu", "i32", false)]
#[case("riscv64-linux-gnu", "f64", true)]
#[case("wasm32-wasip1", "i32", true)]
fn a_fixed_call_of_printf_warns_where_it_needs_the_flag(
    #[case] triple: &str,
    #[case] ty: &str,
    #[case] needs_flag: bool,
) {
    let fir = format!(
        "func.func private @printf(!fir.ref<i8>, {ty}) attributes {{fir.bindc_name = \"printf\"}}\n\
         func.func @f(%format: !fir.ref<i8>, %value: {ty}) {{\n\
         fir.call @printf(%format, %value) proc_attrs<bind_c> : (!fir.ref<i8>, {ty}) -> ()\n\
         return\n}}\n"
    );
    let (compiles, messages) = compile(&fir, &["--target", triple]);
    let warns = messages.starts_with("a.fir:3:") && messages.contains("-fvariadic=printf");
    assert_eq!((compiles, warns), (true, needs_flag), "{messages}");
    assert_eq!(compile(&fir, &["--target", triple, "--variadic=printf"]), (true, String::new()));
}

#[rstest]
#[case("fir.call @log() : () -> ()", "it does not fit the type of `log`")]
#[case("fir.call @log(%n, %link) : (i32, !fir.ref<i8> {llvm.nest}) -> ()", "a host link")]
#[case(
    "fir.call %f(%n) {firabi.named_arguments = 2} : (i32) -> ()",
    "is not a number of its arguments"
)]
fn impossible_variadic_calls_are_refused(#[case] call: &str, #[case] reason: &str) {
    let fir = format!(
        "func.func private @log(i32) attributes {{func.varargs = true}}\n\
         func.func @f(%n: i32, %link: !fir.ref<i8>, %f: (i32) -> ()) {{\n{call}\nreturn\n}}\n"
    );
    let (compiles, messages) = compile(&fir, &[]);
    assert!(
        !compiles && messages.starts_with("a.fir:3:") && messages.contains(reason),
        "{messages}"
    );
}

#[rstest]
#[case("log_values", "write NAME:N")]
#[case("log_values:some", "a number of arguments must follow")]
#[case(":1", "a name is missing")]
fn a_bad_list_of_variadic_functions_is_refused(#[case] list: &str, #[case] reason: &str) {
    let (compiles, messages) = compile("", &["--variadic", list]);
    assert!(!compiles && messages.contains(reason), "{messages}");
}
