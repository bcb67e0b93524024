//! A module with GPU code holds two programs. These passes separate them, and tie the host's to the
//! CUDA driver.
//!
//! | Pass | Side | Job |
//! |---|---|---|
//! | `gpu-kernels` | both | Moves CUDA Fortran's device code, its kernel loops and `gpu.launch` regions into a `gpu.module` |
//! | `gpu-device` | device | Lowers `threadIdx` and its like, shared variables, and what becomes a call of a library |
//! | `gpu-memory` | both | Lowers `memref`s; on the host, also allocations, copies and accesses of device memory |
//! | `gpu-check` | device | Refuses what a device cannot run |
//! | `gpu-launches` | host | Packs each launch's arguments, as `target-rewrite` has left them |

mod accesses;
mod allocatables;
mod captures;
pub mod check;
mod chips;
pub mod device;
mod handles;
mod imports;
pub mod kernels;
pub mod launches;
pub mod library;
mod loops;
pub mod memory;
mod memrefs;
mod needs;
mod reductions;
mod references;
mod regions;
mod residences;
mod runtime;
mod transfers;
mod values;

use firabi_ir::dialect::CudaData;
use firabi_ir::{Global, key};

pub const MEMORY: &str = "gpu-memory";

/// Where a module variable of CUDA Fortran lives; `None` on the host.
fn residence(global: &Global) -> Option<CudaData> {
    global.attrs.read(key::CUDA_DATA)
}

/// Whether both sides can reach this variable in the device's memory.
fn is_device_variable(global: &Global) -> bool {
    matches!(residence(global), Some(CudaData::Device | CudaData::Constant)) && !global.ty.is_box()
}

fn unsupported_variable(global: &Global) -> String {
    let what = if global.ty.is_box() { "allocatable or pointer " } else { "" };
    let (name, residence) = (global.name, residence(global).map_or("host", CudaData::word));
    format!("`{name}`, a static {what}variable with the attribute `{residence}`, is not supported")
}
