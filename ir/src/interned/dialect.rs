//! What the dialect attributes mean. No other code reads their text.

#![allow(missing_docs, reason = "each word is named as in FIR")]

use super::key::{self, AttrValue};
use super::parameters::{Parameter, named};
use crate::{Attr, AttrKind, Attrs};

/// A set of words, such as `#arith.fastmath<nnan,contract>`. Words that we do not know are ignored.
macro_rules! flag_sets {
    ($($(#[$doc:meta])* $set:ident $dialect:literal { $($flag:ident = $bits:literal $word:literal),* })*) => {$(
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct $set: u16 { $(const $flag = $bits;)* }
        }

        impl AttrValue for $set {
            const EMPTY: Option<Self> = Some(Self::empty());

            fn from_attr(attr: Attr) -> Option<Self> {
                let flag = |word: &Parameter| match word.text {
                    $($word => Self::$flag,)*
                    _ => Self::empty(),
                };
                attr.body().map(|_| attr.parameters().iter().map(flag).collect())
            }

            fn into_attr(self) -> Attr {
                // A word that stands for several flags comes first, and takes their place.
                let (mut left, mut words) = (self, Vec::new());
                $(if left.contains(Self::$flag) {
                    left.remove(Self::$flag);
                    words.push($word);
                })*
                Attr::dialect($dialect, &words.join(","))
            }
        }
    )*};
}

flag_sets! {
    FastMath "arith.fastmath" {
        FAST = 127 "fast", REASSOC = 1 "reassoc", NNAN = 2 "nnan", NINF = 4 "ninf", NSZ = 8 "nsz",
        ARCP = 16 "arcp", CONTRACT = 32 "contract", AFN = 64 "afn"
    }
    Overflow "arith.overflow" { NSW = 1 "nsw", NUW = 2 "nuw" }
    /// What `!dir$ forceinline` and its like ask for.
    InlineDirective "fir.inline_attrs" {
        NEVER = 1 "no_inline", ALWAYS = 2 "always_inline", HINT = 4 "inline_hint"
    }
    ProcedureFlags "fir.proc_attrs" { BIND_C = 1 "bind_c", NON_RECURSIVE = 2 "non_recursive" }
    VariableFlags "fir.var_attrs" {
        ALLOCATABLE = 1 "allocatable", ASYNCHRONOUS = 2 "asynchronous",
        CRAY_POINTEE = 4 "cray_pointee", HOST_ASSOC = 8 "host_assoc", INTENT_IN = 16 "intent_in",
        INTERNAL_ASSOC = 32 "internal_assoc", OPTIONAL = 64 "optional", POINTER = 128 "pointer",
        TARGET = 256 "target", VALUE = 512 "value", VOLATILE = 1024 "volatile", INTENT_OUT = 2048 "intent_out",
        INTENT_INOUT = 4096 "intent_inout", PARAMETER = 8192 "parameter"
    }
}

/// One word of a list. With a dialect's name it is an attribute, such as `#cuf.cuda<device>`.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident $($dialect:literal)? { $($variant:ident $word:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub const fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }

        $(impl AttrValue for $name {
            fn from_attr(attr: Attr) -> Option<Self> {
                Self::named(attr.parameters().first()?.text)
            }

            fn into_attr(self) -> Attr {
                Attr::dialect($dialect, self.word())
            }
        })?
    )*};
}

pub(super) use words;

