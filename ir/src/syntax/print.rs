//! Writing modules, regions and operations.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::display::{Definition, NameText, SymbolText, is_long};
use super::{Records, Syntax};
use crate::{
    Attr, Attrs, Block, Body, Global, Item, Location, Module, Op, OpKind, Region, Successor, Type,
    Value,
};

macro_rules! write_to {
    ($printer:expr, $($format:tt)*) => {{
        // Writing to a `String` cannot fail.
        let _ = std::fmt::Write::write_fmt(&mut $printer.out, format_args!($($format)*));
    }};
}
pub(super) use write_to;

/// Indentation stops growing here, so that deep nesting does not cost its square.
const MAX_INDENT: usize = 40;

/// Writes FIR that [`parse`](crate::parse) and `fir-opt` read.
///
/// A derived type is spelled out at each use, unless that takes more than 4 KB. Then it is defined
/// once, on a line at the top, and is only named everywhere else.
pub fn print(module: &Module) -> String {
    printed(Records::of(module), |printer| {
        printer.text("module").module(module, &[]);
        printer.location(module.location);
    })
}

/// Writes one function, global or `gpu.module`, with no module around it.
pub fn print_item(item: &Item) -> String {
    printed(Records::of_item(item), |printer| printer.item(item))
}

fn printed<'m>(records: Records, write: impl FnOnce(&mut Printer<'m>)) -> String {
    static EMPTY: LazyLock<Body> = LazyLock::new(Body::default);
    let mut printer = Printer {
        out: String::new(),
        body: &EMPTY,
        depth: 0,
        value_names: Vec::new(),
        block_numbers: Vec::new(),
        texts: FxHashMap::default(),
    };
    for (number, record) in records.sorted().into_iter().filter(|&it| is_long(it)).enumerate() {
        write_to!(printer, "!t{number} = {:+#}\n", Definition(record));
    }
    write(&mut printer);
    printer.out + "\n"
}

#[derive(Clone, Copy)]
enum ValueName {
    Undefined,
    Argument(u32),
    Only(u32),
    OneOf(u32, usize),
}

pub(crate) struct Printer<'m> {
    pub(super) out: String,
    pub(super) body: &'m Body,
    depth: usize,
    value_names: Vec<ValueName>,
    block_numbers: Vec<usize>,
    /// Records are long and come round often.
    texts: FxHashMap<Type, String>,
}

