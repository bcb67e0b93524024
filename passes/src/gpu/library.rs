//! What device code may call without defining it, and the operations that become such calls.
//!
//! `src/llvm/runtime/gpu.rs` links the definitions: the GPU maker's maths library, and our own support
//! code in `src/llvm/runtime/device/`.

use firabi_abi::{Arch, Target};
use firabi_ir::{Body, Module, Name, Op, OpKind, Result, Rewrite, Type, TypeKind, Value, view};

use super::transfers::{holds_descriptor, is_allocatable};
use crate::analysis::origin::before_conversion;
use crate::build::expansion::{replace, visit_ops};
use crate::build::{Code, Term, write};
use crate::context::Context;
use crate::flang::names;
use crate::flang::runtime::{Entry, Parameter};

/// The real functions of the makers' libraries, by their C names for `double`.
const MATHS: [&str; 34] = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "fmod",
    "hypot",
    "j0",
    "j1",
    "ldexp",
    "lgamma",
    "log",
    "log10",
    "log2",
    "pow",
    "remainder",
    "sin",
    "sinh",
    "tan",
    "tanh",
    "tgamma",
    "y0",
    "y1",
    "jn",
    "yn",
];

/// Of `arithmetic.c`.
const COMPLEX_FUNCTIONS: [&str; 6] = ["cabs", "ccos", "cexp", "clog", "csin", "csqrt"];
const ARITHMETIC: [&str; 4] =
    ["__divsc3", "__divdc3", "firabi_compare_and_swap_32", "firabi_compare_and_swap_64"];
const RUNTIME_ARITHMETIC: [&str; 8] =
    ["ModReal4", "ModReal8", "ModuloReal4", "ModuloReal8", "Scale4", "Scale8", "cpowi", "zpowi"];

/// Of `output.c`, and so for NVIDIA alone.
const RUNTIME_OUTPUT: [&str; 14] = [
    "StopStatement",
    "StopStatementText",
    "ioEndIoStatement",
    "ioOutputAscii",
    "ioOutputComplex32",
    "ioOutputComplex64",
    "ioOutputDescriptor",
    "ioOutputInteger16",
    "ioOutputInteger32",
    "ioOutputInteger64",
    "ioOutputInteger8",
    "ioOutputLogical",
    "ioOutputReal32",
    "ioOutputReal64",
];
pub const BEGIN_PRINT: &str = "firabi_print_begin";
pub const CHECK_AUTOMATIC_ARRAY: &str = "firabi_check_automatic_array";
/// The size of `struct line` there.
const LINE_WORDS: u64 = 96;

/// Of `assignment.c`, which is also for NVIDIA alone.
const ASSIGN: &str = "firabi_device_assign";

/// Of `warps.c`, by the start of their names.
const WARP_FUNCTIONS: [&str; 5] =
    ["firabi_shfl_", "firabi_allthreads", "firabi_anythread", "firabi_ballot", "firabi_activemask"];

const STANDARD_OUTPUT: i128 = 6;

/// For a real function of C's, or LLVM's intrinsic for one: its name for `double`, and its precision.
pub fn maths_function(name: &str) -> Option<(&'static str, u32)> {
    let (stem, bits) = match name.strip_prefix("llvm.").map(|it| it.split_once('.')) {
        Some(Some((stem, "f32"))) => (stem, 32),
        Some(Some((stem, "f64"))) => (stem, 64),
        Some(_) => return None,
        None => name.strip_suffix('f').filter(|_| name != "erf").map_or((name, 64), |it| (it, 32)),
    };
    MATHS.into_iter().find(|&it| it == stem).map(|stem| (stem, bits))
}

/// Whether linking or the driver will define it.
pub fn is_supplied(name: Name, target: &Target) -> bool {
    let name = name.as_str();
    let entry = names::runtime_entry(name).unwrap_or("");
    let is_for_nvidia = || {
        RUNTIME_OUTPUT.contains(&entry)
            || [ASSIGN, BEGIN_PRINT, CHECK_AUTOMATIC_ARRAY, "malloc", "free"].contains(&name)
            || WARP_FUNCTIONS.iter().chain(&["__nv_"]).any(|start| name.starts_with(start))
    };
    maths_function(name).is_some()
        || COMPLEX_FUNCTIONS.contains(&name.strip_suffix('f').unwrap_or(name))
        || ARITHMETIC.contains(&name)
        || RUNTIME_ARITHMETIC.contains(&entry)
        || target.arch() == Arch::Nvptx64 && is_for_nvidia()
}

pub fn add_calls(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind as K;
    let is_nvidia = context.layouts.target().arch() == Arch::Nvptx64;
    let is_wanted = |kind| {
        matches!(kind, K::RemF | K::AddressCast | K::CompareExchange | K::ExchangePart)
            || is_nvidia && matches!(kind, K::Call | K::NvvmVote | K::NvvmCountingBarrier)
    };
    // The first round sees flang's `atomiccas` whole.
    visit_ops(
        module,
        context,
        |kind| kind == K::Convert,
        |b, callees, id| replace(b, callees, id, |c, op| Ok(old_value(c, op))),
    )?;
    visit_ops(module, context, is_wanted, |b, callees, id| {
        if b.body[id].kind == K::Call && b.body[id].results.is_empty() {
            let Some(sides) = plain_assignment(b.body, &b.body[id]) else {
                return Ok(Rewrite::Keep);
            };
            write(b, callees, |c| _ = c.call(ASSIGN, &c.terms(&sides), &[]));
            return Ok(Rewrite::Done);
        }
        replace(b, callees, id, as_call)
    })
}

