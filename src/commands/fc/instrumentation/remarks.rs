//! `-Rpass` and its relatives: which remarks are wanted, and how they are printed.

use std::ffi::CString;
use std::fmt::Write;
use std::mem::MaybeUninit;
use std::path::Path;

use crate::process::print_error_stream;
use crate::{Options, Remarks};

/// What LLVM calls its inliner. Ours runs before it, and answers to the same name.
const INLINER: &str = "inline";

#[derive(Clone, Copy)]
pub(in crate::commands::fc) enum RemarkKind {
    Done,
    Missed,
    Analysis,
}

/// For each [`RemarkKind`], a regular expression for the names of passes.
#[derive(Debug, Default)]
pub(in crate::commands::fc) struct Patterns([Option<String>; 3]);

impl Patterns {
    /// `value` follows the flag's name: it is empty, or `=` and a pattern.
    pub fn set(&mut self, kind: RemarkKind, value: &str) -> Result<(), &'static str> {
        let pattern = if value.is_empty() { Some(".*") } else { value.strip_prefix('=') };
        // LLVM aborts on a bad pattern, and unlike glibc it takes an empty alternative for one.
        let is_valid = |it: &&str| {
            let bracketed = format!("({it})");
            ["(|", "||", "|)", "()"].iter().all(|empty| !bracketed.contains(empty))
                && matches(it, "").is_some()
        };
        let pattern = pattern.filter(is_valid).ok_or("it needs = and a regular expression")?;
        self.0[kind as usize] = Some(pattern.to_owned());
        Ok(())
    }

    pub(super) fn llvm_options(&self) -> Vec<String> {
        let options = ["", "-missed", "-analysis"].into_iter().zip(&self.0);
        options
            .filter_map(|(kind, it)| Some(format!("-pass-remarks{kind}={}", it.as_ref()?)))
            .collect()
    }

    fn wants_inliner(&self, kind: RemarkKind) -> bool {
        self.0[kind as usize].as_ref().is_some_and(|it| matches(it, INLINER) == Some(true))
    }

    fn wants_any_of_inliner(&self) -> bool {
        self.wants_inliner(RemarkKind::Done) || self.wants_inliner(RemarkKind::Missed)
    }

    fn wants_changes_of(&self, pass: &str) -> bool {
        self.0[RemarkKind::Done as usize].as_ref().is_some_and(|it| matches(it, pass) == Some(true))
    }

    fn wants_ours(&self) -> bool {
        self.wants_any_of_inliner()
            || firabi_passes::pass_names().any(|it| self.wants_changes_of(it))
    }

    pub(super) fn prepare(&self, options: &mut Options) {
        if self.wants_ours() {
            options.remarks = Some(Remarks::default());
        }
    }

    /// Prints what the compilation of `file` has collected, with LLVM's warnings unless it is quiet.
    pub fn print(&self, options: &Options, file: &Path, is_quiet: bool) {
        let mut text = String::new();
        let wanted = [RemarkKind::Missed, RemarkKind::Done].map(|kind| self.wants_inliner(kind));
        let ours = options.remarks.iter().filter(|_| self.wants_ours());
        let changes = ours
            .clone()
            .flat_map(Remarks::take_changes)
            .filter(|it| self.wants_changes_of(it.pass));
        let calls = ours.flat_map(Remarks::take).filter(|it| wanted[usize::from(it.is_inlined)]);
        let changes = changes.map(|it| (it.location, it.message.to_owned()));
        for (location, remark) in changes.chain(calls.map(|it| (it.location, it.to_string()))) {
            let place = location.source().map_or(file.display().to_string(), |at| {
                format!("{}:{}:{}", String::from_utf8_lossy(at.file), at.line, at.column)
            });
            let _ = writeln!(text, "{place}: remark: {remark}");
        }
        for line in options.codegen.instrumentation.messages.take() {
            let mut parts = line.splitn(3, ": ");
            let _ = match (parts.next(), parts.next(), parts.next()) {
                (Some("warning"), ..) if is_quiet => Ok(()),
                // That is support code, or code that LLVM has made up.
                (Some("remark"), Some("<unknown>:0:0"), _) => Ok(()),
                (Some(severity @ ("remark" | "warning")), Some(place), Some(message)) => {
                    writeln!(text, "{place}: {severity}: {message}")
                }
                _ => writeln!(text, "{line}"),
            };
        }
        print_error_stream(format_args!("{text}"));
    }
}

/// Whether an extended regular expression of POSIX matches within `text`. `None` if it is invalid.
fn matches(pattern: &str, text: &str) -> Option<bool> {
    let (pattern, text) = (CString::new(pattern).ok()?, CString::new(text).ok()?);
    let mut compiled = MaybeUninit::uninit();
    let compiled = compiled.as_mut_ptr();
    // SAFETY: both strings end in NUL. `compiled` is used and freed only after `regcomp` has filled
    // it, and with `REG_NOSUB` no positions are written.
    unsafe {
        if libc::regcomp(compiled, pattern.as_ptr(), libc::REG_EXTENDED | libc::REG_NOSUB) != 0 {
            return None;
        }
        let status = libc::regexec(compiled, text.as_ptr(), 0, std::ptr::null_mut(), 0);
        libc::regfree(compiled);
        Some(status == 0)
    }
}
