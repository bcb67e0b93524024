//! Constants, allocations and addresses.

use crate::code::op::DYNAMIC_INDEX;
use crate::syntax::cursor::{BRACES, PARENS};
use crate::syntax::display::NameText;
use crate::syntax::parse_op::Values;
use crate::syntax::print::write_to;
use crate::syntax::{Custom, Parser, Printer};
use crate::{Attr, AttrKind, Dense, OpKind, PathStep, PointerKind, Result, Type, TypeKind, Value};

/// `1.0 : f32`
pub const CONSTANT: Custom = Custom {
    parse: |p, parsed| {
        p.optional_attrs(&mut parsed.op.attrs)?;
        let (start, value) = (p.position(), p.attr()?);
        let (&AttrKind::Int { ty, .. } | &AttrKind::Float { ty, .. }) = value.kind() else {
            return Err(p.error_at(start, "only integer and float constants are supported"));
        };
        parsed.op.attrs.set("value", value);
        parsed.results.push(ty);
        Ok(())
    },
    print: |p, op| {
        p.attrs(&op.attrs, &["value"]).text(" ").attr(op.attrs.get("value").unwrap_or(Attr::UNIT));
    },
};

/// `"text"(4) : !fir.char<1,4>`; wider kinds list their codes.
pub const STRING: Custom = Custom {
    parse: |p, parsed| {
        let value = p.attr()?;
        let attrs = &mut parsed.op.attrs;
        attrs.set(
            if matches!(value.kind(), AttrKind::String(_)) { "value" } else { "xlist" },
            value,
        );
        attrs.set("size", Attr::int(p.within(PARENS, Parser::signed)?.into(), Type::I64));
        p.expect(":")?;
        parsed.results.push(p.ty()?);
        Ok(())
    },
    print: |p, op| {
        p.text(" ").attr(op.attrs.get("value").or(op.attrs.get("xlist")).unwrap_or(Attr::UNIT));
        write_to!(p, "({}) : ", op.attrs.int("size").unwrap_or(0));
        p.types_of(&op.results);
    },
};

fn parse_lengths(p: &mut Parser) -> Result<Values> {
    if p.sees("(") { p.within(PARENS, Parser::typed_values) } else { Ok(Values::new()) }
}

fn print_lengths(p: &mut Printer, lengths: &[Value]) {
    if !lengths.is_empty() {
        p.text("(").typed_values(lengths).text(")");
    }
}

/// `!fir.array<?x!fir.char<1,?>>(%length : i32), %extent`
pub const ALLOCATION: Custom = Custom {
    parse: |p, parsed| {
        let ty = p.ty()?;
        let lengths = parse_lengths(p)?;
        let extents = if p.eat(",") { p.values()? } else { Values::new() };
        parsed.op.set_groups(&[lengths, extents]);
        parsed.op.attrs.set("in_type", Attr::of_type(ty));
        let is_heap = parsed.op.kind == OpKind::AllocMem;
        parsed.results.push(if is_heap {
            Type::pointer(PointerKind::Heap, ty)
        } else {
            ty.reference()
        });
        p.optional_attrs(&mut parsed.op.attrs)
    },
    print: |p, op| {
        print_lengths(p.text(" ").ty(op.attrs.ty("in_type").unwrap_or(Type::NONE)), op.group(0));
        for &extent in op.group(1) {
            p.text(", ").value(extent);
        }
        p.attrs(&op.attrs, &["in_type"]);
    },
};

/// `name, !fir.type<...>`
pub const FIELD: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.attrs.set("field_id", Attr::string(p.name()?.as_str()));
        p.expect(",")?;
        op.attrs.set("on_type", Attr::of_type(p.ty()?));
        op.operands = parse_lengths(p)?;
        parsed.results.push(Type::new(if op.kind == OpKind::FieldIndex {
            TypeKind::Field
        } else {
            TypeKind::Len
        }));
        Ok(())
    },
    print: |p, op| {
        write_to!(p, " {}, ", NameText(op.attrs.string("field_id").unwrap_or("").into()));
        print_lengths(p.ty(op.attrs.ty("on_type").unwrap_or(Type::NONE)), &op.operands);
    },
};

/// Follows the types along a `fir.coordinate_of`, to pair the names of fields with their numbers.
struct TypeWalk {
    ty: Type,
    subscripts: usize,
}

impl TypeWalk {
    fn field(&mut self, index: usize) {
        self.ty = self.ty.member(index).unwrap_or(Type::NONE);
    }

    fn operand(&mut self, constant: Option<i128>) {
        if self.ty.extents().is_empty() {
            return self.field(constant.map_or(usize::MAX, |index| index as usize));
        }
        self.subscripts += 1;
        if self.subscripts == self.ty.extents().len() {
            *self = Self { ty: self.ty.element(), subscripts: 0 };
        }
    }
}

