//! The front end's FIR, parsed while it is still being printed.

use std::io::{self, Read};

use firabi_ir::StreamParser;

use super::running::Running;
use crate::process::Failure;

/// The minimum amount of new text to parse. flang writes 4 KB at a time, which is too little to be
/// worth it.
const PARSED_AT_ONCE: usize = 64 << 10;
const READ_AT_ONCE: usize = 64 << 10;
const RESERVED_BYTES: usize = 256 << 20;

impl Running<'_> {
    /// Calls `work` as soon as the module's text is complete, which is well before flang has freed
    /// its memory and exited. The result is discarded unless flang then exits successfully.
    ///
    /// If `parses_early` is false, none of the text is parsed before `work` is called.
    pub fn consume<T>(
        mut self,
        parses_early: bool,
        work: impl FnOnce(StreamParser, &[u8]) -> T,
    ) -> Result<(Vec<u8>, T), Failure> {
        let failure = |error| Failure::message(format!("cannot read flang's output: {error}"));
        let (parser, fir) = read_module(&mut self.output, parses_early).map_err(failure)?;
        if !is_whole(&fir) {
            self.finish()?;
            let result = work(parser, &fir);
            return Ok((fir, result));
        }
        let result = work(parser, &fir);
        if !self.finish()?.trim_ascii().is_empty() {
            return Err(Failure::message("flang has printed more than one module"));
        }
        Ok((fir, result))
    }
}

fn read_module(output: &mut impl Read, parses: bool) -> io::Result<(StreamParser, Vec<u8>)> {
    let (mut parser, mut fir, mut parsed) = (StreamParser::default(), Vec::new(), 0);
    let mut buffer = vec![0; READ_AT_ONCE];
    let reserved = if crate::address_space::room().is_some() { 0 } else { RESERVED_BYTES };
    while !is_whole(&fir) {
        if parses && fir.len() - parsed >= PARSED_AT_ONCE {
            // Reserve once, since each reallocation would hold a long text twice. Only the pages in
            // use cost memory.
            let _ = fir.try_reserve(reserved.saturating_sub(fir.len()));
            parser.advance(&fir);
            parsed = fir.len();
        }
        match output.read(&mut buffer) {
            Ok(0) => break,
            Ok(length) => fir.extend_from_slice(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok((parser, fir))
}

/// Whether the text is complete. Only the module's own closing brace starts a line. Nothing follows
/// that line, since the front end is told to print source positions inline.
fn is_whole(fir: &[u8]) -> bool {
    let Some(lines) = fir.strip_suffix(b"\n").map(<[u8]>::trim_ascii_end) else { return false };
    memchr::memrchr(b'\n', lines).is_some_and(|last| lines[last..].starts_with(b"\n}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_line_of_the_module_ends_it() {
        let text = b"module {\n  func.func @f() {\n    return\n  }\n} loc(\"a.f90\":0:0)\n";
        let ends: Vec<_> = (0..=text.len()).filter(|&end| is_whole(&text[..end])).collect();
        assert_eq!(ends, [text.len()]);
    }
}
