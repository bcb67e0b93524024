//! flang's scheme for the names of symbols. No other code parses or makes such names.
//!
//! A unique name is `_Q`, the enclosing scopes from the outside in, and the entity itself. Fortran's
//! names are in lower case, so each part starts with a capital: `M` for a module, `S` for a
//! submodule, `F` for a procedure that encloses it, `B` for a `BLOCK`, then one of [`Entity`].
//! So `_QMgridFsolveEx` is the variable `x` of the procedure `solve` in the module `grid`. What the
//! compiler generates starts with `_QQ`, or has a dot in its name.
//!
//! The rules are in flang's `docs/BijectiveInternalNameUniquing.md`.

use firabi_ir::{Function, Name, Record, key};

/// The main program, whatever it is called in the source.
pub const MAIN_PROGRAM: &str = "_QQmain";

/// The type of the globals that [`type_description`] names.
pub const DESCRIPTION_TYPE: &str = "_QM__fortran_type_infoTderivedtype";

/// The symbol of the COMMON block that has no name.
pub const BLANK_COMMON: &str = "__BLNK__";

const BUILTIN: &str = "__builtin_";

/// What a name stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Entity {
    /// `P`
    Procedure,
    /// `E`
    Variable,
    /// `EC`
    Constant,
    /// `T`
    Type,
    /// `C`
    CommonBlock,
    /// `N`
    NamelistGroup,
    /// Not a unique name, but a `BIND(C)` label or another name in an object file.
    #[default]
    Label,
}

/// A name, split into its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FortranName<'a> {
    /// `_Q` and all the scopes.
    scopes: &'a str,
    /// The module that it is in, at any depth.
    pub module: Option<&'a str>,
    /// The submodules from the outside in, each after an `S`.
    submodules: &'a str,
    /// The scopes around the innermost enclosing procedure, and that procedure's name, which is
    /// empty for the main program.
    host: Option<(&'a str, &'a str)>,
    /// Whether a `BLOCK` construct declares it.
    pub is_in_block: bool,
    /// What it stands for.
    pub entity: Entity,
    /// The entity's own name.
    pub own: &'a str,
    /// A type's kind parameters, each after `K`, or after `KN` if it is negative.
    kinds: &'a str,
}

impl<'a> FortranName<'a> {
    /// `None` if it starts with `_QQ`, or starts with `_Q` and does not follow the scheme.
    pub fn parse(unique: &'a str) -> Option<Self> {
        let Some(mut rest) = unique.strip_prefix("_Q") else {
            return Some(Self { own: unique, ..Self::default() });
        };
        let mut name = Self::default();
        loop {
            name.scopes = &unique[..unique.len() - rest.len()];
            let (tag, tail) = rest.split_at_checked(if rest.starts_with("EC") { 2 } else { 1 })?;
            let part;
            (part, rest) = tail.split_at(tail.find(char::is_uppercase).unwrap_or(tail.len()));
            let complete = |entity| Some(Self { entity, own: tail, ..name });
            match tag {
                "M" => name.module = Some(part),
                "S" => name.submodules = &unique[unique.find('S')?..unique.len() - rest.len()],
                "F" => name.host = Some((name.scopes, part)),
                "B" => name.is_in_block = true,
                "T" => return Some(Self { entity: Entity::Type, own: part, kinds: rest, ..name }),
                "P" => return complete(Entity::Procedure),
                "E" => return complete(Entity::Variable),
                "EC" => return complete(Entity::Constant),
                "C" => return complete(Entity::CommonBlock),
                "N" => return complete(Entity::NamelistGroup),
                _ => return None,
            }
        }
    }

    /// [`Self::parse`] for the procedures, data objects and types that the source names. `None` for
    /// anything else, such as `_QMmE.dt.t` or, [without its dots](without_dots), `_QMmEXdtXt`.
    pub fn in_source(unique: &'a str) -> Option<Self> {
        Self::parse(unique).filter(|name| match name.entity {
            _ if unique.is_empty() || unique.contains('.') => false,
            Entity::Label | Entity::Type => true,
            Entity::CommonBlock | Entity::NamelistGroup => false,
            _ => !name.own.is_empty() && !name.own.contains(char::is_uppercase),
        })
    }

    /// The module and submodules that enclose it, from the outside in.
    pub fn modules(self) -> impl Iterator<Item = &'a str> {
        self.module.into_iter().chain(self.submodules.split('S').skip(1))
    }

    /// Whether a procedure or the main program encloses it.
    pub fn is_in_procedure(self) -> bool {
        self.host.is_some()
    }

    /// The unique names that the enclosing procedure may have. A procedure that a submodule defines
    /// for an interface in its module is named after the module alone.
    pub fn hosts(self) -> Vec<String> {
        match self.host {
            None => Vec::new(),
            Some((_, "")) => vec![MAIN_PROGRAM.to_owned()],
            Some((scopes, host)) => {
                let module = scopes.split('S').next().unwrap_or(scopes);
                vec![format!("{scopes}P{host}"), format!("{module}P{host}")]
            }
        }
    }
}

