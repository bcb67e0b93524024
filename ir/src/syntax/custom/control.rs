//! Loops, conditionals and switches.

use crate::code::op::{case_tag, compared_count};
use crate::syntax::cursor::{PARENS, SQUARE};
use crate::syntax::parse_op::{Binding, Parsed};
use crate::syntax::parse_type::TypeList;
use crate::syntax::print::write_to;
use crate::syntax::{Custom, Parser, Printer};
use crate::{Attr, Location, Op, OpKind, Region, Result, Type, Value};

/// A region whose `fir.result` may be left out when it yields nothing.
fn parse_yielding<'t>(p: &mut Parser<'t>, arguments: &[(Binding<'t>, Type)]) -> Result<Region> {
    let (start, region) = (p.position(), p.region(arguments)?);
    if p.body.blocks(region).is_empty() {
        let block = p.body.new_block(&[]);
        p.body.blocks_mut(region).push(block);
    }
    if let &[block] = p.body.blocks(region)
        && p.body.terminator(block).is_none()
    {
        let mut end = Op::new(OpKind::Result, &[]);
        end.location = Location::at(start);
        let end = p.body.new_op(end, &[]);
        p.body.ops_mut(block).push(end);
    }
    Ok(region)
}

pub(super) fn entry_arguments<'m>(p: &Printer<'m>, op: &Op) -> &'m [Value] {
    p.body.blocks(op.regions[0]).first().map_or(&[], |&entry| p.body.arguments(entry))
}

/// `%name = %value`
pub(super) fn parse_assignment<'t>(p: &mut Parser<'t>) -> Result<(Binding<'t>, Value)> {
    let name = p.binding()?;
    p.expect("=")?;
    Ok((name, p.value()?))
}

/// `%i = %lower to %upper step %step`
fn parse_bounds<'t>(p: &mut Parser<'t>) -> Result<(Binding<'t>, [Value; 3])> {
    let (index, lower) = parse_assignment(p)?;
    let mut after = |keyword| p.expect(keyword).and(p.value());
    Ok((index, [lower, after("to")?, after("step")?]))
}

fn print_bounds(p: &mut Printer, op: &Op) {
    p.values(&entry_arguments(p, op)[..1]).text(" = ").value(op.operands[0]);
    p.text(" to ").value(op.operands[1]).text(" step ").value(op.operands[2]);
}

/// `iter_args(%a = %b)`, if it is there.
fn parse_carried<'t>(p: &mut Parser<'t>) -> Result<(Vec<Binding<'t>>, Vec<Value>)> {
    Ok(if p.eat("iter_args") {
        p.list(PARENS, parse_assignment)?.into_iter().unzip()
    } else {
        Default::default()
    })
}

/// From the results to the end. `names` and `types` are the region's arguments, the index first.
fn parse_loop_body<'t>(
    p: &mut Parser<'t>,
    parsed: &mut Parsed,
    names: Vec<Binding<'t>>,
) -> Result<()> {
    let mut types = parsed.results.clone();
    if types.len() == names.len() {
        parsed.op.attrs.set("finalValue", Attr::UNIT);
    } else if types.len() + 1 == names.len() {
        types.insert(0, Type::INDEX);
    } else {
        return Err(
            p.error_at(parsed.start, "this loop needs one result for each value it carries")
        );
    }
    p.keyword_attrs(&mut parsed.op.attrs)?;
    parsed.op.regions.push(parse_yielding(p, &names.into_iter().zip(types).collect::<Vec<_>>())?);
    Ok(())
}

/// From `iter_args` to the end.
fn print_loop_body(p: &mut Printer, op: &Op, results: &[Value]) {
    let (initial, arguments) = (op.group(4), entry_arguments(p, op));
    if !initial.is_empty() {
        let names = &arguments[arguments.len().saturating_sub(initial.len())..];
        p.text(" iter_args(");
        p.separated(names.iter().zip(initial), |p, (&name, &value)| {
            _ = p.value(name).text(" = ").value(value)
        });
        p.text(")");
    }
    if op.kind == OpKind::DoLoop && initial.is_empty() && !results.is_empty() {
        p.text(" -> index");
    } else if !results.is_empty() {
        p.text(" -> (").types_of(results).text(")");
    }
    p.keyword_attrs(&op.attrs, &["finalValue", "unordered", "reduceAttrs"])
        .region(op.regions[0], false);
}

