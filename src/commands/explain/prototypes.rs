//! The functions that C declares, as rows like those of Fortran's procedures.

use std::collections::{HashMap, HashSet};

use clang::{Entity, EntityKind, Type, TypeKind};
use firabi_abi::{Target, Type as CType};

use super::row::{Row, Travels};
use super::{Explained, Request};
use crate::FortranPosition;
use crate::commands::c::declarations::{declaration_text, position, symbol};
use crate::commands::c::files::{Files, include_flags};
use crate::commands::c::travel::{self, travelling};
use crate::commands::c::types::{has_usual_convention, pointee_of};
use crate::commands::c::{CReader, flag_text};
use crate::commands::check::{self, Disagreement};
use crate::commands::interop::procedure::Role;
use crate::process::Failure;

/// A function whose parameters are the types of `--unnamed`.
const UNNAMED: &str = "firabi_unnamed";
/// For a prototype on the command line: the basic types, even if the target's C library is missing.
const BASIC_HEADERS: [&str; 4] =
    ["-ffreestanding", "-includestdbool.h", "-includestddef.h", "-includestdint.h"];

#[derive(Clone, Copy)]
pub(super) enum CInput<'a> {
    /// A path, or a name that `#include` would find.
    File(&'a str),
    Text(&'a str),
}

pub(super) struct Prototype {
    pub name: String,
    pub symbol: String,
    pub position: Option<FortranPosition>,
    pub is_definition: bool,
    pub is_variadic: bool,
    pub declaration: String,
    /// The parameters, any arguments for `...`, and the result.
    pub rows: Vec<Row>,
    /// Why some rows do not say how the value is passed.
    pub doubt: Option<String>,
    /// How it differs from the Fortran procedure that has its symbol, if they have been compared.
    pub disagreements: Option<Vec<Disagreement>>,
}

/// With `fortran`, only the functions that it has too, or that `--only` names.
pub(super) fn read(
    reader: &CReader,
    inputs: &[CInput],
    request: &Request,
    fortran: Option<&[Explained]>,
    target: &Target,
) -> Result<Vec<Prototype>, Failure> {
    let on_host = fortran.unwrap_or_default().iter().filter(|it| !it.is_device_code);
    let procedures: HashMap<_, _> = on_host.map(|it| (it.procedure.symbol, it)).collect();
    let shared = request.flags.for_preprocessor()?.into_iter().map(flag_text);
    let shared = [shared.collect::<Result<_, _>>()?, request.c_flags.to_vec()].concat();
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        let (included, text, count) = match *input {
            CInput::File(path) => (&include_flags(path)?[..], "", 1),
            CInput::Text(text) => (&BASIC_HEADERS[..], text, 0),
        };
        let included = included.iter().map(|&flag| flag.to_owned());
        let flags: Vec<_> = shared.iter().cloned().chain(included).collect();
        let text = format!("{text}\n;void {UNNAMED}({});", request.unnamed.unwrap_or("void"));
        reader.read_text(&text, target, &flags, |tree| {
            reader.report_errors(tree)?;
            let entities = tree.get_entity().get_children();
            let files = Files::new(&entities, count, &[])?;
            let mut functions = entities;
            functions.retain(|it| it.get_kind() == EntityKind::FunctionDecl);
            let unnamed = unnamed_arguments(functions.pop(), target)?;
            // The last declaration has every attribute, such as an `asm` label.
            let latest: HashMap<_, _> =
                functions.iter().map(|it| (it.get_canonical_entity(), *it)).collect();
            for written in functions {
                let function = latest[&written.get_canonical_entity()];
                let name = function.get_name().unwrap_or_default();
                let symbol = symbol(function, target);
                let partner = symbol.as_deref().and_then(|it| procedures.get(it)).copied();
                let is_own = files.span(&written).is_some()
                    || written.get_location().is_some_and(|it| it.is_in_main_file());
                let is_private = written.is_in_system_header() && name.starts_with("__");
                let is_wanted = match request.only {
                    [] => is_own && !is_private && fortran.is_none(),
                    _ => request.chooses(&name),
                };
                let symbol = symbol.unwrap_or_else(|| name.clone());
                let is_paired = partner.is_some_and(|it| request.chooses(&it.procedure.name));
                if (is_wanted || is_paired) && seen.insert(symbol.clone()) {
                    all.extend(Prototype::new(function, symbol, partner, &unnamed, target));
                }
            }
            Ok(())
        })?;
    }
    Ok(all)
}

/// An argument for `...`, with the type that it has after C's promotions.
#[derive(Clone)]
struct Unnamed {
    written: String,
    ty: CType,
}

fn unnamed_arguments(function: Option<Entity>, target: &Target) -> Result<Vec<Unnamed>, Failure> {
    let types = function.and_then(|it| it.get_type()?.get_argument_types()).unwrap_or_default();
    let argument = |ty: Type| {
        let written = ty.get_display_name();
        let unknown = || Failure::message(format!("--unnamed: firabi has no rules for {written}"));
        Ok(Unnamed { ty: travelling(ty, target).ok_or_else(unknown)?.promoted(), written })
    };
    types.into_iter().map(argument).collect()
}

