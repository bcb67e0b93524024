//! Parses any usual spelling of a target triple.

use target_lexicon::Riscv32Architecture::{Riscv32, Riscv32gc};
use target_lexicon::Riscv64Architecture::{Riscv64, Riscv64gc};
use target_lexicon::{Architecture, Environment, OperatingSystem};

use crate::{Error, Result};

/// A processor architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the architectures' own")]
pub enum Arch {
    X86_64,
    X86,
    AArch64,
    Arm,
    RiscV64,
    RiscV32,
    PowerPc,
    PowerPc64,
    PowerPc64Le,
    S390x,
    Sparc64,
    LoongArch64,
    Wasm32,
    Nvptx64,
    AmdGcn,
}

/// The operating system component of a triple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the systems' own")]
pub enum Os {
    Linux,
    MacOs,
    Windows,
    FreeBsd,
    NetBsd,
    OpenBsd,
    Aix,
    Wasi,
    Cuda,
    AmdHsa,
    /// Bare metal.
    None,
}

/// The C library or tool chain, where a system has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Env {
    Gnu,
    Musl,
    Msvc,
    None,
}

const ARCHITECTURES: &str = "x86_64, i686, aarch64, arm, riscv64, riscv32, powerpc, powerpc64, \
    powerpc64le, s390x, sparc64, loongarch64, wasm32, nvptx64 and amdgcn";

impl Arch {
    /// The systems whose conventions are implemented, by their names in a triple.
    fn systems(self) -> &'static [&'static str] {
        match self {
            Self::X86_64 | Self::AArch64 => {
                &["linux", "darwin", "windows", "freebsd", "netbsd", "openbsd", "none"]
            }
            Self::X86 => &["linux", "freebsd", "netbsd", "openbsd"],
            Self::Arm | Self::RiscV64 => &["linux", "freebsd", "none"],
            Self::RiscV32 => &["linux", "none"],
            Self::PowerPc | Self::PowerPc64 => &["linux", "freebsd", "aix"],
            Self::PowerPc64Le => &["linux", "freebsd"],
            Self::Sparc64 => &["linux", "netbsd", "openbsd"],
            Self::S390x | Self::LoongArch64 => &["linux"],
            Self::Wasm32 => &["wasi", "none"],
            Self::Nvptx64 => &["cuda"],
            Self::AmdGcn => &["amdhsa"],
        }
    }
}

impl Os {
    fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::MacOs => "darwin",
            Self::Windows => "windows",
            Self::FreeBsd => "freebsd",
            Self::NetBsd => "netbsd",
            Self::OpenBsd => "openbsd",
            Self::Aix => "aix",
            Self::Wasi => "wasi",
            Self::Cuda => "cuda",
            Self::AmdHsa => "amdhsa",
            Self::None => "none",
        }
    }
}

/// A parsed triple. The strings keep the sub-architecture and the system's version, which LLVM
/// reads but the calling conventions do not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Triple {
    pub arch: Arch,
    pub os: Os,
    pub env: Env,
    /// Whether the triple asks for hard float: with `hf` on Arm, or `gc` on RISC-V.
    pub hard_float: bool,
    pub arch_name: String,
    vendor: Option<String>,
    os_name: Option<String>,
    env_version: String,
}

