//! Variables with a fixed address: saved ones, those of modules and of COMMON. This also describes
//! `USE` statements.

use std::collections::{BTreeMap, BTreeSet};

use firabi_ir::{Body, Global, Name, SourcePosition, Type, TypeKind, key, view};
use firabi_passes::names::{self, FortranName};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::imports::Imports;
use super::locals::{constant_bound, stated_shape, stored_type};
use super::outline::{Step, Variable, unconverted};
use super::scopes::{ProcedureId, owner};
use super::text::{Node, field, quoted};
use super::types::{Bound, Bounds, has_described_length};
use crate::llvm::emit::symbols::is_defined;

#[derive(Clone)]
struct Static {
    name: FortranName<'static>,
    symbol: Name,
    /// Its offset in the symbol, if it shares one through COMMON or EQUIVALENCE.
    offset: Option<u64>,
    ty: Type,
    bounds: Bounds,
    position: Option<SourcePosition>,
}

impl Static {
    /// Whether a debug declaration can describe it. That can name a symbol, but not an offset in
    /// it.
    fn is_whole(&self) -> bool {
        self.offset.is_none() && !has_described_length(self.ty)
    }
}

/// The maps are ordered, since their order is that of the output.
#[derive(Default)]
pub struct Statics {
    /// Those outside every procedure, by unique name.
    outer: BTreeMap<&'static str, Static>,
    inner: BTreeMap<(ProcedureId, &'static str), Static>,
    imports: BTreeMap<ProcedureId, Imports>,
    described: Vec<(Option<Name>, Node)>,
    /// The variables of modules that are defined here, by unique name.
    definitions: FxHashMap<&'static str, Node>,
    pub fragile_symbols: Vec<Name>,
}

impl Describer<'_> {
    /// Records a declared variable if it has a fixed address, and returns whether it did.
    pub fn static_variable(
        &mut self,
        procedure: ProcedureId,
        body: &Body,
        step: &Step,
        Variable { unique_name, name, until, has_namesake }: Variable,
    ) -> bool {
        // LLVM cannot put a static variable in a block's scope, so there it is described as a local
        // variable.
        if until.is_some() && has_namesake {
            return false;
        }
        let declare @ view::Declare { address, storage, .. } = step.op.view();
        let source = body.made_by::<view::AddressOf>(unconverted(body, storage.unwrap_or(address)));
        let symbol = source.map(|it| it.symbol);
        let Some(symbol) = symbol.filter(|it| storage.is_some() || it.as_str() == unique_name)
        else {
            return false;
        };
        let lower = stated_shape(body, &declare).lower_bounds;
        let lower = lower.iter().map_while(|&value| constant_bound(body, value)).collect();
        let variable = Static {
            name,
            symbol,
            offset: storage.map(|_| step.op.attrs.or_empty(key::STORAGE_OFFSET)),
            ty: stored_type(body, &declare),
            bounds: Bounds { lower, ..Bounds::default() },
            position: step.position,
        };
        if name.is_in_procedure() {
            self.statics.inner.entry((procedure, unique_name)).or_insert(variable);
        } else {
            self.statics.outer.entry(unique_name).or_insert(variable);
            self.statics.imports.entry(procedure).or_default().declared.insert(unique_name);
        }
        true
    }

    pub fn use_statement(&mut self, procedure: ProcedureId, statement: view::UseStatement) {
        self.statics.imports.entry(procedure).or_default().add_use(statement);
    }

    /// Returns each variable's node, with the symbol that holds it. A declaration has no symbol.
    pub fn finish_statics(&mut self) -> Vec<(Option<Name>, Node)> {
        let Statics { mut outer, inner, imports, .. } = std::mem::take(&mut self.statics);
        let declared: FxHashSet<_> = outer.values().map(|variable| variable.symbol).collect();
        let globals = || self.module.globals().filter(|it| self.part.is_home_of(it.name));
        let others = globals().filter(|global| !declared.contains(&global.name));
        outer.extend(others.filter_map(|global| Some((global.name.as_str(), undeclared(global)?))));

        let defined: FxHashSet<_> =
            globals().filter(|it| is_defined(it)).map(|it| it.name).collect();
        for (&unique_name, variable) in outer.iter().filter(|it| defined.contains(&it.1.symbol)) {
            let scope = owner(variable.name).map_or(self.unit, |it| self.fortran_module(&it));
            let node = self.global_variable(variable, variable.name.own, scope, true);
            self.statics.definitions.extend(node.map(|node| (unique_name, node)));
        }
        for (&(procedure, _), variable) in &inner {
            let mut scope = self.scopes[procedure].node;
            if let Some(block) = names::common_block(variable.symbol) {
                let text = format!("!DICommonBlock(scope: {scope}, name: {})", quoted(block));
                scope = self.nodes.shared(text);
            }
            self.global_variable(variable, variable.name.own, scope, true);
        }
        for (procedure, imports) in imports {
            self.import_modules(procedure, &imports);
            self.import_variables(procedure, &imports, &outer, &defined);
        }
        std::mem::take(&mut self.statics.described)
    }