impl Prototype {
    fn new(
        function: Entity,
        symbol: String,
        partner: Option<&Explained>,
        unnamed: &[Unnamed],
        target: &Target,
    ) -> Option<Self> {
        let ty = function.get_type()?;
        let has_prototype = ty.get_canonical_type().get_kind() == TypeKind::FunctionPrototype;
        let is_variadic = has_prototype && ty.is_variadic();
        let types = ty.get_argument_types().unwrap_or_default();
        let returned =
            ty.get_result_type().filter(|it| it.get_canonical_type().get_kind() != TypeKind::Void);
        let unnamed = match partner {
            _ if !is_variadic => Vec::new(),
            Some(partner) => rest_of(partner, types.len()),
            None => unnamed.to_vec(),
        };
        let promoted: Vec<_> = unnamed.iter().map(|it| it.ty.clone()).collect();
        let travels = match has_usual_convention(ty) {
            true => travel::Travels::of(&types, returned, is_variadic.then_some(&promoted), target),
            false => Err("it has another calling convention".to_owned()),
        };

        let names = function.get_arguments().unwrap_or_default();
        let mut rows = Vec::new();
        for (at, &ty) in types.iter().enumerate() {
            rows.push(Row {
                name: names.get(at).and_then(Entity::get_name),
                ..row(Role::Argument(at), ty, target)
            });
        }
        for Unnamed { written, ty } in unnamed {
            let (size, align) =
                target.data_layout().layout(&ty).ok().map(|it| (it.size, it.align)).unzip();
            let row = Row::new(Role::Argument(rows.len()), written, Travels::Value);
            rows.push(Row { name: Some("...".to_owned()), size, align, ..row });
        }
        for (at, row) in rows.iter_mut().enumerate() {
            match travels.as_ref().ok().and_then(|it| it.argument(at)) {
                Some((way, location)) => row.pass(way, location),
                None => row.travels = Travels::Unknown,
            }
        }
        let first_unknown = rows.iter().find(|row| row.travels == Travels::Unknown);
        let doubt = match (&travels, first_unknown) {
            (Err(why), _) => Some(why.clone()),
            (_, Some(row)) => Some(format!("firabi has no rules for {}", row.declaration)),
            _ => (!has_prototype).then(|| "it has no prototype".to_owned()),
        };
        if let Some(ty) = returned {
            let mut row = row(Role::Result, ty, target);
            match &travels {
                Ok(it) => {
                    row.give_back(&it.plan.result, it.locations.as_ref().map(|all| &all.result))
                }
                Err(_) => row.travels = Travels::Unknown,
            }
            rows.push(row);
        }
        let compare =
            |it: &Explained| check::against_prototype(&it.procedure, &it.layouts, function);
        Some(Self {
            name: function.get_name()?,
            symbol,
            position: function.get_location().filter(|it| !it.is_in_main_file()).and_then(position),
            is_definition: function.is_definition(),
            is_variadic,
            declaration: declaration_text(function),
            rows,
            doubt,
            disagreements: partner.and_then(compare),
        })
    }
}

/// What a Fortran interface passes after the `named` parameters.
fn rest_of(explained: &Explained, named: usize) -> Vec<Unnamed> {
    let spell = |ty: &CType| match ty {
        CType::Int { bits, .. } => format!("int{bits}_t"),
        CType::Pointer { .. } => "void *".to_owned(),
        _ if *ty == CType::F64 => "double".to_owned(),
        _ => ty.to_string(),
    };
    let rest = explained.procedure.arguments.iter().skip(named);
    let written = rest.filter(|it| matches!(it.role, Role::Argument(_)));
    written
        .map(|it| it.passed.ty.promoted())
        .map(|ty| Unnamed { written: spell(&ty), ty })
        .collect()
}

/// As for Fortran, the size in a pointer's row is that of the data, if C says what that is.
fn row(role: Role, ty: Type, target: &Target) -> Row {
    let pointee = pointee_of(ty).filter(|_| role != Role::Result);
    let is_code = pointee.is_some_and(|it| it.get_result_type().is_some());
    let data =
        pointee.filter(|it| !is_code && it.get_kind() != TypeKind::Void && it.get_sizeof().is_ok());
    let travels = match data {
        Some(_) => Travels::Reference,
        None if is_code => Travels::Procedure,
        None => Travels::Value,
    };
    let (size, align) = match data.or(pointee.is_none().then_some(ty)) {
        Some(it) => {
            (it.get_sizeof().ok().map(|it| it as u64), it.get_alignof().ok().map(|it| it as u64))
        }
        None => {
            target.data_layout().layout(&CType::POINTER).ok().map(|it| (it.size, it.align)).unzip()
        }
    };
    Row { size, align, ..Row::new(role, ty.get_display_name(), travels) }
}
