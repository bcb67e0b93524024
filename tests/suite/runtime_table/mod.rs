//! The table of the runtime's functions, against what flang declares.

use std::process::Command;

use firabi_passes::runtime::Entry;

use crate::tools::{llvm_tool, succeed, succeed_on};

/// flang's own versions of the passes in which firabi adds calls.
const ADDING_CALLS: [&str; 4] = [
    "--lower-repack-arrays",
    "--fir-assumed-rank-op",
    "--fir-polymorphic-op",
    "--simplify-fir-operations",
];

#[test]
fn every_entry_has_the_signature_that_flang_declares() {
    let folder = tempfile::tempdir().unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/runtime_table/calls.f90");
    let flags = ["-fc1", "-emit-fir", "-frepack-arrays", "-frepack-arrays-contiguity=innermost"];
    let fir = succeed(
        Command::new("flang-22").current_dir(&folder).args(flags).args([source, "-o", "-"]),
    );
    let fir = succeed_on(llvm_tool("fir-opt").args(ADDING_CALLS), &fir);
    let module = firabi_ir::parse(fir.as_bytes()).unwrap();
    let faults: Vec<_> = (Entry::ALL.iter())
        .filter_map(|entry| match module.function(entry.symbol()) {
            Some(it) if entry.has_signature(it.inputs(), it.results()) => None,
            Some(it) => Some(format!("flang declares {entry:?} as {}", it.ty())),
            None => Some(format!("calls.f90 does not make flang declare {entry:?}")),
        })
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
