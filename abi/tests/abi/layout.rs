//! Tests of layouts that cannot be compared with a C compiler: limits, overrides and descriptors.

use firabi_abi::{
    Convention, DataLayout, Endianness, Error, FloatKind, KNOWN_TARGETS, Layout, Signature, Target,
    Type, plan,
};
use firabi_signatures::parse_type;
use rstest::rstest;

fn data_layout(triple: &str) -> DataLayout {
    triple.parse::<Target>().unwrap().data_layout().clone()
}

fn size_and_align(data: &DataLayout, ty: &str) -> (u64, u64) {
    let layout = data.layout(&parse_type(ty)).unwrap();
    (layout.size, layout.align)
}

#[rstest]
#[case("x86_64", "f64[2305843009213693952]")]
#[case("x86_64", "i8[4294967296][4294967296]")]
#[case("x86_64", "{i8[2305843009213693951], i16}")]
#[case("i686", "i8[2147483648]")]
fn sizes_do_not_overflow(#[case] triple: &str, #[case] ty: &str) {
    assert!(matches!(data_layout(triple).layout(&parse_type(ty)), Err(Error::TooLarge { .. })));
}

/// Each would take minutes if it were walked scalar by scalar.
#[test]
fn huge_types_are_not_expanded() {
    let doubled = (0..30).fold(Type::signed(8), |half, _| Type::record([half.clone(), half]));
    let long = parse_type("{i8[1073741824]}");
    for known in KNOWN_TARGETS {
        let target: Target = known.triple.parse().unwrap();
        for ty in [&doubled, &long] {
            assert_eq!(target.data_layout().layout(ty).unwrap().size, 1 << 30);
            let plan =
                plan(&target, Convention::C, &Signature::new([ty.clone()], Some(ty.clone())));
            assert_eq!(plan.is_err(), known.triple.starts_with("nvptx"), "{target}");
        }
    }
}

/// It has four bytes, and more than a billion members.
#[test]
fn huge_unions_are_not_expanded() {
    let doubled = (0..30).fold(Type::F32, |half, _| Type::union([half.clone(), half]));
    let target: Target = "x86_64".parse().unwrap();
    assert_eq!(target.data_layout().layout(&doubled).unwrap().size, 4);
    let plan = plan(&target, Convention::C, &Signature::new([doubled], None));
    assert!(matches!(plan, Err(Error::NotPassable { .. })));
}

#[test]
fn nesting_is_limited_before_the_stack_is() {
    let nested = |depth| (0..depth).fold(Type::F32, |inner, _| Type::record([inner]));
    for known in KNOWN_TARGETS {
        let target: Target = known.triple.parse().unwrap();
        let passed =
            |ty: Type| plan(&target, Convention::C, &Signature::new([ty.clone()], Some(ty)));
        assert_eq!(target.data_layout().layout(&nested(256)).unwrap().size, 4);
        assert!(passed(nested(256)).is_ok());
        assert_eq!(target.data_layout().layout(&nested(257)), Err(Error::TooDeep { limit: 256 }));
        assert_eq!(passed(nested(257)), Err(Error::TooDeep { limit: 256 }));
    }
}

#[test]
fn records_are_laid_out_from_known_layouts() {
    let fields = [Layout::new(1, 1), Layout::new(24, 8), Layout::new(2, 2)];
    let natural = data_layout("x86_64").record(fields, false).unwrap();
    assert_eq!((natural.layout, natural.offsets), (Layout::new(40, 8), vec![0, 8, 32]));
    let packed = data_layout("x86_64").record(fields, true).unwrap();
    assert_eq!((packed.layout, packed.offsets), (Layout::new(27, 1), vec![0, 1, 25]));
}

#[test]
fn entries_are_overridden_one_by_one() {
    let mut data = data_layout("x86_64");
    data.set_integer_align(64, 4).unwrap();
    data.set_float_align(FloatKind::X87, 4).unwrap();
    data.set_pointer(3, 4, 4).unwrap();
    data.set_endianness(Endianness::Big);
    assert_eq!(size_and_align(&data, "{i8, i64}"), (12, 4));
    assert_eq!(size_and_align(&data, "{i8, f64}"), (16, 8));
    assert_eq!(size_and_align(&data, "complex<f80>"), (24, 4));
    assert_eq!((data.pointer(0).size, data.pointer(3).size), (8, 4));
    assert_eq!(data.endianness(), Endianness::Big);

    assert!(data.set_integer_align(32, 3).is_err());
    assert!(data.set_float_align(FloatKind::Single, 0).is_err());
    assert!(data.set_pointer(0, 0, 8).is_err());
}

#[test]
fn an_entry_does_not_create_a_type() {
    let mut data = data_layout("aarch64");
    data.set_float_align(FloatKind::X87, 16).unwrap();
    data.set_integer_align(24, 4).unwrap();
    assert!(matches!(data.layout(&parse_type("f80")), Err(Error::MissingFloat { .. })));
    assert!(matches!(data.layout(&parse_type("i24")), Err(Error::InvalidType(_))));
}

/// The figures are those of `MaxDescriptorSizeInBytes` in flang's runtime.
#[rstest]
#[case(0, None, 24)]
#[case(2, None, 72)]
#[case(1, Some(0), 64)]
#[case(1, Some(1), 64)]
#[case(15, Some(3), 416)]
fn descriptor_sizes(#[case] rank: u32, #[case] addendum: Option<u32>, #[case] size: u64) {
    assert_eq!(data_layout("x86_64").descriptor().layout(rank, addendum), Layout::new(size, 8));
}
