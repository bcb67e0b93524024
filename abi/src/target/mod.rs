//! A platform, with the options that select its convention.

mod data_model;
mod known;
mod options;
mod triple;
mod vectors;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use known::{KNOWN_TARGETS, KnownTarget, Verification};
use options::Selection;
pub use options::{FloatAbi, TargetOptions};
pub use triple::{Arch, Os};
use triple::{Env, Triple};

use crate::{DataLayout, Endianness, Error, FloatKind, Result, Type};

/// The format of object files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectFormat {
    /// Linux, the BSDs, bare metal and AMD GPUs.
    Elf,
    /// macOS.
    MachO,
    /// Windows.
    Coff,
    /// AIX.
    Xcoff,
    /// WebAssembly.
    Wasm,
    /// NVIDIA's assembly text, which stands in for an object.
    Ptx,
}

/// LLVM's numbers for the address spaces that variables are created in. All are 0 on a CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AddressSpaces {
    /// The address space of an `alloca`'s result.
    pub alloca: u32,
    /// Global variables.
    pub global: u32,
    /// Memory that the threads of a block share.
    pub workgroup: u32,
    /// A thread's own memory.
    pub private: u32,
    /// Memory that kernels only read.
    pub constant: u32,
}

/// The platform that code is generated for. Cloning is cheap.
///
/// ```
/// let target: firabi_abi::Target = "ppc64le-linux".parse()?;
/// assert_eq!(target.llvm_triple(), "powerpc64le-unknown-linux-gnu");
/// assert_eq!(target.abi_name(), Some("elfv2"));
/// # Ok::<(), firabi_abi::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target(Arc<Inner>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Inner {
    triple: Triple,
    selection: Selection,
    llvm_triple: Arc<str>,
    llvm_data_layout: String,
    data_layout: DataLayout,
    vector_sizes: &'static [u64],
}

impl Target {
    /// The target that a triple and options select. If the triple is only a CPU architecture, the
    /// system is Linux. For the default options, `parse` the triple instead.
    pub fn new(triple: &str, options: &TargetOptions) -> Result<Self> {
        let mut triple = Triple::parse(triple)?;
        let selection = options::select(&mut triple, options)?;
        let llvm_triple: Arc<str> = triple.llvm().into();
        let vector_sizes = vectors::sizes(&triple, &selection);
        Ok(Self(Arc::new(Inner {
            llvm_data_layout: data_model::llvm_data_layout(&triple, selection.abi_name),
            data_layout: data_model::data_layout(&triple, llvm_triple.clone(), vector_sizes),
            vector_sizes,
            llvm_triple,
            selection,
            triple,
        })))
    }

    /// The platform that this program was built for, with its default CPU.
    pub fn host() -> Result<Self> {
        target_lexicon::HOST.to_string().parse()
    }

    /// This target with some layout entries overridden. Plans follow the new layout.
    /// [`Self::llvm_data_layout`] is unchanged, because LLVM accepts no other string.
    pub fn with_data_layout(&self, data_layout: DataLayout) -> Self {
        Self(Arc::new(Inner { data_layout, ..Inner::clone(&self.0) }))
    }

