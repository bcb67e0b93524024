//! Floating-point code, whose IEEE flags are printed with its results.
//!
//! Every product and quotient is exact, so neither fused multiply-adds nor the algorithm for
//! complex division changes a result. Unless a kernel is certain to raise a flag, it raises that
//! flag for none of its operands, so LLVM may move them freely. Only a procedure that reads the
//! flags has arithmetic that a condition must prevent from running.

use std::collections::BTreeSet;

use fastrand::Rng;

/// A kernel, and the procedure that calls it and prints a line.
pub struct Floats {
    pub kernel: String,
    pub caller: String,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    kind: usize,
    /// Whether arrays are written whole, or by element `i`.
    is_whole: bool,
    /// Each dummy's declaration, with its actual argument from `support.f90`.
    arguments: Vec<(String, String)>,
    operations: BTreeSet<&'static str>,
}

pub fn write(rng: &mut Rng, name: &str) -> Floats {
    let kind = [4, 8, 8][rng.usize(..3)];
    let mut writer =
        Writer { rng, kind, is_whole: false, arguments: Vec::new(), operations: BTreeSet::new() };
    let statements: String = (0..writer.rng.usize(1..=2)).map(|_| writer.statement()).collect();
    let (mut dummies, mut declarations, mut actuals) =
        (String::new(), String::new(), String::new());
    for (at, (declaration, actual)) in writer.arguments.iter().enumerate() {
        dummies += &format!(", a{at}");
        declarations += &format!("{declaration}\n");
        actuals += &format!(", &\n{actual}");
    }
    let uses = match statements.contains("IS_NAN") {
        true => "use support\nuse ieee_arithmetic\n",
        false => "",
    };
    let kernel = format!(
        "subroutine kernel_{name}(n, y, w{dummies})\n{uses}integer, intent(in) :: n\n\
         real({kind}) :: y(n)\ncomplex({kind}) :: w(n)\n{declarations}{statements}end\n"
    );
    let call = format!("call kernel_{name}(length, y{kind}, w{kind}{actuals})\n");
    let reads_flags = writer.rng.u8(..4) == 0;
    let guarded = if reads_flags { writer.guarded_statement() } else { String::new() };
    let label = Vec::from_iter(writer.operations).join(",");
    let caller = match reads_flags {
        true => format!(
            "subroutine {name}\nuse support\nuse ieee_exceptions\nlogical :: raised(3)\n\
             call ieee_set_flag(ieee_usual, .false.)\n{call}{guarded}\
             call ieee_get_flag(ieee_usual, raised)\ncall print_floats('{label}', raised)\nend\n"
        ),
        false => format!(
            "subroutine {name}\nuse support\ncall clear_flags\n{call}\
             call print_floats('{label}', flags())\nend\n"
        ),
    };
    Floats { kernel, caller }
}

