//! The checksum of a module file, and a comment that makes an edited file keep its checksum.
//!
//! A module file lists the checksums of the modules that it uses, and flang refuses it if one
//! differs. An intrinsic module that only gains kinds must therefore keep its checksum, or no file
//! that flang wrote could be used, and flang could use none of ours.

const PRIME: u64 = 0x100_0000_01b3;
/// Its product with [`PRIME`] is one.
const INVERSE: u64 = 0xce96_5057_aff6_957b;

/// FNV-1a, of the text after the first line.
pub fn of(body: &[u8]) -> u64 {
    continued(0xcbf2_9ce4_8422_2325, body)
}

fn continued(sum: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(sum, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// A comment line that gives `body`, once it is appended, the checksum `wanted`.
pub fn comment_for(body: &[u8], wanted: u64) -> Vec<u8> {
    let sum = of(body);
    let before_newline = wanted.wrapping_mul(INVERSE) ^ u64::from(b'\n');
    // About one attempt in five succeeds.
    let attempt = |number: u32| {
        let start = format!("! keeps the checksum {number} ").into_bytes();
        let bytes = bytes_between(continued(sum, &start), before_newline)?;
        Some([&start, &bytes[..], b"\n"].concat())
    };
    (0..).find_map(attempt).expect("the attempts have no end")
}

/// Each byte adds a small step to the sum, which is then multiplied by the prime. So twelve steps
/// are the digits, in base `PRIME`, of a number modulo 2^64. These are lists of small digits that
/// make zero, reduced by the LLL algorithm. Each has its weight in the list `[0, ..., 0, 2^64]`.
#[rustfmt::skip]
const ZEROS: [(i64, [i8; 12]); 12] = [
    (-54026258588640946, [-1, -8, 2, 4, 10, 6, -14, -2, -18, -13, 15, -17]),
    (-234299415542369546, [-3, 13, -18, 2, 18, -12, 7, -8, -13, 16, -9, 3]),
    (230086033114792804, [23, 8, -3, 4, 19, -10, -17, 3, 1, 21, 6, 15]),
    (234839157371252208, [28, 6, -9, 6, -2, 12, 13, 12, 18, -18, 10, 16]),
    (127493957704574484, [-17, 27, -6, 7, -15, -3, -10, -18, 4, -5, 9, -7]),
    (-118354112834595752, [15, 2, 15, -4, 13, -25, 7, 27, 3, -13, 1, 3]),
    (187996028393152438, [9, 9, 0, 1, 20, 26, -19, 9, -6, 9, -26, 4]),
    (-3342776333571420, [-7, -25, 0, 26, 0, 14, 0, 13, 12, -13, -29, -15]),
    (160688974396340336, [-24, -2, -30, -24, 0, -5, 0, 3, 11, 27, 1, -9]),
    (286252163661730305, [-3, -3, -1, 5, -12, -31, 3, 9, -29, 3, -17, 26]),
    (224150862068845447, [-13, -22, 23, -11, 16, -2, 20, -21, 6, -17, 3, 20]),
    (-98850046651263053, [28, -5, -12, -18, -4, 3, -21, 0, 23, 16, -28, -10]),
];

/// Twelve bytes that take the checksum from `sum` to `end`, if all of them may stand in a comment.
fn bytes_between(mut sum: u64, end: u64) -> Option<Vec<u8>> {
    let gap = end.wrapping_mul(INVERSE).wrapping_sub(sum.wrapping_mul(PRIME.wrapping_pow(11)));
    // Taking the nearest whole multiples of the zeros from `[0, ..., 0, gap]` leaves small digits.
    let left_over = |weight: i64| i128::from(weight.wrapping_mul(gap.cast_signed()));
    let byte = |at: usize| {
        let step: i128 = ZEROS.iter().map(|zero| left_over(zero.0) * i128::from(zero.1[at])).sum();
        let byte = u8::try_from(sum.wrapping_add((step >> 64) as u64) ^ sum).ok()?;
        sum = continued(sum, &[byte]);
        (!b"\0\n\r".contains(&byte)).then_some(byte)
    };
    (0..12).map(byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_fnv_1a() {
        assert_eq!(of(b"foobar"), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn one_line_of_comment_gives_any_checksum() {
        for number in 0..2000_u64 {
            let body = format!("module m{number}\nend\n").into_bytes();
            let wanted = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let comment = comment_for(&body, wanted);
            assert_eq!(comment.iter().position(|&byte| byte == b'\n'), Some(comment.len() - 1));
            assert_eq!(of(&[body, comment].concat()), wanted);
        }
    }
}
