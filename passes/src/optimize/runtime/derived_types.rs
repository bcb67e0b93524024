//! What it takes to initialise, copy and destroy a value of each derived type.

use firabi_ir::{Global, Module, Name, Op, Record, SymbolOp, Type, TypeKind, key, view};
use rustc_hash::FxHashMap;

use crate::build::Array;
use crate::flang::descriptors::Ownership;
use crate::flang::names;
use crate::flang::type_descriptions::{bindings, field_set_by, type_infos};
use crate::layout::Layouts;

/// How values of a type are copied and destroyed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    /// They are their bytes.
    Plain,
    /// They own allocatables, whose types are known and `Plain` or `Deep`.
    Deep,
    /// Only the runtime knows: there are finalisers, defined assignments, polymorphic allocatables, or
    /// chains of allocatables with no fixed end.
    Runtime,
}

/// How a default value comes about.
#[derive(Clone)]
pub enum Initial {
    /// Nothing need be done.
    Undefined,
    /// It is a copy of this global.
    Global(Name, Type),
    /// It is a descriptor of nothing.
    Unallocated,
    /// It is, or its elements are, a record with these values for its components.
    Components(Vec<Initial>),
}

pub struct DerivedTypes(FxHashMap<Name, (Handling, Option<Initial>)>);

impl DerivedTypes {
    pub fn of(module: &Module, layouts: &Layouts) -> Self {
        let mut survey = Survey {
            layouts,
            infos: type_infos(module).map(|(symbol, _)| (symbol.name, symbol)).collect(),
            globals: module.globals().map(|global| (global.name, global)).collect(),
            found: FxHashMap::default(),
        };
        for (_, info) in type_infos(module) {
            survey.visit(info.ty);
        }
        Self(survey.found)
    }

    /// For a scalar or an array.
    pub fn handling(&self, ty: Type) -> Handling {
        let Some(record) = ty.element().record() else { return Handling::Plain };
        self.0.get(&record.name()).map_or(Handling::Runtime, |found| found.0)
    }

    /// `None` if only the runtime knows.
    pub fn initial(&self, ty: Type) -> Option<&Initial> {
        let Some(record) = ty.record() else { return Some(&Initial::Undefined) };
        self.0.get(&record.name())?.1.as_ref()
    }
}

struct Survey<'m> {
    layouts: &'m Layouts,
    infos: FxHashMap<Name, &'m SymbolOp>,
    globals: FxHashMap<Name, &'m Global>,
    found: FxHashMap<Name, (Handling, Option<Initial>)>,
}

impl Survey<'_> {
    fn visit(&mut self, ty: Type) -> (Handling, Option<Initial>) {
        let Some(record) = ty.element().record() else {
            return (Handling::Plain, Some(Initial::Undefined));
        };
        if let Some(found) = self.found.get(&record.name()) {
            return found.clone();
        }
        // This is what a type that contains itself finds.
        self.found.insert(record.name(), (Handling::Runtime, None));
        if self.infos.contains_key(&record.name()) && record.len_parameters().is_empty() {
            let found = firabi_ir::recurse(|| (self.handling(record), self.initial(ty.element())));
            self.found.insert(record.name(), found);
        }
        self.found[&record.name()].clone()
    }

    fn handling(&mut self, record: Record) -> Handling {
        if !self.infos[&record.name()].op.attrs.holds(key::NO_FINAL) {
            return Handling::Runtime;
        }
        let each = record.fields().iter().map(|&(_, field)| {
            let least = match Ownership::of(field) {
                Ownership::Pointer => return Handling::Plain,
                Ownership::Allocatable if Array::is_known(field, self.layouts) => Handling::Deep,
                Ownership::Borrowed if !field.is_box() => Handling::Plain,
                _ => return Handling::Runtime,
            };
            let element = if field.is_box() { field.entity().element() } else { field.element() };
            match element.record().is_some_and(|it| self.may_define_assignment(it)) {
                true => Handling::Runtime,
                false => self.visit(element).0.max(least),
            }
        });
        each.max().unwrap_or(Handling::Plain)
    }

    /// The runtime uses only type-bound assignments, and only for components.
    fn may_define_assignment(&self, record: Record) -> bool {
        let has_bindings =
            self.infos.get(&record.name()).is_none_or(|info| !bindings(info).is_empty());
        has_bindings && self.described_flag(record, "nodefinedassignment") != Some(1)
    }

    /// A component of the runtime's description of a type.
    fn described_flag(&self, record: Record, name: &str) -> Option<i128> {
        let body = &self.globals.get(&names::type_description(record)?)?.body;
        let (_, insertion) = body.all_ops().filter_map(field_set_by).find(|it| it.0 == name)?;
        body.constant_int(insertion.value)
    }

    fn initial(&mut self, ty: Type) -> Option<Initial> {
        let record = ty.record()?;
        if self.infos[&record.name()].op.attrs.holds(key::NO_INIT) {
            return Some(Initial::Undefined);
        }
        let whole = self.globals.get(&names::default_value(record));
        if let Some(global) = whole.filter(|global| global.ty == ty) {
            return Some(Initial::Global(global.name, ty));
        }
        let defaults = self.component_defaults(record)?;
        let each = record.fields().iter().map(|&(name, field)| {
            let own = Some(names::of_component(name));
            match defaults.iter().find(|default| names::defaulted_component(default.0) == own) {
                Some(&(name, ty)) => (self.layouts.of(ty).ok()? == self.layouts.of(field).ok()?)
                    .then_some(Initial::Global(name, ty)),
                None if field.is_box() => Some(Initial::Unallocated),
                None if matches!(field.kind(), TypeKind::BoxProc(_)) => None,
                None => self.visit(field).1,
            }
        });
        each.collect::<Option<_>>().map(Initial::Components)
    }

    /// The globals that the runtime's table of components names as their default values.
    fn component_defaults(&self, record: Record) -> Option<Vec<(Name, Type)>> {
        let body = &self.globals.get(&names::component_table(record)?)?.body;
        body.entry()?;
        let named =
            body.all_ops().filter_map(Op::try_view).map(|view::AddressOf { symbol }| symbol);
        (named.filter(|&name| names::defaulted_component(name).is_some()))
            .map(|name| Some((name, self.globals.get(&name)?.ty)))
            .collect()
    }
}
