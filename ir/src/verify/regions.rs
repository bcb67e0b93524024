//! Operations against their signatures, blocks against their terminators, and dominance.

use super::{Symbols, TypeCheck, attributes};
use crate::code::ops::{Arity, Class};
use crate::syntax::Syntax;
use crate::{Block, Body, Diagnostic, Effects, Flow, Location, Op, OpKind, Region, Result, Value};

pub(super) struct RegionCheck<'a> {
    body: &'a Body,
    symbols: &'a Symbols<'a>,
    types: &'a mut TypeCheck,
    /// The errors that the check has been able to continue from.
    errors: &'a mut Vec<Diagnostic>,
    /// Of the function or global.
    location: Location,
    /// For each value whose definition has been passed: its block, and how deep that one's region is.
    homes: Vec<Option<(Block, usize)>>,
    /// The regions that we are in, outermost first: the block, and dominance if there are several.
    open: Vec<(Block, Option<Flow>)>,
}

impl<'a> RegionCheck<'a> {
    pub fn new(
        body: &'a Body,
        symbols: &'a Symbols,
        types: &'a mut TypeCheck,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let homes = vec![None; body.value_count()];
        Self {
            body,
            symbols,
            types,
            errors,
            location: Location::default(),
            homes,
            open: Vec::new(),
        }
    }

    pub fn root(&mut self, location: Location) -> Result<()> {
        self.location = location;
        self.region(Body::ROOT, None)
    }

    fn value_types(&mut self, values: &[Value]) -> Result<(), String> {
        values.iter().try_for_each(|&value| self.types.ty(self.body.ty(value)))
    }

