//! The compilers that are compared.

use std::process::Command;
use std::sync::LazyLock;

pub const FIRABI: &str = env!("CARGO_BIN_EXE_firabi");
pub const FLANG: &str = "flang-22";

#[derive(Clone, Copy)]
pub struct Compiler {
    pub name: &'static str,
    /// The command, which takes the usual flags of a Fortran compiler.
    pub program: &'static str,
}

/// firabi, then the compilers that it is compared with, in the order of a table's columns.
pub static COMPILERS: LazyLock<[Compiler; 3]> = LazyLock::new(|| {
    [
        Compiler { name: "firabi", program: env!("CARGO_BIN_EXE_firabi-fc") },
        Compiler { name: "flang", program: FLANG },
        Compiler { name: "gfortran", program: newest_gfortran().leak() },
    ]
});

/// The one that `GFORTRAN` names, or else the newest `gfortran` or `gfortran-N` in any folder of the path.
fn newest_gfortran() -> String {
    std::env::var("GFORTRAN").unwrap_or_else(|_| {
        let names = (10..40).map(|major| format!("gfortran-{major}")).chain(["gfortran".into()]);
        let found = names.flat_map(|name| which::which_all(name).into_iter().flatten());
        let number = |program: &String| -> Vec<u32> {
            version(program).split('.').flat_map(str::parse).collect()
        };
        found
            .map(|it| it.to_string_lossy().into_owned())
            .max_by_key(number)
            .unwrap_or("gfortran".into())
    })
}

/// Empty if the compiler does not run.
pub fn version(program: &str) -> String {
    let printed = Command::new(program).args(["-dumpfullversion"]).output().map(|it| it.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default()).trim().to_owned()
}

impl Compiler {
    pub fn command(&self, arguments: &[&str]) -> Vec<String> {
        command(self.program, arguments)
    }
}

pub fn command(program: &str, arguments: &[&str]) -> Vec<String> {
    std::iter::once(&program).chain(arguments).map(|&word| word.to_owned()).collect()
}
