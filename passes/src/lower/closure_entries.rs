//! `closure-entries`: the functions through which closures reach an internal procedure.
//!
//! Each procedure that is passed on gets a few fixed closures, whose code is an ordinary function
//! that loads the link from a global. Further closures are thunks that are made at run time. Where
//! a thunk cannot hand the link to the procedure itself, one more function takes it from the thunk.
//! All these forward their arguments as they are, so this pass follows `target-rewrite`.

use firabi_abi::{Arch, FloatAbi, Os, Target};
use firabi_ir::dialect::{InlineDirective, Linkage};
use firabi_ir::view::View;
use firabi_ir::{
    Attr, Attrs, Body, Builder, Diagnostic, Function, Global, Item, Location, Module, Name, OpId,
    OpKind, PointerKind, Result, Rewrite, Type, TypeKind, Value, Visibility, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::origin::symbol_behind;
use crate::build::globals::{internal_global, with_value};
use crate::context::{Context, for_each_definition};

/// The position of an argument of `firabi_open_closure`, and of the words in `struct closure`.
const TARGET_ARGUMENT: usize = 2;
const LINK_WORD: usize = 0;
const CODE_WORD: usize = 2;
const CLOSURE_WORDS: usize = 8;

const FRAME_ADDRESS: &str = "llvm.frameaddress.p0";

/// Where the thunks of `src/llvm/runtime/platform.rs` put the link.
#[derive(Clone, Copy, PartialEq)]
enum Handoff {
    /// In the register for `nest`, where the procedure expects it.
    Nest,
    /// At this offset in the area that every caller reserves for its callee's first argument.
    SaveArea(u64),
    /// In the first register for reals, after moving the real arguments up by one.
    FirstReal,
    /// Nowhere: the system has no way to make code, so there are only fixed closures.
    NoThunks,
}

impl Handoff {
    fn of(target: &Target) -> Option<Self> {
        match target.arch() {
            _ if matches!(target.os(), Os::None | Os::Wasi) => Some(Self::NoThunks),
            _ if firabi_abi::static_chain(target).is_some() => Some(Self::Nest),
            Arch::S390x => Some(Self::SaveArea(16)),
            Arch::Sparc64 => Some(Self::SaveArea(128)),
            Arch::Arm | Arch::LoongArch64 if target.float_abi() == FloatAbi::Hard => {
                Some(Self::FirstReal)
            }
            _ => None,
        }
    }

    fn fixed_closures(self) -> usize {
        if self == Self::NoThunks { 64 } else { 4 }
    }
}

pub fn refusal(location: Location, when: &str) -> Diagnostic {
    location.error(format!(
        "an internal procedure that uses its host's variables cannot be an argument or a \
         pointer's target {when}; move it to a module"
    ))
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if module.function("firabi_open_closure").is_none() {
        return Ok(());
    }
    let (items, entries) = make_entries(module, context.layouts.target())?;
    for_each_definition(module, |function| {
        function.body.rewrite(|b, id| {
            if b.body[id].attrs.erase(key::NEEDS_ENTRIES)
                && let Some(entries) = procedure_of(b.body, id).and_then(|it| entries.get(&it))
            {
                entries.pass_to(b, id);
            }
            Ok(Rewrite::Keep)
        })
    })?;
    module.items.extend(items);
    Ok(())
}

fn procedure_of(body: &Body, call: OpId) -> Option<Name> {
    symbol_behind(body, *body[call].call_arguments().get(TARGET_ARGUMENT)?)
}

/// The new symbols, and how the calls that open each procedure's closures are to name them.
fn make_entries(module: &Module, target: &Target) -> Result<(Vec<Item>, FxHashMap<Name, Entries>)> {
    let functions: FxHashMap<_, _> = module.functions().map(|it| (it.name, it)).collect();
    let taken: FxHashSet<_> = module.items.iter().filter_map(Item::name).collect();
    let (mut items, mut made) = (Vec::new(), FxHashMap::default());
    for Function { body, .. } in module.functions() {
        for call in
            body.walk(Body::ROOT).into_iter().filter(|&id| body[id].attrs.holds(key::NEEDS_ENTRIES))
        {
            let refuse = |when: &str| refusal(body[call].location, &format!("on {target}{when}"));
            let handoff = Handoff::of(target).ok_or_else(|| refuse(" with this ABI"))?;
            let procedure = procedure_of(body, call).and_then(|name| functions.get(&name));
            let maker = procedure.and_then(|procedure| Maker::new(procedure, &taken));
            match maker {
                None if handoff == Handoff::Nest => {}
                None => return Err(refuse(" unless it is named directly")),
                Some(maker) if made.contains_key(&maker.procedure.name) => {}
                Some(maker) if handoff == Handoff::FirstReal && maker.reals() >= 8 => {
                    return Err(refuse(" if it takes more than seven reals by value"));
                }
                Some(maker) => {
                    _ = made.insert(maker.procedure.name, maker.make(handoff, &mut items))
                }
            }
        }
    }
    if matches!(Handoff::of(target), Some(Handoff::SaveArea(_)))
        && !taken.contains(&FRAME_ADDRESS.into())
    {
        let declaration =
            Function::declaration(FRAME_ADDRESS.into(), vec![Type::I32], vec![Type::POINTER]);
        items.push(Item::Function(declaration));
    }
    Ok((items, made))
}

/// The symbols that one procedure's closures need, each with the type of its address.
struct Entries {
    /// What thunks jump to.
    target: (Name, Type),
    fixed: (Name, Type),
    count: usize,
}

impl Entries {
    fn pass_to(&self, b: &mut Builder, call: OpId) {
        let mut arguments = b.body[call].call_arguments().to_vec();
        let [_, _, target, fixed, count] = &mut arguments[..] else { return };
        for (argument, (name, ty)) in [(target, self.target), (fixed, self.fixed)] {
            let address = b.address_of(name, ty);
            *argument = b.convert(address, b.ty(*argument));
        }
        *count = b.int(self.count as i128, b.ty(*count));
        b.body[call].set_call_arguments(&arguments);
    }
}

struct Maker<'a> {
    procedure: &'a Function,
    link_at: usize,
    /// What the new symbols' names begin with.
    stem: String,
}