    fn region(&mut self, region: Region, parent: Option<&Op>) -> Result<()> {
        let body = self.body;
        let blocks = body.blocks(region);
        let Some(&entry) = blocks.first() else { return Ok(()) };
        let needs_terminator = !parent.is_some_and(|op| {
            matches!(op.kind, OpKind::TypeInfo | OpKind::DoConcurrentLoop) || op.kind.wraps_loop()
        });
        let members: rustc_hash::FxHashSet<_> = blocks[1..].iter().copied().collect();
        for &block in blocks {
            let first = body.ops(block).first().map(|&op| &body[op]).or(parent);
            let near = first.map_or(self.location, |op| op.location);
            self.value_types(body.arguments(block)).map_err(|problem| near.error(problem))?;
            self.structure(block, needs_terminator, parent, &members)?;
        }
        let flow = (blocks.len() > 1).then(|| Flow::new(body, region));
        let mut order = flow.as_ref().map_or(vec![entry], |flow| flow.order().to_vec());
        let reachable = order.len();
        order.extend(
            blocks
                .iter()
                .filter(|&&block| flow.as_ref().is_some_and(|flow| !flow.is_reachable(block))),
        );
        let depth = self.open.len();
        self.open.push((entry, flow));
        for (at, &block) in order.iter().enumerate() {
            if at == reachable {
                // Dead blocks have no order among themselves.
                for &dead in &order[reachable..] {
                    let results = body.ops(dead).iter().flat_map(|&op| &body[op].results);
                    results
                        .chain(body.arguments(dead))
                        .for_each(|v| self.homes[v.index()] = Some((dead, depth)));
                }
            }
            self.open[depth].0 = block;
            body.arguments(block)
                .iter()
                .for_each(|value| self.homes[value.index()] = Some((block, depth)));
            for op in body.ops(block).iter().map(|&op| &body[op]) {
                self.op(op)?;
                op.results
                    .iter()
                    .for_each(|value| self.homes[value.index()] = Some((block, depth)));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn structure(
        &self,
        block: Block,
        needs_terminator: bool,
        parent: Option<&Op>,
        targets: &rustc_hash::FxHashSet<Block>,
    ) -> Result<()> {
        let body = self.body;
        let ops = body.ops(block);
        for (at, op) in ops.iter().map(|&op| &body[op]).enumerate() {
            let fail =
                |problem: &str| Err(op.location.error(format!("`{}` {problem}", op.kind.name())));
            if op.kind.effects() == Effects::Symbol {
                return fail("must stand directly in a module");
            }
            if op.kind.is_terminator() && at + 1 < ops.len() {
                return fail("must be the last operation of its block");
            }
            if op.kind == OpKind::DoConcurrentLoop
                && parent.is_none_or(|op| op.kind != OpKind::DoConcurrent)
            {
                return fail("must stand in a `fir.do_concurrent`");
            }
            if op.kind == OpKind::OmpLoopNest && parent.is_none_or(|op| !op.kind.wraps_loop()) {
                return fail("must stand in a loop's directive");
            }
            if op.kind == OpKind::OmpSection
                && parent.is_none_or(|op| op.kind != OpKind::OmpSections)
            {
                return fail("must stand in an `omp.sections`");
            }
            if op.kind.is_terminator()
                && parent.is_some_and(|op| op.kind == OpKind::DoConcurrentLoop)
            {
                return fail("cannot leave a `fir.do_concurrent.loop`");
            }
            for edge in &op.successors {
                if !targets.contains(&edge.block) {
                    return fail("cannot branch to an entry block or out of its region");
                }
                if body.types(&edge.arguments) != body.types(body.arguments(edge.block)) {
                    return fail("does not pass the values that its target takes");
                }
            }
        }
        if needs_terminator && body.terminator(block).is_none() {
            let near = ops.last().map(|&op| &body[op]).or(parent).map(|op| op.location);
            return Err(near.unwrap_or(self.location).error("a block must end in a terminator"));
        }
        Ok(())
    }

    fn is_visible(&self, value: Value) -> bool {
        self.homes[value.index()].is_some_and(|(home, depth)| match self.open.get(depth) {
            Some((current, _)) if *current == home => true,
            Some((current, Some(flow))) => flow.dominates(home, *current),
            _ => false,
        })
    }

    pub fn op(&mut self, op: &Op) -> Result<()> {
        let located =
            |problem| op.location.error(format!("invalid `{}`: {problem}", op.kind.name()));
        if !op.uses().all(|value| self.is_visible(value)) {
            return Err(located(
                "it uses a value that is not defined on every path to it".to_owned(),
            ));
        }
        self.value_types(&op.results)
            .and_then(|()| self.types.attrs(&op.attrs))
            .map_err(located)?;
        self.errors.extend(attributes::check(&op.attrs).map_err(located).err());
        self.signature(op).map_err(located)?;
        for &region in &op.regions {
            crate::recurse(|| self.region(region, Some(op)))?;
        }
        self.errors.extend(self.meaning(op).map_err(located).err());
        Ok(())
    }

    /// For an operation that fits its signature.
    fn meaning(&self, op: &Op) -> Result<(), String> {
        if let Syntax::Format(format) = Syntax::of(op.kind) {
            format.check(op)?;
        }
        op.kind.spec().check.map_or(Ok(()), |check| check(self.body, op))?;
        if let Some(name) = (op.kind.declared().faulty_attribute)(&op.attrs) {
            return Err(match op.attrs.get(name) {
                Some(value) => format!("its attribute `{name}` cannot be `{value}`"),
                None => format!("it needs the attribute `{name}`"),
            });
        }
        self.symbols.check_references(self.body, op)
    }

    fn signature(&self, op: &Op) -> Result<(), String> {
        let spec = op.kind.spec();
        let mut grouped = 0;
        for (at, &declared) in spec.operands.iter().enumerate() {
            self.group("operand", op.group(at), declared)?;
            grouped += op.group(at).len();
            // A longer group has been cut to this size, and its rest given to the next.
            if op.group(at).len() == u16::MAX.into() && at + 1 < spec.operands.len() {
                return Err(format!("it has a group of {} operands or more", u16::MAX));
            }
        }
        match spec.results[..] {
            [declared] => self.group("result", &op.results, declared)?,
            ref all if all.len() != op.results.len() => {
                return Err("it has the wrong number of results".into());
            }
            ref all => all
                .iter()
                .zip(op.results.chunks(1))
                .try_for_each(|(&d, one)| self.group("result", one, d))?,
        }
        let wrong = [
            ("operands", grouped != op.operands.len()),
            ("regions", op.regions.len() != spec.regions),
            ("successors", spec.successors.is_some_and(|count| count != op.successors.len())),
        ];
        wrong
            .iter()
            .find(|count| count.1)
            .map_or(Ok(()), |(what, _)| Err(format!("it has the wrong number of {what}")))
    }

    fn group(
        &self,
        what: &str,
        values: &[Value],
        (arity, class): (Arity, Class),
    ) -> Result<(), String> {
        if arity == Arity::One && values.len() != 1 || arity == Arity::Optional && values.len() > 1
        {
            return Err(format!("it has the wrong number of {what}s"));
        }
        match values.iter().map(|&value| self.body.ty(value)).find(|&ty| !(class.admits)(ty)) {
            Some(ty) => Err(format!(
                "its {what} of type `{ty}` should be: {}",
                class.name.replace('_', " ")
            )),
            None => Ok(()),
        }
    }
}
