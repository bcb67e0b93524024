//! Describes Fortran's types in DWARF.

use firabi_abi::DescriptorField;
use firabi_ir::view::{self, View};
use firabi_ir::{Module, Name, PointerKind, Record, SymbolOp, Type, TypeKind};
use firabi_passes::names;
use rustc_hash::FxHashMap;

use super::Describer;
use super::text::{Node, field, list, quoted};

/// A number that a type depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Constant(i64),
    /// A nameless variable holds it.
    Variable(Node),
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(f),
            Self::Variable(node) => node.fmt(f),
        }
    }
}

/// What a declaration adds to a FIR type. The lists may be shorter than the rank.
#[derive(Clone, Default)]
pub struct Bounds {
    pub lower: Vec<Bound>,
    pub extents: Vec<Bound>,
    /// The bytes in a string.
    pub length: Option<Bound>,
}

pub struct Records<'a> {
    definitions: FxHashMap<Record, &'a SymbolOp>,
    nodes: FxHashMap<Record, Node>,
    /// Members are described last, since a type can refer to itself.
    unfinished: Vec<(Type, Record)>,
    fragile: FxHashMap<Record, bool>,
}

impl<'a> Records<'a> {
    pub fn new(module: &'a Module) -> Self {
        let defined = |info: &'a SymbolOp| Some((view::TypeInfo::of(&info.op)?.ty.record()?, info));
        let definitions = module.symbol_ops().filter_map(defined).collect();
        let (nodes, unfinished, fragile) = Default::default();
        Self { definitions, nodes, unfinished, fragile }
    }
}

/// The DWARF operations that load the base address. The object that the debugger has is the
/// descriptor.
const BASE_ADDRESS: &str = "DW_OP_push_object_address, DW_OP_deref";

/// Whether this is the descriptor of an array of strings, whose length is stored only in the
/// descriptor.
pub fn has_described_length(ty: Type) -> bool {
    let is_open = matches!(ty.entity().element().kind(), TypeKind::Char { len: None, .. });
    ty.is_box() && ty.rank() != Some(0) && is_open
}

fn word_at(field: DescriptorField) -> String {
    let offset = field.offset;
    format!("!DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, {offset}, DW_OP_deref)")
}

