//! `procedures`: an internal procedure that is passed on with its host link becomes a closure, so
//! callers need only an address. `src/llvm/runtime/closures.c` makes closures, and keeps those of one
//! invocation of the host in a list. This pass gives the list a place, and closes it on return.

use firabi_ir::{
    Body, Builder, Function, Module, OpId, OpKind, Result, Rewrite, Type, TypeKind, Value, key,
    view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::closure_entries;
use super::closure_entries::word;
use crate::analysis::allocations::fixed_slot_type;
use crate::analysis::origin::unconverted;
use crate::build::callees::{Callees, for_each_caller};
use crate::build::expansion::may_contain;
use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !may_contain(module, |kind| kind == OpKind::EmboxProc) {
        return Ok(());
    }
    let shared = &module.functions().filter_map(link_passed_on).collect();
    for_each_caller(module, context, |function, callees| {
        let lists = Lists::make(function, shared)?;
        if lists.own.is_none() && lists.hosted.is_empty() && lists.inherited.is_none() {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if b.body[id].kind.is_return() {
                lists.close(b, callees);
            } else if let Some(view::EmboxProc { procedure, host_link: Some(link) }) =
                b.body[id].try_view()
            {
                let procedure = open(b, callees, [procedure, link], &lists, context)?;
                b.body[id].set_operands(&view::EmboxProc { procedure, host_link: None });
            }
            Ok(Rewrite::Keep)
        })
    })
}

/// The links that a function makes closures with.
fn links(body: &Body) -> impl Iterator<Item = Value> {
    let has_any = body.may_contain(|kind| kind == OpKind::EmboxProc);
    let ops = if has_any { body.walk(Body::ROOT) } else { Vec::new() };
    ops.into_iter().filter_map(|id| {
        Some(unconverted(body, body[id].try_view::<view::EmboxProc>()?.host_link?))
    })
}

/// The argument by which one of flang's internal procedures reaches its host. It always leads to a
/// `fir.alloca` of a tuple, in the host or in one of the host's `ENTRY` procedures.
fn host_link(function: &Function) -> Option<Value> {
    let at = function.argument_attrs().iter().position(|attrs| attrs.holds(key::HOST_LINK))?;
    function.arguments().get(at).copied().filter(|_| function.attrs.holds(key::HOST_SYMBOL))
}

/// The type of the host's tuple, if this internal procedure passes on itself or a sibling.
fn link_passed_on(function: &Function) -> Option<Type> {
    let link = host_link(function)?;
    let tuple = function.body.ty(link).pointee();
    let tuple = tuple.filter(|ty| matches!(ty.kind(), TypeKind::Tuple(_)))?;
    links(&function.body).any(|it| it == link).then_some(tuple)
}

fn address() -> Type {
    Type::I8.reference()
}

/// A host's tuple, followed by the head of its list.
fn with_list(tuple: Type) -> Type {
    Type::tuple(vec![tuple, word()])
}

fn list_after(b: &mut Builder, link: Value) -> Value {
    let whole = b.convert(link, with_list(b.ty(link).pointee().unwrap_or(Type::NONE)).reference());
    let second = b.int(1, Type::I32);
    b.op(OpKind::CoordinateOf, &[whole, second], word().reference())
}

/// Where the closures that one function makes are listed.
struct Lists {
    /// Its tuples whose internal procedures may make closures too, so that a list follows each.
    hosted: Vec<Value>,
    /// Its link to its host's tuple, if a list follows that.
    inherited: Option<Value>,
    /// The list for all other links.
    own: Option<Value>,
}

