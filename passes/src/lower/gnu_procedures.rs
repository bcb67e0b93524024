//! `gnu-procedures`: supplies the procedures that gfortran has and flang's runtime lacks, from
//! `src/llvm/runtime/gnu.c`.
//!
//! One symbol cannot serve, since they are generic, and are both functions and subroutines. So each
//! call gets code of its own, which runs unless the program turns out to define that name.

use firabi_abi::Os;
use firabi_ir::view::View;
use firabi_ir::{
    Body, Function, Module, Name, Op, OpKind, Result, Rewrite, Type, TypeKind, Value, key, view,
};
use rustc_hash::FxHashMap;

use crate::analysis::users::Users;
use crate::build::expansion::visit_ops;
use crate::build::{Code, Term, write};
use crate::context::Context;
use crate::flang::names;

#[derive(Clone, Copy)]
enum Dummy {
    Integer,
    Text,
    /// An array that receives so many integers.
    Values(u64),
}

#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Nothing,
    /// A function's result, or a subroutine's optional last argument.
    Status,
    Count,
    Truth,
}

#[derive(Clone, Copy)]
struct Procedure(&'static str, &'static [Dummy], Gives);

#[rustfmt::skip]
const PROCEDURES: &[Procedure] = {
    use {Dummy::*, Gives::*, Procedure as P};
    &[
        P("fget", &[Text], Status), P("fgetc", &[Integer, Text], Status),
        P("fput", &[Text], Status), P("fputc", &[Integer, Text], Status),
        P("itime", &[Values(3)], Nothing), P("idate", &[Values(3)], Nothing),
        P("ltime", &[Integer, Values(9)], Nothing), P("gmtime", &[Integer, Values(9)], Nothing),
        P("ctime", &[Integer, Text], Nothing), P("time8", &[], Count), P("mclock8", &[], Count),
        P("stat", &[Text, Values(13)], Status), P("lstat", &[Text, Values(13)], Status),
        P("fstat", &[Integer, Values(13)], Status), P("isatty", &[Integer], Truth),
        P("chmod", &[Text, Text], Status), P("umask", &[Integer], Status),
        P("link", &[Text, Text], Status), P("symlnk", &[Text, Text], Status),
        P("fnum", &[Integer], Status), P("access", &[Text, Text], Status), P("kill", &[Integer, Integer], Status), P("gerror", &[Text], Nothing),
    ]
};

/// Without an underscore, these would reach C's functions, which take other arguments.
const IN_C_LIBRARY: [&str; 13] = [
    "access", "fgetc", "fputc", "gmtime", "ctime", "stat", "lstat", "fstat", "isatty", "chmod",
    "umask", "link", "kill",
];

/// flang's runtime defines these, but not so that they can be called.
const IN_RUNTIME: [&str; 2] = ["access", "fnum"];

/// The symbols whose GNU meaning gives way to a definition. The link must look for them in archives.
pub fn replaceable_symbols() -> impl Iterator<Item = String> {
    PROCEDURES.iter().filter(|it| !IN_RUNTIME.contains(&it.0)).map(|it| format!("{}_", it.0))
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let named = |function: &Function| {
        let procedure = PROCEDURES.iter().find(|it| it.0 == names::own(function.name.as_str()))?;
        Some((function.name, *procedure))
    };
    let undeclared = module.functions().filter(|it| it.attrs.holds(key::UNDECLARED));
    let mut found: FxHashMap<_, _> = undeclared.filter_map(named).collect();
    if found.is_empty() || context.layouts.target().os() != Os::Linux {
        return Ok(());
    }
    for function in module.functions() {
        found.retain(|&name, _| names::external(name, true) != function.name);
        drop_misused(&function.body, &mut found);
    }
    for function in module.functions_mut().filter(|it| found.contains_key(&it.name)) {
        function.attrs.remove(key::UNDECLARED.as_str());
        if !IN_RUNTIME.contains(&found[&function.name].0) {
            function.attrs.mark(key::MAY_BE_ABSENT);
        }
    }
    visit_ops(
        module,
        context,
        |kind| kind == OpKind::Call,
        |b, callees, id| {
            let call = b.body[id].clone();
            let Some((&name, &procedure)) =
                callee(b.body, &call).and_then(|it| found.get_key_value(&it))
            else {
                return Ok(Rewrite::Keep);
            };
            let own = procedure.0;
            if !context.options.underscoring && IN_C_LIBRARY.contains(&own) {
                return Err(call.location.error(format!(
                "under -fno-underscoring, `{own}` would be the C library's function. If the program has its own, \
                 declare it `external`"
            )));
            }
            let results = write(b, callees, |c| {
                let is_absent = match IN_RUNTIME.contains(&own) {
                    true => !c.call("firabi_gnu_has_flangs", &[], &[Type::I64])[0].equals(0),
                    false => c.address_of(name).is_null(),
                };
                let results = c.choose_all(
                    is_absent,
                    || call_ours(c, procedure, &call),
                    || c.push_again(call.clone()),
                );
                results.iter().map(|it| it.value).collect::<Vec<_>>()
            });
            Ok(b.replace(id, &results))
        },
    )
}

