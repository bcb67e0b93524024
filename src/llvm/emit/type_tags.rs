//! Tells LLVM that storing a number or a character never changes a descriptor.
//!
//! That holds everywhere, so unlike the rules for dummy arguments it can be a type-based tag. All
//! numeric types share one tag, because real programs read one type as another.

use std::cell::OnceCell;

use firabi_ir::{Type, TypeKind};
use inkwell::values::{InstructionValue, MetadataValue};

use super::{Emitted, Failure, Unit};

/// The id of the `tbaa` metadata kind, and the tags for descriptors and for data.
pub type Tags<'ctx> = OnceCell<(u32, [MetadataValue<'ctx>; 2])>;

/// What a piece of memory holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Unknown,
    Descriptor,
    Data,
}

impl Contents {
    pub fn of(ty: Type) -> Self {
        match ty.kind() {
            TypeKind::Box { .. } => Self::Descriptor,
            TypeKind::Char { .. } => Self::Data,
            _ if ty.is_number() => Self::Data,
            _ => Self::Unknown,
        }
    }
}

impl<'ctx> Unit<'_, 'ctx> {
    fn type_tag(&self, name: &str) -> MetadataValue<'ctx> {
        let context = self.context;
        let (name, zero) = (context.metadata_string(name), context.i64_type().const_zero());
        let root = context.metadata_node(&[context.metadata_string("firabi").into()]);
        let ty = context.metadata_node(&[name.into(), root.into(), zero.into()]);
        context.metadata_node(&[ty.into(), ty.into(), zero.into()])
    }

    pub fn tag_access(&self, access: InstructionValue<'ctx>, contents: Contents) -> Emitted<()> {
        if !self.options.optimize || contents == Contents::Unknown {
            return Ok(());
        }
        let (kind, tags) = self.type_tags.get_or_init(|| {
            (self.context.get_kind_id("tbaa"), ["descriptor", "data"].map(|it| self.type_tag(it)))
        });
        (access.set_metadata(tags[usize::from(contents == Contents::Data)], *kind))
            .map_err(|error| Failure(error.to_string()))
    }
}
