//! The sources under a folder, when no build says how they are compiled.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{File, Language};
use crate::process::Failure;

/// Build systems keep their own trial programs there.
const PRIVATE_FOLDERS: [&str; 2] = ["CMakeFiles", "meson-private"];
const INCLUDED: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "fi", "fh", "ins"];

/// Each source may include files from every folder that has some.
pub(super) fn sources(root: &Path) -> Result<Vec<File>, Failure> {
    let root = std::path::absolute(root).map_err(Failure::io("read", root))?;
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !PRIVATE_FOLDERS.contains(&&*name)
    };
    let (mut files, mut folders) = (Vec::new(), BTreeSet::from([root.clone()]));
    for entry in WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry =
            entry.map_err(|error| Failure::message(format!("cannot read a folder: {error}")))?;
        let path = entry.path();
        match Language::of(path) {
            _ if !path.is_file() => {}
            Some(language @ (Language::Fortran | Language::C)) => {
                files.push(File::new(path, language, false))
            }
            _ if path.extension().is_some_and(|it| INCLUDED.iter().any(|known| it == *known)) => {
                // `#include <name/header.h>` starts further up.
                let above = path.ancestors().skip(1).take_while(|it| *it != root);
                folders.extend(above.map(Path::to_owned));
            }
            _ => {}
        }
    }
    // After the system's folders and the user's, which a header of the same name must not hide.
    let flags: Vec<OsString> =
        folders.into_iter().flat_map(|it| ["-idirafter".into(), it.into()]).collect();
    Ok(files.into_iter().map(|file| File { flags: flags.clone(), ..file }).collect())
}
