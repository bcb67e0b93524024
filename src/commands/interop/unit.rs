//! One input as FIR, with the names that its symbols have in an object file.

use std::path::{Path, PathBuf};

use firabi_abi::Target;
use firabi_ir::{Diagnostic, Function, Location, Module, key};
use firabi_passes::{Layouts, PassOptions, Pipeline, names};

use crate::commands::Reporter;
use crate::process::Failure;
use crate::{Error, FortranPosition};

#[derive(Clone)]
pub(crate) struct Unit {
    pub path: PathBuf,
    /// The FIR, if the user can open it.
    text: Option<Vec<u8>>,
    pub module: Module,
    reporter: Reporter,
}

impl Unit {
    pub fn of_fir(path: &Path, fir: Vec<u8>, reporter: Reporter) -> Result<Self, Failure> {
        let module = read(&fir);
        Self::new(path, Some(fir), module, reporter)
    }

    pub fn of_fortran(path: &Path, fir: &[u8], reporter: Reporter) -> Result<Self, Failure> {
        Self::new(path, None, read(fir), reporter)
    }

    pub fn new(
        path: &Path,
        text: Option<Vec<u8>>,
        module: firabi_ir::Result<Module>,
        reporter: Reporter,
    ) -> Result<Self, Failure> {
        let unit = Self { path: path.to_owned(), text, module: Module::default(), reporter };
        match module {
            Ok(module) => Ok(Self { module, ..unit }),
            Err(error) => Err(unit.report(error)),
        }
    }

    /// Gives the symbols their external names, and separates device code from host code.
    pub fn prepare(&mut self, target: &Target, underscoring: bool) -> Result<Layouts, Failure> {
        if self.module.has_run("target-rewrite") {
            let why =
                "`target-rewrite` has replaced the signatures here; give the FIR from before it";
            return Err(self.report(self.module.location.error(why)));
        }
        // A signature has no constants that flang folded with its own data layout, so any target
        // will do.
        self.module.attrs.erase(key::DATA_LAYOUT);
        self.module.attrs.erase(key::DATA_LAYOUT_ENTRIES);
        let mut options = PassOptions::default();
        options.underscoring = underscoring;
        let naming = Pipeline::named(&["external-names"]).expect("a pass");
        (naming.run(&mut self.module, target, &options, &mut |_, _| {}))
            .and_then(|()| Layouts::new(&self.module, target))
            .map_err(|error| self.report(error))
    }

    pub fn report(&self, diagnostic: Diagnostic) -> Failure {
        match &self.text {
            Some(fir) => self.reporter.error_in_fir(&diagnostic.into(), &self.path, fir),
            None => self.reporter.error_in_fortran(&diagnostic.into(), &self.path),
        }
    }

    /// The position in the Fortran source if the FIR has one, and otherwise the position in the FIR
    /// file.
    pub fn position(&self, location: Location) -> Option<FortranPosition> {
        let Error::Input(error) = location.error("").into() else { return None };
        let in_fir = || {
            let (line, column) = error.line_and_column(self.text.as_ref()?)?;
            Some(position(&self.path, line as u32, column as u32))
        };
        error.fortran.as_ref().map(|it| position(&it.file, it.line, it.column)).or_else(in_fir)
    }
}

fn read(fir: &[u8]) -> firabi_ir::Result<Module> {
    let module = firabi_ir::parse(fir)?;
    firabi_ir::verify(&module).map(|()| module)
}

/// Makes the path relative if the file is in the working folder.
pub(crate) fn position(file: &Path, line: u32, column: u32) -> FortranPosition {
    let folder = std::env::current_dir().unwrap_or_default();
    FortranPosition { file: file.strip_prefix(folder).unwrap_or(file).into(), line, column }
}

/// The functions that the program's author wrote or calls, without those that flang adds.
pub(crate) fn procedures(module: &Module) -> impl Iterator<Item = &Function> {
    let has_program = module.function(names::MAIN_PROGRAM).is_some();
    module.functions().filter(move |function| {
        let name = function.name;
        let is_added = function.attrs.holds(key::RUNTIME)
            || names::is_intrinsic(name)
            || names::is_generated(name)
            || names::is_runtime(name)
            || name.as_str().starts_with("fir.")
            || has_program && names::is_main(name);
        !is_added
    })
}
