//! Refuses constants that the front end has folded with its host's byte order or layout.
//!
//! In the FIR they are plain numbers, so this module looks for them in a dump of the parse tree and
//! symbols.

use std::collections::HashMap;
use std::path::Path;

use firabi_abi::{Endianness, Target, Type};

use super::dump::{Node, Variable, kinds, renamed_intrinsics};
use super::scopes::{Measure, Scopes};
use crate::{Error, FortranPosition, InputError};

/// Only a source with one of these words needs the dump. `use` is among them because it can import
/// an intrinsic under another name.
const WORDS: [&str; 8] =
    ["transfer", "sizeof", "storage_size", "equivalence", "data", "common", "include", "use"];

/// A wrong constant, at the `nth` use of `word` in the source.
struct Fault<'a> {
    word: &'a str,
    nth: usize,
    why: &'static str,
}

pub fn differs_from_host(target: &Target) -> bool {
    !target.is_gpu() && (target.endianness() == Endianness::Big || target.pointer_bits() < 64)
}

pub fn may_be_in(source: &str) -> bool {
    let source = source.to_ascii_lowercase();
    WORDS.iter().any(|word| source.contains(word))
}

pub fn check((path, source): (&Path, &str), dump: &str, target: &Target) -> Result<(), Error> {
    let lines: Vec<_> = dump.lines().collect();
    let scopes = Scopes::new(&lines, target);
    let is_big = target.endianness() == Endianness::Big;
    let packs_doubles = target.data_layout().layout(&Type::F64).is_ok_and(|it| it.align < 8);
    let fault = folded_call(&lines, is_big, &scopes)
        .or_else(|| is_big.then(|| text_as_number(&lines).or_else(|| overlaid(&lines)))?)
        .or_else(|| packs_doubles.then(|| padded_common(&lines, &scopes))?);
    let Some(fault) = fault else { return Ok(()) };
    Err(Error::Input(InputError {
        others: Vec::new(),
        message: format!("flang would make this wrong on {target}: {}", fault.why),
        offset: None,
        fortran: position(path, source, &fault),
    }))
}

fn folded_call<'a>(lines: &'a [&'a str], is_big: bool, scopes: &Scopes) -> Option<Fault<'a>> {
    const ORDER: &str = "it works out a `transfer` of constants in little-endian order; put the \
                         source in a variable";
    const SIZE: &str = "it works out sizes by x86-64's layout, and a derived type here has another";
    let (mut seen, renamed) = (HashMap::new(), renamed_intrinsics(lines));
    Node::all_in_units(lines).find_map(|(node, unit)| {
        let ((word, argument), value) = (node.call()?, node.text()?);
        let nth = *seen.entry(word).and_modify(|nth| *nth += 1).or_insert(0);
        let intrinsic = original_name(&renamed, word);
        if [word, intrinsic].iter().any(|name| value.starts_with(&format!("{name}("))) {
            return None;
        }
        let misjudged = |text, by| scopes.may_be_misjudged(text, unit, by);
        // The length of the result of `transfer` depends on the sizes of its source and its mold.
        let counts_a_transfer = || {
            let selectors = scopes.selectors(argument, unit);
            let mut texts = selectors.into_iter().chain([argument]);
            texts.any(|text| text.contains("transfer(") && misjudged(text, Measure::Size))
        };
        let why = match intrinsic {
            "transfer" if is_big && regroups_bytes(argument, value) => ORDER,
            "transfer" if [argument, value].iter().any(|it| misjudged(it, Measure::Bytes)) => SIZE,
            "c_sizeof" | "sizeof" | "storage_size" if misjudged(argument, Measure::Size) => SIZE,
            "c_sizeof" | "sizeof" | "shape" | "size" | "ubound" if counts_a_transfer() => SIZE,
            _ => return None,
        };
        Some(Fault { word, nth, why })
    })
}

fn original_name<'a>(renamed: &HashMap<&'a str, &'a str>, name: &'a str) -> &'a str {
    let earlier = std::iter::successors(Some(name), |name| renamed.get(name).copied());
    // The limit only prevents a cycle, when two modules swap a pair of names.
    earlier.take(renamed.len() + 1).last().unwrap_or(name)
}

/// Byte order does not matter between numbers of one width.
fn regroups_bytes(from: &str, to: &str) -> bool {
    let mut widths = kinds(from).chain(kinds(to));
    widths.next().is_some_and(|first| widths.any(|width| width != first))
}

