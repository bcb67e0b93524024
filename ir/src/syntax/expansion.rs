//! How much an alias stands for. Aliases of aliases can double at each step, and nest without the
//! text nesting, so whatever later walks the value needs a bound of its own.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::limits::{ALIAS_PARTS, TEXT_DEPTH};
use crate::{Attr, AttrKind, Origin, OriginKind, Result, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Type(Type),
    Attr(Attr),
    Origin(Origin),
}

#[derive(Clone, Copy)]
struct Size {
    parts: u64,
    depth: u32,
}

#[derive(Default)]
pub(super) struct Expansions(FxHashMap<Part, Size>);

impl Part {
    fn parts(self) -> Vec<Self> {
        match self {
            Self::Type(ty) => match *ty.kind() {
                TypeKind::MemRef { element, space: Some(space), .. } => {
                    vec![Self::Type(element), Self::Attr(space)]
                }
                _ => ty.parts().map(Self::Type).collect(),
            },
            Self::Attr(attr) => match attr.kind() {
                &(AttrKind::Type(ty) | AttrKind::TypeGuard { ty, .. }) => vec![Self::Type(ty)],
                AttrKind::Array(items) => items.iter().copied().map(Self::Attr).collect(),
                AttrKind::Dictionary(attrs) => attrs.iter().map(|it| Self::Attr(it.1)).collect(),
                AttrKind::DataLayout(entries) => {
                    entries.iter().flat_map(|&(key, value)| [key, value]).map(Self::Attr).collect()
                }
                _ => Vec::new(),
            },
            Self::Origin(origin) => match origin.kind() {
                &OriginKind::CallSite { callee, caller } => {
                    [callee, caller].map(Self::Origin).into()
                }
                OriginKind::Fused { metadata, parts } => parts
                    .iter()
                    .copied()
                    .map(Self::Origin)
                    .chain(metadata.map(Self::Attr))
                    .collect(),
                &OriginKind::Named { inner: Some(inner), .. } => vec![Self::Origin(inner)],
                _ => Vec::new(),
            },
        }
    }
}

impl Expansions {
    fn measure(&mut self, whole: Part) -> Size {
        if let Some(&size) = self.0.get(&whole) {
            return size;
        }
        let mut size = Size { parts: 1, depth: 1 };
        for part in whole.parts() {
            let inner = crate::recurse(|| self.measure(part));
            size.parts = size.parts.saturating_add(inner.parts);
            size.depth = size.depth.max(inner.depth + 1);
        }
        self.0.insert(whole, size);
        size
    }
}

impl Parser<'_> {
    /// Checks the value of the alias that is defined at `offset`.
    pub(super) fn check_alias(&mut self, value: Part, offset: usize) -> Result<()> {
        let fault = match self.expansions.measure(value) {
            size if size.parts > ALIAS_PARTS => format!("has more than {ALIAS_PARTS} parts"),
            size if size.depth > TEXT_DEPTH => format!("nests more than {TEXT_DEPTH} deep"),
            _ => return Ok(()),
        };
        Err(self.error_at(offset, format!("what this alias stands for {fault}")))
    }
}
