//! The Rust library, one step at a time.

use firabi::ir::{self, Function, Item, Module, Records, Type};
use firabi::{Emit, Error, Options, Pipeline};
use rstest::rstest;

const REAL_PART: &[u8] = b"func.func @re(%z: complex<f32>) -> f32 {
  %0 = complex.re %z : complex<f32>
  return %0 : f32
}";

fn options(target: Option<&str>) -> Options {
    let mut options = Options::default();
    options.target = target.map(String::from);
    options.emit = Emit::LlvmIr;
    options
}

fn llvm_ir(module: Module, target: Option<&str>) -> Result<String, Error> {
    firabi::emit(module, &options(target)).map(|text| String::from_utf8(text).unwrap())
}

#[rstest]
fn passes_commit_the_module_to_their_target(#[values("target-rewrite", "lower")] passes: &str) {
    let mut module = firabi::parse(REAL_PART).unwrap();
    let aarch64 = options(Some("aarch64-linux-gnu"));
    Pipeline::new().then_named(passes).run(&mut module, &aarch64).unwrap();

    let read_back = firabi::parse(ir::print(&module).as_bytes()).unwrap();
    let text = llvm_ir(read_back, None).unwrap();
    assert!(text.contains("triple = \"aarch64") && text.contains("@re([2 x float]"), "{text}");
    let refusal = llvm_ir(module, Some("x86_64-linux-gnu")).unwrap_err().to_string();
    assert!(refusal.contains("was lowered for aarch64"), "{refusal}");
}

#[test]
fn an_unknown_name_stops_the_pipeline_before_it_starts() {
    let mut module = firabi::parse(REAL_PART).unwrap();
    let mut pipeline = Pipeline::new().then("first", |_, _| panic!()).then_named("inline, polish");
    let error = pipeline.run(&mut module, &options(None)).unwrap_err();
    assert!(matches!(&error, Error::Options(why) if why.contains("`polish`")), "{error}");
}

#[test]
fn a_pass_that_breaks_the_module_is_named() {
    let mut module = firabi::parse(REAL_PART).unwrap();
    let mut pipeline = Pipeline::new().then("widen", |module, _| {
        module.function_mut("re").unwrap().insert_result(0, Type::I8, Default::default());
        Ok(())
    });
    let Err(Error::Input(error)) = pipeline.run(&mut module, &options(None)) else { panic!() };
    assert!(error.message.starts_with("after the pass `widen`: this return"), "{error}");
    assert_eq!(error.line_and_column(REAL_PART), Some((3, 3)));
}

#[test]
fn a_built_module_is_verified_before_it_is_emitted() {
    let endless = Function::define("f".into(), vec![], vec![], |_, _| Ok::<_, Error>(())).unwrap();
    let mut module = Module::default();
    module.items.push(Item::Function(endless));
    assert!(llvm_ir(module, None).unwrap_err().to_string().contains("must end in a terminator"));
}

#[test]
fn a_built_record_travels_as_in_c() {
    let pair = Type::new_record("pair", &[("count", Type::I32), ("mean", Type::F64)]);
    let mean =
        Function::define("mean".into(), vec![pair], vec![Type::F64], |builder, arguments| {
            let member = builder.extract(arguments[0], 1);
            builder.ret(&[member]);
            Ok::<_, Error>(())
        });
    let mut module = Module::default();
    module.items.push(Item::Function(mean.unwrap()));
    let text = llvm_ir(module, Some("x86_64-linux-gnu")).unwrap();
    let definition = text.lines().find(|line| line.starts_with("define")).unwrap();
    assert!(definition.contains("@mean(i32 ") && definition.contains(", double "), "{text}");
}

#[rstest]
#[case::signature("func.func private @f(!fir.box<!fir.array<?x!t>>)")]
#[case::attribute("func.func private @f(!llvm.ptr {llvm.byval = !t})")]
#[case::component("fir.global @g : !fir.type<outer{inner:!t}>")]
#[case::device_code("gpu.module @m { func.func @f() { %0 = fir.alloca !t \n return } }")]
fn text_for_a_module_means_its_derived_types(#[case] item: &str) {
    let module = firabi::parse(format!("!t = !fir.type<t{{a:i8}}>\n{item}").as_bytes()).unwrap();
    let mut records = Records::of(&module);
    let by_name = records.parse_type(b"!fir.type<t>").unwrap();
    assert_eq!(format!("{by_name:#}"), "!fir.type<t{a:i8}>");
    assert_eq!(records.parse_attr(b"!fir.type<t{a:i8}>").unwrap().as_type(), Some(by_name));
    let conflict = records.parse_type(b"!fir.type<t{a:i16}>").unwrap_err();
    assert_eq!(conflict.message, "`t` had other components before");
}
