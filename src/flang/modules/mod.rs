//! Adapts flang's intrinsic modules, which were built for x86-64 without `real(16)`, to the target,
//! and adds those of CUDA Fortran that it lacks.

mod checksum;
mod cuda;
mod ieee;

use std::path::Path;
use std::{fs, io};

use firabi_abi::{FloatKind, Target};

use super::Flang;
use super::kinds::widest_reals;
use crate::process::Scratch;
pub use cuda::VOTE_CALLS;

const HEADER_END: &str = "!mod$ v1 sum:";

/// A piece of a module's text, with its replacement.
type Change = (String, String);

struct Module {
    name: String,
    /// What precedes the checksum on the first line.
    start: String,
    sum: u64,
    body: String,
    is_changed: bool,
}

/// A temporary folder with the modules that differ from those of `flang`, unless the target is a GPU.
pub fn adapt(flang: &Flang, target: &Target, has_votes: bool) -> io::Result<Option<Scratch>> {
    let sizes = size_changes(target);
    let widest = widest_reals(target);
    if target.is_gpu() {
        return Ok(None);
    }
    let mut modules = read(&flang.intrinsic_modules()?)?;
    change_with_checksums(&mut modules, sizes);
    let (folder, kinds) = (Scratch::folder_in(&std::env::temp_dir())?, kind_changes(target));
    for Module { name, start, sum, body, is_changed } in modules {
        let new = match name.as_str() {
            "cudadevice.mod" => cuda::with_warp_functions(&body, has_votes),
            "ieee_arithmetic.mod" if widest != [10] => ieee::with_kinds(&body, &widest),
            _ => apply(&kinds, &body),
        };
        let comment = (new != body).then(|| checksum::comment_for(new.as_bytes(), sum));
        if is_changed || comment.is_some() {
            let text = format!("{start}{HEADER_END}{sum:016x}\n{new}").into_bytes();
            fs::write(folder.path().join(name), [text, comment.unwrap_or_default()].concat())?;
        }
    }
    cuda::write_cudafor(folder.path())?;
    Ok(Some(folder))
}

/// Whether code for `target` would be wrong with flang's own modules, and not only lack some kinds.
pub fn must_be_adapted(target: &Target) -> bool {
    !size_changes(target).is_empty()
}

fn read(folder: &Path) -> io::Result<Vec<Module>> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        if !name.ends_with(".mod") {
            continue;
        }
        let text = fs::read_to_string(entry.path())?;
        let unknown = || io::Error::other(format!("{name} is in an unknown format"));
        let (header, body) = text.split_once('\n').ok_or_else(unknown)?;
        let (start, sum) = header.split_once(HEADER_END).ok_or_else(unknown)?;
        let sum = u64::from_str_radix(sum, 16).map_err(|_| unknown())?;
        modules.push(Module {
            name,
            start: start.into(),
            sum,
            body: body.into(),
            is_changed: false,
        });
    }
    Ok(modules)
}

fn parameter(name: &str, old: i32, new: i32) -> Change {
    (format!("::{name}={old}_4\n"), format!("::{name}={new}_4\n"))
}

fn long_double(kind: i32) -> [Change; 2] {
    ["c_long_double", "c_long_double_complex"].map(|name| parameter(name, 10, kind))
}

/// These change the meaning of what used the module before, so they change its checksum too.
fn size_changes(target: &Target) -> Vec<Change> {
    let (pointer, long) = (target.pointer_bits() as i32 / 8, target.long_bits() as i32 / 8);
    let mut changes = vec![
        parameter("c_long", 8, long),
        parameter("c_unsigned_long", 8, long),
        parameter("c_size_t", 8, pointer),
        parameter("c_intptr_t", 8, pointer),
        parameter("c_ptrdiff_t", 8, pointer),
        ("integer(8),private::__address".into(), format!("integer({pointer}),private::__address")),
        ("__address=0_8".into(), format!("__address=0_{pointer}")),
    ];
    if target.long_double() == FloatKind::Double {
        changes.extend(long_double(8));
    }
    // Device code shares its data with the host.
    changes.retain(|(old, new)| old != new && !target.is_gpu());
    changes
}

/// These only concern kinds that the front end refused before, so they keep the checksum.
fn kind_changes(target: &Target) -> Vec<Change> {
    let widest = widest_reals(target);
    // The standard gives -2 for a size that the processor lacks, if it has a larger one.
    let lacking = if widest.contains(&16) { -2 } else { -1 };
    let kind = |kind| if widest.contains(&kind) { kind as i32 } else { lacking };
    let listed: String = widest.iter().map(|kind| format!(",{kind}_4")).collect();
    let mut changes = vec![
        parameter("real80", 10, kind(10)),
        parameter("real128", -1, kind(16)),
        ("4_4,8_4,10_4]".into(), format!("4_4,8_4{listed}]")),
    ];
    // Where `long double` is none of Fortran's kinds, it stays 10, which the front end refuses.
    if target.long_double() == FloatKind::Quad && widest.contains(&16) {
        changes.extend(long_double(16));
    }
    changes
}

fn apply(changes: &[Change], body: &str) -> String {
    let present = changes.iter().filter(|(old, _)| body.contains(old));
    present.fold(body.to_owned(), |body, (old, new)| body.replace(old, new))
}

/// A module file lists the checksums of the modules that it uses, so its users change too.
fn change_with_checksums(modules: &mut [Module], mut changes: Vec<Change>) {
    while !changes.is_empty() {
        let mut new_sums = Vec::new();
        for module in modules.iter_mut() {
            let body = apply(&changes, &module.body);
            if body != module.body {
                let sum = checksum::of(body.as_bytes());
                new_sums.push((format!("{:016x}", module.sum), format!("{sum:016x}")));
                (module.sum, module.body, module.is_changed) = (sum, body, true);
            }
        }
        changes = new_sums;
    }
}
