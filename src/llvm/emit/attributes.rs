//! FIR's `llvm.*` attributes as LLVM's own, for functions and calls alike.

use firabi_abi::Arch;
use firabi_ir::{Attr, Attrs, Function, Op, Type};
use firabi_passes::alias_attributes::BOUNDARY;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::AnyType;
use inkwell::values::{BasicValue, FastMathFlags};

use super::{Emitted, Failure, Unit, limits};

const FAST_MATH: [(&str, FastMathFlags); 8] = [
    ("reassoc", FastMathFlags::AllowReassoc),
    ("nnan", FastMathFlags::NoNaNs),
    ("ninf", FastMathFlags::NoInfs),
    ("nsz", FastMathFlags::NoSignedZeros),
    ("arcp", FastMathFlags::AllowReciprocal),
    ("contract", FastMathFlags::AllowContract),
    ("afn", FastMathFlags::ApproxFunc),
    ("fast", FastMathFlags::all()),
];

/// Copies `op`'s fast-math flags to `value`, if it is an instruction that can have them.
pub fn set_fast_math<'ctx>(op: &Op, value: impl BasicValue<'ctx>) {
    let Some(stated) = op.attrs.get("fastmath").or(op.attrs.get("fastmathFlags")) else { return };
    if let Some(instruction) = value.as_instruction_value() {
        let known = stated.flags().filter_map(|word| FAST_MATH.iter().find(|flag| flag.0 == word));
        // It is an error only for an instruction that cannot have them.
        _ = instruction.set_fast_math_flags(known.map(|flag| flag.1).collect());
    }
}

/// The word of `#fir.inline_attrs<...>`, which also names a function's flag, and LLVM's own.
const INLINING: [(&str, &str); 3] =
    [("no_inline", "noinline"), ("always_inline", "alwaysinline"), ("inline_hint", "inlinehint")];

/// LLVM's attribute, which only a function with alias facts has.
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
                // WebAssembly has no registers to spare one of, so the link is a plain argument.
                if let Some(name) = name.as_str().strip_prefix("llvm.")
                    && (name != "nest" || self.layouts.target().arch() != Arch::Wasm32)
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

    /// What a function or a call says about being inlined.
    pub fn inlining_attribute(&self, attrs: &Attrs) -> Option<Attribute> {
        let is_stated = |word: &str| {
            // LLVM refuses a function that has both this and `alwaysinline`.
            word == "no_inline" && attrs.array("passthrough").contains(&Attr::string("noinline"))
                || attrs.iter().any(|(name, value)| match name.as_str() {
                    "inline_attr" | "fir.inline_attr" => value.flags().any(|flag| flag == word),
                    name => name.strip_prefix("llvm.").unwrap_or(name) == word,
                })
        };
        INLINING.iter().find(|known| is_stated(known.0)).map(|known| self.attribute(known.1, 0))
    }

    pub fn function_attributes(&self, function: &Function) -> Vec<Attribute> {
        let mut attributes = match function.attrs.has(BOUNDARY) {
            // A tail call of itself would become a loop, as inlining might make one.
            true => vec![
                self.attribute("noinline", 0),
                self.context.create_string_attribute(NO_TAIL_CALLS, "true"),
            ],
            false => self.inlining_attribute(&function.attrs).into_iter().collect(),
        };
        let passed_through =
            function.attrs.array("passthrough").iter().filter_map(|word| word.as_str());
        let is_known = |word: &&str| {
            ["returns_twice", "strictfp", "noreturn", "nounwind", "cold", "willreturn"]
                .contains(word)
        };
        let applies = |word: &&str| *word != "strictfp" || !self.layouts.target().is_gpu();
        let words = passed_through.clone().filter(is_known).filter(applies);
        attributes.extend(words.map(|it| self.attribute(it, 0)));
        if function.attrs.has(firabi_passes::float_attributes::NO_ESTIMATES) {
            attributes.push(self.context.create_string_attribute("reciprocal-estimates", "none"));
        }
        if passed_through.into_iter().any(|word| word == "readonly") {
            attributes.push(self.attribute("memory", READS_ONLY));
        }
        if let Some(bytes) = function.attrs.int(firabi_passes::INLINED_STACK) {
            let bytes = bytes.to_string();
            attributes.push(self.context.create_string_attribute("inline-max-stacksize", &bytes));
        }
        if !function.is_declaration() {
            let shared = self.options.function_attributes.iter();
            attributes.extend(
                shared.map(|(key, value)| self.context.create_string_attribute(key, value)),
            );
        }
        attributes
    }
}
