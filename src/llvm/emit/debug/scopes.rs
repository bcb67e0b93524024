//! Files, modules and procedures.

use firabi_ir::dialect::Linkage;
use firabi_ir::{Body, Function, Item, Module, OpKind, SourcePosition, Type, key, view};
use firabi_passes::names::{self, FortranName, MAIN_PROGRAM};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::text::{Node, field, list, quoted};
use super::types::Bounds;

pub struct Scopes<'a> {
    definitions: FxHashMap<&'static str, &'a Function>,
    /// The modules and submodules that this file defines.
    defined_modules: FxHashSet<String>,
    files: FxHashMap<Option<&'static [u8]>, Node>,
    by_name: FxHashMap<&'static str, ProcedureId>,
    procedures: Vec<Procedure>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcedureId(usize);

/// A procedure's own code and all its inlined copies share one of these.
pub struct Procedure {
    pub node: Node,
    pub header: Option<SourcePosition>,
    /// The nodes that LLVM must keep even if no instruction refers to them.
    pub retained: Vec<Node>,
    /// The names of its own variables.
    pub names: FxHashSet<&'static str>,
    symbol: &'static str,
}

/// The module or submodule that declares a name, such as `grid::solvers`, which gdb can parse.
pub fn owner(name: FortranName) -> Option<String> {
    name.module.map(|_| name.modules().collect::<Vec<_>>().join("::"))
}

impl<'a> Scopes<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut definitions = FxHashMap::default();
        for function in module.functions().filter(|function| !function.is_declaration()) {
            definitions.insert(function.name.as_str(), function);
            definitions.entry(names::of_function(function)).or_insert(function);
        }
        let defined = module.items.iter().filter_map(|item| match item {
            Item::Function(function) if !function.is_declaration() => {
                Some(names::of_function(function))
            }
            Item::Global(global) if !global.is_declaration() => Some(global.name.as_str()),
            _ => None,
        });
        let owners = |name: FortranName| [name.module.map(str::to_owned), owner(name)];
        let defined_modules =
            defined.filter_map(FortranName::in_source).flat_map(owners).flatten().collect();
        let (files, by_name, procedures) = Default::default();
        Self { definitions, defined_modules, files, by_name, procedures }
    }

    /// `header` is used if only inlined copies of the procedure are left.
    pub fn procedure(
        &mut self,
        name: &'static str,
        header: Option<SourcePosition>,
        reserve: impl FnOnce() -> Node,
    ) -> ProcedureId {
        let definition = self.definitions.get(name);
        let name = definition.map_or(name, |function| function.name.as_str());
        *self.by_name.entry(name).or_insert_with(|| {
            let header = definition.map_or(header, |function| function.location.source());
            let (retained, names) = Default::default();
            self.procedures.push(Procedure {
                node: reserve(),
                header,
                retained,
                names,
                symbol: name,
            });
            ProcedureId(self.procedures.len() - 1)
        })
    }

    /// The module that a procedure belongs to.
    pub fn module_of(&self, id: ProcedureId) -> Option<&'static str> {
        let symbol = self[id].symbol;
        FortranName::in_source(
            self.definitions.get(symbol).map_or(symbol, |it| names::of_function(it)),
        )?
        .module
    }

    /// Whether this is the `main` that flang writes to start the runtime. It has no line of its own.
    pub fn is_launcher(&self, name: &str) -> bool {
        name == "main" && self.definitions.contains_key(MAIN_PROGRAM)
    }
}

impl std::ops::Index<ProcedureId> for Scopes<'_> {
    type Output = Procedure;

    fn index(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[id.0]
    }
}

impl std::ops::IndexMut<ProcedureId> for Scopes<'_> {
    fn index_mut(&mut self, id: ProcedureId) -> &mut Procedure {
        &mut self.procedures[id.0]
    }
}

