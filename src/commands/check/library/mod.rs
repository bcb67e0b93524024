//! Reads built libraries and objects: their symbols, and what their DWARF says about them.

mod entries;
mod procedures;
mod search;
mod types;
mod variables;

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use firabi_abi::{Endianness, Target};
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, Object, ObjectSymbol};
use rayon::prelude::*;

use super::inputs::{Library, LibraryPlace, unread};
use super::linking::Product;
use super::side::Source;
use super::{Read, Reading};
use crate::process::Failure;
use crate::threads;
use search::Folders;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// What every program is linked with.
const SYSTEM_LIBRARIES: [&str; 5] = ["c", "m", "flang_rt.runtime", "pthread", "dl"];

/// Describes only what `sources` use and do not define.
pub(super) fn read(reading: &Reading, sources: &[Source]) -> Result<Vec<Read>, Failure> {
    let Reading { inputs, target, .. } = *reading;
    let mut wanted: HashSet<_> = sources.iter().flat_map(Source::used_symbols).collect();
    let libraries = sources.iter().filter(|it| !it.has_main);
    libraries.flat_map(|it| &it.definitions).for_each(|it| _ = wanted.remove(&*it.symbol));
    wanted.extend(sources.iter().flat_map(|it| &it.variables).map(|it| &*it.symbol));

    let folders = Folders::new(&inputs.library_folders, target);
    let read = |Library { place, is_named }: &Library| {
        let (path, name) = match place {
            LibraryPlace::Path(path) => (Some(path.clone()), path.clone()),
            LibraryPlace::Name(name) => (folders.find(name), format!("-l{name}").into()),
        };
        reading.show(&name);
        let source = path.ok_or("it is not in any library folder; name one with -L".into());
        match source.and_then(|path| Reader::new(target, &wanted, &folders).library(&path)) {
            Ok(source) => Ok(Ok(source)),
            Err(why) if *is_named => {
                Err(Failure::message(format!("cannot read '{}': {why}", name.display())))
            }
            Err(why) => Ok(Err(unread(&name, &why.to_string(), None))),
        }
    };
    threads::spread_fully(|| inputs.libraries.par_iter().map(read).collect())
}

/// Tells whether the C library or a compiler's runtime has a symbol.
pub(super) fn of_the_system(target: &Target) -> impl Fn(&str) -> bool {
    let (nothing, folders) = (HashSet::new(), Folders::new(&[], target));
    let paths = SYSTEM_LIBRARIES.iter().filter_map(|name| folders.find(name));
    let libraries =
        paths.filter_map(|path| Reader::new(target, &nothing, &folders).library(&path).ok());
    let mut symbols: HashSet<_> = libraries.flat_map(|it| it.symbols).collect();
    symbols.extend(firabi_passes::replaceable_symbols());
    move |symbol| {
        symbols.contains(symbol) || ["omp_", "_gfortran_"].iter().any(|it| symbol.starts_with(it))
    }
}

struct Reader<'a> {
    target: &'a Target,
    wanted: &'a HashSet<&'a str>,
    folders: &'a Folders<'a>,
    /// The files that have been opened. A linker script might name itself.
    opened: HashSet<PathBuf>,
    source: Source,
}

impl<'a> Reader<'a> {
    fn new(target: &'a Target, wanted: &'a HashSet<&str>, folders: &'a Folders) -> Self {
        Self { target, wanted, folders, opened: HashSet::new(), source: Source::default() }
    }

    fn library(mut self, path: &Path) -> Fallible<Source> {
        self.file(path)?;
        let (product, library) = (Product::Target(path.to_owned()), Some(path.to_owned()));
        Ok(Source { product, library, ..self.source })
    }

    fn file(&mut self, path: &Path) -> Fallible<()> {
        if !self.opened.insert(path.canonicalize()?) {
            return Ok(());
        }
        let bytes = fs::read(path)?;
        if let Ok(archive) = ArchiveFile::parse(&*bytes) {
            return self.archive(&archive, &bytes, path);
        }
        match search::script_inputs(&bytes) {
            Some(words) => {
                let folders = self.folders;
                words
                    .iter()
                    .filter_map(|it| folders.input(it, path))
                    .try_for_each(|it| self.file(&it))
            }
            None => self.object(
                &object::File::parse(&*bytes).map_err(|_| "it is not an object or a library")?,
                path,
            ),
        }
    }

    fn archive(&mut self, archive: &ArchiveFile, bytes: &[u8], path: &Path) -> Fallible<()> {
        // The index also has the symbols of members that hold LLVM's bitcode.
        let index = archive.symbols()?;
        let has_index = index.is_some();
        for symbol in index.into_iter().flatten() {
            self.source.symbols.insert(String::from_utf8_lossy(symbol?.name()).into_owned());
        }
        if has_index && self.wanted.is_empty() {
            return Ok(());
        }
        for member in archive.members() {
            let member = member?;
            let outside;
            let data = if member.is_thin() {
                outside = fs::read(
                    path.with_file_name("").join(&*String::from_utf8_lossy(member.name())),
                )?;
                &outside
            } else {
                member.data(bytes)?
            };
            if let Ok(object) = object::File::parse(data) {
                self.object(&object, path)?;
            }
        }
        Ok(())
    }

    fn object(&mut self, file: &object::File, path: &Path) -> Fallible<()> {
        let bits = file.architecture().address_size().map(|it| 8 * u32::from(it.bytes()));
        let is_little = self.target.endianness() == Endianness::Little;
        if bits.is_some_and(|it| it != self.target.pointer_bits())
            || file.is_little_endian() != is_little
        {
            return Err(format!("it is not built for {}", self.target).into());
        }
        let has_prefix = file.format() == BinaryFormat::MachO
            || file.format() == BinaryFormat::Coff && bits == Some(32);
        let defined = file
            .symbols()
            .chain(file.dynamic_symbols())
            .filter(|it| it.is_global() && !it.is_undefined());
        let mut exports = entries::Exports::new();
        for symbol in defined {
            let name = symbol.name()?;
            let name = name.strip_prefix('_').filter(|_| has_prefix).unwrap_or(name);
            self.source.symbols.insert(name.to_owned());
            if self.wanted.contains(name) {
                exports.insert(name.to_owned(), symbol.is_common());
            }
        }
        if exports.is_empty() {
            return Ok(());
        }
        let separate = search::debug_file(file, path).map(fs::read).transpose()?;
        let separate = separate.as_deref().map(object::File::parse).transpose()?;
        entries::describe(
            separate.as_ref().unwrap_or(file),
            &exports,
            self.target,
            &mut self.source,
        )
    }
}
