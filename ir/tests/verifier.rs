//! Each rule about types, operands and attributes refuses one line, and says why.

use rstest::rstest;

const ARGUMENTS: &str = "%i: i32, %n: index, %x: f32, %z: complex<f32>, %p: !fir.ref<f32>, \
    %a: !fir.ref<!fir.array<?xf32>>, %b: !fir.box<!fir.array<?xf32>>";

/// The fault must be on the last line.
fn assert_refused(text: &str, end: &str, message: &str) {
    let module = firabi_ir::parse(format!("{text}{end}").as_bytes()).unwrap();
    let error = firabi_ir::verify(&module).unwrap_err();
    assert!(error.message.contains(message), "{error}");
    let line = text.rfind('\n').unwrap_or(0)..text.len();
    assert!(line.contains(&error.location.offset().unwrap()), "{error:?}");
}

#[rstest]
#[case("fir.convert %z : (complex<f32>) -> f32", "`complex<f32>` cannot be converted to `f32`")]
#[case("fir.convert %p : (!fir.ref<f32>) -> f32", "cannot be converted")]
#[case("arith.extsi %i : i32 to i8", "narrower")]
#[case("arith.trunci %i : i32 to i64", "wider")]
#[case("arith.truncf %x : f32 to f64", "wider")]
#[case("fir.is_present %x : (f32) -> i1", "should be: address holder")]
#[case("fir.box_addr %i : (i32) -> !fir.ref<f32>", "should be: address holder")]
#[case(r#"fir.negc %z {fastmath = "all"} : complex<f32>"#, "`fastmath` cannot be")]
#[case("fir.alloca f32 {firabi.align = 3}", "a power of two")]
#[case("fir.box_addr %b : (!fir.box<!fir.array<?xf32>>) -> !llvm.ptr<3>", "should be: address")]
#[case("fir.absent f32", "should be: address holder")]
#[case("fir.dummy_scope : i32", "should be: dummy scope")]
#[case("fir.box_offset %p base_addr : (!fir.ref<f32>) -> !fir.ref<f32>", "address of a descriptor")]
#[case("fir.coordinate_of %p, %x : (!fir.ref<f32>, f32) -> !fir.ref<f32>", "integer or field")]
#[case("fir.embox %p : (!fir.ref<f32>) -> !fir.box<!fir.array<?xf32>>", "an entity of rank 0")]
#[case("fir.rebox %b : (!fir.box<!fir.array<?xf32>>) -> !fir.box<f32>", "an entity of rank 1")]
#[case(
    "%s = fir.shift %n, %n : (index, index) -> !fir.shift<2>
     fir.rebox %b(%s) : (!fir.box<!fir.array<?xf32>>, !fir.shift<2>) -> !fir.box<!fir.array<?xf32>>",
    "another rank"
)]
#[case("fir.undefined !fir.box<!fir.box<f32>>", "it describes a descriptor")]
#[case("fir.undefined !fir.ref<tuple<i8, !fir.shape<1>>>", "cannot be kept in memory")]
#[case("fir.undefined vector<2xcomplex<f32>>", "integers or floats")]
#[case("fir.address_of(@llvm.trap) : () -> ()", "has no address")]
#[case("fir.call @g(%i) {arg_attrs = [{llvm.noalias}]} : (i32) -> ()", "whose type is `i32`")]
fn operation(#[case] lines: &str, #[case] message: &str) {
    let head = "func.func private @g(i32)\nfunc.func private @llvm.trap()";
    assert_refused(
        &format!("{head}\nfunc.func @f({ARGUMENTS}) {{\n{lines}"),
        "\nreturn\n}",
        message,
    );
}

#[rstest]
#[case("@f(!llvm.ptr {llvm.align = 3})", "a power of two")]
#[case("@f(!llvm.ptr {llvm.byval})", "must be a type")]
#[case("@f(!llvm.ptr {llvm.dereferenceable = -1})", "a number of bytes")]
#[case("@f(!llvm.ptr {llvm.noalias = false})", "left out, not false")]
#[case("@f(i8 {llvm.signext, llvm.zeroext})", "both `llvm.signext` and `llvm.zeroext`")]
#[case("@f(!llvm.ptr {llvm.byval = i8, llvm.sret = i8})", "both `llvm.byval` and `llvm.sret`")]
#[case("@f(!llvm.ptr {llvm.nest}, !llvm.ptr {llvm.nest})", "and on a later one")]
#[case("@f(i8, i8, !llvm.ptr {llvm.sret = i8})", "the first or the second")]
#[case("@f() -> (!llvm.ptr {llvm.readonly})", "only for arguments")]
#[case("@f() attributes {llvm.linkage = #llvm.linkage<common>}", "for globals")]
#[case(r#"@""()"#, "needs a name")]
fn declaration(#[case] signature: &str, #[case] message: &str) {
    assert_refused(&format!("func.func private {signature}"), "", message);
}

#[rstest]
#[case(
    "fir.global @g : i64 {\n%0 = arith.constant 1 : i8\nfir.has_value %0 : i8 }",
    "but this is a `i8`"
)]
#[case(
    "fir.global @g(1 : i8) : i8 { %0 = fir.undefined i8 fir.has_value %0 : i8 }",
    "both a value and a body"
)]
#[case("fir.global @g {alignment = 2147483648} : i8", "a power of two up to 2097152")]
#[case("fir.global @g : !fir.field", "not kept in memory")]
#[case("fir.global @llvm.used : i8", "such names are LLVM's")]
#[case("func.func @llvm.trap() { return }", "such names are LLVM's")]
#[case("func.func @f() { ^empty: }", "must end in a terminator")]
#[case("gpu.module @a {\ngpu.module @b {} }", "cannot stand in another")]
fn definition(#[case] text: &str, #[case] message: &str) {
    assert_refused(text, "", message);
}
