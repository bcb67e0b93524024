//! `host-assumptions`: flang prints FIR as if every target laid out data like x86-64. What that
//! gets wrong is corrected here, or else refused.

mod c_pointers;
mod runtime_calls;
mod type_descriptions;

use firabi_abi::{Arch, Target};
use firabi_ir::{Module, Result, Type, key};

use crate::context::Context;
use crate::flang::names;
use crate::flang::type_descriptions::type_infos;
use crate::layout::{Layouts, align_like};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if target.arch() == Arch::X86_64 || target.is_gpu() {
        return Ok(());
    }
    if target.pointer_bits() < 64 {
        c_pointers::refuse_wide_ones(module, context.layouts)?;
        runtime_calls::narrow_sizes(module, context.layouts)?;
    }
    type_descriptions::correct(module, context.layouts)
}

/// The sizes that flang gives to those of the module's derived types that have another size on
/// `target`. A constant that it has computed from one of them is wrong.
pub fn misjudged_sizes(module: &Module, target: &Target) -> Vec<u64> {
    let (assumed, actual) = (assumed_layouts(module, target), Layouts::plain(target.clone()));
    let misjudged = |ty| {
        let size = assumed.of(ty).ok()?.size;
        (size != actual.of(ty).ok()?.size).then_some(size)
    };
    let is_programs_own =
        |ty: &Type| ty.record().is_some_and(|it| !names::is_part_of_descriptions(it));
    derived_types(module).filter(is_programs_own).filter_map(misjudged).collect()
}

/// How the front end has laid out types for `target`. Its pointers and descriptors are always x86-64's.
fn assumed_layouts(module: &Module, target: &Target) -> Layouts {
    let host: Target = "x86_64-linux-gnu".parse().expect("a known target");
    let mut layout = host.data_layout().clone();
    if module.attrs.holds(key::TARGET_ALIGNMENTS) {
        align_like(&mut layout, target.data_layout()).expect("a target's alignments are valid");
    }
    Layouts::plain(host.with_data_layout(layout))
}

fn derived_types(module: &Module) -> impl Iterator<Item = Type> {
    type_infos(module).map(|(_, info)| info.ty)
}
