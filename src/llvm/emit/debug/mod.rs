//! Debug information.
//!
//! LLVM's C interface cannot make Fortran's strings, bounds, COMMON blocks or main program. So the
//! whole module is first described as metadata in LLVM's text form, which LLVM reads in one go.
//! `attach.rs` then attaches those nodes to the code as it is emitted.

mod attach;
mod ffi;
mod imports;
mod lines;
mod locals;
mod outline;
mod scopes;
mod statics;
mod text;
mod types;

use firabi_ir::{Module, Name};
use firabi_passes::Layouts;
use rustc_hash::FxHashMap;

pub use attach::{FunctionMetadata, Metadata};

use super::{DebugInfo, EmitOptions};
use crate::llvm::parts::partition::Part;
use text::{Node, Nodes, list, quoted};

/// The metadata of one module, and where each node belongs.
struct Description {
    text: String,
    unit: Node,
    functions: FxHashMap<Name, lines::Annotations>,
    /// Each static variable, with the symbol that holds it.
    statics: Vec<(Name, Node)>,
    /// The symbols that hold a variable which gdb can show only from memory.
    fragile_symbols: Vec<Name>,
    /// The entries of [`TRACKERS`](crate::llvm::backend::debug_slots::TRACKERS).
    trackers: Vec<Node>,
}

struct Describer<'a> {
    module: &'a Module,
    part: &'a Part<'a>,
    layouts: &'a Layouts,
    options: &'a EmitOptions,
    nodes: Nodes,
    unit: Node,
    scopes: scopes::Scopes<'a>,
    records: types::Records<'a>,
    locals: locals::Locals,
    statics: statics::Statics,
}

fn describe(module: &Module, part: &Part, layouts: &Layouts, options: &EmitOptions) -> Description {
    let mut nodes = Nodes::default();
    let mut describer = Describer {
        module,
        part,
        layouts,
        options,
        unit: nodes.reserve(),
        nodes,
        scopes: scopes::Scopes::new(module),
        records: types::Records::new(module),
        locals: locals::Locals::default(),
        statics: statics::Statics::default(),
    };
    let functions = part.functions().map(|it| (it.name, describer.annotate(it))).collect();
    let statics = if describer.has_variables() { describer.finish_statics() } else { Vec::new() };
    describer.finish_procedures();
    describer.finish_records();
    describer.finish_unit(statics.iter().map(|&(_, node)| node));
    let statics = statics.into_iter().filter_map(|it| Some((it.0?, it.1))).collect();
    Description {
        text: describer.nodes.into_text(),
        unit: describer.unit,
        functions,
        statics,
        fragile_symbols: describer.statics.fragile_symbols,
        trackers: describer.locals.trackers,
    }
}

impl Describer<'_> {
    fn has_variables(&self) -> bool {
        self.options.debug_info == DebugInfo::Full
    }

    fn finish_unit(&mut self, statics: impl Iterator<Item = Node>) {
        let text = format!(
            "distinct !DICompileUnit(language: DW_LANG_Fortran95, file: {}, producer: {}, \
             isOptimized: {}, emissionKind: {}, globals: {}, nameTableKind: None)",
            self.file(None),
            quoted(concat!("firabi ", env!("CARGO_PKG_VERSION"))),
            self.options.optimize,
            if self.has_variables() { "FullDebug" } else { "LineTablesOnly" },
            list(statics),
        );
        self.nodes.define(self.unit, text);
    }
}
