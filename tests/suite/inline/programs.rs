//! Every program in `tests/programs/` prints the same with all its calls inlined.

use std::path::PathBuf;

use rstest::rstest;

use crate::programs::assert_prints_expected;

/// How many calls of its own procedures each of these has, `main`'s call of the program included.
const CALLS: [(&str, usize); 4] =
    [("inline_copies", 6), ("inline_aliasing", 13), ("inline_overlap", 7), ("swapped_dummies", 6)];

/// The reasons for which `--inline all` may leave a call in a valid program.
const EXCUSES: [&str; 8] = [
    "not defined in this module",
    "not a known function",
    "recursive",
    "`noinline`",
    "`strictfp`",
    "differ in their number",
    "does not convert",
    "would grow",
];

#[rstest]
fn prints_expected(
    #[base_dir = "tests/programs"]
    #[files("*.f90")]
    source: PathBuf,
    #[values(("-O0", "--passes=target-rewrite,inline"), ("-O2", "--passes="))] way: (&str, &str),
) {
    let (level, placement) = way;
    let own = ["--inline=all", "--remarks", "--verify-each", placement];
    let flags: Vec<_> =
        own.into_iter().flat_map(|flag| ["-Xfirabi", flag]).chain([level]).collect();
    let messages = assert_prints_expected(&source, &flags);
    for refusal in messages.lines().filter(|line| line.contains("remark: did not inline")) {
        assert!(EXCUSES.iter().any(|excuse| refusal.contains(excuse)), "{refusal}");
    }
    let inlined = messages.matches("remark: inlined").count();
    match CALLS.iter().find(|(name, _)| source.file_stem().unwrap() == *name) {
        Some(&(_, calls)) => assert_eq!(inlined, calls, "{messages}"),
        None => assert!(inlined > 0 || messages.contains("would grow"), "{messages}"),
    }
}

/// Here it is LLVM's inliner that could apply one call's alias facts to the next call.
#[test]
fn overlapping_arguments_survive_without_our_inliner() {
    let source =
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/programs/inline_overlap.f90");
    assert_prints_expected(&source, &["-O2", "-Xfirabi", "--inline=never"]);
}
