//! The public interface of `firabi-ir` in release 1. Do not edit: see `mod.rs`.

use std::{fmt::{Debug, Display}, hash::Hash, str::FromStr};

use firabi_ir::{
    Attr, AttrKind, Attrs, Dense, Block, Body, Definition, OpId, Region, Value, Builder, Rewrite, Flow,
    Attributions, Function, FunctionKind, Visibility, Name, Diagnostic, Location, Origin, OriginKind, Result,
    SourcePosition, Global, Item, Module, SymbolOp, Op, Successor, Effects, FloatPredicate, IntPredicate,
    OpKind, Records, StreamParser, parse, parse_type, print, print_item, FloatKind, PointerKind, Record,
    Signedness, Type, TypeKind, verify,
};

use super::any;

mod of_attr {
    use super::*;
    fn traits(this: Attr) -> impl Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    const _: Attr = Attr::UNIT;
    fn new(kind: AttrKind) -> Attr { Attr::new(kind) }
    fn kind(this: Attr) -> &'static AttrKind { Attr::kind(this) }
    fn int(value: i128, ty: Type) -> Attr { Attr::int(value, ty) }
    fn bool(value: bool) -> Attr { Attr::bool(value) }
    fn float(value: f64, ty: Type) -> Attr { Attr::float(value, ty) }
    fn string(text: impl AsRef<[u8]>) -> Attr { Attr::string(text) }
    fn of_type(ty: Type) -> Attr { Attr::of_type(ty) }
    fn symbol(name: Name) -> Attr { Attr::symbol(name) }
    fn array(items: impl IntoIterator<Item = Attr>) -> Attr { Attr::array(items) }
    fn dictionary(attrs: Attrs) -> Attr { Attr::dictionary(attrs) }
    fn int_array(element: Type, values: Vec<i64>) -> Attr { Attr::int_array(element, values) }
    fn dialect(name: &str, body: &str) -> Attr { Attr::dialect(name, body) }
    fn as_int(this: Attr) -> Option<i128> { Attr::as_int(this) }
    fn as_str(this: Attr) -> Option<&'static str> { Attr::as_str(this) }
    fn as_type(this: Attr) -> Option<Type> { Attr::as_type(this) }
    fn as_symbol(this: Attr) -> Option<Name> { Attr::as_symbol(this) }
    fn as_array(this: Attr) -> Option<&'static [Attr]> { Attr::as_array(this) }
    fn as_dictionary(this: Attr) -> Option<&'static Attrs> { Attr::as_dictionary(this) }
    fn as_ints(this: Attr) -> Option<Vec<i64>> { Attr::as_ints(this) }
    fn body(this: Attr) -> Option<&'static str> { Attr::body(this) }
    fn flags(this: Attr) -> impl Iterator<Item = &'static str> { Attr::flags(this) }
}

