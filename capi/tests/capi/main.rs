//! The libraries as `capi/install` lays them out, used from C, C++ and Python.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const CAPI: &str = env!("CARGO_MANIFEST_DIR");

const CC: &str = "cc -std=c99 -g -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags firabi)";

/// Rust holds its hash tables and its records of threads by pointers into their middle, which valgrind
/// calls possibly lost.
const VALGRIND: &str = "valgrind --quiet --read-inline-info=no --error-exitcode=99 --leak-check=full \
    --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect";

struct Installation(TempDir);

impl Installation {
    fn new() -> Self {
        let installation = Self(TempDir::new().unwrap());
        installation.sh(
            r#""$CAPI/install" . "$BUILT" && cp "$CAPI"/examples/*.* "$CAPI"/tests/capi/*.[ch] ."#,
        );
        installation
    }

    /// The standard output of a line of shell that has to succeed.
    #[track_caller]
    fn sh(&self, line: &str) -> String {
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(&self.0).env("CAPI", CAPI);
        command.env("BUILT", std::env::current_exe().unwrap().parent().unwrap());
        command.env("PKG_CONFIG_PATH", "lib/pkgconfig").env("LD_LIBRARY_PATH", "lib");
        let output = command.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{line}: {}\n{stdout}{stderr}", output.status);
        stdout
    }

    /// Runs one of the examples, and then the object that it makes.
    fn check_example(&self, example: &str) {
        let shown = self.sh(&format!("{example} weigh.fir weigh.o"));
        let lines: Vec<_> = shown.lines().collect();
        let edits = "{llvm.readonly}, {llvm.align = 8 : i64, llvm.noalias}] -> [{llvm.noundef}]";
        let ty = "(!fir.type<point{x:f64,y:f64}>, !fir.ref<f64>, !fir.ref<f64>) -> f64";
        assert_eq!(lines[..2], [format!("edited: weigh {ty}"), format!("  [{{}}, {edits}")]);
        assert!(
            lines[2].starts_with("rewritten: weigh (") && !lines[2].contains("point"),
            "{shown}"
        );
        assert!(lines[3].ends_with(edits), "{shown}");
        assert_eq!(self.sh("cc caller.c weigh.o -o caller && ./caller"), "12 112\n");
    }
}

#[test]
fn the_header_is_what_the_source_gives() {
    let capi = Path::new(CAPI);
    let config = cbindgen::Config::from_file(capi.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(capi.join("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let header = capi.join("include/firabi.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    let is_current = std::fs::read(header).unwrap() == generated;
    assert!(is_current, "run `UPDATE_HEADER=1 cargo test -p firabi-capi header`");
}

#[test]
fn the_c_example_is_clean_under_valgrind() {
    let installation = Installation::new();
    installation.sh(&format!("{CC} attributes.c $(pkg-config --libs firabi) -o attributes"));
    installation.check_example(&format!("{VALGRIND} ./attributes"));
}

#[test]
fn the_c_example_links_statically() {
    let installation = Installation::new();
    let libraries = "-l:libfirabi_capi.a -Wl,--as-needed $(pkg-config --static --libs firabi)";
    installation.sh(&format!("{CC} attributes.c {libraries} -o attributes && rm lib/*.so"));
    installation.check_example("./attributes");
}

#[test]
fn the_python_example_makes_an_object_that_runs() {
    Installation::new().check_example("python3 attributes.py lib/libfirabi_capi.so");
}

#[test]
fn cpp_links_with_it_and_pkg_config_has_its_version() {
    let installation = Installation::new();
    let program =
        "#include <cstdio>\n#include <firabi.h>\nint main() { std::puts(firabi_version()); }";
    let versions = installation.sh(&format!(
        "echo '{program}' > version.cpp && c++ -Wall -Wpedantic -Werror version.cpp \
         $(pkg-config --cflags --libs firabi) && ./a.out && pkg-config --modversion firabi"
    ));
    assert_eq!(versions, concat!(env!("CARGO_PKG_VERSION"), "\n").repeat(2));
}

#[test]
fn each_function_keeps_its_contract() {
    let installation = Installation::new();
    installation.sh(&format!("{CC} contract.c $(pkg-config --libs firabi) && {VALGRIND} ./a.out"));
}

#[test]
fn the_process_survives_threads_forks_and_llvm() {
    let line =
        format!("{CC} -pthread process.c $(pkg-config --libs firabi) && timeout 120 ./a.out");
    Installation::new().sh(&line);
}

/// `release_1/` holds unchanged copies of release 1's header, examples and contract test.
#[test]
fn programs_for_release_1_still_build_and_run() {
    let installation = Installation::new();
    installation.sh(r#"cp "$CAPI"/tests/capi/release_1/*.* . && mkdir old && mv firabi.h old"#);
    // The old header stands for programs that are already compiled, and the new one for rebuilt ones.
    for headers in ["old", "include"] {
        let cc = format!("cc -std=c99 -Wall -Werror -I {headers}");
        installation.sh(&format!("{cc} contract.c -L lib -lfirabi_capi && ./a.out"));
        installation.sh(&format!("{cc} attributes.c -L lib -lfirabi_capi -o attributes"));
        installation.check_example("./attributes");
    }
    installation.check_example("python3 attributes.py lib/libfirabi_capi.so");
}

#[test]
fn the_header_keeps_every_declaration_of_release_1() {
    let code = |text: &str| -> String {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.flat_map(str::split_whitespace).map(|word| format!("{word} ")).collect()
    };
    let new = code(include_str!("../../include/firabi.h"));
    for declaration in include_str!("release_1/firabi.h").split("\n\n").map(code) {
        assert!(new.contains(&declaration), "this has changed: {declaration}");
    }
}
