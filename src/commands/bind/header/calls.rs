//! Has clang check each `--call`, and find the type of its result.

use std::collections::HashMap;

use clang::{Entity, EntityKind, Type};

use crate::commands::bind::Call;
use crate::process::Failure;

const PREFIX: &str = "firabi_call_";

/// The first line of both sources. Call `n`, counted from 0, is on line `n + 2`.
const STRICTNESS: &str = concat!(
    r#"_Pragma("clang diagnostic error \"-Wimplicit-function-declaration\"") "#,
    r#"_Pragma("clang diagnostic error \"-Wint-conversion\"") "#,
    r#"_Pragma("clang diagnostic error \"-Wincompatible-pointer-types\"")"#,
    "\n"
);

pub(crate) struct Called<'tu> {
    /// A function with the call's parameters.
    pub function: Entity<'tu>,
    /// `None` if the callee is a macro for a statement.
    pub result: Option<Type<'tu>>,
}

pub(super) fn prototypes(calls: &[Call]) -> String {
    let prototype = |(n, call): (usize, &Call)| format!("void {PREFIX}{n}{};\n", call.parameters);
    STRICTNESS.to_owned() + &calls.iter().enumerate().map(prototype).collect::<String>()
}

/// Functions that make the calls. `entities` come from parsing [`prototypes`].
pub(super) fn definitions(entities: &[Entity], calls: &[Call]) -> Result<String, Failure> {
    let mut text = STRICTNESS.to_owned();
    for (n, (function, call)) in functions(entities).zip(calls).enumerate() {
        let names: Option<Vec<_>> =
            function.get_arguments().unwrap_or_default().iter().map(Entity::get_name).collect();
        let names = (names.filter(|_| !call.parameters.contains("...")))
            .ok_or_else(|| refusal(call, "give every parameter a type and a name"))?;
        let Call { callee, parameters, .. } = call;
        text += &format!("void {PREFIX}{n}{parameters} {{ {callee}({}); }}\n", names.join(", "));
    }
    Ok(text)
}

pub(super) fn called<'tu>(entities: &[Entity<'tu>]) -> Vec<Called<'tu>> {
    let called = |function: Entity<'tu>| {
        let statement = function.get_children().pop().and_then(|body| body.get_child(0));
        let result = statement.filter(Entity::is_expression).and_then(|it| it.get_type());
        Called { function, result }
    };
    functions(entities).map(called).collect()
}

pub(super) fn refuse_errors(errors: &HashMap<u32, String>, calls: &[Call]) -> Result<(), Failure> {
    let failure = |(call, line): (&Call, u32)| Some(refusal(call, errors.get(&line)?));
    calls.iter().zip(2..).find_map(failure).map_or(Ok(()), Err)
}

fn functions<'tu>(entities: &[Entity<'tu>]) -> impl Iterator<Item = Entity<'tu>> {
    let is_call = |it: &Entity| it.get_name().is_some_and(|name| name.starts_with(PREFIX));
    entities.iter().copied().filter(|it| it.get_kind() == EntityKind::FunctionDecl).filter(is_call)
}

fn refusal(call: &Call, why: &str) -> Failure {
    Failure::message(format!("--call '{}{}': {why}", call.callee, call.parameters))
}
