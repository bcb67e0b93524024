//! Selects cases, and prints their costs next to those of the other compilers.

use crate::compilers::COMPILERS;
use crate::measure::Cost;

/// The words on the command line.
pub struct Filter(Vec<String>);

impl Filter {
    pub fn new(words: impl Iterator<Item = String>) -> Self {
        Self(words.map(|word| word.to_lowercase()).collect())
    }

    pub fn wants(&self, heading: &str, case: &str) -> bool {
        let full_name = format!("{heading}: {case}").to_lowercase();
        self.0.is_empty() || self.0.iter().any(|word| full_name.contains(word))
    }
}

/// A Markdown table that is printed row by row. One without rows prints nothing.
pub struct Table {
    heading: &'static str,
    columns: Vec<String>,
    is_started: bool,
}

impl Table {
    pub fn new(heading: &'static str, columns: Vec<String>) -> Self {
        Self { heading, columns, is_started: false }
    }

    /// A table for [`Self::compare`]: our cost, then each other compiler's cost and our ratio to it.
    pub fn of_ratios(heading: &'static str) -> Self {
        let [ours, peers @ ..] = COMPILERS.map(|compiler| compiler.name);
        let peers = peers.iter().flat_map(|&peer| [peer, "Time", "Memory"]);
        Self::new(heading, [ours].into_iter().chain(peers).map(String::from).collect())
    }

    /// `costs` are in the order of [`COMPILERS`]. The last compilers may be left out.
    pub fn compare(&mut self, case: &str, costs: &[Cost]) {
        self.compare_some(
            case,
            costs[0],
            &costs[1..].iter().copied().map(Some).collect::<Vec<_>>(),
        );
    }

    /// [`Self::compare`], with empty cells for each compiler that was not run.
    pub fn compare_some(&mut self, case: &str, ours: Cost, peers: &[Option<Cost>]) {
        let mut cells = vec![cell(ours)];
        for &peer in peers {
            let Some(peer) = peer else {
                cells.resize(cells.len() + 3, String::new());
                continue;
            };
            let ratios = [ours.seconds / peer.seconds, ours.megabytes / peer.megabytes];
            cells.push(cell(peer));
            cells.extend(ratios.map(|ratio| format!("{ratio:.3}")));
        }
        self.row(case, &cells);
    }

    pub fn row(&mut self, case: &str, cells: &[String]) {
        if !std::mem::replace(&mut self.is_started, true) {
            println!("\n## {}\n", self.heading);
            self.line("Case", &self.columns);
            println!("|{}", "---|".repeat(1 + self.columns.len()));
        }
        self.line(case, cells);
    }

    fn line(&self, case: &str, cells: &[String]) {
        print!("| {case:<44} |");
        for (at, column) in self.columns.iter().enumerate() {
            let width = if matches!(&**column, "Time" | "Memory") { 6 } else { 17 };
            print!(" {:>width$} |", cells.get(at).map_or("", String::as_str));
        }
        println!();
    }
}

pub fn cell(cost: Cost) -> String {
    format!("{:.3} s, {:.0} MB", cost.seconds, cost.megabytes)
}
