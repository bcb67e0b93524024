//! The compilers that are compared.

pub const FIRABI: &str = env!("CARGO_BIN_EXE_firabi");
pub const FLANG: &str = "flang-22";

pub struct Compiler {
    pub name: &'static str,
    /// The command, which takes the usual flags of a Fortran compiler.
    pub program: &'static str,
}

/// firabi, then the compilers that it is compared with, in the order of a table's columns.
pub const COMPILERS: [Compiler; 3] = [
    Compiler { name: "firabi", program: env!("CARGO_BIN_EXE_firabi-fc") },
    Compiler { name: "flang", program: FLANG },
    Compiler { name: "gfortran", program: "gfortran" },
];

impl Compiler {
    pub fn command(&self, arguments: &[&str]) -> Vec<String> {
        command(self.program, arguments)
    }
}

pub fn command(program: &str, arguments: &[&str]) -> Vec<String> {
    std::iter::once(&program).chain(arguments).map(|&word| word.to_owned()).collect()
}
