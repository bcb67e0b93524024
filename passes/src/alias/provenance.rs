//! Which storage each address or descriptor in a region leads to.

use firabi_ir::{Body, Name, Op, OpKind, PathStep, PointerKind, Region, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use crate::lower::INLINED;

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
        let ends = blocks.filter_map(|&block| body.terminator(block));
        ends.filter(|end| end.kind == OpKind::Result)
            .fold(Storage::Nothing, |storage, end| storage.either(self.of(end.operands[at])))
    }

    fn first_result(&self, body: &Body, op: &Op) -> Option<Storage> {
        use OpKind as K;
        let first = || self.of(op.operands[0]);
        let first_type = || body.ty(op.operands[0]);
        Some(match op.kind {
            K::Alloca => Storage::Local,
            K::AllocMem => Storage::Allocated(None),
            K::AddressOf => Storage::Global,
            K::Absent | K::ZeroBits => Storage::Nothing,
            K::Declare if first() == Storage::Unknown && is_of_host(op) => Storage::Host,
            K::Declare | K::VolatileCast | K::Rebox | K::EmboxChar | K::UnboxChar => first(),
            // Given the address of a descriptor, these would look inside it.
            K::ArrayCoor | K::CoordinateOf | K::Embox | K::BoxAddr
                if !first_type().pointee().is_some_and(Type::is_box) =>
            {
                first()
            }
            K::Convert if are_alike(first_type(), body.ty(op.result())) => first(),
            K::Select => self.of(op.operands[1]).either(self.of(op.operands[2])),
            K::Load if loads_allocatable(body, op) => {
                Storage::Allocated(self.owner(body, op.operands[0]))
            }
            K::Load if loads_pointer(body, op) => Storage::Pointed,
            _ => return None,
        })
    }

    /// For the address of an allocatable's descriptor.
    fn owner(&self, body: &Body, address: Value) -> Option<Owner> {
        let op = body.defining_op(address)?;
        if let (OpKind::CoordinateOf, &[PathStep::Field(index)]) = (op.kind, &op.path()[..]) {
            let (name, _) = body.ty(op.operands[0]).entity().record()?.fields().get(index)?;
            // A private component's name starts with its type's.
            return name.as_str().rsplit('.').next().map(Owner::Component);
        }
        (op.kind == OpKind::Declare).then_some(())?;
        let source = body.defining_op(op.operands[0]);
        // The variables that flang makes up have a dot in their names.
        let is_own = !op.attrs.has(INLINED) && !op.attrs.string("uniq_name")?.contains('.');
        let is_target = op.attrs.has_flag("fortran_attrs", "target");
        match (source.map(|source| source.kind), self.of(op.operands[0])) {
            (None, Storage::Argument(at)) => Some(Owner::Argument(at)),
            (Some(OpKind::AddressOf), _) => source?.attrs.symbol("symbol").map(Owner::Global),
            (Some(OpKind::Alloca), _) if is_own => Some(Owner::Variable(op.operands[0])),
            (Some(OpKind::Load), _) if is_of_host(op) && !is_target => Some(Owner::Host(address)),
            (Some(OpKind::Declare | OpKind::CoordinateOf), _) => {
                firabi_ir::recurse(|| self.owner(body, op.operands[0]))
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
    declare.attrs.has_flag("fortran_attrs", "host_assoc") && !declare.attrs.has(INLINED)
}

pub fn is_allocatable_descriptor(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Box { inner, .. }
        if matches!(inner.kind(), TypeKind::Pointer { kind: PointerKind::Heap, .. }))
}

fn loads_allocatable(body: &Body, load: &Op) -> bool {
    is_allocatable_descriptor(body.ty(load.result())) && loads_named(body, load, "allocatable")
}

fn loads_pointer(body: &Body, load: &Op) -> bool {
    matches!(body.ty(load.result()).kind(), TypeKind::Box { inner, .. }
        if matches!(inner.kind(), TypeKind::Pointer { kind: PointerKind::Ptr, .. }))
        && loads_named(body, load, "pointer")
}

/// Only variables and components count: flang's own temporaries may borrow their data.
fn loads_named(body: &Body, load: &Op, attribute: &str) -> bool {
    body.defining_op(load.operands[0]).is_some_and(|source| match source.kind {
        OpKind::Declare => {
            source.attrs.has_flag("fortran_attrs", attribute)
                && !source.attrs.has_flag("fortran_attrs", "cray_pointee")
        }
        OpKind::CoordinateOf => body.ty(source.operands[0]).entity().element().record().is_some(),
        _ => false,
    })
}
