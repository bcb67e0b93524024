//! The properties that must hold for any input. A violation panics.

use std::hash::BuildHasher;

use firabi::abi::Target;
use firabi::{Emit, Error, Inlining, OptLevel, Options};
use firabi_passes::Layouts;

const TARGETS: [&str; 16] = [
    "x86_64-linux-gnu",
    "x86_64-w64-mingw32",
    "x86_64-pc-windows-msvc",
    "i686-linux-gnu",
    "aarch64-linux-gnu",
    "arm64-apple-macosx",
    "arm-linux-gnueabihf",
    "riscv64-linux-gnu",
    "powerpc-linux-gnu",
    "powerpc64-linux-gnu",
    "powerpc64le-linux-gnu",
    "powerpc64-ibm-aix",
    "s390x-linux-gnu",
    "sparc64-linux-gnu",
    "loongarch64-linux-gnu",
    "wasm32-unknown-unknown",
];

/// Checks that an error has a position, and that printed input parses and prints to the same text.
pub fn check_parser(fir: &[u8]) {
    let printed = match firabi::parse(fir) {
        Ok(module) => firabi_ir::print(&module),
        Err(error) => return check_refusal(&error, fir),
    };
    match firabi::parse(printed.as_bytes()) {
        Ok(module) => assert_eq!(firabi_ir::print(&module), printed),
        Err(error) => panic!("what was printed is refused: {error}\n{printed}"),
    }
}

/// Checks that the input is compiled or refused, and that no pass makes a valid module invalid.
pub fn check_pipeline(fir: &[u8]) {
    if has_huge_global(fir) {
        return;
    }
    let options = options_for(fir);
    if std::env::var_os("FIRABI_SHOW_OPTIONS").is_some() {
        eprintln!("{options:?}");
    }
    if let Err(error) = firabi::compile(fir, &options) {
        check_refusal(&error, fir);
    }
}

/// A global within the limit of 2 GiB is valid, but writing it can exceed the fuzzer's timeout.
fn has_huge_global(fir: &[u8]) -> bool {
    let (Ok(module), Ok(host)) = (firabi::parse(fir), Target::host()) else { return false };
    let Ok(layouts) = Layouts::new(&module, &host) else { return false };
    let mut sizes = module.globals().filter_map(|global| Some(layouts.of(global.ty).ok()?.size));
    sizes.any(|size| (64 << 20..=2 << 30).contains(&size))
}

fn check_refusal(error: &Error, fir: &[u8]) {
    match error {
        Error::Input(error) => {
            assert!(!error.message.starts_with("after the pass"), "{error}");
            assert!(error.offset.is_some_and(|at| at <= fir.len()), "no position: {error}");
        }
        Error::Options(_) => {}
        _ => panic!("{error}"),
    }
}

/// The options depend only on the input, so that a failure can be reproduced.
fn options_for(fir: &[u8]) -> Options {
    let mut random = fastrand::Rng::with_seed(rustc_hash::FxBuildHasher.hash_one(fir));
    let mut options = Options::default();
    options.verify_each = true;
    options.opt_level = if random.bool() { OptLevel::O2 } else { OptLevel::O0 };
    options.emit = if random.bool() { Emit::Object } else { Emit::Bitcode };
    options.inlining = (random.u8(..3) == 0).then_some(Inlining::All);
    options.target = random.choice(TARGETS).filter(|_| random.u8(..3) == 0).map(String::from);
    options.passes = match random.u8(..10) {
        0 => vec!["target-rewrite".into(), "inline".into()],
        1 => random.choice(["stack-arrays", "heap-arrays"]).map(String::from).into_iter().collect(),
        _ => Vec::new(),
    };
    options.set_debug_info(random.u8(..4) == 0);
    options
}
