//! Reads what `Display` writes for a type or a signature, so that a failure can be pasted into a
//! test. Both functions panic on anything else.

use firabi_abi::{FloatKind, Signature, Type};

/// Parses `result(argument, ...)`.
pub fn parse_signature(text: &str) -> Signature {
    let mut parser = Parser(text);
    let result = (!parser.eat("void")).then(|| parser.ty());
    parser.expect("(");
    let arguments = parser.list(")");
    assert_eq!(parser.0, "", "after a signature");
    Signature::new(arguments, result)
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

    fn list(&mut self, close: &str) -> Vec<Type> {
        let mut types = Vec::new();
        while !self.eat(close) {
            types.push(self.ty());
            self.eat(",");
        }
        types
    }

    fn float(&mut self) -> Option<FloatKind> {
        use FloatKind::{BFloat, Double, DoubleDouble, Half, Quad, Single, X87};
        let kinds = [Half, BFloat, Single, Double, X87, Quad, DoubleDouble];
        kinds.into_iter().find(|kind| self.eat(&kind.to_string()))
    }

    fn ty(&mut self) -> Type {
        let mut ty = self.element();
        while self.eat("[") {
            ty = Type::array(ty, self.number());
            self.expect("]");
        }
        ty
    }

    fn element(&mut self) -> Type {
        if self.eat("{") {
            Type::record(self.list("}"))
        } else if self.eat("packed{") {
            Type::packed_record(self.list("}"))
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
