//! Recovers the source's structure from a lowered function: inlined calls, the specification part
//! of each procedure, and the constructs that have variables of their own.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::view::{self, View};
use firabi_ir::{
    Body, Definition, Function, Op, OpId, OpKind, Origin, OriginKind, SourcePosition, TypeKind,
    Value, key,
};
use firabi_passes::names::FortranName;
use firabi_passes::origin::origin_while;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Outline<'a> {
    /// The function itself comes first, and a caller before its callees.
    pub frames: Vec<Frame>,
    pub steps: Vec<Step<'a>>,
}

/// The function itself, or one inlined call.
pub struct Frame {
    pub procedure: &'static str,
    /// The calling frame, and where in it the call is.
    pub caller: Option<(usize, Option<SourcePosition>)>,
    /// Where its `fir.dummy_scope` is, which is the procedure's first statement.
    pub header: Option<SourcePosition>,
    /// Whether its code, or that of a call inlined into it, jumps backwards.
    pub has_loop: bool,
}

/// An operation that can become code or declare something.
pub struct Step<'a> {
    pub id: OpId,
    pub op: &'a Op,
    pub frame: usize,
    pub position: Option<SourcePosition>,
    /// Whether it sets up the procedure's variables, ahead of the first executable statement.
    pub is_setup: bool,
    pub variable: Option<Variable>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub unique_name: &'static str,
    pub name: FortranName<'static>,
    /// For a variable of a construct such as `BLOCK` or `ASSOCIATE`, the last step that needs it.
    pub until: Option<usize>,
    /// Whether another variable of the same procedure has the same name in the source.
    pub has_namesake: bool,
}

