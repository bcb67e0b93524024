//! Loop directives and branch weights as LLVM's metadata.

use firabi_ir::dialect::{LoopHints, Unrolling};
use firabi_ir::{Attr, Op, key};
use inkwell::memory_buffer::MemoryBuffer;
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
        let directives = op.attrs.raw(key::BRANCH_ANNOTATION).and_then(LoopHints::of);
        let independent = (self.access_group_of(op))
            .map(|group| self.named_node("llvm.loop.parallel_accesses", [group.into()]));
        if directives.is_some() || independent.is_some() {
            let mut hints = self.loop_hints(directives.unwrap_or_default());
            hints.extend(independent);
            attach("llvm.loop", ffi::self_referential_node(self.context, &hints))?;
        }
        Ok(())
    }

    /// One group serves all independent loops, since none of them is inside another.
    pub fn access_group_of(&self, op: &Op) -> Option<MetadataValue<'ctx>> {
        // LLVM's C interface cannot make an empty node that is distinct.
        let parse = || {
            let text = b"!group = !{!0}\n!0 = distinct !{}\0";
            let text = MemoryBuffer::create_from_memory_range_copy(text, "group");
            self.context.create_module_from_ir(text).ok()?.get_global_metadata("group").pop()
        };
        op.attrs.holds(key::INDEPENDENT).then(|| *self.access_group.get_or_init(parse))?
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
