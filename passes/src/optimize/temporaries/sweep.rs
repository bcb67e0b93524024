//! Run-time tests of whether a loop's writes overtake its reads.

use crate::build::{Code, Term};

/// The memory that one access goes through.
pub struct Sweep<'c> {
    start: Term<'c>,
    /// From the first element to the last of each dimension, in bytes.
    spans: Vec<Term<'c>>,
    bytes: u64,
}

impl<'c> Sweep<'c> {
    pub fn of(
        c: &'c Code,
        extents: &[Term<'c>],
        address: &dyn Fn(&[Term<'c>]) -> Term<'c>,
    ) -> Self {
        let corner = |far: Option<usize>| {
            address(
                &(0..extents.len())
                    .map(|at| if far == Some(at) { extents[at] } else { c.index(1) })
                    .collect::<Vec<_>>(),
            )
        };
        let first = corner(None);
        let (start, bytes) =
            (first.index(), c.layouts.of(first.ty().entity()).map_or(32, |it| it.size));
        Self {
            start,
            spans: (0..extents.len()).map(|at| corner(Some(at)).index() - start).collect(),
            bytes,
        }
    }

    fn ends(&self) -> [Term<'c>; 2] {
        let lowest = self.spans.iter().fold(self.start, |at, span| at + span.min(0));
        [
            lowest,
            self.spans.iter().fold(self.start + self.bytes as i64, |at, span| at + span.max(0)),
        ]
    }

    /// Whether each access comes after the one before it in memory.
    pub fn rises(&self, c: &'c Code, extents: &[Term<'c>]) -> Term<'c> {
        let mut reach = c.index(self.bytes as i64);
        c.all(self.spans.iter().zip(extents).map(|(&span, &extent)| {
            let clears = !span.is_below((extent - 1) * reach);
            reach = reach + span;
            clears
        }))
    }

    /// Whether no element that `read` visits has been written by an earlier iteration: if the loops run
    /// forwards, and if they run backwards. `rises` is that of `self`.
    pub fn spares(&self, c: &'c Code, read: &Self, rises: Term<'c>) -> [Term<'c>; 2] {
        let ([low, high], [read_low, read_high]) = (self.ends(), read.ends());
        let same_spans = self.spans.iter().zip(&read.spans).map(|(a, &b)| a.equals(b));
        let in_step = c.flag(read.bytes <= self.bytes) & c.all(same_spans);
        let either_way = in_step & self.start.equals(read.start)
            | !high.is_above(read_low)
            | !read_high.is_above(low);
        [read.start.is_above(self.start), read.start.is_below(self.start)]
            .map(|is_ahead| either_way | in_step & rises & is_ahead)
    }
}