type Key = Option<(&'static [u8], u32, u32)>;

fn hashable(position: Option<SourcePosition>) -> Key {
    position.map(|position| (position.file, position.line, position.column))
}

/// The current frame for each combination of caller, call position and callee.
type Calls = FxHashMap<(usize, Key, &'static str), usize>;

impl<'a> Outline<'a> {
    pub fn new(function: &'a Function) -> Self {
        let header = function.location.source();
        let own =
            Frame { procedure: function.name.as_str(), caller: None, header, has_loop: false };
        let mut outline = Self { frames: vec![own], steps: Vec::new() };
        outline.find_frames(&function.body);
        outline.find_loops(&function.body);
        outline.find_variables(&function.body);
        outline.find_setup(&function.body);
        outline
    }

    fn find_frames(&mut self, body: &'a Body) {
        let mut calls = Calls::default();
        let (mut frame, mut position) = (0, self.frames[0].header);
        for id in body.walk(Body::ROOT).into_iter().filter(|&id| !is_silent(&body[id])) {
            let op = &body[id];
            if let Some(origin) = op.location.origin {
                (frame, position) = self.enter(origin, 0, &mut calls);
            }
            if op.kind == OpKind::DummyScope
                && let Frame { procedure, caller: Some((caller, at)), header, .. } =
                    self.frames[frame]
            {
                // One statement may call a procedure twice.
                if header.is_some() && header == position {
                    frame = self.open(procedure, caller, at);
                    calls.insert((caller, hashable(at), procedure), frame);
                }
                self.frames[frame].header = self.frames[frame].header.or(position);
            }
            self.steps.push(Step { id, op, frame, position, is_setup: false, variable: None });
        }
    }

    /// Follows an origin's inlined calls from `frame`. Returns the innermost frame and the position
    /// in it.
    fn enter(
        &mut self,
        origin: Origin,
        frame: usize,
        calls: &mut Calls,
    ) -> (usize, Option<SourcePosition>) {
        let &OriginKind::CallSite { callee, caller } = origin.kind() else {
            return (frame, origin.position());
        };
        let (frame, at) = firabi_ir::recurse(|| self.enter(caller, frame, calls));
        let &OriginKind::Named { name, inner: Some(inner) } = callee.kind() else {
            return (frame, at);
        };
        let name = name.as_str().unwrap_or_default();
        let called =
            *calls.entry((frame, hashable(at), name)).or_insert_with(|| self.open(name, frame, at));
        firabi_ir::recurse(|| self.enter(inner, called, calls))
    }

    fn open(&mut self, callee: &'static str, caller: usize, at: Option<SourcePosition>) -> usize {
        let caller = Some((caller, at));
        self.frames.push(Frame { procedure: callee, caller, header: None, has_loop: false });
        self.frames.len() - 1
    }

    fn find_loops(&mut self, body: &Body) {
        let (mut passed, mut back_edges) = (FxHashSet::default(), FxHashSet::default());
        for &block in body.blocks(Body::ROOT) {
            passed.insert(block);
            let goes_back =
                |&&id: &&OpId| body[id].successors.iter().any(|it| passed.contains(&it.block));
            back_edges.extend(body.ops(block).last().filter(goes_back).copied());
        }
        for step in self.steps.iter().filter(|step| back_edges.contains(&step.id)) {
            let mut frame = Some(step.frame);
            while let Some(at) = frame {
                self.frames[at].has_loop = true;
                frame = self.frames[at].caller.map(|caller| caller.0);
            }
        }
    }

    fn find_variables(&mut self, body: &Body) {
        let last_uses = self.last_uses(body);
        let (mut seen, mut stack_marks) =
            (FxHashSet::default(), vec![Vec::new(); self.frames.len()]);
        let mut namesakes = FxHashMap::<_, FxHashSet<_>>::default();
        for step in &self.steps {
            if let Some((unique_name, name)) = declared_name(step.op) {
                namesakes.entry((step.frame, name.own)).or_default().insert(unique_name);
            }
        }
        for (at, step) in self.steps.iter_mut().enumerate() {
            let stack_marks = &mut stack_marks[step.frame];
            if step.op.kind == OpKind::StackSave {
                stack_marks.push(last_uses[step.op.result().index()]);
            }
            let Some((unique_name, name)) = declared_name(step.op) else { continue };
            let is_first = seen.insert((step.frame, unique_name));
            // A `BLOCK` ends by restoring the stack.
            let may_be_in_block = name.is_in_block || !name.is_in_procedure();
            let block_end = stack_marks.iter().rfind(|&&end| may_be_in_block && end > at);
            let last_use = last_uses[step.op.result().index()].max(*block_end.unwrap_or(&at));
            let is_specified = is_first
                && !name.is_in_block
                && block_end.is_none()
                && has_own_storage(body, step.op);
            let until = (!is_specified).then_some(last_use);
            let has_namesake = namesakes[&(step.frame, name.own)].len() > 1;
            step.variable = Some(Variable { unique_name, name, until, has_namesake });
        }
    }

    /// For each value, the last step that uses it or a view of it, such as its descriptor.
    fn last_uses(&self, body: &Body) -> Vec<usize> {
        let mut last = vec![0; body.value_count()];
        for (at, Step { op, .. }) in self.steps.iter().enumerate().rev() {
            let results = op.results.iter().filter(|&&value| {
                let ty = body.ty(value);
                ty.is_address() || ty.is_box() || matches!(ty.kind(), TypeKind::BoxChar { .. })
            });
            let reach = results.map(|value| last[value.index()]).fold(at, usize::max);
            op.uses().for_each(|used| last[used.index()] = last[used.index()].max(reach));
        }
        last
    }

    /// flang puts the code that makes and destroys a variable at its declaration, which may be in
    /// another file. Stepping would jump back and forth, so that code is attributed to the
    /// procedure's start or end.
    fn find_setup(&mut self, body: &Body) {
        let mut last_declaration = vec![0; self.frames.len()];
        let mut ends = vec![None; self.frames.len()];
        let headers =
            self.frames.iter().enumerate().map(|(at, frame)| (at, hashable(frame.header)));
        let mut declarations: FxHashSet<_> = headers.collect();
        for (at, step) in self.steps.iter().enumerate() {
            if step.frame > 0 || step.op.kind.is_return() {
                ends[step.frame] = step.position;
            }
            let Some(variable) = step.variable.filter(|it| it.until.is_none()) else { continue };
            // A `BLOCK` can make a module's variables visible at any point.
            if variable.name.is_in_procedure() {
                last_declaration[step.frame] = at;
            }
            // A scalar of implicit type has the position of an executable statement.
            let ty = body.ty(step.op.result());
            if ty.pointee().is_none_or(|stored| !is_number(stored.kind())) {
                declarations.insert((step.frame, hashable(step.position)));
            }
        }
        let mut has_begun = vec![false; self.frames.len()];
        for (at, step) in self.steps.iter_mut().enumerate() {
            let is_at_declaration = declarations.contains(&(step.frame, hashable(step.position)));
            has_begun[step.frame] |= at > last_declaration[step.frame]
                && !is_at_declaration
                && !matches!(
                    step.op.kind,
                    OpKind::Declare | OpKind::Convert | OpKind::CoordinateOf
                );
            step.is_setup = !has_begun[step.frame];
            if is_at_declaration && !step.is_setup && step.variable.is_none() {
                step.position = ends[step.frame].or(step.position);
            }
        }
    }
}

/// These emit no instructions, and flang and the inliner move them far from their statements.
fn is_silent(op: &Op) -> bool {
    use OpKind as K;
    match op.kind {
        K::Constant | K::AddressOf | K::Undefined | K::ZeroBits | K::StringLit => true,
        K::LifetimeStart | K::LifetimeEnd => true,
        K::Alloca => op.operands.is_empty(),
        _ => false,
    }
}

fn is_number(kind: &TypeKind) -> bool {
    use TypeKind::{Complex, Float, Int, Logical};
    matches!(kind, Int { .. } | Float(_) | Complex(_) | Logical { .. })
}

fn declared_name(op: &Op) -> Option<(&'static str, FortranName<'static>)> {
    let unique = view::Declare::of(op)?.name?;
    Some((unique, FortranName::in_source(unique)?))
}

/// The address before any casts.
pub fn unconverted(body: &Body, address: Value) -> Value {
    origin_while(body, address, |op, _| matches!(op.kind, OpKind::Convert | OpKind::VolatileCast))
}

/// False for an associate name or the index of a `DO CONCURRENT`, which nothing else in FIR
/// distinguishes from a variable.
fn has_own_storage(body: &Body, declare: &Op) -> bool {
    let view::Declare { address, dummy_scope, storage, name, flags, .. } = declare.view();
    if dummy_scope.or(storage).is_some()
        || flags.contains(VariableFlags::HOST_ASSOC)
        || declare.attrs.holds(key::OWN_STORAGE)
    {
        return true;
    }
    let memory = unconverted(body, address);
    let Definition::Result(source) = body.definition(memory) else {
        // A result, in the caller's storage.
        return body.entry().is_some_and(|entry| body.arguments(entry).contains(&memory));
    };
    let source = &body[source];
    let symbol = view::AddressOf::of(source).map(|it| it.symbol.as_str());
    source.kind != OpKind::Declare && symbol.or(source.attrs.read(key::UNIQUE_NAME)) == name
}
