//! Arguments, and variables that last for one call.

use firabi_ir::view::Declare;
use firabi_ir::{Body, OpKind, Type, TypeKind, Value, key};
use firabi_passes::shapes::Shape;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::outline::{Step, Variable};
use super::scopes::ProcedureId;
use super::text::{Node, field, quoted};
use super::types::{Bound, Bounds, has_described_length};

/// A debug variable, and the part of a `fir.declare` that it shows.
#[derive(Clone, Copy)]
pub struct Local {
    pub node: Node,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// The address that is declared, for a tracker.
    Address,
    /// The memory that is declared.
    Storage,
    /// What the declared descriptor points to.
    Described,
    /// The declared descriptor's element length.
    DescribedLength,
    LowerBound(usize),
    Extent(usize),
    /// The length parameter, in bytes.
    Length,
}

/// Inlined copies of a procedure must use the same nodes as the procedure itself.
#[derive(Default)]
pub struct Locals {
    variables: FxHashMap<(Node, &'static str, Type), Vec<Local>>,
    constructs: FxHashMap<(Node, usize), Node>,
    arguments: FxHashSet<(ProcedureId, u16)>,
    pub trackers: Vec<Node>,
}

/// The type of the memory that a `fir.declare` names.
pub fn stored_type(body: &Body, declare: &Declare) -> Type {
    let ty = body.ty(declare.address);
    ty.pointee().unwrap_or(ty)
}

/// The lower bounds and the extents that a `fir.declare` states.
pub fn stated_shape(body: &Body, declare: &Declare) -> Shape {
    declare.shape.and_then(|shape| Shape::of(body, shape)).unwrap_or_default()
}

pub fn constant_bound(body: &Body, value: Value) -> Option<Bound> {
    body.constant_int(value)?.try_into().ok().map(Bound::Constant)
}

impl Describer<'_> {
    /// The scope of a procedure's `number`th variable that belongs to a construct.
    pub fn construct(&mut self, procedure: ProcedureId, outer: Node, number: usize) -> Node {
        let file = self.file(self.scopes[procedure].header);
        *self.locals.constructs.entry((outer, number)).or_insert_with(|| {
            self.nodes.distinct(format_args!("!DILexicalBlock(scope: {outer}, file: {file})"))
        })
    }

    /// The variable and its bounds; nothing if its type is not Fortran's.
    pub fn local(
        &mut self,
        procedure: ProcedureId,
        scope: Node,
        body: &Body,
        step: &Step,
        variable: Variable,
    ) -> Vec<Local> {
        let declare = &step.op.view();
        let stored = stored_type(body, declare);
        let identity = (scope, variable.unique_name, stored);
        if let Some(known) = self.locals.variables.get(&identity) {
            return known.clone();
        }
        let (bounds, mut locals) = self.bounds(scope, body, declare);
        let (shown, part) = match *stored.kind() {
            TypeKind::Box { inner, .. } if inner.record().is_some() => (inner, Part::Described),
            _ => (stored, Part::Storage),
        };
        let Some(ty) = self.type_of(shown, &bounds) else { return Vec::new() };
        let argument =
            (step.op.attrs.read(key::DUMMY_POSITION).and_then(|at| u16::try_from(at).ok())).filter(
                |&at| variable.until.is_none() && self.locals.arguments.insert((procedure, at)),
            );
        let text = format!(
            "!DILocalVariable(name: {}{}, scope: {scope}, {}, type: {ty})",
            quoted(variable.name.own),
            field("arg", argument),
            self.declared_at(step.position),
        );
        locals.push(Local { node: self.nodes.distinct(text), part });
        let mut trackers = Vec::new();
        if self.options.optimize {
            trackers.extend(self.track_length(scope, &mut locals));
            if !trackers.is_empty() || part == Part::Described || self.is_fragile(shown) {
                trackers.push(self.track(scope, stored, &mut locals));
            }
        }
        self.scopes[procedure].retained.extend(locals.iter().map(|local| local.node));
        locals.extend(trackers);
        self.locals.variables.insert(identity, locals.clone());
        locals
    }

