//! The scopes and symbols in the front end's dump, and which of their types it has laid out wrongly.

use firabi_abi::{FloatKind, Layout, Target, Type};

use super::dump::Variable;

/// A depth limit, which stops the recursion on a cycle of names or types.
const DEEPEST: usize = 256;

pub type ScopeId = usize;

struct Scope<'a> {
    /// Such as `Module` or `DerivedType`.
    kind: &'a str,
    name: &'a str,
    size: u64,
    indent: usize,
    parent: Option<ScopeId>,
    symbols: Vec<Symbol<'a>>,
}

/// A line such as `x, SAVE size=8 offset=0: ObjectEntity type: REAL(8)`.
#[derive(Clone, Copy)]
struct Symbol<'a> {
    name: &'a str,
    /// What follows the first colon.
    details: &'a str,
    line: &'a str,
    scope: ScopeId,
}

/// The type of a variable, or of a function's result.
#[derive(Clone, Copy)]
enum Declared {
    Intrinsic,
    Derived(ScopeId),
    Unknown,
}

pub struct Scopes<'a> {
    scopes: Vec<Scope<'a>>,
    target: &'a Target,
    /// For each scope, whether it is a derived type that has another size on the target.
    resized: Vec<bool>,
    /// For each scope, whether it is resized or has a component at another offset on the target.
    rearranged: Vec<bool>,
}

/// What a constant was computed from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Size,
    Bytes,
}

impl<'a> Scopes<'a> {
    pub fn new(lines: &[&'a str], target: &'a Target) -> Self {
        let mut this =
            Self { scopes: read(lines), target, resized: Vec::new(), rearranged: Vec::new() };
        for id in 0..this.scopes.len() {
            let is_type = this.scopes[id].kind == "DerivedType";
            let laid_out = is_type.then(|| this.lay_out(id, 0)).flatten();
            let is_resized = is_type && laid_out.is_none_or(|it| it.0.size != this.scopes[id].size);
            this.resized.push(is_resized);
            this.rearranged.push(is_resized || laid_out.is_some_and(|it| it.1));
        }
        this
    }

    /// Whether `expression`, in the program unit of this name, may be or contain a value of a
    /// derived type that the front end has laid out wrongly. If the dump is ambiguous, the answer
    /// is yes.
    pub fn may_be_misjudged(&self, expression: &str, unit: Option<&str>, by: Measure) -> bool {
        let wrong = if by == Measure::Size { &self.resized } else { &self.rearranged };
        let is_wrong = |declared| match declared {
            Declared::Intrinsic => false,
            Declared::Derived(ty) => wrong[ty],
            Declared::Unknown => self.ids().any(|ty| wrong[ty] && !self.is_intrinsic_module(ty)),
        };
        let references = references(expression);
        let is_variable = |reference: &Reference| {
            let visible = self.visible(reference.names[0], unit);
            !visible.is_empty() && visible.iter().all(|it| it.details.contains("Entity "))
        };
        let whole = references.first().filter(|it| it.is_whole && is_variable(it));
        let references = whole.map_or(&references[..], std::slice::from_ref);
        references.iter().any(|Reference { names, .. }| {
            let mut symbols = self.visible(names[0], unit);
            // Folding brings in names of functions and types that the source could not use here.
            let is_foreign = symbols.is_empty();
            let may_be_hidden = |it: &Symbol| {
                let is_around = self.scopes[it.scope].kind == "Module"
                    || self.ids_in(unit).any(|id| self.outwards(id).any(|id| id == it.scope));
                is_around && ["Subprogram", "DerivedType"].iter().any(|k| it.details.starts_with(k))
            };
            let others = self.named(names[0]);
            symbols.extend(others.filter(|it| is_foreign || whole.is_none() && may_be_hidden(it)));
            symbols.into_iter().any(|symbol| {
                let component = |declared, name: &&str| match declared {
                    Declared::Derived(ty) => self.component(ty, name, 0),
                    other => other,
                };
                is_wrong(names[1..].iter().fold(self.declared(symbol), component))
            })
        })
    }

    /// The selectors of the associate names in `expression`.
    pub fn selectors(&self, expression: &str, unit: Option<&str>) -> Vec<&'a str> {
        let (mut selectors, mut pending) = (Vec::new(), vec![expression]);
        while let Some(text) = pending.pop() {
            for symbol in references(text).iter().flat_map(|it| self.visible(it.names[0], unit)) {
                let selector = symbol.details.split_once(" expr:").map(|(_, selector)| selector);
                if let Some(selector) = selector.filter(|it| !selectors.contains(it)) {
                    selectors.push(selector);
                    pending.push(selector);
                }
            }
        }
        selectors
    }

