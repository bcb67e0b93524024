//! Gives `ieee_arithmetic` its specific procedures for the target's widest kinds of real.
//!
//! They are only interfaces, which the front end expands in line. Each is named after the kinds of
//! its arguments, as in `ieee_rem_a4_a10`. x86-64's module has kind 10, and lacks kind 16.

const BLOCK_END: &str = "end interface\n";

/// `widest` is what takes the place of kind 10: any of 10 and 16, in that order.
pub fn with_kinds(module: &str, widest: &[u32]) -> String {
    let (mut text, mut rest) = (String::new(), module);
    while let Some(line_end) = rest.find('\n').map(|at| at + 1) {
        let is_block = rest.starts_with("private::") && rest[line_end..].starts_with("interface\n");
        let block_end = is_block.then(|| rest.find(BLOCK_END)).flatten();
        let part;
        (part, rest) = rest.split_at(block_end.map_or(line_end, |at| at + BLOCK_END.len()));
        let has_ten = part.contains("_a10");
        if !has_ten {
            text += part;
        }
        for &kind in widest.iter().filter(|_| has_ten) {
            text += &replace_kind(part, 10, kind);
        }
        // A procedure for the two widest kinds together is like the one for 8 and 10.
        if has_ten && part.contains("_a8") && widest == [10, 16] {
            text += &replace_kind(&replace_kind(part, 10, 16), 8, 10);
        }
    }
    text + rest
}

fn replace_kind(text: &str, old: u32, new: u32) -> String {
    text.replace(&format!("_a{old}"), &format!("_a{new}"))
        .replace(&format!("real({old})"), &format!("real({new})"))
}
