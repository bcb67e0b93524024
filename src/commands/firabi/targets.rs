//! `firabi targets`: the targets that the tests cover, and how.

use firabi_abi::{Endianness, KNOWN_TARGETS, KnownTarget, Target, Verification};
use serde_json::json;

use crate::commands::Destination;
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "\
Examples:
  firabi targets           a table
  firabi targets --json    with each target's processor, pointer width and byte order too";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print a JSON array, with one object for each target
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let text = match arguments.json {
        true => format!("{:#}\n", KNOWN_TARGETS.iter().map(to_json).collect::<serde_json::Value>()),
        false => table(),
    };
    Destination::StandardOutput.write(text.as_bytes())
}

fn table() -> String {
    let row = |triple, convention, verified| format!("{triple:25} {convention:17} {verified}\n");
    let rows = KNOWN_TARGETS.iter().map(|known| {
        let verified = match known.verification {
            Verification::Run { compiler, emulator } => {
                format!("run against {compiler} under {emulator}; compared with clang")
            }
            _ => "compared with clang".to_owned(),
        };
        row(known.triple, known.convention, verified)
    });
    [row("TARGET", "CONVENTION", "VERIFIED".to_owned())].into_iter().chain(rows).collect()
}

fn to_json(known: &KnownTarget) -> serde_json::Value {
    let target: Target = known.triple.parse().expect("a known target");
    let verification = match known.verification {
        Verification::Run { compiler, emulator } => {
            json!({"kind": "run", "compiler": compiler, "emulator": emulator})
        }
        _ => json!({"kind": "compared", "compiler": "clang-22"}),
    };
    json!({
        "triple": known.triple,
        "llvm_triple": target.llvm_triple(),
        "convention": known.convention,
        "cpu": target.cpu(),
        "pointer_bits": target.pointer_bits(),
        "byte_order": if target.endianness() == Endianness::Big { "big" } else { "little" },
        "long_double": target.long_double().to_string(),
        "verification": verification,
    })
}
