//! What the passes share with the host's support code, in `src/llvm/runtime/cuda/`.

use firabi_abi::{Endianness, Os};
use firabi_ir::dialect::CudaData;
use firabi_ir::{Global, Item, Module, Name, Result, Type, Value, key};

use super::memory::needs_driver;
use crate::analysis::symbols::references;
use crate::build::globals::shared_global;
use crate::build::{Code, Term};
use crate::context::Context;

/// The procedures of `cudafor` that give the last error. A program that calls one handles the errors
/// of its launches itself.
const ERROR_INQUIRIES: [&str; 2] =
    ["firabi_cudafor_get_last_error", "firabi_cudafor_peek_at_last_error"];

pub fn is_of_cudafor(name: Name) -> bool {
    ["firabi_cudafor_", "_QMcudaforPcudageterrorstring"]
        .iter()
        .any(|it| name.as_str().starts_with(it))
}

/// Refuses a host that the support code is not for, and defines the variables that all the objects of
/// a program share.
pub fn prepare(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if (target.os(), target.pointer_bits(), target.endianness())
        != (Os::Linux, 64, Endianness::Little)
    {
        let mut ops = module.functions().flat_map(|function| function.body.all_ops());
        let user = ops.find(|op| needs_driver(op.kind) || op.callee().is_some_and(is_of_cudafor));
        return Err(user.map_or(module.location, |op| op.location).error(format!(
            "the CUDA driver is used only from 64-bit little-endian Linux, not from {target}"
        )));
    }
    let room = Type::array(Type::I64, Some(8));
    let mut thread = shared_global("firabi_cuda_thread", room);
    thread.attrs.mark(key::THREAD_LOCAL);
    let mut uses = module.items.iter().flat_map(references);
    let asks = uses.any(|it| ERROR_INQUIRIES.contains(&it.symbol.as_str()));
    let asks = asks.then(|| shared_global("firabi_cuda_errors_are_asked_for", Type::I8));
    for global in [shared_global("firabi_cuda_program", room), thread].into_iter().chain(asks) {
        add_unless_present(module, global);
    }
    Ok(())
}

pub fn add_unless_present(module: &mut Module, global: Global) {
    if module.items.iter().all(|item| item.name() != Some(global.name)) {
        module.items.push(Item::Global(global));
    }
}

/// A handle leads to a kernel or a device variable. Other objects use it by this name.
pub fn handle_name(symbol: Name) -> Name {
    Name::new(&format!("__firabi_device_{symbol}"))
}

/// A handle that another file may define.
pub fn foreign_handle(name: Name) -> Global {
    Global::declaration(name, Type::tuple(vec![Type::I8.reference(); 3]))
}

/// Where the address of a static `managed` variable is kept.
pub fn managed_slot(variable: Name) -> Global {
    shared_global(&format!("__firabi_managed_{variable}"), Type::I64)
}

impl Code<'_, '_> {
    /// Calls `firabi_cuda_NAME`. It takes descriptors, addresses and integers of 64 bits.
    pub(super) fn cuda(&self, name: &str, arguments: &[Term], results: &[Type]) -> Vec<Term<'_>> {
        let plain = |&argument: &Term| match argument.ty() {
            ty if ty.is_box() => self.term(argument.untyped().value),
            ty if ty.int_bits().is_some() => self.term(argument.to(Type::I64).value),
            _ => self.term(argument.bytes().value),
        };
        let arguments: Vec<_> = arguments.iter().map(plain).collect();
        self.call(&format!("firabi_cuda_{name}"), &arguments, results)
    }

    pub(super) fn cuda_address(&self, name: &str, arguments: &[Term]) -> Term<'_> {
        self.cuda(name, arguments, &[Type::I8.reference()])[0]
    }

    /// The `enum memory` of the support code. `None` is the host's heap.
    pub(super) fn cuda_memory(&self, place: Option<CudaData>) -> Term<'_> {
        self.index(match place {
            None => 0,
            Some(CudaData::Pinned) => 1,
            Some(CudaData::Managed) => 3,
            Some(_) => 2,
        })
    }

    pub(super) fn cuda_allocate(&self, size: Term, place: CudaData) -> Term<'_> {
        self.cuda_address("allocate", &[size, self.cuda_memory(Some(place))])
    }

    /// For device and managed memory alike.
    pub(super) fn cuda_free(&self, address: Term) {
        self.cuda("free", &[address, self.cuda_memory(Some(CudaData::Device))], &[]);
    }

    /// A `gpu.launch_func` has no stream, so the thread keeps it for its next launch.
    pub(super) fn cuda_choose_stream(&self, variable: Option<Value>) {
        if let Some(variable) = variable {
            self.cuda("choose_stream", &[self.term(variable).get()], &[]);
        }
    }

    pub(super) fn size_of(&self, ty: Type) -> Result<Term<'_>> {
        let layout = self.layouts.of(ty).map_err(|error| error.at(self.build(|b| b.location)))?;
        Ok(self.index(layout.size as i64))
    }

    pub(super) fn refuse<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.build(|b| b.location).error(message))
    }
}
