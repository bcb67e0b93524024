//! The LLVM IR that `firabi` emits against clang's: declarations, definitions and call sites.
//!
//! This reaches targets that cannot be run here, and types that flang's front end cannot produce.

use std::fs;

use firabi_abi::{Convention, Signature, Target, plan};
use firabi_signatures::{
    CTypes, Declaration, Generator, Palette, clang, count, for_known_targets, named_types, output,
    seed, without_disputed_values,
};

use super::fir::{self, FirTypes};
use crate::tools::firabi;

const PLACES: [&str; 4] = ["declaration", "definition", "direct call", "indirect call"];

#[test]
fn declarations_and_calls_agree_with_clang() {
    for_known_targets(|known, target| {
        let palette = Palette { variadic: true, ..fir::palette(target) };
        let signatures = Generator::new(target, palette, seed()).take(count(25));
        let signatures: Vec<_> = signatures.map(|it| without_disputed_values(target, it)).collect();
        // Each is also defined with fixed arguments, which can bring up other disputes.
        let is_undisputed = |it: &Signature| {
            let fixed = Signature::new(it.arguments.clone(), it.result.clone());
            plan(target, Convention::C, &fixed).is_ok()
                && without_disputed_values(target, fixed.clone()) == fixed
        };
        let signatures: Vec<_> = signatures.into_iter().filter(is_undisputed).collect();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.fir"), fir_source(&signatures)).unwrap();
        fs::write(folder.path().join("a.c"), c_source(target, &signatures)).unwrap();
        let ours = ["compile", "a.fir", "--target", known.triple];
        let ours = output(firabi().current_dir(&folder).args(ours))?;
        let theirs = ["-S", "-emit-llvm", "-o", "-", "a.c"];
        let theirs = output(clang(known.triple, target, folder.path()).args(theirs))?;
        compare(target, &signatures, &ours, &theirs)
    });
}

fn compare(
    target: &Target,
    signatures: &[Signature],
    ours: &str,
    theirs: &str,
) -> Result<(), String> {
    let (our_types, their_types) = (named_types(ours), named_types(theirs));
    let mut differences = Vec::new();
    for (place, (ours, theirs)) in PLACES.iter().zip(headers(ours).into_iter().zip(headers(theirs)))
    {
        assert_eq!((ours.len(), theirs.len()), (signatures.len(), signatures.len()), "{place}");
        for (signature, (ours, theirs)) in signatures.iter().zip(ours.into_iter().zip(theirs)) {
            let read = |header, types| Declaration::parse(header, types).canonical(target);
            let difference = read(ours, &our_types).difference(&read(theirs, &their_types));
            differences
                .extend(difference.map(|it| format!("{it}\n  in the {place} of {signature}")));
        }
    }
    differences.sort_by_key(String::len);
    match differences.len() {
        0 => Ok(()),
        n => Err(format!("{n} differences\n{}", differences.join("\n"))),
    }
}

/// For each of [`PLACES`], the text from the result's attributes on, in the order of the source.
fn headers(module: &str) -> [Vec<&str>; 4] {
    let after = |word: &str, is_wanted: fn(&str) -> bool| {
        let rest = module.lines().filter_map(|line| Some(line.split_once(word)?.1));
        rest.filter(|header| is_wanted(header)).collect()
    };
    [
        after("declare ", |header| header.contains("@theirs_")),
        after("define ", |header| header.contains("@forward_")),
        after(" call ", |header| header.contains("@theirs_")),
        after(" call ", |header| !header.contains('@')),
    ]
}

fn fir_source(signatures: &[Signature]) -> String {
    let mut types = FirTypes::default();
    let functions: String =
        signatures.iter().enumerate().map(|(n, it)| fir::forwarder(&mut types, n, it)).collect();
    format!("{}fir.global @pointer : !fir.llvm_ptr<i8>\n{functions}", types.definitions)
}

/// The C equivalent of what [`fir::forwarder`] writes.
fn c_source(target: &Target, signatures: &[Signature]) -> String {
    let mut types = CTypes::new(target);
    let mut text = "extern void *pointer;\n".to_owned();
    for (n, signature) in signatures.iter().enumerate() {
        let operands: Vec<_> = (0..signature.arguments.len()).map(|k| format!("a{k}")).collect();
        let operands = operands.join(", ");
        let theirs = types.prototype(&format!("theirs_{n}"), signature);
        let fixed = Signature::new(signature.arguments.clone(), signature.result.clone());
        let forward = types.prototype(&format!("forward_{n}"), &fixed);
        text += &format!(
            "{theirs};\n{forward} {{\ntheirs_{n}({operands});\n\
             return ((__typeof__(&theirs_{n}))pointer)({operands});\n}}\n"
        );
    }
    format!("{}{text}", types.definitions())
}
