//! Calls and kernel launches.

use super::control::{entry_arguments, parse_assignment};
use crate::syntax::cursor::PARENS;
use crate::syntax::signature::split;
use crate::syntax::{Custom, Parser};
use crate::{Attr, Type};

/// The keyword, the attribute and its dialect name.
const CALL_FLAGS: [(&str, &str, &str); 2] = [
    ("proc_attrs", "procedure_attrs", "fir.proc_attrs"),
    ("fastmath", "fastmath", "arith.fastmath"),
];

/// `@f(%a) proc_attrs<bind_c> fastmath<contract> : (i8 {llvm.signext}) -> f32`, or `%f(%a) ...`
pub const CALL: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        if p.peek() == b'@' {
            op.attrs.set("callee", p.attr()?);
        } else {
            op.operands.push(p.value()?);
        }
        let arguments = p.within(PARENS, Parser::values)?;
        for (keyword, name, dialect) in CALL_FLAGS {
            if p.eat(keyword) {
                op.attrs.set(name, Attr::dialect(dialect, &p.attr_body()?));
            }
        }
        p.optional_attrs(&mut op.attrs)?;
        p.expect(":")?;
        let [(inputs, argument_attrs), (results, result_attrs)] =
            p.signature()?.map(|list| split(&list));
        p.state_types(&arguments, &inputs, parsed.start)?;
        if !op.operands.is_empty() {
            p.state_types(&op.operands, &[Type::function(inputs, results.clone())], parsed.start)?;
        }
        op.operands.extend(arguments);
        // Lists given in the dictionary are left for the verifier to judge.
        if !op.attrs.has("arg_attrs") {
            op.set_argument_attrs(argument_attrs);
        }
        if !op.attrs.has("res_attrs") {
            op.set_result_attrs(result_attrs);
        }
        parsed.results = results.into();
        Ok(())
    },
    print: |p, op| {
        match op.attrs.get("callee") {
            Some(callee) => p.text(" ").attr(callee),
            None => p.text(" ").values(op.operands.get(..1).unwrap_or_default()),
        };
        p.text("(").values(op.call_arguments()).text(")");
        for (keyword, name, _) in CALL_FLAGS {
            if let Some(body) = op.attrs.get(name).and_then(Attr::body) {
                p.text(" ").text(keyword).text("<").text(body).text(">");
            }
        }
        p.attrs(&op.attrs, &["callee", "procedure_attrs", "fastmath", "arg_attrs", "res_attrs"]);
        p.text(" : ").call_signature(op);
    },
};

/// `@module::@kernel blocks in (...) threads in (...) dynamic_shared_memory_size %n args(%a : T)`
pub const LAUNCH: Custom = Custom {
    parse: |p, parsed| {
        parsed.op.attrs.set("kernel", p.attr()?);
        let mut sizes =
            |keyword| p.expect(keyword).and(p.expect("in")).and(p.within(PARENS, Parser::values));
        let (grid, block) = (sizes("blocks")?, sizes("threads")?);
        if p.eat(":") {
            let ty = p.ty()?;
            grid.iter()
                .chain(&block)
                .try_for_each(|&size| p.state_types(&[size], &[ty], parsed.start))?;
        }
        let shared =
            if p.eat("dynamic_shared_memory_size") { vec![p.value()?] } else { Vec::new() };
        let arguments =
            if p.eat("args") { p.list(PARENS, Parser::typed_value)? } else { Vec::new() };
        parsed.op.set_groups(&[&grid[..], &block, &shared, &arguments]);
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        p.text(" ").attr(op.attrs.get("kernel").unwrap_or(Attr::UNIT));
        p.text(" blocks in (")
            .values(op.group(0))
            .text(") threads in (")
            .values(op.group(1))
            .text(")");
        if let Some(size) = op.optional(0).filter(|&size| p.body.ty(size) != Type::INDEX) {
            p.text(" : ").types_of(&[size]);
        }
        if let Some(size) = op.optional(2) {
            p.text(" dynamic_shared_memory_size ").value(size);
        }
        if let arguments @ [_, ..] = op.call_arguments() {
            p.text(" args(")
                .separated(arguments, |p, &value| _ = p.typed_values(&[value]))
                .text(")");
        }
        p.attrs(&op.attrs, &["kernel"]);
    },
};

/// `blocks(%x, %y, %z) in (%nx = %a, ...) threads(...) in (...) dynamic_shared_memory_size %n {...}`
pub const LAUNCH_REGION: Custom = Custom {
    parse: |p, parsed| {
        let (mut positions, mut sizes, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for keyword in ["blocks", "threads"] {
            positions.extend(p.expect(keyword).and(p.list(PARENS, Parser::binding))?);
            let assignments = p.expect("in").and(p.list(PARENS, parse_assignment))?;
            let (names, values): (Vec<_>, Vec<_>) = assignments.into_iter().unzip();
            sizes.extend(names);
            groups.push(values);
        }
        if p.eat("dynamic_shared_memory_size") {
            groups.push(vec![p.value()?]);
        }
        parsed.op.set_groups(&groups);
        let names = positions.into_iter().chain(sizes);
        let arguments: Vec<_> = names.map(|name| (name, Type::INDEX)).collect();
        parsed.op.regions.push(p.region(&arguments)?);
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        let triples: Vec<_> = entry_arguments(p, op).chunks(3).collect();
        for (at, keyword) in [" blocks(", " threads("].into_iter().enumerate() {
            p.text(keyword).values(triples[at]).text(") in (");
            p.separated(triples[at + 2].iter().zip(op.group(at)), |p, (&name, &size)| {
                p.value(name).text(" = ").value(size);
            });
            p.text(")");
        }
        if let Some(size) = op.optional(2) {
            p.text(" dynamic_shared_memory_size ").value(size);
        }
        p.region(op.regions[0], false).attrs(&op.attrs, &[]);
    },
};
