//! Free-form source whose lines stay within Fortran's 132 characters.

use crate::commands::bind::module::Comments;

/// Statements are continued after this column. A name or a literal may go beyond it.
const WIDTH: usize = 100;
const LIMIT: usize = 132;

#[derive(Default)]
pub(super) struct Lines {
    pub text: String,
    depth: usize,
}

impl Lines {
    pub fn blank(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Writes `first`, then what `inside` writes, indented, and then `last`.
    pub fn block(&mut self, first: &str, last: &str, inside: impl FnOnce(&mut Self)) {
        self.statement(first);
        self.depth += 2;
        inside(self);
        self.depth -= 2;
        self.statement(last);
    }

    pub fn statement(&mut self, statement: &str) {
        let mut line = " ".repeat(self.depth);
        let mut is_quoted = false;
        let words = statement.split_inclusive(|it| {
            is_quoted ^= it == '"';
            !is_quoted && matches!(it, ' ' | '(')
        });
        let mut words = words.peekable();
        while let Some(word) = words.next() {
            // Keep a parenthesis with what it opens, if both fit on a line.
            let next = words.peek().filter(|_| word.ends_with('(')).map_or(0, |it| it.len());
            if line.len() + word.len() + next > WIDTH && !line.trim().is_empty() {
                self.text += &format!("{} &\n", line.trim_end());
                line = " ".repeat(self.depth + 4);
            }
            line += word;
        }
        self.text += &line;
        self.text.push('\n');
    }

    /// A statement with the comments of its C declaration.
    pub fn commented(&mut self, statement: &str, comments: &Comments) {
        self.comment_lines(&comments.before);
        let start = self.text.len();
        self.statement(statement);
        match &comments.beside[..] {
            [line] if self.text.len() - start + harmless(line).len() + 3 <= LIMIT => {
                self.text.pop();
                self.text += format!("  ! {}", harmless(line)).trim_end();
                self.text.push('\n');
            }
            lines => {
                let statement = self.text.split_off(start);
                self.comment_lines(lines);
                self.text += &statement;
            }
        }
        self.comment_lines(&comments.after);
    }

    pub fn comment_lines(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.comment(line));
    }

    /// The space after `!` keeps any text from being a directive.
    pub fn comment(&mut self, text: &str) {
        let (text, room) = (harmless(text), LIMIT - self.depth - 2);
        let mut rest = &text[..];
        loop {
            let limit = rest.floor_char_boundary(room);
            let space = rest[..limit].rfind(' ').filter(|&at| at > 0 && limit < rest.len());
            let (line, next) = rest.split_at(space.unwrap_or(limit));
            let line = format!("{:1$}! {line}", "", self.depth);
            self.text += line.trim_end_matches([' ', '\\']);
            self.text.push('\n');
            rest = next.trim_start();
            if rest.is_empty() {
                return;
            }
        }
    }
}

/// Build tools run the C preprocessor on Fortran, and it would act on `/*` and on a final `\`.
fn harmless(comment: &str) -> String {
    comment
        .replace(char::is_control, " ")
        .replace("/*", "/ *")
        .trim_end_matches([' ', '\\'])
        .to_owned()
}
