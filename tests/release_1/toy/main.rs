//! A front end for a toy language, on top of firabi: `syntax.rs` reads it, `lower.rs` builds a
//! module, and `halve.rs` is a pass of its own.
//!
//! ```sh
//! cargo run --example toy -- examples/toy/shapes.toy            # prints the FIR
//! cargo run --example toy -- examples/toy/shapes.toy shapes.o   # makes an object that C can call
//! ```

mod halve;
mod lower;
mod syntax;

use std::process::ExitCode;

use firabi::ir::Module;
use firabi::{Error, InputError, OptLevel, Options, Pipeline};

fn options() -> Options {
    let mut options = Options::default();
    options.opt_level = OptLevel::O2;
    options
}

fn translate(file: &str, source: &str) -> Result<Module, Error> {
    let mut module = lower::module(&syntax::parse(file, source)?)?;
    Pipeline::new()
        .then("halve", |module, _| halve::run(module))
        .then_named("inline")
        .run(&mut module, &options())?;
    Ok(module)
}

/// Our errors and firabi's carry the positions that `syntax.rs` made.
fn describe(error: Error) -> String {
    match error {
        Error::Input(InputError { message, fortran: Some(at), .. }) => {
            format!("{}:{}:{}: {message}", at.file.display(), at.line, at.column)
        }
        other => other.to_string(),
    }
}

fn run(file: &str, object: Option<&str>) -> Result<(), String> {
    let source = std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
    let module = translate(file, &source).map_err(describe)?;
    let Some(object) = object else {
        print!("{}", firabi::ir::print(&module));
        return Ok(());
    };
    let code = firabi::emit(module, &options()).map_err(describe)?;
    std::fs::write(object, code).map_err(|error| format!("{object}: {error}"))
}

fn main() -> ExitCode {
    let outcome = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, file] => run(file, None),
        [_, file, object] => run(file, Some(object)),
        _ => Err("usage: toy SOURCE [OBJECT]".to_owned()),
    };
    outcome.inspect_err(|message| eprintln!("{message}")).map_or(ExitCode::FAILURE, |()| 0.into())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rstest::rstest;

    use super::*;

    const SHAPES: &str = include_str!("shapes.toy");

    #[test]
    fn c_calls_the_object() {
        let caller = r#"#include <stdio.h>
            double hypotenuse(double, double), factorial(double);
            double half_perimeter(double, double, double);
            int main(void) {
                printf("%g %g %g", hypotenuse(3, 4), factorial(5), half_perimeter(3, 4, 6));
            }"#;
        let folder = tempfile::tempdir().unwrap();
        let object = firabi::emit(translate("shapes.toy", SHAPES).unwrap(), &options()).unwrap();
        std::fs::write(folder.path().join("shapes.o"), object).unwrap();
        std::fs::write(folder.path().join("caller.c"), caller).unwrap();
        let line = "cc caller.c shapes.o -lm && ./a.out";
        let output = Command::new("sh").args(["-c", line]).current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "5 120 6.5", "{output:?}");
    }

    #[test]
    fn both_passes_run() {
        let fir = firabi::ir::print(&translate("shapes.toy", SHAPES).unwrap());
        assert!(!fir.contains("arith.divf") && !fir.contains("fir.call @square"), "{fir}");
    }

    #[rstest]
    #[case::syntax("def f(x) = (x;", "a.toy:1:14: expected `)`")]
    #[case::ours("def f(x) =\n  y;", "a.toy:2:3: there is no `y` here")]
    #[case::verifiers("def f(x) = f(x, x);", "a.toy:1:12: invalid `fir.call`: it does not fit")]
    fn errors_point_at_the_source(#[case] source: &str, #[case] expected: &str) {
        let message = describe(translate("a.toy", source).unwrap_err());
        assert!(message.starts_with(expected), "{message}");
    }
}
