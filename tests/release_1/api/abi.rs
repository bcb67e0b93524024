//! The public interface of `firabi-abi` in release 1. Do not edit: see `mod.rs`.

use std::{fmt::{Debug, Display}, hash::Hash, str::FromStr};

use firabi_abi::{
    plan, DescriptorField, DescriptorLayout, Error, Result, DataLayout, Endianness, Layout, RecordLayout,
    Location, Locations, Part, Place, locate, static_chain, Argument, Attributes, Convention, Extension,
    Piece, PieceType, Plan, Return, Signature, AddressSpaces, Arch, FloatAbi, KNOWN_TARGETS, KnownTarget,
    ObjectFormat, Os, Target, TargetOptions, Verification, FloatKind, Record, Type,
};

use super::any;

mod top_level {
    use super::*;
    fn plan(target: &Target, convention: Convention, signature: &Signature) -> Result<Plan> { super::plan(target, convention, signature) }
    fn result_alias<T, E>(this: Result<T, E>) -> std::result::Result<T, E> { this }
    fn locate(target: &Target, signature: &Signature, plan: &Plan) -> Option<Locations> { super::locate(target, signature, plan) }
    fn static_chain(target: &Target) -> Option<Location> { super::static_chain(target) }
    const _: &[KnownTarget] = KNOWN_TARGETS;
}

