//! `firabi explain`: how the arguments and results of procedures travel.

mod c_header;
mod c_names;
mod c_types;
mod inputs;
mod json;
mod prototypes;
mod row;
mod table;

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use firabi_abi::{Target, TargetOptions};
use firabi_ir::{Item, Module};
use firabi_passes::{Layouts, names};
use inkwell::context::Context;

use super::Reporter;
use super::c::CReader;
use super::interop::procedure::Procedure;
use super::interop::symbols::Symbols;
use super::interop::unit::{self, Unit};
use super::interop::{FrontEndFlags, calls};
use crate::FortranPosition;
use crate::llvm::emit::{self, EmitOptions};
use crate::process::Failure;
use inputs::Inputs;
use prototypes::Prototype;

pub(crate) struct Request<'a> {
    pub inputs: &'a [PathBuf],
    /// None means the first FIR file's, or else the host.
    pub targets: &'a [String],
    pub features: Option<&'a str>,
    /// Whether a function type stands for a `BIND(C)` procedure.
    pub bind_c: bool,
    pub flags: &'a FrontEndFlags,
    pub c_flags: &'a [String],
    /// None means all.
    pub only: &'a [glob::Pattern],
    /// The C types that stand for `...`, with commas between them.
    pub unnamed: Option<&'a str>,
    pub format: Format,
}

impl Request<'_> {
    fn chooses(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|pattern| pattern.matches(name))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Table,
    Json,
    CHeader,
}

/// All the procedures on one target.
struct Report {
    target: Target,
    procedures: Vec<Explained>,
    /// `None` if no input is C.
    prototypes: Option<Vec<Prototype>>,
}

struct Explained {
    procedure: Procedure,
    /// The interface of each dummy procedure as its calls imply it, by the dummy's index.
    callbacks: HashMap<usize, Procedure>,
    position: Option<FortranPosition>,
    /// For device code, these are the GPU's layouts.
    layouts: Arc<Layouts>,
    is_device_code: bool,
    llvm: String,
}

impl Explained {
    /// Identifies it among the procedures of a program.
    fn key(&self) -> (&'static str, bool) {
        (self.procedure.symbol, self.is_device_code)
    }
}

pub(crate) fn run(request: &Request) -> Result<String, Failure> {
    let inputs = Inputs::read(request)?;
    let mut options = TargetOptions::default();
    options.features = request.features.unwrap_or_default().to_owned();
    let target = |triple: &String| {
        Target::new(triple, &options).map_err(|error| Failure::message(error.to_string()))
    };
    let default = [inputs.default_triple()];
    let triples = if request.targets.is_empty() { &default } else { request.targets };
    let targets: Vec<_> = triples.iter().map(target).collect::<Result<_, _>>()?;
    if matches!(request.format, Format::CHeader) && targets.len() > 1 {
        return Err(Failure::message("--c-header is for one target at a time"));
    }
    if matches!(request.format, Format::CHeader) && !inputs.c.is_empty() {
        return Err(Failure::message(
            "--c-header is for Fortran and FIR; for the other way, use firabi bind",
        ));
    }
    let reader = (!inputs.c.is_empty()).then(|| CReader::new(Reporter::default())).transpose()?;
    let report = |target: Target| {
        let mut procedures = merge(inputs.explain(&target)?);
        let fortran = (inputs.c.len() < request.inputs.len()).then_some(&procedures[..]);
        let read = |reader| prototypes::read(reader, &inputs.c, request, fortran, &target);
        let prototypes = reader.as_ref().map(read).transpose()?;
        let is_paired = |symbol: &str| prototypes.iter().flatten().any(|it| it.symbol == symbol);
        procedures
            .retain(|it| request.chooses(&it.procedure.name) || is_paired(it.procedure.symbol));
        Ok(Report { procedures, prototypes, target })
    };
    let reports: Vec<_> = targets.into_iter().map(report).collect::<Result<_, Failure>>()?;
    Ok(match request.format {
        Format::Table => table::render(&reports),
        Format::Json => json::render(&reports),
        Format::CHeader => c_header::render(&reports[0]),
    })
}

/// Keeps one entry for each procedure: its definition, or else its first declaration.
fn merge(all: Vec<Explained>) -> Vec<Explained> {
    let (mut kept, mut positions) = (Vec::<Explained>::new(), HashMap::new());
    for explained in all {
        match positions.entry(explained.key()) {
            Entry::Vacant(entry) => {
                entry.insert(kept.len());
                kept.push(explained);
            }
            Entry::Occupied(entry) => {
                let earlier = &mut kept[*entry.get()];
                if explained.procedure.is_definition && !earlier.procedure.is_definition {
                    *earlier = explained;
                }
            }
        }
    }
    kept
}

fn explain_unit(
    unit: &Unit,
    layouts: Layouts,
    symbols: &Symbols,
) -> Result<Vec<Explained>, Failure> {
    let layouts = Arc::new(layouts);
    let explain = || {
        let mut all = explain_module(unit, &unit.module, layouts.clone(), symbols)?;
        for device in unit.module.gpu_modules() {
            let layouts = Arc::new(layouts.of_gpu_module(device)?);
            let functions = explain_module(unit, device, layouts, symbols)?;
            all.extend(functions.into_iter().map(|it| Explained { is_device_code: true, ..it }));
        }
        Ok(all)
    };
    explain().map_err(|error| unit.report(error))
}

fn explain_module(
    unit: &Unit,
    module: &Module,
    layouts: Arc<Layouts>,
    symbols: &Symbols,
) -> firabi_ir::Result<Vec<Explained>> {
    let procedures: Vec<_> = unit::procedures(module)
        .map(|function| {
            Procedure::new(function, &layouts, symbols.dummies(names::of_function(function)))
        })
        .collect::<Result<_, _>>()?;
    let declarations = llvm_declarations(&procedures, layouts.target())?;
    let mut all = Vec::new();
    for (function, (procedure, llvm)) in
        unit::procedures(module).zip(procedures.into_iter().zip(declarations))
    {
        let mut callbacks = HashMap::new();
        for (index, call) in calls::of_dummies(function)? {
            callbacks
                .insert(index, calls::as_called(function.name, &function.body, call, &layouts)?);
        }
        let (position, layouts) = (unit.position(function.location), layouts.clone());
        all.push(Explained {
            procedure,
            callbacks,
            position,
            layouts,
            is_device_code: false,
            llvm,
        });
    }
    Ok(all)
}

/// The LLVM declarations as the emitter makes them, in the order of `procedures`.
fn llvm_declarations(procedures: &[Procedure], target: &Target) -> firabi_ir::Result<Vec<String>> {
    let mut module = Module::default();
    module.items = procedures.iter().map(|it| Item::Function(it.declaration.clone())).collect();
    let context = Context::create();
    let text = emit::lower(&module, &context, target, &EmitOptions::default())?.to_string();
    let lines = text.lines().filter(|line| line.starts_with("declare "));
    // Drop the attribute group number that ends a GPU function's declaration.
    Ok(lines.map(|line| line.trim_end_matches(|it| it != ')').to_owned()).collect())
}