/// Whether flang made this name, as opposed to a `BIND(C)` label or a name in an object file.
pub fn is_unique(name: Name) -> bool {
    name.as_str().starts_with("_Q")
}

/// Whether flang generated the symbol, as with a literal or the main program.
pub fn is_generated(name: Name) -> bool {
    name.as_str().starts_with("_QQ")
}

/// Whether this is the main program, or the C `main` that calls it.
pub fn is_main(name: Name) -> bool {
    matches!(name.as_str(), "main" | MAIN_PROGRAM)
}

/// Whether this is one of LLVM's intrinsics, which no calling convention applies to.
pub fn is_intrinsic(name: Name) -> bool {
    name.as_str().starts_with("llvm.")
}

/// Whether the symbol belongs to flang's runtime library.
pub fn is_runtime(name: Name) -> bool {
    name.as_str().starts_with("_Fortran")
}

/// The short name of an entry point of the runtime: `Assign` for `_FortranAAssign`.
pub fn runtime_entry(symbol: &str) -> Option<&str> {
    symbol.strip_prefix("_FortranA")
}

/// The inverse of [`runtime_entry`].
pub fn runtime_symbol(entry: &str) -> String {
    format!("_FortranA{entry}")
}

/// The unique name of an external procedure, or of one that `module` contains.
pub fn procedure(module: Option<&str>, own: &str) -> String {
    module.map_or_else(|| format!("_QP{own}"), |module| format!("_QM{module}P{own}"))
}

/// The name that flang gave a function, even if it has been given its external name since.
pub fn of_function(function: &Function) -> &'static str {
    function.attrs.read(key::INTERNAL_NAME).unwrap_or(function.name.as_str())
}

/// The entity's name in the source: `solve` for `_QMgridPsolve`. Any other name is its own.
pub fn own(unique: &str) -> &str {
    FortranName::parse(unique).map_or(unique, |name| name.own)
}

/// A derived type's name in the source, such as `c_ptr`.
pub fn of_record(record: Record) -> &'static str {
    own(record.name().as_str()).trim_start_matches(BUILTIN)
}

/// [`of_record`] with any kind parameters, which tells a type's instances apart: `tK4`.
pub fn of_record_with_kinds(record: Record) -> &'static str {
    let unique = record.name().as_str();
    let start =
        FortranName::parse(unique).map_or(0, |it| unique.len() - it.own.len() - it.kinds.len());
    unique[start..].trim_start_matches(BUILTIN)
}

/// A component's name in the source. In FIR, a private one starts with its type's name and a dot.
pub fn of_component(field: Name) -> &'static str {
    field.as_str().rsplit_once('.').map_or(field.as_str(), |(_, own)| own)
}

/// The name in the source of one of flang's built-in variables, such as CUDA Fortran's `threadidx`.
pub fn builtin_variable(symbol: Name) -> Option<&'static str> {
    symbol.as_str().strip_prefix("_QM__fortran_builtinsE")?.strip_prefix(BUILTIN)
}

/// Whether the name holds that of an entity of a module whose name starts with `module`. The name
/// of a literal, for example, holds that of its type.
pub fn mentions_module(name: Name, module: &str) -> bool {
    name.as_str().split("_QM").skip(1).any(|rest| rest.starts_with(module))
}

/// Whether the `uniq_name` of a `fir.allocmem` is the one that an `ALLOCATE` statement gives.
pub fn is_allocate_statement(unique: &str) -> bool {
    unique.starts_with("_Q") && unique.ends_with(".alloc")
}

/// A symbol's name in the object file. External procedures and COMMON blocks lose their prefix, and
/// get an underscore if `underscoring` is set.
pub fn external(name: Name, underscoring: bool) -> Name {
    let is_global = |it: &FortranName| it.scopes == "_Q" && !it.own.contains(char::is_uppercase);
    match FortranName::parse(name.as_str()).filter(is_global).map(|it| (it.entity, it.own)) {
        Some((Entity::CommonBlock, "")) => Name::new(BLANK_COMMON),
        Some((Entity::Procedure | Entity::CommonBlock, own)) if !own.is_empty() => {
            Name::new(&format!("{own}{}", if underscoring { "_" } else { "" }))
        }
        _ => without_dots(name),
    }
}

/// The name in the object file of a symbol that flang generated. Some assemblers reject its dots.
pub fn without_dots(name: Name) -> Name {
    let text = name.as_str();
    if is_unique(name) && text.contains('.') { Name::new(&text.replace('.', "X")) } else { name }
}

/// The name in the source of the COMMON block that has this symbol in the object file.
pub fn common_block(symbol: Name) -> Option<&'static str> {
    match symbol.as_str() {
        _ if is_unique(symbol) => None,
        BLANK_COMMON => Some(BLANK_COMMON),
        symbol => Some(symbol.strip_suffix('_').unwrap_or(symbol)),
    }
}

