//! The target-specific data of `closures.c`: how to allocate executable memory, and the machine
//! code of a thunk.
//!
//! A thunk loads the address of its closure, whose first two words are the host link and the target
//! function. It puts the link where the pass `closure-entries` expects it, and jumps to the target.
//! It changes only caller-saved registers that carry no argument, and never the stack pointer.

use firabi_abi::{Arch, Endianness, FloatAbi, Os, Target};

/// `firabi_platform`, as LLVM IR.
pub(super) fn definition(target: &Target) -> String {
    let (memory, map_anonymous) = match target.os() {
        Os::Linux => ("unix", 0x20),
        Os::MacOs | Os::FreeBsd | Os::NetBsd | Os::OpenBsd => ("unix", 0x1000),
        Os::Aix => ("unix", 0x10),
        Os::Windows => ("windows", 0),
        _ => ("no", 0),
    };
    let Thunk { code, closure_at } = thunk(target);
    let (word, size) = (format!("i{}", target.pointer_bits()), code.len());
    let bytes: String = code.iter().map(|byte| format!("\\{byte:02X}")).collect();
    format!(
        "@firabi_thunk = constant [{size} x i8] c\"{bytes}\"\n\
         @firabi_platform = constant {{ ptr, {word}, ptr, {word}, {word} }} {{ \
         ptr @firabi_{memory}_memory, {word} {map_anonymous}, ptr @firabi_thunk, {word} {size}, \
         {word} {closure_at} }}\n"
    )
}

#[derive(Default)]
struct Thunk {
    code: Vec<u8>,
    /// Where the closure's address is to be written.
    closure_at: usize,
}

impl Thunk {
    /// Code that has the closure's address as an immediate operand.
    fn around(before: &[u8], address_bytes: usize, after: &[u8]) -> Self {
        let mut code = [before, &vec![0; address_bytes], after].concat();
        code.resize(code.len().next_multiple_of(8), 0);
        Self { code, closure_at: before.len() }
    }

    /// Code that loads the closure's address from the next aligned word after it.
    fn before_address(target: &Target, mut code: Vec<u8>) -> Self {
        let word = target.pointer_bits() as usize / 8;
        code.resize(code.len().next_multiple_of(word), 0);
        Self::around(&code, word, &[])
    }
}

