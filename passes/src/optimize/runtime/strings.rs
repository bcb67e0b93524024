//! `strings`: `trim`, `adjustl`, `adjustr`, `repeat`, `index`, `scan` and `verify` on scalars of the
//! default kind.

use firabi_ir::{AttrKind, Body, Module, Name, OpKind, Result, Type, TypeKind, key, view};
use rustc_hash::FxHashMap;

use super::{Call, Replaced, replace_calls};
use crate::analysis::origin::origin;
use crate::build::{Array, Code, Term};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[
    Entry::Trim,
    Entry::Adjustl,
    Entry::Adjustr,
    Entry::Repeat,
    Entry::Index1,
    Entry::Scan1,
    Entry::Verify1,
];

/// The text of each constant string.
type Literals = FxHashMap<Name, &'static [u8]>;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(
        module,
        context,
        ENTRIES,
        |module, _| literals(module),
        |call, literals| match call.entry {
            Entry::Index1 => index(call),
            Entry::Scan1 | Entry::Verify1 => search_for_set(call, literals),
            _ => new_string(call),
        },
    )
}

fn literals(module: &Module) -> Literals {
    let constants = module.globals().filter(|global| global.attrs.holds(key::CONSTANT));
    constants.filter_map(|it| Some((it.name, literal(&it.body)?))).collect()
}

fn literal(global: &Body) -> Option<&'static [u8]> {
    let view::HasValue { value } = global.terminator(global.entry()?)?.try_view()?;
    match (global.made_by::<view::StringLit>(value)?.text?.kind(), global.ty(value).kind()) {
        (AttrKind::String(text), TypeKind::Char { kind: 1, .. }) => Some(text),
        _ => None,
    }
}

fn new_string<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let is_text =
        |it: &Array| it.rank() == 0 && matches!(it.element.kind(), TypeKind::Char { kind: 1, .. });
    let (variable, _) = call.variable(Parameter::To).filter(|(_, result)| is_text(result))?;
    let (c, source) = (call.c, call.array(Parameter::From).filter(is_text)?);
    let (text, length) = (source.base, source.size);
    let allocate = |size| {
        let result = Array { size, ..source.clone() }.allocate_like();
        result.store_descriptor(variable);
        result.base
    };
    match call.entry {
        Entry::Trim => {
            let kept = c.trimmed_length(text, length);
            c.copy_bytes(allocate(kept), text, kept);
        }
        Entry::Adjustl => {
            let (blanks, result) = (c.leading_blanks(text, length), allocate(length));
            c.copy_bytes(result, text.at(blanks), length - blanks);
            c.fill_with_blanks(result.at(length - blanks), blanks);
        }
        Entry::Adjustr => {
            let (kept, result) = (c.trimmed_length(text, length), allocate(length));
            c.fill_with_blanks(result, length - kept);
            c.copy_bytes(result.at(length - kept), text, kept);
        }
        _ => {
            let copies = call.argument(Parameter::Copies).index();
            // The runtime stops the program.
            c.when(copies.is_below(0), || drop(call.ask_runtime()));
            let result = allocate(c.saturating_product(&[length, copies]));
            let copies = length.is_above(0).select(copies, 0);
            c.either(
                length.equals(1),
                || c.fill_bytes(result, text.load(Type::I8), copies),
                || c.repeat(copies, |at| c.copy_bytes(result.at(at * length), text, length)),
            );
        }
    }
    Some(Vec::new())
}

fn index<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let is_backwards = call.argument(Parameter::Back).constant()? != 0;
    let arguments =
        [(Parameter::Text, Parameter::Length), (Parameter::Pattern, Parameter::PatternLength)]
            .map(|(text, length)| [call.argument(text).bytes(), call.argument(length).index()]);
    let name = if is_backwards { "index_back" } else { "index" };
    Some(call.c.helper(name, arguments.as_flattened(), &[Type::INDEX], |c, given| {
        let [text, length, part, part_length] = [0, 1, 2, 3].map(|at| given[at]);
        let places = length - part_length + 1;
        let in_empty = || if is_backwards { length + 1 } else { c.index(1) };
        vec![c.choose(part_length.equals(0), in_empty, || {
            let first = part.load(Type::I8);
            // The C library skips ahead faster than we would.
            let start = if is_backwards { c.index(0) } else { first_byte(c, text, places, first) };
            let found = c.position(places - start, is_backwards, |at| {
                let here = text.at(start + at);
                let has_rest = || c.common_prefix([here, part], part_length).equals(part_length);
                c.choose(here.load(Type::I8).equals(first), has_rest, || c.flag(false))
            });
            found.equals(0).select(found, start + found)
        })]
    }))
}

/// How many of `count` bytes come before the first that is `byte`.
fn first_byte<'c>(c: &'c Code, text: Term<'c>, count: Term<'c>, byte: Term<'c>) -> Term<'c> {
    let count = count.max(0);
    let arguments = [text, c.op(OpKind::ExtUI, &[byte], Type::I32), c.size_t(count)];
    let found = c.call("memchr", &arguments, &[Type::I8.reference()])[0];
    found.is_null().select(count, found.index() - text.index())
}

/// `scan` and `verify`. A constant set becomes a mask with a bit for each of the 256 characters.
fn search_for_set<'c>(call: &Call<'c, '_, '_>, literals: &Literals) -> Replaced<'c> {
    let (c, is_backwards) = (call.c, call.argument(Parameter::Back).constant()? != 0);
    let pattern = call.argument(Parameter::Pattern).value;
    let view::AddressOf { symbol } = c.read(|body| body.made_by(origin(body, pattern)))?;
    let set = literals.get(&symbol)?;
    let mut masks = [0_i64; 4];
    for &member in
        set.get(..usize::try_from(call.argument(Parameter::PatternLength).constant()?).ok()?)?
    {
        masks[usize::from(member / 64)] |= 1 << (member % 64);
    }
    let text = call.argument(Parameter::Text);
    Some(vec![c.position(call.argument(Parameter::Length).index(), is_backwards, |at| {
        let code = c.op(OpKind::ExtUI, &[text.at(at).get()], Type::I64).index();
        let mask = (0..).zip(masks).fold(c.index(0), |mask, (quarter, bits)| {
            code.binary(OpKind::ShrUI, 6).equals(quarter).select(c.index(bits), mask)
        });
        (mask.binary(OpKind::ShrUI, code & 63) & 1).equals(i64::from(call.entry == Entry::Scan1))
    })])
}
