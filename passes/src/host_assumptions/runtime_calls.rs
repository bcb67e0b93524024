//! flang declares the runtime's `size_t` and `ptrdiff_t` as `i64`, whatever the target.

use firabi_ir::{Builder, Module, OpId, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::context::for_each_definition;
use crate::flang::runtime;
use crate::layout::Layouts;

pub fn narrow_sizes(module: &mut Module, layouts: &Layouts) -> Result<()> {
    let mut narrowed = FxHashMap::default();
    for function in module.functions_mut().filter(|function| function.is_declaration()) {
        let (name, old) = (function.name, function.ty());
        let narrow = |position, ty| {
            if ty == Type::I64 && runtime::is_size(name, position) {
                layouts.size_type()
            } else {
                ty
            }
        };
        let inputs = function.inputs().iter().enumerate().map(|(at, &ty)| narrow(Some(at), ty));
        function.set_type(
            inputs.collect(),
            function.results().iter().map(|&ty| narrow(None, ty)).collect(),
        );
        narrowed.extend((function.ty() != old).then_some((name, function.ty())));
    }
    for_each_definition(module, |function| {
        function.body.rewrite(|b, id| {
            let op = &b.body[id];
            let Some(callee) = op.callee().filter(|_| op.kind == OpKind::Call) else {
                return Ok(Rewrite::Keep);
            };
            if runtime::reads_io_tables(callee) {
                return Err(b.location.error(format!(
                    "input and output of a namelist or of a whole derived type are not supported \
                     on {}: flang describes them to its runtime with 64-bit sizes",
                    layouts.target()
                )));
            }
            Ok(narrowed.get(&callee).map_or(Rewrite::Keep, |&ty| convert_call(b, id, ty)))
        })
    })
}

fn convert_call(b: &mut Builder, id: OpId, callee: Type) -> Rewrite {
    let (inputs, results) = callee.signature().unwrap_or_default();
    let (old_arguments, old_results) =
        (b.body[id].call_arguments().to_vec(), b.body[id].results.clone());
    let arguments: Vec<_> =
        old_arguments.iter().zip(inputs).map(|(&value, &ty)| b.convert(value, ty)).collect();
    b.body[id].set_call_arguments(&arguments);
    b.body.set_results(id, results);
    b.place(id);
    for (old, new) in old_results.into_iter().zip(b.body[id].results.clone()) {
        let widened = b.convert(new, b.ty(old));
        b.body.replace_value(old, widened);
    }
    Rewrite::Done
}
