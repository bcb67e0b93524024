//! Prints types and signatures as C.

use std::collections::HashMap;

use firabi_abi::{FloatKind, Signature, Target, Type};

/// Names types in C, and collects the `typedef`s that those names need. A record's fields are `m0`,
/// `m1` and so on. Each `typedef` comes with assertions that the C compiler lays it out as we do.
pub struct CTypes {
    target: Target,
    names: HashMap<Type, String>,
    definitions: String,
}

impl CTypes {
    pub fn new(target: &Target) -> Self {
        Self { target: target.clone(), names: HashMap::new(), definitions: String::new() }
    }

    /// The definitions that must precede any use of the names returned so far.
    pub fn definitions(&self) -> &str {
        &self.definitions
    }

    /// `RESULT name(T a0, T a1, ...)`.
    pub fn prototype(&mut self, name: &str, signature: &Signature) -> String {
        let result = signature.result.as_ref().map_or("void".into(), |ty| self.name(ty));
        let arguments = signature.arguments.iter().enumerate();
        let arguments: Vec<_> =
            arguments.map(|(k, ty)| format!("{} a{k}", self.name(ty))).collect();
        let arguments = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
        format!("{result} {name}({arguments})")
    }

    /// An identifier for the type.
    pub fn name(&mut self, ty: &Type) -> String {
        if let Some(name) = self.names.get(ty) {
            return name.clone();
        }
        let (before, after) = self.declarator(ty);
        let name = format!("t{}", self.names.len());
        let facts = self.layout_facts(ty, &name);
        self.definitions +=
            &format!("typedef {before} {name}{after};\n_Static_assert({facts}, \"{ty}\");\n");
        self.names.insert(ty.clone(), name.clone());
        name
    }

    /// The text before and after the name in a declaration.
    fn declarator(&mut self, ty: &Type) -> (String, String) {
        let before = match ty {
            Type::Bool => "_Bool".into(),
            Type::Int { bits, signed } => {
                let base = ["char", "short", "int", "long long", "__int128"];
                let sign = if *signed { "signed" } else { "unsigned" };
                format!("{sign} {}", base[(bits / 8).ilog2() as usize])
            }
            Type::Float(kind) => self.real(*kind).into(),
            // Neither gcc nor clang accepts `_Complex` with these type names.
            Type::Complex(FloatKind::Quad) if self.target.long_double() != FloatKind::Quad => {
                "__typeof__(__builtin_complex((__float128)0, (__float128)0))".into()
            }
            Type::Complex(kind) => format!("_Complex {}", self.real(*kind)),
            Type::Pointer { .. } => "void *".into(),
            Type::Array { element, len } => return (self.name(element), format!("[{len}]")),
            Type::Vector { element, len } => {
                let element = self.name(element);
                let size = format!(" __attribute__((vector_size({len} * sizeof({element}))))");
                return (element, size);
            }
            Type::Record(record) => {
                let fields = record.fields().iter().enumerate();
                let fields: String =
                    fields.map(|(k, ty)| format!("{} m{k}; ", self.name(ty))).collect();
                let packed = if record.is_packed() { " __attribute__((packed))" } else { "" };
                format!("struct{packed} {{ {fields}}}")
            }
            _ => panic!("no C spelling for {ty}"),
        };
        (before, String::new())
    }

    fn real(&self, kind: FloatKind) -> &'static str {
        match kind {
            FloatKind::Half => "_Float16",
            FloatKind::BFloat => "__bf16",
            FloatKind::Single => "float",
            FloatKind::Double => "double",
            FloatKind::Quad if self.target.long_double() != kind => "__float128",
            FloatKind::X87 | FloatKind::Quad | FloatKind::DoubleDouble => "long double",
        }
    }

    fn layout_facts(&self, ty: &Type, name: &str) -> String {
        let data = self.target.data_layout();
        let layout = data.layout(ty).expect("the target has the type");
        let mut facts =
            format!("sizeof({name}) == {} && _Alignof({name}) == {}", layout.size, layout.align);
        if let Type::Record(record) = ty {
            let offsets = data.record_layout(record).expect("the target has the type").offsets;
            for (k, offset) in offsets.iter().enumerate() {
                facts += &format!(" && __builtin_offsetof({name}, m{k}) == {offset}");
            }
        }
        facts
    }
}
