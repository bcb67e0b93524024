//! What a module says about its own target: its triple and its `dlti.dl_spec`.

use firabi_abi::{DataLayout, Endianness, Target, Type as CType};
use firabi_ir::{Attr, AttrKind, FloatKind, Module, Result, Type, TypeKind, key};

use super::c_types::c_float;
use super::devices::device_of;

pub fn check_host(module: &Module, target: &Target) -> Result<()> {
    let contradiction = |what: String| {
        module.location.error(format!("the target {target} contradicts this module, {what}; print the FIR again for that target"))
    };
    // flang has folded sizes into the FIR by the layout that it states here.
    if let Some(layout) = module.attrs.read(key::DATA_LAYOUT)
        && layout != target.llvm_data_layout()
        && !module
            .attrs
            .read(key::TARGET_TRIPLE)
            .is_some_and(|triple| is_same_platform(triple, target))
    {
        return Err(contradiction(format!("whose data layout is `{layout}`")));
    }
    for &(key, value) in entries(module) {
        let is_contradicted = match key.as_type().map(|ty| ty.kind()) {
            Some(TypeKind::OpaquePointer { address_space: 0 }) => value
                .as_ints()
                .is_some_and(|bits| bits.first() != Some(&target.pointer_bits().into())),
            _ => endianness(key, value).is_some_and(|stated| stated != target.endianness()),
        };
        if is_contradicted {
            return Err(contradiction(format!("whose layout has `{key} = {value}`")));
        }
    }
    Ok(())
}

fn is_same_platform(triple: &str, target: &Target) -> bool {
    triple
        .parse()
        .is_ok_and(|stated: Target| stated.arch() == target.arch() && stated.os() == target.os())
}

/// The device of a `gpu.module`. Its numbers are aligned as its host's are, by that target and then
/// by the `inherited` entries; the module's own entries come last. The host has no say about
/// pointers and the byte order.
pub fn device_target(module: &Module, host: &Target, inherited: Entries) -> Result<Target> {
    let device = device_of(module)?;
    let mut layout = device.data_layout().clone();
    let is_number = |ty: Type| ty.int_bits().is_some() || ty.float_kind().is_some();
    let numbers = inherited.iter().filter(|(key, _)| key.as_type().is_some_and(is_number));
    align_like(&mut layout, host.data_layout())
        .and_then(|()| {
            numbers
                .chain(entries(module))
                .try_for_each(|&(key, value)| apply(&mut layout, key, value))
        })
        .map_err(|error| module.location.error(error.to_string()))?;
    Ok(device.with_data_layout(layout))
}

/// Aligns integers and reals as `host` does.
pub fn align_like(layout: &mut DataLayout, host: &DataLayout) -> firabi_abi::Result<()> {
    for bits in [8, 16, 32, 64, 128] {
        layout.set_integer_align(bits, host.layout(&CType::signed(bits))?.align)?;
    }
    for kind in FloatKind::ALL.map(c_float) {
        // A host may lack a format that the device has.
        if let Ok(theirs) = host.layout(&CType::Float(kind)) {
            layout.set_float_align(kind, theirs.align)?;
        }
    }
    Ok(())
}

pub type Entries = &'static [(Attr, Attr)];

pub fn entries(module: &Module) -> Entries {
    match module.attrs.raw(key::DATA_LAYOUT_ENTRIES).map(Attr::kind) {
        Some(AttrKind::DataLayout(entries)) => entries,
        _ => &[],
    }
}

fn endianness(key: Attr, value: Attr) -> Option<Endianness> {
    let is_big = value.as_str() == Some("big");
    (key.as_str() == Some("dlti.endianness")).then_some(if is_big {
        Endianness::Big
    } else {
        Endianness::Little
    })
}

/// A type's entry lists its alignment in bits, after its size if it is a pointer.
fn apply(layout: &mut DataLayout, key: Attr, value: Attr) -> firabi_abi::Result<()> {
    if let Some(order) = endianness(key, value) {
        layout.set_endianness(order);
    }
    let bytes: Vec<_> =
        value.as_ints().unwrap_or_default().iter().map(|&bits| bits as u64 / 8).collect();
    match (key.as_type().map(|ty| ty.kind()), &bytes[..]) {
        (Some(&TypeKind::Int { bits, .. }), &[align, ..]) => layout.set_integer_align(bits, align),
        (Some(&TypeKind::Float(kind)), &[align, ..]) => {
            layout.set_float_align(c_float(kind), align)
        }
        (Some(&TypeKind::OpaquePointer { address_space }), &[size, align, ..]) => {
            layout.set_pointer(address_space, size, align)
        }
        _ => Ok(()),
    }
}
