//! The C prototypes and structs that match a program's procedures.

use std::collections::HashMap;

use firabi_abi::{Arch, ObjectFormat, Target};

use super::c_names::{Names, identifier};
use super::c_types::{self, CTypes};
use super::{Explained, Report};
use crate::commands::interop::procedure::{Form, Procedure, Role, Value};

const PROLOGUE: &str = "#include <stdbool.h>\n#include <stddef.h>\n\
    #include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
const DESCRIPTOR: &str = "struct CFI_cdesc_t";
const EPILOGUE: &str = "#ifdef __cplusplus\n}\n#endif\n";

pub(super) fn render(report: &Report) -> String {
    let callable = report.procedures.iter().filter(|it| {
        let Procedure { arguments, is_internal, .. } = &it.procedure;
        !it.is_device_code && !is_internal && arguments.iter().all(|it| it.role != Role::HostLink)
    });
    let (defined, declared): (Vec<_>, Vec<_>) = callable.partition(|it| it.procedure.is_definition);
    let mut sections = [String::new(), String::new()];
    if let Some(first) = defined.iter().chain(&declared).next() {
        let mut types = CTypes::new(&first.layouts);
        sections = [&defined, &declared].map(|list| {
            let prototypes: String =
                list.iter().map(|it| prototype(it, &report.target, &mut types)).collect();
            types.take_definitions() + &prototypes
        });
    }
    let body = match sections {
        [only, none] | [none, only] if none.is_empty() => only,
        // Some may be the C library's, and clash with its own prototypes.
        [defined, declared] => format!(
            "{defined}\n/* What the Fortran uses and does not define. */\n\
             #ifdef FIRABI_IMPORTS\n{declared}#endif\n"
        ),
    };
    let descriptor = match body.contains(DESCRIPTOR) {
        true => format!("{DESCRIPTOR}; /* in flang's ISO_Fortran_binding.h */\n\n"),
        false => String::new(),
    };
    let target = &report.target;
    format!(
        "/* Written by firabi explain for {target}. */\n{PROLOGUE}{descriptor}{body}\n{EPILOGUE}"
    )
}

fn prototype(explained: &Explained, target: &Target, types: &mut CTypes) -> String {
    let Explained { procedure, callbacks, .. } = explained;
    let function = identifier(procedure.symbol);
    let declaration = declare_function(procedure, callbacks, &function, target, types);
    if function == procedure.symbol {
        return format!("{declaration};\n");
    }
    let prefix = if target.object_format() == ObjectFormat::MachO { "_" } else { "" };
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let label: String = procedure.symbol.bytes().map(escape).collect();
    format!("{declaration} __asm__(\"{prefix}{label}\");\n")
}

fn declare_function(
    procedure: &Procedure,
    callbacks: &HashMap<usize, Procedure>,
    function: &str,
    target: &Target,
    types: &mut CTypes,
) -> String {
    // Omitting a length that is never read is an error only on WebAssembly.
    let has_lengths = !procedure.is_bind_c || target.arch() == Arch::Wasm32;
    let is_shown = |value: &&Value<_>| has_lengths || !matches!(value.role, Role::Length(_));
    let mut names = Names::default();
    let parameter = |value: &Value<_>| {
        let name = names.claim(&name(value));
        match value.role {
            Role::Argument(index) if let Some(called) = callbacks.get(&index) => {
                declare_function(called, &HashMap::new(), &format!("(*{name})"), target, types)
            }
            _ => declare(value, &name, types),
        }
    };
    let parameters: Vec<_> = procedure.arguments.iter().filter(is_shown).map(parameter).collect();
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    let declarator = format!("{function}({parameters})");
    match &procedure.result {
        Some(result) => declare(result, &declarator, types),
        None => format!("void {declarator}"),
    }
}

fn name<W>(value: &Value<W>) -> String {
    let dummy = |index: usize| match value.dummy.name.as_str() {
        "" => format!("arg{}", index + 1),
        name => name.to_owned(),
    };
    match value.role {
        Role::Argument(index) => dummy(index),
        Role::Length(index) => format!("{}_len", dummy(index)),
        Role::ResultLength => "result_len".to_owned(),
        Role::ResultAddress | Role::Result | Role::HostLink => "result".to_owned(),
    }
}

fn declare<W>(value: &Value<W>, name: &str, types: &mut CTypes) -> String {
    let is_const = value.dummy.is_read_only && !value.dummy.is_value;
    match value.form {
        _ if matches!(value.role, Role::Length(_) | Role::ResultLength) => format!("size_t {name}"),
        // An `index` is passed like a `size_t`.
        Form::Value if value.ty == firabi_ir::Type::INDEX => format!("ptrdiff_t {name}"),
        Form::Value => types.by_value(value.ty, name),
        Form::CPointer if value.dummy.is_c_funptr => c_types::procedure(name),
        Form::CPointer => format!("void *{name}"),
        Form::Reference => types.by_reference(value.ty, name, is_const),
        Form::Descriptor => format!("{}{DESCRIPTOR} *{name}", if is_const { "const " } else { "" }),
        Form::Procedure => c_types::procedure(name),
    }
}
