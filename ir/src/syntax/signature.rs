//! The one parser and printer of signatures, for both kinds of function and for calls.

use super::cursor::PARENS;
use super::display::SymbolText;
use super::parse_op::Binding;
use super::print::write_to;
use super::{Parser, Printer};
use crate::{
    Attr, Attributions, Attrs, Body, Function, FunctionKind, Name, Op, OpKind, Result, Type, Value,
    Visibility,
};

const VISIBILITIES: [(&str, Visibility); 3] = [
    ("private", Visibility::Private),
    ("public", Visibility::Public),
    ("nested", Visibility::Nested),
];

/// `%name: type {attrs}`, where the name and the attributes may be missing.
pub(super) struct Parameter<'t> {
    binding: Option<Binding<'t>>,
    pub ty: Type,
    attrs: Attrs,
}

pub(super) fn split(parameters: &[Parameter]) -> (Vec<Type>, Vec<Attrs>) {
    parameters.iter().map(|parameter| (parameter.ty, parameter.attrs.clone())).unzip()
}

impl<'t> Parser<'t> {
    fn parameter(&mut self) -> Result<Parameter<'t>> {
        let start = self.position();
        if self.sees("...") || self.rest().starts_with(b"...") {
            return Err(
                self.error_at(start, "in place of `...`, write `attributes {func.varargs = true}`")
            );
        }
        let mut binding = None;
        if self.peek() == b'%' {
            binding = Some(self.binding()?);
            self.expect(":")?;
        }
        let mut parameter = Parameter { binding, ty: self.ty()?, attrs: Attrs::default() };
        self.optional_attrs(&mut parameter.attrs)?;
        self.location(start).map(|_| parameter)
    }

    /// `(parameters) -> results`
    pub fn signature(&mut self) -> Result<[Vec<Parameter<'t>>; 2]> {
        let inputs = self.list(PARENS, Self::parameter)?;
        let results = match self.eat("->") {
            true if self.sees("(") => self.list(PARENS, Self::parameter)?,
            true => vec![Parameter { binding: None, ty: self.ty()?, attrs: Attrs::default() }],
            false => Vec::new(),
        };
        Ok([inputs, results])
    }

    pub fn function(&mut self, kind: OpKind, start: usize) -> Result<Function> {
        let visibility = VISIBILITIES.iter().find(|(word, _)| self.eat(word));
        let name = self.symbol()?;
        let [mut parameters, results] = self.signature()?;
        let ((inputs, argument_attrs), (results, result_attrs)) =
            (split(&parameters), split(&results));
        let mut function = Function::declaration(name, inputs, results);
        function.visibility = visibility.map_or(Visibility::Public, |stated| stated.1);
        (function.argument_attrs, function.result_attrs) = (argument_attrs, result_attrs);
        if kind == OpKind::GpuFunc {
            let mut memory = Attributions::default();
            for (word, list) in
                [("workgroup", &mut memory.workgroup), ("private", &mut memory.private)]
            {
                if self.eat(word) {
                    let attributions = self.list(PARENS, Self::parameter)?;
                    *list = split(&attributions).1;
                    parameters.extend(attributions);
                }
            }
            function.kind = FunctionKind::Gpu(memory);
            if self.eat("kernel") {
                function.attrs.set("gpu.kernel", Attr::UNIT);
            }
        }
        self.keyword_attrs(&mut function.attrs)?;
        if self.sees("{") {
            let named: Vec<_> =
                parameters.iter().filter_map(|p| Some((p.binding?, p.ty))).collect();
            self.fill_region(Body::ROOT, &named)?;
            if self.body.entry().is_none() {
                return Err(self.error_at(start, format!("the body of `{name}` is empty")));
            }
        }
        function.location = self.location(start)?;
        function.body = self.finish_body()?;
        take_attribute_lists(&mut function)?;
        Ok(function)
    }
}

fn take_list(function: &mut Function, name: &str) -> Result<Option<Vec<Attrs>>> {
    let Some(list) = function.attrs.remove(name) else { return Ok(None) };
    (list
        .as_array()
        .and_then(|items| items.iter().map(|item| item.as_dictionary().cloned()).collect()))
    .map(Some)
    .ok_or_else(|| function.location.error(format!("`{name}` must be an array of dictionaries")))
}

