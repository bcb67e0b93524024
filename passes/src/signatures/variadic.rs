//! Calls of variadic functions, and the fixed `BIND(C)` interfaces through which Fortran calls them.

use firabi_abi::{Arch, Convention, Os, Signature, Target, Type as CType, locate, plan};
use firabi_ir::{
    Attrs, Builder, Function, Module, Name, OpId, Result, Signedness, Type, TypeKind, key,
};

use super::pieces;
use super::planner::address_with_length;
use crate::context::{Context, VariadicFunctions};
use crate::layout::{Layouts, c_types};

/// Ends the declarations that the options name at their `...`. Their calls keep all arguments.
///
/// A variadic function takes no hidden lengths, which would come after the `...`. flang passes them
/// even to a `BIND(C)` procedure, where nothing reads them.
pub fn declare(module: &mut Module, context: &Context) -> Result<()> {
    for function in module.functions_mut() {
        if let Some(named) = context.options.variadic.named_arguments(function.name.as_str()) {
            make_variadic(function, named)?;
        }
        if function.attrs.or_empty(key::VARARGS) && function.is_declaration() {
            let inputs = function.inputs().iter().map(|&ty| address_with_length(ty).unwrap_or(ty));
            function.set_type(inputs.collect(), function.results().to_vec());
        }
    }
    Ok(())
}

fn make_variadic(function: &mut Function, named: usize) -> Result<()> {
    let (name, count) = (function.name, function.inputs().len());
    let conflict = match function.attrs.or_empty(key::VARARGS) {
        true if count != named => format!("it is declared with {count}"),
        false if !function.is_declaration() => "it is defined here without `...`".to_owned(),
        false if count < named => format!("its interface has only {count}"),
        _ => {
            (named..count).rev().for_each(|position| _ = function.erase_argument(position));
            function.attrs.write(key::VARARGS, true);
            return Ok(());
        }
    };
    let claim = format!("`{name}` is said to be variadic after {named} of its arguments");
    Err(function.location.error(format!("{claim}, but {conflict}")))
}

/// Drops a call's hidden lengths, and applies C's default promotions to the arguments that follow
/// the `named` ones.
pub fn adapt_arguments(b: &mut Builder, call: OpId, named: usize, layouts: &Layouts) {
    let (mut arguments, mut attrs) =
        (b.body[call].call_arguments().to_vec(), b.body[call].argument_attrs());
    for value in &mut arguments {
        if let Some(address) = address_with_length(b.ty(*value)) {
            *value = pieces::split_length(b, *value, address, layouts.size_type())[0];
        }
    }
    for (value, attrs) in arguments.iter_mut().zip(&mut attrs).skip(named) {
        let ty = b.ty(*value);
        let Some(own) = c_types::of(ty, layouts).ok().filter(|own| own.promoted() != *own) else {
            continue;
        };
        *value = match own {
            CType::Float(_) => b.convert(*value, Type::F64),
            CType::Int { bits, signed } if !signed || attrs.holds(key::ZEROEXT) => {
                let unsigned = Type::new(TypeKind::Int { bits, sign: Signedness::Unsigned });
                let unsigned = pieces::recast(b, *value, unsigned);
                b.convert(unsigned, Type::I32)
            }
            _ => pieces::recast(b, *value, Type::I32),
        };
        *attrs = Attrs::default();
    }
    b.body[call].set_call_arguments(&arguments);
    b.body[call].set_argument_attrs(attrs);
}

/// Whether a variadic call is a fixed call that does a little more, so that it suits both kinds of
/// callee. It sets `%al` or a condition bit, or copies reals to integer registers.
pub fn variadic_calls_suit_all(target: &Target) -> bool {
    matches!(target.arch(), Arch::X86_64 | Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le)
}

/// The warning for a fixed call of one of the C library's variadic functions, if the function will
/// not find its arguments.
pub fn warning(callee: Name, fixed: &Signature, target: &Target) -> Option<String> {
    let named = VariadicFunctions::of_c_library(callee.as_str())?;
    let (first, rest) = fixed.arguments.split_at_checked(named)?;
    let places =
        |signature: &_| locate(target, signature, &plan(target, Convention::C, signature).ok()?);
    let is_misplaced = match (target.arch(), target.os()) {
        _ if rest.contains(&CType::F32) => true,
        _ if variadic_calls_suit_all(target) => false,
        // There a variadic function takes the address of a buffer.
        (Arch::Wasm32, _) => true,
        (_, Os::Cuda | Os::AmdHsa) => false,
        _ => {
            let promoted = rest.iter().map(CType::promoted);
            let [fixed, variadic] = [
                Signature::new(first.iter().cloned().chain(promoted.clone()), fixed.result.clone()),
                Signature::variadic(first.to_vec(), promoted, fixed.result.clone()),
            ];
            places(&fixed) != places(&variadic)
        }
    };
    is_misplaced.then(|| {
        format!(
            "the C library's `{callee}` is variadic, and on {target} it will not find the arguments \
             of this call; compile with -fvariadic={callee}"
        )
    })
}