impl Lists {
    /// A list follows every tuple of a type in `shared`. Unrelated hosts may have the same type,
    /// which costs them only an empty list.
    fn make(function: &mut Function, shared: &FxHashSet<Type>) -> Result<Self> {
        let inherited = link_passed_on(function).and(host_link(function));
        let (location, body) = (function.location, &mut function.body);
        let mut lists = Self { hosted: Vec::new(), inherited, own: None };
        let Some(entry) = body.entry() else { return Ok(lists) };
        let slots = if shared.is_empty() { Vec::new() } else { body.walk(Body::ROOT) };
        let tuple_of = |id: OpId| {
            fixed_slot_type(&body[id])
                .filter(|ty| shared.contains(ty))
                .map(|tuple| (body[id].result(), tuple))
        };
        let tuples: Vec<_> = slots.into_iter().filter_map(tuple_of).collect();
        let used: FxHashSet<_> = links(body).collect();
        let has_list =
            |link: &Value| inherited == Some(*link) || tuples.iter().any(|it| it.0 == *link);
        let needs_own = !used.iter().all(has_list);
        if tuples.is_empty() && !needs_own {
            return Ok(lists);
        }

        let moved: FxHashMap<_, _> = body.prepend(entry, location, |b| {
            let null = b.op(OpKind::ZeroBits, &[], word());
            lists.own = needs_own.then(|| b.alloca(word()));
            lists.own.map(|list| b.store(null, list));
            let extend = |&(old, tuple): &(Value, Type)| {
                let whole = b.alloca(with_list(tuple));
                let link = b.convert(whole, tuple.reference());
                let list = list_after(b, link);
                b.store(null, list);
                lists.hosted.push(link);
                (old, link)
            };
            tuples.iter().map(extend).collect()
        });
        body.rewrite(|b, id| {
            let op = &b.body[id];
            Ok(match op.kind {
                OpKind::Alloca if let Some(&link) = moved.get(&op.result()) => {
                    b.replace(id, &[link])
                }
                // A host that has been inlined keeps its list until its caller returns.
                OpKind::LifetimeStart | OpKind::LifetimeEnd
                    if lists
                        .hosted_tuple(b.body, op.view::<view::Lifetime>().address)
                        .is_some() =>
                {
                    Rewrite::Done
                }
                _ => Rewrite::Keep,
            })
        })?;
        Ok(lists)
    }

    fn hosted_tuple(&self, body: &Body, address: Value) -> Option<Value> {
        let slot = unconverted(body, address);
        self.hosted.iter().copied().find(|&link| unconverted(body, link) == slot)
    }

    fn list_for(&self, b: &mut Builder, link: Value) -> Option<Value> {
        let inherited = self.inherited.filter(|&it| it == unconverted(b.body, link));
        let tuple = inherited.or_else(|| self.hosted_tuple(b.body, link));
        tuple.map(|tuple| list_after(b, tuple)).or(self.own)
    }

    fn close(&self, b: &mut Builder, callees: &mut Callees) {
        let hosted: Vec<_> = self.hosted.iter().map(|&link| list_after(b, link)).collect();
        for list in hosted.into_iter().chain(self.own) {
            let list = b.convert(list, address());
            callees.call(b, "firabi_close_closures", &[list], &[]);
        }
    }
}

/// Makes a closure, and gives the address of its code.
fn open(
    b: &mut Builder,
    callees: &mut Callees,
    [procedure, link]: [Value; 2],
    lists: &Lists,
    context: &Context,
) -> Result<Value> {
    let target = context.layouts.target();
    let Some(list) = lists.list_for(b, link).filter(|_| !target.is_gpu()) else {
        return Err(closure_entries::refusal(b.location, &format!("on {target}")));
    };
    let [list, link, target] = [list, link, procedure].map(|value| b.convert(value, address()));
    let (fixed, count) =
        (b.op(OpKind::ZeroBits, &[], address()), b.int(0, context.layouts.size_type()));
    let arguments = [list, link, target, fixed, count];
    let call = callees.call(b, "firabi_open_closure", &arguments, &[address()]);
    b.body[call].attrs.mark(key::NEEDS_ENTRIES);
    Ok(b.convert(b.body[call].result(), b.ty(procedure)))
}
