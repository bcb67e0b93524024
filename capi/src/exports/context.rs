//! Contexts and their options.

use std::ffi::c_char;
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::str::FromStr;

use firabi::abi::Target;
use firabi::ir::key;
use firabi::{OptLevel, Options};

use super::error::{FIRABI_BAD_OPTION, FirabiError};
use crate::boundary::{StringPointer, perform, produce};
use crate::failure::Failure;
use crate::table::{Object, Table};

/// A set of options, and the modules and operations that are compiled with them.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiContext {
    pub id: u64,
}

/// The library's version, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes a context with the default options. The caller owns it.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_context_create(
    out: Option<&mut MaybeUninit<FirabiContext>>,
) -> FirabiError {
    produce(out, || Ok(FirabiContext { id: Table::lock().insert(Object::Context(Box::default())) }))
}

/// Destroys `context`, and every module and operation that is still in it.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_context_destroy(context: FirabiContext) -> FirabiError {
    perform(|| Table::lock().destroy_context(context))
}

/// Sets an option for later passes and output. The strings are copied.
///
///     target        a triple; by default the module's, then the host's
///     cpu           LLVM's name for the processor
///     features      +A,-B,...
///     abi           lp64, elfv2, ...
///     float-abi     soft, softfp or hard
///     gpu-arch      sm_80, gfx90a, ...
///     opt-level     0 to 3
///     inline        never, auto or all
///     source-name   the name by which the output refers to its source
///     variadic      NAME:N,...: functions declared without `...` that have one after N arguments
///     debug-info, device-only, verify-each    true or false
///
/// The first six cannot be set while the context holds a module that passes have lowered.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_context_set_option(
    context: FirabiContext,
    name: StringPointer,
    value: StringPointer,
) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        let mut options = table.options(context)?.clone();
        let (name, value) = (name.read("name")?, value.read("value")?);
        let refuse = |why| {
            Failure::new(FIRABI_BAD_OPTION, format!("cannot set `{name}` to `{value}`: {why}"))
        };
        let is_lowered = |&root: &_| table.root(root).tree.module().attrs.holds(key::LOWERED_FOR);
        if TARGET_OPTIONS.contains(&name) && table.roots_in(context).iter().any(is_lowered) {
            return Err(refuse("a module in this context is already lowered".to_owned()));
        }
        set(&mut options, name, value).map_err(refuse)?;
        table.set_options(context, options);
        Ok(())
    })
}

/// The options that affect the calling convention.
const TARGET_OPTIONS: [&str; 6] = ["target", "cpu", "features", "abi", "float-abi", "gpu-arch"];

fn set(options: &mut Options, name: &str, value: &str) -> Result<(), String> {
    match name {
        "target" => options.target = parsed::<Target>(value).map(|_| Some(value.to_owned()))?,
        "cpu" => options.set_cpu(value),
        "features" => options.set_features(value),
        "abi" => options.set_abi(value),
        "float-abi" => options.set_float_abi(parsed(value)?),
        "gpu-arch" => options.gpu_arch = Some(value.to_owned()),
        "opt-level" => {
            options.opt_level = match value {
                "0" => OptLevel::O0,
                "1" => OptLevel::O1,
                "2" => OptLevel::O2,
                "3" => OptLevel::O3,
                _ => return Err("the levels are 0 to 3".into()),
            }
        }
        "inline" => options.inlining = Some(parsed(value)?),
        "source-name" => options.source_name = value.to_owned(),
        "variadic" => options.variadic = parsed(value)?,
        "debug-info" => options.set_debug_info(parsed(value)?),
        "device-only" => options.device_only = parsed(value)?,
        "verify-each" => options.verify_each = parsed(value)?,
        _ => return Err("there is no such option".into()),
    }
    Ok(())
}

fn parsed<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}
