//! Reading a module in pieces: as its text arrives, and on several threads.
//!
//! MLIR starts each item of a module on a line of its own, indented by two spaces. That is only a
//! guess at where items begin. It is confirmed when the piece before ends exactly there. After any
//! fault the text is read again from its start, so the layout changes neither result nor error.

use memchr::memmem;
use rayon::prelude::*;

use super::{Knowledge, Parser};
use crate::{Item, Module, Result};

const INDENT: &[u8] = b"\n  ";
const ITEM_WORDS: [&[u8]; 3] = [b"func.func ", b"fir.global ", b"fir.type_info "];

/// Each piece has to learn the spellings of types for itself.
const LEAST_PIECE_BYTES: usize = 32 << 10;
const PIECES_PER_THREAD: usize = 8;

/// Reads a module while another program is still printing it.
///
/// ```
/// let text = b"module {\n  func.func private @f()\n  func.func private @g()\n}\n";
/// let mut parser = firabi_ir::StreamParser::default();
/// parser.advance(&text[..50]);
/// assert_eq!(parser.finish(text)?.items.len(), 2);
/// # Ok::<(), firabi_ir::Diagnostic>(())
/// ```
#[derive(Default)]
pub struct StreamParser {
    progress: Progress,
    /// No item starts between the first unread one and this offset.
    searched: usize,
}

#[derive(Default)]
enum Progress {
    #[default]
    NotStarted,
    Reading(Box<Unfinished>),
    GivenUp,
}

/// A module that is read up to the start of an item.
struct Unfinished {
    module: Module,
    start: usize,
    at: usize,
    known: Knowledge,
}

impl StreamParser {
    /// Reads the items that are complete in `text`, which begins with what earlier calls gave.
    pub fn advance(&mut self, text: &[u8]) {
        let Some(last) = last_item_start(text, self.searched) else {
            self.searched = self.searched.max(text.len().saturating_sub(32));
            return;
        };
        self.searched = last;
        let unfinished = match std::mem::take(&mut self.progress) {
            Progress::NotStarted => Unfinished::open(text),
            Progress::Reading(unfinished) => Some(unfinished),
            Progress::GivenUp => None,
        };
        let advanced = unfinished.and_then(|mut unfinished| {
            let Unfinished { module, at, known, .. } = &mut *unfinished;
            module.items.extend(read_items(text, std::mem::replace(at, last), last, known)?);
            Some(unfinished)
        });
        self.progress = advanced.map_or(Progress::GivenUp, Progress::Reading);
    }

    /// Gives what [`parse`](crate::parse) gives for `text`, which begins with what
    /// [`Self::advance`] has seen.
    pub fn finish(self, text: &[u8]) -> Result<Module> {
        let unfinished = match self.progress {
            Progress::Reading(unfinished) => Some(unfinished),
            Progress::NotStarted | Progress::GivenUp => Unfinished::open(text),
        };
        let module = unfinished.and_then(|unfinished| unfinished.close(text));
        module.map_or_else(|| Parser::new(text)?.file(), Ok)
    }
}

impl Unfinished {
    fn open(text: &[u8]) -> Option<Box<Self>> {
        let mut parser = Parser::new(text).ok()?;
        let (module, start) = parser.file_head().ok()??;
        let at = parser.position();
        Some(Box::new(Self { module, start, at, known: parser.known }))
    }

    fn close(self: Box<Self>, text: &[u8]) -> Option<Module> {
        let Self { mut module, start, at, known } = *self;
        let cuts = cuts(text, at);
        let pieces = cuts
            .par_windows(2)
            .map_init(|| known.clone(), |known, piece| read_items(text, piece[0], piece[1], known));
        module.items.extend(pieces.collect::<Option<Vec<_>>>()?.into_iter().flatten());
        let mut parser = Parser { at: *cuts.last()?, known, ..Parser::new(text).ok()? };
        parser.file_tail(module, start).ok()
    }
}

