//! Loop directives and branch weights as LLVM's metadata.

use firabi_ir::{Attr, Op};
use inkwell::values::{BasicMetadataValueEnum, InstructionValue, MetadataValue};

use super::{Emitted, Failure, Unit, ffi};

/// The text of `name = ...` in the body of an attribute, without the brackets of a nested one.
fn parameter<'t>(body: &'t str, name: &str) -> Option<&'t str> {
    let mut depth = 0;
    let mut entries = body.split(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    });
    let value = entries
        .find_map(|entry| entry.trim().strip_prefix(name)?.trim_start().strip_prefix('='))?
        .trim();
    Some(value.split_once('<').map_or(value, |(_, inner)| inner.strip_suffix('>').unwrap_or(inner)))
}

fn number(body: &str, name: &str) -> Option<u64> {
    parameter(body, name)?.split(':').next()?.trim().parse().ok()
}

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
        if let Some(weights) = op
            .attrs
            .get("branch_weights")
            .and_then(Attr::as_ints)
            .filter(|w| w.len() == op.successors.len())
        {
            let weights = weights.into_iter().map(|weight| {
                self.context.i32_type().const_int(weight as u32 as u64, false).into()
            });
            attach("prof", self.named_node("branch_weights", weights))?;
        }
        if let Some(directives) = op.attrs.get("loop_annotation").and_then(Attr::body) {
            attach(
                "llvm.loop",
                ffi::self_referential_node(self.context, &self.loop_hints(directives)),
            )?;
        }
        Ok(())
    }

    fn loop_hints(&self, directives: &str) -> Vec<MetadataValue<'ctx>> {
        let count = |value| self.context.i32_type().const_int(value, false).into();
        let flag = |value: bool| self.context.bool_type().const_int(value.into(), false).into();
        let mut hints = Vec::new();
        let mut hint = |name: &str, operand| {
            hints.push(self.named_node(&format!("llvm.loop.{name}"), operand))
        };
        if let Some(body) = parameter(directives, "vectorize") {
            parameter(body, "disable")
                .into_iter()
                .for_each(|off| hint("vectorize.enable", Some(flag(off == "false"))));
            parameter(body, "scalableEnable")
                .into_iter()
                .for_each(|on| hint("vectorize.scalable.enable", Some(flag(on == "true"))));
            number(body, "width")
                .into_iter()
                .for_each(|width| hint("vectorize.width", Some(count(width))));
        }
        for (directive, name) in [("unroll", "unroll"), ("unrollAndJam", "unroll_and_jam")] {
            let Some(body) = parameter(directives, directive) else { continue };
            match number(body, "count") {
                _ if parameter(body, "disable") == Some("true") => {
                    hint(&format!("{name}.disable"), None)
                }
                _ if parameter(body, "full") == Some("true") => hint(&format!("{name}.full"), None),
                Some(times) => hint(&format!("{name}.count"), Some(count(times))),
                None => hint(&format!("{name}.enable"), None),
            }
        }
        hints
    }
}
