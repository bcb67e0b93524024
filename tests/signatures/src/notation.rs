//! Reads what `Display` writes for a type or a signature, so that a failure can be pasted into a
//! test. Both functions panic on anything else.

use firabi_abi::{FloatKind, Member, RecordOptions, Signature, Type};

/// Parses `result(argument, ...)`.
pub fn parse_signature(text: &str) -> Signature {
    let mut parser = Parser(text);
    let result = (!parser.eat("void")).then(|| parser.ty());
    parser.expect("(");
    let (mut lists, mut is_variadic) = ([Vec::new(), Vec::new()], false);
    while !parser.eat(")") {
        match parser.eat("...") {
            true => is_variadic = true,
            false => lists[usize::from(is_variadic)].push(parser.ty()),
        }
        parser.eat(",");
    }
    assert_eq!(parser.0, "", "after a signature");
    let [named, unnamed] = lists;
    if is_variadic {
        Signature::variadic(named, unnamed, result)
    } else {
        Signature::new(named, result)
    }
}

/// Parses a type such as `{i8, complex<f32>[3]}`.
pub fn parse_type(text: &str) -> Type {
    let mut parser = Parser(text);
    let ty = parser.ty();
    assert_eq!(parser.0, "", "after a type");
    ty
}

/// Holds the rest of the text.
struct Parser<'t>(&'t str);

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "expected {token} at {}", self.0);
    }

    fn number(&mut self) -> u64 {
        let rest = self.0.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.0[..self.0.len() - rest.len()].parse().expect("a number");
        self.0 = rest;
        number
    }

    /// The `N` of `word(N)`, if that comes next.
    fn option(&mut self, word: &str) -> Option<u64> {
        let number = self.eat(&format!("{word}(")).then(|| self.number())?;
        self.expect(")");
        Some(number)
    }

    fn record(&mut self) -> Option<Type> {
        let mut options = RecordOptions::default();
        (options.align, options.max_member_align) = (self.option("align"), self.option("pack"));
        (options.packed, options.union) = (self.eat("packed"), self.eat("union"));
        let mut members = self.eat("{").then(Vec::new)?;
        while !self.eat("}") {
            members.push(self.member());
            self.eat(",");
        }
        Some(Type::record_with(members, options))
    }

    fn member(&mut self) -> Member {
        let (is_unnamed, ty) = (self.eat("pad"), self.ty());
        let mut member = match self.eat(":").then(|| self.number() as u32) {
            Some(width) if is_unnamed => Member::unnamed_bit_field(ty, width),
            Some(width) => Member::bit_field(ty, width),
            None if self.eat("[]") => Member::flexible_array(ty),
            None => Member::new(ty),
        };
        (member.align, member.packed) = (self.option("aligned"), self.eat("packed"));
        member
    }

    fn float(&mut self) -> Option<FloatKind> {
        use FloatKind::{BFloat, Double, DoubleDouble, Half, Quad, Single, X87};
        let kinds = [Half, BFloat, Single, Double, X87, Quad, DoubleDouble];
        kinds.into_iter().find(|kind| self.eat(&kind.to_string()))
    }

    fn ty(&mut self) -> Type {
        let mut ty = self.element();
        while !self.0.starts_with("[]") && self.eat("[") {
            ty = Type::array(ty, self.number());
            self.expect("]");
        }
        ty
    }

    fn element(&mut self) -> Type {
        if let Some(record) = self.record() {
            record
        } else if self.eat("complex<") {
            let kind = self.float().expect("a real");
            self.expect(">");
            Type::Complex(kind)
        } else if self.eat("vector<") {
            let len = self.number() as u32;
            self.expect("x");
            let element = self.element();
            self.expect(">");
            Type::vector(element, len)
        } else if self.eat("bool") {
            Type::Bool
        } else if self.eat("ptr") {
            Type::POINTER
        } else if let Some(kind) = self.float() {
            Type::Float(kind)
        } else if self.eat("u") {
            Type::unsigned(self.number() as u32)
        } else {
            self.expect("i");
            Type::signed(self.number() as u32)
        }
    }
}