impl<'a> Maker<'a> {
    fn new(procedure: &'a Function, taken: &FxHashSet<Name>) -> Option<Self> {
        let link_at = procedure.argument_attrs().iter().position(|attrs| attrs.holds(key::NEST))?;
        let mut stem = format!("{}Xclosure", procedure.name);
        while taken.contains(&Name::new(&format!("{stem}s"))) {
            stem.push('X');
        }
        Some(Self { procedure, link_at, stem })
    }

    /// No fewer than the registers for reals that the arguments take.
    fn reals(&self) -> u64 {
        self.procedure.inputs().iter().map(|&ty| reals_in(ty)).fold(0, u64::saturating_add)
    }

    fn make(&self, handoff: Handoff, items: &mut Vec<Item>) -> Entries {
        let count = handoff.fixed_closures();
        let table = Name::new(&format!("{}s", self.stem));
        let table_type = Type::array(word(), Some((count * CLOSURE_WORDS) as u64));
        let fixed_entry = |at: usize| {
            self.entry(&at.to_string(), None, |b, _| {
                let table = b.address_of(table, table_type.reference());
                load_at(b, table, at * CLOSURE_WORDS + LINK_WORD)
            })
        };
        let mut functions: Vec<_> = (0..count).map(fixed_entry).collect();
        items.push(Item::Global(self.table(table, table_type, &functions)));
        functions.extend(self.thunk_entry(handoff));
        let target = functions.get(count).unwrap_or(self.procedure);
        let target = (target.name, target.ty());
        items.extend(functions.into_iter().map(Item::Function));
        Entries { target, fixed: (table, table_type.reference()), count }
    }

    fn table(&self, name: Name, ty: Type, entries: &[Function]) -> Global {
        let mut table = internal_global(name, ty);
        table.location = self.procedure.location;
        with_value(table, |b| {
            entries.iter().enumerate().fold(
                b.op(OpKind::ZeroBits, &[], ty),
                |aggregate, (at, entry)| {
                    let code = b.address_of(entry.name, entry.ty());
                    let path = Attr::array([Attr::int(
                        (at * CLOSURE_WORDS + CODE_WORD) as i128,
                        Type::INDEX,
                    )]);
                    let value = b.convert(code, word());
                    b.value(view::InsertValue { aggregate, value, path }.build(), ty)
                },
            )
        })
    }

