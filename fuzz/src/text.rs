//! Mutations of the text, like those from an editing mistake or a faulty front end.

use std::ops::Range;

use fastrand::Rng;

/// Boundary values for sizes and counts.
pub const EDGES: [i128; 16] = [
    0,
    1,
    2,
    3,
    -1,
    15,
    16,
    255,
    65_536,
    1 << 31,
    -(1 << 31),
    1 << 32,
    1 << 40,
    1 << 61,
    (1 << 63) - 1,
    -(1 << 63),
];

const SCALARS: [&str; 13] =
    ["i1", "i8", "i16", "i32", "i64", "i128", "index", "f16", "bf16", "f32", "f64", "f80", "f128"];

/// Makes one change: replaces a token, deletes, moves or duplicates a line, or truncates the file.
pub fn mutate_text(fir: &[u8], random: &mut Rng) -> Vec<u8> {
    let tokens = tokens(fir);
    let lines = pieces(fir.split_inclusive(|&byte| byte == b'\n'));
    let (Some(token), Some(line)) = (random.choice(&tokens), random.choice(&lines)) else {
        return fir.to_vec();
    };
    let replaced =
        |old: &Range<usize>, new: &[u8]| [&fir[..old.start], new, &fir[old.end..]].concat();
    let text = |range: &Range<usize>| &fir[range.clone()];
    let is_number = |token: &&Range<usize>| fir[token.start].is_ascii_digit();
    let is_scalar = |token: &&Range<usize>| SCALARS.iter().any(|it| it.as_bytes() == text(token));
    let one_that = |wanted: &dyn Fn(&&Range<usize>) -> bool, random: &mut Rng| {
        random.choice(tokens.iter().filter(wanted).collect::<Vec<_>>()).unwrap_or(token)
    };
    // Changing every occurrence keeps the stated types consistent, so the mutant passes more checks.
    let everywhere = |old: &Range<usize>, new: &[u8]| {
        let mut mutant = fir.to_vec();
        for other in tokens.iter().rev().filter(|other| text(other) == text(old)) {
            mutant.splice(other.clone(), new.iter().copied());
        }
        mutant
    };
    let edge = EDGES[random.usize(..EDGES.len())].to_string();
    match random.u8(..14) {
        0 | 1 => replaced(token, text(one_that(&|_| true, random))),
        2..=4 => {
            replaced(token, text(one_that(&|other| fir[other.start] == fir[token.start], random)))
        }
        5 => replaced(token, b""),
        6 | 7 => replaced(line, b""),
        8 => replaced(line, &[text(&lines[random.usize(..lines.len())]), text(line)].concat()),
        9 => fir[..random.usize(..fir.len())].to_vec(),
        10 => replaced(one_that(&is_number, random), edge.as_bytes()),
        11 => everywhere(one_that(&is_number, random), edge.as_bytes()),
        _ => everywhere(
            one_that(&is_scalar, random),
            SCALARS[random.usize(..SCALARS.len())].as_bytes(),
        ),
    }
}

fn pieces<'a>(consecutive: impl Iterator<Item = &'a [u8]>) -> Vec<Range<usize>> {
    let mut end = 0;
    let next = |piece: &[u8]| {
        end += piece.len();
        end - piece.len()..end
    };
    consecutive.map(next).collect()
}

/// Splits into names, numbers and punctuation. In `10xf32`, the extent and the type are separate
/// tokens.
fn tokens(fir: &[u8]) -> Vec<Range<usize>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let mut rest = fir;
    let next = || {
        let length = match rest {
            [b'0'..=b'9', ..] => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            [b'x', b'i' | b'f' | b'0'..=b'9', ..] => 1,
            [first, tail @ ..] if is_word(first) || b"%@^!#".contains(first) => {
                1 + tail.iter().take_while(|byte| is_word(byte)).count()
            }
            _ => 1,
        };
        rest.split_off(..length)
    };
    let mut tokens = pieces(std::iter::from_fn(next));
    tokens.retain(|token| !fir[token.start].is_ascii_whitespace());
    tokens
}
