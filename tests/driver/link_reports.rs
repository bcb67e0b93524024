//! The linker's dependency files and maps must not name our temporary files.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

const LLD: &str = "-fuse-ld=lld";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM), ("words", "--dependency-file 'report'")]);
    sandbox.sh("mkdir bin 'odd $#' && $FC -c a.f90").succeeds();
    sandbox
}

fn link(sandbox: &Sandbox, line: &str, report: &str) -> String {
    sandbox.sh(&format!("export TMPDIR=\"$PWD/odd \\$#\"; {line} -o bin/app")).succeeds();
    String::from_utf8(sandbox.read(report)).unwrap()
}

#[rstest]
#[case("-Wl,--dependency-file=report")]
#[case("-Wl,-z,now,-dependency-file,report -v")]
#[case("-Wl,--depend=report")]
#[case("-Wl,@words")]
#[case("-fuse-ld=gold -Wl,--dependency-file -Wl,report")]
#[case(&format!("{LLD} -Xlinker --dependency-file -Xlinker report"))]
#[case(&format!("{LLD} -Xlinker --dependency-file=report -shared"))]
fn the_dependency_file_is_flangs(#[case] flags: &str) {
    let sandbox = sandbox();
    let lines = |compiler| {
        let text = link(&sandbox, &format!("rm -f report; {compiler} a.o {flags}"), "report");
        text.lines().filter(|line| !line.is_empty()).map(String::from).collect::<Vec<_>>()
    };
    let ours = lines("$FC");
    assert!(ours[0].starts_with("bin/app:"), "{ours:?}");
    assert_eq!(ours, lines("flang-22"));
}

/// Links as CMake 4 does, and also with a source file on the link line.
#[rstest]
fn ninja_links_only_once(#[values("", LLD)] linker: &str, #[values("a.o", "a.f90")] input: &str) {
    let sandbox = sandbox();
    let rules = format!(
        "rule link\n command = $$FC {linker} $in -o $out -Wl,--dependency-file=link.d\n \
         depfile = link.d\nbuild bin/app: link {input}\n"
    );
    sandbox.write("build.ninja", rules);
    assert_contains(&sandbox.sh("ninja && ninja").succeeds(), "no work to do");
}

#[rstest]
#[case("-Wl,-Map=report", "report")]
#[case("-Wl,-Map,.", "app.map")]
#[case("-Wl,-Map=%", "bin/app.map")]
#[case(&format!("{LLD} -Wl,--Map=report"), "report")]
#[case(&format!("{LLD} -Wl,--why-extract=report"), "report")]
#[case(&format!("{LLD} -Wl,--print-archive-stats=report"), "report")]
fn other_reports_name_no_temporary_folder(#[case] flags: &str, #[case] report: &str) {
    let text = link(&sandbox(), &format!("$FC a.f90 {flags}"), report);
    assert_contains(&text, "libflang_rt.runtime.a");
    assert_eq!(text.lines().find(|line| line.contains(".firabi-")), None);
}
