//! The compiler one step at a time, for callers that hold a module.

use std::fmt;

use firabi_abi::Target;
use firabi_ir::{Attr, Diagnostic, Module, key};

use crate::compile;
use crate::threads;
use crate::timings::Timings;
use crate::{Error, Options};

/// Reads FIR text and verifies it.
///
/// ```
/// let fir = b"func.func @f() {\n  fir.call @absent() : () -> ()\n  return\n}";
/// let Err(firabi::Error::Input(error)) = firabi::parse(fir) else { panic!() };
/// assert!(error.message.contains("`absent` is not declared"));
/// assert_eq!(error.line_and_column(fir), Some((2, 3)));
/// ```
pub fn parse(fir: &[u8]) -> Result<Module, Error> {
    compile::read(fir, &mut Timings::default())
}

/// Verifies a module, runs the passes that it still needs, and returns the output that
/// `options.emit` selects.
///
/// ```
/// let module = firabi::parse(b"func.func @nothing() { return }")?;
/// let mut options = firabi::Options::default();
/// options.target = Some("aarch64-linux-gnu".into());
/// assert!(firabi::emit(module, &options)?.starts_with(b"\x7fELF"));
/// # Ok::<(), firabi::Error>(())
/// ```
pub fn emit(module: Module, options: &Options) -> Result<Vec<u8>, Error> {
    compile::verify(&module)?;
    let size = threads::fir_bytes_of(&module);
    let compile = || compile::compile_module(module, options, &mut Timings::default());
    Ok(threads::spread(size, compile)?.bytes)
}

/// Passes to run in order: firabi's by name, and your own.
///
/// ```
/// use firabi::ir::Attr;
///
/// let mut module = firabi::parse(b"func.func private @norm(complex<f64>) -> f64")?;
/// let mut options = firabi::Options::default();
/// options.target = Some("x86_64-linux-gnu".into());
/// firabi::Pipeline::new()
///     .then_named("target-rewrite")
///     .then("defined-results", |module, _target| {
///         for attrs in module.functions_mut().flat_map(|f| f.result_attrs_mut()) {
///             attrs.set("llvm.noundef", Attr::UNIT);
///         }
///         Ok(())
///     })
///     .run(&mut module, &options)?;
/// assert!(firabi::ir::print(&module).contains("@norm(f64, f64) -> (f64 {llvm.noundef})"));
/// # Ok::<(), firabi::Error>(())
/// ```
#[derive(Default)]
pub struct Pipeline<'a> {
    steps: Vec<Step<'a>>,
}

type OwnPass<'a> = Box<dyn FnMut(&mut Module, &Target) -> Result<(), Diagnostic> + 'a>;

struct Step<'a> {
    name: String,
    own: Option<OwnPass<'a>>,
}

impl<'a> Pipeline<'a> {
    /// A pipeline with no passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds passes from [`pass_names`](crate::pass_names), separated by commas. `lower` stands for
    /// all that a module needs. [`Self::run`] refuses an unknown name before it runs anything.
    #[must_use]
    pub fn then_named(mut self, names: &str) -> Self {
        let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
        self.steps.extend(names.map(|name| Step { name: name.to_owned(), own: None }));
        self
    }

    /// Adds a pass of your own. The module is verified after it, and an error from that check
    /// mentions `name`.
    ///
    /// A pass that adds functions or calls belongs before `target-rewrite`. Those that are added
    /// later are not adapted to the calling convention, and keep their signatures as written.
    #[must_use]
    pub fn then(
        mut self,
        name: &str,
        pass: impl FnMut(&mut Module, &Target) -> Result<(), Diagnostic> + 'a,
    ) -> Self {
        self.steps.push(Step { name: name.to_owned(), own: Some(Box::new(pass)) });
        self
    }

    /// Verifies the module and runs the passes; `options.passes` is ignored. After an error the
    /// module may be partly transformed, and must be discarded.
    ///
    /// Lowering commits the module to its target. Give later pipelines and [`emit`] the same
    /// processor and ABI; another triple is an error.
    pub fn run(&mut self, module: &mut Module, options: &Options) -> Result<(), Error> {
        let named = self.steps.iter().filter(|step| step.own.is_none());
        let passes = named.map(|step| step.name.clone()).collect();
        let options = &Options { passes, ..options.clone() };
        compile::requested_passes(options)?;
        compile::verify(module)?;
        let target = &compile::target_of(module, options)?;

        // Named passes that follow each other make one pipeline, so that none of them runs twice.
        for steps in self.steps.chunk_by_mut(|one, next| one.own.is_none() && next.own.is_none()) {
            if let [Step { name, own: Some(pass) }] = steps {
                pass(module, target)?;
                firabi_ir::verify(module).map_err(|error| {
                    error.location.error(format!("after the pass `{name}`: {error}"))
                })?;
            } else {
                let passes = compile::pipeline(steps.iter().map(|step| step.name.as_str()))?;
                compile::run(&passes, module, target, options, &mut Timings::default())?;
                module.attrs.set(key::LOWERED_FOR, Attr::string(target.llvm_triple()));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.steps.iter().map(|step| &step.name)).finish()
    }
}
