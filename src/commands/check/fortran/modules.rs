//! The module files of one run.
//!
//! A build's own module files may be missing, stale, or another compiler's. So each of its module
//! folders gets a temporary twin, which the sources fill in order and which is searched first.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::FortranPosition;
use crate::commands::check::inputs::File;
use crate::commands::excerpt::BYTE_ORDER_MARK;
use crate::commands::interop::fortran::Scan;
use crate::commands::interop::unit;
use crate::process::{Failure, Scratch};

pub(crate) struct Modules {
    twins: BTreeMap<PathBuf, Scratch>,
    written: Vec<Module>,
}

impl Modules {
    pub fn new(files: &[&File], scans: &[Scan]) -> Result<Self, Failure> {
        let mut modules = Self { twins: BTreeMap::new(), written: Vec::new() };
        for (file, scan) in files.iter().zip(scans) {
            if !modules.twins.contains_key(&file.module_folder) {
                modules.twins.insert(file.module_folder.clone(), Scratch::folder()?);
            }
            let twin = modules.folder_of(file).to_owned();
            let entry = |name: &String| Module {
                name: name.clone(),
                twin: twin.clone(),
                source: file.path.clone(),
            };
            modules.written.extend(scan.defines.iter().map(entry));
        }
        Ok(modules)
    }

    pub(super) fn folder_of(&self, file: &File) -> &Path {
        self.twins[&file.module_folder].path()
    }

    /// The twins of the file's include folders. All others follow, since a build may copy modules.
    pub(super) fn flags_for(&self, file: &File) -> Vec<OsString> {
        let own = file.flags.iter().filter_map(|word| self.twins.get(Path::new(word)));
        own.chain(self.twins.values()).flat_map(|twin| ["-I".into(), twin.path().into()]).collect()
    }

    /// Fortran that uses each module which `file` has written, if it has written any.
    pub(super) fn user_of(&self, file: &File) -> Option<String> {
        let own = self
            .written
            .iter()
            .filter(|it| it.source == file.path && it.twin == self.folder_of(file));
        let procedure = |(index, module): (usize, &Module)| {
            format!("      subroutine firabi_user{index}\n      use {}\n      end\n", module.name)
        };
        let text: String = own.filter(|it| it.path().exists()).enumerate().map(procedure).collect();
        (!text.is_empty()).then_some(text)
    }

    /// Replaces a position in a temporary module file by that of the same name in the module's source.
    pub fn move_to_source(&self, position: &mut FortranPosition) {
        let name = position.file.file_name().and_then(|it| it.to_str()?.strip_suffix(".mod"));
        // A relative path is in the twin of whichever source was being read.
        let is_its_twin = |twin: &Path| position.file.parent().is_some_and(|it| twin.ends_with(it));
        let find = |name: &str| {
            self.written.iter().filter(|it| it.name == name).min_by_key(|it| !is_its_twin(&it.twin))
        };
        let Some(mut module) = name.and_then(find) else { return };
        let text = module.text();
        let line = text.lines().nth(position.line.saturating_sub(1) as usize).unwrap_or_default();
        let word = words(line).find(|(column, _)| *column >= position.column);
        let mut name = word.map(|it| it.1.to_owned()).unwrap_or_default();
        // A module may only pass the name on from another.
        for _ in &self.written {
            let Some((from, original)) = import(&module.text(), &name) else { break };
            let Some(from) = find(&from) else { break };
            (module, name) = (from, original);
        }
        let (line, column) = declaration(&lower_case_text(&module.source), &name).unwrap_or((1, 1));
        *position = unit::position(&module.source, line, column);
    }
}

struct Module {
    name: String,
    twin: PathBuf,
    source: PathBuf,
}

impl Module {
    fn path(&self) -> PathBuf {
        self.twin.join(format!("{}.mod", self.name))
    }

    fn text(&self) -> String {
        lower_case_text(&self.path())
    }
}

fn lower_case_text(path: &Path) -> String {
    let bytes = fs::read(path).unwrap_or_default();
    String::from_utf8_lossy(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes))
        .to_ascii_lowercase()
}

/// The module and the original name, from a module file's line `use MODULE,only:NAME=>ORIGINAL`.
fn import(module_file: &str, name: &str) -> Option<(String, String)> {
    module_file.lines().find_map(|line| {
        let (module, names) = line.strip_prefix("use ")?.split_once(",only:")?;
        let (local, original) = names.split_once("=>").unwrap_or((names, names));
        (local == name).then(|| (module.to_owned(), original.to_owned()))
    })
}

/// The names before any comment, with their columns.
fn words(line: &str) -> impl Iterator<Item = (u32, &str)> {
    let code = line.split('!').next().unwrap_or_default();
    let names = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    names
        .filter(|it| !it.is_empty())
        .map(move |it| ((it.as_ptr().addr() - line.as_ptr().addr() + 1) as u32, it))
}

/// The line and column of the statement that starts a procedure, or else of the name's first use.
fn declaration(source: &str, name: &str) -> Option<(u32, u32)> {
    let uses = (1..).zip(source.lines()).filter_map(|(number, line)| {
        let (column, _) = words(line).find(|it| it.1 == name)?;
        let before = words(line).take_while(|it| it.0 < column).last();
        Some((!before.is_some_and(|it| ["function", "subroutine"].contains(&it.1)), number, column))
    });
    uses.min().map(|(_, line, column)| (line, column))
}
