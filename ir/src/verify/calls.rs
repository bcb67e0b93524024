//! References to symbols, and calls against their callees.

use super::{Symbols, is_intrinsic};
use crate::{Attrs, Body, Clause, Function, Item, Name, Op, OpKind, Type, Value, key};

impl Symbols<'_> {
    fn find(&self, name: Name) -> Result<&Item, String> {
        self.items.get(&name).copied().ok_or_else(|| format!("`{name}` is not declared"))
    }

    pub fn check_references(&self, body: &Body, op: &Op) -> Result<(), String> {
        if matches!(op.kind, OpKind::Call | OpKind::Dispatch | OpKind::GpuLaunchFunc) {
            op.check_parameters(body, self.is_rewritten).map_err(|fault| format!("it {fault}"))?;
        }
        match op.kind {
            OpKind::Call => match op.callee().map(|name| self.find(name)).transpose()? {
                Some(Item::Function(callee)) => self.check_call(body, op, callee),
                Some(_) => Err("its callee is not a function".into()),
                None => Ok(()),
            },
            OpKind::AddressOf => {
                match op.attrs.symbol("symbol").map(|name| self.find(name)).transpose()? {
                    Some(Item::Function(it)) if is_intrinsic(it.name) => {
                        Err("an intrinsic of LLVM has no address".into())
                    }
                    Some(Item::Function(_) | Item::Global(_)) => Ok(()),
                    _ => Err("its symbol is not a function or a global".into()),
                }
            }
            OpKind::GpuLaunchFunc | OpKind::CufKernelLaunch => self.check_launch(body, op),
            kind => kind.clauses().iter().try_for_each(|&clause| self.check_clause(op, clause)),
        }
    }

    fn check_clause(&self, op: &Op, clause: Clause) -> Result<(), String> {
        let Some((_, wanted)) = clause.symbols() else { return Ok(()) };
        op.clause_symbols(clause).try_for_each(|name| match self.find(name)? {
            Item::Symbol(recipe) if recipe.op.kind == wanted => Ok(()),
            Item::Function(_) if wanted == OpKind::Func => Ok(()),
            _ => Err(format!("`{name}` is not a `{}`", wanted.name())),
        })
    }

    fn check_call(&self, body: &Body, call: &Op, callee: &Function) -> Result<(), String> {
        // flang passes its runtime addresses of other types than it declares.
        let fits = |(&value, &wanted): (&Value, &Type)| {
            body.ty(value) == wanted || wanted.is_address() && wanted.resembles(body.ty(value))
        };
        let (passed, declared) = (call.operands.len(), callee.inputs().len());
        if passed < declared
            || passed > declared && !callee.attrs.or_empty(key::VARARGS)
            || !call.operands.iter().zip(callee.inputs()).all(fits)
            || body.types(&call.results) != callee.results()
        {
            return Err(format!(
                "it does not fit the type of `{}`, `{}`",
                callee.name,
                callee.ty()
            ));
        }
        if is_intrinsic(callee.name) {
            return check_intrinsic(call, callee);
        }
        if !self.is_rewritten && !call.attrs.has("arg_attrs") && !call.attrs.has("res_attrs") {
            return Ok(());
        }
        self.check_attributes("argument", &call.argument_attrs(), callee.argument_attrs())?;
        self.check_attributes("result", &call.result_attrs(), callee.result_attrs())
    }

    fn check_attributes(
        &self,
        what: &str,
        at_call: &[Attrs],
        at_callee: &[Attrs],
    ) -> Result<(), String> {
        for (position, (ours, theirs)) in at_call.iter().zip(at_callee).enumerate() {
            let is_copy = theirs.holds(key::BYVAL) || theirs.holds(key::BYREF);
            let names = key::ABI.into_iter().chain(is_copy.then_some(key::POINTEE_ALIGN.name()));
            for name in names.filter(|&name| self.is_rewritten || ours.holds(name)) {
                if ours.raw(name) != theirs.raw(name) {
                    return Err(format!(
                        "it disagrees with its callee about `{name}` on {what} {position}"
                    ));
                }
            }
        }
        Ok(())
    }
}

/// No calling convention applies to an intrinsic. An extension is harmless there, and the rest is not.
fn check_intrinsic(call: &Op, callee: &Function) -> Result<(), String> {
    let at_call = [call.argument_attrs(), call.result_attrs()].concat();
    let all = || at_call.iter().chain(callee.argument_attrs()).chain(callee.result_attrs());
    let mut names = key::ABI.into_iter().filter(|name| !key::EXTENSIONS.contains(name));
    match names.find(|&name| all().any(|attrs| attrs.holds(name))) {
        Some(name) => Err(format!("an intrinsic of LLVM takes no `{name}`")),
        None => Ok(()),
    }
}