/// Finds text that initialises a number, as in `DATA i /4Habcd/`.
fn text_as_number<'a>(lines: &'a [&'a str]) -> Option<Fault<'a>> {
    let variables = lines.iter().filter_map(|line| Variable::parse(line));
    let may_hold_text =
        variables.filter(|it| it.ty.starts_with("CHARACTER") || it.ty.starts_with("TYPE"));
    let may_hold_text: Vec<_> = may_hold_text.map(|variable| variable.name).collect();
    let is_wrong = |set: Node| {
        let is_text = |it: Node| it.is("HollerithLiteralConstant") || it.is("CharLiteralConstant");
        let takes_text =
            |it: Node| it.is("Name") && it.text().is_some_and(|name| may_hold_text.contains(&name));
        set.is("DataStmtSet")
            && set.descendants().any(is_text)
            && !set.descendants().any(takes_text)
    };
    let mut statements = Node::all(lines).filter(|node| node.is("DataStmt"));
    let nth = statements.position(|it| is_wrong(it) || it.descendants().any(is_wrong))?;
    Some(Fault { word: "data", nth, why: "it puts text into a number in little-endian order" })
}

/// Finds equivalenced variables whose initial values depend on byte order. The front end merges
/// those values into one array, named `.F18.n`.
fn overlaid<'a>(lines: &[&'a str]) -> Option<Fault<'a>> {
    let is_wrong = |scope: &[&str]| {
        let sets = scope.iter().find_map(|line| line.split_once("Equivalence Sets: "))?.1;
        let variables = scope.iter().filter_map(|line| Variable::parse(line));
        let (merged, own): (Vec<_>, Vec<_>) =
            variables.partition(|it| it.name.starts_with(".F18."));
        let is_shared = |it: &&Variable| sets.split(['(', ',', ')']).any(|name| name == it.name);
        Some(own.iter().filter(is_shared).any(|variable| {
            let mut around = merged
                .iter()
                .filter(|it| (it.offset..it.offset + it.size).contains(&variable.offset));
            around.any(|it| variable.value.zip(it.value).is_some_and(|(a, b)| regroups_bytes(a, b)))
        }))
    };
    scopes(lines).any(|scope| is_wrong(scope) == Some(true)).then_some(Fault {
        word: "equivalence",
        nth: 0,
        why: "it splits the initial value of an equivalenced variable in little-endian order; \
              assign the value when the program runs",
    })
}

/// Finds a `BIND(C)` COMMON block that C lays out differently. flang aligns an 8-byte member to 8
/// bytes, and C on these targets to 4.
fn padded_common<'a>(lines: &[&'a str], symbols: &Scopes) -> Option<Fault<'a>> {
    let is_wrong = |scope: &[&str], block: &str| {
        let members = block.rsplit(": ").next().unwrap_or_default().split(' ');
        let variables = || scope.iter().filter_map(|line| Some((*line, Variable::parse(line)?)));
        let mut end = 0_u64;
        members.filter_map(|name| variables().find(|it| it.1.name == name)).any(|(line, member)| {
            let is_padded = member.offset > end.next_multiple_of(4);
            end = member.offset + member.size;
            is_padded || symbols.declares_misjudged(line)
        })
    };
    let is_interoperable = |line: &&&str| line.contains("BIND(C)") && line.contains("CommonBlockD");
    let has_one =
        |scope: &[&str]| scope.iter().filter(is_interoperable).any(|block| is_wrong(scope, block));
    scopes(lines).any(has_one).then_some(Fault {
        word: "common",
        nth: 0,
        why: "it pads a `BIND(C)` common block where C does not; put the widest members first",
    })
}

fn scopes<'l, 'a>(lines: &'l [&'a str]) -> impl Iterator<Item = &'l [&'a str]> {
    lines.split(|line| line.contains(" scope:"))
}

/// The dump has no positions, so the word is looked for in the source's own text.
fn position(path: &Path, source: &str, fault: &Fault) -> Option<FortranPosition> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let source = source.to_ascii_lowercase();
    let mut uses = source.lines().zip(1..).flat_map(|(text, line)| {
        let code = text.split('!').next().filter(|code| !code.contains("only"));
        let code = code.unwrap_or_default();
        let is_word = move |&(at, word): &(usize, &str)| {
            !code[..at].ends_with(is_name) && !code[at + word.len()..].starts_with(is_name)
        };
        code.match_indices(fault.word).filter(is_word).map(move |(at, _)| (line, at as u32 + 1))
    });
    let (line, column) = uses.nth(fault.nth)?;
    Some(FortranPosition { file: path.to_owned(), line, column })
}
