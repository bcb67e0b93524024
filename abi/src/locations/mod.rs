//! Maps a plan to registers and stack offsets. There is one file for each architecture.
//!
//! A plan describes LLVM parameters. Each file here reproduces how LLVM's back end assigns those
//! parameters to registers and stack slots.

mod aarch64;
mod aix;
mod arm;
mod parameter;
mod powerpc;
mod powerpc64;
mod riscv;
mod s390x;
mod sparc64;
mod x86;
mod x86_64_sysv;
mod x86_64_windows;

use std::fmt;

use parameter::{Class, Parameter, Span};

use crate::{Arch, Argument, FloatAbi, Os, Piece, Plan, Return, Signature, Target, Type};

/// A register, or memory on the stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A register, by its full-width name in lower case, as the caller sees it: `rdi`, `v0`.
    Register(String),
    /// This many bytes above the stack pointer, just before the call instruction.
    Stack(u64),
}

/// Writes `rdi` or `stack+8`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(name) => f.write_str(name),
            Self::Stack(offset) => write!(f, "stack+{offset}"),
        }
    }
}

/// Some bytes of a value, and where they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Part {
    /// Where the bytes are. A stack offset is that of the first byte, even if that is not the first
    /// byte of its slot.
    pub place: Place,
    /// The offset in bytes from the start of the value.
    pub offset: u64,
    /// The size in bytes.
    pub size: u64,
}

/// Where an argument or a result is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// The parts of the value, in memory order. Padding may be left out, and an empty value has no
    /// parts.
    Parts(Vec<Part>),
    /// The value is in memory that the caller provides. This is where its address is passed.
    Behind(Place),
}

/// Where all the values of a call are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Locations {
    /// Where the result is. It has no parts if there is no result.
    pub result: Location,
    /// One for each argument of the signature.
    pub arguments: Vec<Location>,
}

/// Assigns one architecture's registers and stack slots to parameters, from left to right.
trait Allocator {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span>;

    /// Locates a parameter that stands for the `...`.
    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    /// Locates a result. It is called on an allocator that has seen no arguments.
    fn result(&mut self, parameter: &Parameter) -> Vec<Span>;

    /// Locates a `byval` parameter. Returns `None` if it is passed as a pointer to a copy.
    fn copy(&mut self, _size: u64, _align: u64) -> Option<Vec<Span>> {
        None
    }

    /// Where the `sret` pointer is passed, if that differs from an ordinary first argument.
    fn result_address(&self) -> Option<Place> {
        None
    }

    /// Whether LLVM passes this scalar argument by reference, even with no attribute.
    fn passes_in_memory(&self, _parameter: &Parameter) -> bool {
        false
    }

    /// Whether LLVM returns this scalar result in memory, even with no attribute.
    fn returns_in_memory(&self, _parameter: &Parameter) -> bool {
        false
    }
}

/// Finds the registers and stack offsets of a signature, given its [`plan`](crate::plan()).
///
/// Returns `None` if they are not known. WebAssembly and GPUs have no registers or stack offsets to
/// report, and the rules for PowerPC's double-double and for a vector in a variadic call on AIX
/// have not been compared with generated code.
///
/// Windows on x86-64 and PowerPC64 pass an unnamed real in two places. The one that is reported is
/// the integer register, which `va_arg` reads.
///
/// ```
/// use firabi_abi::{Convention, Location, Signature, Type, locate, plan};
///
/// let target = "aarch64-linux-gnu".parse()?;
/// let signature = Signature::new([Type::F64, Type::signed(32)], None);
/// let found = locate(&target, &signature, &plan(&target, Convention::C, &signature)?).unwrap();
/// let Location::Parts(parts) = &found.arguments[1] else { panic!() };
/// assert_eq!(parts[0].place.to_string(), "x0");
/// # Ok::<(), firabi_abi::Error>(())
/// ```
pub fn locate(target: &Target, signature: &Signature, plan: &Plan) -> Option<Locations> {
    let is_variadic = signature.variadic;
    let has_vector = signature.arguments.iter().any(|ty| matches!(ty, Type::Vector { .. }));
    if target.os() == Os::Aix && is_variadic && has_vector {
        return None;
    }
    let mut call = Call { target, is_variadic, arguments: allocator(target, is_variadic)? };
    let result = match &signature.result {
        Some(ty) => call.result(ty, &plan.result)?,
        None => Location::Parts(Vec::new()),
    };
    let arguments = signature.arguments.iter().zip(&plan.arguments).enumerate();
    let arguments = arguments.map(|(at, (ty, way))| call.argument(ty, way, at < signature.named()));
    let arguments = arguments.collect::<Option<_>>()?;
    Some(Locations { result, arguments })
}

/// Where LLVM's `nest` parameter is passed. On a target with no dedicated register for it, it is an
/// ordinary argument.
pub fn static_chain(target: &Target) -> Option<Location> {
    let name = match target.arch() {
        Arch::X86_64 => "r10",
        Arch::X86 => "ecx",
        Arch::AArch64 => "x15",
        Arch::Arm if target.float_abi() != FloatAbi::Hard => "r12",
        Arch::RiscV64 | Arch::RiscV32 => "t2",
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le => "r11",
        _ => return None,
    };
    let bytes = u64::from(target.pointer_bits() / 8);
    Some(of_whole(bytes, vec![Span::register(name, bytes)]))
}

