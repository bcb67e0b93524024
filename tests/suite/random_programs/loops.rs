//! Loop nests and overlapping sections, some of which may be reordered and many of which may not.
//!
//! Every build keeps the order of each sum, so the results are compared bit for bit.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use rayon::prelude::*;

use super::compiler_under_test;
use crate::tools::output;

const PROGRAMS_IN_A_FILE: usize = 20;
/// The files take turns.
const BUILDS: [&[&str]; 2] = [&["-O2"], &["-O3", "-march=native", "-ffp-contract=off"]];

/// Subscripts stay within two of `1:n`. `p` and `q` point into the same target, or at each other's.
const FRAME: &str = "
module data
  type holder
    real(8), allocatable :: u(:, :), v(:, :)
  end type
  real(8), allocatable :: g(:, :), h(:, :)
  real(8), target :: space(-1:79, -1:79)
  real(8), pointer :: p(:, :), q(:, :)
  integer :: order(-1:77), scratch
  class(*), allocatable :: kept, copy
contains
  subroutine fill(x, salt)
    integer salt
    real(8) x(:, :)
    x = reshape([(mod(i * 37 + salt, 101) / 64d0 - 0.75d0, i = 1, size(x))], shape(x))
  end
  real(8) function halved(x)
    real(8) x
    halved = x / 2
  end
  real(8) function bent(x)
    real(8) x
    bent = 0.25d0 - abs(x)
  end
  subroutine smooth(x, y, n, radius, step, f)
    integer radius, step
    real(8) x(-1:, -1:), y(-1:n + 2, -1:*)
    procedure(halved) f
    do i = 1, n, step
      do k = -radius, radius
        x(i, 1) = x(i, 1) / 2 + f(y(i + k, radius * step - radius * (step - 1)))
      end do
    end do
  end
  subroutine pass_on(x, y, n, radius, step, f)
    integer radius, step
    real(8) x(:, :), y(:, :)
    procedure(halved) f
    call smooth(x, y, n, radius, 1, f)
    call smooth(x, y, n, 1, step, bent)
  end
  subroutine count_down(x, y, n, radius, step, f)
    integer, value :: radius
    integer step
    real(8) x(:, :), y(:, :)
    procedure(halved) f
    do while (radius > 0)
      call smooth(x, y, n, radius, step, f)
      radius = radius - 1
    end do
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
open(newunit=scratch, status='scratch', form='unformatted', convert='ORDER')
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
    order = [(1 + mod(i * 7 + 14, max(n, 1)), i = -1, 77)]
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

    /// An inner loop that every outer iteration runs over the same column, or one that reads a single
    /// element of the column that it writes. Some are nearly that.
    fn update(&mut self) -> String {
        let (to, from) = (self.pick(&ARRAYS), self.pick(&ARRAYS));
        let near = self.pick(&["k", "k", "k", "k", "k", "k - 1", "k + 1", "n + 1 - k", "j"]);
        if self.rng.usize(..3) == 0 {
            let range = self.pick(&["m + 1, n", "m + 1, n", "1, m - 1", "m, n", "1, n"]);
            return format!(
                "do j = n, 1, -1\ndo k = {range}\n\
                 {to}(k, j) = {to}({near}, j) - {to}(m, j) * {from}(k, m) / 16\nend do\nend do\n"
            );
        }
        let outer = self.header("j");
        let (before, after) = self.pick(&[
            ("", ""),
            ("", ""),
            ("t = @(j, 1)\n", ""),
            ("t = @(j, m) + 1\n", "@(j, 0) = t\n"),
            ("", "#(1, m) = #(2, m)\n"),
        ]);
        let inner = match self.rng.usize(..4) {
            0 => "#(1:n, m) = #(1:n, m) / 2 + t * @(1:n, j)\n".to_owned(),
            _ => format!(
                "{}#(k, m) = #({near}, m) / 2 + t * @(k, j)\n{}end do\n",
                self.header("k"),
                self.pick(&["", "", "#(k, 0) = #(k, m) - #(k, 0)\n", "s = s / 2 + #(k, m)\n"])
            ),
        };
        self.open.clear();
        [&outer, before, &inner, after, "end do\n"].concat().replace('#', to).replace('@', from)
    }

    /// A call whose arguments may be constants. `count_down` changes its dummy.
    fn call(&mut self) -> String {
        let (to, from) = self.pick(&[("a", "g"), ("b", "h"), ("g", "c"), ("f%u", "b")]);
        let (radius, step) =
            (self.pick(&["0", "1", "2", "mod(n, 3)"]), self.pick(&["1", "2", "m"]));
        let (callee, function) = (
            self.pick(&["smooth", "smooth", "pass_on", "count_down"]),
            self.pick(&["halved", "bent"]),
        );
        format!("call {callee}({to}, {from}, n, {radius}, {step}, {function})\n")
    }

    /// Its iterations are independent, as the standard demands of `do concurrent`. A `forall`'s need not be.
    fn concurrent(&mut self) -> String {
        let (to, from) = self.pick(&[("a", "g"), ("b", "h"), ("g", "c"), ("f%u", "b"), ("p", "a")]);
        let [one, other] = [(); 2].map(|()| self.pick(&["1:n", "1:n", "m:n", "n:1:-1", "1:n:2"]));
        let mask = self.pick(&["", "", ", i > j", ", @(i, j) > 0"]);
        let [place, read] = [(); 2].map(|()| self.pick(&["i, j", "i, j", "j, i", "i - 1, j + 1"]));
        let statement = self.pick(&[
            "do concurrent (%)\n#(PLACE) = #(PLACE) / 2 + @(READ)\nend do\n",
            "do concurrent (%) local(t)\nt = @(READ)\nif (t > 0) #(PLACE) = t * i\nend do\n",
            "do concurrent (%) reduce(+: s)\ns = s + @(READ) / 3\nend do\n",
            "forall (%) #(PLACE) = @(READ) / 3 + j\n",
            "forall (%) #(PLACE) = #(READ) / 2\n",
        ]);
        let statement = statement.replace('%', &format!("i = {one}, j = {other}{mask}"));
        statement.replace("PLACE", place).replace("READ", read).replace('#', to).replace('@', from)
    }

    /// Two complex elements are stored in each iteration. The columns may be the same, or the rows overlap.
    fn butterfly(&mut self) -> String {
        let mut element = |column: &str| {
            let row = self.pick(&["i", "i", "i", "i", "i", "i", "i + 1", "n + 1 - i"]);
            format!("z({row}, {})", self.pick(&[column, column, column, "m", "1"]))
        };
        let [one, other, sum, difference] = ["j", "j + 1", "j", "j + 1"].map(&mut element);
        let late = self.pick(&["u", "u", "u", &one]);
        format!(
            "block\ncomplex(8) z(-1:n + 2, -1:n + 2), u, v\nz = cmplx(g, h, 8)\n\
             do j = 1, n, 2\ndo i = 1, n\nu = {one}\nv = {other} * (0.5d0, 0.25d0)\n\
             {sum} = (u + v) * 0.5d0\n{difference} = {late} - v\nend do\nend do\n\
             g = z%re\nh = z%im\nend block\n"
        )
    }

    /// Complex arithmetic in vectors. Some of its operands and results are real, or run backwards.
    fn complex_vectors(&mut self) -> String {
        let kind = self.pick(&["4", "8"]);
        let terms = [
            "y(i)",
            "z(i)",
            "conjg(z(i))",
            "y(i + 1)",
            "y(n + 1 - i)",
            "u",
            "(0.5, -2)",
            "r(i)",
            "i",
        ];
        let [one, two, three] = [(); 3].map(|()| self.pick(&terms));
        let (sign, also) = (
            self.pick(&["+", "-"]),
            self.pick(&["", "", "y(i) = -v * u\n", "r(i) = v%re\n", "u = u + v / 64\n"]),
        );
        format!(
            "block\ncomplex({kind}) y(n + 1), z(n), u, v\nreal({kind}) r(n)\n\
             y = cmplx(g(1:n + 1, 1), h(1:n + 1, 1), {kind})\nz = cmplx(a(1:n, 1), b(1:n, 1), {kind})\n\
             r = g(1:n, 2)\nu = cmplx(g(0, 0), h(0, 0), {kind})\n\
             do i = 1, n\nv = y(i) * {one} {sign} {two} * {three}\nz(i) = v\n{also}end do\n\
             g(1:n, 1) = (z%re + r) / 64\nh(1:n, 1) = (z%im + y(1:n)%im) / 64\nend block\n"
        )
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
        let other = match self.rng.usize(..10) {
            0 => format!("transpose({to})"),
            1 => format!("cshift({to}, 1)"),
            8 => format!("cshift({}, m) * cshift({from}, -1)", self.section(is_whole)),
            9 => format!("minval(abs({to} - {}))", self.section(is_whole)),
            2 => format!("{}(1, 1)", to.split('(').next().unwrap()),
            3 | 4 => self.section(is_whole),
            _ => to.clone(),
        };
        format!("{to} = {from} / 2 - {other}\n")
    }

    /// A matrix product, or something that is nearly one.
    fn product(&mut self) -> String {
        let [c, a, b] = [(); 3].map(|()| self.pick(&ARRAYS));
        let mut element = |array: &str, one: &str, other: &str| match self.rng.usize(..12) {
            0..3 => format!("{array}({other}, {one})"),
            3 => format!("{array}({one} + 1, n + 1 - {other})"),
            4 if array != c => {
                format!("{array}({one}, {})", self.pick(&["i", "j", "k", "order(k)"]))
            }
            _ => format!("{array}({one}, {other})"),
        };
        let (to, left, right) = (element(c, "i", "j"), element(a, "i", "k"), element(b, "k", "j"));
        let (sign, factor) =
            (self.pick(&["+", "+", "-"]), self.pick(&["", "", "s * ", "0.25d0 * "]));
        let add = format!("{to} = {to} {sign} {factor}{left} * {right}\n");
        let start = self.pick(&["0", "0", "1", &to]).to_owned();
        let mut order = ["i", "j", "k"];
        self.rng.shuffle(&mut order);
        let mut over = |index: &str, body: String| {
            let range = self.pick(&["1, n", "1, n", "1, n", "1, n", "0, n - 1", "2, n"]);
            format!("do {index} = {range}\n{body}end do\n")
        };
        let forms = [
            order.iter().fold(add.clone(), |body, index| over(index, body)),
            [
                format!("t = {start}\n"),
                over("k", format!("t = t {sign} {left} * {right}\n")),
                format!("{to} = t\n"),
            ]
            .concat(),
            format!("{to} = {start}\n{}", over("k", add.clone())),
            [
                over("i", format!("{to} = 0\n")),
                ["i", "k"].iter().fold(add, |body, index| over(index, body)),
            ]
            .concat(),
        ];
        let nests = [1, 2]
            .map(|at| ["i", "j"].iter().fold(forms[at].clone(), |body, index| over(index, body)));
        let by_columns = over("j", forms[3].clone());
        let intrinsic = format!("{c}(1:n, 1:n) = matmul({a}(1:n, 0:n), {b}(0:n, 1:n))\n");
        self.pick(&[&forms[0], &nests[0], &nests[1], &by_columns, &intrinsic]).clone()
    }

    /// A statement that flang leaves to its runtime, or makes a search of.
    fn special(&mut self) -> String {
        let ([to, from], shift) =
            ([(); 2].map(|()| self.pick(&ARRAYS)), self.pick(&["- 1", "+ 0", "+ 2"]));
        let (section, kind) = (self.section(false), self.pick(&["max", "min"]));
        match self.rng.usize(..11) {
            6 | 7 => {
                let x = self
                    .pick(&["abs(@)", "@", "@ * 0", "@ / (@ + 0.75d0)", "t * @"])
                    .replace('@', &format!("{from}(i {shift}, j)"));
                let update = self.pick(&[
                    "s = #(s, @)",
                    "s = #(@, s)",
                    "if (@ > s) s = @",
                    "if (s >= @) s = @",
                    "t = #(t, @)",
                ]);
                let update = update.replace('#', kind).replace('@', &x);
                format!(
                    "do j = 1, n\ndo i = 1, n\n{to}(i, j) = {to}(i, j) / 2 + {from}(i + 1, j)\n{update}\nend do\nend do\n"
                )
            }
            8 => format!(
                "where ({from} > 0)\n{to} = {from} / 2\nelsewhere\n{} = 3 * {to}\nend where\n",
                self.pick(&ARRAYS)
            ),
            9 | 10 => {
                let [first, second, third] = [(); 3].map(|()| self.pick(&["a", "b", "g", "h"]));
                let ranges = ["1:n, 1:n", "1:n, 1:n", "1:n, 1:n", "2:n + 1, 1:n", "1:n, n:1:-1"];
                let [one, other] = [(); 2].map(|()| self.pick(&ranges));
                format!(
                    "{first}(1:n, 1:n) = {second}({one}) + s\n{third}(1:n, 1:n) = {first}({other}) * {second}(1:n, 1:n)\n"
                )
            }
            0 => format!("{to}(1, 1:2) = {kind}loc({section} - {from}(1:n, 1:n))\n"),
            1 => format!("{to}(1:n, 1) = {kind}val({section}, dim=1)\n"),
            2 => format!(
                "forall (i = 1:n)\nforall (j = 1:i, {from}(i, j) > 0) {to}(i, j) = {to}(j, i {shift})\nend forall\n"
            ),
            3 => format!("call random_number({section})\ncall random_number(t)\n"),
            4 => format!(
                "kept = {}\nallocate(copy, source=kept)\nselect type (copy)\ntype is (real(8))\ns = copy\nend select\ndeallocate(copy)\n",
                self.pick(&["t", "n", "f", "'text'"])
            ),
            _ => format!(
                "rewind(scratch)\nwrite(scratch) (({from}(i {shift}, j), i = 1, n), j = 1, n), {from}\nrewind(scratch)\n\
                 read(scratch) (({to}({}), i = m, n), j = 1, n), {section}\n",
                self.pick(&["i, j", "i, j", "j, i", "n - i, j"])
            ),
        }
    }
}

