//! Which GPU a `gpu.module` is for: its `#nvvm.target` or `#rocdl.target`.

use firabi_abi::{Arch, Target, TargetOptions};
use firabi_ir::{Attr, AttrKind, Item, Location, Module, Result};

use crate::signatures::TARGET_REWRITE;

const NVIDIA: (&str, &str) = ("nvvm.target", "nvptx64-nvidia-cuda");
const AMD: (&str, &str) = ("rocdl.target", "amdgcn-amd-amdhsa");

/// The first target that the module lists, or NVIDIA's default, with the device's own layout.
pub fn device_of(module: &Module) -> Result<Target> {
    let (triple, parameters) = match module.attrs.array("targets").first().map(|it| (it, it.kind()))
    {
        None => (NVIDIA.1, ""),
        Some((stated, AttrKind::Dialect { name, .. })) if name.as_str() == NVIDIA.0 => {
            (NVIDIA.1, stated.body().unwrap_or(""))
        }
        Some((stated, AttrKind::Dialect { name, .. })) if name.as_str() == AMD.0 => {
            (AMD.1, stated.body().unwrap_or(""))
        }
        Some((other, _)) => {
            let message = format!("`{other}` is neither a `#{}` nor a `#{}`", NVIDIA.0, AMD.0);
            return Err(module.location.error(message));
        }
    };
    let located = |error: firabi_abi::Error| module.location.error(error.to_string());
    let baseline: Target =
        parameter(parameters, "triple").unwrap_or(triple).parse().map_err(located)?;
    if !baseline.is_compatible_with(&triple.parse().map_err(located)?) {
        return Err(module.location.error(format!("this GPU target needs the triple {triple}")));
    }
    let chip = parameter(parameters, "chip").unwrap_or(baseline.cpu());
    let mut options = TargetOptions::default();
    options.cpu = Some(chip.to_owned());
    options.features = parameter(parameters, "features").unwrap_or(least_ptx(chip)).to_owned();
    Target::new(triple, &options).map_err(located)
}

/// The value of `name = "value"` in the text of an attribute.
fn parameter<'t>(parameters: &'t str, name: &str) -> Option<&'t str> {
    let mut parts = parameters.split('"');
    std::iter::from_fn(|| parts.next().zip(parts.next())).find_map(|(before, value)| {
        let key = before.trim_end().strip_suffix('=')?.rsplit(',').next()?;
        (key.trim() == name).then_some(value)
    })
}

/// Automatic arrays need PTX 7.3, and LLVM picks the oldest version that knows the chip.
fn least_ptx(chip: &str) -> &'static str {
    let number = chip.strip_prefix("sm_").and_then(|number| number.parse::<u32>().ok());
    if number.is_some_and(|number| number <= 86) { "+ptx73" } else { "" }
}

/// Makes `chip` the target of each `gpu.module` in `host`.
pub fn retarget(host: &mut Module, chip: &str) -> Result<()> {
    let is_plain = chip.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let ((attribute, _), arch) = match chip {
        _ if is_plain && chip.starts_with("sm_") => (NVIDIA, Arch::Nvptx64),
        _ if is_plain && chip.starts_with("gfx") => (AMD, Arch::AmdGcn),
        _ => {
            return Err(
                Location::default().error(format!("`{chip}` is not a GPU like sm_80 or gfx90a"))
            );
        }
    };
    let is_rewritten = host.has_run(TARGET_REWRITE);
    for item in &mut host.items {
        let Item::GpuModule(device) = item else { continue };
        if is_rewritten && device_of(device)?.arch() != arch {
            return Err(device.location.error(format!(
                "this module already follows the calling convention of another GPU than {chip}"
            )));
        }
        let target = Attr::dialect(attribute, &format!("chip = \"{chip}\""));
        device.attrs.set("targets", Attr::array([target]));
    }
    Ok(())
}
