//! A FIR function in Fortran's terms, with how each argument and the result are passed.

use firabi_abi::{Argument, Return};
use firabi_ir::dialect::{Linkage, ProcedureFlags, VariableFlags};
use firabi_ir::view::{self, View};
use firabi_ir::{Function, Op, Result, Type, TypeKind, key};
use firabi_passes::{Layouts, Passed, PassedFor, Passing, names};

pub(crate) struct Procedure {
    pub name: String,
    pub symbol: &'static str,
    pub is_definition: bool,
    pub is_bind_c: bool,
    /// Whether no other object can call it.
    pub is_internal: bool,
    /// In the order that C would declare them, including hidden arguments.
    pub arguments: Vec<Value<Argument>>,
    pub result: Option<Value<Return>>,
    /// After `target-rewrite`.
    pub declaration: Function,
}

pub(crate) struct Value<W> {
    pub role: Role,
    /// For a hidden length, this describes the character argument that it belongs to.
    pub dummy: Dummy,
    /// The type in the function's signature. For a string it is the declared type, if that is
    /// known.
    pub ty: Type,
    pub form: Form,
    pub passed: Passed<W>,
}

/// What is known of a dummy argument besides its type.
#[derive(Clone, Default)]
pub(crate) struct Dummy {
    /// Empty if it is not known.
    pub name: String,
    pub is_value: bool,
    pub is_optional: bool,
    pub is_read_only: bool,
    /// A `c_ptr` with `VALUE`, which FIR spells like the address of an integer.
    pub is_c_pointer: bool,
    pub is_c_funptr: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Counted from 0 among the dummy arguments.
    Argument(usize),
    /// The length of that dummy argument.
    Length(usize),
    /// The caller's storage for the result.
    ResultAddress,
    ResultLength,
    HostLink,
    Result,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Value,
    /// A `c_ptr` or `c_funptr` itself.
    CPointer,
    Reference,
    Descriptor,
    Procedure,
}

impl Form {
    fn of(ty: Type) -> Self {
        match ty.kind() {
            _ if ty.pointee().unwrap_or(ty).is_box() => Self::Descriptor,
            TypeKind::BoxProc(_) | TypeKind::Function { .. } => Self::Procedure,
            TypeKind::BoxChar { .. } | TypeKind::MemRef { .. } => Self::Reference,
            _ if ty.is_address() => Self::Reference,
            _ => Self::Value,
        }
    }
}

impl Procedure {
    /// `listed` are its dummy arguments, if they are known from elsewhere, such as the symbol
    /// table.
    pub fn new(function: &Function, layouts: &Layouts, listed: &[Dummy]) -> Result<Self> {
        let leading = leading_arguments(function)?;
        let Passing { arguments, result, declaration, .. } = Passing::of(function, layouts)?;
        let (inputs, results) = (function.inputs(), function.results());
        let is_dummy =
            |it: &&Passed<_>| matches!(it.purpose, PassedFor::Argument(at) if at >= leading);
        let listed =
            if arguments.iter().filter(is_dummy).count() == listed.len() { listed } else { &[] };
        let declares: Vec<_> =
            function.body.all_ops().filter(|op| op.attrs.holds(key::DUMMY_POSITION)).collect();

        let purposes: Vec<_> = arguments.iter().map(|passed| passed.purpose).collect();
        let argument = |passed: Passed<Argument>| {
            let (role, ty) = match passed.purpose {
                PassedFor::Result => (Role::ResultAddress, results[0].reference()),
                PassedFor::HostLink(at) => (Role::HostLink, inputs[at]),
                PassedFor::Length(at) => (Role::Length(at - leading), layouts.size_type()),
                PassedFor::Argument(0) if leading > 0 => (Role::ResultAddress, inputs[0]),
                PassedFor::Argument(1) if leading > 0 => (Role::ResultLength, layouts.size_type()),
                PassedFor::Argument(at) => (Role::Argument(at - leading), inputs[at]),
            };
            let (Role::Argument(index) | Role::Length(index)) = role else {
                return Value { role, dummy: Dummy::default(), ty, form: Form::of(ty), passed };
            };
            let at = index + leading;
            let (dummy, declared) = describe(function, at, listed.get(index), &declares);
            let (ty, form) = match ty.kind() {
                _ if role == Role::Length(index) => (ty, Form::Value),
                _ if dummy.is_c_pointer => (ty, Form::CPointer),
                TypeKind::BoxChar { .. } => (declared.unwrap_or(ty), Form::Reference),
                TypeKind::Tuple(_) if purposes.contains(&PassedFor::Length(at)) => {
                    (ty, Form::Procedure)
                }
                _ => (ty, Form::of(ty)),
            };
            Value { role, dummy, ty, form, passed }
        };
        let result = result.map(|passed| {
            let ty = results[0];
            let form = if is_c_pointer(ty) { Form::CPointer } else { Form::of(ty) };
            let dummy = Dummy { is_c_funptr: is_c_funptr(ty), ..Dummy::default() };
            Value { role: Role::Result, dummy, ty, form, passed }
        });
        Ok(Self {
            name: names::own(names::of_function(function)).to_owned(),
            symbol: function.name.as_str(),
            is_definition: !function.is_declaration(),
            is_bind_c: is_bind_c(function),
            is_internal: function.known_linkage().is_some_and(Linkage::is_local),
            arguments: arguments.into_iter().map(argument).collect(),
            result,
            declaration,
        })
    }
}

