//! What `firabi check` reports, and how a user silences it.

use std::str::FromStr;

use crate::FortranPosition;

macro_rules! kinds {
    ($($kind:ident $severity:ident $name:literal $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(super) enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// It has a hyphen, so it is never the name of a symbol.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$kind => $summary),* }
            }

            pub fn is_error(self) -> bool {
                match self { $(Self::$kind => stringify!($severity) == "error"),* }
            }
        }
    };
}

kinds! {
    ArgumentType error "argument-type" "An argument has another type, or is passed in another way";
    ArgumentCount error "argument-count" "A call has too few or too many arguments";
    MissingLength error "missing-length" "A hidden character length is missing, and the callee needs it";
    ResultType error "result-type" "The result has another type, or is returned in another way";
    VariadicCall error "variadic-call" "Only one side is variadic, and that moves arguments";
    ShortArray error "short-array" "An array or a string is too short for its dummy argument";
    ConstantArgument error "constant-argument" "A constant or an expression is passed for INTENT(OUT) or INTENT(INOUT)";
    CommonLayout error "common-layout" "A COMMON block has other types elsewhere, or overruns its storage";
    VariableType error "variable-type" "A global variable has another type or size elsewhere";
    OmittedLength warning "omitted-length" "A hidden character length is missing, and the callee never reads it";
    IntegerWidth warning "integer-width" "An integer has another width, and its value arrives";
    UnusedResult warning "unused-result" "The two sides disagree about a result that is not used";
    HarmlessVariadic warning "harmless-variadic" "Only one side is variadic, and no argument moves";
    RegroupedArguments warning "regrouped-arguments" "The argument lists differ, but use the same registers";
    ReusedStorage warning "reused-storage" "Work space or a buffer is used as an array of another type";
    PlaceholderArgument warning "placeholder-argument" "One variable stands in for an array or a procedure that may be unused";
    AssignedConstant warning "assigned-constant" "A constant is passed for a dummy argument that the callee may assign to";
    CommonSize warning "common-size" "A named COMMON block has another size elsewhere";
    CommonOrder warning "common-order" "A COMMON block has the same names in another order elsewhere";
    BlankCommon warning "blank-common" "Blank COMMON has other types elsewhere";
    UndefinedSymbol warning "undefined-symbol" "No file or library defines a symbol that is used";
    NoDebugInfo warning "no-debug-info" "A library does not describe procedures that are called";
    UnreadFile warning "unread-file" "A file of the project cannot be read, and is not checked";
}

impl Kind {
    pub fn severity(self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

pub(super) struct Finding {
    pub kind: Kind,
    /// The symbol or file that it is about.
    pub subject: String,
    /// The subject's name in its source, which a binding label may hide.
    pub alias: String,
    pub message: String,
    pub position: Option<FortranPosition>,
    pub notes: Vec<(FortranPosition, String)>,
    /// Whether it is an undefined symbol of which there is no more to say than its name.
    pub is_only_a_name: bool,
}

impl Finding {
    pub fn new(
        kind: Kind,
        subject: &str,
        message: String,
        position: Option<&FortranPosition>,
    ) -> Self {
        let (subject, position) = (subject.to_owned(), position.cloned());
        Self {
            kind,
            alias: subject.clone(),
            subject,
            message,
            position,
            notes: Vec::new(),
            is_only_a_name: false,
        }
    }

    pub fn known_as(self, alias: &str) -> Self {
        Self { alias: alias.to_owned(), ..self }
    }

    pub fn with_note(mut self, position: Option<&FortranPosition>, note: &str) -> Self {
        self.notes.extend(position.map(|it| (it.clone(), note.to_owned())));
        self
    }
}

/// The value of `--ignore`: `KIND`, `NAME` or `KIND:NAME`.
#[derive(Clone)]
pub(crate) struct Ignored {
    kind: Option<Kind>,
    name: Option<glob::Pattern>,
}

impl FromStr for Ignored {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, name) = match text.split_once(':') {
            Some((kind, name)) => (Some(kind), Some(name)),
            None if text.contains('-') => (Some(text), None),
            None => (None, Some(text)),
        };
        let find = |name: &str| {
            Kind::ALL.iter().copied().find(|it| it.name() == name).ok_or_else(|| {
                let all: Vec<_> = Kind::ALL.iter().map(|it| it.name()).collect();
                format!("no finding is named '{name}'. The names are {}", all.join(", "))
            })
        };
        Ok(Self {
            kind: kind.map(find).transpose()?,
            name: name.map(glob::Pattern::new).transpose().map_err(|it| it.to_string())?,
        })
    }
}

impl Ignored {
    pub(super) fn covers(&self, finding: &Finding) -> bool {
        let any_case = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let is_named = |pattern: &glob::Pattern| {
            [&finding.subject, &finding.alias].iter().any(|it| pattern.matches_with(it, any_case))
        };
        self.kind.is_none_or(|kind| kind == finding.kind) && self.name.as_ref().is_none_or(is_named)
    }
}
