//! Loop nests and overlapping sections, some of which may be reordered and many of which may not.
//!
//! Every build keeps the order of each sum, so the results are compared bit for bit.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use rayon::prelude::*;

use super::compiler_under_test;
use crate::tools::output;

const PROGRAMS_IN_A_FILE: usize = 25;
const BUILDS: [&[&str]; 2] = [&["-O2"], &["-O3", "-march=native", "-ffp-contract=off"]];

/// Subscripts stay within two of `1:n`. `p` and `q` point into the same target, or at each other's.
const FRAME: &str = "
module data
  type holder
    real(8), allocatable :: u(:, :), v(:, :)
  end type
  real(8), allocatable :: g(:, :), h(:, :)
  real(8), target :: space(-1:52, -1:52)
  real(8), pointer :: p(:, :), q(:, :)
  integer :: order(-1:50)
contains
  subroutine fill(x, salt)
    integer salt
    real(8) x(:, :)
    x = reshape([(mod(i * 37 + salt, 101) / 64d0 - 0.75d0, i = 1, size(x))], shape(x))
  end
  integer(8) function digest(x)
    real(8) x(:, :)
    integer(8) bits(size(x))
    bits = transfer(merge(x, 7d0, x == x), bits)
    digest = 0
    do i = 1, size(x)
      digest = ieor(ishftc(digest, 5), bits(i))
    end do
  end
end
PROGRAMS
use data
real(8), allocatable :: a(:, :), b(:, :), c(:, :)
type(holder) f
real(8) left(3, 1)
CALLS
contains
  subroutine prepare(n, seed)
    integer seed
    if (allocated(a)) deallocate(a, b, c, g, h, f%u, f%v)
    allocate(a(-1:n + 2, -1:n + 2))
    allocate(b, c, g, h, f%u, f%v, mold=a)
    call fill(a, 1); call fill(b, 2); call fill(c, 3); call fill(g, 4); call fill(h, 5)
    call fill(f%u, 6); call fill(f%v, 7); call fill(space, 8)
    p(-1:, -1:) => space(-1:n + 2, -1:n + 2)
    q(-1:, -1:) => space(mod(seed, 3) - 1:n + 2 + mod(seed, 3), mod(seed, 2) - 1:n + 2 + mod(seed, 2))
    order = [(1 + mod(i * 7 + 14, max(n, 1)), i = -1, 50)]
  end
  subroutine show(seed)
    integer seed
    print '(i0, 9(1x, z0))', seed, digest(a), digest(b), digest(c), digest(g), digest(h), digest(f%u), &
      digest(f%v), digest(space), digest(left)
  end
end
";

const PROGRAM: &str = "
module program_SEED
use data
contains
subroutine run(a, b, c, f, n, left)
  real(8) :: a(-1:n + 2, -1:n + 2), b(-1:, -1:), s, t, left(3, 1)
  real(8), allocatable :: c(:, :)
  type(holder) :: f
  s = 0.5d0; t = 2; i = 1; j = 1; k = 1; m = n / 2 + 1
BODY
  left(:, 1) = [s, t, dble(i + 100 * j + 10000 * k)]
end
end
";

const ARRAYS: [&str; 9] = ["a", "b", "c", "g", "h", "f%u", "f%v", "p", "q"];

struct Writer {
    rng: Rng,
    /// The variables of the open loops.
    open: Vec<&'static str>,
    /// The element that the current nest mostly writes.
    favourite: (&'static str, String),
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn index(&mut self) -> &'static str {
        self.pick(&self.open.clone())
    }

    fn subscript(&mut self) -> String {
        let index = self.index();
        match self.rng.usize(..24) {
            0 => format!("{index} - 1"),
            1 => format!("{index} + 2"),
            2 => format!("n + 1 - {index}"),
            3 => format!("order({index})"),
            4 => self.pick(&["0", "1", "m", "n + 1"]).into(),
            _ => index.into(),
        }
    }

    fn element(&mut self, array: &str) -> String {
        format!("{array}({}, {})", self.subscript(), self.subscript())
    }

    fn operand(&mut self) -> String {
        let (written, others) =
            (self.favourite.0, ARRAYS.iter().filter(|&&it| it != self.favourite.0));
        let array = self.pick(&others.take(6).copied().collect::<Vec<_>>());
        match self.rng.usize(..30) {
            0 | 1 => self.element(written),
            2 => self.element("q"),
            3 => self.pick(&["s", "t"]).into(),
            4 => format!("{} / 8d0", self.index()),
            5 => format!("maxval({array}(1:n, {}))", self.index()),
            _ => self.element(array),
        }
    }

    fn statement(&mut self, has_sum: bool) -> String {
        let (place, product) =
            (self.favourite.1.clone(), format!("{} * {} / 16", self.operand(), self.operand()));
        match self.rng.usize(..14) {
            0 => format!("t = {product}\n{place} = {place} - t\n"),
            1 => format!("if ({} > 0) {place} = {place} + {product}\n", self.operand()),
            2 => format!("{} = {product}\n", self.element(self.favourite.0)),
            3 => format!("if ({} > 0) t = {product}\n", self.operand()),
            _ if has_sum => format!("s = s + {product}\n"),
            _ => format!("{place} = {place} + {product}\n"),
        }
    }

