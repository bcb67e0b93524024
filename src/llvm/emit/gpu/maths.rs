//! Links the maths library of a GPU's maker into device code: NVIDIA's libdevice, or AMD's OCML. Both
//! come as LLVM bitcode, and are looked for only if the code needs them.

use std::path::{Path, PathBuf};

use firabi_abi::{Arch, Target};
use firabi_passes::maths_function;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::values::{BasicValue, FunctionValue};

use super::super::{Emitted, Failure, ffi};
use crate::llvm::runtime;

/// Names the only folder to look in.
const SETTING: &str = "FIRABI_DEVICE_LIBRARIES";

struct Library {
    title: &'static str,
    file: &'static str,
    /// How the names of its functions start.
    prefix: &'static str,
    packages: &'static str,
    /// Variables that name an installation.
    homes: &'static [&'static str],
    /// Where it is in an installation.
    inside: &'static str,
    usual_folders: &'static [&'static str],
}

const NVIDIA: Library = Library {
    title: "NVIDIA's libdevice",
    file: "libdevice.10.bc",
    prefix: "__nv_",
    packages: "the CUDA toolkit (Debian's nvidia-cuda-toolkit, or nvidia-cuda-nvcc-cu12 for Python)",
    homes: &["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"],
    inside: "nvvm/libdevice",
    usual_folders: &[
        "/usr/local/cuda/nvvm/libdevice",
        "/opt/cuda/nvvm/libdevice",
        "/usr/lib/nvidia-cuda-toolkit/libdevice",
    ],
};

const AMD: Library = Library {
    title: "AMD's device libraries",
    file: "ocml.bc",
    prefix: "__ocml_",
    packages: "rocm-device-libs",
    homes: &["ROCM_PATH"],
    inside: "amdgcn/bitcode",
    usual_folders: &[
        "/opt/rocm/amdgcn/bitcode",
        "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
        "/usr/lib64/amdgcn/bitcode",
    ],
};

/// The files that set OCML's options, for IEEE arithmetic. Later releases lack some.
const AMD_OPTIONS: [&str; 5] = [
    "finite_only_off",
    "unsafe_math_off",
    "daz_opt_off",
    "correctly_rounded_sqrt_on",
    "wavefrontsize64_on",
];

impl Library {
    fn find(&self) -> Option<PathBuf> {
        let variable = |name: &str| std::env::var_os(name).filter(|it| !it.is_empty());
        if let Some(folder) = variable(SETTING) {
            return Some(PathBuf::from(folder)).filter(|it| it.join(self.file).is_file());
        }
        // Where `scripts/test --all` puts `ptxas`.
        let cache = variable("XDG_CACHE_HOME").map(PathBuf::from);
        let cache = cache.or_else(|| Some(Path::new(&variable("HOME")?).join(".cache")));
        let path = variable("PATH").unwrap_or_default();
        let programs = std::env::split_paths(&path).chain(cache.map(|it| it.join("firabi")));
        let assemblers = programs.filter_map(|folder| folder.join("ptxas").canonicalize().ok());
        let around_assemblers = assemblers.filter_map(|it| Some(it.ancestors().nth(2)?.to_owned()));
        let homes = self.homes.iter().filter_map(|&name| variable(name)).map(PathBuf::from);
        let folders = homes.chain(around_assemblers).map(|home| home.join(self.inside));
        folders
            .chain(self.usual_folders.iter().map(PathBuf::from))
            .find(|it| it.join(self.file).is_file())
    }

    /// Its name for a function that the module declares, if that is one of maths.
    fn name_for(&self, declared: &str) -> Option<String> {
        if declared.starts_with(self.prefix) {
            return Some(declared.to_owned());
        }
        let (stem, bits) = maths_function(declared)?;
        Some(match (self.prefix, bits) {
            ("__nv_", 32) => format!("__nv_{stem}f"),
            ("__nv_", _) => format!("__nv_{stem}"),
            (prefix, _) => format!("{prefix}{stem}_f{bits}"),
        })
    }
}

fn name_of(function: FunctionValue) -> String {
    function.get_name().to_string_lossy().into_owned()
}

fn is_missing(function: &FunctionValue) -> bool {
    function.count_basic_blocks() == 0
        && function.as_global_value().as_pointer_value().get_first_use().is_some()
}

pub fn link<'ctx>(
    module: &Module<'ctx>,
    context: &'ctx Context,
    target: &Target,
    attributes: &[(String, String)],
) -> Emitted<()> {
    let library = match target.arch() {
        Arch::Nvptx64 => &NVIDIA,
        Arch::AmdGcn => &AMD,
        _ => return Ok(()),
    };
    let named = |function| Some((function, library.name_for(&name_of(function))?));
    let wanted: Vec<_> = module.get_functions().filter(is_missing).filter_map(named).collect();
    let Some(first) = wanted.first().map(|it| name_of(it.0)) else { return Ok(()) };
    let Library { title, file, packages, .. } = library;
    let folder = library.find().ok_or_else(|| {
        let first = maths_function(&first).map_or(first.as_str(), |it| it.0);
        Failure(format!(
            "device code needs {title} for `{first}`; install {packages}, or set {SETTING} to the \
             folder that holds {file}"
        ))
    })?;
    let read = |path: PathBuf| {
        Module::parse_bitcode_from_path(&path, context).map_err(|error| {
            Failure(format!("cannot read '{}': {}", path.display(), error.to_string()))
        })
    };
    let definitions = read(folder.join(file))?;
    for (function, name) in wanted {
        if definitions.get_function(&name).is_none_or(|it| it.get_type() != function.get_type()) {
            return Err(Failure(format!(
                "there is no `{}` of that type in {title}",
                name_of(function)
            )));
        }
        let theirs = module
            .get_function(&name)
            .unwrap_or_else(|| module.add_function(&name, function.get_type(), None));
        if theirs != function {
            function.replace_all_uses_with(theirs);
            ffi::delete_function(function);
        }
    }
    runtime::link(module, definitions, 0, attributes).map_err(Failure)?;
    if target.arch() == Arch::AmdGcn {
        let chip = format!("isa_version_{}", target.cpu().trim_start_matches("gfx"));
        for option in AMD_OPTIONS.into_iter().chain([chip.as_str()]) {
            let path = folder.join(format!("oclc_{option}.bc"));
            if path.is_file() {
                runtime::link(module, read(path)?, 0, attributes).map_err(Failure)?;
            }
        }
        if let Some(unset) = module
            .get_globals()
            .find(|it| it.is_declaration() && it.get_name().to_bytes().starts_with(b"__oclc_"))
        {
            let name = unset.get_name().to_string_lossy();
            return Err(Failure(format!(
                "{title} in '{}' have no `{name}` for {}",
                folder.display(),
                target.cpu()
            )));
        }
    }
    Ok(())
}