/// The two sides, if this is a call of the runtime that only copies their elements.
fn plain_assignment(body: &Body, call: &Op) -> Option<[Value; 2]> {
    let entry = Entry::called_by(body, call)
        .filter(|it| matches!(it, Entry::Assign | Entry::AssignTemporary))?;
    let sides = [Parameter::To, Parameter::From].map(|it| entry.argument(call, it));
    let [to, from] = sides.map(|it| body.ty(before_conversion(body, it)));
    let element = to.entity().element();
    let is_plain =
        element != Type::NONE && !element.has_dynamic_size() && !holds_descriptor(element);
    (is_plain && element == from.entity().element() && !is_allocatable(to)).then_some(sides)
}

/// flang makes `atomiccas` give whether it has swapped, where CUDA Fortran gives the old value. Only
/// flang casts the address in this way.
fn old_value<'c>(c: &'c Code, conversion: &Op) -> Option<Term<'c>> {
    let pair = c.read(|body| {
        let part: view::ExchangePart = body.made_by(conversion.view::<view::Convert>().source)?;
        let exchange: view::CompareExchange = body.made_by(part.pair)?;
        let is_flangs =
            part.position == [1] && body.definer(exchange.address, OpKind::AddressCast).is_some();
        is_flangs.then_some(part.pair)
    })?;
    let (old, ty) = (c.value(|b| b.extract(pair, 0)), c.result_type(conversion));
    Some(if ty.float_kind().is_some() { old.bits_as(ty) } else { old })
}

fn as_call<'c>(c: &'c Code, op: &Op) -> Result<Option<Term<'c>>> {
    let (operands, ty) = (c.terms(&op.operands), c.result_type(op));
    let call = |name: &str, arguments: &[Term], result| c.call(name, arguments, &[result])[0];
    Ok(Some(match op.kind {
        OpKind::AddressCast => operands[0],
        OpKind::RemF if ty == Type::F32 => call("fmodf", &operands, ty),
        OpKind::RemF if ty == Type::F64 => call("fmod", &operands, ty),
        OpKind::CompareExchange => {
            let view::CompareExchange { address, expected, new } = op.view();
            let [address, expected, new] = [address, expected, new].map(|it| c.term(it));
            let name = format!("firabi_compare_and_swap_{}", new.ty().int_bits().unwrap_or(0));
            let old = call(&name, &[address.bytes(), expected, new], new.ty());
            c.aggregate(&[old, old.equals(expected)], ty)
        }
        OpKind::ExchangePart => {
            let view::ExchangePart { pair, position } = op.view();
            c.value(|b| b.extract(pair, position[0] as usize))
        }
        OpKind::NvvmVote => {
            let view::Vote { lanes, condition, kind } = op.view();
            let (kind, result) = match kind.body().and_then(|it| it.split(' ').next_back()) {
                Some("ballot") => ("ballot", Type::I32),
                Some(kind @ ("all" | "any" | "uni")) => (kind, Type::I1),
                _ => return c.refuse(format!("`{kind}` is not a kind of vote")),
            };
            let arguments = [c.term(lanes).to(Type::I32), is_nonzero(c, condition)];
            call(&format!("llvm.nvvm.vote.{kind}.sync"), &arguments, result)
        }
        OpKind::NvvmCountingBarrier => {
            let view::CountingBarrier { condition, reduction } = op.view();
            let (kind, result) = match reduction.body() {
                Some("popc") => ("popc", Type::I32),
                Some(kind @ ("and" | "or")) => (kind, Type::I1),
                _ => return c.refuse(format!("`{reduction}` is not a barrier's reduction")),
            };
            let arguments = [c.int(0, Type::I32), !c.term(condition).equals(0)];
            call(&format!("llvm.nvvm.barrier.cta.red.{kind}.aligned.all"), &arguments, result)
        }
        _ => return print(c, op),
    }))
}

/// flang takes only the lowest bit of an integer condition.
fn is_nonzero<'c>(c: &'c Code, condition: Value) -> Term<'c> {
    let stated = c.term(c.read(|body| before_conversion(body, condition)));
    if stated.ty().int_bits() > Some(1) { !stated.equals(0) } else { c.term(condition) }
}

/// Gives each `print *` its buffer.
fn print<'c>(c: &'c Code, call: &Op) -> Result<Option<Term<'c>>> {
    let entry = call.callee().and_then(|it| names::runtime_entry(it.as_str())).unwrap_or("");
    match (entry, call.call_arguments()) {
        ("ioBeginExternalListOutput", &[unit, ..])
            if c.term(unit).constant() == Some(STANDARD_OUTPUT) =>
        {
            let line = c.slot(Type::array(Type::I64, Some(LINE_WORDS))).bytes();
            Ok(c.call(BEGIN_PRINT, &[line], &[line.ty()]).pop())
        }
        ("ioOutputDescriptor", &[_, item]) => {
            let ty = c.read(|body| body.ty(before_conversion(body, item))).entity().element();
            let is_known =
                matches!(ty.kind(), TypeKind::Logical { .. } | TypeKind::Char { kind: 1, .. })
                    || matches!(ty.complex_part().unwrap_or(ty), Type::F32 | Type::F64)
                    || ty.int_bits().is_some_and(|bits| bits <= 64) && !ty.is_unsigned();
            if is_known { Ok(None) } else { c.refuse(format!("device code cannot print a `{ty}`")) }
        }
        _ if entry.starts_with("ioBegin") => {
            c.refuse("device code has no input or output but `print *` and `write(*, *)`")
        }
        _ => Ok(None),
    }
}