/// flang converts an address where two calls of a procedure differ.
fn unconverted(body: &Body, value: Value) -> Value {
    match body.made_by(value) {
        Some(view::Convert { source }) if body.ty(source).int_bits().is_none() => {
            unconverted(body, source)
        }
        _ => value,
    }
}

fn callee(body: &Body, call: &Op) -> Option<Name> {
    let view::Call { callee, operands } = call.try_view()?;
    callee.or_else(|| {
        Some(body.made_by::<view::AddressOf>(unconverted(body, *operands.first()?))?.symbol)
    })
}

/// A name that is used in any other way than GNU's must be the program's own.
fn drop_misused(body: &Body, found: &mut FxHashMap<Name, Procedure>) {
    for op in body.all_ops() {
        if let Some(name) = callee(body, op) {
            found.retain(|&it, &mut procedure| it != name || fits(body, op, procedure));
        } else if let Some(view::AddressOf { symbol }) = op.try_view()
            && found.contains_key(&symbol)
            && !is_only_called(body, &Users::new(body), op.result())
        {
            found.remove(&symbol);
        }
    }
}

fn is_only_called(body: &Body, users: &Users, address: Value) -> bool {
    users.of(address).iter().map(|&it| &body[it]).all(|user| match user.kind {
        OpKind::Convert => is_only_called(body, users, user.result()),
        OpKind::Call => !user.call_arguments().contains(&address),
        _ => false,
    })
}

fn fits(body: &Body, call: &Op, Procedure(_, dummies, gives): Procedure) -> bool {
    let is_given = |(&dummy, &actual): (&Dummy, &Value)| {
        let ty = body.ty(unconverted(body, actual));
        let integers = ty.pointee().filter(|it| it.element().int_bits().is_some());
        match (dummy, integers.map(Type::extents)) {
            (Dummy::Text, _) => matches!(ty.kind(), TypeKind::BoxChar { kind: 1 }),
            (Dummy::Integer, Some([])) => true,
            (Dummy::Values(count), Some([extent])) => extent.is_none_or(|it| it >= count),
            // A contiguous section starts as the address of an element.
            (Dummy::Values(count), Some([])) => {
                matches!(body.ty(actual).entity().extents(), [extent] if extent.is_none_or(|it| it >= count))
            }
            _ => false,
        }
    };
    let (arguments, result) = (call.call_arguments(), call.results.first().map(|&it| body.ty(it)));
    let has_form = match (gives, result, arguments.get(dummies.len()..)) {
        (Gives::Nothing | Gives::Status, None, Some([])) => true,
        (Gives::Status, None, Some([status])) => is_given((&Dummy::Integer, status)),
        // By implicit typing, `fgetc` is real.
        (Gives::Status, Some(ty), Some([])) => ty.int_bits().is_some() || ty.float_kind().is_some(),
        (Gives::Count, Some(ty), Some([])) => ty.int_bits().is_some(),
        (Gives::Truth, Some(ty), Some([])) => matches!(ty.kind(), TypeKind::Logical { .. }),
        _ => false,
    };
    has_form && dummies.iter().zip(arguments).all(is_given)
}

fn call_ours<'c>(
    c: &'c Code,
    Procedure(name, dummies, gives): Procedure,
    call: &Op,
) -> Vec<Term<'c>> {
    let actuals =
        call.call_arguments().iter().map(|&it| c.term(c.read(|body| unconverted(body, it))));
    let actuals: Vec<_> = actuals.collect();
    let integer = |address: Term| address.ty().pointee().map_or(Type::I32, Type::element);
    let (mut arguments, mut results) = (Vec::new(), None);
    for (&dummy, &actual) in dummies.iter().zip(&actuals) {
        match dummy {
            Dummy::Integer => arguments.push(actual.get().to(Type::I64)),
            Dummy::Text => {
                let text = Type::new(TypeKind::Char { kind: 1, len: None }).reference();
                let unbox = view::Unary { operand: actual.value }.build_as(OpKind::UnboxChar);
                let parts = c.push(unbox, &[text, Type::INDEX]);
                arguments.extend([parts[0].bytes(), c.size_t(parts[1])]);
            }
            Dummy::Values(count) => {
                let buffer = c.slot(Type::array(Type::I64, Some(count))).bytes();
                arguments.push(buffer);
                results = Some((buffer, actual, count));
            }
        }
    }
    let status = c.call(&format!("firabi_gnu_{name}"), &arguments, &[Type::I64])[0];
    if let Some((buffer, array, count)) = results {
        let (ty, bytes) = (integer(array), integer(array).int_bits().unwrap_or(32) / 8);
        let copy = |at: Term| {
            array.bytes().at(at * i64::from(bytes)).store(buffer.at(at * 8).load(Type::I64).to(ty));
        };
        c.when(status.equals(0), || c.repeat(c.index(count as i64), copy));
    }
    if let Some(&variable) = actuals.get(dummies.len()) {
        c.when(!variable.is_null(), || variable.store(status.to(integer(variable))));
    }
    let given = if gives == Gives::Truth { !status.equals(0) } else { status };
    call.results.iter().map(|&it| given.to(c.term(it).ty())).collect()
}
