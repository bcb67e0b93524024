//! The outside libraries that a build links. `compile_commands.json` does not list them.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Inputs, Library, LibraryPlace, is_built};
use crate::commands::check::linking::Product;

/// Where CMake and Meson put a target's libraries in `build.ninja`.
const NINJA_VARIABLES: [&str; 3] = ["LINK_LIBRARIES = ", "LINK_PATH = ", "LINK_ARGS = "];

/// The compilers' own libraries, which are not the program's to get wrong.
const RUNTIMES: [&str; 9] =
    ["c", "m", "dl", "rt", "pthread", "gfortran", "quadmath", "gomp", "stdc++"];

pub(super) fn read(build: &Path, inputs: &mut Inputs) {
    let text = |path: &Path| std::fs::read_to_string(path).unwrap_or_default();
    let ninja = text(&build.join("build.ninja"));
    let value = |line: &str| {
        let value = NINJA_VARIABLES.iter().find_map(|it| line.trim_start().strip_prefix(it))?;
        Some(value.replace("$ ", " ").replace("$:", ":").replace("$$", "$"))
    };
    let mut lines: Vec<_> = ninja.lines().filter_map(value).collect();
    let targets = inputs.files.iter().filter_map(|file| match &file.product {
        Product::Target(folder) => Some(folder),
        Product::Folder(_) => None,
    });
    // CMake's makefiles keep each link command there.
    lines.extend(targets.collect::<BTreeSet<_>>().into_iter().map(|it| text(&it.join("link.txt"))));

    for word in lines.iter().filter_map(|line| shlex::split(line)).flatten() {
        let path = Path::new(&word);
        let place = if let Some(folder) = word.strip_prefix("-L") {
            inputs.library_folders.push(build.join(folder));
            continue;
        } else if let Some(name) = word.strip_prefix("-l") {
            LibraryPlace::Name(name.to_owned())
        } else if path.is_absolute() && is_built(path) && !path.starts_with(build) {
            LibraryPlace::Path(path.to_owned())
        } else {
            continue;
        };
        let is_known = inputs.libraries.iter().any(|it| it.place == place);
        if !is_known && !is_runtime(&place) {
            inputs.libraries.push(Library { place, is_named: false });
        }
    }
}

fn is_runtime(place: &LibraryPlace) -> bool {
    let name = match place {
        LibraryPlace::Name(name) => Some(name.as_str()),
        LibraryPlace::Path(path) => {
            path.file_prefix().and_then(|it| it.to_str()?.strip_prefix("lib"))
        }
    };
    name.is_some_and(|name| RUNTIMES.contains(&name))
}
