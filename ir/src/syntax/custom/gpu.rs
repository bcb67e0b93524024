//! CUDA Fortran's transfers, launches and kernel loops, and atomic updates.

use super::control::entry_arguments;
use crate::code::op::{ATOMIC_OPERATIONS, ATOMIC_ORDERINGS};
use crate::syntax::cursor::{PARENS, SQUARE};
use crate::syntax::{Custom, Parser};
use crate::{Attr, Result, Type, Value, key, view};

/// `%from to %to, %shape : !fir.shape<1> {...} : T, U`
pub const TRANSFER: Custom = Custom {
    parse: |p, parsed| {
        let ends = [p.value()?, p.expect("to").and_then(|()| p.value())?];
        let shape = if p.eat(",") { vec![p.typed_value()?] } else { Vec::new() };
        parsed.op.set_groups(&[&ends[..1], &ends[1..], &shape]);
        p.optional_attrs(&mut parsed.op.attrs)?;
        p.expect(":")?;
        let types = p.separated(Parser::ty)?;
        p.state_types(&ends, &types, parsed.start)
    },
    print: |p, op| {
        p.text(" ").values(op.group(0)).text(" to ").values(op.group(1));
        if let shape @ [_] = op.group(2) {
            p.text(", ").typed_values(shape);
        }
        p.attrs(&op.attrs, &[]).text(" : ").types_of(op.group(0)).text(", ").types_of(op.group(1));
    },
};

/// `@kernel<<<%x, %y, %z, %x, %y, %z, %bytes, %stream : T>>>(%a) : (i32)`
pub const CUDA_LAUNCH: Custom = Custom {
    parse: |p, parsed| {
        parsed.op.attrs.set("callee", p.attr()?);
        p.expect("<<<")?;
        let sizes = p.values()?;
        if !(6..=8).contains(&sizes.len()) {
            return Err(p.error_at(parsed.start, "a grid and a block have three sizes"));
        }
        let (shared, stream) = sizes[6..].split_at(usize::from(sizes.len() > 6));
        if !stream.is_empty() {
            let ty = p.expect(":").and_then(|()| p.ty())?;
            p.state_types(stream, &[ty], parsed.start)?;
        }
        p.expect(">>>")?;
        let arguments = p.within(PARENS, Parser::values)?;
        let types = if p.eat(":") { p.list(PARENS, Parser::ty)? } else { Vec::new() };
        p.state_types(&arguments, &types, parsed.start)?;
        parsed.op.set_groups(&[&sizes[..3], &sizes[3..6], shared, stream, &arguments]);
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        let (sizes, arguments) =
            op.operands.split_at(op.operands.len() - op.call_arguments().len());
        p.text(" ").attr(op.attrs.get("callee").unwrap_or(Attr::UNIT)).text("<<<").values(sizes);
        if let stream @ [_] = op.group(3) {
            p.text(" : ").types_of(stream);
        }
        p.text(">>>(").values(arguments).text(")");
        if !arguments.is_empty() {
            p.text(" : (").types_of(arguments).text(")");
        }
        p.attrs(&op.attrs, &["callee"]);
    },
};

/// `fadd %address, %value syncscope("block") seq_cst : !llvm.ptr, f32`
pub const ATOMIC: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.attrs.set("bin_op", Attr::int(p.choice(&ATOMIC_OPERATIONS)? as i128, Type::I64));
        op.operands = p.values()?;
        if p.eat("syncscope") {
            op.attrs.set("syncscope", p.within(PARENS, Parser::attr)?);
        }
        let (_, ordering) = ATOMIC_ORDERINGS[p.choice(&ATOMIC_ORDERINGS.map(|known| known.0))?];
        op.attrs.set("ordering", Attr::int(ordering, Type::I64));
        p.optional_attrs(&mut op.attrs)?;
        p.expect(":")?;
        let types = p.separated(Parser::ty)?;
        parsed.results.extend(types.last().copied());
        p.state_types(&op.operands, &types, parsed.start)
    },
    print: |p, op| {
        p.text(" ").text(op.atomic_operation().unwrap_or("")).text(" ").values(&op.operands);
        if let Some(scope) = op.attrs.get("syncscope") {
            p.text(" syncscope(").attr(scope).text(")");
        }
        p.text(" ").text(op.atomic_ordering().unwrap_or(""));
        p.attrs(&op.attrs, &["bin_op", "ordering", "syncscope"]).text(" : ").types_of(&op.operands);
    },
};

const EXCHANGE_ORDERINGS: [&str; 2] = ["success_ordering", "failure_ordering"];

