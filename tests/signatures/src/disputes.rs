//! The values on which gcc and clang disagree, as docs/abi.md lists them. A comparison with either
//! compiler leaves out those where firabi follows the other.

use firabi_abi::{
    Arch, Convention, DataLayout, Error, FloatKind, Layout, Member, MemberKind, Os, RecordOptions,
    Signature, Target, Type, plan,
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Result,
    Named,
    Unnamed,
}

/// Rebuilds a signature value by value. `is_kept` sees the signature that ends with each value.
fn keep_values(
    signature: Signature,
    mut is_kept: impl FnMut(&Signature, Role) -> bool,
) -> Signature {
    let mut kept = Signature::new([], signature.result.clone());
    kept.variadic = signature.variadic;
    if kept.result.is_some() && !is_kept(&kept, Role::Result) {
        kept.result = None;
    }
    for (at, ty) in signature.arguments.iter().enumerate() {
        let role = if at < signature.named() { Role::Named } else { Role::Unnamed };
        let mut longer = kept.clone();
        longer.arguments.push(ty.clone());
        longer.unnamed += usize::from(role == Role::Unnamed);
        if is_kept(&longer, role) {
            kept = longer;
        }
        // Before C23, `...` needs an argument in front of it.
        if kept.variadic && at + 1 == signature.named() && kept.arguments.is_empty() {
            kept.arguments.push(Type::POINTER);
        }
    }
    kept
}

/// Drops the values that the target refuses.
pub(crate) fn without_refused_values(target: &Target, signature: Signature) -> Signature {
    let is_passable = |signature: &Signature| match plan(target, Convention::C, signature) {
        Err(Error::NotPassable { .. }) => false,
        outcome => outcome.map(|_| true).unwrap_or_else(|why| panic!("{signature}: {why}")),
    };
    if is_passable(&signature) {
        signature
    } else {
        keep_values(signature, |it, _| is_passable(it))
    }
}

/// Drops the values on which clang departs from the platform's own compiler or from the psABI.
pub fn without_disputed_values(target: &Target, signature: Signature) -> Signature {
    let kept = keep_values(signature, |it, role| !Case::new(target, it, role).departs_from_clang());
    // Some values are refused only in some positions, and those have changed.
    without_refused_values(target, kept)
}

/// Drops the values on which gcc 12 departs from the psABI, or crashes.
pub fn without_gcc_faults(target: &Target, signature: Signature) -> Signature {
    let kept = keep_values(signature, |it, role| !Case::new(target, it, role).departs_from_gcc());
    without_refused_values(target, kept)
}

/// The last value of a signature.
struct Case<'a> {
    target: &'a Target,
    signature: &'a Signature,
    ty: &'a Type,
    role: Role,
    size: u64,
    align: u64,
    /// The value itself, and its members at any depth.
    parts: Vec<Part>,
}

struct Part {
    member: Member,
    /// The options of the record that it is a member of.
    parent: RecordOptions,
    /// From the start of the value.
    offset: u64,
    layout: Layout,
}

impl Part {
    fn collect(data: &DataLayout, member: Member, parent: RecordOptions, offset: u64) -> Vec<Self> {
        let inside: Vec<_> = match &member.ty {
            Type::Record(record) => {
                let offsets = data.record_layout(record).unwrap().offsets;
                record.members().zip(offsets).map(|(it, at)| (it, record.options(), at)).collect()
            }
            Type::Array { element, len } => {
                let (first, size) =
                    (Member::new((**element).clone()), data.layout(element).unwrap().size);
                (0..(*len).clamp(1, 2)).map(|at| (first.clone(), parent, at * size)).collect()
            }
            _ => Vec::new(),
        };
        let inside = inside
            .into_iter()
            .flat_map(|(it, parent, at)| Self::collect(data, it, parent, offset + at));
        let layout = data.layout(&member.ty).unwrap();
        inside.chain([Self { member, parent, offset, layout }]).collect()
    }

    fn width(&self) -> Option<u32> {
        match self.member.kind {
            MemberKind::BitField { width, .. } => Some(width),
            _ => None,
        }
    }

    fn is_padding(&self) -> bool {
        matches!(self.member.kind, MemberKind::BitField { named: false, width: 1.. })
    }

    fn has_no_bits(&self) -> bool {
        self.width() == Some(0)
    }

    fn is_flexible(&self) -> bool {
        self.member.kind == MemberKind::FlexibleArray
    }

    fn is_packed(&self) -> bool {
        self.member.packed || self.parent.packed
    }

    fn is_misaligned(&self) -> bool {
        self.width().is_none() && !self.offset.is_multiple_of(self.layout.align)
    }

    fn is_empty(&self) -> bool {
        self.layout.size == 0
    }

    fn is_real(&self) -> bool {
        matches!(self.member.ty, Type::Float(_) | Type::Complex(_) | Type::Vector { .. })
    }