/// `%i = %a to %b step %c unordered reduce(#op -> %x : T) iter_args(%d = %e) -> (index, T) {...}`
pub const DO_LOOP: Custom = Custom {
    parse: |p, parsed| {
        let (index, [lower, upper, step]) = parse_bounds(p)?;
        if p.eat("unordered") {
            parsed.op.attrs.set("unordered", Attr::UNIT);
        }
        let mut reduced = Vec::new();
        if p.eat("reduce") {
            let reduction = |p: &mut Parser| Ok((p.attr()?, p.expect("->").and(p.typed_value())?));
            let (operators, variables): (Vec<_>, _) =
                p.list(PARENS, reduction)?.into_iter().unzip();
            parsed.op.attrs.set("reduceAttrs", Attr::array(operators));
            reduced = variables;
        }
        let (names, initial) = parse_carried(p)?;
        parsed.op.set_groups(&[&[lower][..], &[upper], &[step], &reduced, &initial]);
        parsed.results = if p.eat("->") { p.result_list()? } else { TypeList::new() };
        parse_loop_body(p, parsed, [vec![index], names].concat())
    },
    print: |p, op| {
        print_bounds(p.text(" "), op);
        p.text(if op.attrs.has("unordered") { " unordered" } else { "" });
        if !op.group(3).is_empty() {
            let reductions = op.attrs.array("reduceAttrs").iter().zip(op.group(3));
            p.text(" reduce(").separated(reductions, |p, (&operator, &variable)| {
                p.attr(operator).text(" -> ").typed_values(&[variable]);
            });
            p.text(")");
        }
        print_loop_body(p, op, &op.results);
    },
};

/// `(%i = %a to %b step %c) and (%go = %d) iter_args(%e = %f) -> (T) {...}`. The results are listed
/// whole when they include the index, and otherwise without the leading `i1`.
pub const ITERATE_WHILE: Custom = Custom {
    parse: |p, parsed| {
        let (index, [lower, upper, step]) = p.within(PARENS, parse_bounds)?;
        p.expect("and")?;
        let (go_on, condition) = p.within(PARENS, parse_assignment)?;
        let (names, initial) = parse_carried(p)?;
        parsed.op.set_groups(&[&[lower][..], &[upper], &[step], &[condition], &initial]);
        parsed.results = if p.eat("->") { p.result_list()? } else { TypeList::new() };
        if parsed.results.len() == initial.len() {
            parsed.results.insert(0, Type::I1);
        }
        parse_loop_body(p, parsed, [vec![index, go_on], names].concat())
    },
    print: |p, op| {
        print_bounds(p.text(" ("), op);
        let go_on = entry_arguments(p, op)[1];
        p.text(") and (").value(go_on).text(" = ").value(op.operands[3]).text(")");
        print_loop_body(p, op, &op.results[usize::from(!op.attrs.has("finalValue"))..]);
    },
};

/// `%condition weights([1, 9]) -> (T) {...} else {...}`
pub const IF: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.operands.push(p.value()?);
        if p.eat("weights") {
            let weights = p.within(PARENS, |p| p.list(SQUARE, Parser::signed))?;
            op.attrs.set("region_weights", Attr::int_array(Type::I32, weights));
        }
        parsed.results = if p.eat("->") { p.result_list()? } else { TypeList::new() };
        op.regions.push(parse_yielding(p, &[])?);
        op.regions.push(if p.eat("else") { parse_yielding(p, &[])? } else { p.body.new_region() });
        p.optional_attrs(&mut op.attrs)
    },
    print: |p, op| {
        p.text(" ").values(&op.operands);
        if let Some(weights) = op.attrs.get("region_weights").and_then(Attr::as_ints) {
            write_to!(p, " weights({weights:?})");
        }
        if !op.results.is_empty() {
            p.text(" -> (").types_of(&op.results).text(")");
        }
        p.region(op.regions[0], false);
        if !p.body.blocks(op.regions[1]).is_empty() {
            p.text(" else").region(op.regions[1], false);
        }
        p.attrs(&op.attrs, &["region_weights"]);
    },
};

