//! The inliner, through the library and through the commands.

mod byval;
mod hooks;
mod programs;
mod remarks;
mod scale;

use firabi_ir::{Module, parse, verify};
use firabi_passes::{InlineDialects, Inlining, PassOptions, Pipeline, Remark, Remarks};

fn read(fir: &str) -> Module {
    let module = parse(fir.as_bytes()).unwrap();
    verify(&module).unwrap();
    module
}

/// Runs the pass `inline` alone.
fn inline(module: &mut Module, inlining: Inlining, dialects: InlineDialects) -> Vec<Remark> {
    let remarks = Remarks::default();
    let mut options = PassOptions::default();
    options.inlining = inlining;
    options.inline_dialects = dialects;
    options.remarks = Some(remarks.clone());
    options.verify_each = true;
    let target = firabi_abi::Target::host().unwrap();
    Pipeline::named(&["inline"]).unwrap().run(module, &target, &options, &mut |_, _| {}).unwrap();
    remarks.take()
}

fn count_inlined(remarks: &[Remark]) -> usize {
    remarks.iter().filter(|remark| remark.is_inlined).count()
}
