//! The call of the support code.

use firabi_ir::Type;
use firabi_ir::dialect::Property;

use crate::analysis::processor::may_have_avx;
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
                let has_done = |name: String| c.support_does(&name, &[request]);
                // A tile needs sixteen registers of this size.
                let vector_bytes = if may_have_avx(c.layouts.target()) { 32 } else { 16 };
                let own = || has_done(format!("firabi_multiply_{kind}_{vector_bytes}"));
                Some(vec![if uses_blas {
                    c.choose(has_done(format!("firabi_blas_{kind}")), || c.flag(true), own)
                } else {
                    own()
                }])
            });
        done.expect("its definition cannot give up")[0]
    }
}