mod of_descriptor_field {
    use super::*;
    fn fields(this: &mut DescriptorField) {
        let _: &mut u64 = &mut this.offset;
        let _: &mut u64 = &mut this.size;
    }
    fn literal() -> DescriptorField { DescriptorField { offset: any(), size: any() } }
    fn traits(this: DescriptorField) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_descriptor_layout {
    use super::*;
    fn fields(this: &mut DescriptorLayout) {
        let _: &mut DescriptorField = &mut this.base_addr;
        let _: &mut DescriptorField = &mut this.elem_len;
        let _: &mut DescriptorField = &mut this.version;
        let _: &mut DescriptorField = &mut this.rank;
        let _: &mut DescriptorField = &mut this.type_code;
        let _: &mut DescriptorField = &mut this.attribute;
        let _: &mut DescriptorField = &mut this.extra;
        let _: &mut u64 = &mut this.dimension_size;
    }
    fn traits(this: DescriptorLayout) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn lower_bound(this: &DescriptorLayout, dimension: u32) -> DescriptorField { DescriptorLayout::lower_bound(this, dimension) }
    fn extent(this: &DescriptorLayout, dimension: u32) -> DescriptorField { DescriptorLayout::extent(this, dimension) }
    fn stride(this: &DescriptorLayout, dimension: u32) -> DescriptorField { DescriptorLayout::stride(this, dimension) }
    fn derived_type(this: &DescriptorLayout, rank: u32) -> DescriptorField { DescriptorLayout::derived_type(this, rank) }
    fn length_parameter(this: &DescriptorLayout, rank: u32, index: u32) -> DescriptorField { DescriptorLayout::length_parameter(this, rank, index) }
    fn layout(this: &DescriptorLayout, rank: u32, addendum: Option<u32>) -> Layout { DescriptorLayout::layout(this, rank, addendum) }
}

mod of_error {
    use super::*;
    fn variants(this: Error) {
        use firabi_abi::Error as V;
        match this {
            V::Variadic | V::KernelResult => {}
            V::UnknownTarget { triple, reason } => { let _: (String, String) = (triple, reason); }
            V::BadOption { target, option, value, reason } => { let _: (String, &'static str, String, String) = (target, option, value, reason); }
            V::MissingFloat { target, kind, available } => { let _: (String, FloatKind, String) = (target, kind, available); }
            V::InvalidType(a) => { let _: String = a; }
            V::InvalidLayoutEntry(a) => { let _: String = a; }
            V::TooLarge { limit } => { let _: u64 = limit; }
            V::TooDeep { limit } => { let _: u32 = limit; }
            V::NotPassable { target, what } => { let _: (String, String) = (target, what); }
            V::NoKernels { target } => { let _: String = target; }
            _ => {}
        }
    }
    fn traits(this: Error) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error { this }
}

mod of_data_layout {
    use super::*;
    fn traits(this: DataLayout) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn endianness(this: &DataLayout) -> Endianness { DataLayout::endianness(this) }
    fn pointer(this: &DataLayout, address_space: u32) -> Layout { DataLayout::pointer(this, address_space) }
    fn descriptor(this: &DataLayout) -> DescriptorLayout { DataLayout::descriptor(this) }
    fn layout(this: &DataLayout, ty: &Type) -> Result<Layout> { DataLayout::layout(this, ty) }
    fn record_layout(this: &DataLayout, record: &Record) -> Result<RecordLayout> { DataLayout::record_layout(this, record) }
    fn record(this: &DataLayout, fields: impl IntoIterator<Item = Layout>, packed: bool) -> Result<RecordLayout> { DataLayout::record(this, fields, packed) }
    fn array(this: &DataLayout, element: Layout, len: u64) -> Result<Layout> { DataLayout::array(this, element, len) }
    fn set_endianness(this: &mut DataLayout, endianness: Endianness) { DataLayout::set_endianness(this, endianness) }
    fn set_integer_align(this: &mut DataLayout, bits: u32, align: u64) -> Result<()> { DataLayout::set_integer_align(this, bits, align) }
    fn set_float_align(this: &mut DataLayout, kind: FloatKind, align: u64) -> Result<()> { DataLayout::set_float_align(this, kind, align) }
    fn set_pointer(this: &mut DataLayout, address_space: u32, size: u64, align: u64) -> Result<()> { DataLayout::set_pointer(this, address_space, size, align) }
}

mod of_endianness {
    use super::*;
    fn variants(this: Endianness) {
        use firabi_abi::Endianness as V;
        match this {
            V::Little | V::Big => {}
        }
    }
    fn traits(this: Endianness) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_layout {
    use super::*;
    fn fields(this: &mut Layout) {
        let _: &mut u64 = &mut this.size;
        let _: &mut u64 = &mut this.align;
    }
    fn traits(this: Layout) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    const fn new(size: u64, align: u64) -> Layout { Layout::new(size, align) }
}

mod of_record_layout {
    use super::*;
    fn fields(this: &mut RecordLayout) {
        let _: &mut Layout = &mut this.layout;
        let _: &mut Vec<u64> = &mut this.offsets;
    }
    fn traits(this: RecordLayout) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_location {
    use super::*;
    fn variants(this: Location) {
        use firabi_abi::Location as V;
        match this {
            V::Parts(a) => { let _: Vec<Part> = a; }
            V::Behind(a) => { let _: Place = a; }
        }
    }
    fn traits(this: Location) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_locations {
    use super::*;
    fn fields(this: &mut Locations) {
        let _: &mut Location = &mut this.result;
        let _: &mut Vec<Location> = &mut this.arguments;
    }
    fn traits(this: Locations) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_part {
    use super::*;
    fn fields(this: &mut Part) {
        let _: &mut Place = &mut this.place;
        let _: &mut u64 = &mut this.offset;
        let _: &mut u64 = &mut this.size;
    }
    fn traits(this: Part) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_place {
    use super::*;
    fn variants(this: Place) {
        use firabi_abi::Place as V;
        match this {
            V::Register(a) => { let _: String = a; }
            V::Stack(a) => { let _: u64 = a; }
        }
    }
    fn traits(this: Place) -> impl Clone + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_argument {
    use super::*;
    fn variants(this: Argument) {
        use firabi_abi::Argument as V;
        match this {
            V::Ignored => {}
            V::Direct { extension } => { let _: Option<Extension> = extension; }
            V::Pieces { pieces } => { let _: Vec<Piece> = pieces; }
            V::StackCopy { align } => { let _: u64 = align; }
            V::CallerCopy { align } => { let _: u64 = align; }
            V::Constant { align, address_space } => { let _: (u64, u32) = (align, address_space); }
        }
    }
    fn traits(this: Argument) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &Argument) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Argument>(json); }
}

mod of_attributes {
    use super::*;
    fn fields(this: &mut Attributes) {
        let _: &mut Option<Extension> = &mut this.extension;
        let _: &mut bool = &mut this.inreg;
        let _: &mut Option<u64> = &mut this.stack_align;
    }
    fn traits(this: Attributes) -> impl Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &Attributes) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Attributes>(json); }
}

mod of_convention {
    use super::*;
    fn variants(this: Convention) {
        use firabi_abi::Convention as V;
        match this {
            V::C | V::Kernel => {}
            _ => {}
        }
    }
    fn traits(this: Convention) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &Convention) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Convention>(json); }
}

mod of_extension {
    use super::*;
    fn variants(this: Extension) {
        use firabi_abi::Extension as V;
        match this {
            V::Zero | V::Sign | V::Unspecified => {}
        }
    }
    fn traits(this: Extension) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn llvm_name(this: Extension) -> &'static str { Extension::llvm_name(this) }
    fn serialize(this: &Extension) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Extension>(json); }
}

mod of_piece {
    use super::*;
    fn fields(this: &mut Piece) {
        let _: &mut PieceType = &mut this.ty;
        let _: &mut Option<u64> = &mut this.offset;
        let _: &mut u64 = &mut this.size;
        let _: &mut Attributes = &mut this.attributes;
    }
    fn traits(this: Piece) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn is_exact(this: &Piece) -> bool { Piece::is_exact(this) }
    fn serialize(this: &Piece) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Piece>(json); }
}

mod of_piece_type {
    use super::*;
    fn variants(this: PieceType) {
        use firabi_abi::PieceType as V;
        match this {
            V::Int(a) => { let _: u32 = a; }
            V::Float(a) => { let _: FloatKind = a; }
            V::Pointer(a) => { let _: u32 = a; }
            V::Vector(a, b) => { let _: (Box<PieceType>, u32) = (a, b); }
            V::Array(a, b) => { let _: (Box<PieceType>, u64) = (a, b); }
            V::Struct { fields, packed } => { let _: (Vec<PieceType>, bool) = (fields, packed); }
        }
    }
    fn traits(this: PieceType) -> impl Clone + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &PieceType) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<PieceType>(json); }
}