fn allocator(target: &Target, is_variadic: bool) -> Option<Box<dyn Allocator>> {
    Some(match (target.arch(), target.os()) {
        (Arch::Arm, _) => Box::new(arm::Arm::new(target, is_variadic)),
        (Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64, _) => {
            Box::new(riscv::RiscV::new(target))
        }
        _ if target.float_abi() != FloatAbi::Hard => return None,
        (Arch::X86_64, Os::Windows) => Box::new(x86_64_windows::Windows::default()),
        (Arch::X86_64, _) => Box::new(x86_64_sysv::SystemV::default()),
        (Arch::X86, _) => Box::new(x86::X86::new(is_variadic)),
        (Arch::AArch64, _) => Box::new(aarch64::AArch64::new(target, is_variadic)),
        (Arch::PowerPc | Arch::PowerPc64, Os::Aix) => Box::new(aix::Aix::new(target)),
        (Arch::PowerPc, _) => Box::new(powerpc::PowerPc::new()),
        (Arch::PowerPc64 | Arch::PowerPc64Le, _) => Box::new(powerpc64::PowerPc64::new(target)),
        (Arch::S390x, _) => Box::new(s390x::S390x::new()),
        (Arch::Sparc64, _) => Box::new(sparc64::Sparc64::default()),
        (Arch::Wasm32 | Arch::Nvptx64 | Arch::AmdGcn, _) => return None,
    })
}

struct Call<'a> {
    target: &'a Target,
    is_variadic: bool,
    arguments: Box<dyn Allocator>,
}

impl Call<'_> {
    fn result(&mut self, ty: &Type, way: &Return) -> Option<Location> {
        // Only on Arm does `...` move the result.
        let mut registers =
            allocator(self.target, self.is_variadic && self.target.arch() == Arch::Arm)?;
        Some(match way {
            Return::Ignored => Location::Parts(Vec::new()),
            Return::Direct { .. } => match Parameter::of_scalar(self.target, ty)? {
                scalar if registers.returns_in_memory(&scalar) => self.result_address(),
                scalar => of_whole(scalar.bytes, registers.result(&scalar)),
            },
            Return::Pieces { pieces } => {
                of_pieces(self.target, pieces, |parameter| registers.result(parameter))?
            }
            Return::Pointer { .. } => self.result_address(),
        })
    }

    fn result_address(&mut self) -> Location {
        self.arguments.result_address().map_or_else(|| self.address(true), Location::Behind)
    }

    fn argument(&mut self, ty: &Type, way: &Argument, is_named: bool) -> Option<Location> {
        Some(match way {
            Argument::Ignored => Location::Parts(Vec::new()),
            Argument::Direct { .. } => match Parameter::of_scalar(self.target, ty)? {
                scalar if self.arguments.passes_in_memory(&scalar) => self.address(is_named),
                scalar => of_whole(scalar.bytes, self.assign(&scalar, is_named)),
            },
            Argument::Pieces { pieces } => {
                of_pieces(self.target, pieces, |parameter| self.assign(parameter, is_named))?
            }
            Argument::StackCopy { align } => {
                let size = self.target.data_layout().layout(ty).ok()?.size;
                let spans = self.arguments.copy(size, *align);
                spans.map_or_else(|| self.address(is_named), |spans| of_whole(size, spans))
            }
            Argument::CallerCopy { .. } => self.address(is_named),
            Argument::Constant { .. } => return None,
        })
    }

    fn assign(&mut self, parameter: &Parameter, is_named: bool) -> Vec<Span> {
        if is_named {
            self.arguments.argument(parameter)
        } else {
            self.arguments.unnamed(parameter)
        }
    }

    fn address(&mut self, is_named: bool) -> Location {
        let pointer = Parameter::new(Class::Integer, u64::from(self.target.pointer_bits() / 8));
        Location::Behind(self.assign(&pointer, is_named).swap_remove(0).place)
    }
}

fn of_whole(size: u64, spans: Vec<Span>) -> Location {
    let mut parts = Vec::new();
    push_parts(&mut parts, 0, size, spans);
    Location::Parts(parts)
}

fn of_pieces(
    target: &Target,
    pieces: &[Piece],
    mut assign: impl FnMut(&Parameter) -> Vec<Span>,
) -> Option<Location> {
    let mut parts = Vec::new();
    for piece in pieces {
        let spans = assign(&Parameter::of_piece(target, piece)?);
        push_parts(&mut parts, piece.offset.unwrap_or(0), piece.size, spans);
    }
    Some(Location::Parts(parts))
}

/// Distributes the `size` bytes at `offset` over the spans, and merges adjacent stack spans.
fn push_parts(parts: &mut Vec<Part>, mut offset: u64, size: u64, spans: Vec<Span>) {
    let end = offset + size;
    for Span { place, bytes } in spans {
        let size = bytes.min(end - offset);
        match (parts.last_mut(), &place) {
            _ if size == 0 => {}
            (
                Some(Part { place: Place::Stack(start), offset: first, size: joined }),
                Place::Stack(at),
            ) if *start + *joined == *at && *first + *joined == offset => {
                *joined += size;
            }
            _ => parts.push(Part { place, offset, size }),
        }
        offset += size;
    }
}
