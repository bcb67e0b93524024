//! What flang's front end says when it compiles OpenMP.

/// Warnings about flang's own back end, which no flag turns off.
const IDLE: [&str; 2] = ["in flang is still incomplete", "to OpenMP is still experimental"];

const UNIMPLEMENTED: &str = ": not yet implemented: ";
const ABORTING: &str = "LLVM ERROR: aborting";

/// Drops those warnings. What lowering lacks becomes an ordinary error, without flang's own source line.
pub(super) fn tidy(messages: &[u8]) -> Vec<u8> {
    let (mut tidied, mut has_reworded) = (Vec::new(), false);
    for line in messages.split_inclusive(|&byte| byte == b'\n') {
        let has = |text: &str| memchr::memmem::find(line, text.as_bytes()).is_some();
        if let Some(error) = str::from_utf8(line).ok().and_then(reword) {
            has_reworded = true;
            tidied.extend(error.bytes());
        } else if !(has("warning: ") && IDLE.into_iter().any(has) || has_reworded && has(ABORTING))
        {
            tidied.extend(line);
        }
    }
    tidied
}

/// For `error: loc("a.f90":8:5): OpenMP.cpp:3843: not yet implemented: WHAT`.
fn reword(line: &str) -> Option<String> {
    let (start, what) = line.strip_prefix("error: loc(\"")?.split_once(UNIMPLEMENTED)?;
    let (file, position) = start.rsplit_once("): ")?.0.rsplit_once('"')?;
    Some(format!("{file}{position}: error: flang's front end cannot lower this yet: {what}"))
}
