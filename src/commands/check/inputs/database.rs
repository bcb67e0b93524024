//! Reads `compile_commands.json`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::flags::Command;
use super::{File, Inputs, Language, link_lines};
use crate::commands::check::linking::Product;
use crate::commands::excerpt::BYTE_ORDER_MARK;
use crate::commands::fc::expand_response_files;
use crate::commands::read_input;
use crate::process::Failure;

const NAME: &str = "compile_commands.json";

/// Whether this is a database, or a folder with one.
pub(super) fn is_at(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "json") || path.join(NAME).is_file()
}

pub(super) fn read(build: &Path, inputs: &mut Inputs) -> Result<(), Failure> {
    let path = if build.is_dir() { build.join(NAME) } else { build.to_owned() };
    if build.is_dir() && !path.exists() {
        return Err(Failure::message(format!(
            "'{}' has no {NAME}. CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and \
             `bear -- make` for a makefile. Or name the folder of the sources, without -p",
            build.display()
        )));
    }
    let text = read_input(&path)?;
    let refuse = |why: String| Failure::message(format!("cannot read '{}': {why}", path.display()));
    let entries: Vec<Value> =
        serde_json::from_slice(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text))
            .map_err(|error| refuse(error.to_string()))?;
    let real = path.canonicalize().map_err(Failure::io("read", &path))?;
    let folder = real.parent().unwrap_or(&real);

    let mut seen = HashSet::new();
    for (number, entry) in (1..).zip(&entries) {
        let entry =
            Entry::parse(entry, folder).map_err(|why| refuse(format!("entry {number} {why}")))?;
        // Assembly, CUDA and the like are left out.
        let Some(language @ (Language::Fortran | Language::C)) = Language::of(&entry.file) else {
            continue;
        };
        let command = Command::parse(&entry.expanded_words()?, &entry.directory, language);
        let object = entry.output.or(command.output).unwrap_or_else(|| "a.o".into());
        let missing = || "it does not exist. If the build generates it, build first".to_owned();
        let file = File {
            flags: command.flags,
            module_folder: command.module_folder,
            product: Product::of_object(&entry.directory.join(object)),
            obstacle: command.obstacle.or_else(|| (!entry.file.exists()).then(missing)),
            ..File::new(&entry.file, language, false)
        };
        inputs.triple = inputs.triple.take().or(command.triple);
        inputs.files.extend(seen.insert(file.clone()).then_some(file));
    }
    link_lines::read(folder, inputs);
    Ok(())
}

struct Entry {
    directory: PathBuf,
    file: PathBuf,
    output: Option<PathBuf>,
    words: Vec<String>,
}

impl Entry {
    /// The error completes "entry 7 ...".
    fn parse(entry: &Value, base: &Path) -> Result<Self, String> {
        let text = |key: &str| entry[key].as_str().ok_or_else(|| format!("has no \"{key}\""));
        let directory = super::flags::resolved(base, text("directory")?.as_ref());
        let words = match entry["arguments"].as_array() {
            Some(list) => {
                let words = list.iter().map(|word| word.as_str().map(str::to_owned));
                words.collect::<Option<_>>().ok_or("has an argument that is not a string")?
            }
            None => shlex::split(text("command")?).ok_or("has a command with an open quotation")?,
        };
        let file = super::flags::resolved(&directory, text("file")?.as_ref());
        Ok(Self { directory, file, output: text("output").ok().map(PathBuf::from), words })
    }

    fn expanded_words(&self) -> Result<Vec<OsString>, Failure> {
        expand_response_files(self.words.iter().map(|word| match word.strip_prefix('@') {
            Some(file) => {
                OsString::from_iter(["@".as_ref(), self.directory.join(file).as_os_str()])
            }
            None => word.into(),
        }))
    }
}
