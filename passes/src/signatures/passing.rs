//! What the two passes would do to a function's signature, for those who only want to know.

use firabi_abi::{Argument, Location, Locations, Return, Type as CType, locate, static_chain};
use firabi_ir::{Attrs, Function, Name, Result, key};

use super::plan::{ResultWay, Way};
use super::planner::{Planner, Stage, host_link};
use super::{Original, callee};
use crate::layout::Layouts;

/// Attributes that move a value, and that a plan knows nothing of if the input states them.
const PLACING: [Name; 5] = [
    key::BYVAL.name(),
    key::BYREF.name(),
    key::SRET.name(),
    key::INREG.name(),
    key::ALIGN_STACK.name(),
];

/// How the values of one function travel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Passing {
    /// As C would declare them: hidden ones included, but not an `sret` pointer.
    pub arguments: Vec<Passed<Argument>>,
    /// `None` also where a hidden argument receives it.
    pub result: Option<Passed<Return>>,
    /// The function after `target-rewrite`, without a body.
    pub declaration: Function,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Passed<W> {
    pub purpose: PassedFor,
    pub ty: CType,
    pub way: W,
    /// `None` if it is not known.
    pub location: Option<Location>,
}

/// Positions are those in the function's own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassedFor {
    /// The result, or as an argument the caller's storage for it.
    Result,
    Argument(usize),
    Length(usize),
    HostLink(usize),
}

impl Passing {
    /// `function` must not have been through `target-rewrite`.
    pub fn of(function: &Function, layouts: &Layouts) -> Result<Self> {
        let mut original = Original::of(function);
        let mut declaration = Function::declaration(function.name, Vec::new(), Vec::new());
        declaration.set_type(function.inputs().to_vec(), function.results().to_vec());
        declaration.argument_attrs_mut().clone_from_slice(function.argument_attrs());
        declaration.result_attrs_mut().clone_from_slice(function.result_attrs());
        let kept = [key::IS_KERNEL.name(), key::VARARGS.name()];
        declaration.attrs.extend(function.attrs.iter().filter(|it| kept.contains(&it.0)));
        declaration.location = function.location;
        let mut apply = |stage| {
            let plan = Planner::new(layouts, stage).of_function(&original);
            let plan = plan.map_err(|error| error.at(function.location))?;
            callee::apply(&mut declaration, &plan, layouts)?;
            original.ty = declaration.ty();
            original.argument_attrs = declaration.argument_attrs().to_vec();
            Result::<_>::Ok(plan)
        };
        let has_buffer = matches!(apply(Stage::AbstractResults)?.result, ResultWay::Buffer { .. });
        let plan = apply(Stage::Target)?;
        let (mut signature, mut planned) = plan.basis.clone().expect("a plan for the target");

        let purposes = purposes(&plan.arguments, has_buffer, host_link(function.argument_attrs()));
        // The plan leaves the link out. It takes an ordinary place if it has no register of its own.
        let link = purposes.iter().position(|it| matches!(it, PassedFor::HostLink(_)));
        let own_register = link.zip(static_chain(layouts.target()));
        let is_placed = |attrs: &Attrs| PLACING.iter().any(|&name| attrs.holds(name));
        let is_all_planned = !function.argument_attrs().iter().any(is_placed);
        let locate = |signature: &_, planned: &_| {
            locate(layouts.target(), signature, planned).filter(|_| is_all_planned)
        };
        let mut locations = own_register.as_ref().and_then(|_| locate(&signature, &planned));
        if let Some(at) = link {
            signature.arguments.insert(at, CType::POINTER);
            planned.arguments.insert(at, Argument::Direct { extension: None });
        }
        match (own_register, &mut locations) {
            (None, _) => locations = locate(&signature, &planned),
            (Some((at, register)), Some(found)) => found.arguments.insert(at, register),
            (Some(_), None) => {}
        }

        let located =
            |pick: &dyn Fn(&Locations) -> &Location| locations.as_ref().map(pick).cloned();
        let arguments = signature.arguments.into_iter().zip(planned.arguments).zip(purposes);
        let arguments = arguments.enumerate().map(|(at, ((ty, way), purpose))| Passed {
            purpose,
            ty,
            way,
            location: located(&|all| &all.arguments[at]),
        });
        let result = signature.result.map(|ty| Passed {
            purpose: PassedFor::Result,
            ty,
            way: planned.result,
            location: located(&|all| &all.result),
        });
        Ok(Self { arguments: arguments.collect(), result, declaration })
    }
}

fn purposes(ways: &[Way], has_buffer: bool, link: Option<usize>) -> Vec<PassedFor> {
    let own = &ways[usize::from(has_buffer)..];
    let in_place = (0..own.len())
        .map(|at| if link == Some(at) { PassedFor::HostLink(at) } else { PassedFor::Argument(at) });
    let lengths = (0..own.len()).filter(|&at| matches!(own[at], Way::WithLength { .. }));
    let buffer = has_buffer.then_some(PassedFor::Result);
    buffer.into_iter().chain(in_place).chain(lengths.map(PassedFor::Length)).collect()
}
