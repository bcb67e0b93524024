//! Support code that compiled programs need at run time.
//!
//! It is written in C, in this folder. `scripts/build-runtime` compiles it to the LLVM IR in
//! `generated/`, so building firabi needs no clang. Passes call its functions by name, and
//! [`link`] copies those that a module uses into it. Objects therefore need no library of ours.

pub(crate) mod gpu;
mod platform;
pub(crate) mod reports;

use std::sync::OnceLock;

use firabi_abi::Target;
use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;

/// One file of C.
pub(crate) struct Source {
    name: &'static str,
    /// For pointers of 32 and of 64 bits.
    code: [&'static str; 2],
    /// The functions that passes, programs or the earlier files may call.
    entry_points: OnceLock<Vec<&'static str>>,
}

macro_rules! sources {
    ($($name:literal),*) => {
        [$(Source {
            name: $name,
            code: [
                include_str!(concat!("generated/", $name, ".32.ll")),
                include_str!(concat!("generated/", $name, ".64.ll")),
            ],
            entry_points: OnceLock::new(),
        }),*]
    };
}

pub(crate) static SOURCES: [Source; 19] = sources!(
    "gnu",
    "closures",
    "chains",
    "quad",
    "failures",
    "teams",
    "shares",
    "tasks",
    "atomics",
    "devices",
    "calls",
    "checks",
    "random",
    "unformatted",
    "polymorphic",
    "products",
    "blas",
    "graveyard",
    "poison"
);

/// The files that include `reports.h`. Any of [`SOURCES`] may call them.
pub(crate) static REPORTS: [Source; 4] = sources!("report_hooks", "traps", "crashes", "backtraces");

pub(crate) fn is_entry_point(name: &str) -> bool {
    SOURCES
        .iter()
        .chain(&REPORTS)
        .chain(&gpu::HOST)
        .any(|source| source.entry_points().contains(&name))
}

impl Source {
    fn entry_points(&self) -> &[&'static str] {
        self.entry_points.get_or_init(|| {
            let code = self.code[1];
            let definitions = memchr::memmem::find_iter(code.as_bytes(), "\ndefine ");
            let heads = definitions.filter_map(|at| code[at..].split_once('@'));
            let exported = heads.filter(|(head, _)| !head.contains(" internal "));
            exported.filter_map(|(_, rest)| Some(rest.split_once('(')?.0)).collect()
        })
    }

    /// Whether the module calls some of this code, and still lacks it.
    pub(crate) fn is_needed(&self, module: &Module) -> bool {
        let is_missing =
            |name: &&str| module.get_function(name).is_some_and(|it| it.count_basic_blocks() == 0);
        self.entry_points().iter().any(is_missing)
    }

    /// The code for a target, as LLVM IR.
    pub(crate) fn text(&self, target: &Target, sanitizes_threads: bool) -> String {
        if REPORTS.iter().any(|it| it.name == self.name) && !reports::is_supported(target) {
            return reports::idle_code(target);
        }
        let code = self.code[usize::from(target.pointer_bits() != 32)];
        let define = |line: &str| match line.split_once(" = external ")?.0 {
            "@firabi_platform" => Some(platform::definition(target)),
            "@firabi_signals" => Some(reports::signals(target)),
            name @ "@firabi_sanitizes_threads" => {
                Some(format!("{name} = internal constant i8 {}", u8::from(sanitizes_threads)))
            }
            _ => None,
        };
        let globals = code.lines().filter(|line| line.starts_with('@'));
        let definitions = globals.filter_map(|line| Some((line, define(line)?)));
        definitions.fold(code.into(), |code, (line, definition)| code.replace(line, &definition))
    }

    /// Whether it runs once at most, so that its speed does not matter.
    pub(crate) fn is_cold(&self) -> bool {
        matches!(self.name, "traps" | "crashes" | "backtraces")
    }
}

/// Copies what `module` uses from `support`, which was read from [`Source::text`]. The copies are local, so
/// objects from different releases, and the parts of one object, never share state or clash.
pub(crate) fn link<'ctx>(
    module: &Module<'ctx>,
    support: Module<'ctx>,
    part: usize,
    function_attributes: &[(String, String)],
) -> Result<(), String> {
    support.set_triple(&module.get_triple());
    support.set_data_layout(&module.get_data_layout());
    for function in support.get_functions().filter(|it| it.count_basic_blocks() > 0) {
        for (key, value) in function_attributes {
            let attribute = module.get_context().create_string_attribute(key, value);
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
    // Parts that are merged as text must not define the same name.
    let make_local = |symbol: GlobalValue| {
        symbol.set_linkage(Linkage::Internal);
        if part > 0 {
            symbol.set_name(&format!("{}.part{part}", symbol.get_name().to_string_lossy()));
        }
    };
    let is_local =
        |it: &GlobalValue| matches!(it.get_linkage(), Linkage::Internal | Linkage::Private);
    symbols(&support).filter(is_local).for_each(make_local);
    let is_exported =
        |it: &GlobalValue| !it.is_declaration() && it.get_linkage() == Linkage::External;
    let exported: Vec<_> = symbols(&support).filter(is_exported).collect();
    let names: Vec<_> = exported.iter().map(|it| it.get_name().to_owned()).collect();
    // LLVM's linker copies a `linkonce_odr` symbol only if something refers to it.
    exported.iter().for_each(|symbol| symbol.set_linkage(Linkage::LinkOnceODR));
    module.link_in_module(support).map_err(|error| error.to_string())?;
    for symbol in symbols(module).filter(|it| it.get_linkage() == Linkage::LinkOnceODR) {
        if names.iter().any(|name| name.as_c_str() == symbol.get_name()) {
            make_local(symbol);
        }
    }
    Ok(())
}

fn symbols<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    module.get_functions().map(|it| it.as_global_value()).chain(module.get_globals())
}