    /// Whether the variable on this line has a type that is laid out wrongly. `line` must be a
    /// slice of the dump, since it is compared by address.
    pub fn declares_misjudged(&self, line: &str) -> bool {
        let mut symbols = self.scopes.iter().flat_map(|scope| &scope.symbols);
        symbols.find(|it| std::ptr::eq(it.line, line)).is_none_or(|it| match self.declared(*it) {
            Declared::Intrinsic => false,
            Declared::Derived(ty) => self.rearranged[ty],
            Declared::Unknown => true,
        })
    }

    fn ids(&self) -> std::ops::Range<ScopeId> {
        0..self.scopes.len()
    }

    /// The scope, and then its enclosing scopes.
    fn outwards(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| self.scopes[id].parent)
    }

    fn is_intrinsic_module(&self, id: ScopeId) -> bool {
        self.outwards(id).any(|id| self.scopes[id].kind == "IntrinsicModules")
    }

    /// Every symbol of this name in the program's own scopes, other than components.
    fn named(&self, name: &str) -> impl Iterator<Item = Symbol<'a>> {
        let own =
            |&id: &ScopeId| self.scopes[id].kind != "DerivedType" && !self.is_intrinsic_module(id);
        let symbols = self.ids().flat_map(|id| &self.scopes[id].symbols);
        symbols.filter(move |it| it.name == name && own(&it.scope)).copied()
    }

    /// What `name` may mean in a program unit.
    fn visible(&self, name: &str, unit: Option<&str>) -> Vec<Symbol<'a>> {
        self.ids_in(unit).filter_map(|id| self.look_up(id, name, 0)).collect()
    }

    /// Every scope that a statement of `unit` may be in. The dump does not say which construct
    /// holds a statement, and does not distinguish two units with the same name.
    fn ids_in(&self, unit: Option<&str>) -> impl Iterator<Item = ScopeId> {
        const UNITS: [&str; 4] = ["Module", "Subprogram", "MainProgram", "BlockData"];
        let is_in_unit = move |&id: &ScopeId| {
            let mut around = self.outwards(id).map(|id| &self.scopes[id]);
            let found = around.find(|scope| UNITS.contains(&scope.kind));
            self.scopes[id].kind != "DerivedType"
                && found.is_some_and(|scope| match unit {
                    Some(unit) if !scope.name.is_empty() => scope.name.eq_ignore_ascii_case(unit),
                    _ => matches!(scope.kind, "MainProgram" | "BlockData"),
                })
        };
        self.ids().filter(is_in_unit)
    }

    /// The symbol that a name stands for, through host and use association.
    fn look_up(&self, from: ScopeId, name: &str, depth: usize) -> Option<Symbol<'a>> {
        let symbols = self.outwards(from).filter(|&id| self.scopes[id].kind != "DerivedType");
        let symbol = *symbols.flat_map(|id| &self.scopes[id].symbols).find(|it| {
            it.name == name
                && !["HostAssoc", "CommonBlock"].iter().any(|kind| it.details.starts_with(kind))
        })?;
        Some(self.original(symbol, depth).unwrap_or(symbol))
    }

    fn original(&self, symbol: Symbol<'a>, depth: usize) -> Option<Symbol<'a>> {
        let (name, module) = symbol.details.strip_prefix("Use from ")?.split_once(" in ")?;
        let is_module = |it: &Scope| it.kind == "Module" && it.name == module;
        let module = self.scopes.iter().position(is_module).filter(|_| depth < DEEPEST)?;
        self.look_up(module, name, depth + 1)
    }

    fn declared(&self, symbol: Symbol<'a>) -> Declared {
        let symbol = self.original(symbol, 0).unwrap_or(symbol);
        let details = symbol.details;
        let ty = match details.split(' ').next().unwrap_or_default() {
            "DerivedType" | "Generic" => return self.derived_type(symbol.scope, symbol.name),
            // The symbol that this one refers to is checked separately.
            "HostAssoc" | "CommonBlockDetails" => return Declared::Intrinsic,
            "ProcEntity" if symbol.line.contains(" INTRINSIC") => return Declared::Intrinsic,
            "ProcEntity" => details.strip_prefix("ProcEntity "),
            "Subprogram" => details.split_once("result:").map(|(_, ty)| ty),
            _ => details.split_once("type: ").map(|(_, ty)| ty),
        };
        let Some((category, rest)) = ty.and_then(|ty| ty.split_once('(')) else {
            return Declared::Unknown;
        };
        let name = rest.split(')').next().unwrap_or_default();
        match category {
            "INTEGER" | "UNSIGNED" | "REAL" | "COMPLEX" | "LOGICAL" | "CHARACTER" => {
                Declared::Intrinsic
            }
            // These name their type as another scope does, so it cannot be looked up in this one.
            _ if !details.starts_with("ObjectEntity") => self.only_type_named(name),
            "TYPE" | "CLASS" => self.derived_type(symbol.scope, name),
            _ => Declared::Unknown,
        }
    }

    fn derived_type(&self, from: ScopeId, name: &str) -> Declared {
        let definitions = self.look_up(from, name, 0).map(|symbol| {
            let is_definition = |&id: &ScopeId| {
                let it = &self.scopes[id];
                (it.kind, it.name, it.parent) == ("DerivedType", symbol.name, Some(symbol.scope))
            };
            self.ids().filter(is_definition).collect::<Vec<_>>()
        });
        match definitions.as_deref() {
            Some(&[id]) => Declared::Derived(id),
            _ => Declared::Unknown,
        }
    }

    fn only_type_named(&self, name: &str) -> Declared {
        let mut types = self.named(name).filter_map(|it| match self.derived_type(it.scope, name) {
            Declared::Derived(id) => Some(id),
            _ => None,
        });
        let first = types.next().filter(|&first| types.all(|other| other == first));
        first.map_or(Declared::Unknown, Declared::Derived)
    }

    fn component(&self, ty: ScopeId, name: &str, depth: usize) -> Declared {
        let symbols = &self.scopes[ty].symbols;
        if let Some(own) = symbols.iter().find(|it| it.name == name) {
            return self.declared(*own);
        }
        match symbols.iter().find(|it| it.line.contains("ParentComp")).map(|it| self.declared(*it))
        {
            Some(Declared::Derived(parent)) if depth < DEEPEST => {
                self.component(parent, name, depth + 1)
            }
            _ => Declared::Unknown,
        }
    }

    /// A derived type's layout on the target, and whether any part of it is not where the front end
    /// put it. `None` if it holds a pointer that is narrower than the front end's, or is unknown.
    fn lay_out(&self, ty: ScopeId, depth: usize) -> Option<(Layout, bool)> {
        let (data, mut fields, mut has_moved) = (self.target.data_layout(), Vec::new(), false);
        for &symbol in &self.scopes[ty].symbols {
            let head = symbol.line.split(": ").next().unwrap_or_default();
            let Some((offset, size)) = Variable::place(head) else { continue };
            let (element, assumed_size) = match self.declared(symbol) {
                _ if head.contains(" POINTER") || head.contains(" ALLOCATABLE") => {
                    (Some(data.pointer(0)).filter(|it| it.size == 8)?, 8)
                }
                Declared::Intrinsic => {
                    let layout =
                        data.layout(&scalar_type(Variable::parse(symbol.line)?.ty)?).ok()?;
                    (layout, layout.size)
                }
                Declared::Derived(inner) if depth < DEEPEST => {
                    let (layout, has_inner_moved) = self.lay_out(inner, depth + 1)?;
                    has_moved |= has_inner_moved || layout.size != self.scopes[inner].size;
                    (layout, self.scopes[inner].size)
                }
                _ => return None,
            };
            let count = size.checked_div(assumed_size).unwrap_or(0);
            fields.push((offset, size, data.array(element, count).ok()?));
        }
        fields.sort_by_key(|&(offset, size, _)| (offset, size));
        let record = data.record(fields.iter().map(|field| field.2), false).ok()?;
        has_moved |= !fields.iter().map(|field| &field.0).eq(&record.offsets);
        Some((record.layout, has_moved))
    }
}

