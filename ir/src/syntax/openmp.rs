//! Reading OpenMP's directives in their own syntax. They are printed in the generic form.

use super::Parser;
use super::cursor::{PARENS, SQUARE};
use super::parse_op::{Binding, Parsed};
use crate::key::{self, Key};
use crate::{Attr, Attrs, Clause, Location, Name, Op, OpKind, Result, Type, TypeKind, Value};

/// What follows a clause's keyword.
#[derive(Clone, Copy)]
enum Syntax {
    /// Nothing. It sets this attribute.
    Flag(&'static str),
    /// `(4)`
    Number(&'static str),
    /// `(close)`: the attribute, and the text on each side of the word in its value.
    Word(&'static str, &'static str, &'static str),
    /// `(%a, %b)`
    Values(Clause),
    /// `(%a, %b : T, U)`
    Typed(Clause),
    /// `(byref @recipe %a -> %inner, ... : T, ...)`, with the attribute for `byref`.
    Bound(Clause, &'static str),
    /// `(strict, %a : T)`: the attribute for `strict`, and its kind.
    Strict(Clause, &'static str, &'static str),
    Other(fn(&mut Parser, &mut Clauses) -> Result<()>),
}

#[rustfmt::skip]
const CLAUSES: &[(&str, Syntax)] = {
    use Syntax::*;
    &[
        ("aligned", Other(aligned)),
        ("allocate", Other(allocate)),
        ("bind", Word("bind_kind", "bindkind ", "")),
        ("bounds", Values(Clause::Bounds)),
        ("cancellation_construct_type", Word("cancel_directive", "cancellationconstructtype ", "")),
        ("capture", Word("map_capture_type", "variable_capture_kind(", ")")),
        ("collapse", Number("collapse_num_loops")),
        ("copyprivate", Other(copy_private)),
        ("depend", Other(depend)),
        ("detach", Typed(Clause::Detach)),
        ("device", Typed(Clause::Device)),
        ("dist_schedule_chunk_size", Typed(Clause::Chunk)),
        ("dist_schedule_static", Flag("dist_schedule_static")),
        ("exclusive", Typed(Clause::Exclusive)),
        ("extent", Typed(Clause::Extent)),
        ("filter", Typed(Clause::Filter)),
        ("final", Values(Clause::Final)),
        ("grainsize", Strict(Clause::Grainsize, "grainsize_mod", "grainsizetype strict")),
        ("has_device_addr", Bound(Clause::HasDeviceAddress, "")),
        ("hint", Other(hint)),
        ("host_eval", Bound(Clause::HostEval, "")),
        ("if", Values(Clause::If)),
        ("in_reduction", Bound(Clause::InReduction, "in_reduction_byref")),
        ("inclusive", Typed(Clause::Inclusive)),
        ("is_device_ptr", Typed(Clause::IsDevicePointer)),
        ("linear", Other(linear)),
        ("lower_bound", Typed(Clause::LowerBound)),
        ("map_clauses", Other(map_flags)),
        ("map_entries", Bound(Clause::Map, "")),
        ("mapper", Other(mapper)),
        ("members", Other(members)),
        ("memory_order", Word("memory_order", "memoryorderkind ", "")),
        ("mergeable", Flag("mergeable")),
        ("nogroup", Flag("nogroup")),
        ("nontemporal", Typed(Clause::NonTemporal)),
        ("nowait", Flag("nowait")),
        ("num_tasks", Strict(Clause::NumTasks, "num_tasks_mod", "numtaskstype strict")),
        ("num_teams", Other(num_teams)),
        ("num_threads", Typed(Clause::NumThreads)),
        ("ompx_bare", Flag("bare")),
        ("order", Other(order)),
        ("ordered", Number("ordered")),
        ("par_level_simd", Flag("par_level_simd")),
        ("priority", Typed(Clause::Priority)),
        ("private", Bound(Clause::Private, "")),
        ("private_barrier", Flag("private_needs_barrier")),
        ("proc_bind", Word("proc_bind_kind", "procbindkind ", "")),
        ("reduction", Bound(Clause::Reduction, "reduction_byref")),
        ("safelen", Number("safelen")),
        ("schedule", Other(schedule)),
        ("simdlen", Number("simdlen")),
        ("sizes", Typed(Clause::Sizes)),
        ("start_idx", Typed(Clause::StartIndex)),
        ("stride", Typed(Clause::Stride)),
        ("task_reduction", Bound(Clause::TaskReduction, "task_reduction_byref")),
        ("thread_limit", Typed(Clause::ThreadLimit)),
        ("tiles", Other(tiles)),
        ("untied", Flag("untied")),
        ("upper_bound", Typed(Clause::UpperBound)),
        ("use_device_addr", Bound(Clause::UseDeviceAddress, "")),
        ("use_device_ptr", Bound(Clause::UseDevicePointer, "")),
        ("var_ptr", Other(variable)),
        ("var_ptr_ptr", Typed(Clause::VariablePointer)),
    ]
};

/// The clauses that have been read.
#[derive(Default)]
struct Clauses {
    operands: Vec<(Clause, Vec<Value>)>,
    attrs: Attrs,
}

/// The arguments that clauses give a region.
type Arguments<'t> = Vec<(Clause, Binding<'t>, Type)>;

fn word(before: &str, word: Name, after: &str) -> Attr {
    Attr::dialect("omp", &format!("{before}{word}{after}"))
}

impl Clauses {
    fn add(&mut self, clause: Clause, values: &[Value]) {
        self.operands.push((clause, values.to_vec()));
    }

    fn list(&mut self, key: Key<&'static [Attr]>, items: Vec<Attr>) {
        self.attrs.set(key, Attr::array(items));
    }
}

/// `%a : T -> 64 : i64, ...`
fn aligned(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let item = |p: &mut Parser| Ok((p.typed_value()?, p.expect("->").and_then(|()| p.attr())?));
    let (variables, alignments): (Vec<_>, Vec<_>) = p.separated(item)?.into_iter().unzip();
    found.add(Clause::Aligned, &variables);
    found.attrs.set("alignments", Attr::array(alignments));
    Ok(())
}

/// `%allocator : T -> %a : U, ...`
fn allocate(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    p.separated(|p| {
        found.add(Clause::Allocator, &[p.typed_value()?]);
        p.expect("->")?;
        p.typed_value().map(|variable| found.add(Clause::Allocate, &[variable]))
    })
    .map(drop)
}

/// `%a <separator> <middle> : T`
fn typed_pair<'t, T>(
    p: &mut Parser<'t>,
    separator: &str,
    middle: impl FnOnce(&mut Parser<'t>) -> Result<T>,
) -> Result<(Value, T)> {
    let (start, variable) = (p.position(), p.value()?);
    p.expect(separator)?;
    let middle = middle(p)?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    p.state_types(&[variable], &[ty], start).map(|()| (variable, middle))
}

/// `%a -> @copy : T, ...`
fn copy_private(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let items = p.separated(|p| typed_pair(p, "->", Parser::attr))?;
    let (variables, functions): (Vec<_>, _) = items.into_iter().unzip();
    found.add(Clause::CopyPrivate, &variables);
    found.list(key::COPY_FUNCTIONS, functions);
    Ok(())
}

/// `%a = %step : T, ...`
fn linear(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    for (variable, step) in p.separated(|p| typed_pair(p, "=", Parser::value))? {
        found.add(Clause::Linear, &[variable]);
        found.add(Clause::LinearStep, &[step]);
    }
    Ok(())
}

/// `taskdependin -> %a : T, ...`
fn depend(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let kinds = p.separated(|p| {
        let kind = word("clause_task_depend(", p.name()?, ")");
        p.expect("->")?;
        p.typed_value().map(|variable| found.add(Clause::Depend, &[variable])).map(|()| kind)
    })?;
    found.list(key::DEPENDENCES, kinds);
    Ok(())
}

fn hint(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let words = ["none", "uncontended", "contended", "nonspeculative", "speculative"];
    let bits = p.separated(|p| p.choice(&words))?.into_iter().map(|at| (1 << at) >> 1);
    found.attrs.write(key::HINT, bits.fold(0, |all, bit| all | bit));
    Ok(())
}

fn map_flags(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let spelled = |word: Name| match word.as_str() {
        "tofrom" => "to|from",
        "delete" => "del",
        "private" => "priv",
        other => other,
    };
    let flags: Vec<_> = p.separated(Parser::name)?.into_iter().map(spelled).collect();
    found
        .attrs
        .set("map_type", Attr::dialect("omp", &format!("clause_map_flags {}", flags.join("|"))));
    Ok(())
}

fn mapper(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    p.attr().map(|symbol| _ = found.attrs.set("mapper_id", symbol))
}

/// `%a, %b : [4], [4, 0] : T, U`
fn members(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let (start, members) = (p.position(), p.values()?);
    p.expect(":")?;
    let paths = p.separated(|p| p.list(SQUARE, Parser::attr).map(Attr::array))?;
    found.attrs.set("members_index", Attr::array(paths));
    found.add(Clause::Members, &members);
    let types = p.expect(":").and_then(|()| p.types())?;
    p.state_types(&members, &types, start)
}

/// `%lower : T to %upper : T`, perhaps without the first.
fn num_teams(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    if !p.sees("to") {
        found.add(Clause::NumTeamsLower, &[p.typed_value()?]);
    }
    p.expect("to")?;
    p.typed_value().map(|upper| found.add(Clause::NumTeamsUpper, &[upper]))
}

/// `reproducible:concurrent`
fn order(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    let mut last = p.name()?;
    if p.eat(":") {
        found
            .attrs
            .set("order_mod", word("order_mod ", std::mem::replace(&mut last, p.name()?), ""));
    }
    found.attrs.set("order", word("orderkind ", last, ""));
    Ok(())
}

/// `dynamic = %chunk : T, monotonic, simd`
fn schedule(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    found.attrs.set(key::SCHEDULE, word("schedulekind ", p.name()?, ""));
    if p.eat("=") {
        found.add(Clause::Chunk, &[p.typed_value()?]);
    }
    while p.eat(",") {
        match p.eat("simd") {
            true => found.attrs.set("schedule_simd", Attr::UNIT),
            false => found.attrs.set(key::SCHEDULE_MODIFIER, word("sched_mod ", p.name()?, "")),
        };
    }
    Ok(())
}

fn tiles(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    p.separated(Parser::signed).map(|sizes| found.attrs.write(key::TILE_SIZES, sizes))
}

/// `%a : T, U`, where `U` is the type of what is mapped.
fn variable(p: &mut Parser, found: &mut Clauses) -> Result<()> {
    found.add(Clause::Variable, &[p.typed_value()?]);
    let mapped = p.expect(",").and_then(|()| p.ty())?;
    found.attrs.set("var_type", Attr::of_type(mapped));
    Ok(())
}

fn bound<'t>(
    p: &mut Parser<'t>,
    (clause, by_reference): (Clause, &str),
    found: &mut Clauses,
    arguments: &mut Arguments<'t>,
) -> Result<()> {
    if p.eat("mod") {
        let modifier = p.expect(":").and_then(|()| p.name())?;
        found.attrs.set(key::REDUCTION_MODIFIER, word("reduction_modifier(", modifier, ")"));
        p.expect(",")?;
    }
    let start = p.position();
    let (mut references, mut symbols, mut names, mut maps) = (vec![], vec![], vec![], vec![]);
    let values = p.separated(|p| {
        references.push(p.eat("byref").into());
        if p.sees("@") {
            symbols.push(p.attr()?);
        }
        let value = p.value()?;
        if p.eat("->") {
            names.push(p.binding()?);
        }
        let map = |p: &mut Parser| p.expect("map_idx").and(p.expect("=")).and(p.signed());
        maps.push(if p.sees("[") { p.within(SQUARE, map)? } else { -1 });
        Ok(value)
    })?;
    let types = p.expect(":").and_then(|()| p.types())?;
    p.state_types(&values, &types, start)?;
    found.add(clause, &values);
    arguments.extend(names.into_iter().zip(types).map(|(name, ty)| (clause, name, ty)));
    if let Some((list, _)) = clause.symbols() {
        found.list(list, symbols);
    }
    if !by_reference.is_empty() {
        found.attrs.set(by_reference, Attr::int_array(Type::I1, references));
    }
    if maps.iter().any(|&map| map >= 0) {
        found.attrs.set("private_maps", Attr::int_array(Type::I64, maps));
    }
    Ok(())
}

fn clauses<'t>(p: &mut Parser<'t>, found: &mut Clauses) -> Result<Arguments<'t>> {
    let mut arguments = Vec::new();
    while let Some(&(_, syntax)) = CLAUSES.iter().find(|(keyword, _)| p.eat(keyword)) {
        if let Syntax::Flag(name) = syntax {
            found.attrs.set(name, Attr::UNIT);
            continue;
        }
        p.within(PARENS, |p| {
            match syntax {
                Syntax::Flag(_) => {}
                Syntax::Number(name) => {
                    _ = found.attrs.set(name, Attr::int(p.signed()?.into(), Type::I64))
                }
                Syntax::Word(name, before, after) => {
                    _ = found.attrs.set(name, word(before, p.name()?, after))
                }
                Syntax::Values(clause) => found.add(clause, &p.values()?),
                Syntax::Typed(clause) => found.add(clause, &p.typed_values()?),
                Syntax::Bound(clause, by_reference) => {
                    bound(p, (clause, by_reference), found, &mut arguments)?
                }
                Syntax::Strict(clause, name, strict) => {
                    if p.eat("strict") && p.eat(",") {
                        found.attrs.set(name, Attr::dialect("omp", strict));
                    }
                    found.add(clause, &[p.typed_value()?]);
                }
                Syntax::Other(read) => read(p, found)?,
            }
            Ok(())
        })?;
    }
    arguments.sort_by_key(|it| Clause::WITH_ARGUMENTS.iter().position(|&clause| clause == it.0));
    Ok(arguments)
}

