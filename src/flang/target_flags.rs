//! Translates `--target`, `-march` and similar flags to the front end's flags for the triple, CPU
//! and features.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use firabi_abi::Target;

use super::Flang;
use crate::llvm::backend;
use crate::process::{Failure, print_error_stream};

pub(crate) fn for_front_end(
    flags: &[OsString],
    target: &Target,
    flang: &Flang,
) -> Result<Vec<OsString>, Failure> {
    if let Some(words) = for_x86_64_host(flags) {
        return Ok(words.into_iter().map(OsString::from).collect());
    }
    // flang knows fewer spellings of a triple than we do.
    let mut rest = without_triple(flags);
    if rest.is_empty() {
        // The back end then uses the target's baseline CPU, whose code runs on every machine of
        // that target.
        return Ok(vec!["-triple".into(), target.llvm_triple().into()]);
    }
    if rest.len() < flags.len() {
        rest.push(format!("--target={target}").into());
    }
    ask_flang(&rest, flang)
}

fn without_triple(flags: &[OsString]) -> Vec<OsString> {
    let (mut rest, mut words) = (Vec::new(), flags.iter());
    while let Some(word) = words.next() {
        if word == "-target" {
            words.next();
        } else if !word.as_encoded_bytes().starts_with(b"--target=") {
            rest.push(word.clone());
        }
    }
    rest
}

/// Handles the usual case without flang's driver, which takes as long as parsing a small file.
fn for_x86_64_host(flags: &[OsString]) -> Option<Vec<String>> {
    if !cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        return None;
    }
    let (mut cpu, mut tune) = ("x86-64", None);
    for flag in flags {
        match flag.to_str()?.split_once('=')? {
            ("-march", name) => cpu = name,
            ("-mtune", name) => tune = Some(name),
            _ => return None,
        }
    }
    let resolve = |name: &str| if name == "native" { backend::host_cpu() } else { name.to_owned() };
    let mut words = vec!["-target-cpu".to_owned(), resolve(cpu)];
    if cpu == "native" {
        for feature in backend::host_features() {
            words.extend(["-target-feature".to_owned(), feature]);
        }
    }
    if let Some(tune) = tune {
        words.extend(["-tune-cpu".to_owned(), resolve(tune)]);
    }
    Some(words)
}

/// Each architecture has its own grammar for `-march`, and flang's driver knows them all.
fn ask_flang(flags: &[OsString], flang: &Flang) -> Result<Vec<OsString>, Failure> {
    let request = ["-fsyntax-only", "-fno-color-diagnostics", "-x", "f95", "-"].map(OsString::from);
    let plan = flang.plan(&[flags, &request].concat())?;

    let mut job = None;
    for line in plan.stderr.split(|&byte| byte == b'\n') {
        let text = String::from_utf8_lossy(line);
        if text.contains("\"-fc1\"") {
            job = shlex::bytes::split(line);
        } else if [": error: ", ": warning: ", ": note: "].iter().any(|mark| text.contains(mark)) {
            print_error_stream(format_args!("{text}\n"));
        }
    }
    if !plan.status.success() {
        return Err(Failure::REPORTED);
    }
    let job =
        job.ok_or_else(|| Failure::message("flang has no front-end command for this target"))?;
    let words = job.into_iter().map(OsString::from_vec).skip_while(|word| word != "-triple");
    Ok(words.take_while(|word| word != "-x").filter(|word| word != "-fsyntax-only").collect())
}
