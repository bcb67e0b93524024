//! The linker's command line as flang's driver would write it.
//!
//! Starting that driver takes as long as linking a small program. So firabi asks it for the command
//! line while the sources compile, and then runs the linker itself.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::Command;

use super::Flang;
use crate::process::child_memory;
use crate::process::{Failure, Supervised};

/// A placeholder for the output, whose path is not known yet.
const OUTPUT: &str = "firabi-planned-output";

pub(crate) struct LinkPlan {
    words: Vec<OsString>,
}

impl LinkPlan {
    /// `None` if flang would do more than run one program, or would print a warning or an error.
    pub fn ask(flang: &Flang, arguments: &[OsString]) -> Option<Self> {
        let answer = flang.plan(&[arguments, &["-o".into(), OUTPUT.into()]].concat()).ok()?;
        answer.status.success().then(|| Self::read(&answer.stderr))?
    }

    fn read(answer: &[u8]) -> Option<Self> {
        let has = |text: &[u8], part: &str| memchr::memmem::find(text, part.as_bytes()).is_some();
        let lines = answer.trim_ascii_end().split(|&byte| byte == b'\n');
        let jobs: Vec<_> = lines.skip_while(|line| !line.starts_with(b" \"")).collect();
        let [job] = jobs[..] else { return None };
        let words = shlex::bytes::split(job)?;
        let derives_a_name = words.iter().any(|it| it != OUTPUT.as_bytes() && has(it, OUTPUT));
        (!has(answer, "warning: ") && !derives_a_name)
            .then(|| Self { words: words.into_iter().map(OsString::from_vec).collect() })
    }

    /// `None` if the linker cannot be started. The caller then runs flang, which reports why.
    pub fn run(&self, output: &Path) -> Option<Result<(), Failure>> {
        let (linker, arguments) = self.words.split_first()?;
        let arguments =
            arguments.iter().map(|word| if word == OUTPUT { output.as_os_str() } else { word });
        let status = child_memory::tune(&mut Command::new(linker)).args(arguments).run().ok()?;
        let failure = || format!("linker command failed with {status} (use -v to see it)");
        Some(if status.success() { Ok(()) } else { Err(Failure::message(failure())) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Option<Vec<OsString>> {
        let answer = format!("flang version 22\nTarget: x86_64-pc-linux-gnu\n{lines}");
        LinkPlan::read(answer.as_bytes()).map(|plan| plan.words)
    }

    #[test]
    fn only_one_plain_job_is_taken_over() {
        let job = format!(" \"ld\" \"-o\" \"{OUTPUT}\" \"a \\$b\\\".o\"\n");
        assert_eq!(read(&job).unwrap(), ["ld", "-o", OUTPUT, "a $b\".o"]);
        assert_eq!(read(&job.repeat(2)), None);
        assert_eq!(read(&format!("flang: warning: argument unused\n{job}")), None);
        assert_eq!(read(&format!(" \"ld\" \"-o\" \"{OUTPUT}\" \"--dwo={OUTPUT}_dwo\"\n")), None);
    }
}
