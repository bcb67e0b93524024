//! Extra functions for the crate `firabi-capi`. They are not part of the library's interface.

use firabi_ir::Module;

use crate::timings::Timings;
use crate::{Error, Options};

/// Calls `handler` where LLVM would end the process. Only the first call has an effect.
pub fn on_llvm_fatal_error(handler: fn(&str) -> !) {
    crate::llvm::backend::on_fatal_error(handler);
}

/// Like [`emit`](crate::emit), but uses only the threads of rayon's current pool. The handler of
/// [`on_llvm_fatal_error`] must know the thread that it is called on.
pub fn emit_on_current_pool(module: Module, options: &Options) -> Result<Vec<u8>, Error> {
    firabi_ir::verify(&module)?;
    Ok(crate::compile::compile_module(module, options, &mut Timings::default())?.bytes)
}
