//! Loop directives and branch weights as LLVM's metadata.

use firabi_ir::dialect::{LoopHints, Unrolling};
use firabi_ir::{Attr, Op, key};
use inkwell::values::{BasicMetadataValueEnum, InstructionValue, MetadataValue};

use super::{Emitted, Failure, Unit, ffi};

impl<'ctx> Unit<'_, 'ctx> {
    fn named_node(
        &self,
        name: &str,
        operands: impl IntoIterator<Item = BasicMetadataValueEnum<'ctx>>,
    ) -> MetadataValue<'ctx> {
        let all: Vec<_> =
            [self.context.metadata_string(name).into()].into_iter().chain(operands).collect();
        self.context.metadata_node(&all)
    }

    pub fn annotate_branch(&self, branch: InstructionValue<'ctx>, op: &Op) -> Emitted<()> {
        let attach = |kind, node| {
            branch
                .set_metadata(node, self.context.get_kind_id(kind))
                .map_err(|error| Failure(error.to_string()))
        };
        let weights = op.attrs.raw(key::BRANCH_WEIGHTS).and_then(Attr::as_ints);
        if let Some(weights) = weights.filter(|it| it.len() == op.successors.len()) {
            let weights = weights.into_iter().map(|weight| {
                self.context.i32_type().const_int(weight as u32 as u64, false).into()
            });
            attach("prof", self.named_node("branch_weights", weights))?;
        }
        if let Some(directives) = op.attrs.raw(key::BRANCH_ANNOTATION).and_then(LoopHints::of) {
            attach(
                "llvm.loop",
                ffi::self_referential_node(self.context, &self.loop_hints(directives)),
            )?;
        }
        Ok(())
    }

    fn loop_hints(&self, directives: LoopHints) -> Vec<MetadataValue<'ctx>> {
        let count = |value| self.context.i32_type().const_int(value, false).into();
        let flag = |value: bool| self.context.bool_type().const_int(value.into(), false).into();
        let hint = |name: &str, operand| self.named_node(&format!("llvm.loop.{name}"), operand);
        let unrolling = |name, unrolling| match unrolling {
            Unrolling::Disabled => hint(&format!("{name}.disable"), None),
            Unrolling::Enabled => hint(&format!("{name}.enable"), None),
            Unrolling::Full => hint(&format!("{name}.full"), None),
            Unrolling::Count(times) => hint(&format!("{name}.count"), Some(count(times))),
        };
        let hints = [
            directives.vectorize.map(|on| hint("vectorize.enable", Some(flag(on)))),
            directives.scalable_vectors.map(|on| hint("vectorize.scalable.enable", Some(flag(on)))),
            directives.vector_width.map(|width| hint("vectorize.width", Some(count(width)))),
            directives.unroll.map(|it| unrolling("unroll", it)),
            directives.unroll_and_jam.map(|it| unrolling("unroll_and_jam", it)),
        ];
        hints.into_iter().flatten().collect()
    }
}
