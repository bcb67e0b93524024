//! The text of the module.

use std::collections::BTreeSet;

use firabi_abi::Target;

use super::lines::Lines;
use super::{literals, shim};
use crate::commands::bind::Request;
use crate::commands::bind::module::{
    Body, Comments, Item, Link, Module, Object, Passing, Procedure, Spec, Variable,
};
use crate::commands::bind::names::{self, NameId};

pub(crate) fn fortran(module: &Module, request: &Request, target: &Target) -> String {
    let mut lines = Lines::default();
    lines.comment(&format!(
        "Written by firabi bind from {}, for {target}.",
        request.headers.join(", ")
    ));
    lines.comment(
        "Leave out an optional argument to pass a null pointer. End strings with c_null_char.",
    );
    let name = &module.name;
    lines.block(&format!("module {name}"), &format!("end module {name}"), |lines| {
        lines.statement("use, intrinsic :: iso_c_binding");
        lines.statement("implicit none");
        let mut was_brief = false;
        for item in &module.items {
            if !(was_brief && is_brief(item) && item.comments.before.is_empty()) {
                lines.blank();
            }
            was_brief = is_brief(item) && item.comments.after.is_empty();
            Writer { module, lines }.item(item);
        }
    });
    lines.text
}

fn is_brief(item: &Item) -> bool {
    !matches!(item.body, Body::Enumeration(..) | Body::Record(_) | Body::Procedure(_))
}

struct Writer<'a> {
    module: &'a Module,
    lines: &'a mut Lines,
}

impl Writer<'_> {
    fn item(&mut self, Item { comments, body }: &Item) {
        let module = self.module;
        match body {
            Body::Constant(name, constant) => {
                let (ty, value) = literals::of_constant(constant);
                self.declare(*name, &format!("{ty}, parameter"), &format!(" = {value}"), comments);
            }
            Body::Kind(name, kind) => {
                self.declare(*name, "integer, parameter", &format!(" = {kind}"), comments)
            }
            Body::Variable(variable) => self.variable(variable, comments),
            Body::Enumeration(title, enumerators) => self.around(comments, title, |this| {
                if !enumerators.is_empty() {
                    this.lines.block("enum, bind(c)", "end enum", |lines| {
                        for it in enumerators {
                            let value =
                                format!(" = {}", literals::integer(it.value.into(), 32, "c_int"));
                            Writer { module, lines }.declare(
                                it.name,
                                "enumerator",
                                &value,
                                &it.comments,
                            );
                        }
                    });
                }
            }),
            Body::Record(record) => {
                let title = self.renaming(record.name).unwrap_or_default();
                let name = &module[record.name].fortran;
                self.around(comments, &title, |this| {
                    this.lines.block(
                        &format!("type, bind(c) :: {name}"),
                        &format!("end type {name}"),
                        |lines| {
                            for it in &record.components {
                                lines.commented(
                                    &declaration(module, &it.object, "", &it.name),
                                    &it.comments,
                                );
                            }
                        },
                    );
                });
            }
            Body::Procedure(it) => self.around(comments, &it.prototype, |this| this.procedure(it)),
            Body::LeftOut(name, why) => {
                self.around(comments, &format!("Not bound: {name}, because {why}."), |_| {})
            }
            Body::Note(text) => self.around(comments, text, |_| {}),
        }
    }

    /// Puts the header's comments and our `title` around what takes several lines.
    fn around(&mut self, comments: &Comments, title: &str, write: impl FnOnce(&mut Self)) {
        self.lines.comment_lines(&comments.before);
        self.lines.comment_lines(&comments.beside);
        if !title.is_empty() {
            self.lines.comment(title);
        }
        write(self);
        self.lines.comment_lines(&comments.after);
    }

    fn renaming(&self, name: NameId) -> Option<String> {
        let name = &self.module[name];
        (name.c != name.fortran).then(|| format!("{} in C", name.c))
    }

    fn declare(&mut self, name: NameId, attributes: &str, rest: &str, comments: &Comments) {
        let mut comments = comments.clone();
        comments.beside.splice(..0, self.renaming(name));
        self.lines
            .commented(&format!("{attributes} :: {}{rest}", self.module[name].fortran), &comments);
    }

    fn variable(&mut self, variable: &Variable, comments: &Comments) {
        let mut attributes = format!(
            "{}, {}, target",
            spec(self.module, variable.object.spec).0,
            binding(&variable.symbol)
        );
        attributes += if variable.is_const { ", protected" } else { "" };
        attributes += if variable.is_volatile { ", volatile" } else { "" };
        self.declare(variable.name, &attributes, &shape(&variable.object), comments);
    }

    fn procedure(&mut self, procedure: &Procedure) {
        let module = self.module;
        let name = &module[procedure.name].fortran;
        let specs = procedure.dummies.iter().map(|it| it.object.spec).chain(procedure.result);
        let imports: Vec<_> =
            specs.map(|it| spec(module, it).1).collect::<BTreeSet<_>>().into_iter().collect();
        let c_names: Vec<_> = procedure.dummies.iter().map(|it| &it.name[..]).collect();
        let dummies = names::of_members(&c_names, &[&imports[..], &[name]].concat());
        let (block, binding) = match &procedure.link {
            Link::Symbol(symbol) => ("interface", binding(symbol)),
            Link::Shim(_) => ("interface", binding(&shim::symbol(module, procedure))),
            Link::Abstract => ("abstract interface", "bind(c)".to_owned()),
        };
        let keyword = if procedure.result.is_some() { "function" } else { "subroutine" };
        let first = format!("{keyword} {name}({}) {binding}", dummies.join(", "));
        let body = |lines: &mut Lines| {
            if !imports.is_empty() {
                lines.statement(&format!("import :: {}", imports.join(", ")));
            }
            for (dummy, name) in procedure.dummies.iter().zip(&dummies) {
                let attributes = attributes(dummy.passing);
                lines.commented(
                    &declaration(module, &dummy.object, attributes, name),
                    &dummy.comments,
                );
            }
            if let Some(result) = procedure.result {
                lines.statement(&declaration(module, &result.into(), "", name));
            }
        };
        self.lines.block(block, "end interface", |lines| {
            lines.block(&first, &format!("end {keyword} {name}"), body)
        });
    }
}

