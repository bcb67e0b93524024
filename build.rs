//! Compiles the plug-in for flang's front end, which the commands carry inside them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const FOLDER: &str = "src/flang/plugin";
const SOURCES: [&str; 2] = ["plugin.cpp", "hlfir.cpp"];
/// clang-tidy reads this file too.
const FLAGS: &str = include_str!("src/flang/plugin/compile_flags.txt");
const HEADERS: [&str; 3] =
    ["flang/Frontend/FrontendActions.h", "mlir/IR/BuiltinOps.h", "clang/Basic/Diagnostic.h"];

fn main() {
    let library = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("plugin.so");
    fs::write(&library, []).expect("the build folder can be written");
    let files = fs::read_dir(FOLDER).expect("the sources are there");
    for file in
        files.flatten().map(|it| it.path()).filter(|it| it.extension() != Some("rs".as_ref()))
    {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    println!("cargo::rerun-if-env-changed=CXX");
    let is_for_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|it| it == "linux");
    // It takes a minute, and clippy has no use for it.
    if env::var_os("CARGO_FEATURE_COMMANDS").is_none() || !is_for_linux || cfg!(clippy) {
        return;
    }
    let folder = include_folder().unwrap_or_else(|| "/usr/lib/llvm-22/include".into());
    let headers = HEADERS.map(|header| folder.join(header));
    // For a missing file, this script runs at every build until the file is there.
    headers.iter().for_each(|header| println!("cargo::rerun-if-changed={}", header.display()));
    match headers.iter().find(|header| !header.exists()) {
        None => compile(&folder, &library),
        Some(missing) => println!(
            "cargo::warning={} is missing, so firabi is built without its plug-in for flang, and \
             lacks real(16). On Debian, install libflang-22-dev, libmlir-22-dev and libclang-22-dev.",
            missing.display()
        ),
    }
}

fn include_folder() -> Option<PathBuf> {
    if let Some(prefix) = env::var_os("LLVM_SYS_221_PREFIX") {
        return Some(Path::new(&prefix).join("include"));
    }
    let ask = |program| Command::new(program).args(["--version", "--includedir"]).output().ok();
    ["llvm-config-22", "llvm-config"].into_iter().find_map(|program| {
        let answer = String::from_utf8(ask(program)?.stdout).ok()?;
        let (version, folder) = answer.trim().split_once('\n')?;
        version.starts_with("22.").then(|| folder.into())
    })
}

fn compile(headers: &Path, library: &Path) {
    let compiler = || Command::new(env::var_os("CXX").unwrap_or_else(|| "c++".into()));
    let is_big = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|it| it == "big");
    let order = if is_big { "-DFLANG_BIG_ENDIAN" } else { "-DFLANG_LITTLE_ENDIAN" };
    let objects = SOURCES.map(|source| library.with_file_name(source).with_extension("o"));
    std::thread::scope(|scope| {
        for (source, object) in SOURCES.iter().zip(&objects) {
            let mut command = compiler();
            command.args(FLAGS.lines()).args([order, "-isystem"]).arg(headers);
            command.arg("-c").arg(Path::new(FOLDER).join(source)).arg("-o").arg(object);
            scope.spawn(move || run(&mut command));
        }
    });
    // It links with nothing. flang's executable has every symbol, or else loading it fails at once.
    run(compiler().args(["-shared", "-s", "-Wl,-z,now"]).args(objects).arg("-o").arg(library));
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(status.success(), "{command:?} ended with {status}");
}
