//! Which storage each address or descriptor in a region leads to.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, Name, Op, OpKind, PathStep, Region, Type, Value, key, view};
use rustc_hash::FxHashMap;

use super::origin::{source_of, symbol_behind};
use crate::flang::descriptors::Ownership;
use crate::flang::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// Any of the others: the target of a Cray pointer, or an address that has been through memory.
    Unknown,
    /// A null address or an absent argument.
    Nothing,
    /// What the region's argument at this position points to or describes.
    Argument(usize),
    Local,
    Global,
    /// The running thread's copy of this global.
    ThreadCopy(Name),
    /// The data of an allocatable or a heap temporary. With no owner, it may be any of those.
    Allocated(Option<Owner>),
    /// The target of a pointer.
    Pointed,
    /// A variable of the host procedure.
    Host,
}

/// Allocatables with different owners have different data. Only `move_alloc` hands data from one to
/// another, and LLVM moves no access past that call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The region's argument at this position.
    Argument(usize),
    Variable(Value),
    /// A variable of the host procedure.
    Host(Value),
    Global(Name),
    /// The components of this name, in all variables of all types.
    Component(&'static str),
}

impl Storage {
    fn either(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, one) | (one, Self::Nothing) => one,
            _ if self == other => self,
            (Self::Allocated(_), Self::Allocated(_)) => Self::Allocated(None),
            _ => Self::Unknown,
        }
    }
}

pub struct Provenance(FxHashMap<Value, Storage>);

impl Provenance {
    /// For the body of a function, or a copy of one.
    pub fn new(body: &Body, region: Region) -> Self {
        let arguments = body.blocks(region).first().map_or(&[][..], |&entry| body.arguments(entry));
        let mut found = Self(arguments.iter().copied().zip((0..).map(Storage::Argument)).collect());
        found.visit(body, region);
        found
    }

    pub fn of(&self, value: Value) -> Storage {
        self.0.get(&value).copied().unwrap_or(Storage::Unknown)
    }

    /// A value that is used before its definition in block order stays unknown.
    fn visit(&mut self, body: &Body, region: Region) {
        for op in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
            let op = &body[*op];
            for &nested in &op.regions {
                firabi_ir::recurse(|| self.visit(body, nested));
            }
            if op.kind == OpKind::If {
                for (at, &result) in op.results.iter().enumerate() {
                    self.0.insert(result, self.yielded(body, op, at));
                }
            } else if let Some(storage) = self.first_result(body, op) {
                self.0.insert(op.result(), storage);
            }
        }
    }

    fn yielded(&self, body: &Body, op: &Op, at: usize) -> Storage {
        let blocks = op.regions.iter().flat_map(|&region| body.blocks(region));
        let ends = blocks.filter_map(|&block| body.terminator(block)?.try_view());
        ends.fold(Storage::Nothing, |storage, view::Yield { values }| {
            storage.either(self.of(values[at]))
        })
    }

    fn first_result(&self, body: &Body, op: &Op) -> Option<Storage> {
        use OpKind as K;
        let base = match op.kind {
            K::Alloca => return Some(Storage::Local),
            K::AllocMem => return Some(Storage::Allocated(None)),
            K::AddressOf => return Some(Storage::Global),
            K::OmpThreadPrivate => {
                return symbol_behind(body, op.view::<view::Unary>().operand)
                    .map(Storage::ThreadCopy);
            }
            K::Absent | K::ZeroBits => return Some(Storage::Nothing),
            K::Select => {
                let view::Select { yes, no, .. } = op.view();
                return Some(self.of(yes).either(self.of(no)));
            }
            K::Load => return self.loaded(body, op),
            K::ArrayCoor => op.view::<view::ArrayCoor>().base,
            K::CoordinateOf => op.view::<view::CoordinateOf>().base,
            _ => source_of(op)?,
        };
        match op.kind {
            K::Declare if self.of(base) == Storage::Unknown && is_of_host(op) => {
                Some(Storage::Host)
            }
            K::Convert if !are_alike(body.ty(base), body.ty(op.result())) => None,
            // Given the address of a descriptor, these would look inside it.
            K::ArrayCoor | K::CoordinateOf | K::Embox | K::BoxAddr
                if body.ty(base).pointee().is_some_and(Type::is_box) =>
            {
                None
            }
            _ => Some(self.of(base)),
        }
    }

    /// Only variables and components count: flang's own temporaries may borrow their data.
    fn loaded(&self, body: &Body, load: &Op) -> Option<Storage> {
        let view::Load { address } = load.view();
        let attribute = match Ownership::of(body.ty(load.result())) {
            Ownership::Allocatable => VariableFlags::ALLOCATABLE,
            Ownership::Pointer => VariableFlags::POINTER,
            Ownership::Borrowed => return None,
        };
        let is_named = match body.made_by(address) {
            Some(view::Declare { flags, .. }) => {
                flags.contains(attribute) && !flags.contains(VariableFlags::CRAY_POINTEE)
            }
            None => body
                .ty(body.made_by::<view::CoordinateOf>(address)?.base)
                .entity()
                .element()
                .record()
                .is_some(),
        };
        is_named.then(|| match attribute == VariableFlags::POINTER {
            true => Storage::Pointed,
            false => Storage::Allocated(self.owner(body, address)),
        })
    }

    /// For the address of an allocatable's descriptor.
    pub fn owner(&self, body: &Body, address: Value) -> Option<Owner> {
        let op = body.defining_op(address)?;
        if let Some(view::CoordinateOf { base, .. }) = op.try_view() {
            let [PathStep::Field(index)] = op.path()[..] else { return None };
            let &(field, _) = body.ty(base).entity().record()?.fields().get(index)?;
            return Some(Owner::Component(names::of_component(field)));
        }
        let view::Declare { address: declared, name, flags, .. } = op.try_view()?;
        let source = body.defining_op(declared);
        // The variables that flang makes up have a dot in their names.
        let is_own = !op.attrs.holds(key::INLINED) && !name?.contains('.');
        let is_target = flags.contains(VariableFlags::TARGET);
        match (source.map(|source| source.kind), self.of(declared)) {
            (None, Storage::Argument(at)) => Some(Owner::Argument(at)),
            (Some(OpKind::AddressOf), _) => {
                Some(Owner::Global(source?.view::<view::AddressOf>().symbol))
            }
            (Some(OpKind::OmpThreadPrivate), Storage::ThreadCopy(global)) => {
                Some(Owner::Global(global))
            }
            (Some(OpKind::Alloca), _) if is_own => Some(Owner::Variable(declared)),
            (Some(OpKind::Load), _) if is_of_host(op) && !is_target => Some(Owner::Host(address)),
            (Some(OpKind::Declare | OpKind::CoordinateOf), _) => {
                firabi_ir::recurse(|| self.owner(body, declared))
            }
            _ => None,
        }
    }
}

fn are_alike(from: Type, to: Type) -> bool {
    from.is_address() && to.is_address() || from.is_box() && to.is_box()
}

/// Once an internal procedure is inlined, its host's variables may be the region's own.
fn is_of_host(declare: &Op) -> bool {
    declare.attrs.or_empty(key::VARIABLE_FLAGS).contains(VariableFlags::HOST_ASSOC)
        && !declare.attrs.holds(key::INLINED)
}
