//! The README's example must print what the README says, with flang as well as with firabi.

use std::path::Path;

use crate::sandbox::{FC, Sandbox};

/// The text of each fenced code block in this language.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = include_str!("../../README.md").split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_example_prints_what_is_shown() {
    let source = |language| blocks(language).next().unwrap();
    let sandbox = Sandbox::with(&[("main.f90", source("fortran")), ("show.c", source("c"))]);
    let commands = Path::new(FC).parent().unwrap().display();
    let session = format!("\n{}", blocks("console").collect::<String>());
    assert!(session.contains("$ firabi-fc ") && session.contains("$ firabi explain "));
    for exchange in session.split("\n$ ").skip(1) {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let printed = sandbox.sh(&format!("PATH='{commands}':$PATH; {line}")).succeeds();
        assert_eq!(printed.trim_end(), shown.trim_end(), "{line}");
    }
}