impl Describer<'_> {
    /// The file of `position`, or else the one being compiled.
    pub fn file(&mut self, position: Option<SourcePosition>) -> Node {
        let path = position.or(self.module.location.source()).map(|position| position.file);
        *self.scopes.files.entry(path).or_insert_with(|| {
            let mapped = path.map(|it| self.options.debug_paths.apply(it));
            let path = mapped.as_deref().unwrap_or(self.options.source_name.as_bytes());
            let (folder, name) = match path.iter().rposition(|&byte| byte == b'/') {
                Some(slash) if path[0] == b'/' => (&path[..slash.max(1)], &path[slash + 1..]),
                _ => (&b"."[..], path),
            };
            // LLVM wants a name, and a module from the library may have none.
            let name = if name.is_empty() { b"<unnamed>" } else { name };
            let (folder, name) = (quoted(folder), quoted(name));
            self.nodes.shared(format!("!DIFile(filename: {name}, directory: {folder})"))
        })
    }

    /// The fields that say where something is declared.
    pub fn declared_at(&mut self, position: Option<SourcePosition>) -> String {
        let line = position.map_or(0, |position| position.line);
        format!("file: {}, line: {line}", self.file(position))
    }

    pub fn fortran_module(&mut self, name: &str) -> Node {
        let is_elsewhere = !self.scopes.defined_modules.contains(name);
        let (unit, name) = (self.unit, quoted(name));
        self.nodes.shared(format!("!DIModule(scope: {unit}, name: {name}, isDecl: {is_elsewhere})"))
    }

    pub fn finish_procedures(&mut self) {
        for id in (0..self.scopes.procedures.len()).map(ProcedureId) {
            let text = self.subprogram(id);
            self.nodes.define(self.scopes[id].node, text);
        }
    }

    fn subprogram(&mut self, id: ProcedureId) -> String {
        let Procedure { symbol, header, .. } = self.scopes[id];
        let definition = self.scopes.definitions.get(symbol).copied();
        let parsed = FortranName::in_source(definition.map_or(symbol, names::of_function));
        let is_program = symbol == MAIN_PROGRAM;
        let name = match parsed {
            _ if is_program => program_name(definition),
            Some(parsed) => parsed.own.to_owned(),
            None => symbol.to_owned(),
        };
        let is_launcher = self.scopes.is_launcher(symbol);
        let line = header.filter(|_| !is_launcher).map_or(0, |header| header.line);
        let file = self.file(header);
        let scope = parsed.and_then(|parsed| self.enclosing_scope(parsed)).unwrap_or(file);

        let result = definition.and_then(result_type).filter(|_| self.has_variables());
        let result = result.and_then(|ty| self.type_of(ty, &Bounds::default()));
        let ty = format!(
            "!DISubroutineType(types: !{{{}}}{})",
            result.map_or("null".to_owned(), |node| node.to_string()),
            field("cc", is_program.then_some("DW_CC_program")),
        );
        let flags = [
            ("DISPFlagDefinition", true),
            (
                "DISPFlagLocalToUnit",
                definition.is_none_or(|it| it.known_linkage() == Some(Linkage::Internal)),
            ),
            ("DISPFlagOptimized", self.options.optimize),
            ("DISPFlagMainSubprogram", is_program),
            ("DISPFlagRecursive", definition.is_some_and(|it| it.attrs.holds(key::RECURSIVE))),
        ];
        let flags: Vec<_> = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        format!(
            "distinct !DISubprogram(name: {}{}, scope: {scope}, file: {file}, line: {line}, \
             scopeLine: {line}, type: {ty}{}, spFlags: {}, unit: {}, retainedNodes: {})",
            quoted(&name),
            field("linkageName", (name != symbol).then(|| quoted(symbol))),
            field("flags", is_launcher.then_some("DIFlagArtificial")),
            flags.join(" | "),
            self.unit,
            list(&self.scopes[id].retained),
        )
    }

    fn enclosing_scope(&mut self, name: FortranName) -> Option<Node> {
        if !self.has_variables() {
            return None;
        }
        let Scopes { definitions, by_name, .. } = &self.scopes;
        let host = name.hosts().into_iter().find_map(|host| {
            by_name.get(definitions.get(&*host).map_or(&*host, |it| it.name.as_str())).copied()
        });
        host.map(|host| self.scopes[host].node).or_else(|| Some(self.fortran_module(name.module?)))
    }
}

/// The main program's name. An unnamed one is `MAIN__`, as in gfortran, and so is one called
/// `main`, which would be mistaken for C's.
fn program_name(definition: Option<&Function>) -> String {
    let stated = definition.and_then(|function| function.attrs.read(key::BINDC_NAME));
    stated.map(str::to_lowercase).filter(|name| name != "main").unwrap_or_else(|| "MAIN__".into())
}

/// The type of the result, if it is returned unchanged and not split into pieces by the ABI.
fn result_type(function: &Function) -> Option<Type> {
    let body = &function.body;
    let mut ends = body.blocks(Body::ROOT).iter().filter_map(|&block| body.terminator(block));
    let view::Yield { values } = ends.find(|end| end.kind.is_return())?.view();
    let returned = *values.first()?;
    let view::Load { address } = body.made_by(returned)?;
    body.defined_as(address, OpKind::Declare).map(|_| body.ty(returned))
}
