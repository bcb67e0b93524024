//! How long each stage of a compilation took.

use std::time::{Duration, Instant};

use firabi_ir::Activity;

#[derive(Debug, Default)]
pub(crate) struct Timings {
    stages: Vec<(String, Duration)>,
    /// Why the module was not split into parts, if it is large enough for that.
    pub compiled_whole: Option<String>,
}

impl Timings {
    pub fn record(&mut self, stage: &str, took: Duration) {
        self.stages.push((stage.to_owned(), took));
    }

    pub fn measure<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = Activity::stage(stage).on(None, work);
        self.record(stage, start.elapsed());
        result
    }

    /// Divides `took`, the elapsed time of parallel jobs, among their stages in proportion to the
    /// time spent in each.
    pub fn record_parallel<'a>(&mut self, jobs: impl Iterator<Item = &'a Self>, took: Duration) {
        let mut sums: Vec<(&str, Duration)> = Vec::new();
        for (stage, spent) in jobs.flat_map(|job| &job.stages) {
            match sums.iter_mut().find(|sum| sum.0 == stage) {
                Some(sum) => sum.1 += *spent,
                None => sums.push((stage, *spent)),
            }
        }
        let total = sums.iter().map(|sum| sum.1).sum::<Duration>().max(Duration::from_nanos(1));
        for (stage, spent) in sums {
            self.record(stage, took.mul_f64(spent.div_duration_f64(total)));
        }
    }

    /// The stages in the order in which they ran.
    pub fn stages(&self) -> &[(String, Duration)] {
        &self.stages
    }
}