/// Lists given in the dictionary keep their length, for the verifier to judge.
fn take_attribute_lists(function: &mut Function) -> Result<()> {
    let (arguments, results) =
        (take_list(function, "arg_attrs")?, take_list(function, "res_attrs")?);
    for (given, list) in
        [(arguments, &mut function.argument_attrs), (results, &mut function.result_attrs)]
    {
        match given {
            Some(given) if list.iter().all(Attrs::is_empty) => *list = given,
            Some(_) => {
                return Err(function
                    .location
                    .error("attributes are given both in the signature and as a list"));
            }
            None => {}
        }
    }
    Ok(())
}

pub(super) fn from_generic(
    name: Name,
    inputs: &[Type],
    results: &[Type],
    op: Op,
    body: Body,
) -> Result<Function> {
    let mut function = Function::declaration(name, inputs.to_vec(), results.to_vec());
    (function.attrs, function.body, function.location) = (op.attrs, body, op.location);
    let word = function.attrs.remove("sym_visibility").map_or(Some("public"), Attr::as_str);
    let visibility = VISIBILITIES.iter().find(|known| Some(known.0) == word);
    function.visibility =
        visibility.ok_or_else(|| op.location.error("unknown `sym_visibility`"))?.1;
    if op.kind == OpKind::GpuFunc {
        let total = function.arguments().len().saturating_sub(inputs.len());
        let stated = function.attrs.remove("workgroup_attributions").and_then(Attr::as_int);
        let shared = stated.unwrap_or(0).clamp(0, total as i128) as usize;
        let mut list = |name, count| {
            let mut list = take_list(&mut function, name)?.unwrap_or_default();
            list.resize(count, Attrs::default());
            Ok(list)
        };
        let (workgroup, private) = (
            list("workgroup_attrib_attrs", shared)?,
            list("private_attrib_attrs", total - shared)?,
        );
        function.kind = FunctionKind::Gpu(Attributions { workgroup, private });
    }
    take_attribute_lists(&mut function).map(|()| function)
}

impl Printer<'_> {
    /// `names` is empty, or has a value for each type.
    fn parameters(&mut self, names: &[Value], types: &[Type], attrs: &[Attrs]) {
        self.text("(");
        self.separated(types.iter().enumerate(), |p, (at, &ty)| {
            if let Some(&name) = names.get(at) {
                p.value(name).text(": ");
            }
            p.ty(ty);
            if let Some(attrs) = attrs.get(at) {
                p.attrs(attrs, &[]);
            }
        });
        self.text(")");
    }

    /// The part of a signature after its parameters.
    pub fn results(&mut self, types: &[Type], attrs: &[Attrs]) {
        self.text(" -> ");
        match types {
            [only] if only.signature().is_none() && attrs.iter().all(Attrs::is_empty) => {
                _ = self.ty(*only)
            }
            _ => self.parameters(&[], types, attrs),
        }
    }

    pub fn call_signature(&mut self, op: &Op) {
        self.parameters(&[], &self.body.types(op.call_arguments()), &op.argument_attrs());
        self.results(&self.body.types(&op.results), &op.result_attrs());
    }

    pub fn function(&mut self, function: &Function) {
        self.text(if function.kind == FunctionKind::Func { "func.func " } else { "gpu.func " });
        let is_stated =
            |(_, v): &&(&str, Visibility)| *v == function.visibility && *v != Visibility::Public;
        if let Some((word, _)) = VISIBILITIES.iter().find(is_stated) {
            self.text(word).text(" ");
        }
        write_to!(self, "{}", SymbolText(function.name));
        self.parameters(function.arguments(), function.inputs(), function.argument_attrs());
        if !function.results().is_empty() {
            self.results(function.results(), function.result_attrs());
        }
        let mut shown: &[&str] = &[];
        if let FunctionKind::Gpu(memory) = &function.kind {
            let mut rest = function.attributions();
            for (word, attrs) in [(" workgroup", &memory.workgroup), (" private", &memory.private)]
            {
                if let Some(names @ [_, ..]) = rest.split_off(..attrs.len()) {
                    self.text(word).parameters(names, &function.body.types(names), attrs);
                }
            }
            self.text(if function.is_kernel() { " kernel" } else { "" });
            shown = &["gpu.kernel"];
        }
        self.keyword_attrs(&function.attrs, shown);
        if !function.is_declaration() {
            self.region(Body::ROOT, false);
        }
    }
}
