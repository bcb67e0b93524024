//! Building and running a program of two objects, `ours.o` and `theirs.o`, for any target.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitStatus};

use firabi_abi::{Arch, KNOWN_TARGETS, Target, Verification};
use firabi_signatures::{VectorUnit, clang, for_known_targets, for_vector_units, output};
use tempfile::TempDir;

use crate::tools::llvm_tool;

pub const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cross");

const NODE_HOST: &str = "const put = byte => process.stdout.write(String.fromCharCode(byte));\n\
    const code = new WebAssembly.Module(require('fs').readFileSync(process.argv[1]));\n\
    new WebAssembly.Instance(code, { host: { put } }).exports.main();";

pub struct Platform<'a> {
    pub triple: &'static str,
    pub target: &'a Target,
    pub unit: Option<&'a VectorUnit>,
    compiler: &'static str,
    emulator: &'static str,
    folder: TempDir,
}

/// Runs `check` for each target whose programs can be run.
pub fn for_platforms(check: impl Fn(&Platform) -> Result<(), String> + Sync) {
    for_known_targets(|known, target| {
        let Verification::Run { compiler, emulator } = known.verification else { return Ok(()) };
        let folder = tempfile::tempdir().unwrap();
        check(&Platform { triple: known.triple, target, unit: None, compiler, emulator, folder })
    });
}

/// Runs `check` for each vector unit whose programs can be run.
pub fn for_vector_platforms(check: impl Fn(&Platform) -> Result<(), String> + Sync) {
    for_vector_units(|unit| {
        let known = KNOWN_TARGETS.iter().find(|known| known.triple == unit.triple).unwrap();
        let (Verification::Run { compiler, emulator }, Some(_)) =
            (known.verification, unit.emulated)
        else {
            return Ok(());
        };
        let (target, folder) = (&unit.target(), tempfile::tempdir().unwrap());
        check(&Platform {
            triple: unit.triple,
            target,
            unit: Some(unit),
            compiler,
            emulator,
            folder,
        })
    });
}

impl Platform<'_> {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn compile_c(&self, source: &Path) -> Result<(), String> {
        static INCLUDE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
            output(llvm_tool("llvm-config").arg("--includedir")).unwrap().trim().to_owned()
        });
        let mut compile = self.c_compiler();
        compile.args(["-I", SOURCES, "-I", &INCLUDE]).arg(source);
        output(compile.args(["-O1", "-w", "-c", "-o", "theirs.o"])).map(drop)
    }

    pub fn link_and_run(&self) -> Result<(ExitStatus, String), String> {
        self.link(&["ours.o"])?;
        self.run(&[])
    }

    /// Links `theirs.o` with the `objects`.
    pub fn link(&self, objects: &[impl AsRef<OsStr>]) -> Result<(), String> {
        let has_libraries = !matches!(self.target.arch(), Arch::Wasm32 | Arch::LoongArch64);
        let mut link = self.c_compiler();
        link.arg("theirs.o").args(objects).args(["-o", "run.exe"]);
        output(link.args(has_libraries.then_some("-lm"))).map(drop)
    }

    pub fn run(&self, arguments: &[String]) -> Result<(ExitStatus, String), String> {
        let mut run = Command::new(self.emulator);
        if self.target.arch() == Arch::Wasm32 {
            run.args(["-e", NODE_HOST]);
        }
        run.arg("./run.exe").args(arguments).current_dir(self.folder()).env("WINEDEBUG", "-all");
        run.env("WINEDLLOVERRIDES", "winedbg.exe,mscoree,mshtml=d");
        run.envs(self.unit.and_then(|unit| Some(("QEMU_CPU", unit.emulated?))));
        // Wine's background services would hold a pipe open.
        let report = self.folder().join("report");
        run.stdout(std::fs::File::create(&report).unwrap()).stderr(std::process::Stdio::null());
        let status = run.status().map_err(|why| format!("cannot run {}: {why}", self.emulator))?;
        Ok((status, String::from_utf8_lossy(&std::fs::read(report).unwrap()).into_owned()))
    }

    fn c_compiler(&self) -> Command {
        let mut command = match self.compiler {
            "clang-22" => clang(self.triple, self.target, self.folder()),
            _ => Command::new(self.compiler),
        };
        command.current_dir(self.folder()).args::<&[_], _>(match self.target.arch() {
            Arch::Wasm32 => &["-ffreestanding", "-nostdlib", "-Wl,--no-entry,--export=main"],
            Arch::LoongArch64 => {
                &["-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-mno-lsx"]
            }
            Arch::PowerPc64 => &["-static", "-maltivec"],
            _ => &["-static"],
        });
        command.args(self.unit.map(|unit| unit.flag));
        command
    }
}
