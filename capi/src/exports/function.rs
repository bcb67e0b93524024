//! The exports for `func.func` and `gpu.func` operations and their types.

use std::mem::MaybeUninit;

use firabi::ir::{Attrs, Function, Type};

use super::buffer::FirabiBuffer;
use super::error::{FIRABI_BAD_INPUT, FIRABI_OUT_OF_RANGE, FirabiError};
use super::operation::FirabiOperation;
use crate::boundary::{StringPointer, perform, produce};
use crate::failure::{Failure, Outcome};
use crate::table::Table;

/// A `func.func` or a `gpu.func`, defined or only declared. It is a view of its operation and is
/// valid as long as that operation's handle is. It is never destroyed separately.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiFunction {
    pub id: u64,
}

/// Selects the arguments or the results of a signature. Indices into either count from 0.
pub type FirabiSide = u32;

/// The arguments. A `gpu.func`'s workgroup and private memory is not among them.
pub const FIRABI_ARGUMENTS: FirabiSide = 0;
/// The results.
pub const FIRABI_RESULTS: FirabiSide = 1;

/// A `FirabiSide` that has been checked.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Arguments,
    Results,
}

impl Side {
    pub fn new(side: FirabiSide) -> Outcome<Self> {
        match side {
            FIRABI_ARGUMENTS => Ok(Self::Arguments),
            FIRABI_RESULTS => Ok(Self::Results),
            _ => Err(Failure::bad_argument(format!("{side} is not a FirabiSide"))),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Arguments => "argument",
            Self::Results => "result",
        }
    }

    fn types(self, function: &Function) -> &'static [Type] {
        match self {
            Self::Arguments => function.inputs(),
            Self::Results => function.results(),
        }
    }

    pub fn attrs(self, function: &Function) -> &[Attrs] {
        match self {
            Self::Arguments => function.argument_attrs(),
            Self::Results => function.result_attrs(),
        }
    }

    pub fn attrs_mut(self, function: &mut Function) -> &mut [Attrs] {
        match self {
            Self::Arguments => function.argument_attrs_mut(),
            Self::Results => function.result_attrs_mut(),
        }
    }

    pub fn check(self, function: &Function, index: usize) -> Outcome<usize> {
        let (noun, name, count) = (self.noun(), function.name, self.types(function).len());
        if index < count {
            return Ok(index);
        }
        let message = format!("there is no {noun} {index}: `{name}` has {count}");
        Err(Failure::new(FIRABI_OUT_OF_RANGE, message))
    }
}

/// The body of an exported function whose output is text.
pub(super) fn describe(
    function: FirabiFunction,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
    text: impl FnOnce(&Function) -> Outcome<String>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let text = text(table.function(function)?)?;
        Ok(table.buffer(text))
    })
}

/// Views `operation` as a function, or fails if it is of another kind. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_as_function(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiFunction>>,
) -> FirabiError {
    let function = FirabiFunction { id: operation.id };
    produce(out, || Table::lock().function(function).map(|_| function))
}

/// Gets the operation that `function` is a view of. Its ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_as_operation(
    function: FirabiFunction,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || Table::lock().function(function).map(|_| FirabiOperation { id: function.id }))
}

/// The function's symbol name, without the `@`. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_name(
    function: FirabiFunction,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| Ok(function.name.to_string()))
}

/// Whether the function is only declared, with no body. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_is_declaration(
    function: FirabiFunction,
    out: Option<&mut MaybeUninit<bool>>,
) -> FirabiError {
    produce(out, || Table::lock().function(function).map(Function::is_declaration))
}

/// The number of the function's arguments or results. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_count(
    function: FirabiFunction,
    side: FirabiSide,
    out: Option<&mut MaybeUninit<usize>>,
) -> FirabiError {
    produce(out, || Ok(Side::new(side)?.types(Table::lock().function(function)?).len()))
}

/// The function's type, such as "(i32, !fir.ref<f64>) -> f32". The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_type(
    function: FirabiFunction,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| Ok(format!("{:#}", function.ty())))
}

/// The type of one argument or result. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_type_at(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| {
        let side = Side::new(side)?;
        Ok(format!("{:#}", side.types(function)[side.check(function, index)?]))
    })
}

/// Sets the function's type from `text`, which is copied. A derived type of the module may be given
/// by its name alone.
///
/// Attributes keep their indices: the lists are truncated, or padded with empty dictionaries. A
/// definition's entry block is updated to match. The type is refused if it changes a definition's
/// results or an argument that the body uses. Calls are not updated; firabi_module_verify reports
/// those that no longer match.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_set_type(
    function: FirabiFunction,
    text: StringPointer,
) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        let ty = table.tree_of(function)?.read_type(text.read("text")?)?;
        retype(table.function_mut(function)?, ty).map_err(|why| Failure::new(FIRABI_BAD_INPUT, why))
    })
}

fn retype(function: &mut Function, ty: Type) -> Result<(), String> {
    let (inputs, results) =
        ty.signature().ok_or_else(|| format!("`{ty}` is not a function type"))?;
    let name = function.name;
    if !function.is_declaration() && results != function.results() {
        return Err(format!("the body of `{name}` does not return the results of `{ty}`"));
    }
    let uses = function.body.use_counts();
    for (at, (argument, old)) in function.arguments().iter().zip(function.inputs()).enumerate() {
        if uses[argument.index()] > 0 && inputs.get(at) != Some(old) {
            return Err(format!("the body of `{name}` uses argument {at} as `{old}`"));
        }
    }

    for at in (inputs.len()..function.inputs().len()).rev() {
        function.erase_argument(at);
    }
    for (at, &input) in inputs.iter().enumerate().skip(function.inputs().len()) {
        function.insert_argument(at, input, Attrs::default());
    }
    for (argument, &input) in function.arguments().to_owned().into_iter().zip(inputs) {
        function.body.set_type(argument, input);
    }
    function.set_type(inputs.to_vec(), results.to_vec());
    Ok(())
}
