//! The definitions and calls in C, from the syntax tree of libclang, which is loaded when needed.

use std::path::Path;
use std::process::Command;

use clang::diagnostic::Severity;
use clang::source::SourceLocation;
use clang::{Clang, Entity, EntityKind, EntityVisitResult, Index, Linkage, Type, TypeKind};
use firabi_abi::{Convention, ObjectFormat, Signature, Target, locate, plan};

use super::side::{Purpose, Side, Slot, Source, Travel};
use super::{Request, c_types};
use crate::FortranPosition;
use crate::command::{Failure, read_input};
use crate::interop::unit;

const ADVICE: &str = "Install clang 22 (on Debian and Ubuntu: apt-get install clang-22)";

pub(super) struct CReader {
    library: Clang,
    /// Where clang's own headers are, which the library does not find by itself.
    resources: String,
}

impl CReader {
    pub fn new() -> Result<Self, Failure> {
        let ask = |name| Command::new(name).arg("-print-resource-dir").output().ok();
        let answer = ["clang-22", "clang"].into_iter().find_map(ask).ok_or_else(|| {
            Failure::message(format!("cannot find clang, which firabi needs to read C. {ADVICE}"))
        })?;
        let library = Clang::new().map_err(|_| {
            Failure::message(format!(
                "cannot load libclang. {ADVICE}, or set LIBCLANG_PATH to its folder"
            ))
        })?;
        Ok(Self { library, resources: String::from_utf8_lossy(&answer.stdout).trim().to_owned() })
    }

    pub fn read(
        &self,
        request: &Request,
        paths: &[&Path],
        target: &Target,
    ) -> Result<Vec<Source>, Failure> {
        let not_text = |word: &std::ffi::OsStr| {
            Failure::message(format!("clang needs names in UTF-8, and '{}' is not", word.display()))
        };
        // Old C, which calls what it has not declared, is only warned about.
        let mut flags = vec![format!("--target={target}"), "-Wno-everything".to_owned()];
        flags.push(format!("-resource-dir={}", self.resources));
        // For `<flang/ISO_Fortran_binding.h>`.
        flags.push(format!("-idirafter{}/../../../include", self.resources));
        for word in request.flags.for_preprocessor()? {
            flags.push(word.into_string().map_err(|word| not_text(&word))?);
        }
        flags.extend_from_slice(request.c_flags);

        let index = Index::new(&self.library, false, false);
        let read = |path: &&Path| {
            // libclang would not say why it cannot.
            read_input(path)?;
            let absolute = std::path::absolute(path).map_err(Failure::io("read", path))?;
            absolute.to_str().ok_or_else(|| not_text(absolute.as_os_str()))?;
            let tree = index.parser(absolute).arguments(&flags).parse().map_err(|why| {
                Failure::message(format!(
                    "clang cannot read '{}' with these flags: {why}",
                    path.display()
                ))
            })?;
            let errors = tree
                .get_diagnostics()
                .into_iter()
                .filter(|it| it.get_severity() >= Severity::Error);
            let reported = errors.map(|error| {
                request.reporter.error_with_notes(
                    &error.get_text(),
                    position(error.get_location()).as_ref(),
                    &[],
                )
            });
            reported.last().map_or_else(|| Ok(source(tree.get_entity(), target)), Err)
        };
        paths.iter().map(read).collect()
    }
}

/// Where a macro is used, not where it is defined.
fn position(location: SourceLocation) -> Option<FortranPosition> {
    let place = location.get_expansion_location();
    Some(unit::position(&place.file?.get_path(), place.line, place.column))
}

fn source(root: Entity, target: &Target) -> Source {
    let mut source = Source::default();
    root.visit_children(|entity, parent| {
        match entity.get_kind() {
            _ if entity.is_declaration() && entity.is_in_system_header() => {
                return EntityVisitResult::Continue;
            }
            EntityKind::FunctionDecl if entity.is_definition() => {
                source.definitions.extend(definition(entity, target))
            }
            EntityKind::CallExpr => source.calls.extend(call(entity, parent, target)),
            _ => {}
        }
        EntityVisitResult::Recurse
    });
    source
}

fn definition(function: Entity, target: &Target) -> Option<Side> {
    // A definition without a prototype receives promoted types, which only the function's type shows.
    let received =
        function.get_type()?.get_canonical_type().get_argument_types().unwrap_or_default();
    let parameter = |(declaration, ty): (Entity, Type)| {
        let written = declaration
            .get_type()
            .filter(|it| it.get_sizeof() == ty.get_sizeof() || c_types::pointee_of(ty).is_some());
        Slot {
            name: declaration.get_name().unwrap_or_default(),
            ..slot(written.unwrap_or(ty), Purpose::Argument, target)
        }
    };
    let parameters = function
        .get_arguments()?
        .into_iter()
        .zip(received.iter().copied())
        .map(parameter)
        .collect();
    let side = side(function, parameters, &received, target)?;
    Some(Side { position: position(function.get_location()?), ..side })
}

