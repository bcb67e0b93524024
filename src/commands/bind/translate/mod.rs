//! Turns the declarations of a header into the items of a module.

mod constants;
mod functions;
mod pointers;
mod records;
mod selection;
mod types;
mod variables;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use clang::{Entity, EntityKind};
use firabi_abi::Target;

use super::Request;
use super::header::Header;
use super::header::comments::Commentary;
use super::module::{Body, Comments, Item, Link, Module, Name};
use super::names::{self, Class, NameId};
use crate::process::Failure;
use pointers::Pointers;
use records::Bound;
use selection::Selection;

/// The error completes "it is not bound because ...".
type Outcome<T> = Result<T, String>;

struct Translator<'a, 'tu> {
    header: &'a Header<'tu>,
    request: &'a Request,
    target: &'a Target,
    commentary: &'a Commentary<'a, 'tu>,
    selection: &'a Selection<'tu>,
    pointers: Pointers<'a, 'tu>,
    /// The structs and unions that have been translated, by their definitions.
    records: HashMap<Entity<'tu>, Outcome<Bound>>,
    /// Those whose own declarations have been reached.
    defined_records: HashSet<Entity<'tu>>,
    /// The C name that each symbol is bound under.
    symbols: HashMap<String, String>,
    names: Vec<(String, Class)>,
    items: Vec<Item>,
}

pub(super) fn module(
    header: &Header,
    request: &Request,
    target: &Target,
) -> Result<Module, Failure> {
    let commentary = Commentary::new(&header.files);
    let selection = Selection::new(header, request, &commentary)?;
    let mut translator = Translator {
        header,
        request,
        target,
        commentary: &commentary,
        selection: &selection,
        pointers: Pointers::new(&header.entities, request),
        records: HashMap::new(),
        defined_records: HashSet::new(),
        symbols: HashMap::new(),
        names: Vec::new(),
        items: Vec::new(),
    };
    let mut files = HashSet::new();
    for (entity, file) in &selection.entities {
        if files.insert(file) {
            translator.open_file(*file);
        }
        translator.declaration(*entity);
    }
    for (call, called) in request.call.iter().zip(&header.calls) {
        translator.call(call, called)?;
    }
    translator.pointers.refuse_unused_patterns()?;
    translator.finish()
}

impl<'tu> Translator<'_, 'tu> {
    fn open_file(&mut self, file: usize) {
        let Some((path, _)) = self.header.files.iter().nth(file) else { return };
        let name = path.get_path().file_name().unwrap_or_default().display().to_string();
        let comments = Comments { after: self.commentary.opening(file), ..Comments::default() };
        self.items.push(Item { comments, body: Body::Note(format!("---- {name} ----")) });
    }

    fn declaration(&mut self, entity: Entity<'tu>) {
        match entity.get_kind() {
            EntityKind::MacroDefinition => self.macro_definition(entity),
            EntityKind::FunctionDecl => self.function(entity),
            EntityKind::VarDecl => self.variable(entity),
            EntityKind::TypedefDecl => self.typedef(entity),
            EntityKind::EnumDecl => self.enumeration(entity),
            _ => self.record_definition(entity),
        }
    }

    /// Adds what a declaration at file scope has become, with its comments.
    fn push(&mut self, entity: Entity<'tu>, body: Outcome<Body>) {
        let body = body.unwrap_or_else(|why| Body::LeftOut(self.selection.name(entity), why));
        self.items.push(Item { comments: self.selection.comments(entity), body });
    }

    fn name(&mut self, c_name: String, class: Class) -> NameId {
        self.names.push((c_name, class));
        NameId(self.names.len() - 1)
    }

    /// Two declarations of one symbol might differ, which Fortran forbids.
    fn claim_symbol(&mut self, symbol: &str, c_name: &str) -> Outcome<()> {
        if !names::is_c_identifier(symbol) {
            return Err(format!("its symbol, {symbol}, is not a valid binding label"));
        }
        match self.symbols.entry(symbol.to_owned()).or_insert_with(|| c_name.to_owned()) {
            first if first == c_name => Ok(()),
            first => Err(format!("it is another name for {first}")),
        }
    }

    fn finish(self) -> Result<Module, Failure> {
        let name = self.module_name()?;
        let fortran = names::of_module(&name, &self.names);
        let names =
            self.names.into_iter().zip(fortran).map(|((c, _), fortran)| Name { c, fortran });
        Ok(Module { name, items: self.items, names: names.collect() })
    }

    /// A module's name is a global identifier, as binding labels are.
    fn module_name(&self) -> Result<String, Failure> {
        let labels = self.items.iter().filter_map(|item| match &item.body {
            Body::Procedure(procedure) if let Link::Symbol(symbol) = &procedure.link => {
                Some(symbol)
            }
            Body::Variable(variable) => Some(&variable.symbol),
            _ => None,
        });
        let mut taken: HashSet<_> = labels.map(|it| it.to_ascii_lowercase()).collect();
        if let Some(name) = &self.request.module {
            if taken.contains(&name.to_ascii_lowercase()) {
                return Err(Failure::message(format!(
                    "Fortran does not allow a module '{name}' beside a C symbol of that name"
                )));
            }
            return Ok(name.clone());
        }
        taken.extend(self.names.iter().map(|(name, _)| name.to_ascii_lowercase()));
        let stem = Path::new(&self.request.headers[0]).file_stem().unwrap_or_default().display();
        let suffixes =
            ["", "_h"].map(String::from).into_iter().chain((2..).map(|n| format!("_h{n}")));
        let mut all =
            suffixes.map(|suffix| names::exported(&format!("{:.50}{suffix}", stem.to_string())));
        Ok(all.find(|it| !taken.contains(&it.to_ascii_lowercase())).expect("numbers have no end"))
    }
}
