//! The text between the angle brackets of a dialect attribute, split into its parameters.

/// One comma-separated part: `nnan`, `"sse2"`, `count = 4 : i64` or `unroll = <full = true>`.
#[derive(Debug)]
pub struct Parameter {
    /// What comes before `=`.
    pub name: Option<&'static str>,
    /// The value, without quotes or a type.
    pub text: &'static str,
    /// The parameters in the value's own angle or square brackets.
    pub nested: Box<[Parameter]>,
}

/// No attribute that firabi understands nests deeper.
const DEEPEST: usize = 4;

pub(super) fn parse(body: &'static str) -> Box<[Parameter]> {
    parse_at(body, 0)
}

/// The parameter called `name`.
pub(super) fn named<'p>(parameters: &'p [Parameter], name: &str) -> Option<&'p Parameter> {
    parameters.iter().find(|parameter| parameter.name == Some(name))
}

fn parse_at(mut rest: &'static str, depth: usize) -> Box<[Parameter]> {
    let mut parameters = Vec::new();
    while !rest.trim().is_empty() && depth < DEEPEST {
        let (part, later) = split(rest, b',').unwrap_or((rest, ""));
        let (name, value) = split(part, b'=').map_or((None, part), |it| (Some(it.0.trim()), it.1));
        let value = split(value, b':').map_or(value, |it| it.0).trim();
        let inner = value.strip_suffix(['>', ']']).and_then(|it| it.split_once(['<', '[']));
        let nested = inner.map(|(_, inner)| parse_at(inner, depth + 1)).unwrap_or_default();
        parameters.push(Parameter { name, text: value.trim_matches('"'), nested });
        rest = later;
    }
    parameters.into()
}

/// Splits at the first `separator` that is outside all brackets and strings.
fn split(text: &'static str, separator: u8) -> Option<(&'static str, &'static str)> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let at = text.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => is_escaped = byte == b'\\',
            b'<' | b'[' | b'{' | b'(' => depth += 1,
            b'>' | b']' | b'}' | b')' => depth -= 1,
            _ => return depth == 0 && byte == separator,
        }
        false
    })?;
    Some((&text[..at], &text[at + 1..]))
}