words! {
    Linkage "llvm.linkage" {
        External "external", Internal "internal", Private "private", Common "common", Weak "weak",
        WeakOdr "weak_odr", LinkOnce "linkonce", LinkOnceOdr "linkonce_odr",
        AvailableExternally "available_externally", ExternWeak "extern_weak"
    }
    /// CUDA Fortran's `attributes(...)` of a procedure.
    CudaProcedure "cuf.cuda_proc" {
        Host "host", Device "device", HostDevice "host_device", Global "global",
        GridGlobal "grid_global"
    }
    /// Where a variable of CUDA Fortran lives.
    CudaData "cuf.cuda" {
        Constant "constant", Device "device", Managed "managed", Pinned "pinned", Shared "shared",
        Texture "texture", Unified "unified"
    }
    GridDimension "gpu" { X "dim x", Y "dim y", Z "dim z" }
    GpuAddressSpace "gpu.address_space" { Global "global", Workgroup "workgroup", Private "private" }
    MemoryScope "nvvm.mem_scope" { Block "cta", Device "gpu", System "sys" }
    /// One of LLVM's function attributes.
    Property {
        AlwaysInline "alwaysinline", Cold "cold", InlineHint "inlinehint", Naked "naked",
        NoInline "noinline", NoReturn "noreturn", NoUnwind "nounwind", OptimizeNone "optimize_none",
        OptNone "optnone", ReadOnly "readonly", ReturnsTwice "returns_twice", StrictFp "strictfp",
        WillReturn "willreturn"
    }
}

impl Linkage {
    /// Whether no other file can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }

    /// Whether the linker may choose a definition that does something else.
    pub fn is_replaceable(self) -> bool {
        matches!(self, Self::Weak | Self::LinkOnce | Self::ExternWeak | Self::Common)
    }
}

#[doc(hidden)]
impl Attrs {
    /// Whether a function or call has one of LLVM's function attributes, however MLIR spells it:
    /// `noinline` is also `no_inline`, `llvm.noinline` and `passthrough = ["noinline"]`.
    pub fn has_property(&self, property: Property) -> bool {
        let is_property = |name: &str| {
            let letters = |name| str::bytes(name).filter(|&byte| byte != b'_');
            letters(name.strip_prefix("llvm.").unwrap_or(name)).eq(letters(property.word()))
        };
        let lists = [key::PASSTHROUGH, key::LLVM_PASSTHROUGH].map(|list| self.or_empty(list));
        lists.into_iter().flatten().filter_map(|word| word.as_str()).any(is_property)
            || self.iter().any(|(name, it)| is_property(name.as_str()) && it.as_int() != Some(0))
    }

    /// The known words of `passthrough`, in order.
    pub fn passed_through(&self) -> impl Iterator<Item = Property> + use<> {
        self.or_empty(key::PASSTHROUGH).iter().filter_map(|word| Property::named(word.as_str()?))
    }

    /// Adds a word to `passthrough`, unless it is there.
    pub fn pass_through(&mut self, property: Property) {
        if !self.passed_through().any(|stated| stated == property) {
            let earlier = self.or_empty(key::PASSTHROUGH).iter().copied();
            self.set(key::PASSTHROUGH, Attr::array(earlier.chain([Attr::string(property.word())])));
        }
    }

    /// What the directives on a function or a call ask for.
    pub fn inline_directive(&self) -> InlineDirective {
        self.or_empty(key::CALL_INLINING) | self.or_empty(key::FUNCTION_INLINING)
    }

    /// Whether a function or a call says that it must be inlined.
    pub fn is_inlining_forced(&self) -> bool {
        self.inline_directive().contains(InlineDirective::ALWAYS)
            || self.has_property(Property::AlwaysInline)
    }
}

/// `#llvm.loop_annotation<...>`: what directives say about one loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoopHints {
    pub vectorize: Option<bool>,
    pub scalable_vectors: Option<bool>,
    pub vector_width: Option<u64>,
    pub unroll: Option<Unrolling>,
    pub unroll_and_jam: Option<Unrolling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    Disabled,
    Enabled,
    Full,
    Count(u64),
}

