//! What the user asks `firabi bind` for.

use std::path::PathBuf;
use std::str::FromStr;

use glob::Pattern;

use super::names;
use crate::commands::c::files::include_flags;
use crate::process::Failure;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// C headers, as paths or as #include would find them
    #[arg(value_name = "HEADER", required = true)]
    pub headers: Vec<String>,

    /// The module's name [default: the first header's]
    #[arg(long, value_name = "NAME", value_parser = module_name)]
    pub module: Option<String>,

    /// The target triple [default: the host's]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,

    /// Look here for included files
    #[arg(short = 'I', value_name = "FOLDER")]
    pub folders: Vec<String>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub macros: Vec<String>,

    /// Read this header first, without binding it
    #[arg(long, value_name = "HEADER")]
    pub include: Vec<String>,

    /// Any other flag for clang, such as -std=c89 or --sysroot=FOLDER
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    pub c_flag: Vec<String>,

    /// Also bind the included files whose paths match, such as '*/openssl/*'
    #[arg(long, value_name = "PATTERN")]
    pub follow: Vec<Pattern>,

    /// Bind only the names that match, and the types that they need
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    pub only: Vec<Pattern>,

    /// Do not bind the names that match
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    pub exclude: Vec<Pattern>,

    /// These pointer parameters point at one value
    #[arg(long, value_name = "FUNCTION:PARAMETER", value_delimiter = ',')]
    pub scalar: Vec<Pattern>,

    /// These pointer parameters point at arrays
    #[arg(long, value_name = "FUNCTION:PARAMETER", value_delimiter = ',')]
    pub array: Vec<Pattern>,

    /// These pointer parameters take a type(c_ptr)
    #[arg(long, value_name = "FUNCTION:PARAMETER", value_delimiter = ',')]
    pub address: Vec<Pattern>,

    /// Bind global variables as module variables, which needs GNU ld if they are in a library
    #[arg(long)]
    pub variables: bool,

    /// Write C functions for what Fortran cannot call directly, such as a union by value
    #[arg(long, value_name = "OUT.c")]
    pub shim: Option<PathBuf>,

    /// Add to the shim a call of a variadic function or a macro with these parameters
    #[arg(long, value_name = "[NAME=]CALLEE(PARAMETERS)", requires = "shim")]
    pub call: Vec<Call>,
}

impl Request {
    pub(super) fn clang_flags(&self) -> Result<Vec<String>, Failure> {
        let mut pairs: Vec<_> = self.folders.iter().map(|folder| ["-I", folder]).collect();
        pairs.extend(self.macros.iter().map(|definition| ["-D", definition]));
        for header in self.include.iter().chain(&self.headers) {
            pairs.push(include_flags(header)?);
        }
        Ok(self
            .c_flag
            .iter()
            .cloned()
            .chain(pairs.concat().into_iter().map(str::to_owned))
            .collect())
    }
}

fn module_name(text: &str) -> Result<String, &'static str> {
    match names::is_usable(text) {
        true => Ok(text.to_owned()),
        false => Err("it must be a Fortran name, and not that of an intrinsic"),
    }
}

/// One way of calling a variadic function or a function-like macro.
#[derive(Clone)]
pub(crate) struct Call {
    pub(super) name: String,
    pub(super) callee: String,
    /// C's parameter list, with its parentheses.
    pub(super) parameters: String,
}

impl FromStr for Call {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write it like 'print_int=printf(const char *format, int n)'";
        let (names, parameters) = text.split_at(text.find('(').ok_or(FORM)?);
        let (name, callee) = names.split_once('=').unwrap_or((names, names));
        let [name, callee, parameters] = [name, callee, parameters].map(str::trim);
        let is_list = parameters.ends_with(')') && !parameters.contains([';', '{', '#']);
        if !is_list || !names::is_c_identifier(name) || !names::is_c_identifier(callee) {
            return Err(FORM);
        }
        // Errors are matched to calls by their line.
        let parameters = parameters.replace(['\r', '\n'], " ");
        Ok(Self { name: name.to_owned(), callee: callee.to_owned(), parameters })
    }
}
