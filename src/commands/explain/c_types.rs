//! FIR's types as C declares them.

use std::collections::HashMap;
use std::fmt::Write;

use firabi_abi::FloatKind as CFloat;
use firabi_ir::{FloatKind, Type, TypeKind};
use firabi_passes::{Layouts, names};

use super::c_names::{Names, identifier};
use crate::commands::interop::procedure::is_c_funptr;

/// Writes declarations, and collects the structs that they need.
pub(super) struct CTypes<'a> {
    layouts: &'a Layouts,
    tags: HashMap<Type, String>,
    names: Names,
    definitions: String,
}

impl<'a> CTypes<'a> {
    pub fn new(layouts: &'a Layouts) -> Self {
        Self { layouts, tags: HashMap::new(), names: Names::default(), definitions: String::new() }
    }

    /// The definitions of the structs that have been used since the last call.
    pub fn take_definitions(&mut self) -> String {
        std::mem::take(&mut self.definitions)
    }

    /// Declares `name` as an argument or result. C copies an array only inside a struct.
    pub fn by_value(&mut self, ty: Type, name: &str) -> String {
        match ty.kind() {
            TypeKind::Array { .. } | TypeKind::Char { len: Some(2..), .. } => {
                self.declare(Type::tuple(vec![ty]), name)
            }
            _ => self.declare(ty, name),
        }
    }

    /// Declares `name` as a pointer to the first element of what `ty` refers to.
    pub fn by_reference(&mut self, ty: Type, name: &str, is_const: bool) -> String {
        let element = ty.pointee().unwrap_or(ty).element();
        let unit = match *element.kind() {
            TypeKind::Char { kind, .. } | TypeKind::BoxChar { kind } => {
                Type::new(TypeKind::Char { kind, len: Some(1) })
            }
            TypeKind::Record(_) => element,
            _ if ty.pointee().is_none() || self.layouts.of(element).is_err() => Type::NONE,
            _ => element,
        };
        let declaration = self.declare(unit, &format!("*{name}"));
        // If the element is itself a pointer, a leading `const` would qualify its target instead.
        match is_const && declaration.matches('*').count() == 1 {
            true => format!("const {declaration}"),
            false => declaration,
        }
    }

    /// Declares `name` with the bytes that `ty` has in memory.
    fn declare(&mut self, ty: Type, name: &str) -> String {
        let base = match *ty.kind() {
            TypeKind::Int { bits: 1, .. } | TypeKind::Logical { kind: 1 } => "bool".to_owned(),
            TypeKind::Int { bits, .. } => integer(bits, ty.is_unsigned()),
            TypeKind::Index => integer(64, false),
            TypeKind::Logical { kind } => integer(8 * u32::from(kind), false),
            TypeKind::Char { kind: 1, len: Some(1) } => "char".to_owned(),
            TypeKind::Char { kind, len: Some(1) } => integer(8 * u32::from(kind), true),
            TypeKind::Char { kind, len } => {
                let code = Type::new(TypeKind::Char { kind, len: Some(1) });
                return self.declare(code, &format!("{name}[{}]", len.unwrap_or(0)));
            }
            TypeKind::Float(kind) => self.real(kind).to_owned(),
            TypeKind::Complex(part) => match part.float_kind().map(|kind| self.real(kind)) {
                // Neither gcc nor clang takes `_Complex` with this name.
                Some("__float128") => {
                    "__typeof__(__builtin_complex((__float128)0, (__float128)0))".to_owned()
                }
                real => format!("{} _Complex", real.unwrap_or("double")),
            },
            TypeKind::Array { ref extents, element } => {
                let rows = extents.iter().rev().map(|extent| format!("[{}]", extent.unwrap_or(0)));
                return self.declare(element, &format!("{name}{}", rows.collect::<String>()));
            }
            TypeKind::Vector { element, .. } => {
                let bytes = self.layouts.of(ty).map_or(0, |layout| layout.size);
                return self
                    .declare(element, &format!("__attribute__((vector_size({bytes}))) {name}"));
            }
            TypeKind::Box { .. } => {
                let word = u64::from(self.layouts.target().pointer_bits() / 8);
                let words = self.layouts.of(ty).map_or(0, |layout| layout.size / word);
                return format!("intptr_t {name}[{words}] /* a descriptor */");
            }
            TypeKind::Record(_) if is_c_funptr(ty) => return procedure(name),
            TypeKind::Record(record) if record.is_c_pointer() => return format!("void *{name}"),
            TypeKind::BoxProc(_) | TypeKind::Function { .. } => return procedure(name),
            TypeKind::Record(_) | TypeKind::Tuple(_) => format!("struct {}", self.tag(ty)),
            TypeKind::BoxChar { .. } => {
                return self
                    .declare(Type::tuple(vec![Type::POINTER, self.layouts.size_type()]), name);
            }
            TypeKind::None => "void".to_owned(),
            _ => return format!("void *{name}"),
        };
        format!("{base} {name}")
    }

    fn real(&self, kind: FloatKind) -> &'static str {
        match kind {
            FloatKind::F16 => "_Float16",
            FloatKind::BF16 => "__bf16",
            FloatKind::F32 => "float",
            FloatKind::F64 => "double",
            FloatKind::F128 if self.layouts.target().long_double() != CFloat::Quad => "__float128",
            _ => "long double",
        }
    }

    /// Defines the struct for a record or tuple, once. One without a fixed size stays incomplete.
    fn tag(&mut self, ty: Type) -> String {
        if let Some(tag) = self.tags.get(&ty) {
            return tag.clone();
        }
        let record = ty.record();
        let tag = self.names.claim(record.map_or("tuple", names::of_record_with_kinds));
        self.tags.insert(ty, tag.clone());
        let Ok(layout) = self.layouts.of(ty) else {
            let _ = writeln!(self.definitions, "struct {tag};\n");
            return tag;
        };
        let (mut fields, mut names) = (String::new(), Names::default());
        for (index, member) in (0..).map_while(|index| ty.member(index)).enumerate() {
            // C++ would give a byte to an empty parent type.
            if self.layouts.of(member).is_ok_and(|it| (it.size, it.align) == (0, 1)) {
                continue;
            }
            let name = record.map_or(format!("m{index}"), |it| it.fields()[index].0.to_string());
            let field = firabi_ir::recurse(|| self.declare(member, &names.claim(&name)));
            let _ = writeln!(fields, "    {field};");
        }
        // The headers of two sources may both define this type under the same name, so it needs a
        // guard.
        let unique = record.map_or(ty.to_string(), |record| record.name().to_string());
        let guard = identifier(&format!("FIRABI_{tag}_{unique}"));
        let packed =
            if record.is_some_and(|it| it.is_packed()) { "__attribute__((packed)) " } else { "" };
        let size_check = match layout.size {
            0 => String::new(),
            size => format!(
                "typedef char {guard}_has_its_size[sizeof(struct {tag}) == {size} ? 1 : -1];\n"
            ),
        };
        let _ = writeln!(
            self.definitions,
            "#ifndef {guard}\n#define {guard}\nstruct {packed}{tag} {{\n{fields}}};\n{size_check}#endif\n"
        );
        tag
    }
}

fn integer(bits: u32, is_unsigned: bool) -> String {
    match (bits.next_power_of_two().max(8), is_unsigned) {
        (128, false) => "__int128".to_owned(),
        (128, true) => "unsigned __int128".to_owned(),
        (bits, _) => format!("{}int{bits}_t", if is_unsigned { "u" } else { "" }),
    }
}

/// A pointer to a function of which nothing is known.
pub(super) fn procedure(name: &str) -> String {
    format!("void (*{name})(void)")
}
