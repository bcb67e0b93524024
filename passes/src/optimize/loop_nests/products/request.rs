//! The call of the support code.

use firabi_abi::Target;
use firabi_ir::Type;
use firabi_ir::dialect::Property;

use crate::build::{Code, Term};

/// What `struct product` of `src/llvm/runtime/product.h` holds.
pub struct Request<'c> {
    pub ty: Type,
    /// The rows, the columns and the terms.
    pub extents: [Term<'c>; 3],
    /// The address and the two strides of the target and of each operand.
    pub matrices: [[Term<'c>; 3]; 3],
    pub factors: [Term<'c>; 2],
    pub initial: Option<Term<'c>>,
}

impl<'c> Request<'c> {
    /// Gives whether the work is done. A helper lays the request out, since the caller may recurse.
    pub fn send(&self, c: &'c Code, uses_blas: bool) -> Term<'c> {
        let (part, kind) = self.ty.complex_part().map_or((self.ty, "real"), |it| (it, "complex"));
        let kind = format!("{kind}{}", if part == Type::F32 { 4 } else { 8 });
        let arguments = [
            &self.extents[..],
            self.matrices.as_flattened(),
            &self.factors,
            self.initial.as_slice(),
        ]
        .concat();
        let name = format!("multiply.{kind}.{}.{uses_blas}", arguments.len());
        let done =
            c.try_helper(Some(Property::NoInline), &name, &arguments, &[Type::I1], |c, given| {
                let held = |at: usize| {
                    given.get(at).map_or(c.index(0), |&value| {
                        let slot = c.slot(value.ty());
                        slot.store(value);
                        slot.index()
                    })
                };
                let words = [
                    &given[..6],
                    &[held(14)],
                    &given[6..9],
                    &[held(12)],
                    &given[9..12],
                    &[held(13)],
                ]
                .concat();
                let request = c.slot(Type::array(Type::INDEX, Some(words.len() as u64))).bytes();
                (0..).zip(words).for_each(|(at, word)| request.at(c.index(8 * at)).store(word));
                let has_done = |name: String| {
                    !c.call(&name, &[request], &[c.layouts.size_type()])[0].equals(0)
                };
                let own = || {
                    has_done(format!("firabi_multiply_{kind}_{}", vector_bytes(c.layouts.target())))
                };
                Some(vec![if uses_blas {
                    c.choose(has_done(format!("firabi_blas_{kind}")), || c.flag(true), own)
                } else {
                    own()
                }])
            });
        done.expect("its definition cannot give up")[0]
    }
}

/// A tile needs sixteen registers of this size. A wrong guess only costs time.
fn vector_bytes(target: &Target) -> u32 {
    let before_avx = [
        "x86-64",
        "x86-64-v2",
        "nocona",
        "core2",
        "penryn",
        "nehalem",
        "westmere",
        "k8",
        "amdfam10",
    ];
    if before_avx.contains(&target.cpu()) && !target.features().contains("+avx") { 16 } else { 32 }
}
