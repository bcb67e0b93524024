//! For `mvbits` on unsigned arguments, flang uses the destination's old value as a signless integer
//! without converting it. The parser puts the conversion in, so the module that it gives is well typed.

use super::Parser;
use crate::{Block, Op, OpKind, Type};

/// The operations that flang hands that value to.
pub(super) fn may_lack_conversion(kind: OpKind) -> bool {
    matches!(kind, OpKind::AndI | OpKind::OrI | OpKind::Select | OpKind::Convert)
}

pub(super) fn is_unsigned_form(actual: Type, stated: Type) -> bool {
    actual.is_unsigned() && actual.int_bits().map(Type::int) == Some(stated)
}

impl Parser<'_> {
    /// Appends to `block` the conversions that `op` lacks, and has it use them.
    pub(super) fn convert_unsigned(&mut self, block: Block, op: &mut Op, results: &[Type]) {
        let &[signless] = results else { return };
        if !may_lack_conversion(op.kind) || op.kind == OpKind::Convert {
            return;
        }
        for operand in &mut op.operands {
            if is_unsigned_form(self.body.ty(*operand), signless) {
                let mut conversion = Op::new(OpKind::Convert, &[*operand]);
                conversion.location = op.location;
                let id = self.body.new_op(conversion, &[signless]);
                self.body.ops_mut(block).push(id);
                *operand = self.body[id].result();
            }
        }
    }
}