/// `%address, %expected, %new acq_rel monotonic : !llvm.ptr, i32`
pub const EXCHANGE: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.operands = p.values()?;
        for name in EXCHANGE_ORDERINGS {
            let (_, number) = ATOMIC_ORDERINGS[p.choice(&ATOMIC_ORDERINGS.map(|known| known.0))?];
            op.attrs.set(name, Attr::int(number, Type::I64));
        }
        p.optional_attrs(&mut op.attrs)?;
        let address = p.expect(":").and_then(|()| p.ty())?;
        let value = p.expect(",").and_then(|()| p.ty())?;
        parsed.results.push(Type::tuple(vec![value, Type::I1]));
        p.state_types(&op.operands, &[address, value, value], parsed.start)
    },
    print: |p, op| {
        p.text(" ").values(&op.operands);
        for name in EXCHANGE_ORDERINGS {
            let known = ATOMIC_ORDERINGS.iter().find(|it| Some(it.1) == op.attrs.int(name));
            p.text(" ").text(known.map_or("seq_cst", |it| it.0));
        }
        p.attrs(&op.attrs, &EXCHANGE_ORDERINGS).text(" : ").types_of(&op.operands[..2]);
    },
};

/// `%pair[1] : !llvm.struct<(i32, i1)>`. No other operation takes such a struct, which is a tuple to us.
pub const EXCHANGE_PART: Custom = Custom {
    parse: |p, parsed| {
        let pair = p.value()?;
        let at = p.within(SQUARE, |p| p.choice(&["0", "1"]))?;
        parsed.op.set_groups(&[[pair]]);
        parsed.op.attrs.write(key::POSITION, vec![at as i64]);
        p.optional_attrs(&mut parsed.op.attrs)?;
        [":", "!llvm.struct", "<", "("].into_iter().try_for_each(|token| p.expect(token))?;
        let members = [p.ty()?, Type::I1];
        [",", "i1", ")", ">"].into_iter().try_for_each(|token| p.expect(token))?;
        parsed.results.push(members[at]);
        p.state_types(&[pair], &[Type::tuple(members.into())], parsed.start)
    },
    print: |p, op| {
        let view::ExchangePart { pair, position } = op.view();
        let value = p.body.ty(pair).member(0).unwrap_or(Type::NONE);
        p.text(" ").value(pair).text(&format!("{position:?}"));
        p.attrs(&op.attrs, &[key::POSITION.as_str()]);
        p.text(&format!(" : !llvm.struct<({value}, i1)>"));
    },
};

/// `*`, `%x` or `(%x, %y)`
fn parse_sizes(p: &mut Parser) -> Result<Vec<Value>> {
    match p.peek() {
        b'*' => p.expect("*").map(|()| Vec::new()),
        b'(' => p.list(PARENS, Parser::value),
        _ => Ok(vec![p.value()?]),
    }
}

/// `<<<*, (%x, %y), stream = %s : T>>> reduce(%r : T : [...]) (%i : index) = (%a : index) to (...) step (...) {...}`
pub const KERNEL_LOOP: Custom = Custom {
    parse: |p, parsed| {
        let grid = p.expect("<<<").and_then(|()| parse_sizes(p))?;
        let block = p.expect(",").and_then(|()| parse_sizes(p))?;
        let (mut stream, mut reduced) = (Vec::new(), Vec::new());
        if p.eat(",") {
            stream.push(p.expect("stream").and(p.expect("=")).and_then(|()| p.typed_value())?);
        }
        p.expect(">>>")?;
        if p.eat("reduce") {
            reduced = p.expect("(").and_then(|()| p.typed_values())?.to_vec();
            let operators = p.expect(":").and_then(|()| p.attr())?;
            parsed.op.attrs.set(key::REDUCTION_OPERATORS, operators);
            p.expect(")")?;
        }
        let indices =
            p.list(PARENS, |p| Ok((p.binding()?, p.expect(":").and_then(|()| p.ty())?)))?;
        let mut groups = vec![grid, block, stream];
        for token in ["=", "to", "step"] {
            p.expect(token)?;
            groups.push(p.within(PARENS, Parser::typed_values)?.to_vec());
        }
        groups.push(reduced);
        parsed.op.set_groups(&groups);
        parsed.op.regions.push(p.region(&indices)?);
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        let kernel: view::CufKernel = op.view();
        for (start, sizes) in [("<<<", kernel.grid), (", ", kernel.block)] {
            match sizes {
                [] => p.text(start).text("*"),
                [size] => p.text(start).value(*size),
                _ => p.text(start).text("(").values(sizes).text(")"),
            };
        }
        if let Some(stream) = kernel.stream {
            p.text(", stream = ").typed_values(&[stream]);
        }
        p.text(">>>");
        if !kernel.reduced.is_empty() {
            let operators = Attr::array(kernel.operators.iter().copied());
            p.text(" reduce(").typed_values(kernel.reduced).text(" : ").attr(operators).text(")");
        }
        let indices = entry_arguments(p, op);
        p.text(" (").separated(indices.iter(), |p, &index| _ = p.typed_values(&[index]));
        for (word, bounds) in [("=", kernel.firsts), ("to", kernel.lasts), ("step", kernel.steps)] {
            p.text(") ").text(word).text(" (").typed_values(bounds);
        }
        p.text(")").region(kernel.body, false);
        p.attrs(&op.attrs, &[key::REDUCTION_OPERATORS.as_str()]);
    },
};
