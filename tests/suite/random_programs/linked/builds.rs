//! Builds a set of files, each with its own compiler and flags, and runs the programs in the result.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;

use crate::random_programs::compiler_under_test;
use crate::tools::output;

#[derive(Clone)]
pub struct Recipe {
    is_ours: bool,
    flags: Vec<&'static str>,
}

impl Recipe {
    /// flang at `-O0`.
    pub const ORACLE: Self = Self { is_ours: false, flags: Vec::new() };

    pub fn random(rng: &mut Rng, may_use_lto: bool) -> Self {
        const LEVELS: [(&str, usize); 5] =
            [("-O0", 1), ("-O1", 2), ("-O2", 5), ("-O3", 1), ("-O3 -march=native", 3)];
        let levels = LEVELS.iter().flat_map(|&(level, weight)| [level].repeat(weight));
        let level = rng.choice(levels.collect::<Vec<_>>()).unwrap();
        let is_ours = rng.u8(..6) > 0;
        let mut flags: Vec<_> = level.split(' ').collect();
        flags.extend((may_use_lto && rng.u8(..5) > 0).then_some("-flto"));
        if is_ours && rng.u8(..4) == 0 {
            flags.extend(["-Xfirabi", "--inline=all"]);
        }
        Self { is_ours, flags }
    }

    pub fn uses_flangs_optimiser(&self) -> bool {
        !self.is_ours && !self.is_oracle()
    }

    fn is_oracle(&self) -> bool {
        !self.is_ours && self.flags.iter().all(|&flag| flag == "-O0")
    }

    pub fn compile(&self, source: &Path, folder: &Path, modules: &Path) -> Result<(), String> {
        let (mut command, is_nan) = match self.is_ours {
            true => (compiler_under_test(), "-DIS_NAN=ieee_is_nan"),
            false => (Command::new("flang-22"), "-DIS_NAN=has_nan_bits"),
        };
        command.current_dir(folder).args(&self.flags).args(["-cpp", is_nan, "-w", "-c"]);
        run(command.arg("-I").arg(modules).arg(source))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = if self.flags.is_empty() { "-O0".into() } else { self.flags.join(" ") };
        write!(f, "{} {flags}", if self.is_ours { "firabi-fc" } else { "flang-22" })
    }
}

/// A folder of sources, in which each build gets a folder of its own.
pub struct Project<'a> {
    pub folder: &'a Path,
    /// The source files, in the order in which they are compiled.
    pub sources: &'a [String],
    /// Where `support.o` and its module are.
    pub support: &'a Path,
    pub programs: usize,
}

impl Project<'_> {
    const ORACLE: &'static str = "oracle";

    /// Call this first, because the other build uses this one's modules and objects.
    pub fn expected(&self) -> Result<Vec<String>, String> {
        self.outputs(Self::ORACLE, &vec![Recipe::ORACLE; self.sources.len()])
    }

    /// What each program prints, and its exit status if it fails. Existing objects are reused.
    pub fn outputs(&self, name: &str, recipes: &[Recipe]) -> Result<Vec<String>, String> {
        let (folder, oracle) = (self.folder.join(name), self.folder.join(Self::ORACLE));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::copy(self.support.join("support.mod"), folder.join("support.mod")).unwrap();
        let mut objects: Vec<PathBuf> = vec![self.support.join("support.o")];
        for (source, recipe) in self.sources.iter().zip(recipes) {
            let place = if recipe.is_oracle() { &oracle } else { &folder };
            let object = place.join(source).with_extension("o");
            if !object.exists() {
                recipe.compile(&self.folder.join(source), place, &oracle)?;
            }
            objects.push(object);
        }
        let mut linker =
            if folder == oracle { Command::new("flang-22") } else { compiler_under_test() };
        if recipes.iter().any(|recipe| recipe.flags.contains(&"-flto")) {
            linker.args(["-flto", "-O2"]);
        }
        run(linker.current_dir(&folder).args(objects))?;
        Ok((0..self.programs).map(|number| printed(&folder, number)).collect())
    }
}

/// Each program has a process of its own, so that one's crash does not hide the others.
fn printed(folder: &Path, number: usize) -> String {
    let mut command = Command::new("prlimit");
    command.current_dir(folder).args(["--cpu=10", "--core=0", "./a.out", &number.to_string()]);
    let ran = output(&mut command);
    let mut lines = Vec::from_iter(String::from_utf8_lossy(&ran.stdout).lines().map(String::from));
    lines.extend((!ran.status.success()).then(|| format!("ended with {}", ran.status)));
    lines.join("; ")
}

fn run(command: &mut Command) -> Result<(), String> {
    let ran = output(command);
    let failure =
        || format!("{command:?}: {}\n{}", ran.status, String::from_utf8_lossy(&ran.stderr));
    ran.status.success().then_some(()).ok_or_else(failure)
}
