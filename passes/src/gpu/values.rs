//! A kernel's `VALUE` arguments. flang passes some as the address of a copy on the host, which the
//! device cannot read. Every other dummy argument of a kernel says where its data is.

use firabi_ir::{Attrs, Function, Result, Type, TypeKind, key};

fn is_on_host(ty: Type, attrs: &Attrs) -> bool {
    use TypeKind::{Box, BoxChar, Pointer};
    !attrs.holds(key::CUDA_ARGUMENT_DATA)
        && matches!(ty.kind(), Pointer { .. } | Box { .. } | BoxChar { .. })
}

/// What a CUDA Fortran kernel takes once [`receive_records`] has changed it.
pub fn inputs(kernel: &Function) -> Vec<Type> {
    let input = |(&ty, attrs): (&Type, &Attrs)| {
        let is_record =
            |pointee: &Type| pointee.record().is_some() && !attrs.holds(key::OPTIONAL_ARGUMENT);
        ty.pointee().filter(|it| is_record(it) && is_on_host(ty, attrs)).unwrap_or(ty)
    };
    kernel.inputs().iter().zip(kernel.argument_attrs()).map(input).collect()
}

/// Makes a kernel take such records themselves, each thread into a copy of its own.
pub fn receive_records(kernel: &mut Function) -> Result<()> {
    let (old, new) = (kernel.inputs(), inputs(kernel));
    for (&ty, attrs) in new.iter().zip(kernel.argument_attrs()) {
        if let Some(name) = attrs.read(key::BINDC_NAME).filter(|_| is_on_host(ty, attrs)) {
            return Err(kernel.location.error(format!(
                "`{name}` is not supported: a kernel's `value` argument cannot be a string, an \
                 array or optional"
            )));
        }
    }
    kernel.set_type(new.clone(), Vec::new());
    let Some(entry) = kernel.body.entry() else { return Ok(()) };
    for (at, &ty) in new.iter().enumerate().filter(|&(at, &ty)| ty != old[at]) {
        let address = kernel.body.remove_argument(entry, at);
        let value = kernel.body.insert_argument(entry, at, ty);
        kernel.body.prepend(entry, kernel.location, |b| {
            let copy = b.alloca(ty);
            b.store(value, copy);
            let copy = b.convert(copy, old[at]);
            b.body.replace_value(address, copy);
        });
    }
    kernel.body.apply_replacements();
    Ok(())
}