fn read<'a>(lines: &[&'a str]) -> Vec<Scope<'a>> {
    let mut scopes: Vec<Scope> = Vec::new();
    for &line in lines.iter().filter(|line| !line.starts_with('|')) {
        let Some((head, details)) = line.trim_start().split_once(": ") else { continue };
        let indent = line.len() - line.trim_start().len();
        let mut open = std::iter::successors(scopes.len().checked_sub(1), |&id| scopes[id].parent);
        let parent = open.find(|&id| scopes[id].indent < indent);
        if let Some(kind) = head.strip_suffix(" scope") {
            let name = details.split(' ').next().filter(|it| !it.contains('=')).unwrap_or_default();
            let size = details.split(' ').find_map(|it| it.strip_prefix("size=")?.parse().ok());
            let size = size.unwrap_or(0);
            scopes.push(Scope { kind, name, size, indent, parent, symbols: Vec::new() });
        } else if let Some(scope) = parent {
            let name = head.split([',', ' ']).next().unwrap_or_default();
            scopes[scope].symbols.push(Symbol { name, details, line, scope });
        }
    }
    scopes
}

/// The scalar element of a type such as `COMPLEX(8)` or `CHARACTER(3_4,1)`, which is laid out as an
/// array.
fn scalar_type(ty: &str) -> Option<Type> {
    let (category, rest) = ty.split_once('(')?;
    let kind: u32 = rest.split(')').next()?.rsplit(',').next()?.parse().ok()?;
    Some(match (category, kind) {
        ("REAL" | "COMPLEX", 4) => Type::F32,
        ("REAL" | "COMPLEX", 8) => Type::F64,
        ("REAL" | "COMPLEX", 10) => Type::Float(FloatKind::X87),
        ("REAL" | "COMPLEX", 16) => Type::Float(FloatKind::Quad),
        ("REAL" | "COMPLEX", 2 | 3) => Type::signed(16),
        ("REAL" | "COMPLEX", _) => return None,
        _ => Type::signed(8 * kind),
    })
}

