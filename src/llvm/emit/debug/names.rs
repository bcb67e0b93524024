//! Fortran's names, recovered from flang's unique ones such as `_QMgridFsolveEx`.

pub const MAIN_PROGRAM: &str = "_QQmain";

/// Each capital starts a part: the scopes from the outside in, then the entity itself.
#[derive(Clone, Copy, Default)]
pub struct FortranName {
    pub module: Option<&'static str>,
    /// The submodules from the outside in, each after an `S`.
    submodules: &'static str,
    /// What comes before the innermost enclosing procedure, and its name: none for the main program.
    host: Option<(&'static str, &'static str)>,
    pub is_in_block: bool,
    pub own: &'static str,
}

impl FortranName {
    /// `None` for what the compiler made up. A `BIND(C)` label stands for itself.
    pub fn parse(unique: &'static str) -> Option<Self> {
        if unique.is_empty() || unique.contains('.') {
            return None;
        }
        let Some(mut rest) = unique.strip_prefix("_Q") else {
            return Some(Self { own: unique, ..Self::default() });
        };
        let mut name = Self::default();
        loop {
            let before = &unique[..unique.len() - rest.len()];
            let (tag, tail) = rest.split_at_checked(if rest.starts_with("EC") { 2 } else { 1 })?;
            let part;
            (part, rest) = tail.split_at(tail.find(char::is_uppercase).unwrap_or(tail.len()));
            match tag {
                "M" => name.module = Some(part),
                "S" => {
                    let scopes = &unique[..unique.len() - rest.len()];
                    name.submodules = &scopes[scopes.find('S')?..];
                }
                "F" => name.host = Some((before, part)),
                "B" => name.is_in_block = true,
                // A type's name goes on with its kind parameters.
                "T" => return Some(Self { own: part, ..name }),
                // Such as `_QMmEXdtXt`, which had dots.
                _ if part.is_empty() || !rest.is_empty() => return None,
                "P" | "E" | "EC" => return Some(Self { own: part, ..name }),
                _ => return None,
            }
        }
    }

    /// The module or submodule that declares it, such as `grid::solvers`, which gdb can parse.
    pub fn owner(self) -> Option<String> {
        Some(format!("{}{}", self.module?, self.submodules.replace('S', "::")))
    }

    /// How many submodules enclose it.
    pub fn depth(self) -> usize {
        self.submodules.matches('S').count()
    }

    pub fn is_in_procedure(self) -> bool {
        self.host.is_some()
    }

    /// The unique names that the enclosing procedure may have. One that a submodule defines for an
    /// interface of its module is named after the module alone.
    pub fn hosts(self) -> Vec<String> {
        match self.host {
            None => Vec::new(),
            Some((_, "")) => vec![MAIN_PROGRAM.to_owned()],
            Some((before, host)) => {
                let module = before.split('S').next().unwrap_or(before);
                vec![format!("{before}P{host}"), format!("{module}P{host}")]
            }
        }
    }
}

/// The name in the source of the COMMON block with this symbol.
pub fn common_block(symbol: &'static str) -> Option<&'static str> {
    match symbol {
        _ if symbol.starts_with("_Q") => None,
        "__BLNK__" => Some(symbol),
        _ => Some(symbol.strip_suffix('_').unwrap_or(symbol)),
    }
}
