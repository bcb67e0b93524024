//! Prints types and signatures as C.

use std::collections::HashMap;

use firabi_abi::{FloatKind, Member, MemberKind, Record, Signature, Target, Type};

/// Names types in C, and collects the `typedef`s that those names need. A record's fields are `m0`,
/// `m1` and so on. Each `typedef` comes with assertions that the C compiler lays it out as we do.
pub struct CTypes {
    target: Target,
    names: HashMap<Type, String>,
    definitions: String,
    bit_fields: Vec<BitField>,
}

/// Where we put a bit-field. C cannot assert that, so a test has to ask the compiler another way.
pub struct BitField {
    pub record: Type,
    /// The name of the record's type, which is also its tag.
    pub name: String,
    /// The position among the record's members.
    pub member: usize,
    pub offset: u64,
    pub width: u32,
}

impl CTypes {
    pub fn new(target: &Target) -> Self {
        Self {
            target: target.clone(),
            names: HashMap::new(),
            definitions: String::new(),
            bit_fields: Vec::new(),
        }
    }

    /// The definitions that must precede any use of the names returned so far.
    pub fn definitions(&self) -> &str {
        &self.definitions
    }

    /// The bit-fields with names in those definitions.
    pub fn bit_fields(&self) -> &[BitField] {
        &self.bit_fields
    }

    /// `RESULT name(T a0, T a1)`, with `...` in place of unnamed arguments.
    pub fn prototype(&mut self, name: &str, signature: &Signature) -> String {
        let result = signature.result.as_ref().map_or("void".into(), |ty| self.name(ty));
        let arguments = signature.arguments[..signature.named()].iter().enumerate();
        let mut arguments: Vec<_> =
            arguments.map(|(k, ty)| format!("{} a{k}", self.name(ty))).collect();
        arguments.extend(signature.variadic.then(|| "...".into()));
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
        let mut definition = format!("typedef {before} {name}{after};");
        if let Type::Record(record) = ty
            && let Some(limit) = record.options().max_member_align
        {
            definition = format!("#pragma pack({limit})\n{definition}\n#pragma pack()");
        }
        self.definitions += &format!("{definition}\n_Static_assert({facts}, \"{ty}\");\n");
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
            Type::Record(record) => self.record(record),
            _ => panic!("no C spelling for {ty}"),
        };
        (before, String::new())
    }

    fn record(&mut self, record: &Record) -> String {
        let members: String = record.members().enumerate().map(|it| self.member(it)).collect();
        let keyword = if record.is_union() { "union" } else { "struct" };
        let attributes = attributes(record.is_packed(), record.options().align);
        format!("{keyword}{attributes} t{} {{ {members}}}", self.names.len())
    }

    fn member(&mut self, (k, member): (usize, Member)) -> String {
        let declaration = match (member.kind, &member.ty) {
            (MemberKind::BitField { width, named }, ty) => {
                let name = if named { format!(" m{k}") } else { String::new() };
                format!("{}{name} : {width}", self.name(ty))
            }
            (MemberKind::FlexibleArray, Type::Array { element, .. }) => {
                format!("{} m{k}[]", self.name(element))
            }
            (_, ty) => format!("{} m{k}", self.name(ty)),
        };
        format!("{declaration}{}; ", attributes(member.packed, member.align))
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

    fn layout_facts(&mut self, ty: &Type, name: &str) -> String {
        let data = self.target.data_layout();
        let layout = data.layout(ty).expect("the target has the type");
        // For a wide vector, gcc's `_Alignof` is less than the alignment that it uses.
        let align = format!("__builtin_offsetof(struct {{ char c; {name} m; }}, m)");
        let mut facts = format!("sizeof({name}) == {} && {align} == {}", layout.size, layout.align);
        if let Type::Record(record) = ty {
            let offsets = data.record_layout(record).expect("the target has the type").bit_offsets;
            for (k, (member, offset)) in record.members().zip(offsets).enumerate() {
                match member.kind {
                    MemberKind::BitField { named: false, .. } => {}
                    MemberKind::BitField { width, .. } => {
                        let (record, name) = (ty.clone(), name.into());
                        self.bit_fields.push(BitField { record, name, member: k, offset, width });
                    }
                    _ => {
                        facts += &format!(" && __builtin_offsetof({name}, m{k}) == {}", offset / 8)
                    }
                }
            }
        }
        facts
    }
}

fn attributes(packed: bool, align: Option<u64>) -> String {
    let all = [packed.then(|| "packed".into()), align.map(|align| format!("aligned({align})"))];
    all.iter().flatten().map(|it| format!(" __attribute__(({it}))")).collect()
}
