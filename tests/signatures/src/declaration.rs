//! Reads LLVM function headers and calls, ours and clang's, into a form in which they can be compared.

use std::collections::HashMap;

/// Attributes and keywords that do not affect where a value is passed.
const IGNORED: &[&str] = &[
    "dso_local",
    "hidden",
    "protected",
    "noundef",
    "noalias",
    "writable",
    "dead_on_unwind",
    "dead_on_return",
    "undef",
    "zeroinitializer",
    "null",
    "poison",
];

const ATTRIBUTES: &[&str] =
    &["zeroext", "signext", "noext", "inreg", "ptx_kernel", "amdgpu_kernel"];

#[derive(Clone, Debug, PartialEq)]
pub enum LlvmType {
    /// A scalar or a vector.
    Scalar(String),
    Array(usize, Box<LlvmType>),
    Struct {
        fields: Vec<LlvmType>,
        packed: bool,
    },
}

impl LlvmType {
    /// The scalars, in order: all that a CPU's back end sees of an aggregate.
    pub fn flattened(&self) -> Vec<Self> {
        match self {
            Self::Scalar(_) => vec![self.clone()],
            Self::Array(len, element) => (0..*len).flat_map(|_| element.flattened()).collect(),
            Self::Struct { fields, .. } => fields.iter().flat_map(Self::flattened).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub ty: LlvmType,
    /// The attributes, sorted, and without the type inside `byval`, `byref` and `sret`.
    pub attributes: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Declaration {
    /// Its attributes include the calling convention.
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    /// With `...`, how many of the parameters come before it.
    pub named: Option<usize>,
}

/// The bodies of a module's named types.
pub type NamedTypes<'m> = HashMap<&'m str, &'m str>;

pub fn named_types(module: &str) -> NamedTypes<'_> {
    module.lines().filter_map(|line| line.split_once(" = type ")).collect()
}

impl Declaration {
    /// Parses what follows `declare`, `define` or `call`.
    pub fn parse(header: &str, named: &NamedTypes) -> Self {
        let mut parser = Parser { rest: header, named };
        let mut attributes = parser.attributes();
        attributes.sort();
        let result = Parameter { ty: parser.ty(), attributes };
        let function_type = parser.eat("(").then(|| parser.list(")", Parser::ty));
        parser.until('(');
        let mut parameters = parser.list(")", |parser| {
            let ty = parser.ty();
            let mut attributes = parser.attributes();
            attributes.sort();
            Parameter { ty, attributes }
        });
        let ellipsis = parameters.pop_if(|last| last.ty == LlvmType::Scalar("...".into()));
        let named =
            function_type.map(|types| types.len() - 1).or(ellipsis.map(|_| parameters.len()));
        Self { result, parameters, named }
    }
}

struct Parser<'m> {
    rest: &'m str,
    named: &'m NamedTypes<'m>,
}

impl<'m> Parser<'m> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> &'m str {
        let (taken, rest) = self.rest.split_once(end).unwrap();
        self.rest = rest;
        taken.trim()
    }

    fn word(&mut self) -> &'m str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && !"_%.".contains(c));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self));
            let more = self.eat(",") || self.rest.trim_start().starts_with(close);
            assert!(more, "cannot read {}", self.rest);
        }
        items
    }

    fn ty(&mut self) -> LlvmType {
        if self.eat("<{") {
            LlvmType::Struct { fields: self.list("}>", Self::ty), packed: true }
        } else if self.eat("{") {
            LlvmType::Struct { fields: self.list("}", Self::ty), packed: false }
        } else if self.eat("<") {
            LlvmType::Scalar(format!("<{}>", self.until('>')))
        } else if self.eat("[") {
            let array = LlvmType::Array(self.until('x').parse().unwrap(), Box::new(self.ty()));
            self.until(']');
            array
        } else if self.eat("ptr addrspace(") {
            LlvmType::Scalar(format!("ptr addrspace({})", self.until(')')))
        } else {
            let word = self.word();
            match self.named.get(word) {
                Some(body) => Parser { rest: body, named: self.named }.ty(),
                None => LlvmType::Scalar(word.into()),
            }
        }
    }

    fn attributes(&mut self) -> Vec<String> {
        let mut attributes = Vec::new();
        loop {
            let before = self.rest;
            match self.word() {
                word if IGNORED.contains(&word) => {}
                word if word.starts_with('%') && !self.named.contains_key(word) => {}
                word if word.starts_with(|it: char| it.is_ascii_digit()) => {}
                word if ATTRIBUTES.contains(&word) => attributes.push(word.into()),
                word @ ("byval" | "byref" | "sret") => {
                    self.until(')');
                    attributes.push(word.into());
                }
                "align" => attributes.push(format!("align {}", self.word())),
                "alignstack" => attributes.push(format!("alignstack{})", self.until(')'))),
                _ => {
                    self.rest = before;
                    return attributes;
                }
            }
        }
    }
}
