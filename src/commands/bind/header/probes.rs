//! Finds the type and value of a macro by declaring variables that it initialises.

use std::collections::{BTreeMap, HashMap};

use clang::{Entity, EntityKind, EvaluationResult, StorageClass, Type};

use super::macros::Macros;
use crate::commands::c::files::Files;

const LINES_PER_PROBE: u32 = 6;

pub(crate) enum Probed<'tu> {
    /// A macro that only marks something, or that is undefined again.
    Nothing,
    NoConstant,
    Constant(Value<'tu>),
}

pub(crate) struct Value<'tu> {
    pub ty: Type<'tu>,
    /// Without parentheses or implicit conversions.
    pub expression: Entity<'tu>,
    /// clang gives every real as a `double`.
    pub number: Option<EvaluationResult>,
    pub fits_double: bool,
    pub as_address: Option<i64>,
}

enum Candidate {
    Marker,
    Unsafe,
    Macro,
    Variable,
}

pub(super) struct Probes(BTreeMap<String, Candidate>);

impl Probes {
    pub fn new(entities: &[Entity], files: &Files) -> Self {
        let macros = Macros::new(entities);
        let candidate = |entity: &Entity| {
            let kind = entity.get_kind();
            let is_static_const = kind == EntityKind::VarDecl
                && entity.get_storage_class() == Some(StorageClass::Static)
                && entity.get_type()?.get_canonical_type().is_const_qualified();
            if kind != EntityKind::MacroDefinition && !is_static_const {
                return None;
            }
            let name = files.span(entity).and(entity.get_name())?;
            let candidate = match kind {
                EntityKind::VarDecl => Candidate::Variable,
                _ if entity.is_function_like_macro() => return None,
                _ if macros.is_marker(&name) => Candidate::Marker,
                _ if macros.is_safe_to_expand(&name) => Candidate::Macro,
                _ => Candidate::Unsafe,
            };
            Some((name, candidate))
        };
        Self(entities.iter().filter_map(candidate).collect())
    }

    pub fn source(&self) -> String {
        let probe = |(n, (name, candidate)): (usize, (&String, &Candidate))| {
            let (defined, value) = match candidate {
                Candidate::Marker => ("0".to_owned(), "0"),
                Candidate::Unsafe => (format!("defined({name})"), "(void)0"),
                Candidate::Macro => (format!("defined({name})"), &name[..]),
                Candidate::Variable => ("1".to_owned(), &name[..]),
            };
            // Parentheses would accept `1, 2`, and `__builtin_choose_expr` does not.
            format!(
                "#if {defined}\n\
                 extern int firabi_defined_{n};\n\
                 static const __auto_type firabi_value_{n} = __builtin_choose_expr(1, {value}, 0);\n\
                 static const int firabi_fits_{n} = ({value}) == (double)({value});\n\
                 static const __INTPTR_TYPE__ firabi_address_{n} = (__INTPTR_TYPE__)({value});\n\
                 #endif\n"
            )
        };
        self.0.iter().enumerate().map(probe).collect()
    }

    /// `has_error` takes a line of [`Self::source`], counted from 0.
    pub fn results<'tu>(
        &self,
        declarations: &[Entity<'tu>],
        has_error: impl Fn(u32) -> bool,
    ) -> HashMap<String, Probed<'tu>> {
        let by_name: HashMap<_, _> =
            declarations.iter().filter_map(|it| Some((it.get_name()?, *it))).collect();
        let result = |n: u32| {
            let variable = |role: &str, line: u32| {
                let found = by_name.get(&format!("firabi_{role}_{n}"));
                found.filter(|_| !has_error(n * LINES_PER_PROBE + line))
            };
            let integer = |role, line| match variable(role, line)?.evaluate()? {
                EvaluationResult::SignedInteger(value) => Some(value),
                _ => None,
            };
            let value = || {
                let variable = variable("value", 2)?;
                Some(Value {
                    ty: variable.get_type()?.get_canonical_type(),
                    expression: chosen(variable.get_children().pop()?),
                    number: variable.evaluate(),
                    fits_double: integer("fits", 3) == Some(1),
                    as_address: integer("address", 4),
                })
            };
            match variable("defined", 1) {
                None => Probed::Nothing,
                Some(_) => value().map_or(Probed::NoConstant, Probed::Constant),
            }
        };
        self.0.keys().cloned().zip((0..).map(result)).collect()
    }
}

/// libclang gives no kind to implicit conversions, nor to `__builtin_choose_expr`.
fn chosen(mut expression: Entity) -> Entity {
    while matches!(expression.get_kind(), EntityKind::UnexposedExpr | EntityKind::ParenExpr)
        && let [inner] | [_, inner, _] = expression.get_children()[..]
    {
        expression = inner;
    }
    expression
}