fn call(call: Entity, parent: Entity, target: &Target) -> Option<Side> {
    let function = call.get_reference().filter(|it| it.get_kind() == EntityKind::FunctionDecl)?;
    if function.get_definition().is_some() {
        return None;
    }
    let declared = function.get_type()?.get_argument_types().unwrap_or_default();
    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    for (at, argument) in call.get_arguments()?.into_iter().enumerate() {
        let ty = declared.get(at).copied().or(argument.get_type())?;
        let written = without_conversions(argument).get_type()?;
        // A `void *` hides what the argument points at. Characters may stand for any bytes.
        let is_hidden = c_types::pointee_of(ty).is_some_and(|it| it.get_kind() == TypeKind::Void)
            && c_types::pointee_of(written)
                .is_some_and(|it| it.get_sizeof().is_ok_and(|size| size > 1));
        let is_promoted = at >= declared.len() && written.get_sizeof() != ty.get_sizeof();
        let slot = slot(if is_hidden { written } else { ty }, Purpose::Argument, target);
        parameters.push(Slot { may_be_narrowed: is_promoted, ..slot });
        types.push(ty);
    }
    let mut side = side(function, parameters, &types, target)?;
    side.result.iter_mut().for_each(|result| result.is_needed = is_used(call, parent));
    side.position = position(call.get_location()?);
    side.declared_at =
        function.get_location().and_then(position).filter(|it| Some(it) != side.position.as_ref());
    Some(side)
}

/// libclang shows an implicit conversion as an expression of no particular kind.
fn without_conversions(mut expression: Entity) -> Entity {
    while matches!(expression.get_kind(), EntityKind::UnexposedExpr | EntityKind::ParenExpr)
        && let [inner] = expression.get_children()[..]
    {
        expression = inner;
    }
    expression
}

fn is_used(call: Entity, parent: Entity) -> bool {
    let is_call =
        |child: Option<&Entity>| child.is_some_and(|it| it.get_range() == call.get_range());
    match parent.get_kind() {
        EntityKind::CompoundStmt
        | EntityKind::LabelStmt
        | EntityKind::CaseStmt
        | EntityKind::DefaultStmt => false,
        EntityKind::IfStmt | EntityKind::WhileStmt => is_call(parent.get_children().first()),
        EntityKind::DoStmt => is_call(parent.get_children().last()),
        EntityKind::ForStmt => !is_call(parent.get_children().last()),
        _ => {
            parent.get_type().is_none_or(|ty| ty.get_kind() != TypeKind::Void)
                || parent.get_kind() == EntityKind::CallExpr
        }
    }
}

fn slot(ty: Type, purpose: Purpose, target: &Target) -> Slot {
    Slot {
        purpose,
        name: String::new(),
        description: c_types::describe(ty),
        shape: c_types::shape(ty, target),
        is_needed: true,
        may_be_narrowed: false,
        travel: Travel::default(),
    }
}

/// `None` for a function that other files cannot reach, or whose C++ name holds its types.
fn side(
    function: Entity,
    mut parameters: Vec<Slot>,
    types: &[Type],
    target: &Target,
) -> Option<Side> {
    let symbol = function
        .get_mangled_name()
        .filter(|_| function.get_linkage() == Some(Linkage::External))?;
    let prefix = if target.object_format() == ObjectFormat::MachO { "_" } else { "" };
    let symbol =
        symbol.strip_prefix(prefix).filter(|it| !it.starts_with("_Z") && !it.starts_with('?'))?;
    let ty = function.get_type()?.get_canonical_type();
    let returned = function
        .get_result_type()
        .filter(|it| it.get_canonical_type().get_kind() != TypeKind::Void);
    let mut result = returned.map(|ty| slot(ty, Purpose::Result, target));
    add_travel(&mut parameters, result.as_mut(), types, returned, target);
    let is_variadic = ty.get_kind() == TypeKind::FunctionPrototype && ty.is_variadic();
    Some(Side {
        name: function.get_name()?,
        symbol: symbol.to_owned(),
        is_c: true,
        is_bind_c: false,
        position: None,
        declared_at: None,
        parameters,
        named: ty.get_argument_types().filter(|_| is_variadic).map(|named| named.len()),
        result,
    })
}

/// Says how the values travel, up to the first one for which that is not certain.
fn add_travel(
    parameters: &mut [Slot],
    result: Option<&mut Slot>,
    types: &[Type],
    returned: Option<Type>,
    target: &Target,
) -> Option<()> {
    let returned = match returned {
        Some(ty) => Some(c_types::travelling(ty, target)?),
        None => None,
    };
    let signature =
        Signature::new(types.iter().map_while(|&ty| c_types::travelling(ty, target)), returned);
    let plan = plan(target, Convention::C, &signature).ok()?;
    let locations = locate(target, &signature, &plan);
    for (at, (slot, way)) in parameters.iter_mut().zip(&plan.arguments).enumerate() {
        slot.travel =
            Travel::of_argument(way, locations.as_ref().map(|all| all.arguments[at].clone()));
    }
    result?.travel = Travel::of_result(&plan.result, locations.map(|all| all.result));
    Some(())
}