impl Triple {
    pub fn parse(text: &str) -> Result<Self> {
        let unknown = |reason| Error::UnknownTarget { triple: text.into(), reason };
        let lower = text.trim().to_ascii_lowercase();
        let mut parts = lower.split('-');
        let (arch, arch_name) = parts
            .next()
            .and_then(parse_arch)
            .ok_or_else(|| unknown(format!("the architectures are {ARCHITECTURES}")))?;
        let mut triple = Self {
            arch,
            os: Os::None,
            env: Env::None,
            hard_float: lower.split('-').next().is_some_and(|name| name.ends_with("gc")),
            arch_name,
            vendor: None,
            os_name: None,
            env_version: String::new(),
        };

        let unknown_system = || {
            let systems = arch.systems().join(", ");
            unknown(format!("the systems for this architecture are {systems}"))
        };
        let parts: Vec<_> = parts.collect();
        for (index, &part) in parts.iter().enumerate() {
            if matches!(part, "" | "unknown" | "none" | "elf") || triple.take_os(part) {
                continue;
            }
            match part.parse().or_else(|_| without_version(part).parse()).ok() {
                Some(env) => triple.take_env(env, part).map_err(unknown)?,
                None if index == 0 && parts.len() > 1 && !is_system(part) => {
                    triple.vendor = Some(part.into())
                }
                None => return Err(unknown_system()),
            }
        }
        triple.fill_defaults(parts.is_empty());
        // If there is a C library but no system, a misspelt system was parsed as the vendor.
        let misspelt = triple.os == Os::None && triple.env != Env::None;
        if misspelt || !arch.systems().contains(&triple.os.name()) {
            return Err(unknown_system());
        }
        if triple.env == Env::Msvc && triple.os != Os::Windows {
            return Err(unknown("the environment msvc exists only on windows".into()));
        }
        Ok(triple)
    }

    /// Takes `part` as the system if it names one.
    fn take_os(&mut self, part: &str) -> bool {
        use OperatingSystem as Lexicon;
        let name = match part {
            "mingw32" | "mingw64" => {
                self.env = Env::Gnu;
                "windows"
            }
            "win32" => "windows",
            _ => part,
        };
        let bare = match without_version(name) {
            "macos" => "macosx",
            "wasip" => "wasi",
            bare => bare,
        };
        let os = match bare.parse() {
            Ok(Lexicon::Linux) => Os::Linux,
            Ok(Lexicon::Darwin(_) | Lexicon::MacOSX(_)) => Os::MacOs,
            Ok(Lexicon::Windows) => Os::Windows,
            Ok(Lexicon::Freebsd) => Os::FreeBsd,
            Ok(Lexicon::Netbsd) => Os::NetBsd,
            Ok(Lexicon::Openbsd) => Os::OpenBsd,
            Ok(Lexicon::Aix) => Os::Aix,
            Ok(Lexicon::Wasi) => Os::Wasi,
            Ok(Lexicon::Cuda) => Os::Cuda,
            Ok(Lexicon::AmdHsa) => Os::AmdHsa,
            _ => return false,
        };
        if self.os_name.is_some() {
            return false;
        }
        (self.os, self.os_name) = (os, Some(name.into()));
        true
    }

    fn take_env(&mut self, env: Environment, part: &str) -> Result<(), String> {
        let arm = self.arch == Arch::Arm;
        (self.env, self.hard_float) = match env {
            Environment::Gnu if !arm => (Env::Gnu, false),
            Environment::Musl if !arm => (Env::Musl, false),
            Environment::Msvc if !arm => (Env::Msvc, false),
            Environment::Gnueabi if arm => (Env::Gnu, false),
            Environment::Gnueabihf if arm => (Env::Gnu, true),
            Environment::Musleabi if arm => (Env::Musl, false),
            Environment::Musleabihf if arm => (Env::Musl, true),
            Environment::Eabi if arm => (Env::None, false),
            Environment::Eabihf if arm => (Env::None, true),
            _ if arm => {
                return Err("the environments for this architecture are gnueabi, musleabi and \
                    eabi, each with or without a final hf"
                    .into());
            }
            _ => return Err("the environments are gnu, musl and msvc".into()),
        };
        if self.env == Env::Msvc {
            self.env_version = part["msvc".len()..].into();
        }
        Ok(())
    }

    fn fill_defaults(&mut self, only_arch: bool) {
        if self.os == Os::None {
            self.os = match self.arch {
                Arch::Nvptx64 => Os::Cuda,
                Arch::AmdGcn => Os::AmdHsa,
                Arch::Wasm32 => Os::None,
                _ if only_arch => Os::Linux,
                _ => Os::None,
            };
        }
        if self.env == Env::None {
            self.env = match self.os {
                Os::Linux => Env::Gnu,
                Os::Windows => Env::Msvc,
                Os::FreeBsd if self.arch == Arch::Arm => {
                    self.hard_float = true;
                    Env::Gnu
                }
                _ => Env::None,
            };
        }
        self.hard_float |= self.arch == Arch::Arm && only_arch;
    }

