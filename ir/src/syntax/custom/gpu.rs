//! CUDA Fortran's transfers and launches, and atomic updates.

use crate::code::op::{ATOMIC_OPERATIONS, ATOMIC_ORDERINGS};
use crate::syntax::cursor::PARENS;
use crate::syntax::{Custom, Parser};
use crate::{Attr, Type};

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
