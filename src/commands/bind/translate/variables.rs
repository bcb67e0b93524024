//! Global variables.
//!
//! A `BIND(C)` variable in a module is a tentative definition, and Fortran has no way of only
//! referring to one. GNU ld prefers a library's definition to it. lld does not, and so gives the
//! program and the library a new variable that holds zeros.

use clang::{Entity, Type};

use super::types::{elements, is_const};
use super::{Outcome, Translator};
use crate::commands::bind::header::probes::Probed;
use crate::commands::bind::module::{Action, Body, Link, Procedure, Shim, Spec, Variable};
use crate::commands::bind::names::Class;
use crate::commands::c::declarations::symbol;

impl<'tu> Translator<'_, 'tu> {
    pub(super) fn variable(&mut self, first: Entity<'tu>) {
        let (variable, name) = (self.selection.latest(first), self.selection.name(first));
        let Some(ty) = variable.get_type() else { return };
        if let Some(Probed::Constant(value)) = self.header.probed.get(&name)
            && let Ok(constant) = self.constant(value)
        {
            return self.push_constant(first, value, constant);
        }
        let body = self.module_variable(variable, &name, ty).or_else(|why| {
            if self.request.shim.is_none() {
                return Err(format!("{why}; --shim gives its address"));
            }
            let result = Some("const volatile void *".to_owned());
            let shim =
                Shim { action: Action::TakeAddress(name.clone()), parameters: Vec::new(), result };
            Ok(Body::Procedure(Procedure {
                name: self.name(format!("{name}_address"), Class::Procedure),
                link: Link::Shim(shim),
                prototype: format!(
                    "The address of {name}, whose type is {}",
                    ty.get_display_name()
                ),
                dummies: Vec::new(),
                result: Some(Spec::Pointer),
            }))
        });
        self.push(first, body);
    }

    fn module_variable(&mut self, variable: Entity, name: &str, ty: Type<'tu>) -> Outcome<Body> {
        let symbol = symbol(variable, self.target).ok_or("it is a static variable")?;
        if variable.get_tls_kind().is_some() {
            return Err("each thread has its own".to_owned());
        }
        if !self.request.variables {
            return Err("variables need --variables".to_owned());
        }
        let object = self.object(ty, name)?;
        self.claim_symbol(&symbol, name)?;
        let is_volatile =
            [ty, elements(ty).0].iter().any(|it| it.get_canonical_type().is_volatile_qualified());
        let name = self.name(name.to_owned(), Class::Variable);
        Ok(Body::Variable(Variable { name, symbol, object, is_const: is_const(ty), is_volatile }))
    }
}
