//! Operations by the names of their parts, and dialect attributes as Rust values.

use firabi_ir::dialect::{FastMath, GpuTarget, GpuVendor, LoopHints, Unrolling, VariableFlags};
use firabi_ir::view::View;
use firabi_ir::{Module, Op, OpKind, key, view};

fn parse(lines: &str) -> Module {
    let arguments = "%a: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %n: index, %m: index, %x: f32";
    let text = format!("func.func @f({arguments}) {{\n{lines}\nreturn\n}}");
    let module = firabi_ir::parse(text.as_bytes()).unwrap();
    firabi_ir::verify(&module).unwrap();
    module
}

fn find(module: &Module, kind: OpKind) -> &Op {
    module.function("f").unwrap().body.all_ops().find(|op| op.kind == kind).unwrap()
}

#[test]
fn a_view_tells_absent_groups_from_present_ones() {
    let module = parse(
        "%s = fir.shape %n : (index) -> !fir.shape<1>
         %d = fir.declare %a(%s) typeparams %m {fortran_attrs = #fir.var_attrs<optional, target>, uniq_name = \"a\"}
           : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, index) -> !fir.ref<!fir.array<?x!fir.char<1,?>>>",
    );
    let (op, &[a, _, m, _]) =
        (find(&module, OpKind::Declare), module.function("f").unwrap().arguments())
    else {
        panic!()
    };
    let declare: view::Declare = op.view();
    assert_eq!((declare.address, declare.lengths), (a, &[m][..]));
    assert_eq!(declare.shape, Some(find(&module, OpKind::Shape).result()));
    assert_eq!((declare.dummy_scope, declare.storage, declare.name), (None, None, Some("a")));
    assert_eq!(declare.flags, VariableFlags::OPTIONAL | VariableFlags::TARGET);
    assert!(op.try_view::<view::Embox>().is_none());

    let built = view::Declare { shape: None, storage: Some(a), ..declare }.build();
    let read: view::Declare = built.view();
    assert_eq!((read.shape, read.lengths, read.storage), (None, &[m][..], Some(a)));
    assert_eq!((read.name, read.flags), (declare.name, declare.flags));
}

#[test]
fn fast_math_flags_are_read_and_written_as_a_set() {
    let module = parse("%y = arith.addf %x, %x fastmath<fast> : f32");
    let mut sum = find(&module, OpKind::AddF).clone();
    sum.set_fast_math(sum.fast_math() - FastMath::NNAN - FastMath::NINF - FastMath::AFN);
    let written = sum.attrs.raw(key::FAST_MATH).unwrap().to_string();
    assert_eq!(written, "#arith.fastmath<reassoc,nsz,arcp,contract>");
}

#[test]
fn nested_parameters_of_attributes_are_read_by_name() {
    let attr = |text: &str| firabi_ir::Records::default().parse_attr(text.as_bytes()).unwrap();
    let hints =
        "#llvm.loop_annotation<unrollAndJam = <count = 2 : i64>, unroll = <disable = true>>";
    let hints = LoopHints::of(attr(hints)).unwrap();
    assert_eq!((hints.vectorize, hints.unroll), (None, Some(Unrolling::Disabled)));
    assert_eq!(hints.unroll_and_jam, Some(Unrolling::Count(2)));

    let gpu =
        GpuTarget::of(attr(r#"#rocdl.target<features = "+a,chip = b", chip = "gfx90a">"#)).unwrap();
    assert_eq!(
        (gpu.vendor, gpu.chip, gpu.features),
        (GpuVendor::Amd, Some("gfx90a"), Some("+a,chip = b"))
    );
}