mod of_attr_kind {
    use super::*;
    fn variants(this: AttrKind) {
        use firabi_ir::AttrKind as V;
        match this {
            V::Unit => {}
            V::Int { value, ty } => { let _: (i128, Type) = (value, ty); }
            V::Float { bits, ty } => { let _: (u128, Type) = (bits, ty); }
            V::String(a) => { let _: Box<[u8]> = a; }
            V::Type(a) => { let _: Type = a; }
            V::Symbol(a) => { let _: smallvec::SmallVec<[Name; 2]> = a; }
            V::Array(a) => { let _: Vec<Attr> = a; }
            V::Dictionary(a) => { let _: Attrs = a; }
            V::IntArray { element, values } => { let _: (Type, Vec<i64>) = (element, values); }
            V::Dense(a) => { let _: Dense = a; }
            V::TypeGuard { exact, ty } => { let _: (bool, Type) = (exact, ty); }
            V::DataLayout(a) => { let _: Vec<(Attr, Attr)> = a; }
            V::Dialect { name, body } => { let _: (Name, Option<Box<str>>) = (name, body); }
            _ => {}
        }
    }
    fn traits(this: AttrKind) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_attrs {
    use super::*;
    fn traits(this: Attrs) -> impl Clone + Debug + Default + Display + Eq + Extend<(Name, Attr)> + FromIterator<(Name, Attr)> + Hash + PartialEq + Send + Sync { this }
    fn is_empty(this: &Attrs) -> bool { Attrs::is_empty(this) }
    fn iter(this: &Attrs) -> impl Iterator<Item = (Name, Attr)> { Attrs::iter(this) }
    fn get(this: &Attrs, name: &str) -> Option<Attr> { Attrs::get(this, name) }
    fn has(this: &Attrs, name: &str) -> bool { Attrs::has(this, name) }
    fn set(this: &mut Attrs, name: impl Into<Name>, value: Attr) -> Option<Attr> { Attrs::set(this, name, value) }
    fn with(this: Attrs, name: impl Into<Name>, value: Attr) -> Attrs { Attrs::with(this, name, value) }
    fn remove(this: &mut Attrs, name: &str) -> Option<Attr> { Attrs::remove(this, name) }
    fn int(this: &Attrs, name: &str) -> Option<i128> { Attrs::int(this, name) }
    fn string(this: &Attrs, name: &str) -> Option<&'static str> { Attrs::string(this, name) }
    fn ty(this: &Attrs, name: &str) -> Option<Type> { Attrs::ty(this, name) }
    fn symbol(this: &Attrs, name: &str) -> Option<Name> { Attrs::symbol(this, name) }
    fn array(this: &Attrs, name: &str) -> &'static [Attr] { Attrs::array(this, name) }
    fn has_flag(this: &Attrs, name: &str, flag: &str) -> bool { Attrs::has_flag(this, name, flag) }
}

mod of_dense {
    use super::*;
    fn fields(this: &mut Dense) {
        let _: &mut Type = &mut this.ty;
        let _: &mut Box<[u8]> = &mut this.data;
    }
    fn literal() -> Dense { Dense { ty: any(), data: any() } }
    fn traits(this: Dense) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn element(this: &Dense) -> Type { Dense::element(this) }
    fn count(this: &Dense) -> u64 { Dense::count(this) }
    fn scalar(this: &Dense) -> Type { Dense::scalar(this) }
    fn scalar_bytes(this: &Dense) -> usize { Dense::scalar_bytes(this) }
    fn is_splat(this: &Dense) -> bool { Dense::is_splat(this) }
    fn scalars(this: &Dense) -> impl Iterator<Item = u128> + Clone { Dense::scalars(this) }
}

mod of_block {
    use super::*;
    fn traits(this: Block) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn index(this: Block) -> usize { Block::index(this) }
}

mod of_body {
    use super::*;
    fn traits(this: Body) -> impl Clone + Debug + Default + Send + Sync + std::ops::Index<OpId, Output = Op> + std::ops::IndexMut<OpId> { this }
    const _: Region = Body::ROOT;
    fn entry(this: &Body) -> Option<Block> { Body::entry(this) }
    fn value_count(this: &Body) -> usize { Body::value_count(this) }
    fn block_count(this: &Body) -> usize { Body::block_count(this) }
    fn new_region(this: &mut Body) -> Region { Body::new_region(this) }
    fn blocks(this: &Body, region: Region) -> &[Block] { Body::blocks(this, region) }
    fn blocks_mut(this: &mut Body, region: Region) -> &mut Vec<Block> { Body::blocks_mut(this, region) }
    fn new_block(this: &mut Body, argument_types: &[Type]) -> Block { Body::new_block(this, argument_types) }
    fn arguments(this: &Body, block: Block) -> &[Value] { Body::arguments(this, block) }
    fn insert_argument(this: &mut Body, block: Block, at: usize, ty: Type) -> Value { Body::insert_argument(this, block, at, ty) }
    fn remove_argument(this: &mut Body, block: Block, at: usize) -> Value { Body::remove_argument(this, block, at) }
    fn ops(this: &Body, block: Block) -> &[OpId] { Body::ops(this, block) }
    fn ops_mut(this: &mut Body, block: Block) -> &mut Vec<OpId> { Body::ops_mut(this, block) }
    fn terminator(this: &Body, block: Block) -> Option<&Op> { Body::terminator(this, block) }
    fn new_op(this: &mut Body, op: Op, result_types: &[Type]) -> OpId { Body::new_op(this, op, result_types) }
    fn set_results(this: &mut Body, op: OpId, types: &[Type]) { Body::set_results(this, op, types) }
    fn new_placeholder(this: &mut Body, ty: Type) -> Value { Body::new_placeholder(this, ty) }
    fn ty(this: &Body, value: Value) -> Type { Body::ty(this, value) }
    fn types(this: &Body, values: &[Value]) -> Vec<Type> { Body::types(this, values) }
    fn set_type(this: &mut Body, value: Value, ty: Type) { Body::set_type(this, value, ty) }
    fn definition(this: &Body, value: Value) -> Definition { Body::definition(this, value) }
    fn defining_op(this: &Body, value: Value) -> Option<&Op> { Body::defining_op(this, value) }
    fn constant_int(this: &Body, value: Value) -> Option<i128> { Body::constant_int(this, value) }
    fn replace_value(this: &mut Body, old: Value, new: Value) { Body::replace_value(this, old, new) }
    fn resolve(this: &Body, value: Value) -> Value { Body::resolve(this, value) }
    fn apply_replacements(this: &mut Body) { Body::apply_replacements(this) }
    fn walk(this: &Body, region: Region) -> Vec<OpId> { Body::walk(this, region) }
    fn use_counts(this: &Body) -> Vec<u32> { Body::use_counts(this) }
    fn import_region(this: &mut Body, source: &Body, region: Region, values: &mut rustc_hash::FxHashMap<Value, Value>) -> Region { Body::import_region(this, source, region, values) }
    fn rewrite(this: &mut Body, visit: impl FnMut(&mut Builder<'_>, OpId) -> Result<Rewrite>) -> Result<()> { Body::rewrite(this, visit) }
    fn rewrite_in(this: &mut Body, region: Region, visit: impl FnMut(&mut Builder<'_>, OpId) -> Result<Rewrite>) -> Result<()> { Body::rewrite_in(this, region, visit) }
    fn prepend<T>(this: &mut Body, block: Block, location: Location, build: impl FnOnce(&mut Builder<'_>) -> T) -> T { Body::prepend::<T>(this, block, location, build) }
}

mod of_definition {
    use super::*;
    fn variants(this: Definition) {
        use firabi_ir::Definition as V;
        match this {
            V::Placeholder => {}
            V::Result(a) => { let _: OpId = a; }
            V::Argument(a) => { let _: Block = a; }
        }
    }
    fn traits(this: Definition) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_op_id {
    use super::*;
    fn traits(this: OpId) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn index(this: OpId) -> usize { OpId::index(this) }
    fn traits_2(this: Body) -> impl std::ops::Index<OpId, Output = Op> { this }
    fn traits_3(this: Body) -> impl std::ops::IndexMut<OpId> { this }
}

mod of_region {
    use super::*;
    fn traits(this: Region) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn index(this: Region) -> usize { Region::index(this) }
}

mod of_value {
    use super::*;
    fn traits(this: Value) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn index(this: Value) -> usize { Value::index(this) }
}

mod of_builder {
    use super::*;
    fn fields<'a>(this: &mut Builder<'a>) {
        let _: &mut &'a mut Body = &mut this.body;
        let _: &mut Location = &mut this.location;
    }
    fn traits<'a>(this: Builder<'a>) -> impl Send + Sync { this }
    fn new<'a>(body: &'a mut Body, region: Region, block: Block, location: Location) -> Builder<'a> { Builder::new(body, region, block, location) }
    fn block<'a>(this: &Builder<'a>) -> Block { Builder::block(this) }
    fn region<'a>(this: &Builder<'a>) -> Region { Builder::region(this) }
    fn ty<'a>(this: &Builder<'a>, value: Value) -> Type { Builder::ty(this, value) }
    fn start<'a>(this: &mut Builder<'a>, block: Block) { Builder::start(this, block) }
    fn place<'a>(this: &mut Builder<'a>, op: OpId) { Builder::place(this, op) }
    fn push<'a>(this: &mut Builder<'a>, op: Op, result_types: &[Type]) -> OpId { Builder::push(this, op, result_types) }
    fn value<'a>(this: &mut Builder<'a>, op: Op, ty: Type) -> Value { Builder::value(this, op, ty) }
    fn op<'a>(this: &mut Builder<'a>, kind: OpKind, operands: &[Value], ty: Type) -> Value { Builder::op(this, kind, operands, ty) }
    fn replace<'a>(this: &mut Builder<'a>, op: OpId, values: &[Value]) -> Rewrite { Builder::replace(this, op, values) }
    fn nested<'a, E>(this: &mut Builder<'a>, argument_types: &[Type], build: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<(), E>) -> Result<Region, E> { Builder::nested::<E>(this, argument_types, build) }
    fn int<'a>(this: &mut Builder<'a>, value: i128, ty: Type) -> Value { Builder::int(this, value, ty) }
    fn float<'a>(this: &mut Builder<'a>, value: f64, ty: Type) -> Value { Builder::float(this, value, ty) }
    fn binary<'a>(this: &mut Builder<'a>, kind: OpKind, left: Value, right: Value) -> Value { Builder::binary(this, kind, left, right) }
    fn compare<'a>(this: &mut Builder<'a>, predicate: IntPredicate, left: Value, right: Value) -> Value { Builder::compare(this, predicate, left, right) }
    fn select<'a>(this: &mut Builder<'a>, condition: Value, yes: Value, no: Value) -> Value { Builder::select(this, condition, yes, no) }
    fn convert<'a>(this: &mut Builder<'a>, value: Value, ty: Type) -> Value { Builder::convert(this, value, ty) }
    fn alloca<'a>(this: &mut Builder<'a>, ty: Type) -> Value { Builder::alloca(this, ty) }
    fn load<'a>(this: &mut Builder<'a>, address: Value) -> Value { Builder::load(this, address) }
    fn store<'a>(this: &mut Builder<'a>, value: Value, address: Value) -> OpId { Builder::store(this, value, address) }
    fn copy_bytes<'a>(this: &mut Builder<'a>, to: Value, from: Value, size: Value) -> OpId { Builder::copy_bytes(this, to, from, size) }
    fn extract<'a>(this: &mut Builder<'a>, aggregate: Value, index: usize) -> Value { Builder::extract(this, aggregate, index) }
    fn aggregate<'a>(this: &mut Builder<'a>, members: &[Value], ty: Type) -> Value { Builder::aggregate(this, members, ty) }
    fn address_of<'a>(this: &mut Builder<'a>, symbol: Name, ty: Type) -> Value { Builder::address_of(this, symbol, ty) }
    fn call<'a>(this: &mut Builder<'a>, callee: Name, arguments: &[Value], result_types: &[Type]) -> OpId { Builder::call(this, callee, arguments, result_types) }
    fn ret<'a>(this: &mut Builder<'a>, values: &[Value]) -> OpId { Builder::ret(this, values) }
    fn branch<'a>(this: &mut Builder<'a>, to: Block, arguments: &[Value]) -> OpId { Builder::branch(this, to, arguments) }
    fn branch_if<'a>(this: &mut Builder<'a>, condition: Value, yes: Successor, no: Successor) -> OpId { Builder::branch_if(this, condition, yes, no) }
}

