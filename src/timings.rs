//! How long each stage of a compilation took.

use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub(crate) struct Timings {
    stages: Vec<(String, Duration)>,
}

impl Timings {
    pub fn record(&mut self, stage: &str, took: Duration) {
        self.stages.push((stage.to_owned(), took));
    }

    pub fn measure<T>(&mut self, stage: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record(stage, start.elapsed());
        result
    }

    /// The stages in the order in which they ran.
    pub fn stages(&self) -> &[(String, Duration)] {
        &self.stages
    }
}