#[rustfmt::skip]
fn thunk(target: &Target) -> Thunk {
    let words = |words: &[u32]| {
        let bytes = words.iter().flat_map(|word| match target.endianness() {
            Endianness::Little => word.to_le_bytes(),
            Endianness::Big => word.to_be_bytes(),
        });
        Thunk::before_address(target, bytes.collect())
    };
    match target.arch() {
        Arch::X86_64 => Thunk::around(&[
            0xf3, 0x0f, 0x1e, 0xfa, // endbr64
            0x49, 0xbb,             // movabs $closure, %r11
        ], 8, &[
            0x4d, 0x8b, 0x13,       // mov (%r11), %r10
            0x41, 0xff, 0x63, 0x08, // jmp *8(%r11)
        ]),
        Arch::X86 => Thunk::around(&[
            0xf3, 0x0f, 0x1e, 0xfb, // endbr32
            0xb8,                   // mov $closure, %eax
        ], 4, &[
            0x8b, 0x08,             // mov (%eax), %ecx
            0xff, 0x60, 0x04,       // jmp *4(%eax)
        ]),
        Arch::AArch64 => words(&[
            0xd503245f, // bti c
            0x58000071, // ldr x17, closure
            0xa940462f, // ldp x15, x17, [x17]
            0xd61f0220, // br x17
        ]),
        // These are A32. Loading the pc enters a Thumb target too.
        Arch::Arm if target.float_abi() == FloatAbi::Hard => words(&[
            0xeeb07b46, // vmov.f64 d7, d6
            0xeeb06b45, // vmov.f64 d6, d5
            0xeeb05b44, // vmov.f64 d5, d4
            0xeeb04b43, // vmov.f64 d4, d3
            0xeeb03b42, // vmov.f64 d3, d2
            0xeeb02b41, // vmov.f64 d2, d1
            0xeeb01b40, // vmov.f64 d1, d0
            0xe59fc004, // ldr r12, closure
            0xed9c0b00, // vldr d0, [r12]
            0xe59cf004, // ldr pc, [r12, #4]
        ]),
        Arch::Arm => words(&[
            0xe59fc000, // ldr r12, closure
            0xe89c9000, // ldm r12, {r12, pc}
        ]),
        Arch::RiscV64 => words(&[
            0x00000317, // auipc t1, 0
            0x01833303, // ld t1, 24(t1)
            0x00033383, // ld t2, 0(t1)
            0x00833303, // ld t1, 8(t1)
            0x00030067, // jr t1
        ]),
        Arch::RiscV32 => words(&[
            0x00000317, // auipc t1, 0
            0x01432303, // lw t1, 20(t1)
            0x00032383, // lw t2, 0(t1)
            0x00432303, // lw t1, 4(t1)
            0x00030067, // jr t1
        ]),
        // A caller loads r11 from the third word of a function descriptor, so no code is needed.
        _ if target.os() == Os::Aix || target.abi_name() == Some("elfv1") => Thunk::default(),
        Arch::PowerPc => words(&[
            0x7c0802a6, // mflr r0
            0x429f0005, // bcl 20, 31, .+4
            0x7d8802a6, // mflr r12
            0x7c0803a6, // mtlr r0
            0x818c001c, // lwz r12, 28(r12)
            0x816c0000, // lwz r11, 0(r12)
            0x818c0004, // lwz r12, 4(r12)
            0x7d8903a6, // mtctr r12
            0x4e800420, // bctr
        ]),
        // In ELFv2, r12 holds the address that is being called.
        Arch::PowerPc64 | Arch::PowerPc64Le => words(&[
            0xe98c0018, // ld r12, 24(r12)
            0xe96c0000, // ld r11, 0(r12)
            0xe98c0008, // ld r12, 8(r12)
            0x7d8903a6, // mtctr r12
            0x4e800420, // bctr
        ]),
        Arch::S390x => Thunk::before_address(target, vec![
            0x0d, 0x10,                         // basr %r1, 0
            0xe3, 0x10, 0x10, 0x16, 0x00, 0x04, // lg %r1, 22(%r1)
            0xd2, 0x07, 0xf0, 0x10, 0x10, 0x00, // mvc 16(8,%r15), 0(%r1)
            0xe3, 0x10, 0x10, 0x08, 0x00, 0x04, // lg %r1, 8(%r1)
            0x07, 0xf1,                         // br %r1
        ]),
        Arch::Sparc64 => words(&[
            0x83414000, // rd %pc, %g1
            0xc2586018, // ldx [%g1+24], %g1
            0xca584000, // ldx [%g1], %g5
            0xc2586008, // ldx [%g1+8], %g1
            0x81c04000, // jmp %g1
            0xca73a87f, //  stx %g5, [%sp+2047+128]
        ]),
        Arch::LoongArch64 => words(&[
            0x011498c7, // fmov.d $fa7, $fa6
            0x011498a6, // fmov.d $fa6, $fa5
            0x01149885, // fmov.d $fa5, $fa4
            0x01149864, // fmov.d $fa4, $fa3
            0x01149843, // fmov.d $fa3, $fa2
            0x01149822, // fmov.d $fa2, $fa1
            0x01149801, // fmov.d $fa1, $fa0
            0x18000014, // pcaddi $t8, 0
            0x28c05294, // ld.d $t8, $t8, 20
            0x2b800280, // fld.d $fa0, $t8, 0
            0x28c02294, // ld.d $t8, $t8, 8
            0x4c000280, // jr $t8
        ]),
        _ => Thunk::default(),
    }
}
