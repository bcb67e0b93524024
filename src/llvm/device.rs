//! Compiles each `gpu.module` for its own target: as the whole output, or into the host's object.

use firabi_abi::Target;
use firabi_ir::{Attr, Item, Location, Module, Type, TypeKind, key};
use firabi_passes::Layouts;
use inkwell::context::Context;

use crate::llvm::backend::Backend;
use crate::llvm::emit::{self, EmitOptions};
use crate::options::Codegen;
use crate::timings::Timings;
use crate::{Emit, Error, OptLevel, Options};

/// For `--device-only`. Several `gpu.module`s are merged into one, so they must be for the same
/// GPU.
pub(crate) fn compile_device(
    mut module: Module,
    host: &Target,
    options: &Options,
    timings: &mut Timings,
) -> Result<(Vec<u8>, Target), Error> {
    let layouts = Layouts::new(&module, host)?;
    let mut devices = take_devices(&mut module).into_iter();
    let lacks_code = || Location::default().error("--device-only finds no code for a GPU here");
    let mut device = devices.next().ok_or_else(lacks_code)?;
    let target = layouts.of_gpu_module(&device)?.target().clone();
    for other in devices {
        if *layouts.of_gpu_module(&other)?.target() != target {
            let message = "--device-only needs one GPU and one data layout for all modules";
            return Err(other.location.error(message).into());
        }
        device.items.extend(other.items);
        firabi_ir::verify(&device)?;
    }
    let bytes = generate(&device, &target, options.emit, options, timings)?;
    Ok((bytes, target))
}

/// Compiles each `gpu.module` to PTX, and stores that in the global that the pass `gpu-launches`
/// created for it.
pub(crate) fn embed_devices(
    module: &mut Module,
    host: &Target,
    options: &Options,
    timings: &mut Timings,
) -> Result<(), Error> {
    for device in take_devices(module) {
        let layouts = Layouts::new(module, host)?.of_gpu_module(&device)?;
        let mut ptx = generate(&device, layouts.target(), Emit::Assembly, options, timings)?;
        ptx.push(0);
        for item in &mut module.items {
            if let Item::Global(image) = item
                && image.attrs.read(key::IMAGE_OF) == device.name
            {
                image.ty = Type::new(TypeKind::Char { kind: 1, len: Some(ptx.len() as u64) });
                image.attrs.write(key::INITIAL_VALUE, Attr::string(&ptx));
            }
        }
    }
    Ok(())
}

fn take_devices(module: &mut Module) -> Vec<Module> {
    let taken = module.items.extract_if(.., |item| matches!(item, Item::GpuModule(_)));
    taken
        .filter_map(|item| if let Item::GpuModule(device) = item { Some(device) } else { None })
        .collect()
}

fn generate(
    device: &Module,
    target: &Target,
    emit: Emit,
    options: &Options,
    timings: &mut Timings,
) -> Result<Vec<u8>, Error> {
    // Code models, frame pointers, debug information and the like are meant for the host.
    let codegen = Codegen { frame_pointer: Some(false), ..Codegen::default() };
    let options = Options { emit, codegen, ..options.clone() };
    let backend = timings.measure("llvm-start", || Backend::new(target, None, &options))?;
    let emit_options = EmitOptions {
        source_name: options.source_name.clone(),
        debug_paths: options.codegen.debug_paths.clone(),
        optimize: options.opt_level > OptLevel::O0,
        function_attributes: backend.function_attributes(),
        ..EmitOptions::default()
    };
    let context = Context::create();
    let lowered =
        timings.measure("emit", || emit::lower(device, &context, target, &emit_options))?;
    backend.finish(&lowered, timings)
}