    fn is_array(&self) -> bool {
        matches!(self.member.ty, Type::Array { .. })
    }

    fn is_union(&self) -> bool {
        matches!(&self.member.ty, Type::Record(record) if record.is_union())
    }

    fn is_aggregate(&self) -> bool {
        matches!(self.member.ty, Type::Record(_) | Type::Array { .. })
    }
}

impl<'a> Case<'a> {
    fn new(target: &'a Target, signature: &'a Signature, role: Role) -> Self {
        let ty = signature.arguments.last().or(signature.result.as_ref()).unwrap();
        let Layout { size, align, .. } = target.data_layout().layout(ty).unwrap();
        let parts = Part::collect(
            target.data_layout(),
            Member::new(ty.clone()),
            RecordOptions::default(),
            0,
        );
        Self { target, signature, ty, role, size, align, parts }
    }

    fn any(&self, test: impl Fn(&Part) -> bool) -> bool {
        self.parts.iter().any(test)
    }

    fn has(&self, kind: FloatKind) -> bool {
        self.any(|it| [Type::Float(kind), Type::Complex(kind)].contains(&it.member.ty))
    }

    /// Whether it is an argument with a bit-field whose type has `align`ment that the record lacks.
    fn has_packed_bit_field_of(&self, align: u64) -> bool {
        let is_packed = |it: &Part| it.is_packed() || it.parent.max_member_align.is_some();
        self.role != Role::Result
            && self.any(|it| it.width().is_some() && it.layout.align == align && is_packed(it))
    }

    fn has_union(&self) -> bool {
        self.any(|it| it.parent.union)
    }

    fn is_vector(&self) -> bool {
        matches!(self.ty, Type::Vector { .. })
    }

    fn is_record(&self) -> bool {
        matches!(self.ty, Type::Record(_))
    }

    /// Whether it has nothing but reals and vectors, apart from members without bytes.
    fn has_only_reals(&self) -> bool {
        !self.any(|it| !it.is_real() && !it.is_aggregate() && !it.has_no_bits())
    }

    fn is_argument(&self) -> bool {
        self.role != Role::Result
    }

    /// Whether one real or vector is as large as the whole value.
    fn is_filled_by_real(&self) -> bool {
        self.any(|it| it.is_real() && it.layout.size == self.size)
    }

    fn departs_from_clang(&self) -> bool {
        let Self { target, ty, size, .. } = *self;
        match (target.arch(), target.os()) {
            (Arch::X86_64, Os::Windows) => {
                self.is_vector() && size == 8 || !target.is_msvc() && self.departs_on_mingw()
            }
            (Arch::X86_64, _) if (9..=16).contains(&size) && self.confuses_clangs_pairs() => true,
            (Arch::X86_64, Os::Linux | Os::NetBsd) => self.departs_on_x86_64(),
            (Arch::X86, Os::Linux | Os::NetBsd) => self.is_argument() && self.departs_on_i386(),
            (Arch::Arm | Arch::AArch64, Os::Linux | Os::NetBsd)
                if self.has_only_reals() && self.any(|it| it.parent.union && it.has_no_bits()) =>
            {
                true
            }
            (Arch::Arm, _) => self.has_packed_bit_field_of(8) || self.has_realigned_reals(),
            (Arch::RiscV64 | Arch::RiscV32, _) => {
                self.any(Part::is_real) && self.any(Part::has_no_bits)
            }
            (Arch::PowerPc, Os::Linux) => matches!(ty, Type::Complex(_)),
            (Arch::PowerPc64 | Arch::PowerPc64Le, Os::Linux) => {
                self.has(FloatKind::Quad) && self.has(FloatKind::DoubleDouble)
                    || self.is_argument() && self.has_union() && self.is_filled_by_real()
            }
            (Arch::S390x, _) => self.is_argument() && size <= 8 && self.any(Part::is_flexible),
            (Arch::Sparc64, _) => self.departs_on_sparc(),
            (Arch::Wasm32, _) => {
                let fills = |it: &Part| !it.is_aggregate() && it.layout.align == size;
                self.role == Role::Unnamed && size > self.align.max(4) && self.any(fills)
            }
            _ => false,
        }
    }

    fn departs_on_mingw(&self) -> bool {
        let has_other_layout = |it: &Part| {
            it.width().is_some() && (it.parent.union || it.is_packed())
                || it.has_no_bits() && it.parent.max_member_align.is_some()
        };
        *self.ty == Type::Float(FloatKind::Half)
            || !self.is_argument() && (self.size == 0 || *self.ty == Type::Float(FloatKind::Quad))
            || self.size <= 8 && self.any(Part::is_flexible)
            || self.any(has_other_layout)
    }

