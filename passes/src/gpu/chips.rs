//! `--gpu-arch`: changes the GPU that each `gpu.module` is for.

use firabi_abi::Arch;
use firabi_ir::dialect::{GpuTarget, GpuVendor};
use firabi_ir::{Attr, Item, Location, Module, Result, key};

use crate::layout::devices::device_of;

pub fn retarget(host: &mut Module, chip: &str, is_rewritten: bool) -> Result<()> {
    let is_plain = chip.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let (vendor, arch) = match chip {
        _ if is_plain && chip.starts_with("sm_") => (GpuVendor::Nvidia, Arch::Nvptx64),
        _ if is_plain && chip.starts_with("gfx") => (GpuVendor::Amd, Arch::AmdGcn),
        _ => {
            return Err(
                Location::default().error(format!("`{chip}` is not a GPU like sm_80 or gfx90a"))
            );
        }
    };
    for item in &mut host.items {
        let Item::GpuModule(device) = item else { continue };
        if is_rewritten && device_of(device)?.arch() != arch {
            return Err(device.location.error(format!(
                "this module already follows the calling convention of another GPU than {chip}"
            )));
        }
        device.attrs.set(key::GPU_TARGETS, Attr::array([GpuTarget::for_chip(vendor, chip)]));
    }
    Ok(())
}
