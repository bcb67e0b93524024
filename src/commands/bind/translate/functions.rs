//! Functions and callbacks as interfaces.

use clang::{Availability, Entity, EntityKind, Type, TypeKind};
use firabi_abi::{Arch, Argument, Extension, Location, Os, Place};

use super::pointers::Form;
use super::records::Fidelity;
use super::types::{bare, elements, function_behind, is_const, is_va_list, is_valid_shape};
use super::{Outcome, Translator};
use crate::commands::bind::Call;
use crate::commands::bind::header::Called;
use crate::commands::bind::module::{
    Action, Body, Comments, Dummy, Item, Link, Object, Passing, Procedure, Shim, Spec,
};
use crate::commands::bind::names::Class;
use crate::commands::c::declarations::{declaration_text, symbol};
use crate::commands::c::travel::Travels;
use crate::commands::c::types::{has_usual_convention, is_array, pointee_of, underlying_integer};
use crate::process::Failure;

/// A function's parameters and result, in both languages.
struct Interface<'tu> {
    types: Vec<Type<'tu>>,
    returned: Option<Type<'tu>>,
    /// After those of `types` comes the shim's output, if there is one.
    dummies: Vec<Dummy>,
    result: Option<Spec>,
    /// Why Fortran cannot pass these values as C does.
    obstacle: Option<String>,
}

