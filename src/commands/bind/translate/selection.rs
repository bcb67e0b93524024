//! Which declarations are bound, in which order, under which C names and with which comments.

use std::collections::{HashMap, HashSet};

use clang::{Entity, EntityKind};

use crate::commands::bind::Request;
use crate::commands::bind::header::Header;
use crate::commands::bind::header::comments::Commentary;
use crate::commands::bind::header::probes::Probed;
use crate::commands::bind::module::Comments;
use crate::process::Failure;

pub(super) struct Selection<'tu> {
    /// Each with the index of its file. A declaration that is repeated is here once.
    pub entities: Vec<(Entity<'tu>, usize)>,
    comments: HashMap<Entity<'tu>, Comments>,
    /// Names that C programmers use in place of the declared one, by the first declaration.
    usual_names: HashMap<Entity<'tu>, String>,
    /// The last declaration of each function and variable, by the first. It has all the attributes.
    latest: HashMap<Entity<'tu>, Entity<'tu>>,
    /// The names and values of the enumerators that are bound.
    enumerators: HashSet<(String, i64)>,
    functions: HashSet<String>,
}

impl<'tu> Selection<'tu> {
    pub fn new(
        header: &Header<'tu>,
        request: &Request,
        commentary: &Commentary,
    ) -> Result<Self, Failure> {
        let declared = header.entities.iter().filter(|it| it.is_declaration());
        let mut selection = Self {
            entities: Vec::new(),
            comments: HashMap::new(),
            usual_names: usual_names(header),
            latest: declared.map(|it| (it.get_canonical_entity(), *it)).collect(),
            enumerators: HashSet::new(),
            functions: HashSet::new(),
        };
        let all = header.entities.iter().flat_map(|&entity| with_nested_tags(entity));
        let mut placed: Vec<_> = all.filter_map(|it| Some((it, header.files.span(&it)?))).collect();
        placed.sort_by_key(|(_, span)| (span.file, span.bytes.start));
        for in_file in placed.chunk_by(|a, b| a.1.file == b.1.file) {
            let spans: Vec<_> = in_file.iter().map(|(_, span)| span).collect();
            for ((entity, _), comments) in
                in_file.iter().zip(commentary.of_file(spans[0].file, &spans))
            {
                selection
                    .comments
                    .entry(defined_tag(*entity).unwrap_or(*entity))
                    .or_insert(comments);
            }
        }

        let (mut seen, mut matched) = (HashSet::new(), HashSet::new());
        for (entity, span) in placed {
            let names = selection.names(entity);
            let matches = |pattern: &glob::Pattern| names.iter().any(|name| pattern.matches(name));
            let wanted: Vec<_> = request.only.iter().filter(|it| matches(it)).collect();
            let is_private =
                entity.is_in_system_header() && names.iter().all(|it| it.starts_with("__"));
            let is_wanted = if request.only.is_empty() { !is_private } else { !wanted.is_empty() };
            matched.extend(wanted);
            let identity = match entity.get_kind() {
                EntityKind::MacroDefinition => (None, names[0].clone()),
                _ => (Some(entity.get_canonical_entity()), String::new()),
            };
            if is_wanted && !request.exclude.iter().any(matches) && seen.insert(identity) {
                selection.entities.push((entity, span.file));
                if entity.get_kind() == EntityKind::FunctionDecl {
                    selection.functions.extend(names);
                } else if entity.get_kind() == EntityKind::EnumDecl {
                    let pair =
                        |it: &Entity| Some((it.get_name()?, it.get_enum_constant_value()?.0));
                    selection.enumerators.extend(entity.get_children().iter().filter_map(pair));
                }
            }
        }
        if let Some(pattern) = request.only.iter().find(|it| !matched.contains(it)) {
            return Err(Failure::message(format!(
                "--only '{pattern}' matches no name in the bound files"
            )));
        }
        if selection.entities.is_empty() && request.call.is_empty() {
            return Err(Failure::message(format!(
                "'{}' has nothing to bind; --follow binds the files that it includes",
                request.headers.join("', '")
            )));
        }
        Ok(selection)
    }