impl Writer<'_> {
    fn operation(&mut self, choices: &[&'static str]) -> &'static str {
        let operation = choices[self.rng.usize(..choices.len())];
        self.operations.insert(operation);
        operation
    }

    fn dummy(&mut self, ty: &str, bounds: &str, actual: String) -> String {
        let name = format!("a{}", self.arguments.len());
        self.arguments.push((format!("{ty}({}), intent(in) :: {name}{bounds}", self.kind), actual));
        name
    }

    /// An operand from one of the arrays in `support.f90`: either one fixed element, or each in turn.
    fn operand(&mut self, ty: &str, pool: &str) -> String {
        let pool = format!("{pool}{}", self.kind);
        if self.rng.bool() {
            let actual = format!("{pool}({})", self.rng.usize(1..=40));
            return self.dummy(ty, "", actual);
        }
        self.dummy(ty, "(n)", pool) + if self.is_whole { "" } else { "(i)" }
    }

    fn statement(&mut self) -> String {
        self.is_whole = self.rng.u8(..3) == 0;
        let subscript = if self.is_whole { "" } else { "(i)" };
        let (result, value) = match self.rng.u8(..4) {
            0 => ("w", self.complex()),
            _ => ("y", self.real()),
        };
        let assignment = format!("{result}{subscript} = {result}{subscript} + {value}");
        match self.rng.u8(..6) {
            _ if self.is_whole => assignment + "\n",
            0 => format!("i = 2\n{assignment}\n"),
            // Vector code also divides in the skipped iterations, where the divisor may be zero.
            1 if !self.operations.contains("real/") => {
                format!("do i = 1, n\nif (mod(i, 3) /= 0) {assignment}\nend do\n")
            }
            _ => format!("do i = 1, n\n{assignment}\nend do\n"),
        }
    }

    fn complex(&mut self) -> String {
        let (left, right) =
            (self.operand("complex", "dividend"), self.operand("complex", "divisor"));
        match self.operation(&["complex/", "complex/", "complex/", "complex*"]) {
            "complex/" => format!("{left} / {right}"),
            _ => format!("{left} * {right}"),
        }
    }

    /// A multiple of 1/16 below 1,000.
    fn small(&mut self) -> String {
        let first = self.operand("real", "small");
        match self.rng.u8(..8) {
            0 => format!("({first} * {})", self.operand("real", "small")),
            1 => {
                let function = self.operation(&["dim", "max", "min"]);
                format!("{function}({first}, {})", self.operand("real", "small"))
            }
            2 => format!("{}({first}, 2.0_{})", self.operation(&["mod", "modulo"]), self.kind),
            _ => first,
        }
    }

    fn real(&mut self) -> String {
        let kind = self.kind;
        match self.rng.u8(..14) {
            0..3 | 12.. => {
                let function = self.operation(&["anint", "anint", "aint"]);
                let is_large = self.rng.u8(..4) > 0;
                let operand = if is_large { self.operand("real", "large") } else { self.small() };
                format!("{function}({operand})")
            }
            3 | 4 => {
                let function = self.operation(&["nint", "floor", "ceiling"]);
                let (operand, integer) = match self.rng.u8(..3) {
                    0 => (self.small(), 4),
                    1 => (self.operand("real", "below_2g"), 4),
                    _ => (self.operand("real", "below_4e"), 8),
                };
                format!("real({function}({operand}, {integer}), {kind})")
            }
            5..8 => {
                self.operation(&["norm2"]);
                let column = format!("sides{kind}(:, {})", self.rng.usize(1..=40));
                match self.rng.u8(..3) {
                    0 if !self.is_whole => {
                        format!(
                            "norm2({}(:, i))",
                            self.dummy("real", "(3, n)", format!("sides{kind}"))
                        )
                    }
                    _ => format!("norm2({})", self.dummy("real", "(3)", column)),
                }
            }
            8 => format!("{}({})", self.operation(&["real", "aimag"]), self.complex()),
            9 => {
                self.operation(&["ieee_is_nan"]);
                format!("merge(1, 0, IS_NAN({}))", self.operand("real", "strange"))
            }
            // LLVM divides two `real(4)` in a four-lane register, whatever the other two lanes hold.
            10 if kind == 8 => {
                self.operation(&["real/"]);
                format!("{} / {}", self.small(), self.operand("real", "power"))
            }
            _ => self.small(),
        }
    }

    fn guarded_statement(&mut self) -> String {
        let (kind, at) = (self.kind, ["i", "1", "2", "3"][self.rng.usize(..4)]);
        let (test, value) = match self.operation(&["guarded/", "guarded-nint", "guarded-sqrt"]) {
            "guarded/" => (format!("power{kind}({at}) /= 0"), format!("4 / power{kind}({at})")),
            "guarded-nint" => {
                (format!("abs(large{kind}({at})) < 1e9"), format!("nint(large{kind}({at}))"))
            }
            _ => (format!("small{kind}({at}) >= 0"), format!("sqrt(small{kind}({at}))")),
        };
        format!("do i = 1, length\nif ({test}) y{kind}(i) = y{kind}(i) + {value}\nend do\n")
    }
}