    /// Whether both targets have the same architecture, system and convention. The vendor, the
    /// system's version, the CPU and the features may differ.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        let key = |target: &Self| {
            let Triple { arch, os, env, hard_float, .. } = target.0.triple;
            (arch, os, env, hard_float, target.abi_name())
        };
        key(self) == key(other)
    }

    /// The architecture.
    pub fn arch(&self) -> Arch {
        self.0.triple.arch
    }

    /// The operating system.
    pub fn os(&self) -> Os {
        self.0.triple.os
    }

    /// Whether this is Windows with Microsoft's tools, and not MinGW.
    pub fn is_msvc(&self) -> bool {
        self.0.triple.env == Env::Msvc
    }

    /// Whether the C library is musl.
    pub fn is_musl(&self) -> bool {
        self.0.triple.env == Env::Musl
    }

    /// Whether this is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.kernel_calling_convention().is_some()
    }

    /// The normalised triple for LLVM. On Arm it also carries the float ABI.
    pub fn llvm_triple(&self) -> &str {
        &self.0.llvm_triple
    }

    /// LLVM's data-layout string.
    pub fn llvm_data_layout(&self) -> &str {
        &self.0.llvm_data_layout
    }

    /// LLVM's name for the CPU: the chosen one, or the platform's baseline.
    pub fn cpu(&self) -> &str {
        &self.0.selection.cpu
    }

    /// LLVM's feature string: what the convention needs, then the chosen features.
    pub fn features(&self) -> &str {
        &self.0.selection.features
    }

    /// The ABI name that LLVM's target machine must be given, if the architecture has any.
    pub fn abi_name(&self) -> Option<&'static str> {
        self.0.selection.abi_name
    }

    /// The float ABI. LLVM needs no separate option for it: the triple, features and ABI name imply
    /// it.
    pub fn float_abi(&self) -> FloatAbi {
        self.0.selection.float_abi
    }

    /// The size in bytes of the widest real that is passed in a floating-point register on RISC-V
    /// and LoongArch.
    pub(crate) fn float_register_bytes(&self) -> u64 {
        options::float_register_bytes(self.abi_name())
    }

    /// How types are laid out.
    pub fn data_layout(&self) -> &DataLayout {
        &self.0.data_layout
    }

    /// The width of a pointer, `size_t` and `ptrdiff_t`.
    pub fn pointer_bits(&self) -> u32 {
        8 * self.data_layout().pointer(0).size as u32
    }

    /// The width of C's `long`.
    pub fn long_bits(&self) -> u32 {
        if self.os() == Os::Windows { 32 } else { self.pointer_bits() }
    }

    /// The byte order.
    pub fn endianness(&self) -> Endianness {
        self.data_layout().endianness()
    }

    /// The format of object files.
    pub fn object_format(&self) -> ObjectFormat {
        match (self.arch(), self.os()) {
            (Arch::Wasm32, _) => ObjectFormat::Wasm,
            (Arch::Nvptx64, _) => ObjectFormat::Ptx,
            (_, Os::MacOs) => ObjectFormat::MachO,
            (_, Os::Windows) => ObjectFormat::Coff,
            (_, Os::Aix) => ObjectFormat::Xcoff,
            _ => ObjectFormat::Elf,
        }
    }

    /// Whether the object format has comdats.
    pub fn has_comdats(&self) -> bool {
        matches!(self.object_format(), ObjectFormat::Elf | ObjectFormat::Coff | ObjectFormat::Wasm)
    }

    /// The format of C's `long double`.
    pub fn long_double(&self) -> FloatKind {
        data_model::long_double(&self.0.triple)
    }

    /// Whether the target has a floating-point format. Other formats have no layout.
    pub fn has_float(&self, kind: FloatKind) -> bool {
        self.data_layout().floats.contains_key(&kind)
    }

    /// Whether C has `__int128`. Without it such integers can be stored but not passed by value.
    pub fn has_int128(&self) -> bool {
        data_model::pointer_bytes(self.arch()) == 8 || self.arch() == Arch::Wasm32
    }

    /// Whether vectors of 16 bytes can be passed by value.
    pub fn passes_vectors(&self) -> bool {
        self.vector_sizes().contains(&16)
    }

    /// The sizes in bytes of the vectors that can be passed by value with this CPU and these
    /// features, from the smallest up.
    pub fn vector_sizes(&self) -> &'static [u64] {
        self.0.vector_sizes
    }

    /// Whether the platform's C compiler is gcc, which then decides where it and clang disagree.
    pub(crate) fn follows_gcc(&self) -> bool {
        match self.os() {
            Os::Linux | Os::NetBsd => true,
            Os::Windows => self.arch() == Arch::X86_64 && !self.is_msvc(),
            _ => false,
        }
    }

    /// Whether C's plain `char` is signed.
    pub fn char_is_signed(&self) -> bool {
        data_model::char_is_signed(&self.0.triple)
    }

    /// C's plain `char`. A `BIND(C)` `character, value` argument or result is passed as this type.
    pub fn char_type(&self) -> Type {
        Type::Int { bits: 8, signed: self.char_is_signed() }
    }

    /// The address spaces of variables.
    pub fn address_spaces(&self) -> AddressSpaces {
        let gpu = AddressSpaces { alloca: 0, global: 1, workgroup: 3, private: 5, constant: 4 };
        match self.arch() {
            Arch::Nvptx64 => gpu,
            Arch::AmdGcn => AddressSpaces { alloca: 5, ..gpu },
            _ => AddressSpaces::default(),
        }
    }

    /// LLVM's number for the calling convention of kernels: 71 (`ptx_kernel`) or 91
    /// (`amdgpu_kernel`), and `None` on a CPU. All other functions use LLVM's C convention, 0.
    pub fn kernel_calling_convention(&self) -> Option<u32> {
        match self.arch() {
            Arch::Nvptx64 => Some(71),
            Arch::AmdGcn => Some(91),
            _ => None,
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(triple: &str) -> Result<Self> {
        Self::new(triple, &TargetOptions::default())
    }
}

/// Writes the normalised triple.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.llvm_triple())
    }
}
