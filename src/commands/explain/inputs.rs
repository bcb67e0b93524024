//! The kinds of input: a function type, FIR, Fortran and C.

use std::path::Path;

use firabi_abi::Target;
use firabi_ir::{Function, Item, Location, Module, Name, key};

use super::prototypes::CInput;
use super::{Explained, Request, explain_unit};
use crate::commands::fc::Inspector;
use crate::commands::interop::symbols::{PROBE, Symbols};
use crate::commands::interop::unit::Unit;
use crate::commands::interop::{FrontEndFlags, fortran};
use crate::commands::{Reporter, is_standard_stream, read_input};
use crate::llvm::backend::host_triple;
use crate::process::{Failure, print_error_stream, program_name};

pub(super) struct Inputs<'a> {
    fir: Vec<Unit>,
    fortran: Vec<&'a Path>,
    pub c: Vec<CInput<'a>>,
    flags: &'a FrontEndFlags,
}

impl<'a> Inputs<'a> {
    pub fn read(request: &Request<'a>) -> Result<Self, Failure> {
        let (mut fir, mut fortran, mut c) = (Vec::new(), Vec::new(), Vec::new());
        let mut type_names = (1..).map(|n| if n == 1 { "f".to_owned() } else { format!("f{n}") });
        for input in request.inputs {
            let written = input.as_os_str().as_encoded_bytes();
            let is_fir = input.extension().is_some_and(|it| it == "fir" || it == "mlir");
            let (path, text) = if is_standard_stream(input) {
                (Path::new("<stdin>"), read_input(input)?)
            } else if is_function_type(written) && !input.exists() {
                (Path::new("<type>"), written.to_vec())
            } else if is_fir {
                (input.as_path(), read_input(input)?)
            } else if Inspector::is_fortran(input) {
                fortran.push(input.as_path());
                continue;
            } else if let Some(input) = c_input(input) {
                c.push(input);
                continue;
            } else {
                return Err(Failure::message(format!(
                    "'{}' is not a Fortran, C or .fir file, nor a function type such as '(i32) -> f64' or 'double f(int)'",
                    input.display()
                )));
            };
            fir.push(if is_function_type(&text) {
                let module = declare(&type_names.next().unwrap_or_default(), &text, request.bind_c);
                Unit::new(path, Some(text), module, Reporter::default())?
            } else {
                Unit::of_fir(path, text, Reporter::default())?
            });
        }
        Ok(Self { fir, fortran, c, flags: request.flags })
    }

    pub fn default_triple(&self) -> String {
        let stated = self.fir.iter().find_map(|unit| unit.module.attrs.read(key::TARGET_TRIPLE));
        stated.map_or_else(host_triple, str::to_owned)
    }

    pub fn explain(&self, target: &Target) -> Result<Vec<Explained>, Failure> {
        let mut all = Vec::new();
        for unit in &self.fir {
            let mut unit = unit.clone();
            let layouts = unit.prepare(target, self.flags.underscoring())?;
            all.extend(explain_unit(&unit, layouts, &Symbols::default())?);
        }
        if !self.fortran.is_empty() {
            let sources = Inspector::with(self.flags.for_fortran()?, target, |inspector| {
                let explain =
                    |path: &Path, fir: Vec<u8>| self.explain_fortran(inspector, target, path, &fir);
                let explained = fortran::translate(inspector, &self.fortran, explain)?;
                if let Some(why) = inspector.lack_of_plugin() {
                    print_error_stream(format_args!(
                        "{}: warning: the dummy arguments of interface blocks, and interfaces that \
                         nothing calls, need firabi's plug-in, which is off because {why}\n",
                        program_name()
                    ));
                }
                Ok(explained)
            })?;
            all.extend(sources.into_iter().flatten());
        }
        Ok(all)
    }

    fn explain_fortran(
        &self,
        inspector: &Inspector,
        target: &Target,
        path: &Path,
        fir: &[u8],
    ) -> Result<Vec<Explained>, Failure> {
        let read = |fir: &[u8]| Unit::of_fortran(path, fir, Reporter::default());
        let unit = read(fir)?;
        let symbols = Symbols::of(&unit.module);
        let explain = |mut unit: Unit| {
            let layouts = unit.prepare(target, self.flags.underscoring())?;
            explain_unit(&unit, layouts, &symbols)
        };
        let mut all = explain(unit)?;
        if !symbols.interfaces.is_empty() {
            let probed = explain(read(&inspector.fir_of_text(&symbols.probe())?)?)?;
            let wanted = probed.into_iter().filter(|it| !PROBE.contains(&&*it.procedure.name));
            all.extend(wanted.map(|it| Explained { position: None, ..it }));
        }
        Ok(all)
    }
}

fn c_input(input: &Path) -> Option<CInput<'_>> {
    let text = input.to_str()?;
    match input.extension() {
        Some(extension) if extension == "h" || extension == "c" => Some(CInput::File(text)),
        _ => {
            (text.trim_end().ends_with([')', ';']) && !input.exists()).then_some(CInput::Text(text))
        }
    }
}

fn is_function_type(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"(")
}

fn declare(name: &str, ty: &[u8], is_bind_c: bool) -> firabi_ir::Result<Module> {
    let not_a_function = || Location::default().error("this is not a function type");
    let (inputs, results) = firabi_ir::parse_type(ty)?.signature().ok_or_else(not_a_function)?;
    let mut function = Function::declaration(Name::new(name), inputs.to_vec(), results.to_vec());
    if is_bind_c {
        function.attrs.write(key::BINDC_NAME, function.name.as_str());
    }
    let mut module = Module::default();
    module.items.push(Item::Function(function));
    firabi_ir::verify(&module).map(|()| module)
}
