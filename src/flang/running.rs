//! A front end that has been started.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};

use super::Flang;
use super::plugin::GREETING;
use crate::process::{Failure, Supervised, child_memory};

/// Its messages are held back until it ends, so that those of a flang that cannot load the plug-in
/// can be dropped.
pub(crate) struct Running<'a> {
    flang: &'a Flang,
    child: Child,
    pub output: ChildStdout,
    messages: JoinHandle<Vec<u8>>,
    /// Printed after a failure that the lack of `real(16)` may explain.
    pub note: Option<String>,
    pub reads_openmp: bool,
    pub module_folders: Vec<std::path::PathBuf>,
}

/// How a front end ended.
pub(crate) struct Ended {
    pub status: ExitStatus,
    /// What had not been read yet.
    pub output: Vec<u8>,
    pub messages: Vec<u8>,
}

impl<'a> Running<'a> {
    pub fn start(flang: &'a Flang, command: &mut Command) -> Result<Self, Failure> {
        let failure = Failure::io("run", &flang.path);
        let command = child_memory::tune(command).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.start().map_err(&failure)?;
        let (output, mut errors) = child.stdout.take().zip(child.stderr.take()).expect("pipes");
        let collect = move || {
            let mut text = Vec::new();
            let _ = errors.read_to_end(&mut text);
            text
        };
        let messages =
            thread::Builder::new().stack_size(64 << 10).spawn(collect).map_err(&failure)?;
        Ok(Self {
            flang,
            child,
            output,
            messages,
            note: None,
            reads_openmp: false,
            module_folders: Vec::new(),
        })
    }

    /// Waits until the plug-in runs, or flang has given up.
    pub fn is_greeted(&mut self) -> bool {
        let mut start = [0; GREETING.len()];
        self.output.read_exact(&mut start).is_ok() && start == GREETING
    }

    pub fn end(mut self) -> Result<Ended, Failure> {
        let (mut output, failure) =
            (Vec::new(), Failure::io("read the output of", &self.flang.path));
        self.output.read_to_end(&mut output).map_err(&failure)?;
        let status = self.child.wait().map_err(&failure)?;
        let mut messages = self.messages.join().unwrap_or_default();
        if self.reads_openmp {
            messages = super::openmp::tidy(&messages);
        }
        if !status.success() {
            messages = super::foreign_modules::explain(&messages, &self.module_folders)
                .unwrap_or(messages);
        }
        let mentions = |text: &str| memchr::memmem::find(&messages, text.as_bytes()).is_some();
        if !status.success() && ["KIND=16", "KIND=-1", "*16", "*32"].into_iter().any(mentions) {
            messages.extend(self.note.unwrap_or_default().bytes());
        }
        Ok(Ended { status, output, messages })
    }

    /// Shows its messages, and returns the rest of its output if it succeeds.
    pub fn finish(self) -> Result<Vec<u8>, Failure> {
        let (flang, ended) = (self.flang, self.end()?);
        let _ = io::stderr().write_all(&ended.messages);
        flang.judge(ended.status).map(|()| ended.output)
    }
}