    /// Takes the parts that lie in memory out of `locals`, and gives the tracker from which
    /// [`debug_slots`](crate::llvm::backend::debug_slots) declares them after optimisation.
    fn track(&mut self, scope: Node, stored: Type, locals: &mut Vec<Local>) -> Local {
        let layout = self.layouts.descriptor();
        let mut variables = String::new();
        locals.retain(|&Local { node, part }| {
            let steps = match part {
                Part::Storage => String::new(),
                Part::Described => ", DW_OP_deref".to_owned(),
                Part::DescribedLength => format!(", DW_OP_plus_uconst, {}", layout.elem_len.offset),
                _ => return true,
            };
            variables += &format!(", {node}, !DIExpression(DW_OP_deref{steps})");
            false
        });
        let bytes = match stored.rank().filter(|_| stored.is_box()) {
            Some(0) => layout.elem_len.offset + 1,
            Some(rank) => layout.stride(rank as u32 - 1).offset + 1,
            None if stored.is_box() => layout.rank.offset + 1,
            None => self.layouts.of(stored).map_or(0, |layout| layout.size),
        };
        Local { node: self.tracker(scope, Type::POINTER, bytes, &variables), part: Part::Address }
    }

    fn track_length(&mut self, scope: Node, locals: &mut Vec<Local>) -> Option<Local> {
        let at = locals.iter().position(|local| local.part == Part::Length)?;
        let variables = format!(", {}, !DIExpression()", locals.remove(at).node);
        let node = self.tracker(scope, self.layouts.size_type(), 0, &variables);
        Some(Local { node, part: Part::Length })
    }

    fn tracker(&mut self, scope: Node, ty: Type, bytes: u64, variables: &str) -> Node {
        let node = self.nameless_variable(scope, ty);
        let entry = self.nodes.shared(format!("!{{{node}, i64 {bytes}{variables}}}"));
        self.locals.trackers.push(entry);
        node
    }

    fn nameless_variable(&mut self, scope: Node, ty: Type) -> Node {
        let ty = field("type", self.type_of(ty, &Bounds::default()));
        self.nodes
            .distinct(format_args!("!DILocalVariable(scope: {scope}{ty}, flags: DIFlagArtificial)"))
    }

    /// The declared bounds, and the variables that hold the bounds that are known only at run time.
    fn bounds(&mut self, scope: Node, body: &Body, declare: &Declare) -> (Bounds, Vec<Local>) {
        let stored = stored_type(body, declare);
        let mut locals = Vec::new();
        let mut variable = |part| {
            let node = self.nameless_variable(scope, self.layouts.size_type());
            locals.push(Local { node, part });
            Bound::Variable(node)
        };

        let mut bounds = Bounds::default();
        let Shape { lower_bounds, extents } = stated_shape(body, declare);
        for (at, &value) in lower_bounds.iter().enumerate() {
            let constant = constant_bound(body, value);
            bounds.lower.push(constant.unwrap_or_else(|| variable(Part::LowerBound(at))));
        }
        for (at, (&value, fixed)) in extents.iter().zip(stored.extents()).enumerate() {
            if body.defined_as(value, OpKind::AssumedSizeExtent).is_some() {
                break;
            }
            let fixed = fixed.map(|extent| Bound::Constant(extent as i64));
            bounds.extents.push(fixed.unwrap_or_else(|| variable(Part::Extent(at))));
        }
        if has_described_length(stored) {
            bounds.length = Some(variable(Part::DescribedLength));
        } else if matches!(stored.element().kind(), TypeKind::Char { len: None, .. }) {
            bounds.length = declare.lengths.first().map(|_| variable(Part::Length));
        }
        (bounds, locals)
    }
}