impl<'tu> Translator<'_, 'tu> {
    pub(super) fn function(&mut self, first: Entity<'tu>) {
        let name = self.selection.name(first);
        if self.request.call.iter().any(|call| call.name == name) {
            return;
        }
        let procedure = self.procedure(first, &name);
        let is_bound = procedure.is_ok();
        self.push(first, procedure.map(Body::Procedure));
        for parameter in first.get_arguments().filter(|_| is_bound).unwrap_or_default() {
            if let Some(own) = parameter.get_name() {
                self.unnamed_callback(format!("{name}_{}", own.trim_start_matches('_')), parameter);
            }
        }
    }

    fn procedure(&mut self, first: Entity<'tu>, name: &str) -> Outcome<Procedure> {
        let function = self.selection.latest(first);
        let ty = function.get_type().map(bare).ok_or("it has no type")?;
        if function.get_availability() == Availability::Unavailable {
            return Err("it is marked unavailable".to_owned());
        }
        has_fixed_parameters(ty)
            .map_err(|why| format!("{why}; --call binds it for given arguments"))?;
        let shown = if first.get_type().map(bare).is_some_and(|it| has_fixed_parameters(it).is_ok())
        {
            first
        } else {
            function
        };
        let mut interface = self.interface(name, shown, ty, ty.get_result_type())?;
        // Only a declaration without `inline` promises a symbol.
        let is_inline = first.is_inline_function() && function.get_definition().is_some();
        let direct = match symbol(function, self.target) {
            _ if let Some(obstacle) = interface.obstacle.take() => Err(obstacle),
            _ if is_inline => Err("it is an inline function".to_owned()),
            _ if !has_usual_convention(ty) => Err("it has another calling convention".to_owned()),
            None => Err("it has no symbol that Fortran can name".to_owned()),
            Some(symbol) => self.claim_symbol(&symbol, name).map(|()| symbol),
        };
        self.widen_unsigned(&mut interface, direct.is_err());
        let link = match direct {
            Ok(symbol) => Link::Symbol(symbol),
            Err(why) if self.request.shim.is_none() => {
                return Err(format!("{why}; --shim binds it"));
            }
            Err(_) => shim(function.get_name().unwrap_or_default(), &interface)?,
        };
        let Interface { dummies, result, .. } = interface;
        let name = self.name(name.to_owned(), Class::Procedure);
        Ok(Procedure { name, link, prototype: declaration_text(shown), dummies, result })
    }

    pub(super) fn call(&mut self, call: &Call, called: &Called<'tu>) -> Result<(), Failure> {
        let Call { name, callee, parameters } = call;
        let mut bind = || {
            let ty = called.function.get_type().ok_or("it has no type")?;
            let mut interface = self.interface(name, called.function, ty, called.result)?;
            self.widen_unsigned(&mut interface, true);
            Ok((shim(callee.clone(), &interface)?, interface))
        };
        let (link, Interface { dummies, result, .. }) = bind().map_err(|why: String| {
            Failure::message(format!("--call '{callee}{parameters}': {why}"))
        })?;
        let name = self.name(name.clone(), Class::Procedure);
        let procedure =
            Procedure { name, link, prototype: format!("{callee}{parameters}"), dummies, result };
        self.items.push(Item { comments: Comments::default(), body: Body::Procedure(procedure) });
        Ok(())
    }

    /// An abstract interface for the function type that `declaration` spells out.
    pub(super) fn callback(
        &mut self,
        name: String,
        declaration: Entity<'tu>,
        ty: Type<'tu>,
    ) -> Outcome<Body> {
        has_fixed_parameters(ty)?;
        if !has_usual_convention(ty) {
            return Err("it has another calling convention".to_owned());
        }
        let Interface { dummies, result, obstacle, .. } =
            self.interface(&name, declaration, ty, ty.get_result_type())?;
        obstacle.map_or(Ok(()), Err)?;
        let (name, prototype) = (self.name(name, Class::Callback), declaration_text(declaration));
        Ok(Body::Procedure(Procedure { name, link: Link::Abstract, prototype, dummies, result }))
    }

    /// Adds an abstract interface if a parameter or member points at a function that has no `typedef`.
    pub(super) fn unnamed_callback(&mut self, name: String, declaration: Entity<'tu>) {
        let Some(ty) = declaration.get_type() else { return };
        let is_named = |it: Type| it.get_typedef_name().is_some();
        if let Some(function) = function_behind(ty)
            && !is_named(ty.get_pointee_type().unwrap_or(ty))
            && let Ok(body) = self.callback(name, declaration, function)
        {
            self.items.push(Item { comments: Comments::default(), body });
        }
    }

    /// `declaration` has the names and comments of the parameters of `ty`.
    fn interface(
        &mut self,
        name: &str,
        declaration: Entity<'tu>,
        ty: Type<'tu>,
        returned: Option<Type<'tu>>,
    ) -> Outcome<Interface<'tu>> {
        let types = ty.get_argument_types().unwrap_or_default();
        let mut declared =
            declaration.get_arguments().unwrap_or_else(|| declaration.get_children());
        declared.retain(|it| it.get_kind() == EntityKind::ParmDecl);
        if declared.len() != types.len() {
            declared.clear();
        }
        let mut comments = self.commentary.of_parts(&declaration, &declared).into_iter();
        let returned = returned.filter(|it| it.get_canonical_type().get_kind() != TypeKind::Void);
        let mut interface = Interface {
            types: types.clone(),
            returned,
            dummies: Vec::new(),
            result: None,
            obstacle: None,
        };
        for (at, ty) in types.into_iter().enumerate() {
            let own = declared.get(at).and_then(Entity::get_name).unwrap_or_default();
            let shown = match own.trim_start_matches('_') {
                "" => format!("arg{}", at + 1),
                own => own.to_owned(),
            };
            let (object, passing) = match pointee_of(ty) {
                _ if is_va_list(ty) => return Err("it takes a va_list".to_owned()),
                Some(_) => self.pointer(ty, &format!("{name}:{shown}")),
                None => {
                    let (spec, is_direct) =
                        self.value(ty, &format!("{name}_{shown}"), &mut interface.obstacle)?;
                    (spec.into(), if is_direct { Passing::Value } else { Passing::ShimInput })
                }
            };
            let comments = comments.next().unwrap_or_default();
            interface.dummies.push(Dummy { name: own, object, passing, comments });
        }
        if let Some(ty) = returned {
            match self.value(ty, &format!("{name}_result"), &mut interface.obstacle)? {
                (spec, true) => interface.result = Some(spec),
                (spec, false) => interface.dummies.push(Dummy {
                    name: "result".to_owned(),
                    object: spec.into(),
                    passing: Passing::ShimOutput,
                    comments: Comments::default(),
                }),
            }
        }
        Ok(interface)
    }

    /// The type of a value, and whether Fortran passes it as C does.
    fn value(
        &mut self,
        ty: Type<'tu>,
        context: &str,
        obstacle: &mut Option<String>,
    ) -> Outcome<(Spec, bool)> {
        let (spec, canonical) = (self.spec(ty, context)?, ty.get_canonical_type());
        let is_direct = canonical.get_kind() != TypeKind::Record
            || self.record(canonical, context)?.fidelity == Fidelity::Exact;
        if !is_direct {
            let shown = ty.get_display_name();
            obstacle.get_or_insert(format!(
                "it passes {shown} by value, and Fortran cannot declare all of that"
            ));
        }
        Ok((spec, is_direct))
    }

    fn pointer(&mut self, ty: Type<'tu>, label: &str) -> (Object, Passing) {
        if function_behind(ty).is_some() {
            return (Spec::FunctionPointer.into(), Passing::Value);
        }
        self.pointee(ty, label).unwrap_or((Spec::Pointer.into(), Passing::Value))
    }

    /// `None` if it stays an address.
    fn pointee(&mut self, ty: Type<'tu>, label: &str) -> Option<(Object, Passing)> {
        let written = bare(ty);
        let pointee = if is_array(written) {
            written.get_element_type()
        } else {
            written.get_pointee_type()
        }?;
        let (element, mut extents) = elements(pointee);
        element
            .get_sizeof()
            .ok()
            .filter(|_| element.get_canonical_type().get_kind() != TypeKind::Void)?;
        let chosen = self.pointers.chosen(label);
        match chosen.unwrap_or_else(|| self.pointers.usual(ty, pointee)) {
            Form::Address => return None,
            Form::Scalar if is_valid_shape(&extents) => {}
            // Sequence association lets one dimension stand for those known only at run time.
            _ if !is_valid_shape(&[&extents[..], &[Some(1)]].concat()) => extents = vec![None],
            // C does not enforce the extent of a parameter, and strings are often shorter.
            _ => extents.push(None),
        }
        let spec = self.spec(element, &label.replace(':', "_")).ok()?;
        let is_bytes = matches!(spec, Spec::Derived(_))
            && self.record(element.get_canonical_type(), "").ok()?.fidelity == Fidelity::Bytes;
        if is_bytes && chosen.is_none() {
            // C's pointer may be to a buffer of any type and alignment.
            return None;
        }
        let is_const = is_const(ty) && is_array(written) || is_const(pointee);
        Some((Object { spec, extents }, Passing::Pointer { is_const }))
    }

    /// Fortran would extend the sign of an `unsigned char` or `unsigned short`, where a C callee may
    /// count on zeros. So they are passed as the `int` that C promotes them to.
    fn widen_unsigned(&self, interface: &mut Interface, has_shim: bool) {
        let travels = Travels::of(&interface.types, interface.returned, None, self.target);
        for (at, (ty, dummy)) in interface.types.iter().zip(&mut interface.dummies).enumerate() {
            let is_unsigned = matches!(dummy.object.spec, Spec::Integer(_))
                && underlying_integer(*ty).is_unsigned_integer();
            let (way, place) = travels.as_ref().ok().and_then(|it| it.argument(at)).unzip();
            let is_on_stack = matches!(place.flatten(), Some(Location::Parts(parts)) if matches!(parts[0].place, Place::Stack(_)));
            // There an argument on the stack takes only its own size.
            let is_packed =
                is_on_stack && (self.target.arch(), self.target.os()) == (Arch::AArch64, Os::MacOs);
            let is_zero_extended =
                matches!(way, Some(Argument::Direct { extension: Some(Extension::Zero) }));
            let note = match ty.get_sizeof() {
                _ if !is_unsigned || dummy.passing != Passing::Value => continue,
                Ok(size @ (1 | 2)) if !is_packed => {
                    dummy.object = Spec::Integer("c_int").into();
                    format!("0 to {}", (1 << (8 * size)) - 1)
                }
                Ok(4) if is_zero_extended && !has_shim => {
                    "must not be negative on this target".to_owned()
                }
                _ => continue,
            };
            dummy.comments.beside.insert(0, note);
        }
    }
}

fn has_fixed_parameters(ty: Type) -> Outcome<()> {
    match ty.get_kind() {
        TypeKind::FunctionNoPrototype => Err("it has no prototype".to_owned()),
        _ if ty.is_variadic() => Err("it is variadic".to_owned()),
        _ => Ok(()),
    }
}

fn shim(callee: String, interface: &Interface) -> Outcome<Link> {
    let spell = |ty: &Type| match ty.get_display_name() {
        text if text.contains("(unnamed ") => {
            Err("its prototype has a type without a name".to_owned())
        }
        text => Ok(text),
    };
    // The extents of an array parameter may name other parameters, and a shim numbers those.
    let parameter = |ty: &Type| match pointee_of(*ty) {
        Some(_) if function_behind(*ty).is_none() && ty.get_display_name().contains('[') => {
            Ok("void *".to_owned())
        }
        _ => spell(ty),
    };
    Ok(Link::Shim(Shim {
        action: Action::Call(callee),
        parameters: interface.types.iter().map(parameter).collect::<Outcome<_>>()?,
        result: interface.returned.as_ref().map(spell).transpose()?,
    }))
}