    /// The normalised triple for LLVM, with every component in its standard position.
    pub fn llvm(&self) -> String {
        let arch = match self.arch_name.as_str() {
            "aarch64" if self.os == Os::MacOs => "arm64",
            "arm" if self.hard_float => "armv7",
            "arm" => "armv5te",
            name => name,
        };
        let vendor = self.vendor.as_deref().unwrap_or(match self.os {
            Os::MacOs => "apple",
            Os::Windows if self.env == Env::Msvc => "pc",
            Os::Windows => "w64",
            Os::Aix => "ibm",
            Os::Cuda => "nvidia",
            Os::AmdHsa => "amd",
            _ => "unknown",
        });
        let os = match self.os {
            Os::None if self.arch == Arch::Wasm32 => "unknown",
            os => self.os_name.as_deref().unwrap_or(os.name()),
        };
        let library = match self.env {
            Env::Gnu => "gnu",
            Env::Musl => "musl",
            Env::Msvc => "msvc",
            Env::None => "",
        };
        let suffix = match self.arch {
            Arch::Arm if self.hard_float => "eabihf",
            Arch::Arm => "eabi",
            _ => &self.env_version,
        };
        format!("{arch}-{vendor}-{os}-{library}{suffix}").trim_end_matches('-').into()
    }
}

/// The architecture, and its name in an LLVM triple.
fn parse_arch(name: &str) -> Option<(Arch, String)> {
    let name = match name {
        "amd64" | "x64" => "x86_64",
        "x86" | "i486" => return Some((Arch::X86, name.replace("x86", "i686"))),
        "armv7l" | "armv7hl" | "armv8l" | "armhf" => "armv7",
        "armv6l" => "armv6",
        "armel" | "armv5tel" | "armv5e" => "armv5te",
        "ppc" | "ppc32" => "powerpc",
        "ppc64" => "powerpc64",
        "ppc64le" | "ppc64el" => "powerpc64le",
        "systemz" => "s390x",
        "loong64" => "loongarch64",
        name => name,
    };
    let parsed: Architecture = name.parse().ok()?;
    let little = parsed.endianness() == Ok(target_lexicon::Endianness::Little);
    let (arch, name) = match parsed {
        Architecture::X86_64 | Architecture::X86_64h => (Arch::X86_64, name),
        Architecture::X86_32(_) => (Arch::X86, name),
        Architecture::Aarch64(_) if matches!(name, "aarch64" | "arm64") => {
            (Arch::AArch64, "aarch64")
        }
        // Excludes Thumb, and the M and R profiles, whose floating-point units differ.
        Architecture::Arm(_)
            if little && name.strip_prefix("arm").is_some_and(|v| !v.contains(['m', 'r'])) =>
        {
            (Arch::Arm, name)
        }
        Architecture::Riscv64(Riscv64 | Riscv64gc) => (Arch::RiscV64, "riscv64"),
        Architecture::Riscv32(Riscv32 | Riscv32gc) => (Arch::RiscV32, "riscv32"),
        Architecture::Powerpc => (Arch::PowerPc, name),
        Architecture::Powerpc64 => (Arch::PowerPc64, name),
        Architecture::Powerpc64le => (Arch::PowerPc64Le, name),
        Architecture::S390x => (Arch::S390x, name),
        Architecture::Sparc64 | Architecture::Sparcv9 => (Arch::Sparc64, "sparc64"),
        Architecture::LoongArch64 => (Arch::LoongArch64, name),
        Architecture::Wasm32 => (Arch::Wasm32, name),
        Architecture::Nvptx64 => (Arch::Nvptx64, name),
        Architecture::AmdGcn => (Arch::AmdGcn, name),
        _ => return None,
    };
    Some((arch, name.into()))
}

fn is_system(part: &str) -> bool {
    without_version(part).parse::<OperatingSystem>().is_ok()
}

/// Strips the version, as in `freebsd14.1`, because target-lexicon accepts one on few systems.
fn without_version(part: &str) -> &str {
    part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}
