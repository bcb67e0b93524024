//! Which GPU a `gpu.module` is for: its `#nvvm.target` or `#rocdl.target`.

use firabi_abi::{Target, TargetOptions};
use firabi_ir::dialect::{GpuTarget, GpuVendor};
use firabi_ir::{Module, Result, key};

/// The first target that the module lists, or NVIDIA's default, with the device's own layout.
pub fn device_of(module: &Module) -> Result<Target> {
    let stated = match module.attrs.or_empty(key::GPU_TARGETS).first() {
        None => GpuTarget { vendor: GpuVendor::Nvidia, triple: None, chip: None, features: None },
        Some(&stated) => GpuTarget::of(stated).ok_or_else(|| {
            let [nvidia, amd] = [GpuVendor::Nvidia, GpuVendor::Amd].map(GpuVendor::word);
            module.location.error(format!("`{stated}` is neither a `#{nvidia}` nor a `#{amd}`"))
        })?,
    };
    let triple = match stated.vendor {
        GpuVendor::Nvidia => "nvptx64-nvidia-cuda",
        GpuVendor::Amd => "amdgcn-amd-amdhsa",
    };
    let located = |error: firabi_abi::Error| module.location.error(error.to_string());
    let baseline: Target = stated.triple.unwrap_or(triple).parse().map_err(located)?;
    if !baseline.is_compatible_with(&triple.parse().map_err(located)?) {
        return Err(module.location.error(format!("this GPU target needs the triple {triple}")));
    }
    let chip = stated.chip.unwrap_or(baseline.cpu());
    let mut options = TargetOptions::default();
    options.cpu = Some(chip.to_owned());
    options.features = stated.features.unwrap_or(least_ptx(chip)).to_owned();
    let number = chip.trim_start_matches("sm_").trim_end_matches('a').parse::<u32>();
    if module.attrs.holds(key::LARGE_PARAMETERS) && number.is_ok_and(|number| number <= 90) {
        options.features += ",+ptx81";
    }
    Target::new(triple, &options).map_err(located)
}

/// Automatic arrays need PTX 7.3, and LLVM picks the oldest version that knows the chip.
fn least_ptx(chip: &str) -> &'static str {
    let number = chip.strip_prefix("sm_").and_then(|number| number.parse::<u32>().ok());
    if number.is_some_and(|number| number <= 86) { "+ptx73" } else { "" }
}
