//! Which extensions of x86-64 the target's processor has. Only LLVM knows for sure, so these are guesses, and
//! a wrong one may only cost time.

use firabi_abi::Target;

const WITHOUT_SSE4: [&str; 5] = ["x86-64", "nocona", "core2", "k8", "amdfam10"];
const WITH_ONLY_SSE4: [&str; 4] = ["x86-64-v2", "penryn", "nehalem", "westmere"];

pub fn may_have_sse4(target: &Target) -> bool {
    !WITHOUT_SSE4.contains(&target.cpu())
        || target.features().contains("+sse4")
        || may_have_avx(target)
}

/// Nearly all such processors have fused multiply-adds too.
pub fn may_have_avx(target: &Target) -> bool {
    !WITHOUT_SSE4.iter().chain(&WITH_ONLY_SSE4).any(|&it| it == target.cpu())
        || ["+avx", "+fma"].iter().any(|it| target.features().contains(it))
}

/// Whether 512-bit vectors take no longer than narrower ones.
pub fn has_full_width_avx512(target: &Target) -> bool {
    target.cpu() == "znver5"
}
