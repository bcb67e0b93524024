//! Compares the registers and stack offsets that `firabi explain` reports, byte by byte, with the
//! code that `firabi compile` and LLVM's instruction selection generate from the same FIR.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use firabi_abi::{Arch, Signature, Target, Type};
use firabi_signatures::{
    Generator, count, for_known_targets, for_vector_units, output, scalars, seed,
};
use serde_json::Value as Json;

use super::fir::{self, FirTypes};
use super::mir::{self, Function, Origin, Source};
use crate::tools::{firabi, llvm_tool};

#[test]
fn explained_locations_are_those_of_generated_code() {
    for_known_targets(|known, target| compare_target(known.triple, target, None, count(4)));
}

#[test]
fn wider_vectors_are_where_they_are_explained_to_be() {
    for_vector_units(|unit| match unit.choice.starts_with('+') {
        true => compare_target(unit.triple, &unit.target(), Some(unit.firabi_flag()), count(2)),
        // `firabi explain` takes features, but no CPU.
        false => Ok(()),
    });
}

fn compare_target(
    triple: &str,
    target: &Target,
    flag: Option<String>,
    count: usize,
) -> Result<(), String> {
    let signatures = Generator::new(target, fir::palette(target), seed()).take(count);
    let mut signatures: Vec<_> = signatures.collect();
    // The second pointer is a host link.
    signatures.push(Signature::new([Type::POINTER, Type::POINTER, Type::signed(32)], None));
    let mut types = FirTypes::default();
    let functions: String = (signatures.iter().enumerate())
        .map(|it| {
            let link = (it.0 + 1 == signatures.len()).then_some(1);
            fir::probes(&mut types, it, link, |ty| probed_bytes(target, ty))
        })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.fir"), types.definitions + &functions).unwrap();
    let run = |arguments: &[&str]| {
        output(
            firabi()
                .current_dir(&folder)
                .args(arguments)
                .args(&flag)
                .args(["a.fir", "--target", triple]),
        )
    };

    let report: Json = serde_json::from_str(&run(&["explain", "--json"])?).unwrap();
    let procedures = report["targets"][0]["procedures"].as_array().unwrap();
    let explained: HashMap<_, _> =
        procedures.iter().map(|it| (it["symbol"].as_str().unwrap(), it)).collect();
    if target.is_gpu() || target.arch() == Arch::Wasm32 {
        let mut arguments = procedures.iter().flat_map(|it| it["arguments"].as_array().unwrap());
        assert!(arguments.all(|it| it["locations"].is_null()), "{target} has no locations");
        return Ok(());
    }
    run(&["compile", "-O1", "--emit", "llvm-ir", "-o", "a.ll"])?;
    let selection = ["-O2", "-stop-after=finalize-isel", "a.ll", "-o", "-"];
    let code =
        mir::functions(&output(llvm_tool("llc").current_dir(&folder).args(selection))?, target);

    let mut differences = Vec::new();
    for (n, signature) in signatures.iter().enumerate() {
        let code = |name: &str| &code[&format!("{name}_{n}")];
        let compared = compare(target, signature, explained[&*format!("callee_{n}")], code);
        differences.extend(compared.err().map(|why| format!("{why}\n  in {n}: {signature}")));
    }
    differences.sort_by_key(String::len);
    match differences.len() {
        0 => Ok(()),
        n => Err(format!("{n} differences\n{}", differences.join("\n"))),
    }
}

/// The first and the last byte of each scalar; in a large value, of those near its ends.
fn probed_bytes(target: &Target, ty: &Type) -> Vec<u64> {
    let mut all = scalars(target.data_layout(), ty);
    all.drain(all.len().min(18)..all.len().saturating_sub(2).max(all.len().min(18)));
    let ends = all.iter().flat_map(|scalar| {
        let size = match scalar.ty {
            Type::Float(kind) => kind.bytes(),
            _ => target.data_layout().layout(&scalar.ty).unwrap().size,
        };
        [scalar.offset, scalar.offset + size - 1]
    });
    ends.collect::<BTreeSet<_>>().into_iter().collect()
}

fn compare<'a>(
    target: &Target,
    signature: &Signature,
    explained: &Json,
    code: impl Fn(&str) -> &'a Function,
) -> Result<(), String> {
    let mut stored = code("callee").stored.iter();
    for (at, ty) in signature.arguments.iter().enumerate() {
        for byte in probed_bytes(target, ty) {
            agree(&explained["arguments"][at], byte, stored.next().expect("a store for each byte"))
                .map_err(|why| format!("argument {at}: {why}"))?;
        }
    }
    let (Some(ty), result) = (&signature.result, &explained["result"]) else { return Ok(()) };
    for (at, byte) in probed_bytes(target, ty).into_iter().enumerate() {
        let address = code("giver").used.iter().map(|(origin, loads)| (origin.clone(), loads + 1));
        match result["travels"] == "memory" {
            true => agree(result, byte, &address.collect()),
            false => agree(result, byte, &code("caller").stored[at]),
        }
        .map_err(|why| format!("result: {why}"))?;
    }
    Ok(())
}

fn agree(value: &Json, byte: u64, sources: &BTreeSet<Source>) -> Result<(), String> {
    let is_address = value["travels"] == "copy_address" || value["travels"] == "memory";
    let number = |json: &Json| json.as_i64().unwrap();
    let wanted = if is_address { 0 } else { byte as i64 };
    let holds =
        |part: &&Json| (0..number(&part["size"])).contains(&(wanted - number(&part["offset"])));
    let parts = value["locations"].as_array().ok_or("no locations")?;
    let part = parts.iter().find(holds).ok_or(format!("byte {byte} is in none of {parts:?}"))?;
    let is_it = |(origin, loads): &Source| match origin {
        Origin::Register(name) => part["register"] == **name && *loads == u32::from(is_address),
        Origin::Stack(start, end) => {
            let at = part["stack"].as_i64().map(|at| at + wanted - number(&part["offset"]));
            at.is_some_and(|at| (*start..*end).contains(&at)) && *loads == 1 + u32::from(is_address)
        }
    };
    match sources.iter().any(is_it) {
        true => Ok(()),
        false => Err(format!("byte {byte} is said to be at {part}, and comes from {sources:?}")),
    }
}
