//! The sizes, alignments and offsets of FIR's types, as `firabi-abi` computes them.

pub mod c_types;
pub mod devices;
mod entries;
pub mod tables;

pub(crate) use entries::align_like;

use std::sync::{Arc, PoisonError, RwLock};

use firabi_abi::{DescriptorLayout, Layout, RecordLayout, Target};
use firabi_ir::{Diagnostic, Location, MAX_RANK, Module, Result, Type, TypeKind};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    #[error("the size of `{0}` is not known when compiling")]
    NoFixedSize(Type),
    #[error(transparent)]
    Target(#[from] firabi_abi::Error),
}

impl LayoutError {
    pub fn at(self, location: Location) -> Diagnostic {
        location.error(self.to_string())
    }
}

/// The target of one module, with a cache of the layouts asked for.
pub struct Layouts {
    target: Target,
    /// What a `gpu.module` inside this one inherits.
    entries: entries::Entries,
    known: RwLock<FxHashMap<Type, Arc<RecordLayout>>>,
}

impl Layouts {
    /// For a top module. A target that contradicts what the module says of itself is an error.
    pub fn new(module: &Module, target: &Target) -> Result<Self> {
        entries::check_host(module, target).map(|()| Self::of_target(target.clone(), module))
    }

    /// For a `gpu.module` inside the module that `self` is for.
    pub fn of_gpu_module(&self, module: &Module) -> Result<Self> {
        let device = entries::device_target(module, &self.target, self.entries)?;
        Ok(Self::of_target(device, module))
    }

    /// For a target by itself, whatever any module says.
    pub(crate) fn plain(target: Target) -> Self {
        Self::of_target(target, &Module::default())
    }

    fn of_target(target: Target, module: &Module) -> Self {
        Self { target, entries: entries::entries(module), known: RwLock::default() }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// `size_t`, which is also the type of a hidden character length.
    pub fn size_type(&self) -> Type {
        Type::int(self.target.pointer_bits())
    }

    /// What `malloc` gives on every system: room for two pointers.
    pub(crate) fn heap_alignment(&self) -> u64 {
        u64::from(self.target.pointer_bits() / 4)
    }

    /// Whether the target is sure to have `malloc`, `write` and `exit`.
    pub(crate) fn has_c_library(&self) -> bool {
        !self.target.is_gpu() && self.target.os() != firabi_abi::Os::None
    }

    pub fn descriptor(&self) -> DescriptorLayout {
        self.target.data_layout().descriptor()
    }

    /// Whether a descriptor of this type ends with the address of a type description.
    pub fn has_addendum(descriptor: Type) -> bool {
        matches!(descriptor.entity().element().kind(), TypeKind::Record(_) | TypeKind::None)
    }

    /// The layout of a descriptor like `descriptor`, but of the given rank.
    pub fn descriptor_of_rank(&self, descriptor: Type, rank: usize) -> Layout {
        let record = descriptor.entity().element().record();
        let parameters = record.map_or(0, |record| record.len_parameters().len() as u32);
        self.descriptor().layout(rank as u32, Self::has_addendum(descriptor).then_some(parameters))
    }

    /// The layout of a type in memory. That of a `!fir.box` is the descriptor's own.
    pub fn of(&self, ty: Type) -> Result<Layout, LayoutError> {
        let data = self.target.data_layout();
        Ok(match ty.kind() {
            TypeKind::Record(_) | TypeKind::Tuple(_) => self.members(ty)?.layout,
            TypeKind::Box { .. } => self.descriptor_of_rank(ty, ty.rank().unwrap_or(MAX_RANK)),
            TypeKind::Array { extents, element } if !extents.is_empty() => {
                extents.iter().try_fold(self.of(*element)?, |layout, extent| {
                    Ok::<_, LayoutError>(
                        data.array(layout, extent.ok_or(LayoutError::NoFixedSize(ty))?)?,
                    )
                })?
            }
            _ => data.layout(&c_types::of(ty, self)?)?,
        })
    }

    /// The offset of the member at `index` of a record, tuple, complex number or string, or of the
    /// element at that position of an array.
    pub fn offset(&self, ty: Type, index: u64) -> Result<u64, LayoutError> {
        let offset = match ty.kind() {
            TypeKind::Record(_) | TypeKind::Tuple(_) => {
                self.members(ty)?.offsets.get(index as usize).copied()
            }
            _ => self.of(ty.member(0).unwrap_or(ty.element()))?.size.checked_mul(index),
        };
        offset.ok_or(LayoutError::NoFixedSize(ty))
    }

    fn members(&self, ty: Type) -> Result<Arc<RecordLayout>, LayoutError> {
        if let Some(known) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(&ty) {
            return Ok(known.clone());
        }
        let members = (0..).map_while(|index| ty.member(index));
        let layouts = members
            .map(|member| firabi_ir::recurse(|| self.of(member)))
            .collect::<Result<Vec<_>, _>>()?;
        let is_packed = ty.record().is_some_and(|record| record.is_packed());
        let layout = Arc::new(self.target.data_layout().record(layouts, is_packed)?);
        self.known.write().unwrap_or_else(PoisonError::into_inner).insert(ty, layout.clone());
        Ok(layout)
    }
}