/// How many of a function's arguments come before the dummy arguments: a character function's
/// address and length.
pub(crate) fn leading_arguments(function: &Function) -> Result<usize> {
    let is_string = |ty: &Type| matches!(ty.kind(), TypeKind::BoxChar { .. });
    let refuse =
        |what| Err(function.location.error(format!("no calling convention covers {what}")));
    match (function.results(), function.inputs()) {
        ([_, _, ..], _) => refuse("a function with several results"),
        ([result], [address, length, ..])
            if is_string(result) && address.is_address() && length.int_bits().is_some() =>
        {
            Ok(2)
        }
        ([result], _) if is_string(result) => {
            refuse("a `!fir.boxchar` result whose address and length are not the first arguments")
        }
        _ => Ok(0),
    }
}

pub(crate) fn is_bind_c(function: &Function) -> bool {
    function.attrs.or_empty(key::FUNCTION_FLAGS).contains(ProcedureFlags::BIND_C)
        || function.attrs.holds(key::BINDC_NAME)
}

pub(crate) fn is_c_funptr(ty: Type) -> bool {
    is_c_pointer(ty) && ty.record().map(names::of_record) == Some("c_funptr")
}

pub(crate) fn is_c_pointer(ty: Type) -> bool {
    ty.record().is_some_and(|record| record.is_c_pointer())
}

/// The argument at a position of a function's type, and the type that its body declares it with.
fn describe(
    function: &Function,
    at: usize,
    listed: Option<&Dummy>,
    declares: &[&Op],
) -> (Dummy, Option<Type>) {
    let attrs = &function.argument_attrs()[at];
    let mut dummy = listed.cloned().unwrap_or_default();
    dummy.name = attrs.read(key::BINDC_NAME).map_or(dummy.name, str::to_owned);
    dummy.is_optional = attrs.holds(key::OPTIONAL_ARGUMENT);
    let is_its_own = |op: &&&Op| {
        view::Declare::of(op).and_then(|it| it.name).map(names::own) == Some(&dummy.name)
    };
    let declare = declares.iter().find(is_its_own);
    if let Some(view::Declare { flags, .. }) = declare.map(|op| op.view()) {
        dummy.is_value = flags.contains(VariableFlags::VALUE);
        dummy.is_read_only = flags.contains(VariableFlags::INTENT_IN);
    }
    let declared = declare.map(|declare| function.body.ty(declare.result()));
    dummy.is_c_funptr |= declared.is_some_and(|ty| is_c_funptr(ty.entity()));
    // An integer with `VALUE` has an address only if it is optional.
    let is_address_of_integer = function.inputs()[at].pointee().and_then(Type::int_bits).is_some();
    dummy.is_c_pointer |= is_address_of_integer
        && declared.map_or(dummy.is_value && !dummy.is_optional, |ty| is_c_pointer(ty.entity()));
    (dummy, declared)
}
