//! A module with GPU code holds two programs. These passes part them, and tie the host's to the
//! CUDA driver.
//!
//! | Pass | Side | Job |
//! |---|---|---|
//! | `gpu-kernels` | both | Moves CUDA Fortran's device code and `gpu.launch` regions into a `gpu.module` |
//! | `gpu-device` | device | Lowers `threadIdx` and its like, and shared variables |
//! | `gpu-memory` | both | Lowers `memref`s; on the host, also allocations and copies of device memory |
//! | `gpu-check` | device | Refuses what a device cannot run |
//! | `gpu-launches` | host | Packs each launch's arguments, as `target-rewrite` has left them |

pub mod check;
mod chips;
pub mod device;
pub mod kernels;
pub mod launches;
pub mod memory;
mod memrefs;
mod outline;
mod references;
mod runtime;
mod transfers;
mod values;

pub use chips::device_of;
use firabi_ir::{Attr, Global};

/// Marks the host's global that is to hold the compiled code of the `gpu.module` that it names.
pub const IMAGE_OF: &str = "firabi.image_of";

/// The first pass, after which a host's and a device's code are apart.
pub const KERNELS: &str = "gpu-kernels";
pub const MEMORY: &str = "gpu-memory";

/// CUDA Fortran's word for where a module variable lives, such as `device`; `None` on the host.
fn residence(global: &Global) -> Option<&'static str> {
    global.attrs.get("data_attr").and_then(Attr::body)
}

/// Whether both sides can reach this variable in the device's memory.
fn is_device_variable(global: &Global) -> bool {
    matches!(residence(global), Some("device" | "constant")) && !global.ty.is_box()
}

fn unsupported_variable(global: &Global) -> String {
    let what = if global.ty.is_box() { "allocatable or pointer " } else { "" };
    let (name, residence) = (global.name, residence(global).unwrap_or("host"));
    format!("`{name}`, a static {what}variable with the attribute `{residence}`, is not supported")
}
