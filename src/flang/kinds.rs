//! The kinds of number that a target has, with their sizes and alignments.

use firabi_abi::{Arch, FloatKind, Os, Target, Type};
use firabi_passes::has_quad;

/// The kinds of real that are wider than 8.
pub(super) fn widest_reals(target: &Target) -> Vec<u32> {
    let has_ten = target.arch() == Arch::X86_64 || target.long_double() == FloatKind::X87;
    [(10, has_ten), (16, has_quad(target))].into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

/// The plug-in's lists of integers and reals: a kind, its size and its alignment, and so on. The
/// narrower kinds are laid out alike everywhere.
pub(super) fn for_plugin(target: &Target) -> [String; 2] {
    let describe = |kind: u32, ty: Type| {
        let layout = target.data_layout().layout(&ty).ok()?;
        Some(format!("{kind},{},{}", layout.size, layout.align))
    };
    // AIX aligns a real by its place in a structure, which one number cannot say.
    if target.os() == Os::Aix || target.is_gpu() {
        return Default::default();
    }
    let integers = [8, 16].into_iter().filter_map(|kind| describe(kind, Type::signed(8 * kind)));
    let reals = [8].into_iter().chain(widest_reals(target)).filter_map(|kind| {
        let format = match kind {
            8 => FloatKind::Double,
            10 => FloatKind::X87,
            _ => FloatKind::Quad,
        };
        describe(kind, Type::Float(format))
    });
    [integers.collect::<Vec<_>>().join(","), reals.collect::<Vec<_>>().join(",")]
}