/// `%base, %index, field : (...) -> T`
pub const COORDINATE: Custom = Custom {
    parse: |p, parsed| {
        parsed.op.operands.push(p.value()?);
        let mut steps = Vec::new();
        while p.eat(",") {
            if p.peek() == b'%' {
                parsed.op.operands.push(p.value()?);
                steps.push(None);
            } else {
                steps.push(Some((p.position(), p.name()?)));
            }
        }
        p.optional_attrs(&mut parsed.op.attrs)?;
        p.expect(":")?;
        let (inputs, results) = p.function_type()?;
        p.state_types(&parsed.op.operands, &inputs, parsed.start)?;
        parsed.results = results.into();
        if steps.iter().any(Option::is_some) {
            let mut walk = TypeWalk { ty: inputs[0].entity(), subscripts: 0 };
            let mut operands = parsed.op.operands.iter().skip(1);
            let mut indices = Vec::new();
            for step in steps {
                let Some((offset, name)) = step else {
                    walk.operand(operands.next().and_then(|&value| p.body.constant_int(value)));
                    indices.push(DYNAMIC_INDEX);
                    continue;
                };
                let index = walk.ty.record().and_then(|record| record.field_index(name.as_str()));
                let index = index.ok_or_else(|| {
                    p.error_at(offset, format!("`{}` has no field `{name}`", walk.ty))
                })?;
                walk.field(index);
                indices.push(index as i64);
            }
            parsed.op.attrs.set("field_indices", Attr::int_array(Type::I32, indices));
        }
        Ok(())
    },
    print: |p, op| {
        let mut walk = TypeWalk { ty: p.body.ty(op.operands[0]).entity(), subscripts: 0 };
        p.text(" ").value(op.operands[0]);
        for step in op.path() {
            match step {
                PathStep::Operand(value) => {
                    walk.operand(p.text(", ").value(value).body.constant_int(value))
                }
                PathStep::Field(index) => {
                    let field = walk.ty.record().and_then(|record| record.fields().get(index));
                    write_to!(p, ", {}", NameText(field.map_or("".into(), |field| field.0)));
                    walk.field(index);
                }
            }
        }
        p.attrs(&op.attrs, &["field_indices", "baseType"]).text(" : ").functional_type(op);
    },
};

/// `%array, %value from (0, 0) to (2, 1) : (...) -> T`
pub const RANGE: Custom = Custom {
    parse: |p, parsed| {
        parsed.op.operands = p.values()?;
        let mut corner = |keyword| p.expect(keyword).and(p.list(PARENS, Parser::signed));
        let (first, last) = (corner("from")?, corner("to")?);
        if first.len() != last.len() {
            return Err(p.error_at(parsed.start, "the ends of this range differ in rank"));
        }
        let ty = Type::new(TypeKind::Tensor {
            extents: vec![2 * first.len() as u64],
            element: Type::INDEX,
        });
        let data = first
            .iter()
            .zip(&last)
            .flat_map(|(a, b)| [a, b])
            .flat_map(|at| at.to_le_bytes())
            .collect();
        parsed.op.attrs.set("coor", Attr::new(AttrKind::Dense(Dense { ty, data })));
        p.optional_attrs(&mut parsed.op.attrs)?;
        p.functional_type(parsed)
    },
    print: |p, op| {
        let bounds = op.attrs.get("coor").and_then(Attr::as_ints).unwrap_or_default();
        p.text(" ").values(&op.operands);
        for (end, keyword) in [" from (", " to ("].into_iter().enumerate() {
            p.text(keyword)
                .separated(bounds.iter().skip(end).step_by(2), |p, at| write_to!(p, "{at}"))
                .text(")");
        }
        p.attrs(&op.attrs, &["coor"]).text(" : ").functional_type(op);
    },
};

/// Each flag of a prefetch, with the words for its absence and presence.
const PREFETCH_FLAGS: [(&str, [&str; 2]); 2] =
    [("rw", ["read", "write"]), ("cacheType", ["instruction", "data"])];

/// `%address {read, data, localityHint = 3 : i32} : T`
pub const PREFETCH: Custom = Custom {
    parse: |p, parsed| {
        let op = &mut parsed.op;
        op.operands.push(p.value()?);
        p.within(BRACES, |p| {
            for (name, words) in PREFETCH_FLAGS {
                if p.choice(&words)? == 1 {
                    op.attrs.set(name, Attr::UNIT);
                }
                p.expect(",")?;
            }
            p.expect("localityHint").and(p.expect("="))?;
            Ok(op.attrs.set("localityHint", p.attr()?))
        })?;
        p.expect(":")?;
        let ty = p.ty()?;
        p.state_types(&op.operands, &[ty], parsed.start)
    },
    print: |p, op| {
        p.text(" ").values(&op.operands).text(" {");
        for (name, words) in PREFETCH_FLAGS {
            p.text(words[usize::from(op.attrs.has(name))]).text(", ");
        }
        write_to!(p, "localityHint = {} : i32}} : ", op.attrs.int("localityHint").unwrap_or(3));
        p.types_of(&op.operands);
    },
};