fn source(seeds: &[u64], swaps_bytes: bool) -> String {
    let (mut programs, mut calls) = (String::new(), String::new());
    for &seed in seeds {
        let mut writer =
            Writer { rng: Rng::with_seed(seed), open: Vec::new(), favourite: ("a", String::new()) };
        let last = if writer.rng.bool() { writer.product() } else { writer.special() };
        let mut statements = [
            writer.nest(),
            writer.assignment(),
            writer.special(),
            last,
            writer.update(),
            writer.call(),
            writer.complex_vectors(),
            if writer.rng.bool() { writer.concurrent() } else { writer.butterfly() },
        ];
        writer.rng.shuffle(&mut statements);
        let body = statements.concat();
        programs += &PROGRAM.replace("SEED", &seed.to_string()).replace("BODY", &body);
        let (n, small) = (writer.pick(&[1, 2, 5, 9, 10, 13, 24, 33, 48, 75]), seed % 1_000_000);
        calls += &format!(
            "block\nuse program_{seed}\ncall prepare({n}, {small})\ncall run(a, b, c, f, {n}, left)\ncall show({small})\nend block\n"
        );
    }
    FRAME
        .replace("ORDER", if swaps_bytes { "swap" } else { "native" })
        .replace("PROGRAMS", &programs)
        .replace("CALLS", &calls)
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
    let seeds = super::seeds(BUILDS.len() * PROGRAMS_IN_A_FILE);
    let compare = |(file, seeds): (usize, &[u64])| {
        let folder = tempfile::tempdir().unwrap().keep();
        std::fs::write(folder.join("a.f90"), source(seeds, file % 4 < 2)).unwrap();
        let [expected, _] = printed_by(Command::new("flang-22"), &["-O0"], &folder);
        assert_eq!(expected.lines().count(), seeds.len(), "{}", folder.display());
        let flags = [BUILDS[file % BUILDS.len()], &["-Xfirabi", "--remarks"]].concat();
        let [printed, remarks] = printed_by(compiler_under_test(), &flags, &folder);
        let first = printed.lines().zip(expected.lines()).find(|pair| pair.0 != pair.1);
        assert!(printed == expected, "{} with {flags:?}: {first:?}", folder.display());
        std::fs::remove_dir_all(folder).unwrap();
        remarks
    };
    let remarks: String = seeds.par_chunks(PROGRAMS_IN_A_FILE).enumerate().map(compare).collect();
    let changes = [
        "moved this loop",
        "jammed",
        "never overwrites",
        "four iterations",
        "has its constants",
        "in another order",
        "are independent",
        "without a temporary",
        "where they are used",
        "wrap round",
        "fused this loop",
        "in blocks",
        "extreme value",
        "as one section",
        "either byte order",
        "in one block",
        "owns nothing",
        "draws these",
    ];
    let counts = changes.map(|it| remarks.matches(it).count());
    println!("{changes:?}: {counts:?}");
    assert!(counts.iter().sum::<usize>() >= seeds.len() / 2);
}
