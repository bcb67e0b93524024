//! `function-attributes`: tells LLVM what Fortran promises about dummy arguments.
//!
//! It uses `noalias` on parameters, which LLVM turns into fresh scopes for each call that it inlines.
//! Type-based alias tags would be reused from one inlined call to the next, which is wrong.

use firabi_ir::{Attr, Body, Module, PointerKind, Result, Type, TypeKind};

use crate::alias::{Provenance, unaliased_arguments};
use crate::support::{Context, for_each_definition};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !context.options.optimize {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let provenance = Provenance::new(&function.body, Body::ROOT);
        let unaliased = unaliased_arguments(function, &function.body, Body::ROOT, &provenance);
        for (at, &ty) in function.inputs().iter().enumerate() {
            if unaliased[at] && is_plain_reference(ty) {
                function.argument_attrs_mut()[at].set("llvm.noalias", Attr::UNIT);
            }
        }
        Ok(())
    })
}

fn is_plain_reference(ty: Type) -> bool {
    matches!(*ty.kind(), TypeKind::Pointer { kind: PointerKind::Ref, pointee, volatile: false }
        if !matches!(pointee.kind(), TypeKind::BoxProc(_)))
}
