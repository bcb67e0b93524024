//! The C functions through which Fortran reaches what it cannot call directly.

use std::path::{Path, PathBuf};

use crate::commands::bind::Request;
use crate::commands::bind::module::{Action, Body, Link, Module, Passing, Procedure, Shim, Spec};
use crate::process::Failure;

/// Fortran names are unique in their module, and modules in a program.
pub(super) fn symbol(module: &Module, procedure: &Procedure) -> String {
    format!("{}_shim_{}", module.name, module[procedure.name].fortran)
}

pub(crate) fn shim(module: &Module, request: &Request, path: &Path) -> Result<String, Failure> {
    let mut text =
        format!("/* Written by firabi bind, for the Fortran module {}. */\n", module.name);
    for definition in &request.macros {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        // Like a compiler, take a definition to end with its line.
        let value = value.lines().next().unwrap_or_default();
        let bare = name.split('(').next().unwrap_or(name);
        text += &format!("#ifndef {bare}\n#define {name} {value}\n#endif\n");
    }
    for header in request.include.iter().chain(&request.headers) {
        text += &format!("#include {}\n", include_name(header, path)?);
    }
    text += "#include <string.h>\n";
    for item in &module.items {
        if let Body::Procedure(procedure) = &item.body
            && let Link::Shim(shim) = &procedure.link
        {
            text += &function(&symbol(module, procedure), procedure, shim);
        }
    }
    Ok(text)
}

/// A header that was given by a relative path is included by its path from the shim.
fn include_name(header: &str, shim: &Path) -> Result<String, Failure> {
    let path = Path::new(header);
    if !path.is_file() {
        return Ok(format!("<{header}>"));
    }
    let folder = shim.parent().filter(|it| !it.as_os_str().is_empty());
    let Some(folder) = folder.filter(|_| path.is_relative()) else {
        return Ok(format!("\"{header}\""));
    };
    let from = folder.canonicalize().map_err(Failure::io("write", shim))?;
    let to = std::path::absolute(path).map_err(Failure::io("read", path))?;
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".as_ref());
    Ok(format!("\"{}\"", up.chain(to.iter().skip(shared)).collect::<PathBuf>().display()))
}

fn function(symbol: &str, procedure: &Procedure, shim: &Shim) -> String {
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for ((ty, dummy), number) in shim.parameters.iter().zip(&procedure.dummies).zip(1..) {
        let name = format!("arg{number}");
        let (own, argument) = match (dummy.passing, dummy.object.spec) {
            (Passing::ShimInput, _) => ("const void *", format!("(*({ty} *){name})")),
            // It may be narrower or unsigned in C.
            (Passing::Value, Spec::Integer("c_int" | "c_int32_t")) if ty != "int" => {
                ("int", format!("(({ty}){name})"))
            }
            _ => (&ty[..], name.clone()),
        };
        parameters.push(declare(own, &name));
        arguments.push(argument);
    }
    let value = match &shim.action {
        Action::Call(callee) => format!("{callee}({})", arguments.join(", ")),
        Action::TakeAddress(variable) => format!("&{variable}"),
    };
    let (result, body) = match (&shim.result, procedure.result) {
        (None, _) => ("void", format!("{value};")),
        (Some(ty), Some(_)) => (&ty[..], format!("return {value};")),
        (Some(ty), None) => {
            parameters.push("void *result".to_owned());
            (
                "void",
                format!(
                    "{} = {value};\n    memcpy(result, &value, sizeof value);",
                    declare(ty, "value")
                ),
            )
        }
    };
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    format!("\n{}({parameters}) {{\n    {body}\n}}\n", declare(result, symbol))
}

fn declare(ty: &str, name: &str) -> String {
    match ty {
        // The name would have to go inside the type.
        _ if ty.contains(['(', '[']) => format!("__typeof__({ty}) {name}"),
        _ if ty.ends_with('*') => format!("{ty}{name}"),
        _ => format!("{ty} {name}"),
    }
}