    fn departs_on_x86_64(&self) -> bool {
        if self.size > 16 {
            return self.target.vector_sizes().last() >= Some(&self.size)
                && self.any(|it| it.is_real() && it.layout.size >= 16)
                && self.any(|it| it.parent.union || it.is_empty() || it.has_no_bits());
        }
        self.any(|it| {
            let is_odd_bit_field =
                it.has_no_bits() || it.width().is_some() && it.offset % it.layout.size != 0;
            it.is_padding()
                || it.is_flexible()
                || it.parent.union && is_odd_bit_field
                || it.is_aggregate() && it.is_misaligned()
        })
    }

    fn departs_on_i386(&self) -> bool {
        let is_union = matches!(self.ty, Type::Record(it) if it.is_union());
        let has_attribute = self.any(|it| it.parent.align.or(it.member.align).is_some());
        let has_aligned_real = self.any(|it| it.is_real() && it.layout.align >= 16);
        !self.is_vector() && self.align >= 16 && has_aligned_real
            || is_union && self.size <= 16 && has_attribute
    }

    fn departs_on_sparc(&self) -> bool {
        let is_typed = |it: &Part| it.is_real() || it.member.ty == Type::POINTER;
        let is_scalar = matches!(self.ty, Type::Float(_) | Type::Pointer { .. });
        let is_opaque = self.role == Role::Unnamed && !is_scalar
            || self.any(|it| it.is_packed() || it.parent.union);
        let is_in_registers = self.size <= if self.is_argument() { 16 } else { 32 };
        is_in_registers
            && (is_opaque && self.any(is_typed) || self.is_argument() && self.align == 16)
    }

    /// Whether it is a named record of reals whose alignment may not be theirs.
    fn has_realigned_reals(&self) -> bool {
        let realigns = |it: &Part| {
            it.is_packed()
                || it.parent.max_member_align.or(it.member.align).is_some()
                || it.is_aggregate() && it.layout.align >= 8 && self.has(FloatKind::Single)
        };
        self.role == Role::Named && self.is_record() && self.has_only_reals() && self.any(realigns)
    }

    /// clang puts the first of two eightbytes in an integer register if it names it `bfloat`,
    /// `<2 x half>` or `fp128`.
    fn confuses_clangs_pairs(&self) -> bool {
        let has_16_bits = self.has(FloatKind::Half) || self.has(FloatKind::BFloat);
        let has_gap = !self.any(|it| it.is_real() && (4..8).contains(&it.offset));
        has_16_bits && has_gap || self.has_union() && (has_16_bits || self.has(FloatKind::Quad))
    }

    fn departs_from_gcc(&self) -> bool {
        let Self { target, size, .. } = *self;
        let is_empty_array = |it: &Part| it.is_empty() && it.is_array() && !it.is_flexible();
        match (target.arch(), target.os()) {
            (Arch::X86_64, Os::Linux) if size <= 16 => {
                self.any(|it| is_empty_array(it) && it.offset % 8 != 0)
                    || self.any(Part::is_array) && self.any(Part::is_misaligned)
            }
            (Arch::AArch64, _) => self.has_packed_bit_field_of(16),
            (Arch::RiscV64, _) => {
                let is_noticed = |it: &Part| is_empty_array(it) || it.is_empty() && it.is_union();
                self.any(Part::is_real) && self.any(is_noticed)
            }
            (Arch::LoongArch64, _) => {
                self.any(Part::is_real) && self.any(|it| self.overreaches(it))
            }
            (Arch::PowerPc, _) => {
                self.is_argument() && (size, self.align) == (16, 16) && self.has(FloatKind::Double)
            }
            (Arch::Sparc64, _) => self.crashes_gcc_for_sparc(),
            _ => false,
        }
    }

    /// Whether a bit-field's declared type, laid over its first byte, passes the end of the value
    /// or covers a real. clang, which stands in for gcc on LoongArch, then copies the wrong bytes.
    fn overreaches(&self, part: &Part) -> bool {
        let bytes = part.offset..part.offset + part.layout.size.min(8);
        part.width().is_some_and(|width| width > 0)
            && (bytes.end > self.size || self.any(|it| it.is_real() && bytes.contains(&it.offset)))
    }

    /// It crashes on two kinds of record late in an argument list: an array of one real past the
    /// sixth slot, and a `float _Complex` field that straddles the sixteenth.
    fn crashes_gcc_for_sparc(&self) -> bool {
        // An argument takes at most three slots, and the result one.
        let latest_slot = (3 * self.signature.arguments.len()).saturating_sub(2);
        let fills = |it: &Part| it.layout.size == self.size;
        let is_wrapped_real =
            self.any(|it| it.is_real() && fills(it)) && self.any(|it| it.is_array() && fills(it));
        let has_complex_field = self.any(|it| it.member.ty == Type::Complex(FloatKind::Single));
        latest_slot >= 5 && is_wrapped_real
            || latest_slot >= 15 && (9..=16).contains(&self.size) && has_complex_field
    }
}
