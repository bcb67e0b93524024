//! Random programs whose `byval` arguments alias globals and one another give the same output inlined
//! and not. `FIRABI_SEED` chooses the program.

use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use firabi_ir::print;
use firabi_passes::{InlineDialect, InlineDialects, Inlining};

use super::{count_inlined, inline, read};
use crate::tools::{firabi, output, succeed_on};

const FUNCTIONS: usize = 120;
/// Functions call only those of the layer below, which bounds the inlined size.
const LAYER: usize = FUNCTIONS / 3;
const GLOBALS: usize = 2;
const CELLS: usize = 3;

/// Each function folds what it reads into a hash, stores that hash, and returns it.
struct Generator {
    rng: Rng,
    text: String,
    /// For each function so far, each argument's alignment if it is `byval`.
    signatures: Vec<Vec<Option<u32>>>,
    calls: usize,
    values: usize,
    /// In the current function: the records that it can name, and the hash so far.
    places: Vec<String>,
    hash: String,
}

impl Generator {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn value(&mut self, op: &str) -> String {
        self.values += 1;
        let name = format!("%v{}", self.values);
        self.line(&format!("{name} = {op}"));
        name
    }

    fn mix(&mut self, value: &str) {
        let factor = self.value("arith.constant 1000003 : i64");
        let scaled = self.value(&format!("arith.muli {}, {factor} : i64", self.hash));
        self.hash = self.value(&format!("arith.addi {scaled}, {value} : i64"));
    }

    fn any_place(&mut self) -> String {
        self.places[self.rng.usize(..self.places.len())].clone()
    }

    fn cell(&mut self, place: &str, index: usize) -> String {
        let index = self.value(&format!("arith.constant {index} : index"));
        self.value(&format!("fir.coordinate_of {place}, {index} : (!p, index) -> !fir.ref<i64>"))
    }

    fn read(&mut self, place: &str, index: usize) {
        let cell = self.cell(place, index);
        let value = self.value(&format!("fir.load {cell} : !fir.ref<i64>"));
        self.mix(&value);
    }

    fn write(&mut self, place: &str, index: usize) {
        let cell = self.cell(place, index);
        self.mix(&self.hash.clone());
        self.line(&format!("fir.store {} to {cell} : !fir.ref<i64>", self.hash));
    }

    fn call(&mut self, callee: usize) {
        let count = self.signatures[callee].len();
        let arguments: Vec<_> = (0..count).map(|_| self.any_place()).collect();
        let (arguments, types) = (arguments.join(", "), vec!["!p"; count].join(", "));
        let result = self.value(&format!("fir.call @f{callee}({arguments}) : ({types}) -> i64"));
        self.mix(&result);
        self.calls += 1;
    }

    /// Adds the globals and one local record to `arguments`.
    fn enter(&mut self, arguments: Vec<String>) {
        self.places = arguments;
        let start = self.rng.u32(..);
        self.hash = self.value(&format!("arith.constant {start} : i64"));
        for global in 0..GLOBALS {
            let address = self.value(&format!("fir.address_of(@g{global}) : !p"));
            self.places.push(address);
        }
        let local = self.value("fir.alloca !t");
        (0..CELLS).for_each(|index| self.write(&local, index));
        self.places.push(local);
    }

    fn function(&mut self, number: usize) {
        let choices = [None, Some(8), Some(8), Some(64)];
        let signature: Vec<_> =
            (0..self.rng.usize(1..=3)).map(|_| choices[self.rng.usize(..choices.len())]).collect();
        let parameter = |(at, align): (usize, &Option<u32>)| match align {
            Some(align) => format!("%a{at}: !p {{llvm.byval = !t, llvm.align = {align} : i64}}"),
            None => format!("%a{at}: !p"),
        };
        let parameters: Vec<_> = signature.iter().enumerate().map(parameter).collect();
        self.line(&format!("func.func @f{number}({}) -> i64 {{", parameters.join(", ")));
        self.enter((0..signature.len()).map(|at| format!("%a{at}")).collect());
        let only_reads = self.rng.u32(..3) == 0;
        for step in 0..self.rng.usize(2..9) {
            let (place, index) = (self.any_place(), self.rng.usize(..CELLS));
            match self.rng.u32(..10) {
                0..3 if !only_reads => self.write(&place, index),
                3 if number >= LAYER => {
                    let callee = (number / LAYER - 1) * LAYER + self.rng.usize(..LAYER);
                    self.call(callee);
                }
                4 => self.maybe_return(step),
                5 if signature[0] == Some(64) => self.observe_alignment("%a0"),
                _ => self.read(&place, index),
            }
        }
        self.line(&format!("return {} : i64\n}}", self.hash));
        self.signatures.push(signature);
    }