impl Describer<'_> {
    /// The type of what is stored as a `ty`; `None` if Fortran has no such thing.
    pub fn type_of(&mut self, ty: Type, bounds: &Bounds) -> Option<Node> {
        let text = match *ty.kind() {
            TypeKind::Record(record) => return Some(self.record(ty, record)),
            TypeKind::Box { inner, .. } => self.behind_descriptor(inner, bounds)?,
            TypeKind::Array { element, .. } => self.explicit_array(ty, element, bounds)?,
            TypeKind::Char { len, .. } => {
                let length = len.and_then(|_| self.layouts.of(ty).ok());
                string(length.map(|it| Bound::Constant(it.size as i64)).or(bounds.length)?)
            }
            _ if ty.is_address() => self.pointer(None),
            _ => self.number_type(ty)?,
        };
        Some(self.nodes.shared(text))
    }

    /// Whether the type, or a part of it, has its data behind a descriptor. gdb may abort on such a
    /// variable unless it is in memory.
    pub fn is_fragile(&mut self, ty: Type) -> bool {
        match *ty.kind() {
            TypeKind::Box { inner, .. } => {
                matches!(inner.entity().kind(), TypeKind::Array { .. } | TypeKind::Char { .. })
            }
            TypeKind::Array { element, .. } => self.is_fragile(element),
            TypeKind::Record(record) => {
                self.records.fragile.get(&record).copied().unwrap_or_else(|| {
                    self.records.fragile.insert(record, false);
                    let mut fields = record.fields().iter();
                    let is_fragile = firabi_ir::recurse(|| fields.any(|it| self.is_fragile(it.1)));
                    self.records.fragile.insert(record, is_fragile);
                    is_fragile
                })
            }
            _ => false,
        }
    }

    fn bits(&self, ty: Type) -> Option<u64> {
        self.layouts.of(ty).ok()?.size.checked_mul(8)
    }

    fn number_type(&self, ty: Type) -> Option<String> {
        let bits = self.bits(ty)?;
        let real_kind = |part: Type| part.float_kind().map(|kind| u64::from(kind.fortran_kind()));
        let (name, kind, encoding) = match *ty.kind() {
            TypeKind::Int { .. } if ty.is_unsigned() => ("unsigned", bits / 8, "unsigned"),
            TypeKind::Int { .. } | TypeKind::Index => ("integer", bits / 8, "signed"),
            TypeKind::Logical { .. } => ("logical", bits / 8, "boolean"),
            TypeKind::Complex(part) => ("complex", real_kind(part)?, "complex_float"),
            _ => ("real", real_kind(ty)?, "float"),
        };
        Some(format!(
            "!DIBasicType(name: \"{name}(kind={kind})\", size: {bits}, encoding: DW_ATE_{encoding})"
        ))
    }

    fn pointer(&self, target: Option<Node>) -> String {
        format!(
            "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: {}, size: {})",
            target.map_or("null".to_owned(), |node| node.to_string()),
            self.layouts.target().pointer_bits(),
        )
    }

    fn explicit_array(&mut self, ty: Type, element: Type, bounds: &Bounds) -> Option<String> {
        let dimensions = ty.extents().iter().enumerate().map(|(at, extent)| {
            let fixed = extent.and_then(|extent| extent.try_into().ok()).map(Bound::Constant);
            format!(
                "!DISubrange(lowerBound: {}{})",
                bounds.lower.get(at).unwrap_or(&Bound::Constant(1)),
                field("count", fixed.or(bounds.extents.get(at).copied())),
            )
        });
        Some(format!(
            "!DICompositeType(tag: DW_TAG_array_type, baseType: {}, elements: {}{})",
            self.type_of(element, bounds)?,
            list(dimensions),
            field("size", self.bits(ty)),
        ))
    }

    fn behind_descriptor(&mut self, inner: Type, bounds: &Bounds) -> Option<String> {
        let entity = inner.entity();
        match *entity.kind() {
            TypeKind::Array { element, .. } if element != Type::NONE => {
                self.described_array(inner, element, bounds)
            }
            // DWARF needs the address of the length. If the string has no storage, this gives the
            // address of the null base address instead, which reads as zero.
            TypeKind::Char { .. } => Some(format!(
                "!DIStringType(stringLengthExpression: !DIExpression(DW_OP_push_object_address, \
                 {BASE_ADDRESS}, DW_OP_lit0, DW_OP_ne, DW_OP_constu, {}, DW_OP_mul, DW_OP_plus), \
                 stringLocationExpression: !DIExpression({BASE_ADDRESS}))",
                self.layouts.descriptor().elem_len.offset,
            )),
            _ => {
                let target = self.type_of(entity, bounds);
                Some(self.pointer(target))
            }
        }
    }

    fn described_array(&mut self, inner: Type, element: Type, bounds: &Bounds) -> Option<String> {
        let layout = self.layouts.descriptor();
        // Only the descriptor has such a length, and a debugger would look for it in the element. So
        // the characters become one more dimension.
        let lacks_length =
            matches!(element.kind(), TypeKind::Char { len: None, .. }) && bounds.length.is_none();
        let characters = lacks_length.then(|| {
            format!("!DISubrange(lowerBound: 1, count: {}, stride: 1)", word_at(layout.elem_len))
        });
        let element = match lacks_length {
            true => self.nodes.shared(string(Bound::Constant(1))),
            false => self.type_of(element, bounds)?,
        };
        // Other arrays have the bounds of their declaration, whatever the descriptor says.
        let status = match inner.kind() {
            TypeKind::Pointer { kind: PointerKind::Heap, .. } => Some("allocated"),
            TypeKind::Pointer { kind: PointerKind::Ptr, .. } => Some("associated"),
            _ => None,
        };
        let dimension = |at: u32| {
            let declared = bounds.lower.get(at as usize).map(Bound::to_string);
            let stored = status.map(|_| word_at(layout.lower_bound(at)));
            format!(
                "!DISubrange(lowerBound: {}, count: {}, stride: {})",
                declared.or(stored).unwrap_or_else(|| "1".into()),
                word_at(layout.extent(at)),
                word_at(layout.stride(at)),
            )
        };
        let dimensions = match inner.rank() {
            Some(rank) => list(characters.into_iter().chain((0..rank as u32).map(dimension))),
            None => self.assumed_rank(status.is_some()),
        };
        let test = format!("!DIExpression({BASE_ADDRESS}, DW_OP_lit0, DW_OP_ne)");
        Some(format!(
            "!DICompositeType(tag: DW_TAG_array_type, baseType: {element}, elements: {dimensions}, \
             dataLocation: !DIExpression({BASE_ADDRESS}){})",
            status.map(|status| field(status, Some(test))).unwrap_or_default(),
        ))
    }

    /// One generic subrange for all dimensions, then the rank. The debugger pushes the dimension's
    /// number.
    fn assumed_rank(&self, keeps_lower_bounds: bool) -> String {
        let layout = self.layouts.descriptor();
        let word = |first: DescriptorField| {
            format!(
                "!DIExpression(DW_OP_push_object_address, DW_OP_over, DW_OP_constu, {}, DW_OP_mul, \
                 DW_OP_plus_uconst, {}, DW_OP_plus, DW_OP_deref)",
                layout.dimension_size, first.offset,
            )
        };
        format!(
            "!{{!DIGenericSubrange(lowerBound: {}, count: {}, stride: {})}}, rank: !DIExpression(\
             DW_OP_push_object_address, DW_OP_plus_uconst, {}, DW_OP_deref_size, 1)",
            if keeps_lower_bounds { word(layout.lower_bound(0)) } else { "1".into() },
            word(layout.extent(0)),
            word(layout.stride(0)),
            layout.rank.offset,
        )
    }

    fn record(&mut self, ty: Type, record: Record) -> Node {
        *self.records.nodes.entry(record).or_insert_with(|| {
            self.records.unfinished.push((ty, record));
            self.nodes.reserve()
        })
    }

    pub fn finish_records(&mut self) {
        while let Some((ty, record)) = self.records.unfinished.pop() {
            let members: Vec<_> =
                (0..record.fields().len()).filter_map(|at| self.member(ty, record, at)).collect();
            let text = format!(
                "distinct !DICompositeType(tag: DW_TAG_structure_type, name: {}, elements: {}{})",
                quoted(names::of_record(record)),
                list(members),
                field("size", self.bits(ty)),
            );
            self.nodes.define(self.records.nodes[&record], text);
        }
    }

    fn member(&mut self, whole: Type, record: Record, at: usize) -> Option<String> {
        let (name, ty) = record.fields()[at];
        let definition = self.records.definitions.get(&record).copied();
        let lower = definition.and_then(|info| lower_bounds(info, name));
        let lower = lower.into_iter().flatten().map(Bound::Constant).collect();
        let is_parent =
            definition.is_some_and(|info| info.op.view::<view::TypeInfo>().parent == Some(ty));
        let scope = self.records.nodes[&record];
        Some(format!(
            "!DIDerivedType({}, scope: {scope}, baseType: {}, offset: {})",
            match at {
                0 if is_parent => "tag: DW_TAG_inheritance".to_owned(),
                _ => format!("tag: DW_TAG_member, name: {}", quoted(names::of_component(name))),
            },
            self.type_of(ty, &Bounds { lower, ..Bounds::default() })?,
            self.layouts.offset(whole, at as u64).ok()?.checked_mul(8)?,
        ))
    }
}

fn string(length: Bound) -> String {
    match length {
        Bound::Constant(bytes) => {
            format!("!DIStringType(size: {})", bytes.saturating_mul(8).max(0))
        }
        Bound::Variable(node) => format!("!DIStringType(stringLength: {node})"),
    }
}

/// The lower bounds that a `fir.type_info` states for a component.
fn lower_bounds(info: &SymbolOp, name: Name) -> Option<Vec<i64>> {
    let view::TypeInfo { components, .. } = info.op.view();
    let ops = info.body.walk(components).into_iter();
    let mut components = ops.filter_map(|op| view::Component::of(&info.body[op]));
    Some(components.find(|component| component.name == name.as_str())?.lower_bounds)
}
