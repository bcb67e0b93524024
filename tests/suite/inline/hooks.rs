//! A dialect that logs each hook and leaves a marked operation, to show their order.

use std::sync::{Arc, Mutex};

use firabi_ir::{Attr, Attrs, Body, Builder, Module, Op, OpKind, Type, Value, print};
use firabi_passes::{Call, InlineDialect, InlineDialects, InlinedBlocks, Inlining, Refusal};
use rstest::rstest;

use super::{inline, read};

#[derive(Default)]
struct Tracer {
    /// The start of the log line whose check fails.
    refuses: Option<&'static str>,
    log: Mutex<Vec<String>>,
}

impl Tracer {
    fn note(&self, line: String) -> Result<(), Refusal> {
        let is_refused = self.refuses.is_some_and(|start| line.starts_with(start));
        self.log.lock().unwrap().push(line.clone());
        if is_refused { Err(Refusal::new(line)) } else { Ok(()) }
    }

    fn step(
        &self,
        b: &mut Builder,
        what: &str,
        value: Value,
        ty: Type,
        attrs: &Attrs,
    ) -> Option<Value> {
        let names: Vec<_> = attrs.iter().map(|(name, _)| name.as_str()).collect();
        let marked = Op::new(OpKind::Convert, &[value]).with("test.step", Attr::string(what));
        let result = b.value(marked, ty);
        self.note(format!("{what} {names:?}")).ok().map(|()| result)
    }

    fn run(self, module: &mut Module) -> Vec<String> {
        let (tracer, mut dialects) = (Arc::new(self), InlineDialects::default());
        for dialect in ["fir", "func", "arith"] {
            dialects.set(dialect, tracer.clone());
        }
        inline(module, Inlining::All, dialects);
        tracer.log.lock().unwrap().clone()
    }
}

impl InlineDialect for Tracer {
    fn check_call(&self, call: &Call) -> Result<(), Refusal> {
        self.note(format!("check the call in {}", call.caller_name))
    }

    fn check_region(&self, call: &Call) -> Result<(), Refusal> {
        self.note(format!("check the region of {}", call.callee.name))
    }

    fn check_op(&self, _: &Call, op: &Op) -> Result<(), Refusal> {
        if op.attrs.has("test.step") {
            self.note(format!("check {}", op.kind.name()))
        } else {
            Ok(())
        }
    }

    fn materialize_call_conversion(
        &self,
        b: &mut Builder,
        value: Value,
        ty: Type,
        attrs: &Attrs,
    ) -> Option<Value> {
        self.step(b, &format!("convert to {ty}"), value, ty, attrs)
    }

    fn handle_argument(
        &self,
        b: &mut Builder,
        _: &Call,
        at: usize,
        value: Value,
        attrs: &Attrs,
    ) -> Value {
        self.step(b, &format!("argument {at}"), value, b.ty(value), attrs).unwrap()
    }

    fn process_inlined_blocks(&self, _: &Call, inlined: &mut InlinedBlocks) {
        let mut ends =
            inlined.body.blocks(inlined.region).iter().map(|&block| inlined.body.terminator(block));
        let last = ends.next_back().flatten().unwrap().kind.name();
        self.note(format!("blocks that end in {last}")).unwrap();
    }

    fn handle_result(
        &self,
        b: &mut Builder,
        _: &Call,
        at: usize,
        value: Value,
        attrs: &Attrs,
    ) -> Value {
        self.step(b, &format!("result {at}"), value, b.ty(value), attrs).unwrap()
    }
}

const ONE_BLOCK: &str = "return %0 : i32";
const MANY_BLOCKS: &str = "cf.br ^next(%0 : i32)\n^next(%1: i32):\nreturn %1 : i32";

fn module(end: &str) -> Module {
    read(&format!(
        r#"func.func @callee(%x: i32 {{test.of_callee}}, %y: i32) -> (i32 {{test.of_result}}) {{
          %0 = arith.addi %x, %y {{test.step = "body"}} : i32
          {end}
        }}
        func.func @caller(%x: i8, %y: i32) -> i64 {{
          %0 = fir.address_of(@callee) : (i32, i32) -> i32
          %1 = fir.convert %0 : ((i32, i32) -> i32) -> ((i8, i32) -> i64)
          %2 = fir.call %1(%x, %y) : (i8 {{test.of_call}}, i32) -> i64
          return %2 : i64
        }}"#
    ))
}

#[rstest]
fn hooks_run_in_order(#[values(ONE_BLOCK, MANY_BLOCKS)] end: &str) {
    let mut module = module(end);
    assert_eq!(
        Tracer::default().run(&mut module),
        [
            r#"convert to i32 ["test.of_call", "test.of_callee"]"#,
            r#"convert to i64 ["test.of_result"]"#,
            "check the call in caller",
            "check the region of callee",
            "check arith.addi",
            r#"argument 0 ["test.of_call", "test.of_callee"]"#,
            "argument 1 []",
            "blocks that end in func.return",
            r#"result 0 ["test.of_result"]"#,
        ]
    );

    let body = &module.functions().last().unwrap().body;
    let ops: Vec<_> = body.walk(Body::ROOT).into_iter().map(|op| &body[op]).collect();
    let steps: Vec<_> = ops.iter().filter_map(|op| op.attrs.string("test.step")).collect();
    assert_eq!(
        steps,
        ["convert to i32", "argument 0", "argument 1", "body", "result 0", "convert to i64"]
    );

    // Each step uses the one before it; in particular, the result's handler does not use itself.
    let source = |op: &&Op| body.defining_op(op.operands[0]);
    let from_return = std::iter::successors(ops.last().copied(), source);
    let chain: Vec<_> = from_return.take(9).filter_map(|op| op.attrs.string("test.step")).collect();
    let whole = ["convert to i64", "result 0", "body", "argument 0", "convert to i32"];
    assert_eq!(chain, if end == ONE_BLOCK { &whole[..] } else { &whole[..2] });
}

#[rstest]
fn refused_call_changes_nothing(
    #[values(ONE_BLOCK, MANY_BLOCKS)] end: &str,
    #[values("convert to i64", "check the call", "check the region", "check arith.addi")]
    refuses: &'static str,
) {
    let mut module = module(end);
    let before = print(&module);
    let log = Tracer { refuses: Some(refuses), ..Tracer::default() }.run(&mut module);
    assert!(log[0].starts_with("convert to i32") && log.last().unwrap().starts_with(refuses));
    assert_eq!(print(&module), before);
}

#[test]
fn hook_that_changes_a_type_is_an_error() {
    struct Widens;
    impl InlineDialect for Widens {
        fn handle_argument(
            &self,
            b: &mut Builder,
            _: &Call,
            _: usize,
            value: Value,
            _: &Attrs,
        ) -> Value {
            b.convert(value, Type::int(128))
        }
    }
    let mut options = firabi_passes::PassOptions::default();
    options.inlining = Inlining::All;
    options.inline_dialects.set("func", Arc::new(Widens));
    let mut module = read(
        "func.func @f(%x: i8) { return }
         func.func @g(%x: i8) { fir.call @f(%x) : (i8) -> () return }",
    );
    let (pipeline, target) =
        (firabi_passes::Pipeline::named(&["inline"]).unwrap(), firabi_abi::Target::host().unwrap());
    let error = pipeline.run(&mut module, &target, &options, &mut |_, _| {}).unwrap_err();
    assert_eq!(error.message, "an inlining hook has changed the type of a value");
}