    fn header(&mut self, variable: &'static str) -> String {
        let outer = self.open.first().copied().unwrap_or("m");
        let range = match self.rng.usize(..14) {
            0 => format!("{outer} + 1, n"),
            1 => format!("1, {outer} - 1"),
            2 => "m + 1, n".into(),
            3 => self.pick(&["n, 1, -1", "1, n, 2", "2, 1"]).into(),
            _ => "1, n".into(),
        };
        self.open.push(variable);
        format!("do {variable} = {range}\n")
    }

    fn nest(&mut self) -> String {
        let (array, has_sum) = (self.pick(&ARRAYS), self.rng.bool());
        let mut text = if self.rng.bool() { self.header("i") } else { String::new() };
        text += &self.header("j");
        let other = self.open[0].replace('j', "m");
        let place = if self.rng.bool() {
            format!("{array}(j, {other})")
        } else {
            format!("{array}({other}, j)")
        };
        self.favourite = (array, place.clone());
        if has_sum && self.rng.usize(..8) > 0 {
            text += &format!("s = {}\n", self.operand());
        }
        for _ in 0..self.pick(&[0, 1, 1, 1, 1, 2]) {
            text += &self.header("k");
            (0..self.pick(&[1, 1, 2])).for_each(|_| text += &self.statement(has_sum));
            text += "end do\n";
            self.open.pop();
        }
        text += &if has_sum { format!("{place} = s\n") } else { self.statement(false) };
        text + &"end do\n".repeat(std::mem::take(&mut self.open).len())
    }

    fn section(&mut self, is_whole: bool) -> String {
        let mut range = || self.pick(&["1:n", "1:n", "1:n", "0:n - 1", "2:n + 1", "n:1:-1"]);
        let subscripts =
            if is_whole { String::new() } else { format!("({}, {})", range(), range()) };
        format!("{}{subscripts}", self.pick(&ARRAYS))
    }

    fn assignment(&mut self) -> String {
        let is_whole = self.rng.bool();
        let (to, from) = (self.section(is_whole), self.section(is_whole));
        let other = match self.rng.usize(..8) {
            0 => format!("transpose({to})"),
            1 => format!("cshift({to}, 1)"),
            2 => format!("{}(1, 1)", to.split('(').next().unwrap()),
            3 | 4 => self.section(is_whole),
            _ => to.clone(),
        };
        format!("{to} = {from} / 2 - {other}\n")
    }
}

fn source(seeds: &[u64]) -> String {
    let (mut programs, mut calls) = (String::new(), String::new());
    for &seed in seeds {
        let mut writer =
            Writer { rng: Rng::with_seed(seed), open: Vec::new(), favourite: ("a", String::new()) };
        let body =
            [writer.nest(), writer.assignment(), writer.nest(), writer.assignment()].concat();
        programs += &PROGRAM.replace("SEED", &seed.to_string()).replace("BODY", &body);
        let (n, small) = (writer.pick(&[1, 2, 5, 9, 10, 13, 24, 37, 48]), seed % 1_000_000);
        calls += &format!(
            "block\nuse program_{seed}\ncall prepare({n}, {small})\ncall run(a, b, c, f, {n}, left)\ncall show({small})\nend block\n"
        );
    }
    FRAME.replace("PROGRAMS", &programs).replace("CALLS", &calls)
}

/// What the program prints, and what the compiler does.
fn printed_by(mut compiler: Command, flags: &[&str], folder: &Path) -> [String; 2] {
    let built = output(compiler.current_dir(folder).args(flags).args(["-w", "a.f90"]));
    let messages = String::from_utf8_lossy(&built.stderr).into_owned();
    assert!(built.status.success(), "{}: {messages}", folder.display());
    [
        String::from_utf8_lossy(&output(&mut Command::new(folder.join("a.out"))).stdout)
            .into_owned(),
        messages,
    ]
}

#[test]
fn loop_nests_agree_with_flang() {
    let seeds = super::seeds(PROGRAMS_IN_A_FILE);
    let compare = |seeds: &[u64]| {
        let folder = tempfile::tempdir().unwrap().keep();
        std::fs::write(folder.join("a.f90"), source(seeds)).unwrap();
        let [expected, _] = printed_by(Command::new("flang-22"), &["-O0"], &folder);
        assert_eq!(expected.lines().count(), seeds.len(), "{}", folder.display());
        let remarks = BUILDS.map(|flags| {
            let flags = [flags, &["-Xfirabi", "--remarks"]].concat();
            let [printed, remarks] = printed_by(compiler_under_test(), &flags, &folder);
            let first = printed.lines().zip(expected.lines()).find(|pair| pair.0 != pair.1);
            assert!(printed == expected, "{} with {flags:?}: {first:?}", folder.display());
            remarks
        });
        std::fs::remove_dir_all(folder).unwrap();
        remarks[0].clone()
    };
    let remarks: String = seeds.par_chunks(PROGRAMS_IN_A_FILE).map(compare).collect();
    let changes = ["moved this loop", "jammed", "never overwrites", "without a temporary"];
    let counts = changes.map(|it| remarks.matches(it).count());
    println!("{changes:?}: {counts:?}");
    assert!(counts.iter().sum::<usize>() >= seeds.len() / 2);
}
