//! Naming passes loses no optimisation.

use std::process::Command;

use firabi::{Emit, OptLevel, Options, Pipeline, pass_names};

use crate::tools::succeed;

/// It has calls of the runtime to optimise, a procedure to inline and a loop over a descriptor.
const SOURCE: &str = "
subroutine tidy(text, a, z)
  character(:), allocatable :: text
  real :: a(:)
  complex(8) :: z
  text = trim(text)
  z = 1 / z**2
  do i = 1, size(a)
    a(i) = twice(a(i))
  end do
contains
  function twice(x)
    twice = 2 * x
  end
end";

fn fir() -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.f90"), SOURCE).unwrap();
    let front_end = ["-fc1", "-emit-fir", "-O2", "-o", "-", "a.f90"];
    succeed(Command::new("flang-22").current_dir(&folder).args(front_end))
}

fn optimizing(passes: &[&str]) -> Options {
    let mut options = Options::default();
    (options.opt_level, options.emit) = (OptLevel::O2, Emit::LlvmIr);
    options.passes = passes.iter().map(|&pass| pass.to_owned()).collect();
    options
}

#[test]
fn naming_one_pass_changes_nothing_when_optimising() {
    let fir = fir();
    let compile = |passes: &[&str]| {
        let options = optimizing(passes);
        let code = String::from_utf8(firabi::compile(fir.as_bytes(), &options).unwrap()).unwrap();
        assert!(options.warnings.take().is_empty());
        code
    };
    let usual = compile(&[]);
    assert!(fir.contains("@_FortranATrim") && !usual.contains("@_FortranATrim"), "{usual}");
    // `stack-arrays` runs only on request.
    for pass in pass_names().filter(|&pass| pass != "stack-arrays") {
        assert_eq!(compile(&[pass]), usual, "with `{pass}` named");
    }
}

#[test]
fn optimising_what_was_rewritten_without_optimisation_gives_a_warning() {
    let mut module = firabi::parse(fir().as_bytes()).unwrap();
    Pipeline::new().then_named("target-rewrite").run(&mut module, &Options::default()).unwrap();
    let options = optimizing(&[]);
    let code = String::from_utf8(firabi::emit(module, &options).unwrap()).unwrap();
    assert!(code.contains("@_FortranATrim"), "{code}");
    let [warning] = &options.warnings.take()[..] else { panic!("one warning is due") };
    assert!(warning.message.contains("runtime calls is skipped"), "{warning}");
}