impl<'m> Printer<'m> {
    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.out += text;
        self
    }

    pub(super) fn ty(&mut self, ty: Type) -> &mut Self {
        self.out += self.texts.entry(ty).or_insert_with(|| format!("{ty:+#}"));
        self
    }

    pub(super) fn attr(&mut self, attr: Attr) -> &mut Self {
        match (attr.as_type(), attr.as_array()) {
            (Some(ty), _) => _ = self.ty(ty),
            (_, Some(items)) => {
                crate::recurse(|| {
                    self.text("[").separated(items, |p, &item| _ = p.attr(item)).text("]")
                });
            }
            _ => write_to!(self, "{attr:+#}"),
        }
        self
    }

    pub(super) fn value(&mut self, value: Value) -> &mut Self {
        match self.value_names[self.body.resolve(value).index()] {
            ValueName::Undefined => self.out += "%undefined",
            ValueName::Argument(number) => write_to!(self, "%arg{number}"),
            ValueName::Only(number) => write_to!(self, "%{number}"),
            ValueName::OneOf(number, at) => write_to!(self, "%{number}#{at}"),
        }
        self
    }

    pub(super) fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (at, item) in items.into_iter().enumerate() {
            write(self.text(if at == 0 { "" } else { ", " }), item);
        }
        self
    }

    pub(super) fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, &value| _ = p.value(value))
    }

    pub(super) fn types_of(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, &value| _ = p.ty(p.body.ty(value)))
    }

    /// `%a, %b : T, U`
    pub(super) fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        self.values(values).text(" : ").types_of(values)
    }

    /// `(operand types) -> result types`
    pub(super) fn functional_type(&mut self, op: &Op) {
        self.text("(").types_of(&op.operands).text(")");
        self.results(&self.body.types(&op.results), &[]);
    }

    /// The dictionary of the attributes that the syntax has not `shown`, if there are any.
    pub(super) fn attrs(&mut self, attrs: &Attrs, shown: &[&str]) -> &mut Self {
        self.dictionary(" {", attrs, shown)
    }

    pub(super) fn keyword_attrs(&mut self, attrs: &Attrs, shown: &[&str]) -> &mut Self {
        self.dictionary(" attributes {", attrs, shown)
    }

    fn dictionary(&mut self, open: &str, attrs: &Attrs, shown: &[&str]) -> &mut Self {
        let mut entries =
            attrs.iter().filter(|entry| !shown.contains(&entry.0.as_str())).peekable();
        if entries.peek().is_some() {
            self.text(open).separated(entries, |p, (name, value)| {
                write_to!(p, "{}", NameText(name));
                if value != Attr::UNIT {
                    p.text(" = ").attr(value);
                }
            });
            self.text("}");
        }
        self
    }

    pub(super) fn successor(&mut self, edge: &Successor) -> &mut Self {
        write_to!(self, "^bb{}", self.block_numbers[edge.block.index()]);
        if edge.arguments.is_empty() {
            self
        } else {
            self.text("(").typed_values(&edge.arguments).text(")")
        }
    }

    fn location(&mut self, location: Location) -> &mut Self {
        if let Some(origin) = location.origin {
            write_to!(self, " loc({origin})");
        }
        self
    }

    fn new_line(&mut self) -> &mut Self {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("  ", self.depth.min(MAX_INDENT)));
        self
    }

    /// `shown` are the attributes that a `gpu.module` has in its own syntax.
    fn module(&mut self, module: &'m Module, shown: &[&str]) {
        if let Some(name) = module.name {
            write_to!(self, " {}", SymbolText(name));
        }
        for (name, (open, close)) in shown.iter().zip([(" <", ">"), (" ", "")]) {
            if let Some(attr) = module.attrs.get(name) {
                self.text(open).attr(attr).text(close);
            }
        }
        self.keyword_attrs(&module.attrs, shown).text(" {");
        self.depth += 1;
        for item in &module.items {
            self.new_line().item(item);
        }
        self.depth -= 1;
        self.new_line().text("}");
    }

    fn item(&mut self, item: &'m Item) {
        match item {
            Item::Function(function) => {
                self.enter(&function.body, &[Body::ROOT]).function(function)
            }
            Item::Global(global) => self.enter(&global.body, &[Body::ROOT]).global(global),
            Item::Symbol(symbol) => self.enter(&symbol.body, &symbol.op.regions).op(&symbol.op),
            Item::GpuModule(inner) => crate::recurse(|| {
                self.text("gpu.module").module(inner, &["offloadingHandler", "targets"])
            }),
        }
        self.location(item.location());
    }

    fn global(&mut self, global: &Global) {
        self.text("fir.global ");
        if let Some(linkage) = global.attrs.string("linkName") {
            self.text(linkage).text(" ");
        }
        write_to!(self, "{}", SymbolText(global.name));
        if let Some(value) = global.attrs.get("initVal") {
            self.text("(").attr(value).text(")");
        }
        self.attrs(&global.attrs, &["linkName", "initVal", "constant", "target"]);
        for flag in ["constant", "target"].into_iter().filter(|flag| global.attrs.has(flag)) {
            self.text(" ").text(flag);
        }
        self.text(" : ").ty(global.ty);
        if global.body.entry().is_some() {
            self.region(Body::ROOT, true);
        }
    }

    /// Numbers the values and blocks of an item in the order that they are printed.
    fn enter(&mut self, body: &'m Body, regions: &[Region]) -> &mut Self {
        self.body = body;
        self.value_names = vec![ValueName::Undefined; body.value_count()];
        self.block_numbers = vec![0; body.block_count()];
        let mut counts = (0.., 0..);
        regions.iter().for_each(|&region| self.number(region, &mut counts));
        self
    }

    fn number(
        &mut self,
        region: Region,
        counts: &mut (std::ops::RangeFrom<u32>, std::ops::RangeFrom<u32>),
    ) {
        let body = self.body;
        for (at, &block) in body.blocks(region).iter().enumerate() {
            self.block_numbers[block.index()] = at;
            for (argument, number) in body.arguments(block).iter().zip(&mut counts.0) {
                self.value_names[argument.index()] = ValueName::Argument(number);
            }
            for op in body.ops(block).iter().map(|&op| &body[op]) {
                let number = if op.results.is_empty() { 0 } else { counts.1.next().unwrap_or(0) };
                for (at, result) in op.results.iter().enumerate() {
                    self.value_names[result.index()] = if op.results.len() == 1 {
                        ValueName::Only(number)
                    } else {
                        ValueName::OneOf(number, at)
                    };
                }
                op.regions
                    .iter()
                    .for_each(|&nested| crate::recurse(|| self.number(nested, counts)));
            }
        }
    }

    /// `names_arguments` is false where the operation's own syntax has named the entry's.
    pub(super) fn region(&mut self, region: Region, names_arguments: bool) -> &mut Self {
        self.text(" {");
        let body = self.body;
        for (at, &block) in body.blocks(region).iter().enumerate() {
            if at > 0 || names_arguments && !body.arguments(block).is_empty() {
                self.label(block, at);
            }
            self.depth += 1;
            for op in body.ops(block).iter().map(|&op| &body[op]) {
                let is_implied =
                    op.kind == OpKind::Result && op.operands.is_empty() && op.attrs.is_empty();
                if !is_implied || body.blocks(region).len() > 1 {
                    crate::recurse(|| self.new_line().statement(op));
                }
            }
            self.depth -= 1;
        }
        self.new_line().text("}")
    }

    fn label(&mut self, block: Block, number: usize) {
        write_to!(self.new_line(), "^bb{number}");
        if let arguments @ [_, ..] = self.body.arguments(block) {
            self.text("(")
                .separated(arguments, |p, &value| _ = p.value(value).text(": ").types_of(&[value]));
            self.text(")");
        }
        self.text(":");
    }

    fn statement(&mut self, op: &Op) {
        match op.results.first().map(|first| self.value_names[first.index()]) {
            Some(ValueName::OneOf(number, _)) => {
                write_to!(self, "%{number}:{} = ", op.results.len())
            }
            Some(_) => _ = self.value(op.result()).text(" = "),
            None => {}
        }
        self.op(op);
        self.location(op.location);
    }

    fn op(&mut self, op: &Op) {
        let name = if op.kind == OpKind::Return { "return" } else { op.kind.name() };
        match Syntax::of(op.kind) {
            Syntax::Format(format) => format.print(self.text(name), op),
            Syntax::Custom(custom) => (custom.print)(self.text(name), op),
            Syntax::Generic | Syntax::Clauses => {
                self.text("\"").text(name).text("\"(").values(&op.operands).text(")");
                if !op.regions.is_empty() {
                    self.text(" (")
                        .separated(&op.regions, |p, &it| _ = p.region(it, true))
                        .text(")");
                }
                self.attrs(&op.attrs, &[]).text(" : ").functional_type(op);
            }
        }
    }
}