/// Whether this is one of the types that type descriptions are made of. They have none themselves.
pub fn is_part_of_descriptions(record: Record) -> bool {
    record.name().as_str().starts_with("_QM__fortran_type_info")
}

/// The global that describes a derived type to the runtime: `_QMmE.dt.t` for `_QMmTt`.
pub fn type_description(record: Record) -> Option<Name> {
    type_table(record.name().as_str(), "dt")
}

/// The global that lists a derived type's data components: `_QMmE.c.t` for `_QMmTt`.
pub fn component_table(record: Record) -> Option<Name> {
    type_table(record.name().as_str(), "c")
}

/// The global that lists a derived type's procedure pointers: `_QMmE.p.t` for `_QMmTt`.
pub fn procedure_pointer_table(record: Record) -> Option<Name> {
    type_table(record.name().as_str(), "p")
}

fn type_table(record: &str, table: &str) -> Option<Name> {
    let FortranName { scopes, own, kinds, .. } =
        FortranName::parse(record).filter(|name| name.entity == Entity::Type)?;
    let kinds = kinds.replace("KN", ".-").replace('K', ".");
    Some(Name::new(&format!("{scopes}E.{table}.{own}{kinds}")))
}

/// The global that holds a whole derived type's default value, if flang has made one.
pub fn default_value(record: Record) -> Name {
    Name::new(&format!("_QQ{}.DerivedInit", record.name()))
}

/// The component whose default value a global holds: `i` for `_QMmE.di.t.i`.
pub fn defaulted_component(global: Name) -> Option<&'static str> {
    let name = FortranName::parse(global.as_str()).filter(|it| it.entity == Entity::Variable)?;
    Some(name.own.strip_prefix(".di.")?.rsplit_once('.')?.1)
}

/// The unique names here are ones that flang 22 printed, or examples from its documentation.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_scopes_from_the_entity() {
        let name = FortranName::parse("_QMmodSs1modSs2modFsubPfun").unwrap();
        assert!(name.modules().eq(["mod", "s1mod", "s2mod"]));
        assert_eq!((name.entity, name.own, name.is_in_block), (Entity::Procedure, "fun", false));
        assert_eq!(name.hosts(), ["_QMmodSs1modSs2modPsub", "_QMmodPsub"]);

        let name = FortranName::parse("_QMmSaSbFsFinnerB1Ey").unwrap();
        assert_eq!((name.entity, name.own, name.is_in_block), (Entity::Variable, "y", true));
        assert_eq!(name.hosts()[0], "_QMmSaSbFsPinner");
        assert_eq!(FortranName::parse("_QFEx").unwrap().hosts(), [MAIN_PROGRAM]);
        assert!(!FortranName::parse("_QMmSaSbEw").unwrap().is_in_procedure());
    }

    #[test]
    fn tells_the_source_s_names_from_generated_ones() {
        for (unique, expected) in [
            ("_QPe", Some("e")),
            ("_QMmECc", Some("c")),
            ("_QMmTtK4KN2", Some("t")),
            ("C_Label", Some("C_Label")),
            ("_QMmEv.desc", None),
            ("_QMmEXdtXu", None),
            ("_QMmNg", None),
            ("_QQmain", None),
            ("_QQclX6869", None),
            ("_Q", None),
            ("_Qé", None),
            ("", None),
        ] {
            assert_eq!(FortranName::in_source(unique).map(|it| it.own), expected, "{unique}");
        }
    }

    #[test]
    fn names_the_tables_of_a_type() {
        let table = |record, table| type_table(record, table).map(Name::as_str);
        assert_eq!(table("_QMmTtK4KN2", "dt"), Some("_QMmE.dt.t.4.-2"));
        assert_eq!(table("_QMmSaSbFsFinnerB1Tz", "c"), Some("_QMmSaSbFsFinnerB1E.c.z"));
        assert_eq!(table("point", "dt"), None);
        assert_eq!(defaulted_component("_QMmE.di.t.4.-2.i".into()), Some("i"));
        assert_eq!(defaulted_component("_QMmE.dt.u".into()), None);
        assert_eq!(of_component("_QMmTu.p".into()), "p");
    }

    #[test]
    fn names_symbols_in_the_object_file() {
        for (unique, expected) in [
            ("_QPe", "e_"),
            ("_QCcb", "cb_"),
            ("_QC", "__BLNK__"),
            ("_QMmPs", "_QMmPs"),
            ("_QFPinner", "_QFPinner"),
            ("_QQro.2xi4.0", "_QQroX2xi4X0"),
            ("llvm.trap", "llvm.trap"),
        ] {
            assert_eq!(external(unique.into(), true).as_str(), expected);
        }
        assert_eq!(external("_QPe".into(), false).as_str(), "e");
        assert_eq!(common_block("cb_".into()), Some("cb"));
        assert_eq!(common_block("__BLNK__".into()), Some("__BLNK__"));
        assert_eq!(procedure(Some("m"), "s"), "_QMmPs");
    }
}
