//! `host-assumptions`: flang prints FIR as if every target laid out data like x86-64. What that
//! gets wrong is corrected here, or else refused.

mod c_pointers;
mod runtime_calls;
mod type_descriptions;

use firabi_abi::{Arch, Target};
use firabi_ir::{Module, Result, Type};

use crate::context::Context;
use crate::flang::names;
use crate::flang::type_descriptions::type_infos;
use crate::layout::Layouts;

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
    let (assumed, actual) = (assumed_layouts(), Layouts::plain(target.clone()));
    let misjudged = |ty| {
        let size = assumed.of(ty).ok()?.size;
        (size != actual.of(ty).ok()?.size).then_some(size)
    };
    let is_programs_own =
        |ty: &Type| ty.record().is_some_and(|it| !names::is_part_of_descriptions(it));
    derived_types(module).filter(is_programs_own).filter_map(misjudged).collect()
}

fn assumed_layouts() -> Layouts {
    Layouts::plain("x86_64-linux-gnu".parse().expect("a known target"))
}

fn derived_types(module: &Module) -> impl Iterator<Item = Type> {
    type_infos(module).map(|(_, info)| info.ty)
}