type Parameters<'t> = Vec<(Binding<'t>, Type)>;

/// What comes before the clauses. Gives the operands that are in no clause, and the region's arguments.
fn head<'t>(
    p: &mut Parser<'t>,
    kind: OpKind,
    found: &mut Clauses,
) -> Result<(Vec<Value>, Parameters<'t>)> {
    let (mut operands, mut arguments) = (Vec::new(), Vec::new());
    let values = |p: &mut Parser| p.within(PARENS, Parser::values);
    match kind {
        OpKind::OmpCriticalDeclare => {
            _ = found.attrs.set("sym_name", Attr::string(p.symbol()?.as_str()))
        }
        OpKind::OmpCritical if p.sees("(") => {
            _ = found.attrs.set(key::CRITICAL_NAME, p.within(PARENS, Parser::attr)?)
        }
        OpKind::OmpFlush if p.sees("(") => {
            found.add(Clause::Flushed, &p.within(PARENS, Parser::typed_values)?)
        }
        OpKind::OmpAtomicRead | OpKind::OmpAtomicWrite => {
            operands = vec![p.value()?, p.expect("=").and_then(|()| p.value())?];
        }
        OpKind::OmpUnroll => operands.extend(values(p)?),
        OpKind::OmpTile => {
            if p.sees("(") {
                found.add(Clause::Generated, &values(p)?);
            }
            p.expect("<-")?;
            found.add(Clause::Transformed, &values(p)?);
        }
        OpKind::OmpCanonicalLoop => {
            let handle = if p.sees("(") { values(p)? } else { Default::default() };
            arguments.push((p.binding()?, p.expect(":").and_then(|()| p.ty())?));
            p.expect("in").and(p.expect("range"))?;
            operands.extend(values(p)?.into_iter().chain(handle));
        }
        OpKind::OmpLoopNest => {
            let names = p.list(PARENS, Parser::binding)?;
            let ty = p.expect(":").and_then(|()| p.ty())?;
            arguments.extend(names.into_iter().map(|name| (name, ty)));
            for keyword in ["=", "to", "step"] {
                if keyword == "step" && p.eat("inclusive") {
                    found.attrs.mark(key::IS_INCLUSIVE);
                }
                p.expect(keyword)?;
                operands.extend(values(p)?);
            }
        }
        _ => {}
    }
    Ok((operands, arguments))
}