/// The items from `start`, if they end at `end`.
fn read_items(text: &[u8], start: usize, end: usize, known: &mut Knowledge) -> Option<Vec<Item>> {
    let mut parser = Parser::new(text).ok()?;
    parser.at = start;
    std::mem::swap(&mut parser.known, known);
    let items: Result<_> =
        std::iter::from_fn(|| (parser.position() < end).then(|| parser.nested(Parser::item)))
            .collect();
    std::mem::swap(&mut parser.known, known);
    items.ok().filter(|_| parser.at == end)
}

/// The bounds of pieces of about equal size, from `start` to the last item.
fn cuts(text: &[u8], start: usize) -> Vec<usize> {
    let mut cuts = vec![start];
    let Some(last) = last_item_start(text, start) else { return cuts };
    let share = (last - start) / (PIECES_PER_THREAD * rayon::current_num_threads());
    let mut at = start;
    while at < last {
        at = next_item_start(text, at + share.max(LEAST_PIECE_BYTES)).unwrap_or(last);
        cuts.push(at);
    }
    cuts
}

fn next_item_start(text: &[u8], from: usize) -> Option<usize> {
    memmem::find_iter(text.get(from..)?, INDENT).find_map(|line| item_start(text, from + line))
}

fn last_item_start(text: &[u8], from: usize) -> Option<usize> {
    memmem::rfind_iter(text.get(from..)?, INDENT).find_map(|line| item_start(text, from + line))
}

fn item_start(text: &[u8], line: usize) -> Option<usize> {
    let start = line + INDENT.len();
    ITEM_WORDS.iter().any(|word| text[start..].starts_with(word)).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::print;

    const NODE: &str = "!fir.type<node{next:!fir.ptr<!fir.type<node>>,key:i32}>";

    /// Long enough for several pieces, which must all agree on what `node` is.
    fn module(last_item: &str) -> String {
        let function = |k| {
            format!(
                "  func.func @f{k}(%arg0: !fir.ref<{NODE}>, %arg1: !word) {{\n    \
                 fir.call @f0(%arg0, %arg1) : (!fir.ref<{NODE}>, i64) -> ()\n    return\n  }}\n"
            )
        };
        let functions: String = (0..600).map(function).collect();
        format!("!word = i64\nmodule attributes {{a = 1}} {{\n{functions}{last_item}}}\n")
    }

    /// The printed module, or the error with its offset.
    fn outcome(module: Result<Module>) -> Result<String, (String, Option<usize>)> {
        let checked = module.and_then(|module| crate::verify(&module).map(|()| print(&module)));
        checked.map_err(|error| (error.message, error.location.offset()))
    }

    #[test]
    fn flangs_layout_is_read_in_pieces() {
        let text = module("");
        let unfinished = Unfinished::open(text.as_bytes()).unwrap();
        assert!(cuts(text.as_bytes(), unfinished.at).len() > 3);
        assert_eq!(unfinished.close(text.as_bytes()).unwrap().items.len(), 600);

        let mut parser = StreamParser::default();
        (0..=text.len()).step_by(7).for_each(|end| parser.advance(&text.as_bytes()[..end]));
        assert!(matches!(parser.progress, Progress::Reading(it) if it.module.items.len() == 599));
    }

    #[rstest::rstest]
    #[case::plain("", true)]
    #[case::item_of_a_device("gpu.module @d {\n  func.func private @g()\n}\n", true)]
    #[case::unknown_operation("  func.func @g() {\n    fir.nothing\n  }\n", false)]
    #[case::other_components("  func.func private @g(!fir.type<node{key:f32}>)\n", false)]
    #[case::cycle(
        "  func.func private @g(!fir.type<a{b:!fir.type<b>}>)\n  \
         func.func private @h(!fir.type<b{a:!fir.type<a>}>)\n",
        false
    )]
    #[case::unclosed("  func.func @g() {\n", false)]
    fn pieces_give_what_the_whole_gives(#[case] last_item: &str, #[case] is_valid: bool) {
        let text = module(last_item).into_bytes();
        let whole = outcome(Parser::new(&text).unwrap().file());
        assert_eq!(whole.is_ok(), is_valid, "{whole:?}");
        assert_eq!(outcome(crate::parse(&text)), whole);
        let mut parser = StreamParser::default();
        (0..text.len()).step_by(4096).for_each(|end| parser.advance(&text[..end]));
        assert_eq!(outcome(parser.finish(&text)), whole);
    }
}
