//! Translates FIR's attributes to LLVM's, for both functions and calls.

use firabi_abi::Arch;
use firabi_ir::dialect::{FastMath, InlineDirective, Property};
use firabi_ir::key::{self, Key};
use firabi_ir::{Attr, Attrs, Function, Op, Type};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::AnyType;
use inkwell::values::{BasicValue, FastMathFlags};

use super::{Emitted, Failure, Unit, limits};

const FAST_MATH: [(FastMath, FastMathFlags); 7] = [
    (FastMath::REASSOC, FastMathFlags::AllowReassoc),
    (FastMath::NNAN, FastMathFlags::NoNaNs),
    (FastMath::NINF, FastMathFlags::NoInfs),
    (FastMath::NSZ, FastMathFlags::NoSignedZeros),
    (FastMath::ARCP, FastMathFlags::AllowReciprocal),
    (FastMath::CONTRACT, FastMathFlags::AllowContract),
    (FastMath::AFN, FastMathFlags::ApproxFunc),
];

/// Copies `op`'s fast-math flags to `value`, if it is an instruction that can have them.
pub fn set_fast_math<'ctx>(op: &Op, value: impl BasicValue<'ctx>) {
    let stated = op.fast_math();
    if !stated.is_empty()
        && let Some(instruction) = value.as_instruction_value()
    {
        let flags = FAST_MATH.iter().filter(|flag| stated.contains(flag.0)).map(|flag| flag.1);
        // It is an error only for an instruction that cannot have them.
        _ = instruction.set_fast_math_flags(flags.collect());
    }
}

/// LLVM's inlining attributes, each with the directive and the flags that ask for it. They exclude
/// each other, and the first that is asked for wins.
const INLINING: [(Property, InlineDirective, [Key<()>; 2]); 3] = [
    (Property::NoInline, InlineDirective::NEVER, [key::NO_INLINE, key::LLVM_NO_INLINE]),
    (
        Property::AlwaysInline,
        InlineDirective::ALWAYS,
        [key::ALWAYS_INLINE, key::LLVM_ALWAYS_INLINE],
    ),
    (Property::InlineHint, InlineDirective::HINT, [key::INLINE_HINT, key::LLVM_INLINE_HINT]),
];

/// The LLVM attribute that disables tail calls. Only functions with alias scopes get it.
pub const NO_TAIL_CALLS: &str = "disable-tail-calls";

/// `memory(read)`: LLVM 22 has six kinds of memory, with two bits each.
const READS_ONLY: u64 = 0b01_01_01_01_01_01;

impl Unit<'_, '_> {
    /// `name` must be one of LLVM's: it crashes on any other.
    pub fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    pub fn signature_attributes(
        &self,
        arguments: &[Attrs],
        results: &[Attrs],
        mut add: impl FnMut(AttributeLoc, Attribute),
    ) -> Emitted<()> {
        let arguments = arguments.iter().zip((0..).map(AttributeLoc::Param));
        let result = results.iter().zip([AttributeLoc::Return]).filter(|_| results.len() == 1);
        for (attrs, place) in arguments.chain(result) {
            for (name, value) in attrs.iter() {
                // WebAssembly has no register for the host link, so there it is a plain argument.
                if (name != key::NEST.name() || self.layouts.target().arch() != Arch::Wasm32)
                    && let Some(name) = name.as_str().strip_prefix("llvm.")
                {
                    add(place, self.parameter_attribute(name, value)?);
                }
            }
        }
        Ok(())
    }

    fn parameter_attribute(&self, name: &str, value: Attr) -> Emitted<Attribute> {
        Ok(match name {
            "sret" | "byval" | "byref" => {
                let held = value.as_type().unwrap_or(Type::NONE);
                if name != "sret" {
                    limits::COPIED_ARGUMENT.check(self.layouts.of(held)?.size)?;
                }
                let ty = self.memory_type(held)?;
                // PowerPC's back end ignores the alignment of a bare array.
                let ty = if ty.is_array_type() {
                    self.context.struct_type(&[ty], false).into()
                } else {
                    ty
                };
                self.context.create_type_attribute(
                    Attribute::get_named_enum_kind_id(name),
                    ty.as_any_type_enum(),
                )
            }
            "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null" => {
                self.attribute(name, value.as_int().unwrap_or(1) as u64)
            }
            "nocapture" => self.attribute("captures", 0),
            "zeroext" | "signext" | "noext" | "inreg" | "nest" | "noalias" | "nonnull"
            | "noundef" | "nofree" | "readonly" | "readnone" | "writeonly" | "returned" => {
                self.attribute(name, 0)
            }
            _ => return Err(Failure(format!("the attribute `llvm.{name}` is not supported"))),
        })
    }

    /// The inlining attribute that a function or a call asks for.
    pub fn inlining_attribute(&self, attrs: &Attrs) -> Option<Attribute> {
        let (stated, ..) = INLINING.into_iter().find(|&(property, directive, flags)| {
            attrs.inline_directive().contains(directive)
                || flags.into_iter().any(|flag| attrs.holds(flag))
                || property == Property::NoInline && attrs.passed_through().any(|it| it == property)
        })?;
        Some(self.attribute(stated.word(), 0))
    }

    pub fn function_attributes(&self, function: &Function) -> Vec<Attribute> {
        let mut attributes = match function.attrs.holds(key::ALIAS_BOUNDARY) {
            // Its code must never end up in a loop, which inlining or a recursive tail call could
            // cause.
            true => vec![
                self.attribute("noinline", 0),
                self.context.create_string_attribute(NO_TAIL_CALLS, "true"),
            ],
            false => self.inlining_attribute(&function.attrs).into_iter().collect(),
        };
        let is_copied = |property: &Property| {
            use Property::{Cold, NoReturn, NoUnwind, ReturnsTwice, StrictFp, WillReturn};
            matches!(property, ReturnsTwice | NoReturn | NoUnwind | Cold | WillReturn)
                || *property == StrictFp && !self.layouts.target().is_gpu()
        };
        let copied = function.attrs.passed_through().filter(is_copied);
        attributes.extend(copied.map(|property| self.attribute(property.word(), 0)));
        if function.attrs.holds(key::NO_ESTIMATES) {
            attributes.push(self.context.create_string_attribute("reciprocal-estimates", "none"));
        }
        if function.attrs.passed_through().any(|property| property == Property::ReadOnly) {
            attributes.push(self.attribute("memory", READS_ONLY));
        }
        if let Some(bytes) = function.attrs.read(key::INLINED_STACK) {
            let bytes = bytes.to_string();
            attributes.push(self.context.create_string_attribute("inline-max-stacksize", &bytes));
        }
        if !function.is_declaration() {
            let shared = self.options.function_attributes.iter();
            attributes.extend(
                shared.map(|(key, value)| self.context.create_string_attribute(key, value)),
            );
        }
        if function.attrs.holds(key::WIDE_VECTORS) {
            attributes.push(self.context.create_string_attribute("prefer-vector-width", "512"));
        }
        attributes
    }
}
