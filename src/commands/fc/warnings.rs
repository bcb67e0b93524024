//! `-W` and `-std=`. flang refuses any warning that it does not have, and gfortran has others.

use super::invocation::Invocation;

const FLANGS: &str = include_str!("../../flang/warnings.txt");

#[derive(Debug, Default)]
pub(super) struct WarningFlags {
    /// From gfortran's spellings of `-pedantic`.
    pub is_pedantic: bool,
}

pub(super) fn switch(invocation: &mut Invocation, warning: &str) -> Result<(), &'static str> {
    let name = warning.strip_prefix("no-").unwrap_or(warning);
    if warning == "error" || FLANGS.split_whitespace().any(|it| it == name) {
        invocation.front_end.push(format!("-W{warning}").into());
    }
    Ok(())
}

pub(super) fn forgive(invocation: &mut Invocation) {
    invocation.front_end.retain(|word| word != "-Werror");
}

/// flang checks against one standard only, and otherwise takes every extension.
pub(super) fn standard(invocation: &mut Invocation, name: &str) -> Result<(), &'static str> {
    invocation.front_end.retain(|word| word != "-std=f2018");
    match name {
        "f2018" => invocation.front_end.push("-std=f2018".into()),
        "gnu" | "legacy" | "f95" | "f2003" | "f2008" | "f2008ts" | "f2023" | "f202y" => {}
        _ => return Err("the standards are f95, f2003, f2008, f2018, f2023, gnu and legacy"),
    }
    Ok(())
}

/// flang objects to other things than gfortran does, so they must not become errors.
pub(super) fn settle(invocation: &mut Invocation) {
    if invocation.warnings.is_pedantic && invocation.last_front_end_flag(&["-Werror"]).is_none() {
        invocation.front_end.push("-pedantic".into());
    }
}
