//! What only GPU code has: kernels, attributions, positions in the grid and barriers.
//!
//! Every address in FIR is a generic one. Memory in another address space is cast where it is made,
//! and LLVM's optimiser infers the space again.

mod ffi;
pub mod maths;
mod operations;

use firabi_ir::{Attr, Function, FunctionKind, Type, key};
use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::{FunctionValue, GlobalValue, PointerValue};

use super::function::Emitter;
use super::{Emitted, Failure, Unit};

/// Enough for any type that dynamic shared memory may hold.
const DYNAMIC_SHARED_ALIGN: u32 = 16;
const DYNAMIC_SHARED_NAME: &str = "__firabi_dynamic_shared";

impl<'ctx> Unit<'_, 'ctx> {
    pub fn generic_address(&self, global: GlobalValue<'ctx>) -> PointerValue<'ctx> {
        let address = global.as_pointer_value();
        match address.get_type() == self.pointer_type() {
            true => address,
            false => address.const_address_space_cast(self.pointer_type()),
        }
    }

    pub fn mark_device_function(
        &self,
        function: &Function,
        declared: FunctionValue,
    ) -> Emitted<()> {
        let Some(convention) = self.layouts.target().kernel_calling_convention() else {
            let is_device_code = function.kind != FunctionKind::Func || function.is_kernel();
            return if is_device_code {
                Err("it must stand in a `gpu.module`".into())
            } else {
                Ok(())
            };
        };
        // Any function may hold a barrier, so no call may be moved into or out of a branch.
        for name in ["convergent", "nounwind"] {
            declared.add_attribute(AttributeLoc::Function, self.attribute(name, 0));
        }
        if function.is_kernel() {
            declared.set_call_conventions(convention);
        }
        Ok(())
    }

    fn add_shared(&self, size: u64, align: u32, name: &str) -> Emitted<GlobalValue<'ctx>> {
        let space = AddressSpace::try_from(self.layouts.target().address_spaces().workgroup);
        let space = space.map_err(|()| "the address space is too large")?;
        let global = self.llvm.add_global(self.bytes_type(size), Some(space), name);
        global.set_alignment(align);
        Ok(global)
    }

    /// Both back ends treat an external, zero-sized shared array as the launch's dynamic shared
    /// memory.
    fn dynamic_shared_memory(&self) -> Emitted<PointerValue<'ctx>> {
        let add = || self.add_shared(0, DYNAMIC_SHARED_ALIGN, DYNAMIC_SHARED_NAME);
        Ok(self.generic_address(self.llvm.get_global(DYNAMIC_SHARED_NAME).map_or_else(add, Ok)?))
    }
}

impl Emitter<'_, '_> {
    /// Gives each attribution its memory.
    pub fn attributions(&mut self, function: &Function) -> Emitted<()> {
        let FunctionKind::Gpu(memory) = &function.kind else { return Ok(()) };
        let all_attrs = memory.workgroup.iter().chain(&memory.private);
        for (at, (&value, attrs)) in function.attributions().iter().zip(all_attrs).enumerate() {
            let (extents, element) = self.ty(value).memref().ok_or("it needs a `memref`")?;
            let ty = extents.iter().fold(element, |inner, &extent| Type::array(inner, extent));
            let layout = self.unit.layouts.of(ty)?;
            let stated = attrs.raw(key::POINTEE_ALIGN).and_then(Attr::as_int).unwrap_or(1);
            let align = (u32::try_from(stated).ok().filter(|align| align.is_power_of_two()))
                .ok_or("the alignment of an attribution is not a power of two")?
                .max(layout.align as u32);
            if u32::try_from(layout.size).is_err() {
                return Err(Failure(format!("the attribution `{}` is too large", self.ty(value))));
            }
            let address = if at < memory.workgroup.len() {
                let (size, name) = (layout.size.max(1), format!("__shared{at}_{}", function.name));
                let global = self.unit.add_shared(size, align, &name)?;
                global.set_linkage(Linkage::Internal);
                global.set_initializer(&self.unit.bytes_type(size).into_array_type().get_undef());
                self.unit.generic_address(global)
            } else {
                self.slot_of(self.unit.memory_type(ty)?, align.into())?.address
            };
            self.define(value, address.into());
        }
        Ok(())
    }
}