    fn global_variable(
        &mut self,
        variable: &Static,
        name: &str,
        scope: Node,
        is_definition: bool,
    ) -> Option<Node> {
        let length = is_definition.then(|| self.stored_length(variable)).flatten();
        let bounds = Bounds { length, ..variable.bounds.clone() };
        let ty = self.type_of(variable.ty, &bounds)?;
        if is_definition && self.options.optimize && self.is_fragile(variable.ty) {
            self.statics.fragile_symbols.push(variable.symbol);
        }
        let is_local = variable.name.is_in_procedure();
        let has_symbol = !is_local && variable.offset.is_none();
        let text = format!(
            "!DIGlobalVariable(name: {}{}, scope: {scope}, {}, type: {ty}, isLocal: {is_local}, \
             isDefinition: {is_definition})",
            quoted(name),
            field("linkageName", has_symbol.then(|| quoted(variable.symbol.as_str()))),
            self.declared_at(variable.position),
        );
        let node = self.nodes.distinct(text);
        self.place(node, is_definition.then_some(variable.symbol), variable.offset.unwrap_or(0));
        Some(node)
    }

    /// For an array of strings, an unnamed variable located at the length field of its descriptor.
    fn stored_length(&mut self, variable: &Static) -> Option<Bound> {
        if !has_described_length(variable.ty) {
            return None;
        }
        let ty = self.type_of(self.layouts.size_type(), &Bounds::default())?;
        let node = self.nodes.distinct(format_args!(
            "!DIGlobalVariable(scope: {}, type: {ty}, isLocal: true, isDefinition: true)",
            self.unit,
        ));
        let offset = self.layouts.descriptor().elem_len.offset;
        self.place(node, Some(variable.symbol), variable.offset.unwrap_or(0) + offset);
        Some(Bound::Variable(node))
    }

    fn place(&mut self, variable: Node, symbol: Option<Name>, offset: u64) {
        let steps = if offset > 0 { format!("DW_OP_plus_uconst, {offset}") } else { String::new() };
        let text =
            format!("!DIGlobalVariableExpression(var: {variable}, expr: !DIExpression({steps}))");
        self.statics.described.push((symbol, self.nodes.shared(text)));
    }

    fn import_modules(&mut self, procedure: ProcedureId, imports: &Imports) {
        let implied =
            imports.declared.iter().filter_map(|name| owner(FortranName::in_source(name)?));
        let used = imports.modules.iter().map(|&name| name.to_owned());
        // gdb searches the last import first, and a submodule sorts after its ancestors.
        for name in implied.chain(used).collect::<BTreeSet<_>>() {
            let (scope, module) = (self.scopes[procedure].node, self.fortran_module(&name));
            let node = self.nodes.shared(format!(
                "!DIImportedEntity(tag: DW_TAG_imported_module, scope: {scope}, entity: {module})"
            ));
            self.scopes[procedure].retained.push(node);
        }
    }

    /// Declares module variables in the procedure, which hides any others of the same name. That is
    /// needed for the variables that a `USE` lists, for a variable that hides another, and for one
    /// with lower bounds, which the defining file's FIR may not have.
    fn import_variables(
        &mut self,
        procedure: ProcedureId,
        imports: &Imports,
        variables: &BTreeMap<&str, Static>,
        defined: &FxHashSet<Name>,
    ) {
        let declared =
            imports.declared.iter().filter_map(|&name| Some((name, variables.get(name)?)));
        let visible = imports.visible(self.scopes.module_of(procedure));
        for (unique_name, variable) in declared {
            let own = variable.name.own;
            let seen = visible.get(own).filter(|it| it.unique_name == unique_name);
            let seen = seen.filter(|_| !self.scopes[procedure].names.contains(own));
            let hides_another = seen.is_some_and(|it| it.hides_another);
            if hides_another {
                self.import_declaration(procedure, unique_name, variable);
            }
            let has_bounds = variable.bounds.lower.iter().any(|&it| it != Bound::Constant(1));
            let needs_bounds = seen.is_some() && has_bounds && !defined.contains(&variable.symbol);
            let implied = (hides_another || needs_bounds).then(|| vec![own]);
            let names = imports.names_of(unique_name).or(implied).filter(|_| variable.is_whole());
            for name in names.unwrap_or_default() {
                self.global_variable(variable, name, self.scopes[procedure].node, false);
            }
        }
    }

    /// Unlike a declaration, an imported entity also applies to the procedure's inlined copies.
    fn import_declaration(&mut self, procedure: ProcedureId, unique_name: &str, variable: &Static) {
        let entity = self.statics.definitions.get(unique_name).copied().or_else(|| {
            let module = self.fortran_module(&owner(variable.name)?);
            variable
                .is_whole()
                .then(|| self.global_variable(variable, variable.name.own, module, false))?
        });
        let Some(entity) = entity else { return };
        let node = self.nodes.shared(format!(
            "!DIImportedEntity(tag: DW_TAG_imported_declaration, scope: {}, entity: {entity})",
            self.scopes[procedure].node,
        ));
        self.scopes[procedure].retained.push(node);
    }
}

/// A variable of a module that no procedure of this file sees.
fn undeclared(global: &Global) -> Option<Static> {
    let name = FortranName::in_source(global.name.as_str()).filter(|it| !it.is_in_procedure())?;
    let is_bytes = global.ty.element() == Type::I8 && global.ty != Type::I8;
    let is_common = is_bytes && name.module.is_none();
    let lower = global.attrs.or_empty(key::DECLARED_BOUNDS);
    (!is_common && !matches!(global.ty.kind(), TypeKind::Tuple(_))).then(|| Static {
        name,
        symbol: global.name,
        offset: None,
        ty: global.ty,
        bounds: Bounds {
            lower: lower.into_iter().map(Bound::Constant).collect(),
            ..Bounds::default()
        },
        position: global.location.source(),
    })
}