    fn thunk_entry(&self, handoff: Handoff) -> Option<Function> {
        match handoff {
            Handoff::Nest | Handoff::NoThunks => None,
            // LLVM writes to that word only in a function with variable arguments.
            Handoff::SaveArea(offset) => Some(self.entry("", None, |b, _| {
                let depth = b.int(0, Type::I32);
                let call = b.call(FRAME_ADDRESS.into(), &[depth], &[Type::POINTER]);
                let area = Type::array(word(), Some(offset / 8 + 1)).reference();
                let area = b.convert(b.body[call].result(), area);
                load_at(b, area, offset as usize / 8)
            })),
            Handoff::FirstReal => Some(
                self.entry("", Some(Type::F64), |b, real| b.op(OpKind::Bitcast, real, Type::I64)),
            ),
        }
    }

    /// A function that takes what the procedure's callers pass, and calls it with the link that
    /// `find_link` gives. An `extra` parameter goes before the first real, and to `find_link`.
    fn entry(
        &self,
        suffix: &str,
        extra: Option<Type>,
        find_link: impl FnOnce(&mut Builder, &[Value]) -> Value,
    ) -> Function {
        let Self { procedure, link_at, .. } = *self;
        let name = Name::new(&format!("{}{suffix}", self.stem));
        let mut entry =
            Function::declaration(name, procedure.inputs().to_vec(), procedure.results().to_vec());
        (entry.location, entry.visibility) = (procedure.location, Visibility::Private);
        entry.attrs.write(key::LINKAGE, Linkage::Internal);
        let (argument_attrs, result_attrs) =
            (abi_part(procedure.argument_attrs()), abi_part(procedure.result_attrs()));
        entry.argument_attrs_mut().clone_from_slice(&argument_attrs);
        entry.result_attrs_mut().clone_from_slice(&result_attrs);
        entry.erase_argument(link_at);
        let extra_at = entry.inputs().iter().take_while(|&&ty| reals_in(ty) == 0).count();
        if let Some(ty) = extra {
            entry.insert_argument(extra_at, ty, Attrs::default());
        }

        let block = entry.body.new_block(entry.inputs());
        let mut arguments = entry.body.arguments(block).to_vec();
        let b = &mut Builder::new(&mut entry.body, Body::ROOT, block, procedure.location);
        b.start(block);
        let link = find_link(b, extra.map(|_| arguments.remove(extra_at)).as_slice());
        arguments.insert(link_at, b.convert(link, procedure.inputs()[link_at]));
        let call = b.call(procedure.name, &arguments, procedure.results());
        b.body[call].set_argument_attrs(argument_attrs);
        b.body[call].set_result_attrs(result_attrs);
        // Otherwise every entry might get a copy of the procedure.
        b.body[call].attrs.write(key::CALL_INLINING, InlineDirective::NEVER);
        let results = b.body[call].results.clone();
        b.ret(&results);
        entry
    }
}

/// An address that can be stored.
pub fn word() -> Type {
    Type::pointer(PointerKind::Llvm, Type::I8)
}

fn load_at(b: &mut Builder, words: Value, at: usize) -> Value {
    let at = b.int(at as i128, Type::INDEX);
    let place = b.op(OpKind::CoordinateOf, &[words, at], word().reference());
    b.load(place)
}

/// The attributes that say how values travel.
fn abi_part(list: &[Attrs]) -> Vec<Attrs> {
    let is_wanted = |name| key::ABI.contains(&name) || name == key::POINTEE_ALIGN.name();
    list.iter().map(|attrs| attrs.iter().filter(|it| is_wanted(it.0)).collect()).collect()
}

fn reals_in(ty: Type) -> u64 {
    match ty.kind() {
        TypeKind::Float(kind) => u64::from(kind.bits().div_ceil(64)),
        // On Arm a vector takes two registers, and may skip one to be aligned.
        TypeKind::Vector { .. } => 4,
        TypeKind::Complex(part) => 2 * reals_in(*part),
        TypeKind::Array { extents, element } => {
            extents.iter().fold(reals_in(*element), |all, it| all.saturating_mul(it.unwrap_or(1)))
        }
        TypeKind::Record(_) | TypeKind::Tuple(_) => {
            (0..).map_while(|at| ty.member(at)).map(reals_in).fold(0, u64::saturating_add)
        }
        _ => 0,
    }
}
