//! flang reads a module file of gfortran's as Fortran, and objects to each byte. This says what is wrong, once.

use std::path::PathBuf;

const COMPLAINT: &str = ": error: Cannot parse module file for module '";
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// `folders` are those in which flang looks, in order. Returns `None` if no such file is to blame.
pub(super) fn explain(messages: &[u8], folders: &[PathBuf]) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(messages);
    let (mut explained, mut names) = (String::new(), Vec::new());
    for line in text.lines().map(without_colours) {
        let Some((position, rest)) = line.split_once(COMPLAINT) else { continue };
        let name = rest.split('\'').next()?.to_owned();
        if names.contains(&name) {
            continue;
        }
        let paths = folders.iter().map(|folder| folder.join(format!("{name}.mod")));
        let (path, bytes) =
            paths.into_iter().find_map(|path| Some((path.clone(), std::fs::read(path).ok()?)))?;
        (bytes.starts_with(&GZIP) || bytes.starts_with(b"GFORTRAN module")).then_some(())?;
        let advice = match name.as_str() {
            "mpi" | "mpi_f08" => {
                "Use `include 'mpif.h'`, or build MPI's modules with firabi-fc; see build-systems.md"
            }
            _ => "Delete it, and compile the module's source with firabi-fc",
        };
        explained += &format!(
            "{position}: error: '{}' was written by gfortran, and no other compiler can read it. {advice}\n",
            path.display()
        );
        names.push(name);
    }
    (!names.is_empty()).then(|| explained.into_bytes())
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first).chain(parts.map(|it| it.split_once('m').map_or(it, |it| it.1))).collect()
}
