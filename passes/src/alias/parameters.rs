//! `function-attributes`: marks dummy arguments `noalias`.
//!
//! That says more than alias scopes do: no call can touch the argument either, so LLVM may keep its
//! value in a register across one. That is false of a call that lets another thread in, such as
//! `omp_set_lock`. A function that may make one has only its scopes.

use firabi_ir::{Body, Module, PointerKind, Result, Type, TypeKind, key};

use crate::analysis::dummies::unaliased_arguments;
use crate::analysis::provenance::Provenance;
use crate::analysis::synchronisation::synchronising_functions;
use crate::context::{Context, for_each_definition};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !context.options.optimize {
        return Ok(());
    }
    let synchronising = synchronising_functions(module);
    for_each_definition(module, |function| {
        if !function.attrs.holds(key::WANTS_ALIAS_FACTS) || synchronising.contains(&function.name) {
            return Ok(());
        }
        let provenance = Provenance::new(&function.body, Body::ROOT);
        let unaliased = unaliased_arguments(function, &function.body, Body::ROOT, &provenance);
        for (at, &ty) in function.inputs().iter().enumerate() {
            // An outlined region's callees may reach its variables by the host link too.
            let is_shared = function.argument_attrs()[at].holds(key::IS_UNALIASED);
            if unaliased[at] && is_plain_reference(ty) && !is_shared {
                function.argument_attrs_mut()[at].mark(key::NOALIAS);
            }
        }
        Ok(())
    })
}

fn is_plain_reference(ty: Type) -> bool {
    matches!(*ty.kind(), TypeKind::Pointer { kind: PointerKind::Ref, pointee, volatile: false }
        if !matches!(pointee.kind(), TypeKind::BoxProc(_)))
}
