//! The variables that a device's code uses and does not hold. Each gets a variable on the device, which
//! the host updates before a launch.

use firabi_ir::dialect::CudaData;
use firabi_ir::{Global, Item, Module, Name, OpKind, PointerKind, Result, Rewrite, Type, view};
use rustc_hash::FxHashSet;

use super::library::CHECK_AUTOMATIC_ARRAY;
use super::memrefs::size_in_bytes;
use super::needs::is_automatic;
use super::residence;
use crate::analysis::symbols::addressed;
use crate::build::expansion::{replace, visit_ops};
use crate::build::globals::with_value;
use crate::build::write;
use crate::context::Context;

const ARRAY_LIMIT: &str = "__firabi_array_limit";

/// In the order of the numbers in `launches.c`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A copy of the descriptor of an allocatable or a pointer.
    Descriptor,
    /// The address of another file's device variable.
    DeviceAddress,
    ManagedAddress,
    /// The most bytes that an automatic array may have.
    ArrayLimit,
}

pub struct Import {
    pub kind: Kind,
    /// The host's variable, if it has one.
    pub variable: Name,
    pub ty: Type,
}

impl Import {
    /// The device's variable.
    pub fn name(&self) -> Name {
        match self.kind {
            Kind::Descriptor | Kind::ArrayLimit => self.variable,
            _ => Name::new(&format!("__firabi_address_{}", self.variable)),
        }
    }

    fn definition(&self) -> Global {
        let ty = match self.kind {
            Kind::Descriptor | Kind::ArrayLimit => self.ty,
            _ => Type::pointer(PointerKind::Ptr, Type::I8),
        };
        with_value(Global::declaration(self.name(), ty), |b| b.op(OpKind::ZeroBits, &[], ty))
    }
}

pub fn of(device: &Module) -> Vec<Import> {
    let used = addressed(&device.items);
    let import = |global: &Global| {
        let kind = match residence(global)? {
            _ if !global.is_declaration() || !used.contains(&global.name) => return None,
            _ if global.ty.is_box() => Kind::Descriptor,
            CudaData::Managed => Kind::ManagedAddress,
            _ => Kind::DeviceAddress,
        };
        Some(Import { kind, variable: global.name, ty: global.ty })
    };
    let has_arrays = device.functions().any(|function| function.body.all_ops().any(is_automatic));
    let limit = Import { kind: Kind::ArrayLimit, variable: Name::new(ARRAY_LIMIT), ty: Type::I64 };
    device.globals().filter_map(import).chain(has_arrays.then_some(limit)).collect()
}

/// Makes a device's code use its imports.
pub fn connect(device: &mut Module, context: &Context) -> Result<()> {
    let imports = of(device);
    let replaced: FxHashSet<_> = imports.iter().map(|it| Some(it.variable)).collect();
    device.items.retain(|item| !replaced.contains(&item.name()));
    device.items.extend(imports.iter().map(|it| Item::Global(it.definition())));

    let is_wanted = |kind| matches!(kind, OpKind::AddressOf | OpKind::Alloca);
    visit_ops(device, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        if is_automatic(&op) {
            let view::Allocation { lengths, extents, ty } = op.view();
            let (element, factors) = match ty.element().kind() {
                &firabi_ir::TypeKind::Char { kind, len: None } => {
                    (Type::int(8 * u32::from(kind)), [lengths, extents].concat())
                }
                _ => (ty.element(), extents.to_vec()),
            };
            let fixed = ty.extents().iter().copied().filter(Option::is_some);
            let all: Vec<_> = fixed.chain(factors.iter().map(|_| None)).collect();
            let bytes = size_in_bytes(b, &all, element, &factors, context.layouts)?;
            write(b, callees, |c| {
                let limit = c.address_of(Name::new(ARRAY_LIMIT)).get();
                c.call(CHECK_AUTOMATIC_ARRAY, &[c.term(bytes).to(Type::I64), limit], &[]);
            });
        }
        let symbol = op.try_view::<view::AddressOf>().map(|it| it.symbol);
        match imports.iter().find(|it| Some(it.variable) == symbol && it.name() != it.variable) {
            Some(import) => {
                replace(b, callees, id, |c, _| Ok(Some(c.address_of(import.name()).get())))
            }
            None => Ok(Rewrite::Keep),
        }
    })
}