    /// Empty for a struct, union or enumeration that has none.
    pub fn name(&self, entity: Entity<'tu>) -> String {
        let own = || entity.get_name().filter(|_| !entity.is_anonymous());
        self.usual_names
            .get(&entity.get_canonical_entity())
            .cloned()
            .or_else(own)
            .unwrap_or_default()
    }

    pub fn comments(&self, entity: Entity<'tu>) -> Comments {
        self.comments.get(&entity).cloned().unwrap_or_default()
    }

    pub fn latest(&self, entity: Entity<'tu>) -> Entity<'tu> {
        self.latest.get(&entity.get_canonical_entity()).copied().unwrap_or(entity)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    /// Whether a macro only repeats an enumerator, so that `#ifdef` can test for it.
    pub fn is_enumerator(&self, name: &str, value: Option<i64>) -> bool {
        value.is_some_and(|value| self.enumerators.contains(&(name.to_owned(), value)))
    }

    /// The names by which a pattern can choose it.
    fn names(&self, entity: Entity<'tu>) -> Vec<String> {
        let mut names = vec![self.name(entity)];
        if entity.get_kind() == EntityKind::EnumDecl {
            names.extend(entity.get_children().iter().filter_map(Entity::get_name));
        }
        names
    }
}

fn is_tag(entity: &Entity) -> bool {
    matches!(
        entity.get_kind(),
        EntityKind::StructDecl | EntityKind::UnionDecl | EntityKind::EnumDecl
    )
}

/// What can be bound of a declaration. In C, a tag that is defined inside a struct has file scope.
fn with_nested_tags(entity: Entity) -> Vec<Entity> {
    use EntityKind::{EnumDecl, FunctionDecl, MacroDefinition, TypedefDecl, VarDecl};
    if matches!(entity.get_kind(), FunctionDecl | MacroDefinition | TypedefDecl | VarDecl) {
        return vec![entity];
    }
    if !is_tag(&entity) || !entity.is_definition() {
        return Vec::new();
    }
    // A struct without a name is bound if something has it as its type.
    let own = (entity.get_kind() == EnumDecl || !entity.is_anonymous()).then_some(entity);
    let nested = entity.get_children().into_iter().filter(is_tag);
    own.into_iter()
        .chain(nested.flat_map(|it| firabi_ir::recurse(|| with_nested_tags(it))))
        .collect()
}

/// The struct, union or enumeration that a `typedef` both defines and names.
fn defined_tag(typedef: Entity) -> Option<Entity> {
    let tag = named_tag(typedef)?.get_definition()?;
    typedef.get_children().contains(&tag).then_some(tag)
}

/// The struct, union or enumeration that a `typedef` names.
pub(super) fn named_tag(typedef: Entity) -> Option<Entity> {
    let ty = typedef.get_typedef_underlying_type()?.get_canonical_type();
    ty.get_declaration().filter(|_| typedef.get_kind() == EntityKind::TypedefDecl).filter(is_tag)
}

/// A tag goes by its first public `typedef`. A function that is declared through a macro, as in
/// `#define mpz_add __gmpz_add`, goes by the macro's name.
fn usual_names<'tu>(header: &Header<'tu>) -> HashMap<Entity<'tu>, String> {
    let mut names = HashMap::new();
    for &typedef in header.entities.iter().filter(|it| it.get_kind() == EntityKind::TypedefDecl) {
        if let Some((tag, name)) = named_tag(typedef).zip(typedef.get_name())
            && !name.starts_with('_')
        {
            names.entry(tag.get_canonical_entity()).or_insert(name);
        }
    }
    for (name, probed) in &header.probed {
        if let Probed::Constant(value) = probed
            && let Some(function) = named_function(value.expression)
            && let Some(range) = function.get_name_ranges().pop()
            && header
                .files
                .span_of(range)
                .is_some_and(|it| header.files.text(&it) == name.as_bytes())
        {
            names.insert(function.get_canonical_entity(), name.clone());
        }
    }
    names
}

pub(super) fn named_function(expression: Entity) -> Option<Entity> {
    let named =
        expression.get_reference().filter(|_| expression.get_kind() == EntityKind::DeclRefExpr);
    named.filter(|it| it.get_kind() == EntityKind::FunctionDecl)
}
