//! `omp.threadprivate`: the address of the running thread's copy of a global.
//!
//! Nothing marks such a global where it is defined, and flang's objects ask libomp for their copies,
//! so it cannot be thread-local itself. A thread-local pointer remembers libomp's answer instead.

use firabi_ir::{Name, Op};
use firabi_passes::origin::symbol_behind;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::{BasicValueEnum, FunctionValue};

use super::function::{Emitter, only_operand};
use super::{Emitted, Unit};

/// Starts the name of each function that gives such an address. To LLVM's optimiser it has no effects,
/// so that loops do not repeat it. The back end inlines it afterwards.
pub const GETTER: &str = "firabi.thread_copy.";

const ASK_LIBOMP: &str = "firabi_thread_copy";

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn thread_copy(&self, op: &Op) -> Emitted<BasicValueEnum<'ctx>> {
        let global = symbol_behind(self.body, only_operand(op)).ok_or("it needs a global")?;
        let call = self.builder.build_call(self.unit.getter(global)?, &[], "")?;
        call.try_as_basic_value().basic().ok_or_else(|| "LLVM has made no value".into())
    }
}

impl<'ctx> Unit<'_, 'ctx> {
    fn getter(&self, global: Name) -> Emitted<FunctionValue<'ctx>> {
        // Each part of a module has its own.
        let name = format!("{GETTER}{global}.{}", self.symbols.part_number());
        if let Some(known) = self.llvm.get_function(&name) {
            return Ok(known);
        }
        let (pointer, bytes) =
            (self.pointer_type(), self.layouts.of(self.global_type(global)?)?.size);
        let getter =
            self.llvm.add_function(&name, pointer.fn_type(&[], false), Some(Linkage::Internal));
        for property in ["memory", "nounwind", "willreturn", "speculatable", "noinline"] {
            getter.add_attribute(AttributeLoc::Function, self.attribute(property, 0));
        }
        for (key, value) in &self.options.function_attributes {
            getter.add_attribute(
                AttributeLoc::Function,
                self.context.create_string_attribute(key, value),
            );
        }
        getter.add_attribute(AttributeLoc::Return, self.attribute("dereferenceable", bytes.max(1)));

        let remembered = self.llvm.add_global(pointer, None, &format!("{name}.address"));
        remembered.set_initializer(&pointer.const_null());
        remembered.set_linkage(Linkage::Internal);
        remembered.set_thread_local(true);
        let size_type = self.context.ptr_sized_int_type(&self.data, None);
        let ask = self.llvm.get_function(ASK_LIBOMP).unwrap_or_else(|| {
            self.llvm.add_function(
                ASK_LIBOMP,
                pointer.fn_type(&[pointer.into(), size_type.into()], false),
                None,
            )
        });

        let [start, known, unknown] = [""; 3].map(|it| self.context.append_basic_block(getter, it));
        let builder = self.context.create_builder();
        builder.position_at_end(start);
        let address = builder.build_load(pointer, remembered.as_pointer_value(), "")?;
        builder.build_conditional_branch(
            builder.build_is_null(address.into_pointer_value(), "")?,
            unknown,
            known,
        )?;
        builder.position_at_end(known);
        builder.build_return(Some(&address))?;
        builder.position_at_end(unknown);
        let arguments = [self.address_of(global)?.into(), size_type.const_int(bytes, false).into()];
        let answer = builder.build_call(ask, &arguments, "")?.try_as_basic_value();
        let answer = answer.basic().ok_or("LLVM has made no value")?;
        builder.build_store(remembered.as_pointer_value(), answer)?;
        builder.build_return(Some(&answer))?;
        Ok(getter)
    }
}