mod of_rewrite {
    use super::*;
    fn variants(this: Rewrite) {
        use firabi_ir::Rewrite as V;
        match this {
            V::Keep | V::Done => {}
        }
    }
    fn traits(this: Rewrite) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_flow {
    use super::*;
    fn traits(this: Flow) -> impl Send + Sync { this }
    fn new(body: &Body, region: Region) -> Flow { Flow::new(body, region) }
    fn reverse_postorder(body: &Body, region: Region) -> Vec<Block> { Flow::reverse_postorder(body, region) }
    fn order(this: &Flow) -> &[Block] { Flow::order(this) }
    fn is_reachable(this: &Flow, block: Block) -> bool { Flow::is_reachable(this, block) }
    fn dominates(this: &Flow, earlier: Block, later: Block) -> bool { Flow::dominates(this, earlier, later) }
}

mod of_attributions {
    use super::*;
    fn fields(this: &mut Attributions) {
        let _: &mut Vec<Attrs> = &mut this.workgroup;
        let _: &mut Vec<Attrs> = &mut this.private;
    }
    fn literal() -> Attributions { Attributions { workgroup: any(), private: any() } }
    fn traits(this: Attributions) -> impl Clone + Debug + Default + Eq + PartialEq + Send + Sync { this }
}

mod of_function {
    use super::*;
    fn fields(this: &mut Function) {
        let _: &mut FunctionKind = &mut this.kind;
        let _: &mut Name = &mut this.name;
        let _: &mut Visibility = &mut this.visibility;
        let _: &mut Attrs = &mut this.attrs;
        let _: &mut Body = &mut this.body;
        let _: &mut Location = &mut this.location;
    }
    fn traits(this: Function) -> impl Clone + Debug + Send + Sync { this }
    fn declaration(name: Name, inputs: Vec<Type>, results: Vec<Type>) -> Function { Function::declaration(name, inputs, results) }
    fn define<E>(name: Name, inputs: Vec<Type>, results: Vec<Type>, build: impl FnOnce(&mut Builder<'_>, &[Value]) -> std::result::Result<(), E>) -> std::result::Result<Function, E> { Function::define::<E>(name, inputs, results, build) }
    fn is_declaration(this: &Function) -> bool { Function::is_declaration(this) }
    fn is_kernel(this: &Function) -> bool { Function::is_kernel(this) }
    fn linkage(this: &Function) -> &'static str { Function::linkage(this) }
    fn ty(this: &Function) -> Type { Function::ty(this) }
    fn inputs(this: &Function) -> &'static [Type] { Function::inputs(this) }
    fn results(this: &Function) -> &'static [Type] { Function::results(this) }
    fn set_type(this: &mut Function, inputs: Vec<Type>, results: Vec<Type>) { Function::set_type(this, inputs, results) }
    fn arguments(this: &Function) -> &[Value] { Function::arguments(this) }
    fn attributions(this: &Function) -> &[Value] { Function::attributions(this) }
    fn insert_argument(this: &mut Function, at: usize, ty: Type, attrs: Attrs) { Function::insert_argument(this, at, ty, attrs) }
    fn erase_argument(this: &mut Function, at: usize) -> Attrs { Function::erase_argument(this, at) }
    fn insert_result(this: &mut Function, at: usize, ty: Type, attrs: Attrs) { Function::insert_result(this, at, ty, attrs) }
    fn erase_result(this: &mut Function, at: usize) -> Attrs { Function::erase_result(this, at) }
    fn argument_attrs(this: &Function) -> &[Attrs] { Function::argument_attrs(this) }
    fn argument_attrs_mut(this: &mut Function) -> &mut [Attrs] { Function::argument_attrs_mut(this) }
    fn result_attrs(this: &Function) -> &[Attrs] { Function::result_attrs(this) }
    fn result_attrs_mut(this: &mut Function) -> &mut [Attrs] { Function::result_attrs_mut(this) }
}

mod of_function_kind {
    use super::*;
    fn variants(this: FunctionKind) {
        use firabi_ir::FunctionKind as V;
        match this {
            V::Func => {}
            V::Gpu(a) => { let _: Attributions = a; }
            _ => {}
        }
    }
    fn traits(this: FunctionKind) -> impl Clone + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_visibility {
    use super::*;
    fn variants(this: Visibility) {
        use firabi_ir::Visibility as V;
        match this {
            V::Public | V::Private | V::Nested => {}
        }
    }
    fn traits(this: Visibility) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync { this }
}

mod of_name {
    use super::*;
    fn traits(this: Name) -> impl Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    fn new(text: &str) -> Name { Name::new(text) }
    fn as_str(this: Name) -> &'static str { Name::as_str(this) }
    fn traits_2<'r>(this: Name) -> impl From<&'r str> { this }
}

mod of_diagnostic {
    use super::*;
    fn fields(this: &mut Diagnostic) {
        let _: &mut String = &mut this.message;
        let _: &mut Location = &mut this.location;
    }
    fn traits(this: Diagnostic) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error { this }
}

mod of_location {
    use super::*;
    fn fields(this: &mut Location) {
        let _: &mut Option<Origin> = &mut this.origin;
    }
    fn traits(this: Location) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync { this }
    fn in_source(file: impl AsRef<[u8]>, line: u32, column: u32) -> Location { Location::in_source(file, line, column) }
    fn offset(this: Location) -> Option<usize> { Location::offset(this) }
    fn source(this: Location) -> Option<SourcePosition> { Location::source(this) }
    fn error(this: Location, message: impl Into<String>) -> Diagnostic { Location::error(this, message) }
}

mod of_origin {
    use super::*;
    fn traits(this: Origin) -> impl Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    fn new(kind: OriginKind) -> Origin { Origin::new(kind) }
    fn kind(this: Origin) -> &'static OriginKind { Origin::kind(this) }
    fn position(this: Origin) -> Option<SourcePosition> { Origin::position(this) }
}

mod of_origin_kind {
    use super::*;
    fn variants(this: OriginKind) {
        use firabi_ir::OriginKind as V;
        match this {
            V::Unknown => {}
            V::File { file, line, column } => { let _: (Attr, u32, u32) = (file, line, column); }
            V::CallSite { callee, caller } => { let _: (Origin, Origin) = (callee, caller); }
            V::Fused { metadata, parts } => { let _: (Option<Attr>, Vec<Origin>) = (metadata, parts); }
            V::Named { name, inner } => { let _: (Attr, Option<Origin>) = (name, inner); }
            _ => {}
        }
    }
    fn traits(this: OriginKind) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod top_level {
    use super::*;
    fn result_alias<T, E>(this: Result<T, E>) -> std::result::Result<T, E> { this }
    fn parse(text: &[u8]) -> Result<Module> { super::parse(text) }
    fn parse_type(text: &[u8]) -> Result<Type> { super::parse_type(text) }
    fn print(module: &Module) -> String { super::print(module) }
    fn print_item(item: &Item) -> String { super::print_item(item) }
    fn verify(module: &Module) -> Result<()> { super::verify(module) }
}

mod of_source_position {
    use super::*;
    fn fields(this: &mut SourcePosition) {
        let _: &mut &'static [u8] = &mut this.file;
        let _: &mut u32 = &mut this.line;
        let _: &mut u32 = &mut this.column;
    }
    fn literal() -> SourcePosition { SourcePosition { file: any(), line: any(), column: any() } }
    fn traits(this: SourcePosition) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_global {
    use super::*;
    fn fields(this: &mut Global) {
        let _: &mut Name = &mut this.name;
        let _: &mut Type = &mut this.ty;
        let _: &mut Attrs = &mut this.attrs;
        let _: &mut Body = &mut this.body;
        let _: &mut Location = &mut this.location;
    }
    fn traits(this: Global) -> impl Clone + Debug + Send + Sync { this }
    fn declaration(name: Name, ty: Type) -> Global { Global::declaration(name, ty) }
    fn is_declaration(this: &Global) -> bool { Global::is_declaration(this) }
    fn linkage(this: &Global) -> &'static str { Global::linkage(this) }
}

mod of_item {
    use super::*;
    fn variants(this: Item) {
        use firabi_ir::Item as V;
        match this {
            V::Function(a) => { let _: Function = a; }
            V::Global(a) => { let _: Global = a; }
            V::Symbol(a) => { let _: SymbolOp = a; }
            V::GpuModule(a) => { let _: Module = a; }
            _ => {}
        }
    }
    fn traits(this: Item) -> impl Clone + Debug + Send + Sync { this }
    fn name(this: &Item) -> Option<Name> { Item::name(this) }
    fn location(this: &Item) -> Location { Item::location(this) }
    fn code_mut(this: &mut Item) -> Option<(&mut Body, &[Region])> { Item::code_mut(this) }
}

mod of_module {
    use super::*;
    fn fields(this: &mut Module) {
        let _: &mut Option<Name> = &mut this.name;
        let _: &mut Attrs = &mut this.attrs;
        let _: &mut Vec<Item> = &mut this.items;
        let _: &mut Location = &mut this.location;
    }
    fn traits(this: Module) -> impl Clone + Debug + Default + Send + Sync { this }
    fn function<'s>(this: &'s Module, name: &str) -> Option<&'s Function> { Module::function(this, name) }
    fn function_mut<'s>(this: &'s mut Module, name: &str) -> Option<&'s mut Function> { Module::function_mut(this, name) }
    fn functions(this: &Module) -> impl Iterator<Item = &Function> { Module::functions(this) }
    fn functions_mut(this: &mut Module) -> impl Iterator<Item = &mut Function> { Module::functions_mut(this) }
    fn globals(this: &Module) -> impl Iterator<Item = &Global> { Module::globals(this) }
    fn gpu_modules(this: &Module) -> impl Iterator<Item = &Module> { Module::gpu_modules(this) }
    fn symbol_ops(this: &Module) -> impl Iterator<Item = &SymbolOp> { Module::symbol_ops(this) }
    fn has_run(this: &Module, pass: &str) -> bool { Module::has_run(this, pass) }
}

mod of_symbol_op {
    use super::*;
    fn fields(this: &mut SymbolOp) {
        let _: &mut Name = &mut this.name;
        let _: &mut Op = &mut this.op;
        let _: &mut Body = &mut this.body;
    }
    fn traits(this: SymbolOp) -> impl Clone + Debug + Send + Sync { this }
}

mod of_op {
    use super::*;
    fn fields(this: &mut Op) {
        let _: &mut OpKind = &mut this.kind;
        let _: &mut smallvec::SmallVec<[Value; 4]> = &mut this.operands;
        let _: &mut smallvec::SmallVec<[Value; 2]> = &mut this.results;
        let _: &mut Vec<Successor> = &mut this.successors;
        let _: &mut smallvec::SmallVec<[Region; 2]> = &mut this.regions;
        let _: &mut Attrs = &mut this.attrs;
        let _: &mut Location = &mut this.location;
    }
    fn traits(this: Op) -> impl Clone + Debug + Send + Sync { this }
    fn new(kind: OpKind, operands: &[Value]) -> Op { Op::new(kind, operands) }
    fn grouped(kind: OpKind, groups: &[&[Value]]) -> Op { Op::grouped(kind, groups) }
    fn set_groups<G: AsRef<[Value]>>(this: &mut Op, groups: &[G]) { Op::set_groups::<G>(this, groups) }
    fn with(this: Op, name: &str, value: Attr) -> Op { Op::with(this, name, value) }
    fn group(this: &Op, index: usize) -> &[Value] { Op::group(this, index) }
    fn optional(this: &Op, index: usize) -> Option<Value> { Op::optional(this, index) }
    fn result(this: &Op) -> Value { Op::result(this) }
    fn uses(this: &Op) -> impl Iterator<Item = Value> { Op::uses(this) }
    fn uses_mut(this: &mut Op) -> impl Iterator<Item = &mut Value> { Op::uses_mut(this) }
    fn callee(this: &Op) -> Option<Name> { Op::callee(this) }
    fn call_arguments(this: &Op) -> &[Value] { Op::call_arguments(this) }
    fn set_call_arguments(this: &mut Op, arguments: &[Value]) { Op::set_call_arguments(this, arguments) }
    fn argument_attrs(this: &Op) -> Vec<Attrs> { Op::argument_attrs(this) }
    fn result_attrs(this: &Op) -> Vec<Attrs> { Op::result_attrs(this) }
    fn set_argument_attrs(this: &mut Op, list: Vec<Attrs>) { Op::set_argument_attrs(this, list) }
    fn set_result_attrs(this: &mut Op, list: Vec<Attrs>) { Op::set_result_attrs(this, list) }
}

mod of_successor {
    use super::*;
    fn fields(this: &mut Successor) {
        let _: &mut Block = &mut this.block;
        let _: &mut Vec<Value> = &mut this.arguments;
    }
    fn literal() -> Successor { Successor { block: any(), arguments: any() } }
    fn traits(this: Successor) -> impl Clone + Debug + Send + Sync { this }
    fn new(block: Block, arguments: &[Value]) -> Successor { Successor::new(block, arguments) }
}

mod of_effects {
    use super::*;
    fn variants(this: Effects) {
        use firabi_ir::Effects as V;
        match this {
            V::Pure | V::Marks | V::Allocates | V::Reads | V::Writes | V::Unknown | V::Terminates
            | V::Symbol => {}
            _ => {}
        }
    }
    fn traits(this: Effects) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_float_predicate {
    use super::*;
    fn variants(this: FloatPredicate) {
        use firabi_ir::FloatPredicate as V;
        match this {
            V::False | V::Oeq | V::Ogt | V::Oge | V::Olt | V::Ole | V::One | V::Ord | V::Ueq | V::Ugt | V::Uge
            | V::Ult | V::Ule | V::Une | V::Uno | V::True => {}
        }
    }
    fn traits(this: FloatPredicate) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
    fn of(op: &Op) -> Option<FloatPredicate> { FloatPredicate::of(op) }
}

mod of_int_predicate {
    use super::*;
    fn variants(this: IntPredicate) {
        use firabi_ir::IntPredicate as V;
        match this {
            V::Eq | V::Ne | V::Slt | V::Sle | V::Sgt | V::Sge | V::Ult | V::Ule | V::Ugt | V::Uge => {}
        }
    }
    fn traits(this: IntPredicate) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync { this }
    fn of(op: &Op) -> Option<IntPredicate> { IntPredicate::of(op) }
}

mod of_op_kind {
    use super::*;
    fn variants(this: OpKind) {
        use firabi_ir::OpKind as V;
        match this {
            V::Module | V::GpuModule | V::Func | V::GpuFunc | V::Global | V::TypeInfo | V::DispatchEntry
            | V::Component | V::End | V::Local | V::DeclareReduction | V::Yield | V::HasValue | V::Alloca
            | V::AllocMem | V::FreeMem | V::Declare | V::DummyScope | V::UseStatement | V::AddressOf
            | V::TypeDesc | V::Load | V::Store | V::Copy | V::SaveResult | V::CharConvert | V::Prefetch
            | V::ArrayCoor | V::CoordinateOf | V::FieldIndex | V::LenParamIndex | V::Undefined | V::ZeroBits
            | V::Absent | V::IsPresent | V::StringLit | V::Convert | V::VolatileCast | V::NoReassoc
            | V::ExtractValue | V::InsertValue | V::InsertOnRange | V::Shape | V::ShapeShift | V::Shift
            | V::Slice | V::AssumedSizeExtent | V::IsAssumedSizeExtent | V::Embox | V::Rebox
            | V::ReboxAssumedRank | V::BoxAddr | V::BoxDims | V::BoxElementSize | V::BoxTypeCode
            | V::BoxTypeDesc | V::BoxRank | V::BoxIsAlloc | V::BoxIsArray | V::BoxIsPointer | V::BoxOffset
            | V::BoxTotalElements | V::IsAssumedSize | V::IsContiguousBox | V::PackArray | V::UnpackArray
            | V::EmboxChar | V::UnboxChar | V::BoxCharLen | V::EmboxProc | V::Call | V::Dispatch | V::Return
            | V::DoLoop | V::IterateWhile | V::If | V::Result | V::DoConcurrent | V::DoConcurrentLoop
            | V::ExecuteRegion | V::ScfYield | V::Branch | V::CondBranch | V::Switch | V::SelectRank
            | V::SelectCase | V::SelectType | V::Unreachable | V::Constant | V::AddI | V::SubI | V::MulI
            | V::ShlI | V::DivSI | V::DivUI | V::ShrSI | V::ShrUI | V::RemSI | V::RemUI | V::AndI | V::OrI
            | V::XorI | V::MaxSI | V::MinSI | V::MaxUI | V::MinUI | V::CmpI | V::Select | V::AbsI
            | V::CountLeadingZeros | V::CountTrailingZeros | V::CountOnes | V::IPowI | V::ExtSI | V::ExtUI
            | V::TruncI | V::IndexCast | V::IndexCastUI | V::ExtF | V::TruncF | V::SIToFP | V::UIToFP
            | V::FPToSI | V::FPToUI | V::Bitcast | V::AddF | V::SubF | V::MulF | V::DivF | V::RemF | V::NegF
            | V::MaxNumF | V::MinNumF | V::MaximumF | V::MinimumF | V::CmpF | V::AbsF | V::CopySign | V::Fma
            | V::Floor | V::Ceil | V::Trunc | V::Round | V::RoundEven | V::Sqrt | V::Exp | V::Exp2 | V::Log
            | V::Log2 | V::Log10 | V::Sin | V::Cos | V::Tan | V::Asin | V::Acos | V::Atan | V::Atan2 | V::Sinh
            | V::Cosh | V::Tanh | V::Asinh | V::Acosh | V::Atanh | V::Erf | V::Erfc | V::PowF | V::FPowI
            | V::AddC | V::SubC | V::MulC | V::DivC | V::NegC | V::CmpC | V::ComplexCreate | V::ComplexRe
            | V::ComplexIm | V::ComplexAbs | V::ComplexAdd | V::ComplexSub | V::ComplexMul | V::ComplexDiv
            | V::ComplexNeg | V::ComplexConj | V::ComplexSqrt | V::ComplexExp | V::ComplexLog | V::ComplexSin
            | V::ComplexCos | V::ComplexTan | V::ComplexTanh | V::ComplexPow | V::ComplexPowI | V::MemCpy
            | V::MemMove | V::MemSet | V::StackSave | V::StackRestore | V::LifetimeStart | V::LifetimeEnd
            | V::IsFpClass | V::LlvmRound | V::GpuReturn | V::GpuLaunchFunc | V::GpuLaunch | V::GpuTerminator
            | V::GpuAlloc | V::GpuDealloc | V::GpuMemCpy | V::GpuDynamicShared | V::GpuBarrier
            | V::GpuThreadId | V::GpuBlockId | V::GpuBlockDim | V::GpuGridDim | V::MemRefLoad | V::MemRefStore
            | V::MemRefAlloca | V::MemRefAlloc | V::MemRefDealloc | V::MemRefCast | V::MemRefDim
            | V::MemRefView | V::AtomicRmw | V::NvvmBarrier | V::NvvmWarpBarrier | V::NvvmFence
            | V::NvvmThreadX | V::NvvmThreadY | V::NvvmThreadZ | V::NvvmBlockX | V::NvvmBlockY | V::NvvmBlockZ
            | V::NvvmBlockDimX | V::NvvmBlockDimY | V::NvvmBlockDimZ | V::NvvmGridDimX | V::NvvmGridDimY
            | V::NvvmGridDimZ | V::CufAlloc | V::CufSharedMemory | V::CufFree | V::CufDataTransfer
            | V::CufKernelLaunch => {}
            _ => {}
        }
    }
    fn traits(this: OpKind) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn name(this: OpKind) -> &'static str { OpKind::name(this) }
    fn effects(this: OpKind) -> Effects { OpKind::effects(this) }
    fn is_terminator(this: OpKind) -> bool { OpKind::is_terminator(this) }
    fn is_return(this: OpKind) -> bool { OpKind::is_return(this) }
}

mod of_records {
    use super::*;
    fn traits(this: Records) -> impl Clone + Debug + Default + Send + Sync { this }
    fn of(module: &Module) -> Records { Records::of(module) }
    fn parse_type(this: &mut Records, text: &[u8]) -> Result<Type> { Records::parse_type(this, text) }
    fn parse_attr(this: &mut Records, text: &[u8]) -> Result<Attr> { Records::parse_attr(this, text) }
}

mod of_stream_parser {
    use super::*;
    fn traits(this: StreamParser) -> impl Default + Send + Sync { this }
    fn advance(this: &mut StreamParser, text: &[u8]) { StreamParser::advance(this, text) }
    fn finish(this: StreamParser, text: &[u8]) -> Result<Module> { StreamParser::finish(this, text) }
}

mod of_float_kind {
    use super::*;
    fn variants(this: FloatKind) {
        use firabi_ir::FloatKind as V;
        match this {
            V::F16 | V::BF16 | V::F32 | V::F64 | V::F80 | V::F128 => {}
            _ => {}
        }
    }
    fn traits(this: FloatKind) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    const _: [FloatKind; 6] = FloatKind::ALL;
    fn bits(this: FloatKind) -> u32 { FloatKind::bits(this) }
    fn name(this: FloatKind) -> &'static str { FloatKind::name(this) }
    fn fortran_kind(this: FloatKind) -> u8 { FloatKind::fortran_kind(this) }
}

mod of_pointer_kind {
    use super::*;
    fn variants(this: PointerKind) {
        use firabi_ir::PointerKind as V;
        match this {
            V::Ref | V::Ptr | V::Heap | V::Llvm => {}
            _ => {}
        }
    }
    fn traits(this: PointerKind) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_record {
    use super::*;
    fn traits(this: Record) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn name(this: Record) -> Name { Record::name(this) }
    fn fields(this: Record) -> &'static [(Name, Type)] { Record::fields(this) }
    fn len_parameters(this: Record) -> &'static [(Name, Type)] { Record::len_parameters(this) }
    fn is_packed(this: Record) -> bool { Record::is_packed(this) }
    fn field_index(this: Record, name: &str) -> Option<usize> { Record::field_index(this, name) }
    fn is_c_pointer(this: Record) -> bool { Record::is_c_pointer(this) }
}

mod of_signedness {
    use super::*;
    fn variants(this: Signedness) {
        use firabi_ir::Signedness as V;
        match this {
            V::Signless | V::Signed | V::Unsigned => {}
        }
    }
    fn traits(this: Signedness) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_type {
    use super::*;
    fn traits(this: Type) -> impl Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    const _: Type = Type::I1;
    const _: Type = Type::I8;
    const _: Type = Type::I16;
    const _: Type = Type::I32;
    const _: Type = Type::I64;
    const _: Type = Type::INDEX;
    const _: Type = Type::F32;
    const _: Type = Type::F64;
    const _: Type = Type::NONE;
    const _: Type = Type::POINTER;
    fn new(kind: TypeKind) -> Type { Type::new(kind) }
    fn kind(this: Type) -> &'static TypeKind { Type::kind(this) }
    fn int(bits: u32) -> Type { Type::int(bits) }
    fn float(kind: FloatKind) -> Type { Type::float(kind) }
    fn function(inputs: Vec<Type>, results: Vec<Type>) -> Type { Type::function(inputs, results) }
    fn tuple(members: Vec<Type>) -> Type { Type::tuple(members) }
    fn new_record(name: &str, fields: &[(&str, Type)]) -> Type { Type::new_record(name, fields) }
    fn array(element: Type, extent: Option<u64>) -> Type { Type::array(element, extent) }
    fn pointer(kind: PointerKind, pointee: Type) -> Type { Type::pointer(kind, pointee) }
    fn reference(this: Type) -> Type { Type::reference(this) }
    fn boxed(this: Type) -> Type { Type::boxed(this) }
    fn int_bits(this: Type) -> Option<u32> { Type::int_bits(this) }
    fn is_unsigned(this: Type) -> bool { Type::is_unsigned(this) }
    fn float_kind(this: Type) -> Option<FloatKind> { Type::float_kind(this) }
    fn complex_part(this: Type) -> Option<Type> { Type::complex_part(this) }
    fn pointee(this: Type) -> Option<Type> { Type::pointee(this) }
    fn memref(this: Type) -> Option<(&'static [Option<u64>], Type)> { Type::memref(this) }
    fn record(this: Type) -> Option<Record> { Type::record(this) }
    fn signature(this: Type) -> Option<(&'static [Type], &'static [Type])> { Type::signature(this) }
    fn is_address(this: Type) -> bool { Type::is_address(this) }
    fn is_number(this: Type) -> bool { Type::is_number(this) }
    fn is_box(this: Type) -> bool { Type::is_box(this) }
    fn is_polymorphic(this: Type) -> bool { Type::is_polymorphic(this) }
    fn is_volatile(this: Type) -> bool { Type::is_volatile(this) }
    fn entity(this: Type) -> Type { Type::entity(this) }
    fn element(this: Type) -> Type { Type::element(this) }
    fn extents(this: Type) -> &'static [Option<u64>] { Type::extents(this) }
    fn rank(this: Type) -> Option<usize> { Type::rank(this) }
    fn has_dynamic_size(this: Type) -> bool { Type::has_dynamic_size(this) }
    fn member(this: Type, index: usize) -> Option<Type> { Type::member(this, index) }
}

mod of_type_kind {
    use super::*;
    fn variants(this: TypeKind) {
        use firabi_ir::TypeKind as V;
        match this {
            V::Index | V::None | V::Field | V::Len | V::DummyScope => {}
            V::Int { bits, sign } => { let _: (u32, Signedness) = (bits, sign); }
            V::Float(a) => { let _: FloatKind = a; }
            V::Complex(a) => { let _: Type = a; }
            V::Logical { kind } => { let _: u8 = kind; }
            V::Char { kind, len } => { let _: (u8, Option<u64>) = (kind, len); }
            V::Pointer { kind, pointee, volatile } => { let _: (PointerKind, Type, bool) = (kind, pointee, volatile); }
            V::OpaquePointer { address_space } => { let _: u32 = address_space; }
            V::Box { inner, polymorphic, volatile } => { let _: (Type, bool, bool) = (inner, polymorphic, volatile); }
            V::BoxChar { kind } => { let _: u8 = kind; }
            V::BoxProc(a) => { let _: Type = a; }
            V::Array { extents, element } => { let _: (Vec<Option<u64>>, Type) = (extents, element); }
            V::Record(a) => { let _: Record = a; }
            V::Tuple(a) => { let _: Vec<Type> = a; }
            V::Function { inputs, results } => { let _: (Vec<Type>, Vec<Type>) = (inputs, results); }
            V::Vector { len, element } => { let _: (u64, Type) = (len, element); }
            V::Tensor { extents, element } => { let _: (Vec<u64>, Type) = (extents, element); }
            V::MemRef { extents, element, space } => { let _: (Vec<Option<u64>>, Type, Option<Attr>) = (extents, element, space); }
            V::Shape(a) => { let _: u32 = a; }
            V::ShapeShift(a) => { let _: u32 = a; }
            V::Shift(a) => { let _: u32 = a; }
            V::Slice(a) => { let _: u32 = a; }
            V::TypeDesc(a) => { let _: Type = a; }
            V::Other(a) => { let _: Box<str> = a; }
            _ => {}
        }
    }
    fn traits(this: TypeKind) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}