/// A variable, function or type that an expression names, and the components that it selects.
struct Reference<'a> {
    names: Vec<&'a str>,
    /// Whether it is the whole expression.
    is_whole: bool,
}

/// The references in an expression. Those of `o%in(i)%x+f(a=p)` are `o%in%x`, `i`, `f` and `p`.
fn references(expression: &str) -> Vec<Reference<'_>> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    let mut references: Vec<Reference> = Vec::new();
    // For the outermost level and each open parenthesis, the reference that a `%` would continue.
    let (mut open, mut is_whole, mut rest) = (vec![None::<usize>], true, expression);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            '%' => 1 + rest[1..].find(|c| !is_name(c)).unwrap_or(rest.len() - 1),
            _ => rest.find(|c| !is_name(c)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (token, is_outermost) = (&rest[..length], open.len() == 1);
        rest = &rest[length..];
        let is_keyword = rest.starts_with('=') && !rest.starts_with("==");
        let current = open.len() - 1;
        match (first, open[current]) {
            ('(', _) => open.push(None),
            (')', _) if !is_outermost => drop(open.pop()),
            ('%', Some(at)) => references[at].names.push(&token[1..]),
            ('a'..='z' | '_', _) if !is_keyword => {
                is_whole &= !is_outermost || token.as_ptr() == expression.as_ptr();
                open[current] = Some(references.len());
                references.push(Reference { names: vec![token], is_whole: false });
            }
            _ => (is_whole, open[current]) = (is_whole && !is_outermost, None),
        }
    }
    if let Some(first) = references.first_mut() {
        first.is_whole = is_whole && expression.starts_with(first.names[0]);
    }
    references
}
