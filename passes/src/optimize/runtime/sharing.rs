//! One copy of a replacement for all calls that look alike.

use firabi_ir::dialect::Property;
use firabi_ir::{OpKind, Type};

use super::{Call, Replaced};
use crate::build::{Term, digest};
use crate::flang::runtime::Parameter;

/// What a replacement may learn of an argument.
#[derive(Clone, Copy)]
enum Argument {
    /// Only its type. It is passed to the shared code.
    Passed(Type),
    Absent(Type),
    /// A flag or a dimension.
    Constant(i128),
}

impl<'c> Call<'c, '_, '_> {
    /// Replaces the call by one of a helper, in which `replace` replaces a call just like it.
    pub(super) fn share(
        &self,
        replace: impl for<'h> FnOnce(&Call<'h, '_, '_>) -> Replaced<'h>,
    ) -> Replaced<'c> {
        let (types, results) =
            self.c.read(|body| (body.types(&self.op.operands), body.types(&self.op.results)));
        // Arithmetic follows the floating-point rules of the function that it is in.
        if results.iter().any(|ty| ty.float_kind().is_some() || ty.complex_part().is_some()) {
            return None;
        }
        let arguments: Vec<_> = self.parameters().map(|at| (at, self.classify(at))).collect();
        let passed = arguments.iter().filter(|it| matches!(it.1, Argument::Passed(_)));
        let passed: Vec<_> = passed.map(|it| self.typed(it.0)).collect();
        let spelled = arguments.iter().map(|(_, argument)| match argument {
            Argument::Passed(ty) => format!("{ty};"),
            Argument::Absent(_) => "absent;".to_owned(),
            Argument::Constant(value) => format!("{value};"),
        });
        let name = format!("{:?}.{}", self.entry, digest(spelled.collect::<String>().as_bytes()));
        self.c.try_helper(Some(Property::NoInline), &name, &passed, &results, |c, given| {
            let (mut op, mut given) = (self.op.clone(), given.iter());
            for (&(at, argument), &ty) in arguments.iter().zip(&types) {
                let value = match argument {
                    Argument::Passed(_) => *given.next()?,
                    Argument::Absent(ty) if ty.is_box() => c.op(OpKind::Absent, &[], ty),
                    Argument::Absent(ty) => c.op(OpKind::ZeroBits, &[], ty),
                    Argument::Constant(value) => c.int(value, ty),
                };
                self.entry.set_argument(&mut op, at, value.to(ty).value);
            }
            op.results =
                c.build(|b| results.iter().map(|&ty| b.body.new_placeholder(ty)).collect());
            let replaced = replace(&Call { c, id: self.id, op: &op, entry: self.entry })?;
            let typed = replaced.iter().zip(&results).map(|(result, &ty)| result.to(ty).value);
            Some(typed.map(|value| c.term(value)).collect::<Vec<Term>>())
        })
    }

    fn classify(&self, at: Parameter) -> Argument {
        let argument = self.typed(at);

        match argument.constant() {
            Some(value)
                if at != Parameter::Line && [Type::I1, Type::I32].contains(&argument.ty()) =>
            {
                Argument::Constant(value)
            }
            _ if self.is_absent(at) => Argument::Absent(argument.ty()),
            _ => Argument::Passed(argument.ty()),
        }
    }
}