/// Without `target`, a compiler may assume that C does not keep the address.
fn attributes(passing: Passing) -> &'static str {
    match passing {
        Passing::Value => ", value",
        Passing::Pointer { is_const: true } => ", intent(in), optional, target",
        Passing::Pointer { is_const: false } => ", optional, target",
        Passing::ShimInput => ", intent(in)",
        Passing::ShimOutput => ", intent(out)",
    }
}

fn binding(symbol: &str) -> String {
    format!("bind(c, name={})", literals::text(symbol.as_bytes()))
}

fn declaration(module: &Module, object: &Object, attributes: &str, name: &str) -> String {
    format!("{}{attributes} :: {name}{}", spec(module, object.spec).0, shape(object))
}

fn shape(object: &Object) -> String {
    let extent = |extent: &Option<u64>| extent.map_or("*".to_owned(), |it| it.to_string());
    let extents: Vec<_> = object.extents.iter().map(extent).collect();
    if extents.is_empty() { String::new() } else { format!("({})", extents.join(", ")) }
}

/// Its spelling, and the name that this needs.
fn spec(module: &Module, spec: Spec) -> (String, &str) {
    let (keyword, name) = match spec {
        Spec::Integer(kind) => ("integer(", kind),
        Spec::Real(kind) => ("real(", kind),
        Spec::Complex(kind) => ("complex(", kind),
        Spec::Logical => ("logical(", "c_bool"),
        Spec::Character => ("character(kind=", "c_char"),
        Spec::Pointer => ("type(", "c_ptr"),
        Spec::FunctionPointer => ("type(", "c_funptr"),
        Spec::Derived(name) => ("type(", &module[name].fortran[..]),
    };
    (format!("{keyword}{name})"), name)
}
