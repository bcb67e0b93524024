//! Checks that what users wrote for release 1, or stored from it, still works. `README.md` in this
//! folder says where each file came from.

mod api;

use std::path::{Path, PathBuf};
use std::process::Command;

use firabi_abi::{Convention, Plan, plan};
use firabi_signatures::parse_signature;
use rstest::rstest;
use serde_json::Value as Json;

use crate::tools::{firabi, firabi_fc, output, succeed};

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release_1").join(path)
}

fn json(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

/// Asserts that `new` has every field of `old`, with the same value. Fields may have been added.
/// The fields that `unstable` names need only keep their JSON type.
fn assert_keeps(old: &Json, new: &Json, unstable: &[&str], path: &str) {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            for (key, old) in old {
                let path = format!("{path}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{path} is missing"));
                if unstable.contains(&key.as_str()) {
                    let type_of = std::mem::discriminant::<Json>;
                    assert_eq!(type_of(old), type_of(new), "the type of {path}");
                } else {
                    assert_keeps(old, new, unstable, &path);
                }
            }
        }
        (Json::Array(old), Json::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {path}");
            for (at, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, unstable, &format!("{path}[{at}]"));
            }
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[rstest]
fn printed_fir_is_finished_and_runs(
    #[values("procedures", "alias-scopes", "target-rewrite", "function-attributes")] pass: &str,
    #[values("-O0", "-O2")] level: &str,
) {
    let folder = tempfile::tempdir().unwrap();
    let (fir, program) = (stored(&format!("fir/after-{pass}.fir")), folder.path().join("program"));
    let flags = [level, "--verify-each", "--emit=exe", "-o"];
    succeed(firabi().arg("compile").arg(fir).args(flags).arg(&program));
    assert_eq!(succeed(&mut Command::new(program)), "abcabc 29 5 32\n");
}

#[rstest]
fn its_module_file_and_code_work_with_new_code(#[values("-O0", "-O2")] level: &str) {
    let folder = &tempfile::tempdir().unwrap();
    succeed(Command::new("cc").current_dir(folder).arg("-c").arg(stored("objects/shapes.s")));
    let mut build = firabi_fc();
    build.current_dir(folder).args([level, "-I"]).arg(stored("objects"));
    succeed(build.arg(stored("objects/user.f90")).arg("shapes.o"));
    let printed = succeed(&mut Command::new(folder.path().join("a.out")));
    assert_eq!(printed, "9 1 2 18\n48\nsquare\n6 4 7 7 12\nz7\n");
}

#[test]
fn explain_keeps_its_json() {
    let arguments = ["explain", "--json", "--target=x86_64-linux-gnu", "shapes.f90"];
    let new = succeed(firabi().current_dir(stored("objects")).args(arguments));
    assert_keeps(&json(include_str!("json/explain.json")), &json(&new), &[], "explain");
}

#[test]
fn targets_keeps_its_json() {
    let new = json(&succeed(firabi().args(["targets", "--json"])));
    for old in json(include_str!("json/targets.json")).as_array().unwrap() {
        let triple = old["triple"].as_str().unwrap();
        let new = new.as_array().unwrap().iter().find(|it| it["triple"] == triple);
        let new = new.unwrap_or_else(|| panic!("{triple} is missing"));
        assert_keeps(old, new, &["verification"], triple);
    }
}

#[test]
fn messages_keep_their_json() {
    let mut new = String::new();
    for arguments in ["calls.fir --passes inline --remarks --timings", "invalid.fir"] {
        let mut opt = firabi();
        opt.current_dir(stored("json")).args(["opt", "--message-format=json"]);
        new += str::from_utf8(&output(opt.args(arguments.split(' '))).stderr).unwrap();
    }
    for old in include_str!("json/messages.jsonl").lines().map(json) {
        let kind = old["kind"].as_str().unwrap();
        let new = new.lines().map(json).find(|it| it["kind"] == kind);
        let new = new.unwrap_or_else(|| panic!("no message of the kind {kind}"));
        assert_keeps(&old, &new, &["message", "reason", "seconds", "stages"], kind);
        if kind == "timings" {
            assert_keeps(&old["stages"][0], &new["stages"][0], &["name", "seconds"], "a stage");
        }
    }
}

#[test]
fn plans_are_read_and_written_as_before() {
    for old in json(include_str!("json/plans.json")).as_array().unwrap() {
        let triple = old["target"].as_str().unwrap();
        let convention = if old["kernel"] == true { Convention::Kernel } else { Convention::C };
        let signature = parse_signature(old["signature"].as_str().unwrap());
        let new = plan(&triple.parse().unwrap(), convention, &signature).unwrap();
        assert_eq!(serde_json::from_value::<Plan>(old["plan"].clone()).unwrap(), new, "{triple}");
        assert_keeps(&old["plan"], &serde_json::to_value(new).unwrap(), &[], triple);
    }
}

#[test]
fn every_flag_and_pass_name_is_still_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let main = "func.func @main() -> i32 { %0 = arith.constant 0 : i32 \n return %0 : i32 }";
    let kernel = "module attributes {gpu.container_module} {
        gpu.module @m { gpu.func @k() kernel { gpu.return } } }";
    for (name, text) in [("a.f90", "end\n"), ("a.o", ""), ("a.fir", main), ("kernel.fir", kernel)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let lines = include_str!("command_lines.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut shell = Command::new("sh");
        shell.env("FC", firabi_fc().get_program()).env("FIRABI", firabi().get_program());
        succeed(shell.current_dir(&folder).args(["-ec", line]));
    }
}
