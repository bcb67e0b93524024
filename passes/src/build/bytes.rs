//! Moving and searching runs of bytes.

use firabi_ir::view::View;
use firabi_ir::{Op, OpKind, PointerKind, Type, key, view};

use super::slots::array_allocation;
use super::{Code, Cursor, Term, values};
use crate::analysis::allocations::Request;

const BLANK: i64 = b' ' as i64;
const EIGHT_BLANKS: i64 = i64::from_ne_bytes([b' '; 8]);

impl Cursor {
    fn memory_intrinsic(&self, kind: OpKind, to: Term, source: Term, size: Term) {
        let operands = [to.to(Type::POINTER), source, size.to(Type::I64)].map(|it| it.value);
        self.push(Op::new(kind, &operands).having(key::IS_VOLATILE, false), &[]);
    }

    /// For ranges that do not overlap.
    pub fn copy_bytes(&self, to: Term, from: Term, size: Term) {
        self.memory_intrinsic(OpKind::MemCpy, to, from.to(Type::POINTER), size);
    }

    pub fn move_bytes(&self, to: Term, from: Term, size: Term) {
        self.memory_intrinsic(OpKind::MemMove, to, from.to(Type::POINTER), size);
    }

    pub fn fill_bytes(&self, to: Term, byte: Term, size: Term) {
        self.memory_intrinsic(OpKind::MemSet, to, byte.to(Type::I8), size);
    }

    pub fn fill_with_blanks(&self, to: Term, size: Term) {
        self.fill_bytes(to, self.index(BLANK), size);
    }

    /// A size in bytes. One that would wrap round comes out too large to allocate.
    pub fn saturating_product(&self, factors: &[Term]) -> Term<'_> {
        self.value(|b| Request::product(b.body, 1, values(factors), 1).size(b)).index()
    }

    /// Memory from the heap, aligned for any type that [`super::Array::of`] takes. The program stops
    /// if there is none.
    pub fn allocate(&self, size: Term) -> Term<'_> {
        self.allocation(size, |op| op)
    }

    /// [`Self::allocate`], but null if there is no memory.
    pub fn try_to_allocate(&self, size: Term) -> Term<'_> {
        self.allocation(size, |op| op.marked(key::MAY_FAIL))
    }

    fn allocation(&self, size: Term, mark: fn(Op) -> Op) -> Term<'_> {
        let (op, ty) = array_allocation(OpKind::AllocMem, Type::I8, size.value);
        self.make(mark(op), ty).bytes()
    }

    pub fn free(&self, address: Term) {
        let heap = address.to(Type::pointer(PointerKind::Heap, Type::array(Type::I8, None)));
        self.push(view::Free { address: heap.value }.build_as(OpKind::FreeMem), &[]);
    }

    /// How many of `length` bytes match before one does not. `differ` compares the bytes of a word
    /// or a single one, given its type and its distance from where the search began.
    fn matching<'c>(
        &'c self,
        length: Term<'c>,
        differ: impl Fn(Type, Term<'c>) -> Term<'c>,
    ) -> Term<'c> {
        let words = length.binary(OpKind::ShrSI, 3);
        let skipped = self.find(words, |word| differ(Type::I64, word * 8)) * 8;
        skipped + self.find(length - skipped, |byte| differ(Type::I8, skipped + byte))
    }
}

fn is_not_blank(address: Term<'_>, ty: Type) -> Term<'_> {
    !address.load_unaligned(ty).equals(if ty == Type::I8 { BLANK } else { EIGHT_BLANKS })
}

impl Code<'_, '_> {
    pub fn leading_blanks(&self, text: Term, length: Term) -> Term<'_> {
        self.helper("leading_blanks", &[text.bytes(), length], &[Type::INDEX], |c, given| {
            vec![c.matching(given[1], |ty, at| is_not_blank(given[0].at(at), ty))]
        })[0]
    }

    /// `len_trim`, and zero for a negative length.
    pub fn trimmed_length(&self, text: Term, length: Term) -> Term<'_> {
        self.helper("trimmed_length", &[text.bytes(), length], &[Type::INDEX], |c, given| {
            let (text, length) = (given[0], given[1].max(0));
            let blanks = c.matching(length, |ty, back| {
                is_not_blank(text.at(length - back - if ty == Type::I8 { 1 } else { 8 }), ty)
            });
            vec![length - blanks]
        })[0]
    }

    /// How many bytes two strings share at their start.
    pub fn common_prefix(&self, texts: [Term; 2], length: Term) -> Term<'_> {
        let arguments = [texts[0].bytes(), texts[1].bytes(), length];
        self.helper("common_prefix", &arguments, &[Type::INDEX], |c, given| {
            vec![c.matching(given[2], |ty, at| {
                !given[0].at(at).load_unaligned(ty).equals(given[1].at(at).load_unaligned(ty))
            })]
        })[0]
    }
}