/// What comes between the clauses and the region.
fn tail(p: &mut Parser, Parsed { op, results, start }: &mut Parsed) -> Result<()> {
    match op.kind {
        OpKind::OmpAtomicUpdate => op.operands.push(p.typed_value()?),
        OpKind::OmpAtomicRead | OpKind::OmpAtomicWrite => {
            let mut types = p.expect(":").and_then(|()| p.types())?;
            let is_read = op.kind == OpKind::OmpAtomicRead;
            if is_read && let Some(element) = types.pop() {
                op.attrs.set("element_type", Attr::of_type(element));
            }
            p.state_types(&op.operands, &types, *start)?;
            if is_read {
                op.operands.reverse();
            }
        }
        OpKind::OmpMapInfo => results.push(p.expect("->").and_then(|()| p.ty())?),
        OpKind::OmpMapBounds => {
            results.push(Type::new(TypeKind::Other("!omp.map_bounds_ty".into())))
        }
        OpKind::OmpNewLoopHandle => results.push(Type::new(TypeKind::Other("!omp.cli".into()))),
        _ => {}
    }
    Ok(())
}

pub(super) fn parse(p: &mut Parser, parsed: &mut Parsed) -> Result<()> {
    let (kind, mut found) = (parsed.op.kind, Clauses::default());
    let (operands, mut arguments) = head(p, kind, &mut found)?;
    arguments.extend(clauses(p, &mut found)?.into_iter().map(|(_, name, ty)| (name, ty)));
    if let Some((clause, _)) = found.operands.iter().find(|it| !kind.clauses().contains(&it.0)) {
        let message = format!("`{}` has no clause `{clause:?}`", kind.name());
        return Err(p.error_at(parsed.start, message));
    }
    let lists: Vec<_> =
        found.operands.iter().map(|(clause, values)| (*clause, &values[..])).collect();
    parsed.op = Op::directive(kind, &lists);
    parsed.op.operands.extend(operands);
    parsed.op.attrs.extend(found.attrs.iter());
    tail(p, parsed)?;
    if kind.nesting().is_some() {
        p.scope.takes_stated_types = kind == OpKind::OmpTarget || kind == OpKind::OmpTargetData;
        let (start, region) = (p.position(), p.region(&arguments)?);
        parsed.op.regions.push(region);
        if let (OpKind::OmpAtomicCapture, &[block]) = (kind, p.body.blocks(region))
            && p.body.terminator(block).is_none()
        {
            let mut end = Op::new(OpKind::OmpTerminator, &[]);
            end.location = Location::at(start);
            let end = p.body.new_op(end, &[]);
            p.body.ops_mut(block).push(end);
        }
    }
    p.optional_attrs(&mut parsed.op.attrs)
}
