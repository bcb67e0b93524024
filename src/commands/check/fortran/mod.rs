//! Reads the Fortran and FIR files.

mod addresses;
mod dummies;
mod modules;
mod procedures;
mod reachable;
mod types;
mod variables;

use std::ffi::OsString;
use std::path::Path;

use firabi_ir::Name;
use firabi_passes::{Layouts, names};
pub(super) use modules::Modules;
pub(super) use procedures::declared;

use super::inputs::{File, Language, unread};
use super::side::{Side, Source};
use super::{Read, Reading};
use crate::FortranPosition;
use crate::commands::fc::Inspector;
use crate::commands::interop::fortran::{self, Refusal};
use crate::commands::interop::symbols::{self, Symbols};
use crate::commands::interop::unit::{self, Unit};
use crate::commands::read_input;
use crate::process::Failure;

pub(super) fn read(reading: &Reading) -> Result<(Vec<Read>, Modules), Failure> {
    let of = |language| reading.inputs.files.iter().filter(move |it| it.language == language);
    let (files, blocked): (Vec<_>, Vec<_>) =
        of(Language::Fortran).partition(|it| it.obstacle.is_none());
    let blocked =
        blocked.into_iter().filter_map(|it| Some(unread(&it.path, it.obstacle.as_ref()?, None)));
    let mut all: Vec<Read> = blocked.map(Err).collect();

    let paths: Vec<_> = files.iter().map(|file| &*file.path).collect();
    let scans = fortran::scan(&paths)?;
    let modules = Modules::new(&files, &scans)?;
    let outcomes =
        fortran::in_module_order(&scans, |index| translate(reading, &modules, files[index]))?;
    let refused =
        || files.iter().zip(&outcomes).filter_map(|(file, it)| Some((file, it.as_ref().err()?)));
    if refused().any(|(file, _)| file.is_named) {
        reading.progress.finish_and_clear();
        return Err(fortran::report(refused().map(|it| it.1)));
    }
    for (file, outcome) in files.iter().zip(outcomes) {
        all.push(outcome.map_err(|refusal| {
            let (why, position) = reason(&refusal);
            unread(&file.path, &why, position.as_ref())
        }));
    }
    for file in of(Language::Fir) {
        let mut unit = Unit::of_fir(&file.path, read_input(&file.path)?, reading.request.reporter)?;
        let layouts = unit.prepare(reading.target, reading.request.flags.underscoring())?;
        all.push(Ok(source(&unit, &layouts)?));
        reading.progress.inc(1);
    }
    Ok((all, modules))
}

/// The inner error has the front end's messages.
fn translate(
    reading: &Reading,
    modules: &Modules,
    file: &File,
) -> Result<Result<Source, String>, Failure> {
    reading.show(&file.path);
    let flags = [modules.flags_for(file), file.flags.clone(), reading.request.flags.for_fortran()?]
        .concat();
    let is_choice = |flag: &&OsString| *flag == "-funderscoring" || *flag == "-fno-underscoring";
    let underscoring = flags.iter().rfind(is_choice).is_none_or(|it| it == "-funderscoring");
    let prepare = |fir: &[u8]| {
        let mut unit = Unit::of_fortran(&file.path, fir, reading.request.reporter)?;
        let layouts = unit.prepare(reading.target, underscoring)?;
        Ok::<_, Failure>((unit, layouts))
    };
    Inspector::in_folder(modules.folder_of(file), flags, reading.target, |inspector| {
        let (unit, layouts) = match inspector.fir(&file.path)? {
            Ok(fir) => prepare(&fir)?,
            Err(messages) => return Ok(Err(messages)),
        };
        let mut source = Source { product: file.product.clone(), ..source(&unit, &layouts)? };
        let mut symbols = Symbols::of(&unit.module);
        symbols.interfaces.retain(|it| !procedures::is_in_module(Name::new(it.symbol)));
        if !symbols.interfaces.is_empty() {
            let (unit, layouts) = prepare(&inspector.fir_of_text(&symbols.probe())?)?;
            source.declarations = interfaces(&unit, &layouts, &symbols)?;
        }
        for side in source.calls.iter_mut().chain(&mut source.declarations) {
            side.named = inspector.variadic.named_arguments(&side.symbol);
        }
        // A module's COMMON blocks show their members only where the module is used.
        if let Some(text) =
            modules.user_of(file).filter(|_| source.variables.iter().any(variables::is_bare))
        {
            let (unit, layouts) = prepare(&inspector.fir_of_text(&text)?)?;
            variables::add_members(&mut source.variables, variables::read(&unit, &layouts));
        }
        reading.progress.inc(1);
        Ok(Ok(source))
    })
}

fn source(unit: &Unit, layouts: &Layouts) -> Result<Source, Failure> {
    let source = procedures::read(unit, layouts).map_err(|error| unit.report(error))?;
    let has_main = unit.module.function(names::MAIN_PROGRAM).is_some();
    Ok(Source { has_main, variables: variables::read(unit, layouts), ..source })
}

/// `probe` declares the interface blocks of a source's modules.
fn interfaces(probe: &Unit, layouts: &Layouts, symbols: &Symbols) -> Result<Vec<Side>, Failure> {
    let declared = unit::procedures(&probe.module).map(|function| {
        let dummies = symbols.dummies(names::of_function(function));
        procedures::interface(probe, function, dummies, layouts)
            .map_err(|error| probe.report(error))
    });
    declared.filter(|it| !it.as_ref().is_ok_and(|it| symbols::PROBE.contains(&&*it.name))).collect()
}

/// The first of the front end's errors that has a position.
fn reason(refusal: &Refusal) -> (String, Option<FortranPosition>) {
    let located = |line: &str| {
        let (place, message) = line.split_once(": error: ")?;
        let mut parts = place.rsplitn(3, ':');
        let (column, number) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some((message.to_owned(), unit::position(Path::new(parts.next()?), number, column)))
    };
    let (message, position) = refusal.messages.lines().find_map(located).unzip();
    let message = match (&refusal.missing_module, message) {
        (Some(module), _) => format!("it uses the module `{module}`, whose source cannot be read"),
        (None, Some(message)) if message.contains("written by gfortran") => {
            let file = message.split(" was written").next().unwrap_or_default();
            format!("only gfortran can read {file}. Add that module's source to the command line")
        }
        (None, Some(message)) if message.ends_with(".mod' was not found") => {
            let module = message.split('\'').nth(1).unwrap_or_default();
            format!("no source defines the module `{module}`. Add that source to the command line")
        }
        (None, Some(message)) => message,
        (None, None) => {
            refusal.messages.lines().next().unwrap_or("the front end failed").to_owned()
        }
    };
    (message, position)
}
