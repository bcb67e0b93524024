//! Adapts the intrinsic modules, so that `c_ptr`, `c_long`, `c_size_t` and similar types have the
//! target's sizes.
//!
//! flang 22 reads its intrinsic modules only from `../include/flang`, relative to its executable
//! after symbolic links are resolved. So firabi runs a copy of the executable from a folder that
//! has the adapted modules.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use firabi_abi::{FloatKind, Target};

use crate::process::Scratch;

const MODULES: &str = "include/flang";
const HEADER_END: &str = "!mod$ v1 sum:";

/// A temporary copy of flang with adapted modules. It is removed when this is dropped.
pub struct Installation {
    pub program: PathBuf,
    _folder: Scratch,
}

/// `None` if flang's own modules are right for the target.
pub fn install(flang: &Path, target: &Target) -> io::Result<Option<Installation>> {
    let changes = changes(target);
    if changes.is_empty() {
        return Ok(None);
    }
    let original = flang.canonicalize()?;
    let prefix = original.ancestors().nth(2).unwrap_or(Path::new("/"));
    let folder = Scratch::folder_in(&std::env::temp_dir())?;
    let (bin, modules) = (folder.path().join("bin"), folder.path().join(MODULES));
    fs::create_dir(&bin)?;
    fs::create_dir_all(&modules)?;
    std::os::unix::fs::symlink(prefix.join("lib"), folder.path().join("lib"))?;
    let program = bin.join("flang-22");
    fs::copy(&original, &program)?;

    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(prefix.join(MODULES))? {
        let path = entry?.path();
        if let (Some(name), true) = (path.file_name(), path.extension() == Some("mod".as_ref())) {
            texts.insert(name.to_owned(), fs::read_to_string(&path)?);
        }
    }
    edit(texts.values_mut().collect(), changes);
    for (name, text) in texts {
        fs::write(modules.join(name), text)?;
    }
    Ok(Some(Installation { program, _folder: folder }))
}

/// Each piece of a module's text that is wrong for `target`, with its replacement.
fn changes(target: &Target) -> Vec<(String, String)> {
    let (pointer, long) = (target.pointer_bits() / 8, target.long_bits() / 8);
    // The front end offers only the kinds 8 and 10 for `long double`. Where neither is right, the
    // kind stays 10, which the front end refuses for that target.
    let long_double = if target.long_double() == FloatKind::Double { 8 } else { 10 };
    let kinds = [
        ("c_long", 8, long),
        ("c_unsigned_long", 8, long),
        ("c_size_t", 8, pointer),
        ("c_intptr_t", 8, pointer),
        ("c_ptrdiff_t", 8, pointer),
        ("c_long_double", 10, long_double),
        ("c_long_double_complex", 10, long_double),
    ];
    let mut changes: Vec<_> = (kinds.into_iter())
        .map(|(name, old, new)| (format!("::{name}={old}_4"), format!("::{name}={new}_4")))
        .collect();
    changes.extend([
        ("integer(8),private::__address".into(), format!("integer({pointer}),private::__address")),
        ("__address=0_8".into(), format!("__address=0_{pointer}")),
    ]);
    // Device code shares its data with the host.
    changes.retain(|(old, new)| old != new && !target.is_gpu());
    changes
}

/// Applies the changes. A module file starts with its checksum and lists the checksums of the
/// modules that it uses, so changing one module also changes its users.
fn edit(mut texts: Vec<&mut String>, mut changes: Vec<(String, String)>) {
    while !changes.is_empty() {
        let mut new_sums = Vec::new();
        for text in &mut texts {
            let Some((header, body)) = text.split_once('\n') else { continue };
            let Some((start, old_sum)) = header.split_once(HEADER_END) else { continue };
            if changes.iter().any(|(old, _)| body.contains(old)) {
                let body =
                    changes.iter().fold(body.to_owned(), |body, (old, new)| body.replace(old, new));
                let sum = checksum(&body);
                new_sums.push((old_sum.to_owned(), sum.clone()));
                **text = format!("{start}{HEADER_END}{sum}\n{body}");
            }
        }
        changes = new_sums;
    }
}

/// FNV-1a.
fn checksum(body: &str) -> String {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", body.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}
