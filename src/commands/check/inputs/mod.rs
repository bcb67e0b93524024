//! The files that a command line stands for, each with its flags.

mod database;
mod flags;
mod folder;
mod link_lines;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Request;
use super::findings::{Finding, Kind};
use super::linking::Product;
use crate::FortranPosition;
use crate::commands::fc::Inspector;
use crate::commands::interop::unit;
use crate::process::Failure;

#[derive(Default)]
pub(super) struct Inputs {
    pub files: Vec<File>,
    pub libraries: Vec<Library>,
    pub library_folders: Vec<PathBuf>,
    /// The target that the build compiles for, if it names one.
    pub triple: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct File {
    pub path: PathBuf,
    pub language: Language,
    /// For `firabi-fc` or for clang, with absolute paths.
    pub flags: Vec<OsString>,
    /// Where the build writes its modules.
    pub module_folder: PathBuf,
    pub product: Product,
    /// Whether the command line names it. Then it is an error if it cannot be read.
    pub is_named: bool,
    /// Why it cannot be read as the build compiles it.
    pub obstacle: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Language {
    Fortran,
    Fir,
    /// C or C++.
    C,
    Header,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Library {
    pub place: LibraryPlace,
    /// As for a [`File`].
    pub is_named: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum LibraryPlace {
    Path(PathBuf),
    /// The value of `-l`.
    Name(String),
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            _ if Inspector::is_fortran(path) => Self::Fortran,
            "fir" => Self::Fir,
            "c" | "i" | "cc" | "cpp" | "cxx" | "c++" | "C" => Self::C,
            "h" | "hh" | "hpp" | "hxx" => Self::Header,
            _ => return None,
        })
    }
}

/// Also for a version such as `libblas.so.3`.
fn is_built(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = name.split('.').skip(1).filter(|it| it.parse::<u32>().is_err()).last();
    matches!(extension, Some("a" | "so" | "o" | "obj" | "lib" | "dylib"))
}

/// The path as messages show it.
pub(super) fn shown(path: &Path) -> PathBuf {
    unit::position(path, 0, 0).file
}

impl File {
    fn new(path: &Path, language: Language, is_named: bool) -> Self {
        let (flags, module_folder, product, obstacle) = Default::default();
        Self { path: path.to_owned(), language, flags, module_folder, product, is_named, obstacle }
    }
}

/// `why` completes "is not checked: ".
pub(super) fn unread(path: &Path, why: &str, position: Option<&FortranPosition>) -> Finding {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let path = shown(path).display().to_string();
    let message = format!("'{path}' is not checked: {why}");
    Finding::new(Kind::UnreadFile, &path, message, position).known_as(&name)
}

impl Inputs {
    pub fn gather(request: &Request) -> Result<Self, Failure> {
        let mut inputs =
            Self { library_folders: request.library_folders.to_vec(), ..Self::default() };
        let named = |place| Library { place, is_named: true };
        let paths = request.paths.iter().filter(|it| is_built(it) && !it.is_dir());
        inputs.libraries.extend(paths.map(|it| named(LibraryPlace::Path(it.clone()))));
        inputs
            .libraries
            .extend(request.libraries.iter().map(|it| named(LibraryPlace::Name(it.clone()))));

        let (builds, others): (Vec<_>, Vec<_>) =
            request.paths.iter().partition(|it| database::is_at(it));
        for build in request.builds.iter().chain(builds) {
            database::read(build, &mut inputs)?;
        }
        // A file of the build keeps the build's flags.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut known: HashSet<_> = inputs.files.iter().map(|it| real(&it.path)).collect();
        for path in others {
            let files = match Language::of(path) {
                _ if path.is_dir() => folder::sources(path)?,
                Some(language) => vec![File::new(path, language, true)],
                None if is_built(path) => continue,
                None => {
                    path.metadata().map_err(Failure::io("read", path))?;
                    return Err(Failure::message(format!(
                        "'{}' is not Fortran, FIR, C, C++ or a built library",
                        path.display()
                    )));
                }
            };
            inputs.files.extend(files.into_iter().filter(|it| known.insert(real(&it.path))));
        }
        inputs.files.retain(|file| !request.excluded.iter().any(|it| is_excluded(&file.path, it)));
        if inputs.files.is_empty() {
            return Err(Failure::message("there are no Fortran, FIR, C or C++ sources to check"));
        }
        Ok(inputs)
    }

    pub fn is_project(&self) -> bool {
        self.files.iter().any(|file| !file.is_named)
    }

    pub fn paths(&self) -> Vec<&Path> {
        let libraries = self.libraries.iter().filter_map(|it| match &it.place {
            LibraryPlace::Path(path) => Some(&**path),
            LibraryPlace::Name(_) => None,
        });
        self.files.iter().map(|it| &*it.path).chain(libraries).collect()
    }
}

/// Whether the pattern matches some consecutive parts of the path, such as a folder's name.
fn is_excluded(path: &Path, pattern: &glob::Pattern) -> bool {
    let path =
        if Path::new(pattern.as_str()).is_absolute() { path.to_owned() } else { shown(path) };
    let parts: Vec<_> = path.components().collect();
    let mut spans =
        (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |end| start..=end));
    spans.any(|span| pattern.matches_path(&parts[span].iter().collect::<PathBuf>()))
}
