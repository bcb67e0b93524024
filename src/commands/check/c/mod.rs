//! Reads the C and C++ files.

mod source;
mod types;
mod variables;

use std::collections::HashSet;

use clang::Entity;
use rayon::prelude::*;
pub(super) use source::prototype;

use super::inputs::{File, Language, unread};
use super::side::Source;
use super::{Read, Reading};
use crate::commands::c::{CReader, flag_text};
use crate::process::Failure;
use crate::threads;

/// `fortran` has been read already.
pub(super) fn read(reading: &Reading, fortran: &[Source]) -> Result<Vec<Read>, Failure> {
    let Reading { request, inputs, target, .. } = *reading;
    let files: Vec<_> = inputs
        .files
        .iter()
        .filter(|it| matches!(it.language, Language::C | Language::Header))
        .collect();
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let reader = CReader::new(request.reporter)?;
    let wanted: HashSet<_> = fortran.iter().flat_map(Source::used_symbols).collect();
    let read = |file: &&File| {
        if let Some(obstacle) = &file.obstacle {
            return Ok(Err(unread(&file.path, obstacle, None)));
        }
        reading.show(&file.path);
        let words = file.flags.iter().cloned().chain(request.flags.for_preprocessor()?);
        let mut flags: Vec<_> = words.map(flag_text).collect::<Result<_, _>>()?;
        flags.extend_from_slice(request.c_flags);
        let convert = |root: Entity| {
            reading.progress.inc(1);
            let source = source::source(root, file.language == Language::Header, &wanted, target);
            Source { product: file.product.clone(), ..source }
        };
        if file.is_named {
            return reader.read(&file.path, target, &flags, convert).map(Ok);
        }
        match reader.try_read(&file.path, target, &flags, convert) {
            Err(Failure::Message(why)) => Ok(Err(unread(&file.path, &why, None))),
            outcome => {
                Ok(outcome?
                    .map_err(|errors| unread(&file.path, &errors[0].0, errors[0].1.as_ref())))
            }
        }
    };
    threads::spread_fully(|| files.par_iter().with_max_len(1).map(read).collect())
}
