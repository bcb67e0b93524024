//! The support code for GPUs: the host's in `cuda/`, and the device's in `device/`.

use std::sync::OnceLock;

use firabi_abi::{Arch, Target};

use super::Source;

/// These are compiled only for 64 bits.
macro_rules! wide_sources {
    ($($name:literal),*) => {
        [$(Source {
            name: $name,
            code: ["", include_str!(concat!("generated/", $name, ".ll"))],
            entry_points: OnceLock::new(),
        }),*]
    };
}

pub(super) static HOST: [Source; 5] = wide_sources!(
    "cuda_cudafor.64",
    "cuda_launches.64",
    "cuda_allocatables.64",
    "cuda_memory.64",
    "cuda_driver.64"
);
static NVIDIA: [Source; 4] = wide_sources!(
    "device_arithmetic.nvptx64",
    "device_assignment.nvptx64",
    "device_output.nvptx64",
    "device_warps.nvptx64"
);
static AMD: [Source; 1] = wide_sources!("device_arithmetic.amdgcn");

/// Each may call those after it, and all the other support code.
pub(crate) fn sources(target: &Target) -> impl Iterator<Item = &'static Source> {
    match target.arch() {
        Arch::Nvptx64 => &NVIDIA[..],
        Arch::AmdGcn => &AMD,
        _ if target.pointer_bits() == 64 => &HOST,
        _ => &[],
    }
    .iter()
}
