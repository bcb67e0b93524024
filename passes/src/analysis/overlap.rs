//! Whether two accesses of one call can touch the same memory, by the rules of `docs/aliasing.md`.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, Function, OpKind, Value, key, view};
use rustc_hash::FxHashSet;

use super::dummies::unaliased_arguments;
use super::exposure::exposed_arguments;
use super::origin::source_of;
use super::provenance::{Owner, Provenance, Storage};

/// It describes the function as it was when it was made.
pub struct Overlap {
    provenance: Provenance,
    unaliased: Vec<bool>,
    exposed: FxHashSet<usize>,
    host_has_synonyms: bool,
}

impl Overlap {
    pub fn new(function: &Function) -> Self {
        let body = &function.body;
        let provenance = Provenance::new(body, Body::ROOT);
        Self {
            unaliased: unaliased_arguments(function, body, Body::ROOT, &provenance),
            exposed: exposed_arguments(function, body, &body.walk(Body::ROOT), &provenance),
            host_has_synonyms: function.attrs.holds(key::HOST_HAS_SYNONYMS),
            provenance,
        }
    }

    /// One of the two addresses must be written, since dummies that are only read may be the same.
    pub fn are_apart(&self, body: &Body, one: Value, other: Value) -> bool {
        self.have_apart(body, (one, self.provenance.of(one)), (other, self.provenance.of(other)))
    }

    /// The same for the data of an allocatable, which is given by the address of its descriptor.
    pub fn is_apart_from_data(&self, body: &Body, address: Value, allocatable: Value) -> bool {
        let data = Storage::Allocated(self.provenance.owner(body, allocatable));
        self.have_apart(body, (address, self.provenance.of(address)), (allocatable, data))
    }

    fn have_apart(&self, body: &Body, one: (Value, Storage), other: (Value, Storage)) -> bool {
        self.is_apart_from(body, one, other) || self.is_apart_from(body, other, one)
    }

    fn is_apart_from(
        &self,
        body: &Body,
        (one, own): (Value, Storage),
        (other, others): (Value, Storage),
    ) -> bool {
        use Storage::*;
        let is_unaliased = |at: usize| self.unaliased.get(at) == Some(&true);
        let is_sole = |owner| match owner {
            Owner::Argument(at) => is_unaliased(at),
            Owner::Host(_) => !self.host_has_synonyms,
            Owner::Variable(_) | Owner::Global(_) | Owner::Component(_) => true,
        };
        match (own, others) {
            (Unknown | Nothing, _) | (_, Unknown | Nothing) => false,
            (Local, Local) => {
                variable(body, one).zip(variable(body, other)).is_some_and(|(a, b)| a != b)
            }
            (Global, Global) => {
                let symbol =
                    |it| Some(body.made_by::<view::AddressOf>(variable(body, it)?)?.symbol);
                symbol(one).zip(symbol(other)).is_some_and(|(a, b)| a != b)
            }
            (Local | Global, Pointed) => is_plain_scalar(body, one),
            (Local, _) | (Global, Allocated(_)) => true,
            (Argument(at), Pointed) => is_unaliased(at) && !self.exposed.contains(&at),
            (Argument(at), storage) => is_unaliased(at) && storage != Argument(at),
            (Allocated(Some(a)), Allocated(Some(b))) => a != b && is_sole(a) && is_sole(b),
            // flang's temporary is new memory.
            (Allocated(None), _) => variable(body, one).is_some_and(|own| {
                body.defined_as(own, OpKind::AllocMem).is_some_and(is_temporary)
                    && variable(body, other) != Some(own)
                    && (others != Allocated(None) || variable(body, other).is_some())
            }),
            _ => false,
        }
    }
}

pub fn is_temporary(allocation: &firabi_ir::Op) -> bool {
    allocation.attrs.read(key::VARIABLE_NAME) == Some(".tmp.array")
}

/// The allocation or the global that an address is part of, where that can be seen.
fn variable(body: &Body, mut address: Value) -> Option<Value> {
    // Blocks that cannot be reached may define values in a cycle.
    for _ in 0..body.value_count() {
        let op = body.defining_op(address)?;
        address = match op.kind {
            OpKind::Alloca | OpKind::AllocMem | OpKind::AddressOf => return Some(address),
            OpKind::ArrayCoor => op.view::<view::ArrayCoor>().base,
            OpKind::CoordinateOf => op.view::<view::CoordinateOf>().base,
            _ => source_of(op)?,
        };
    }
    None
}

/// No pointer can be associated with such a variable.
fn is_plain_scalar(body: &Body, address: Value) -> bool {
    body.made_by(address).is_some_and(
        |view::Declare { address: source, flags, storage, .. }| {
            let is_own = body
                .defining_op(source)
                .is_some_and(|it| matches!(it.kind, OpKind::Alloca | OpKind::AddressOf));
            is_own
                && storage.is_none()
                && !flags.contains(VariableFlags::TARGET)
                && body.ty(address).entity().is_number()
        },
    )
}
