//! Failures of files, tools and signals during a compilation. The old output must be kept, and no
//! other file may be left behind.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rstest::rstest;

use crate::sandbox::{FC, Outcome, PROGRAM, Sandbox, assert_contains};

const FIR: &str = "func.func @main() -> i32 {
  %0 = arith.constant 0 : i32
  return %0 : i32
}";

/// `tools/flang-22` and `tools/ld` are both `script`.
fn sandbox(script: &str) -> Sandbox {
    let script = format!("#!/bin/sh\n{script}");
    let files = [("a.f90", PROGRAM), ("a.fir", FIR), ("out", "old"), ("tools/script", &script)];
    let sandbox = Sandbox::with(&files);
    sandbox.sh("cd tools && install script flang-22 && install script ld").succeeds();
    sandbox
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!(sandbox.files(), ["a.f90", "a.fir", "out", "tools"]);
    assert_eq!(sandbox.read("out"), b"old");
}

/// A file size limit simulates a disk that fills up halfway, which only root could set up.
#[rstest]
#[case::device("$FC -c a.f90 -o /dev/full", "cannot write '/dev/full': No space left")]
#[case::stream("$FIRABI opt a.fir > /dev/full", "standard output: No space left")]
#[case::object("ulimit -f 1; $FC -c a.f90 -o out", "cannot write 'out': File too large")]
#[case::through_a_link("ln -s ../out tools/link; ulimit -f 1; $FC -c a.f90 -o tools/link", "large")]
#[case::scratch_file("ulimit -f 1; $FC a.f90 -o out", "File too large")]
#[case::program("ulimit -f 400; $FC a.f90 -o out", "SIGXFSZ")]
fn a_full_disk(#[case] line: &str, #[case] message: &str) {
    let sandbox = sandbox("");
    assert_contains(&sandbox.sh(line).fails(), message);
    assert_untouched(&sandbox);
}

#[rstest]
#[case("$FC -c a.f90")]
#[case("$FC a.f90")]
#[case("$FIRABI compile a.fir")]
fn an_unwritable_folder(#[case] command: &str) {
    let sandbox = sandbox("");
    let line = format!(
        "[ $(id -u) = 0 ] && as_a_user='setpriv --bounding-set -dac_override --inh-caps -all'
         chmod a-w . && TMPDIR=tools $as_a_user {command} -o out; status=$?
         chmod u+w . && exit $status"
    );
    assert_contains(&sandbox.sh(&line).fails(), "cannot write 'out': Permission denied");
    assert_untouched(&sandbox);
}

