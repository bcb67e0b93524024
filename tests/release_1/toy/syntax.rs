//! Reads the toy language. `#` starts a comment.
//!
//! ```text
//! definition = "extern" name "(" names ")" ";" | "def" name "(" names ")" "=" sum ";"
//! sum        = product { ("+" | "-") product }
//! product    = atom { ("*" | "/") atom }
//! atom       = number | name | name "(" sums ")" | "(" sum ")"
//!            | "if" sum "<" sum "then" sum "else" sum
//! ```

use std::collections::VecDeque;

use firabi::ir::{Location, Result};

pub struct Definition<'s> {
    pub name: &'s str,
    pub parameters: Vec<&'s str>,
    /// `None` for an `extern`.
    pub body: Option<Expression<'s>>,
    pub location: Location,
}

pub struct Expression<'s> {
    pub form: Form<'s>,
    /// What is always computed first.
    pub operands: Vec<Self>,
    pub location: Location,
}

pub enum Form<'s> {
    Number(f64),
    Variable(&'s str),
    Arithmetic(&'s str),
    Call(&'s str),
    /// Compares the two operands, and computes one of these.
    IfLess(Box<[Expression<'s>; 2]>),
}

pub fn parse<'s>(file: &str, source: &'s str) -> Result<Vec<Definition<'s>>> {
    let mut parser = Parser::new(file, source);
    let mut definitions = Vec::new();
    while !parser.tokens.is_empty() {
        definitions.push(parser.definition()?);
    }
    Ok(definitions)
}

struct Parser<'s> {
    tokens: VecDeque<(&'s str, Location)>,
    end: Location,
}

impl<'s> Parser<'s> {
    fn new(file: &str, source: &'s str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let mut parser = Self { tokens: VecDeque::new(), end: Location::default() };
        for (line, number) in source.trim_start_matches('\u{feff}').lines().zip(1..) {
            let code = line.split('#').next().unwrap_or_default();
            let at = |rest: &str| {
                Location::in_source(file, number, (code.len() - rest.len()) as u32 + 1)
            };
            let mut rest = code.trim_start();
            while let Some(first) = rest.chars().next() {
                let word = rest.len() - rest.trim_start_matches(is_word).len();
                let (token, after) = rest.split_at(word.max(first.len_utf8()));
                parser.tokens.push_back((token, at(rest)));
                rest = after.trim_start();
            }
            parser.end = at(rest);
        }
        parser
    }

    fn here(&self) -> Location {
        self.tokens.front().map_or(self.end, |token| token.1)
    }

    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'s str> {
        self.tokens.pop_front_if(|token| is_wanted(token.0)).map(|token| token.0)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.take(|token| token == wanted).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.eat(wanted) {
            Ok(())
        } else {
            Err(self.here().error(format!("expected `{wanted}`")))
        }
    }

    fn name(&mut self) -> Result<&'s str> {
        let name = self.take(|token| token.starts_with(char::is_alphabetic));
        name.ok_or_else(|| self.here().error("expected a name"))
    }

    /// The items after a `(`.
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn sum_after(&mut self, word: &str) -> Result<Expression<'s>> {
        self.expect(word)?;
        self.sum()
    }

    fn definition(&mut self) -> Result<Definition<'s>> {
        let (location, is_extern) = (self.here(), self.eat("extern"));
        if !is_extern {
            self.expect("def")?;
        }
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(Self::name)?;
        let body = if is_extern { None } else { Some(self.sum_after("=")?) };
        self.expect(";")?;
        Ok(Definition { name, parameters, body, location })
    }

    fn sum(&mut self) -> Result<Expression<'s>> {
        self.chain(["+", "-"], |parser| parser.chain(["*", "/"], Self::atom))
    }

    fn chain(
        &mut self,
        operators: [&str; 2],
        operand: fn(&mut Self) -> Result<Expression<'s>>,
    ) -> Result<Expression<'s>> {
        let mut left = operand(self)?;
        while let (location, Some(operator)) =
            (self.here(), self.take(|it| operators.contains(&it)))
        {
            let operands = vec![left, operand(self)?];
            left = Expression { form: Form::Arithmetic(operator), operands, location };
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Expression<'s>> {
        let location = self.here();
        let (form, operands) = if self.eat("(") {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("if") {
            let compared = vec![self.sum()?, self.sum_after("<")?];
            (Form::IfLess([self.sum_after("then")?, self.sum_after("else")?].into()), compared)
        } else if let Some(digits) = self.take(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
            let number = digits.parse().map_err(|_| location.error("this is not a number"))?;
            (Form::Number(number), Vec::new())
        } else {
            match (self.name()?, self.eat("(")) {
                (name, true) => (Form::Call(name), self.list(Self::sum)?),
                (name, false) => (Form::Variable(name), Vec::new()),
            }
        };
        Ok(Expression { form, operands, location })
    }
}
