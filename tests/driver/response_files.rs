//! `@FILE` is read as flang reads it.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[rstest]
#[case::backslash_in_quotes(br#"'-DA=\'x\'' "-DB='a\ b'""#, "'x', 'a b'")]
#[case::hash(b"-DA=1 -I #inc -DB=2", "1, 2")]
#[case::hash_at_the_start_of_a_line(b"-DA=1 -I\n#inc -DB=2", "1, 2")]
#[case::quotes_inside_a_word(br#"-DA=\'x"y "'z'\' -DB=\"$q\""#, r#"'xy z', "$q""#)]
#[case::other_quote(br#""-DA='a'" '-DB="b"'"#, r#"'a', "b""#)]
#[case::open_quotation(b"-DA=1 \"-DB='2 3'", "1, '2 3'")]
#[case::empty_words(b"'' -DA=1 \"\" -DB=2", "1, 2")]
#[case::carriage_returns(b"-DA=1\r-DB=2\r\n", "1, 2")]
#[case::nested(b"-DB=2 @folder/outer @inner", "inner, 2")]
#[case::utf8_mark(b"\xef\xbb\xbf-DA=1 -DB=2", "1, 2")]
#[case::utf16_little(&utf16("-DA=1\r\n-DB=2", u16::to_le_bytes), "1, 2")]
#[case::utf16_big(&utf16("-DA=1 -DB=2", u16::to_be_bytes), "1, 2")]
fn is_split_as_by_flang(#[case] text: &[u8], #[case] values: &str) {
    let sandbox = Sandbox::with(&[
        ("a.F90", "print *, A, B\nend\n"),
        // A nested name is relative to the current folder.
        ("folder/outer", "@inner"),
        ("folder/inner", "-DA=beside"),
        ("inner", "-DA=inner"),
    ]);
    sandbox.write("arguments", text);
    let preprocess =
        |compiler| sandbox.sh(&format!("{compiler} -E -P a.F90 @arguments")).succeeds();
    let ours = preprocess("$FC");
    assert_contains(&ours, &format!("print *, {values}\n"));
    assert_eq!(ours, preprocess("flang-22"));
}

#[test]
fn files_nest_to_any_depth_but_not_in_a_circle() {
    let sandbox = Sandbox::with(&[("a.F90", "print *, A\nend\n"), ("100", "-DA=deep")]);
    (0..100).for_each(|level| sandbox.write(level.to_string(), format!("@{}", level + 1)));
    assert_contains(&sandbox.sh("$FC -E a.F90 '' @0").succeeds(), "print *, deep");
    sandbox.write("100", "@./50");
    assert_contains(&sandbox.sh("$FC -E a.F90 @0").fails(), "includes itself");
}