    fn maybe_return(&mut self, step: usize) {
        let hash = self.hash.clone();
        let bound = self.value(&format!("arith.constant {} : i64", i64::MAX / 2));
        let leaves = self.value(&format!("arith.cmpi sgt, {hash}, {bound} : i64"));
        self.line(&format!("cf.cond_br {leaves}, ^leave{step}, ^stay{step}"));
        self.line(&format!("^leave{step}:\nreturn {hash} : i64\n^stay{step}:"));
    }

    fn observe_alignment(&mut self, place: &str) {
        let address = self.value(&format!("fir.convert {place} : (!p) -> i64"));
        let mask = self.value("arith.constant 63 : i64");
        let low = self.value(&format!("arith.andi {address}, {mask} : i64"));
        self.mix(&low);
    }

    /// Writes out the hash after each call, with every record that the call might have changed.
    fn main(&mut self) {
        self.line("func.func @main() -> i32 {\n%slot = fir.alloca i64");
        self.line("%stdout = arith.constant 1 : i32\n%size = arith.constant 8 : i64");
        self.enter(Vec::new());
        for callee in 0..FUNCTIONS {
            self.call(callee);
            for place in self.places.clone() {
                (0..CELLS).for_each(|index| self.read(&place, index));
            }
            self.line(&format!("fir.store {} to %slot : !fir.ref<i64>", self.hash));
            self.value("fir.call @write(%stdout, %slot, %size) : (i32, !fir.ref<i64>, i64) -> i64");
        }
        self.line("%status = arith.constant 0 : i32\nreturn %status : i32\n}");
    }
}

/// A program, and how many calls it has to its own functions.
fn generate(seed: u64) -> (String, usize) {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        text: format!("!t = !fir.array<{CELLS}xi64>\n!p = !fir.ref<!t>\n"),
        signatures: Vec::new(),
        calls: 0,
        values: 0,
        places: Vec::new(),
        hash: String::new(),
    };
    generator.line("func.func private @write(i32, !fir.ref<i64>, i64) -> i64");
    for global in 0..GLOBALS {
        generator.line(&format!("fir.global @g{global} : !t {{"));
        generator.line("%0 = fir.zero_bits !t\nfir.has_value %0 : !t\n}");
    }
    (0..FUNCTIONS).for_each(|number| generator.function(number));
    generator.main();
    (generator.text, generator.calls)
}

fn run(fir: &str, flags: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut compile = firabi();
    compile.args(["compile", "-", "--emit", "exe", "-o"]).arg(&program).args(flags.split(' '));
    succeed_on(&mut compile, fir);
    let printed = output(&mut Command::new(program)).stdout;
    assert_eq!(printed.len(), 8 * FUNCTIONS);
    printed
}

#[test]
fn inlined_program_agrees() {
    let seed = firabi_signatures::seed();
    let (fir, calls) = generate(seed);
    assert_eq!(count_inlined(&inline(&mut read(&fir), Inlining::All, Default::default())), calls);
    let expected = run(&fir, "--inline never");
    for flags in ["--inline all", "--inline all --passes target-rewrite,inline", "--inline all -O2"]
    {
        assert!(run(&fir, flags) == expected, "FIRABI_SEED={seed} differs with {flags}");
    }
}

#[test]
fn dropping_every_copy_is_noticed() {
    struct NeverCopies;
    impl InlineDialect for NeverCopies {}

    let (fir, _) = generate(firabi_signatures::seed());
    let (mut module, mut dialects) = (read(&fir), InlineDialects::default());
    dialects.set("func", Arc::new(NeverCopies));
    inline(&mut module, Inlining::All, dialects);
    assert!(run(&print(&module), "--inline never") != run(&fir, "--inline never"));
}