/// `%selector : T [tag, ^block, unit, ^default]`; in `select_case`, values follow each tag.
pub const SWITCH: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.operands.push(p.typed_value()?);
        let tags = p.list(SQUARE, |p| {
            let tag = p.attr()?;
            p.expect(",")?;
            for _ in 0..compared_count(case_tag(tag).flatten()) {
                op.operands.push(p.value()?);
                p.expect(",")?;
            }
            op.successors.push(p.successor()?);
            Ok(tag)
        })?;
        op.attrs.set("case_tags", Attr::array(tags));
        p.optional_attrs(&mut op.attrs)
    },
    print: |p, op| {
        let mut compared = op.operands.iter().skip(1);
        p.text(" ").typed_values(op.group(0)).text(" [");
        p.separated(op.attrs.array("case_tags").iter().zip(&op.successors), |p, (&tag, edge)| {
            match tag.as_int() {
                Some(value) => write_to!(p, "{value}, "),
                None => _ = p.attr(tag).text(", "),
            }
            for &value in compared.by_ref().take(compared_count(case_tag(tag).flatten())) {
                p.value(value).text(", ");
            }
            p.successor(edge);
        });
        p.text("]").attrs(&op.attrs, &["case_tags"]);
    },
};

/// `local(@recipe %outer -> %inner : T)` or `reduce(byref @recipe #op %outer -> %inner : T)`
fn parse_locality<'t>(
    p: &mut Parser<'t>,
    parsed: &mut Parsed,
    keyword: &str,
    arguments: &mut Vec<(Binding<'t>, Type)>,
) -> Result<Vec<Value>> {
    let (mut symbols, mut by_reference, mut operators, mut variables) =
        (vec![], vec![], vec![], vec![]);
    if !p.eat(keyword) {
        return Ok(variables);
    }
    p.expect("(")?;
    let names = p.separated(|p| {
        by_reference.push(p.eat("byref").into());
        symbols.push(p.attr()?);
        if keyword == "reduce" {
            operators.push(p.attr()?);
        }
        variables.push(p.value()?);
        p.expect("->").and(p.binding())
    })?;
    let types = p.expect(":").and(p.separated(Parser::ty))?;
    p.expect(")")?;
    p.state_types(&variables, &types, parsed.start)?;
    arguments.extend(names.into_iter().zip(types));
    parsed.op.attrs.set(&*format!("{keyword}_syms"), Attr::array(symbols));
    if keyword == "reduce" {
        parsed.op.attrs.set("reduce_attrs", Attr::array(operators));
        parsed.op.attrs.set("reduce_byref", Attr::int_array(Type::I1, by_reference));
    }
    Ok(variables)
}

fn print_locality(p: &mut Printer, op: &Op, keyword: &str, variables: &[Value], names: &[Value]) {
    if variables.is_empty() {
        return;
    }
    let by_reference =
        op.attrs.get(&format!("{keyword}_byref")).and_then(Attr::as_ints).unwrap_or_default();
    let symbols = op.attrs.array(&format!("{keyword}_syms"));
    p.text(" ").text(keyword).text("(");
    p.separated(
        symbols.iter().zip(variables).zip(names).enumerate(),
        |p, (at, ((&symbol, &variable), &name))| {
            p.text(if by_reference.get(at) == Some(&1) { "byref " } else { "" })
                .attr(symbol)
                .text(" ");
            if let Some(&operator) = op.attrs.array(&format!("{keyword}_attrs")).get(at) {
                p.attr(operator).text(" ");
            }
            p.value(variable).text(" -> ").value(name);
        },
    );
    p.text(" : ").types_of(variables).text(")");
}

/// `(%i, %j) = (%a, %b) to (%c, %d) step (%e, %f) local(...) reduce(...) {...}`
pub const CONCURRENT_LOOP: Custom = Custom {
    parse: |p, parsed| {
        let mut arguments = p.list(PARENS, |p| Ok((p.binding()?, Type::INDEX)))?;
        let mut after = |token| p.expect(token).and(p.list(PARENS, Parser::value));
        let (lower, upper, step) = (after("=")?, after("to")?, after("step")?);
        let locals = parse_locality(p, parsed, "local", &mut arguments)?;
        let reductions = parse_locality(p, parsed, "reduce", &mut arguments)?;
        parsed.op.set_groups(&[lower, upper, step, locals, reductions]);
        parsed.op.regions.push(p.region(&arguments)?);
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        let mut names = entry_arguments(p, op);
        let mut take = |group| names.split_off(..op.group(group).len()).unwrap_or_default();
        p.text(" (")
            .values(take(0))
            .text(") = (")
            .values(op.group(0))
            .text(") to (")
            .values(op.group(1));
        p.text(") step (").values(op.group(2)).text(")");
        print_locality(p, op, "local", op.group(3), take(3));
        print_locality(p, op, "reduce", op.group(4), take(4));
        p.region(op.regions[0], false);
        p.attrs(&op.attrs, &["local_syms", "reduce_syms", "reduce_attrs", "reduce_byref"]);
    },
};