mod of_plan {
    use super::*;
    fn fields(this: &mut Plan) {
        let _: &mut Return = &mut this.result;
        let _: &mut Vec<Argument> = &mut this.arguments;
    }
    fn traits(this: Plan) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &Plan) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Plan>(json); }
}

mod of_return {
    use super::*;
    fn variants(this: Return) {
        use firabi_abi::Return as V;
        match this {
            V::Ignored => {}
            V::Direct { extension } => { let _: Option<Extension> = extension; }
            V::Pieces { pieces } => { let _: Vec<Piece> = pieces; }
            V::Pointer { align, address_space } => { let _: (u64, u32) = (align, address_space); }
        }
    }
    fn traits(this: Return) -> impl Clone + Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn serialize(this: &Return) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<Return>(json); }
}

mod of_signature {
    use super::*;
    fn fields(this: &mut Signature) {
        let _: &mut Vec<Type> = &mut this.arguments;
        let _: &mut Option<Type> = &mut this.result;
        let _: &mut bool = &mut this.variadic;
    }
    fn traits(this: Signature) -> impl Clone + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    fn new(arguments: impl IntoIterator<Item = Type>, result: Option<Type>) -> Signature { Signature::new(arguments, result) }
}

mod of_address_spaces {
    use super::*;
    fn fields(this: &mut AddressSpaces) {
        let _: &mut u32 = &mut this.alloca;
        let _: &mut u32 = &mut this.global;
        let _: &mut u32 = &mut this.workgroup;
        let _: &mut u32 = &mut this.private;
        let _: &mut u32 = &mut this.constant;
    }
    fn traits(this: AddressSpaces) -> impl Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_arch {
    use super::*;
    fn variants(this: Arch) {
        use firabi_abi::Arch as V;
        match this {
            V::X86_64 | V::X86 | V::AArch64 | V::Arm | V::RiscV64 | V::RiscV32 | V::PowerPc | V::PowerPc64
            | V::PowerPc64Le | V::S390x | V::Sparc64 | V::LoongArch64 | V::Wasm32 | V::Nvptx64
            | V::AmdGcn => {}
            _ => {}
        }
    }
    fn traits(this: Arch) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_float_abi {
    use super::*;
    fn variants(this: FloatAbi) {
        use firabi_abi::FloatAbi as V;
        match this {
            V::Soft | V::SoftFp | V::Hard => {}
        }
    }
    fn traits(this: FloatAbi) -> impl Clone + Copy + Debug + Eq + FromStr<Err = Error> + Hash + PartialEq + Send + Sync { this }
}

mod of_known_target {
    use super::*;
    fn fields(this: &mut KnownTarget) {
        let _: &mut &'static str = &mut this.triple;
        let _: &mut &'static str = &mut this.convention;
        let _: &mut Verification = &mut this.verification;
    }
    fn traits(this: KnownTarget) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_object_format {
    use super::*;
    fn variants(this: ObjectFormat) {
        use firabi_abi::ObjectFormat as V;
        match this {
            V::Elf | V::MachO | V::Coff | V::Xcoff | V::Wasm | V::Ptx => {}
            _ => {}
        }
    }
    fn traits(this: ObjectFormat) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_os {
    use super::*;
    fn variants(this: Os) {
        use firabi_abi::Os as V;
        match this {
            V::Linux | V::MacOs | V::Windows | V::FreeBsd | V::NetBsd | V::OpenBsd | V::Aix | V::Wasi
            | V::Cuda | V::AmdHsa | V::None => {}
            _ => {}
        }
    }
    fn traits(this: Os) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_target {
    use super::*;
    fn traits(this: Target) -> impl Clone + Debug + Display + Eq + FromStr<Err = Error> + Hash + PartialEq + Send + Sync { this }
    fn new(triple: &str, options: &TargetOptions) -> Result<Target> { Target::new(triple, options) }
    fn host() -> Result<Target> { Target::host() }
    fn with_data_layout(this: &Target, data_layout: DataLayout) -> Target { Target::with_data_layout(this, data_layout) }
    fn is_compatible_with(this: &Target, other: &Target) -> bool { Target::is_compatible_with(this, other) }
    fn arch(this: &Target) -> Arch { Target::arch(this) }
    fn os(this: &Target) -> Os { Target::os(this) }
    fn is_msvc(this: &Target) -> bool { Target::is_msvc(this) }
    fn is_musl(this: &Target) -> bool { Target::is_musl(this) }
    fn is_gpu(this: &Target) -> bool { Target::is_gpu(this) }
    fn llvm_triple(this: &Target) -> &str { Target::llvm_triple(this) }
    fn llvm_data_layout(this: &Target) -> &str { Target::llvm_data_layout(this) }
    fn cpu(this: &Target) -> &str { Target::cpu(this) }
    fn features(this: &Target) -> &str { Target::features(this) }
    fn abi_name(this: &Target) -> Option<&'static str> { Target::abi_name(this) }
    fn float_abi(this: &Target) -> FloatAbi { Target::float_abi(this) }
    fn data_layout(this: &Target) -> &DataLayout { Target::data_layout(this) }
    fn pointer_bits(this: &Target) -> u32 { Target::pointer_bits(this) }
    fn long_bits(this: &Target) -> u32 { Target::long_bits(this) }
    fn endianness(this: &Target) -> Endianness { Target::endianness(this) }
    fn object_format(this: &Target) -> ObjectFormat { Target::object_format(this) }
    fn has_comdats(this: &Target) -> bool { Target::has_comdats(this) }
    fn long_double(this: &Target) -> FloatKind { Target::long_double(this) }
    fn has_float(this: &Target, kind: FloatKind) -> bool { Target::has_float(this, kind) }
    fn has_int128(this: &Target) -> bool { Target::has_int128(this) }
    fn passes_vectors(this: &Target) -> bool { Target::passes_vectors(this) }
    fn char_is_signed(this: &Target) -> bool { Target::char_is_signed(this) }
    fn char_type(this: &Target) -> Type { Target::char_type(this) }
    fn address_spaces(this: &Target) -> AddressSpaces { Target::address_spaces(this) }
    fn kernel_calling_convention(this: &Target) -> Option<u32> { Target::kernel_calling_convention(this) }
}

mod of_target_options {
    use super::*;
    fn fields(this: &mut TargetOptions) {
        let _: &mut Option<String> = &mut this.cpu;
        let _: &mut String = &mut this.features;
        let _: &mut Option<FloatAbi> = &mut this.float_abi;
        let _: &mut Option<String> = &mut this.abi_name;
    }
    fn traits(this: TargetOptions) -> impl Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_verification {
    use super::*;
    fn variants(this: Verification) {
        use firabi_abi::Verification as V;
        match this {
            V::ComparedWithClang => {}
            V::Run { compiler, emulator } => { let _: (&'static str, &'static str) = (compiler, emulator); }
            _ => {}
        }
    }
    fn traits(this: Verification) -> impl Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync { this }
}

mod of_float_kind {
    use super::*;
    fn variants(this: FloatKind) {
        use firabi_abi::FloatKind as V;
        match this {
            V::Half | V::BFloat | V::Single | V::Double | V::X87 | V::Quad | V::DoubleDouble => {}
        }
    }
    fn traits(this: FloatKind) -> impl Clone + Copy + Debug + Display + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync { this }
    fn bytes(this: FloatKind) -> u64 { FloatKind::bytes(this) }
    fn serialize(this: &FloatKind) { let _ = serde_json::to_value(this); }
    fn deserialize(json: &str) { let _ = serde_json::from_str::<FloatKind>(json); }
}

mod of_record {
    use super::*;
    fn traits(this: Record) -> impl Debug + Eq + Hash + PartialEq + Send + Sync { this }
    fn fields(this: &Record) -> &[Type] { Record::fields(this) }
    fn is_packed(this: &Record) -> bool { Record::is_packed(this) }
}

mod of_type {
    use super::*;
    fn variants(this: Type) {
        use firabi_abi::Type as V;
        match this {
            V::Bool => {}
            V::Int { bits, signed } => { let _: (u32, bool) = (bits, signed); }
            V::Float(a) => { let _: FloatKind = a; }
            V::Complex(a) => { let _: FloatKind = a; }
            V::Pointer { address_space } => { let _: u32 = address_space; }
            V::Array { element, len } => { let _: (std::sync::Arc<Type>, u64) = (element, len); }
            V::Record(a) => { let _: std::sync::Arc<Record> = a; }
            V::Vector { element, len } => { let _: (std::sync::Arc<Type>, u32) = (element, len); }
            _ => {}
        }
    }
    fn traits(this: Type) -> impl Clone + Debug + Display + Eq + Hash + PartialEq + Send + Sync { this }
    const _: Type = Type::F32;
    const _: Type = Type::F64;
    const _: Type = Type::POINTER;
    const fn signed(bits: u32) -> Type { Type::signed(bits) }
    const fn unsigned(bits: u32) -> Type { Type::unsigned(bits) }
    fn array(element: Type, len: u64) -> Type { Type::array(element, len) }
    fn vector(element: Type, len: u32) -> Type { Type::vector(element, len) }
    fn record(fields: impl IntoIterator<Item = Type>) -> Type { Type::record(fields) }
    fn packed_record(fields: impl IntoIterator<Item = Type>) -> Type { Type::packed_record(fields) }
}
