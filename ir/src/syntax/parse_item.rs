//! Reading a file, its modules, and the symbols in them.

use super::Parser;
use super::cursor::{ANGLES, PARENS, is_word_byte};
use super::expansion::Part;
use crate::{
    Attr, Attrs, Body, Effects, Global, Item, Module, Name, Op, OpKind, Result, SymbolOp, Type,
};

pub(super) const LINKAGES: [&str; 6] =
    ["internal", "linkonce", "linkonce_odr", "weak", "common", "external"];

impl Parser<'_> {
    /// One module, or items with no module around them.
    pub fn file(&mut self) -> Result<Module> {
        let mut top = Module::default();
        let mut is_explicit = false;
        while !self.at_end() {
            let start = self.position();
            if matches!(self.peek(), b'#' | b'!') {
                self.alias()?;
            } else if is_explicit {
                return Err(self.expected("the end of the input"));
            } else if top.items.is_empty()
                && let (OpKind::Module, is_generic) = self.op_name()?
            {
                top = self.module(OpKind::Module, is_generic, start)?;
                is_explicit = true;
            } else {
                self.at = start;
                top.items.push(self.item()?);
            }
        }
        Ok(top)
    }

    /// Reads up to the first item of a module in its usual form, and says where the module starts.
    pub fn file_head(&mut self) -> Result<Option<(Module, usize)>> {
        self.aliases()?;
        let start = self.position();
        if !self.eat("module") {
            return Ok(None);
        }
        let module = self.module_head()?;
        self.expect("{").map(|()| Some((module, start)))
    }

    /// Reads from an item of the module that [`Self::file_head`] began to the end of the text.
    pub fn file_tail(&mut self, mut module: Module, start: usize) -> Result<Module> {
        module.items.extend(self.remaining_items()?);
        module.location = self.location(start)?;
        self.aliases()?;
        if self.at_end() { Ok(module) } else { Err(self.expected("the end of the input")) }
    }

    fn aliases(&mut self) -> Result<()> {
        while matches!(self.peek(), b'#' | b'!') {
            self.alias()?;
        }
        Ok(())
    }

    fn alias(&mut self) -> Result<()> {
        let (start, is_type) = (self.position(), self.peek() == b'!');
        self.at += 1;
        let name = self.take_while(is_word_byte);
        self.expect("=")?;
        if is_type {
            let ty = self.ty()?;
            self.check_alias(Part::Type(ty), start)?;
            self.known.type_aliases.insert(name.into(), ty);
            self.known.types.forget_spellings();
        } else if self.sees("loc") {
            // Location aliases are looked up where they are used.
            self.location(self.at)?;
        } else {
            let attr = self.attr()?;
            self.check_alias(Part::Attr(attr), start)?;
            self.known.attr_aliases.insert(name.into(), attr);
            self.known.types.forget_spellings();
        }
        Ok(())
    }

    fn module(&mut self, kind: OpKind, is_generic: bool, start: usize) -> Result<Module> {
        let mut module = Module::default();
        if is_generic {
            self.within(PARENS, |_| Ok(()))?;
            if self.sees("<") {
                module.attrs = self.within(ANGLES, Self::dictionary)?;
            }
            module.items = self.within(PARENS, Self::items)?;
            self.optional_attrs(&mut module.attrs)?;
            self.expect(":")?;
            self.function_type()?;
            module.name = module.attrs.remove("sym_name").and_then(Attr::as_str).map(Name::new);
        } else {
            module = self.module_head()?;
            module.items = self.items()?;
        }
        if kind == OpKind::GpuModule && module.name.is_none() {
            return Err(self.error_at(start, "a `gpu.module` needs a name"));
        }
        module.location = self.location(start)?;
        Ok(module)
    }

    fn module_head(&mut self) -> Result<Module> {
        let name = if self.sees("@") { Some(self.symbol()?) } else { None };
        let mut module = Module { name, ..Module::default() };
        if self.sees("<") {
            module.attrs.set("offloadingHandler", self.within(ANGLES, Self::attr)?);
        }
        if self.sees("[") {
            module.attrs.set("targets", self.attr()?);
        }
        self.keyword_attrs(&mut module.attrs).map(|()| module)
    }

    fn items(&mut self) -> Result<Vec<Item>> {
        self.expect("{")?;
        if self.sees("^") {
            self.local_name("^")?;
            self.expect(":")?;
        }
        self.remaining_items()
    }

    fn remaining_items(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while !self.eat("}") {
            items.push(self.nested(Self::item)?);
        }
        Ok(items)
    }

    pub fn item(&mut self) -> Result<Item> {
        let start = self.position();
        if self.peek() == b'%' {
            return Err(
                self.error_at(start, "a value can be defined only in a function or a global")
            );
        }
        match self.op_name()? {
            (OpKind::GpuModule, is_generic) => {
                self.module(OpKind::GpuModule, is_generic, start).map(Item::GpuModule)
            }
            (kind @ (OpKind::Func | OpKind::GpuFunc), false) => {
                self.function(kind, start).map(Item::Function)
            }
            (OpKind::Global, false) => self.global(start).map(Item::Global),
            (kind, _) if kind.effects() != Effects::Symbol || kind == OpKind::Module => Err(self
                .error_at(start, format!("`{}` cannot stand directly in a module", kind.name()))),
            _ => {
                self.at = start;
                let op = self.op(start)?.op;
                item_from_op(op, self.finish_body()?)
            }
        }
    }

    fn global(&mut self, start: usize) -> Result<Global> {
        let mut attrs = Attrs::default();
        if !self.sees("@") {
            attrs.set("linkName", Attr::string(LINKAGES[self.choice(&LINKAGES)?]));
        }
        let name = self.symbol()?;
        if self.sees("(") {
            attrs.set("initVal", self.within(PARENS, Self::attr)?);
        }
        self.optional_attrs(&mut attrs)?;
        for flag in ["constant", "target"] {
            if self.eat(flag) {
                attrs.set(flag, Attr::UNIT);
            }
        }
        self.expect(":")?;
        let ty = self.ty()?;
        if self.sees("{") {
            self.fill_region(Body::ROOT, &[])?;
        }
        Ok(Global { name, ty, attrs, location: self.location(start)?, body: self.finish_body()? })
    }
}

/// Makes an item of a symbol operation that was read like any other operation.
fn item_from_op(mut op: Op, mut body: Body) -> Result<Item> {
    let location = op.location;
    let lacks = |what: &str| location.error(format!("`{}` needs {what}", op.kind.name()));
    let name = Name::new(op.attrs.string("sym_name").ok_or_else(|| lacks("a `sym_name`"))?);
    if !matches!(op.kind, OpKind::Func | OpKind::GpuFunc | OpKind::Global) {
        return Ok(Item::Symbol(SymbolOp { name, op, body }));
    }
    let &[region] = &op.regions[..] else { return Err(lacks("one region")) };
    *body.blocks_mut(Body::ROOT) = std::mem::take(body.blocks_mut(region));
    op.attrs.remove("sym_name");
    if op.kind == OpKind::Global {
        let ty =
            op.attrs.remove("type").and_then(Attr::as_type).ok_or_else(|| lacks("a `type`"))?;
        op.attrs.remove("symref");
        return Ok(Item::Global(Global { name, ty, attrs: op.attrs, body, location }));
    }
    let ty = op.attrs.remove("function_type").and_then(Attr::as_type).and_then(Type::signature);
    let (inputs, results) = ty.ok_or_else(|| lacks("a `function_type`"))?;
    super::signature::from_generic(name, inputs, results, op, body).map(Item::Function)
}
