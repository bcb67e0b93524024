//! Gives each operation of a function its debug location: line, scope and inlined call site.

use firabi_ir::view::{self, View};
use firabi_ir::{Function, Op, OpId, OpKind, SourcePosition, key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::locals::Local;
use super::outline::{Frame, Outline, Step};
use super::scopes::ProcedureId;
use super::text::{Node, field};

/// The nodes to attach to one function.
pub struct Annotations {
    pub subprogram: Node,
    pub locations: FxHashMap<OpId, Option<Node>>,
    /// For each `fir.declare`, its location and what it declares.
    pub locals: FxHashMap<OpId, (Node, Vec<Local>)>,
    /// The declarations of the arguments of inlined calls that have a loop.
    pub inlined_arguments: FxHashSet<OpId>,
}

/// A frame that the walk has reached.
struct Active {
    procedure: ProcedureId,
    inlined_at: Option<Node>,
    /// The open constructs, outermost first, each with the last step that needs it.
    constructs: Vec<(Node, usize)>,
    construct_count: usize,
}

struct Walk<'w, 'a> {
    describer: &'w mut Describer<'a>,
    function: &'a Function,
    outline: &'w Outline<'a>,
    frames: Vec<Active>,
}

impl<'a> Describer<'a> {
    pub fn annotate(&mut self, function: &'a Function) -> Annotations {
        let outline = &Outline::new(function);
        let mut walk = Walk { describer: self, function, outline, frames: Vec::new() };
        walk.reach(0);
        let subprogram = walk.scope(0);
        let (mut locations, mut locals) = (FxHashMap::default(), FxHashMap::default());
        let mut is_first_block = true;
        for (at, step) in outline.steps.iter().enumerate() {
            walk.reach(step.frame);
            walk.close_constructs(at, step);
            if walk.describer.has_variables() {
                locals.extend(walk.declare(step).map(|declared| (step.id, declared)));
            }
            is_first_block &= step.op.successors.is_empty() && !step.op.kind.is_return();
            locations.insert(step.id, walk.step_location(step, is_first_block));
        }
        let is_inlined_argument = |step: &&Step| {
            step.frame > 0
                && outline.frames[step.frame].has_loop
                && step.op.attrs.holds(key::DUMMY_POSITION)
        };
        let inlined_arguments =
            outline.steps.iter().filter(is_inlined_argument).map(|it| it.id).collect();
        Annotations { subprogram, locations, locals, inlined_arguments }
    }
}

impl Walk<'_, '_> {
    fn reach(&mut self, frame: usize) {
        while self.frames.len() <= frame {
            let Frame { procedure, caller, header, .. } = self.outline.frames[self.frames.len()];
            let Describer { scopes, nodes, .. } = &mut *self.describer;
            let procedure = scopes.procedure(procedure, header, || nodes.reserve());
            let call = caller.map(|(caller, position)| self.location(caller, position));
            let inlined_at = call.map(|call| self.describer.nodes.distinct(call));
            let constructs = Vec::new();
            self.frames.push(Active { procedure, inlined_at, constructs, construct_count: 0 });
        }
    }

    fn scope(&self, frame: usize) -> Node {
        let Active { procedure, ref constructs, .. } = self.frames[frame];
        constructs.last().map_or(self.describer.scopes[procedure].node, |construct| construct.0)
    }

    /// A construct lasts to the end of the line that last needs it.
    fn close_constructs(&mut self, at: usize, step: &Step) {
        let line = |step: &Step| step.position.map(|position| position.line);
        let is_over = |&mut (_, until): &mut (Node, usize)| {
            until < at && line(&self.outline.steps[until]) != line(step)
        };
        while self.frames[step.frame].constructs.pop_if(is_over).is_some() {}
    }

    fn declare(&mut self, step: &Step) -> Option<(Node, Vec<Local>)> {
        let (procedure, body) = (self.frames[step.frame].procedure, &self.function.body);
        if let Some(statement) = view::UseStatement::of(step.op) {
            self.describer.use_statement(procedure, statement);
        }
        let variable = step.variable?;
        if variable.name.is_in_procedure() {
            self.describer.scopes[procedure].names.insert(variable.name.own);
        }
        if self.describer.static_variable(procedure, body, step, variable) {
            return None;
        }
        if let Some(until) = variable.until {
            let (outer, frame) = (self.scope(step.frame), &mut self.frames[step.frame]);
            frame.construct_count += 1;
            let block = self.describer.construct(procedure, outer, frame.construct_count);
            frame.constructs.push((block, until));
        }
        let scope = self.scope(step.frame);
        let locals = self.describer.local(procedure, scope, body, step, variable);
        let location = self.location(step.frame, step.position);
        Some((self.describer.nodes.shared(location), locals))
    }

    /// A breakpoint on a procedure goes on the first instruction that has a line, if no branch comes
    /// before it. Without optimisation that should be where the variables can be read.
    fn step_location(&mut self, step: &Step, is_first_block: bool) -> Option<Node> {
        let is_prologue = is_first_block && step.frame == 0 && !self.describer.options.optimize;
        let position = match step.is_setup {
            false => step.position,
            true if !is_prologue => self.describer.scopes[self.frames[step.frame].procedure].header,
            // LLVM requires a location on any call that it might inline, and then ends the prologue
            // there.
            true if step.op.kind == OpKind::Call && !calls_support_code(step.op) => None,
            true => return None,
        };
        let location = self.location(step.frame, position);
        Some(self.describer.nodes.shared(location))
    }

    fn location(&mut self, frame: usize, position: Option<SourcePosition>) -> String {
        let Active { procedure, inlined_at, .. } = self.frames[frame];
        let is_launcher = self.describer.scopes.is_launcher(self.outline.frames[frame].procedure);
        let position = position.filter(|_| !is_launcher);
        let (mut scope, header) = (self.scope(frame), self.describer.scopes[procedure].header);
        let file = self.describer.file(position.or(header));
        if file != self.describer.file(header) {
            let text =
                format!("!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)");
            scope = self.describer.nodes.shared(text);
        }
        format!(
            "!DILocation(line: {}, column: {}, scope: {scope}{})",
            position.map_or(0, |position| position.line),
            position.and_then(|position| u16::try_from(position.column).ok()).unwrap_or(0),
            field("inlinedAt", inlined_at),
        )
    }
}

fn calls_support_code(call: &Op) -> bool {
    call.callee().is_some_and(|name| crate::llvm::runtime::is_entry_point(name.as_str()))
}