#[rstest]
#[case("$FC -S a.f90 -o -")]
#[case("$FC a.f90 -o -")]
#[case("$FIRABI compile a.fir")]
#[case("$FIRABI explain a.f90")]
#[case("$FIRABI targets")]
#[case("$FIRABI completions bash")]
fn a_closed_pipe(#[case] line: &str) {
    let sandbox = sandbox("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Outcome::of(sandbox.shell(line).stdout(writer));
    assert_contains(&outcome.fails(), "standard output: Broken pipe");
    assert_untouched(&sandbox);
}

#[rstest]
#[case::at_once("")]
#[case::halfway("echo 'module {'; echo '  func.func @f() {'")]
#[case::after_the_whole_module("echo 'module {'; echo '}'")]
fn a_front_end_that_crashes(#[case] before: &str, #[values("-c", "")] stage: &str) {
    let sandbox = sandbox(&format!("{before}\nulimit -c 0; kill -SEGV $$"));
    let line = format!("FIRABI_FLANG=tools/flang-22 $FC {stage} a.f90 -o out");
    let complaint = sandbox.sh(&line).fails();
    assert_contains(&complaint, "flang-22' ended with signal: 11 (SIGSEGV)");
    assert_eq!(complaint.lines().count(), 1, "{complaint}");
    assert_untouched(&sandbox);
}

/// With `-v`, flang's driver runs the linker.
#[rstest]
#[case("", "SIGSEGV")]
#[case("-v", "Segmentation fault")]
fn a_linker_that_crashes(#[case] flags: &str, #[case] message: &str) {
    let sandbox = sandbox(
        r#"while [ "$1" != -o ]; do shift; done; echo half > "$2"; ulimit -c 0; kill -SEGV $$"#,
    );
    // flang's status, which is 254 for a crash, is passed on.
    let line = format!("$FC {flags} -Btools a.f90 -o out || exit 1");
    assert_contains(&sandbox.sh(&line).fails(), message);
    assert_untouched(&sandbox);
}

/// Starts a compilation that hangs in a tool. Returns it, with the process ids of the tool and of
/// one of its children.
fn start_and_hang(sandbox: &Sandbox, flang: &str, flags: &[&str]) -> (Child, Vec<String>) {
    let mut command = sandbox.command("env");
    // A test that runs in the background inherits an ignored SIGINT, so reset the signals.
    command.args(["--default-signal", "prlimit", "--core=0", FC, "a.f90", "-o", "out"]).args(flags);
    command.env("FIRABI_FLANG", flang).stderr(Stdio::null()).process_group(0);
    let (child, notice) = (command.spawn().unwrap(), sandbox.path("tools/stuck"));
    wait_until("the tool starts", || notice.exists());
    (child, std::fs::read_to_string(notice).unwrap().split_whitespace().map(String::from).collect())
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn is_running(process: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|it| !it.contains(") Z "))
}

#[rstest]
#[case::front_end("", "tools/flang-22", &["-c"])]
#[case::front_end_that_will_not_stop("trap '' INT TERM HUP QUIT", "tools/flang-22", &["-c"])]
#[case::linker("", "flang-22", &["-Btools"])]
#[case::linker_under_flang("", "flang-22", &["-Btools", "-v"])]
fn a_signal(
    #[case] prelude: &str,
    #[case] flang: &str,
    #[case] flags: &[&str],
    // A terminal signals the whole process group, and most other senders signal only the compiler.
    #[values((2, "-"), (2, ""), (15, ""), (1, ""), (3, ""))] sent: (i32, &str),
) {
    let sandbox = sandbox(&format!(
        r#"{prelude}
           sh -c 'echo $PPID $$ > tools/new; mv tools/new tools/stuck; exec sleep 600'; exit 1"#
    ));
    let (mut child, processes) = start_and_hang(&sandbox, flang, flags);
    let kill = format!("kill -{} {}{}", sent.0, sent.1, child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(sent.0));
    wait_until("the tool ends", || !processes.iter().any(|it| is_running(it)));
    assert_untouched(&sandbox);
}

/// The tool gets our process id in `$COMPILER`, because its `$PPID` would be init's if we had
/// exited first.
fn compile_with_a_tool_that_signals(sandbox: &Sandbox, prelude: &str, flags: &str) -> Outcome {
    let settings = "export COMPILER=$$ FIRABI_FLANG=tools/flang-22";
    sandbox.sh(&format!("{prelude}\n{settings}; exec $FC -c a.f90 {flags}"))
}

#[test]
fn a_program_that_a_dying_tool_starts_ends_too() {
    let sandbox = sandbox(
        r#"trap 'trap "" TERM; (sleep 90 >&- 2>&- & echo $! > tools/orphan); exit 1' TERM
           sleep 90 & kill -TERM $COMPILER; wait"#,
    );
    assert_eq!(compile_with_a_tool_that_signals(&sandbox, "", "-o out").status, None);
    let orphan = String::from_utf8(sandbox.read("tools/orphan")).unwrap();
    assert!(!is_running(orphan.trim()));
    assert_untouched(&sandbox);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = sandbox(r#"kill -HUP $COMPILER; exec flang-22 "$@""#);
    compile_with_a_tool_that_signals(&sandbox, "trap '' HUP", "").succeeds();
    assert!(sandbox.read("a.o").starts_with(b"\x7fELF"));
}

#[test]
fn a_crash_of_ours_is_reported_as_json_if_that_is_asked_for() {
    let sandbox = sandbox("kill -SEGV $COMPILER; exec sleep 90");
    let outcome =
        compile_with_a_tool_that_signals(&sandbox, "", "-Xfirabi --message-format=json -o out");
    assert_eq!(outcome.status, Some(70));
    let report: serde_json::Value = serde_json::from_str(&outcome.stderr).unwrap();
    assert_contains(report["message"].as_str().unwrap(), "this is a bug in firabi: SIGSEGV");
    assert_untouched(&sandbox);
}

#[rstest]
#[case("$FC -c a.f90")]
#[case("$FC a.f90")]
#[case("$FIRABI compile a.fir --emit exe")]
fn the_null_device_and_standard_output_take_any_product(#[case] command: &str) {
    let sandbox = sandbox("");
    assert_eq!(sandbox.sh(&format!("{command} -o /dev/null && test -c /dev/null")).succeeds(), "");
    assert!(sandbox.sh(&format!("{command} -o -")).succeeds().starts_with("\x7fELF"));
    assert_untouched(&sandbox);
}

#[test]
fn a_link_to_the_output_stays_a_link() {
    let sandbox = sandbox("");
    sandbox.sh("ln -s out link && $FC -c a.f90 -o link && test -L link").succeeds();
    assert!(sandbox.read("out").starts_with(b"\x7fELF"));
}

#[test]
fn saved_fir_does_not_overwrite_another_input() {
    let sandbox = sandbox("");
    let complaint = sandbox.sh("$FC -save-temps a.f90 a.fir -o out").fails();
    assert_contains(&complaint, "would overwrite the input 'a.fir'");
    assert_eq!(sandbox.read("a.fir"), FIR.as_bytes());
}
