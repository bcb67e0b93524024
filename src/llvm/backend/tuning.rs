//! Where Fortran needs other choices than LLVM makes for C. None of them changes a result.

use firabi_abi::{Arch, Target};

/// LLVM has these only as options of the whole process, so the commands set them and the library does not.
pub(super) fn process_options(reorders_sums: bool) -> impl Iterator<Item = &'static str> {
    // For a sum that keeps its order, LLVM only pairs two of the terms. Their operands are often stored one by one
    // just before, and the processor stalls on a load of both.
    ALWAYS.into_iter().chain((!reorders_sums).then_some("-slp-vectorize-hor=false"))
}

const ALWAYS: [&str; 5] = [
    // The terms of a sum can be computed in vectors and then added in their order.
    "-force-ordered-reductions",
    // A loop may store hundreds of elements. After a hundred, LLVM would stop looking for the loads of
    // variables and descriptors that it can take out.
    "-memssa-check-limit=600",
    "-licm-mssa-optimization-cap=1000",
    "-licm-mssa-max-acc-promotion=1000",
    // Two columns of one array are apart, but the ranges that they cover in the outer loop are not.
    "-hoist-runtime-checks=false",
];

/// A dummy in a subscript is loaded at each use. LLVM would rearrange the addresses before it merges those loads, and
/// then take one element for two that overlap.
pub(super) const FIRST_PASSES: &str = "function(sroa<preserve-cfg>,early-cse<memssa>),";

/// What is added to the features of each function.
pub(super) fn features(target: &Target) -> &'static [&'static str] {
    // LLVM gathers elements that are a constant stride apart, which is slower than scalar code.
    if may_have_wide_vectors(target) { &["+prefer-no-gather", "+prefer-no-scatter"] } else { &[] }
}

/// LLVM's default on AMD's processors is 512 bits, and most of Fortran's inner loops are too short for that.
pub(super) fn vector_width(target: &Target) -> Option<&'static str> {
    target.cpu().starts_with("znver").then_some("256")
}

pub(super) fn may_have_wide_vectors(target: &Target) -> bool {
    target.arch() == Arch::X86_64
        && (target.cpu() != "x86-64" || target.features().contains("+avx"))
}
