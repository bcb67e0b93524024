//! Reads LLVM's machine IR after instruction selection, to see where each stored byte came from.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use firabi_abi::{Arch, Target};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A register, by the name that `firabi explain` uses.
    Register(String),
    /// The start and end of a stack range, in bytes above the caller's stack pointer.
    Stack(i64, i64),
}

/// An origin, and the number of loads between it and a value. A stack origin starts as an address.
pub type Source = (Origin, u32);

#[derive(Default)]
pub struct Function {
    /// The sources of each volatile store, in order.
    pub stored: Vec<BTreeSet<Source>>,
    /// The sources of all the function's instructions together.
    pub used: BTreeSet<Source>,
}

pub fn functions(mir: &str, target: &Target) -> HashMap<String, Function> {
    let read = |text: &str| {
        let name = text.lines().next().unwrap().trim().to_owned();
        (name, follow(text, target))
    };
    mir.split("\nname:").skip(1).map(read).collect()
}

/// The instructions come in order, so one pass carries the sources forward.
fn follow(text: &str, target: &Target) -> Function {
    let objects = stack_objects(text, target);
    let mut function = Function::default();
    let mut values: HashMap<&str, BTreeSet<Source>> = HashMap::new();
    // What the function itself has put in each object of its frame.
    let mut spilled: HashMap<&str, BTreeSet<Source>> = HashMap::new();
    for line in text.split("\nbody:").nth(1).unwrap().lines().map(str::trim) {
        let (instruction, access) = line.split_once(" :: ").unwrap_or((line, ""));
        let (defined, operands) = instruction.split_once(" = ").unwrap_or(("", instruction));
        let mut sources: BTreeSet<_> =
            names(operands).filter_map(|name| values.get(name)).flatten().cloned().collect();
        let register = operands.strip_prefix("COPY $").and_then(|name| register(name, target));
        sources.extend(register.map(|name| (Origin::Register(name), 0)));
        let object = names(line).find(|name| name.contains("stack."));
        let on_stack = object.and_then(|name| {
            let bytes = accessed(objects.get(name)?, name, line, target);
            Some(Origin::Stack(bytes.start, bytes.end))
        });

        if access.contains("volatile store") {
            function.stored.push(sources);
        } else if access.contains("store") {
            spilled.entry(object.unwrap_or_default()).or_default().extend(sources);
        } else {
            sources.extend(on_stack.map(|origin| (origin, 0)));
            if access.contains("load") {
                sources = sources.into_iter().map(|(origin, loads)| (origin, loads + 1)).collect();
            }
            sources
                .extend(object.and_then(|name| spilled.get(name)).into_iter().flatten().cloned());
            function.used.extend(sources.iter().cloned());
            for name in names(defined) {
                values.insert(name, sources.clone());
            }
        }
    }
    function
}

/// The virtual registers and stack objects in some text.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('%').skip(1).map(|rest| {
        let digits = rest.find(|it: char| it.is_ascii_digit()).unwrap_or(0);
        let length = rest[digits..].find(|it: char| !it.is_ascii_digit());
        &rest[..length.map_or(rest.len(), |length| digits + length)]
    })
}

fn stack_objects(text: &str, target: &Target) -> HashMap<String, Range<i64>> {
    // LLVM counts these from the end of the register save area, and from the unbiased pointer.
    let base = match target.arch() {
        Arch::S390x => 160,
        Arch::Sparc64 => 2047,
        _ => 0,
    };
    let list = text.split("\nfixedStack:").nth(1).unwrap().split("\nstack:").next().unwrap();
    let object = |entry: &str| {
        let field = |key| -> i64 {
            entry.split(key).nth(1).unwrap().split(',').next().unwrap().trim().parse().unwrap()
        };
        let start = base + field("offset:");
        (format!("fixed-stack.{}", field(" id:")), start..start + field("size:"))
    };
    list.split("- {").skip(1).map(object).collect()
}

/// The bytes that `(load (s8) from %fixed-stack.0 + 3)` reads, or else the whole object.
fn accessed(object: &Range<i64>, name: &str, line: &str, target: &Target) -> Range<i64> {
    let number = |text: &str| text.split([',', ')']).next()?.parse::<i64>().ok();
    let exact = || {
        let offset = match target.arch() {
            // On s390x, only the instruction shows that a value is right-justified in its slot.
            Arch::S390x => number(line.split_once(&format!("%{name}, "))?.1)?,
            _ => {
                let after = line.split_once(&format!(" from %{name}"))?.1;
                after.strip_prefix(" + ").map_or(Some(0), number)?
            }
        };
        let start = object.start + offset;
        Some(start..start + number(line.split_once("load (s")?.1)?.max(8) / 8)
    };
    exact().unwrap_or(object.clone())
}

/// `None` for a register that carries no value of a call, such as the one that holds zero.
fn register(name: &str, target: &Target) -> Option<String> {
    let letters = name.split(|it: char| it.is_ascii_digit()).next().unwrap();
    let digits: String = name[letters.len()..].chars().take_while(char::is_ascii_digit).collect();
    let number: u32 = digits.parse().unwrap_or(0);
    let numbered = |prefix: &str, number: u32| Some(format!("{prefix}{number}"));
    match (target.arch(), letters) {
        (Arch::X86 | Arch::X86_64, "fp") => numbered("st", number),
        (Arch::X86 | Arch::X86_64, "r" | "xmm" | "ymm" | "zmm") => numbered(letters, number),
        (Arch::X86 | Arch::X86_64, _) => {
            let short = name.trim_start_matches(['r', 'e']).trim_end_matches(['l', 'x']);
            let prefix = if target.arch() == Arch::X86 { "e" } else { "r" };
            Some(format!("{prefix}{short}{}", if short.len() == 1 { "x" } else { "" }))
        }
        (Arch::AArch64, "wzr" | "xzr") => None,
        (Arch::AArch64, "w" | "x") => numbered("x", number),
        (Arch::AArch64, _) => numbered("v", number),
        (Arch::RiscV64 | Arch::RiscV32, "x") if number == 7 => Some("t2".into()),
        (Arch::RiscV64 | Arch::RiscV32, "x") => numbered("a", number.checked_sub(10)?),
        (Arch::RiscV64 | Arch::RiscV32, _) => numbered("fa", number.checked_sub(10)?),
        (Arch::LoongArch64, "r") => numbered("a", number.checked_sub(4)?),
        (Arch::LoongArch64, _) => numbered("fa", number),
        (Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le, "x") => numbered("r", number),
        (Arch::Sparc64, "g") => None,
        (Arch::Sparc64, "i") => numbered("o", number),
        (Arch::Sparc64, "d") => numbered("f", 2 * number),
        (Arch::Sparc64, "q") => numbered("f", 4 * number),
        _ => numbered(letters, number),
    }
}
