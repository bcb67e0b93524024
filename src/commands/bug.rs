//! The message for an internal compiler error.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::PanicHookInfo;
use std::sync::Once;

use firabi_ir::Activity;

use super::Reporter;
use crate::process::print_error_stream;

/// `EX_SOFTWARE`, so that scripts can tell a bug in firabi from an error in their input.
pub(super) const STATUS: u8 = 70;

pub(super) const ADVICE: &str = "Please report it with the command line and the FIR that causes it. \
    If the input is Fortran, add -save-temps to the command, which keeps the FIR in a .fir file.";

pub(super) fn report(what: &str, Activity { stage, item }: Activity) {
    // Several threads may hit the same bug.
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let stage = stage.map(|stage| format!(", in `{stage}`")).unwrap_or_default();
        let item = item.map(|item| format!(" on `{item}`")).unwrap_or_default();
        let message = format!("this is a bug in firabi{stage}{item}: {what}");
        Reporter::chosen().bug(&message, None);
    });
}

pub(super) fn report_panic(panic: &PanicHookInfo) {
    let what = panic.payload_as_str().unwrap_or("a panic");
    let place = panic.location().map(|place| format!(" (at {place})")).unwrap_or_default();
    report(&format!("{what}{place}"), Activity::current());
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        print_error_stream(format_args!("{backtrace}"));
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use firabi_ir::{Body, OpKind};
    use rstest::rstest;

    use super::*;
    use crate::commands::{self};
    use crate::process::{Failure, Scratch};

    const ROLE: &str = "FIRABI_TEST_PLAYS_A_COMMAND";

    /// Runs a pass on IR that the verifier would have rejected.
    fn panic_in_a_pass() -> Result<(), Failure> {
        let fir = b"func.func @twice(%z: complex<f32>) -> complex<f32> {
          %0 = fir.addc %z, %z : complex<f32>
          return %0 : complex<f32>
        }";
        let mut module = firabi_ir::parse(fir).unwrap();
        let body = &mut module.function_mut("twice").unwrap().body;
        let sum = body.walk(Body::ROOT)[0];
        assert_eq!(body[sum].kind, OpKind::AddC);
        body[sum].operands.clear();
        let target = firabi_abi::Target::host().unwrap();
        let passes = firabi_passes::Pipeline::named(&["complex"]).unwrap();
        let _scratch = Scratch::folder()?;
        passes.run(&mut module, &target, &Default::default(), &mut |_, _| {}).unwrap();
        Ok(())
    }

    fn overflow_the_stack() -> Result<(), Failure> {
        fn descend(depth: usize) -> usize {
            let frame = std::hint::black_box([depth; 4096]);
            if depth == usize::MAX { 0 } else { descend(depth + 1) + frame[depth % 4096] }
        }
        let _scratch = Scratch::folder()?;
        Activity::stage("emit").on(firabi_ir::Name::new("deep"), || descend(0));
        Ok(())
    }

    /// The test starts itself again as a child process, which acts as a command with the bug.
    #[rstest]
    #[case::panic(panic_in_a_pass, "this is a bug in firabi, in `complex` on `twice`: ")]
    #[case::crash(overflow_the_stack, "this is a bug in firabi, in `emit` on `deep`: SIGSEGV")]
    fn one_message_names_the_stage_and_the_function(
        #[case] work: fn() -> Result<(), Failure>,
        #[case] message: &str,
    ) {
        if std::env::var_os(ROLE).is_some() {
            commands::run(work);
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .envs([(ROLE, "1".as_ref()), ("TMPDIR", folder.path().as_os_str())])
            .env("RUST_BACKTRACE", "0")
            .output()
            .unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(STATUS.into()), "{complaint}");
        let [first, second] = complaint.lines().collect::<Vec<_>>()[..] else {
            panic!("{complaint}")
        };
        assert!(first.contains(message) && second.contains("-save-temps"), "{complaint}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
