//! Programs in several files, each file built by us or by flang with flags of its own.
//!
//! A program's procedures access the same memory under many names: dummies, pointers, common
//! blocks, and the variables of a module or a host. They are generated at random, and then repaired
//! until `rules` finds no access that the standard forbids. Each program also has a floating-point
//! kernel.

mod builds;
mod declarations;
mod floats;
mod model;
mod places;
mod repairs;
mod rules;
mod statements;
mod text;
mod themes;

use std::path::Path;

use builds::{Project, Recipe};
use declarations::Features;
use fastrand::Rng;
use model::{Callee, Program};
use rayon::prelude::*;

const SUPPORT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/random_programs/linked/support.f90");
const FILES_OF_CODE: usize = 3;
const PROGRAMS_IN_A_PROJECT: usize = 20;

struct Generator {
    rng: Rng,
    odds: themes::Odds,
    features: Features,
    program: Program,
    /// The constant that most subscripts and tests use.
    favourite: usize,
    /// How many counters have been declared.
    counters: usize,
    called: Vec<Callee>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.usize(..bound)
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// The files that hold these programs, by name, in the order of compiling. The executable's argument
/// says which program to run.
fn sources(seeds: &[u64]) -> Vec<(String, String)> {
    let mut code = vec![String::new(); FILES_OF_CODE];
    // Only this file reads the flags, so that the others get the usual optimisations.
    let (mut main, mut cases, mut block_data) = (String::new(), String::new(), String::new());
    for (number, &seed) in seeds.iter().enumerate() {
        let mut generator = Generator::new(seed);
        generator.declare();
        (1..=generator.program.entry()).for_each(|procedure| generator.write_body(procedure));
        generator.make_conforming();
        let Generator { program, mut rng, .. } = generator;
        code.iter_mut().enumerate().for_each(|(file, text)| *text += &program.code(file));
        block_data += &program.block_data();

        let floats = floats::write(&mut rng, &format!("floats_{seed}"));
        code[rng.usize(..FILES_OF_CODE)] += &floats.kernel;
        main += &floats.caller;
        cases += &format!(
            "case ({number})\ncall start({})\ncall {}\ncall print_values\ncall floats_{seed}\n",
            seed % 1_000_000_000,
            program.name(program.entry())
        );
    }
    main += &format!(
        "use support\ncharacter(9) :: word\ncall get_command_argument(1, word)\n\
         read (word, *) number\nselect case (number)\n{cases}end select\nend\n"
    );
    let code = code.into_iter().enumerate().map(|(file, text)| (format!("code{file}.f90"), text));
    code.chain([("blocks.f90".into(), block_data), ("main.f90".into(), main)]).collect()
}

/// The seed and a report for each program that firabi gets wrong.
fn faults(seeds: &[u64], folder: &Path, support: &Path) -> Result<Vec<(u64, String)>, String> {
    let (sources, texts): (Vec<_>, Vec<_>) = sources(seeds).into_iter().unzip();
    for (name, text) in sources.iter().zip(texts) {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let project = Project { folder, sources: &sources, support, programs: seeds.len() };
    let expected = project.expected()?;
    if let Some(at) = expected.iter().position(|it| it.contains("ended") || !it.contains("flags")) {
        return Err(format!("under flang, seed {} gives: {}", seeds[at], expected[at]));
    }
    let mut rng = Rng::with_seed(!seeds[0]);
    let may_use_lto = rng.u8(..4) == 0;
    let mut recipes: Vec<_> =
        sources.iter().map(|_| Recipe::random(&mut rng, may_use_lto)).collect();
    let mut printed = project.outputs("mixed", &recipes);
    if printed.as_ref() != Ok(&expected) && recipes.iter().any(Recipe::uses_flangs_optimiser) {
        // flang's optimiser has its own bugs with dummies and IEEE flags, so a difference counts
        // only if it remains without that optimiser.
        let optimised = recipes.iter_mut().filter(|it| it.uses_flangs_optimiser());
        optimised.for_each(|it| *it = Recipe::ORACLE);
        printed = project.outputs("mixed", &recipes);
    }
    let printed = printed?;
    let how: String =
        sources.iter().zip(&recipes).map(|(name, it)| format!("\n    {it} {name}")).collect();
    let describe = |at: usize| {
        let (printed, expected) = (&printed[at], &expected[at]);
        format!(
            "`mixed/a.out {at}` gives\n    {printed}\n  and not\n    {expected}\n  when built by{how}"
        )
    };
    let wrong = (0..seeds.len()).filter(|&at| printed[at] != expected[at]);
    Ok(wrong.map(|at| (seeds[at], describe(at))).collect())
}

#[test]
fn programs_in_several_files_agree_with_flang() {
    let (seeds, support) = (super::seeds(PROGRAMS_IN_A_PROJECT), tempfile::tempdir().unwrap());
    Recipe::ORACLE.compile(Path::new(SUPPORT), support.path(), support.path()).unwrap();
    let report = |project: &[u64]| {
        let folder = tempfile::tempdir().unwrap();
        let faults = faults(project, folder.path(), support.path());
        let faults = faults.unwrap_or_else(|failure| vec![(project[0], failure)]);
        let folder = if faults.is_empty() { folder.path().to_owned() } else { folder.keep() };
        let describe = |(seed, fault)| {
            format!(
                "seed {seed}, after {} programs (in {}; again with FIRABI_SEED={}): {fault}",
                seed - seeds[0],
                folder.display(),
                project[0]
            )
        };
        faults.into_iter().map(describe).collect::<Vec<_>>()
    };
    let failures: Vec<_> = seeds.par_chunks(PROGRAMS_IN_A_PROJECT).flat_map(report).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
