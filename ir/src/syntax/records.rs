//! Reading a type or an attribute that is meant for a module.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use super::parse_type::KnownTypes;
use crate::{Attr, AttrKind, Attrs, Body, Item, Module, Name, Op, Record, Region, Result, Type};

/// The derived types of one module, by name.
///
/// Derived types are told apart by identity, so two texts that spell the same one give two types.
/// Text that is read through this table means the module's, and may give just the name.
///
/// ```
/// let module = firabi_ir::parse(b"func.func private @f(!fir.type<pair{a:i32,b:f64}>)")?;
/// let pair = firabi_ir::Records::of(&module).parse_type(b"!fir.type<pair>")?;
/// assert_eq!(module.function("f").unwrap().inputs(), [pair]);
/// # Ok::<(), firabi_ir::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Records(FxHashMap<Name, Type>);

impl Records {
    /// Those that `module` mentions anywhere.
    pub fn of(module: &Module) -> Self {
        let mut search = Search::default();
        search.module(module);
        search.found
    }

    pub(super) fn of_item(item: &Item) -> Self {
        let mut search = Search::default();
        search.item(item);
        search.found
    }

    /// By name.
    pub(super) fn sorted(&self) -> Vec<Record> {
        let mut records: Vec<_> = self.0.values().filter_map(|ty| ty.record()).collect();
        records.sort_by_key(|record| record.name().as_str());
        records
    }

    /// Reads one type, and remembers the derived types that are new in it.
    pub fn parse_type(&mut self, text: &[u8]) -> Result<Type> {
        self.read(text, "the end of the type", Parser::ty)
    }

    /// Reads one attribute, such as `8 : i64` or `{llvm.noalias}`, likewise.
    pub fn parse_attr(&mut self, text: &[u8]) -> Result<Attr> {
        self.read(text, "the end of the attribute", Parser::attr)
    }

    fn read<'t, T>(
        &mut self,
        text: &'t [u8],
        end: &str,
        read: impl FnOnce(&mut Parser<'t>) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Parser::new(text)?;
        parser.known.types = KnownTypes::with_records(self.0.clone());
        let value = read(&mut parser)?;
        if !parser.at_end() {
            return Err(parser.expected(end));
        }
        self.0 = std::mem::take(&mut parser.known.types.all_records());
        Ok(value)
    }

    fn add(&mut self, ty: Type) {
        self.0.extend(ty.record().map(|record| (record.name(), ty)));
    }
}

#[derive(Default)]
struct Search {
    found: Records,
    seen: FxHashSet<Type>,
}

impl Search {
    fn module(&mut self, module: &Module) {
        self.attrs(&module.attrs);
        module.items.iter().for_each(|item| self.item(item));
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Function(function) => {
                self.ty(function.ty());
                let lists = function.argument_attrs().iter().chain(function.result_attrs());
                lists.chain([&function.attrs]).for_each(|attrs| self.attrs(attrs));
                self.region(&function.body, Body::ROOT);
            }
            Item::Global(global) => {
                self.ty(global.ty);
                self.attrs(&global.attrs);
                self.region(&global.body, Body::ROOT);
            }
            Item::Symbol(symbol) => self.op(&symbol.body, &symbol.op),
            Item::GpuModule(device) => crate::recurse(|| self.module(device)),
        }
    }

    fn region(&mut self, body: &Body, region: Region) {
        for &block in body.blocks(region) {
            body.arguments(block).iter().for_each(|&value| self.ty(body.ty(value)));
            body.ops(block).iter().for_each(|&op| self.op(body, &body[op]));
        }
    }

    fn op(&mut self, body: &Body, op: &Op) {
        self.attrs(&op.attrs);
        op.results.iter().for_each(|&value| self.ty(body.ty(value)));
        op.regions.iter().for_each(|&region| crate::recurse(|| self.region(body, region)));
    }

    fn attrs(&mut self, attrs: &Attrs) {
        attrs.iter().for_each(|(_, value)| self.attr(value));
    }

    fn attr(&mut self, attr: Attr) {
        match attr.kind() {
            &(AttrKind::Type(ty) | AttrKind::TypeGuard { ty, .. }) => self.ty(ty),
            AttrKind::Array(items) => crate::recurse(|| items.iter().for_each(|&it| self.attr(it))),
            AttrKind::Dictionary(attrs) => crate::recurse(|| self.attrs(attrs)),
            _ => {}
        }
    }

    fn ty(&mut self, ty: Type) {
        if !self.seen.insert(ty) {
            return;
        }
        self.found.add(ty);
        crate::recurse(|| ty.parts().chain(ty.held()).for_each(|part| self.ty(part)));
    }
}
