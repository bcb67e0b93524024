//! Metadata in LLVM's text form.

use std::fmt::{self, Display, Write};

use rustc_hash::FxHashMap;

/// The named metadata that lists every node, in order.
pub const ALL_NODES: &str = "nodes";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(usize);

impl Node {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "!{}", self.0)
    }
}

#[derive(Default)]
pub struct Nodes {
    count: usize,
    text: String,
    shared: FxHashMap<String, Node>,
}

impl Nodes {
    /// A node that others can refer to before it is [defined](Self::define).
    pub fn reserve(&mut self) -> Node {
        self.count += 1;
        Node(self.count - 1)
    }

    pub fn define(&mut self, node: Node, text: impl Display) {
        _ = writeln!(self.text, "{node} = {text}");
    }

    /// A node that differs from every other, whatever its text.
    pub fn distinct(&mut self, text: impl Display) -> Node {
        let node = self.reserve();
        self.define(node, format_args!("distinct {text}"));
        node
    }

    /// The one node that has this text.
    pub fn shared(&mut self, text: String) -> Node {
        if let Some(&node) = self.shared.get(&text) {
            return node;
        }
        let node = self.reserve();
        self.define(node, &text);
        self.shared.insert(text, node);
        node
    }

    pub fn into_text(self) -> String {
        format!("{}!{ALL_NODES} = {}\n", self.text, list((0..self.count).map(Node)))
    }
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("!{{{}}}", items.join(", "))
}

pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::from('"');
    for &byte in bytes.as_ref() {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

/// `, name: value`, or nothing.
pub fn field(name: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(", {name}: {value}")).unwrap_or_default()
}
