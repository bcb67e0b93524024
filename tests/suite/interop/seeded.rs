//! Random interfaces between Fortran and C, both correct and with one planted mismatch each.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use firabi_signatures::{count, seed};
use rstest::rstest;

use super::check::errors;
use super::folder_with;

/// No two of these types are compatible, by value or by address.
const TYPES: [(&str, &str); 8] = [
    ("integer(c_short)", "short"),
    ("integer(c_int)", "int"),
    ("integer(c_long_long)", "long long"),
    ("real(c_float)", "float"),
    ("real(c_double)", "double"),
    ("logical(c_bool)", "_Bool"),
    ("type(mixed)", "struct mixed"),
    ("type(large)", "struct large"),
];
const FORTRAN_TYPES: &str = "module types\nuse iso_c_binding\n\
    type, bind(c) :: mixed\ncharacter a(3)\nreal(c_double) b\nend type\n\
    type, bind(c) :: large\ncharacter a(3)\ninteger(c_int) b(9)\nend type\nend module\n";
const C_TYPES: &str =
    "struct mixed { char a[3]; double b; };\nstruct large { char a[3]; int b[9]; };\n";

#[derive(Clone)]
struct Interface {
    /// An index into [`TYPES`], and whether it has `VALUE`.
    arguments: Vec<(usize, bool)>,
    /// Whether a last argument is a string of assumed length. That rules out `BIND(C)`.
    has_string: bool,
    has_length: bool,
    result: usize,
}

impl Interface {
    fn random(rng: &mut Rng) -> Self {
        let has_string = rng.u32(..4) == 0;
        // Without `BIND(C)`, a record is never passed as C passes it.
        let kinds = if has_string { 6 } else { TYPES.len() };
        let arguments = (0..rng.usize(1..10)).map(|_| (rng.usize(..kinds), rng.bool())).collect();
        Self { arguments, has_string, has_length: has_string, result: rng.usize(..kinds) }
    }

    fn spoilt(&self, rng: &mut Rng, c_is_caller: bool) -> Self {
        let mut spoilt = self.clone();
        let at = rng.usize(..self.arguments.len());
        // Picks a different scalar type, but never `_Bool`, the only one that a record starts with.
        let other = |ty: usize, rng: &mut Rng| {
            if ty < 5 { (ty + rng.usize(1..5)) % 5 } else { rng.usize(..5) }
        };
        match rng.u32(..5) {
            _ if self.has_string && c_is_caller && rng.bool() => spoilt.has_length = false,
            0 => spoilt.arguments[at].1 ^= true,
            1 | 2 => spoilt.arguments[at].0 = other(self.arguments[at].0, rng),
            3 => spoilt.result = other(self.result, rng),
            _ if self.has_string => spoilt.arguments[at].1 ^= true,
            _ => _ = spoilt.arguments.remove(at),
        }
        spoilt
    }

    fn names(&self) -> Vec<String> {
        let names = (0..self.arguments.len()).map(|k| format!("a{k}"));
        names.chain(self.has_string.then(|| "s".to_owned())).collect()
    }

    fn declarations(&self, with_value: bool) -> String {
        let mut text = String::new();
        for (k, &(ty, is_value)) in self.arguments.iter().enumerate() {
            let value = if is_value && with_value { ", value" } else { "" };
            writeln!(text, "{}{value} :: a{k}", TYPES[ty].0).unwrap();
        }
        text + if self.has_string { "character(*) s\n" } else { "" }
    }

    fn fortran(&self, n: usize, is_caller: bool) -> String {
        let (names, result) = (self.names().join(", "), TYPES[self.result].0);
        let label = if self.has_string { String::new() } else { format!("bind(c, name='p{n}_')") };
        let dummies = self.declarations(true);
        let function =
            format!("function p{n}({names}) {label}\nuse types\n{result} p{n}\n{dummies}end\n");
        if !is_caller {
            return function;
        }
        format!(
            "subroutine call{n}(r, {names})\nuse types\ninterface\n{function}end interface\n\
             {result} r\n{}r = p{n}({names})\nend\n",
            self.declarations(false)
        )
    }

    fn c(&self, n: usize, is_caller: bool) -> String {
        let declare = |(k, &(ty, is_value)): (usize, &(usize, bool))| {
            format!("{} {}a{k}", TYPES[ty].1, if is_value { "" } else { "*" })
        };
        let mut parameters: Vec<_> = self.arguments.iter().enumerate().map(declare).collect();
        parameters.extend(self.has_string.then(|| "char *s".to_owned()));
        parameters.extend(self.has_length.then(|| "__SIZE_TYPE__ length".to_owned()));
        let mut names = self.names();
        names.extend(self.has_length.then(|| "length".to_owned()));
        let parameters =
            if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        let (result, names) = (TYPES[self.result].1, names.join(", "));
        match is_caller {
            true => format!(
                "{result} p{n}_({parameters});\n{result} call{n}({parameters}) {{ return p{n}_({names}); }}\n"
            ),
            false => format!("{result} p{n}_({parameters}) {{ __builtin_trap(); }}\n"),
        }
    }
}

/// On these targets no integer is extended, so every planted fault matters.
#[rstest]
fn finds_each_planted_fault_and_no_other(
    #[values("x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-w64-windows-gnu", "i686-linux-gnu")]
    target: &str,
) {
    let mut rng = Rng::with_seed(seed());
    let (mut fortran, mut c) = (FORTRAN_TYPES.to_owned(), C_TYPES.to_owned());
    let mut planted = BTreeSet::new();
    for n in 0..count(40) {
        let (right, c_is_caller) = (Interface::random(&mut rng), rng.bool());
        let is_spoilt = rng.bool() && planted.insert(n);
        fortran += &right.fortran(n, !c_is_caller);
        c += &if is_spoilt { right.spoilt(&mut rng, c_is_caller) } else { right }.c(n, c_is_caller);
    }
    let folder = folder_with(&[("a.f90", &fortran), ("b.c", &c)]);
    let found = errors(folder.path(), &["a.f90", "b.c", "--target", target]);
    let number = |error: &serde_json::Value| {
        let name = error["message"].as_str().unwrap().split("`p").nth(1).unwrap();
        name.split(['_', '`']).next().unwrap().parse::<usize>().unwrap()
    };
    let reported: BTreeSet<_> = found.iter().map(number).collect();
    let wrong: Vec<_> =
        planted.symmetric_difference(&reported).map(|n| (n, planted.contains(n))).collect();
    assert!(wrong.is_empty(), "(number, is planted): {wrong:?}, in {}", folder.keep().display());
}
