//! The function interface, on both kinds of function.

use firabi_ir::{Attr, Attrs, Function, Item, Module, Type, parse, print, verify};
use rstest::rstest;

const FUNC: &str =
    "gpu.module @m { func.func @f(%a: i8 {a}, %b: f32 {b}) -> (i8 {r}) { return %a : i8 } }";
const GPU: &str = "gpu.module @m {
  gpu.func @f(%a: i8 {a}, %b: f32 {b}) -> (i8 {r}) workgroup(%w: memref<2xi8> {w}) { gpu.return %a : i8 }
}";

fn function(module: &mut Module) -> &mut Function {
    let Item::GpuModule(device) = &mut module.items[0] else { panic!() };
    device.functions_mut().next().unwrap()
}

fn names(lists: &[Attrs]) -> Vec<String> {
    lists.iter().map(|attrs| attrs.iter().map(|(name, _)| name.as_str()).collect()).collect()
}

fn flag(name: &str) -> Attrs {
    Attrs::default().with(name, Attr::UNIT)
}

#[rstest]
fn setting_the_type_pads_or_truncates_the_lists_and_leaves_the_body(
    #[values(FUNC, GPU)] text: &str,
) {
    let mut module = parse(text.as_bytes()).unwrap();
    let f = function(&mut module);
    let arguments = f.arguments().to_vec();
    f.set_type(vec![Type::I8, Type::F32, Type::I64], vec![]);
    assert_eq!(f.ty().to_string(), "(i8, f32, i64) -> ()");
    assert_eq!(
        (names(f.argument_attrs()), f.result_attrs().len()),
        (vec!["a".into(), "b".into(), "".into()], 0)
    );
    f.set_type(vec![Type::I8], vec![Type::I8]);
    assert_eq!(
        (names(f.argument_attrs()), names(f.result_attrs())),
        (vec!["a".into()], vec!["".into()])
    );
    assert_eq!(f.arguments(), arguments);
    assert!(verify(&module).unwrap_err().message.contains("entry block"));
}

#[rstest]
#[case(FUNC, "@f(%arg0: i64 {front}, %arg1: i8 {a}, %arg2: index {back}) -> (i8 {r}) {")]
#[case(
    GPU,
    "@f(%arg0: i64 {front}, %arg1: i8 {a}, %arg2: index {back}) -> (i8 {r}) workgroup(%arg3: memref<2xi8> {w}) {"
)]
fn arguments_keep_the_type_the_lists_and_the_entry_block_in_step(
    #[case] text: &str,
    #[case] signature: &str,
) {
    let mut module = parse(text.as_bytes()).unwrap();
    let f = function(&mut module);
    f.insert_argument(2, Type::INDEX, flag("back"));
    f.insert_argument(0, Type::I64, flag("front"));
    assert_eq!(f.erase_argument(2), flag("b"));
    verify(&module).unwrap();
    let printed = print(&module);
    assert!(printed.contains(signature) && printed.contains("return %arg1 : i8"), "{printed}");
}

#[rstest]
fn results_keep_their_attributes(#[values(FUNC, GPU)] text: &str) {
    let mut module = parse(text.as_bytes()).unwrap();
    let f = function(&mut module);
    f.insert_result(0, Type::F64, flag("new"));
    f.result_attrs_mut()[1].set("s", Attr::UNIT);
    f.argument_attrs_mut()[1].remove("b");
    assert_eq!(
        (f.results(), names(f.result_attrs())),
        (&[Type::F64, Type::I8][..], vec!["new".into(), "rs".into()])
    );
    assert_eq!(f.erase_result(0), flag("new"));
    verify(&module).unwrap();
    assert!(print(&module).contains("(%arg0: i8 {a}, %arg1: f32) -> (i8 {r, s})"));
}

#[test]
fn a_declaration_has_no_entry_block_to_keep_in_step() {
    let mut f = Function::declaration("f".into(), vec![Type::I8], vec![]);
    f.insert_argument(0, Type::F32, flag("x"));
    f.erase_argument(1);
    assert!(f.is_declaration() && f.arguments().is_empty());
    assert_eq!((f.inputs(), names(f.argument_attrs())), (&[Type::F32][..], vec!["x".into()]));
}

#[rstest]
#[case::crlf(GPU.replace('\n', " // note\r\n"))]
#[case::carriage_returns(GPU.replace('\n', " // note\r"))]
#[case::byte_order_mark(format!("\u{feff}{GPU}\n"))]
fn text_as_editors_save_it_reads_the_same(#[case] text: String) {
    assert_eq!(print(&parse(text.as_bytes()).unwrap()), print(&parse(GPU.as_bytes()).unwrap()));
}