impl LoopHints {
    pub fn of(annotation: Attr) -> Option<Self> {
        annotation.body()?;
        let text = |directive, name| {
            Some(named(&named(annotation.parameters(), directive)?.nested, name)?.text)
        };
        let number = |directive, name| text(directive, name)?.parse().ok();
        let unrolling = |directive| {
            named(annotation.parameters(), directive).map(|_| match number(directive, "count") {
                _ if text(directive, "disable") == Some("true") => Unrolling::Disabled,
                _ if text(directive, "full") == Some("true") => Unrolling::Full,
                count => count.map_or(Unrolling::Enabled, Unrolling::Count),
            })
        };
        Some(Self {
            vectorize: text("vectorize", "disable").map(|off| off == "false"),
            scalable_vectors: text("vectorize", "scalableEnable").map(|on| on == "true"),
            vector_width: number("vectorize", "width"),
            unroll: unrolling("unroll"),
            unroll_and_jam: unrolling("unrollAndJam"),
        })
    }

    /// What an annotation says about unrolling.
    pub fn without_vectors(annotation: Attr) -> Attr {
        let hints = Self::of(annotation).unwrap_or_default();
        let spell = |(name, unrolling): (&str, Option<Unrolling>)| {
            Some(match unrolling? {
                Unrolling::Disabled => format!("{name} = <disable = true>"),
                Unrolling::Enabled => format!("{name} = <disable = false>"),
                Unrolling::Full => format!("{name} = <full = true>"),
                Unrolling::Count(times) => format!("{name} = <count = {times} : i64>"),
            })
        };
        let parts = [("unroll", hints.unroll), ("unrollAndJam", hints.unroll_and_jam)];
        let parts: Vec<_> = parts.into_iter().filter_map(spell).collect();
        Attr::dialect("llvm.loop_annotation", &parts.join(", "))
    }

    /// The annotation of a loop that should be vectorised, even if that regroups its sums.
    pub fn vector() -> Attr {
        Attr::dialect("llvm.loop_annotation", "vectorize = <disable = false>")
    }

    /// The annotation of a loop that must not be vectorised.
    pub fn scalar() -> Attr {
        Attr::dialect("llvm.loop_annotation", "vectorize = <disable = true>")
    }

    /// The annotation of a loop that must be neither vectorised nor unrolled.
    pub fn compact() -> Attr {
        Attr::dialect(
            "llvm.loop_annotation",
            "vectorize = <disable = true>, unroll = <disable = true>",
        )
    }
}

words! {
    GpuVendor { Nvidia "nvvm.target", Amd "rocdl.target" }
}

/// `#nvvm.target<...>` or `#rocdl.target<...>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTarget {
    pub vendor: GpuVendor,
    pub triple: Option<&'static str>,
    pub chip: Option<&'static str>,
    pub features: Option<&'static str>,
}

impl GpuTarget {
    pub fn of(target: Attr) -> Option<Self> {
        let AttrKind::Dialect { name, .. } = target.kind() else { return None };
        let [triple, chip, features] = ["triple", "chip", "features"]
            .map(|name| named(target.parameters(), name).map(|parameter| parameter.text));
        Some(Self { vendor: GpuVendor::named(name.as_str())?, triple, chip, features })
    }

    /// The attribute for a chip whose name needs no escapes.
    pub fn for_chip(vendor: GpuVendor, chip: &str) -> Attr {
        Attr::dialect(vendor.word(), &format!("chip = \"{chip}\""))
    }
}

/// `#fir.use_rename<"new", @unique>`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Renaming {
    pub new_name: &'static str,
    pub unique_name: &'static str,
}

impl Renaming {
    pub fn of(attr: Attr) -> Option<Self> {
        let [new_name, unique_name] = attr.parameters() else { return None };
        Some(Self { new_name: new_name.text, unique_name: unique_name.text.strip_prefix('@')? })
    }
}

/// The strings of `#llvm.target_features<["+avx2"]>`.
pub(crate) fn target_features(attr: Attr) -> impl Iterator<Item = &'static str> {
    attr.parameters().iter().flat_map(|list| &list.nested).map(|feature| feature.text)
}
