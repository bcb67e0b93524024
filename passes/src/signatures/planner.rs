//! Makes plans: Fortran's own conventions, with `firabi-abi`'s answer underneath.

use std::sync::{Arc, PoisonError, RwLock};

use firabi_abi::{Argument, Convention, Extension, PieceType, Return, Signature, Type as CType};
use firabi_ir::key::Key;
use firabi_ir::{Attr, Attrs, Result, Type, TypeKind, key};
use rustc_hash::FxHashMap;

use super::Original;
use super::extensions::Unextended;
use super::plan::{Piece, Plan, ResultWay, Slot, Way};
use crate::layout::{LayoutError, Layouts, c_types};

type Planned<T> = Result<T, LayoutError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    AbstractResults,
    Target,
}

/// All that a plan depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub ty: Type,
    pub is_bind_c: bool,
    pub is_kernel: bool,
    pub unextended: Unextended,
    /// The position of the host link, which has a register of its own.
    pub host_link: Option<usize>,
    /// For a variadic function, how many arguments come before its `...`.
    pub named: Option<usize>,
}

impl Request {
    pub fn of(function: &Original) -> Self {
        let &Original { ty, is_bind_c, is_kernel, unextended, .. } = function;
        let (host_link, count) =
            (host_link(&function.argument_attrs), function.argument_attrs.len());
        Self {
            ty,
            is_bind_c,
            is_kernel,
            unextended,
            host_link,
            named: function.is_variadic.then_some(count),
        }
    }
}

pub fn host_link(argument_attrs: &[Attrs]) -> Option<usize> {
    argument_attrs.iter().position(|attrs| attrs.holds(key::HOST_LINK) || attrs.holds(key::NEST))
}

pub struct Planner<'a> {
    pub layouts: &'a Layouts,
    pub stage: Stage,
    plans: RwLock<FxHashMap<Request, Arc<Plan>>>,
}

impl<'a> Planner<'a> {
    pub fn new(layouts: &'a Layouts, stage: Stage) -> Self {
        Self { layouts, stage, plans: RwLock::default() }
    }

    pub fn of_function(&self, function: &Original) -> Planned<Arc<Plan>> {
        self.plan(Request::of(function))
    }

    pub fn plan(&self, request: Request) -> Planned<Arc<Plan>> {
        if let Some(plan) = self.plans.read().unwrap_or_else(PoisonError::into_inner).get(&request)
        {
            return Ok(plan.clone());
        }
        let plan = Arc::new(match self.stage {
            Stage::AbstractResults => abstract_result_plan(&request),
            Stage::Target => self.target_plan(&request)?,
        });
        self.plans.write().unwrap_or_else(PoisonError::into_inner).insert(request, plan.clone());
        Ok(plan)
    }

    fn target_plan(&self, request: &Request) -> Planned<Plan> {
        let (inputs, results) = request.ty.signature().unwrap_or_default();
        let size = self.layouts.size_type();
        let is_link = |position| request.host_link == Some(position);
        let mut arguments = Vec::new();
        for (position, &ty) in inputs.iter().enumerate() {
            if !is_link(position) {
                arguments.push(self.travelling_type(address_with_length(ty).unwrap_or(ty))?);
            }
        }
        for _ in inputs.iter().filter_map(|&ty| address_with_length(ty)) {
            arguments.push(c_types::of(size, self.layouts)?);
        }
        let result = match *results {
            [ty] if !matches!(ty.kind(), TypeKind::BoxChar { .. }) => {
                Some(self.travelling_type(ty)?)
            }
            _ => None,
        };
        let convention = if request.is_kernel { Convention::Kernel } else { Convention::C };
        let mut signature = Signature::new(arguments, result);
        if let Some(named) = request.named {
            // Hidden lengths come last, where the `...` is.
            if request.host_link.is_some() || signature.arguments.len() != inputs.len() {
                let target = self.layouts.target().to_string();
                let what = "with `...`, a host link or a string with a hidden length".into();
                return Err(firabi_abi::Error::NotPassable { target, what }.into());
            }
            (signature.variadic, signature.unnamed) = (true, inputs.len() - named);
        }
        let planned = firabi_abi::plan(self.layouts.target(), convention, &signature)?;

        let (in_place, lengths) =
            planned.arguments.split_at(inputs.len() - request.host_link.iter().len());
        let (mut in_place, mut lengths) = (in_place.iter(), lengths.iter());
        let mut ways = Vec::new();
        for (position, &ty) in inputs.iter().enumerate() {
            let link = || Slot { ty, attrs: Attrs::default().having(key::NEST, ()) };
            ways.push(
                match (
                    if is_link(position) { None } else { in_place.next() },
                    address_with_length(ty),
                ) {
                    (None, _) => Way::Direct(link()),
                    (Some(planned), None) => self.argument(ty, planned)?,
                    (Some(_), Some(address)) => {
                        let extension = match lengths.next() {
                            Some(&Argument::Direct { extension }) => extension,
                            _ => None,
                        };
                        Way::WithLength {
                            address: Slot::plain(address),
                            length: direct(size, extension),
                        }
                    }
                },
            );
        }
        let mut result = match *results {
            [ty] if matches!(ty.kind(), TypeKind::BoxChar { .. }) => {
                self.string_result(ty, inputs)?
            }
            [ty] => self.result(ty, &planned.result)?,
            _ => ResultWay::Unchanged,
        };
        request.unextended.weaken(&mut ways, &mut result, self.layouts.target());
        Ok(Plan { basis: Some((signature, planned)), ..Plan::new(result, ways) })
    }

    /// A descriptor travels as its address.
    fn travelling_type(&self, ty: Type) -> Planned<CType> {
        match ty.kind() {
            TypeKind::Box { .. } => Ok(CType::POINTER),
            _ => c_types::of(self.sized(ty), self.layouts),
        }
    }

    /// An `index`, such as the length of a character result, travels as a `size_t`.
    fn sized(&self, ty: Type) -> Type {
        let size = self.layouts.size_type();
        if ty == Type::INDEX && size != Type::I64 { size } else { ty }
    }

    /// A character function writes through its first two arguments, and flang's also return them.
    /// That is kept where two registers do it. Elsewhere it would add a parameter that C lacks.
    fn string_result(&self, ty: Type, inputs: &[Type]) -> Planned<ResultWay> {
        let target = self.layouts.target();
        let pair = Signature::new([], Some(c_types::of(ty, self.layouts)?));
        let is_in_memory = matches!(
            firabi_abi::plan(target, Convention::C, &pair)?.result,
            Return::Pointer { .. }
        );
        let has_storage = matches!(inputs, [address, length, ..] if address.is_address() && length.int_bits().is_some());
        Ok(if is_in_memory && has_storage { ResultWay::Implied } else { ResultWay::Unchanged })
    }

    fn argument(&self, ty: Type, planned: &Argument) -> Planned<Way> {
        let memory = |slot, align| Way::Memory { slot, align };
        Ok(match *planned {
            Argument::Ignored => Way::Pieces(Vec::new()),
            Argument::Direct { extension } => Way::Direct(direct(self.sized(ty), extension)),
            Argument::Pieces { ref pieces } => Way::Pieces(self.pieces(ty, pieces)?),
            Argument::StackCopy { align } => memory(pointer(key::BYVAL, ty, align, 0), align),
            Argument::CallerCopy { align } => memory(Slot::plain(ty.reference()), align),
            Argument::Constant { align, address_space } => {
                memory(pointer(key::BYREF, ty, align, address_space), align)
            }
        })
    }

    fn result(&self, ty: Type, planned: &Return) -> Planned<ResultWay> {
        Ok(match *planned {
            Return::Ignored => ResultWay::Pieces(Vec::new()),
            Return::Direct { extension } => ResultWay::Direct(direct(self.sized(ty), extension)),
            Return::Pieces { ref pieces } => ResultWay::Pieces(self.pieces(ty, pieces)?),
            Return::Pointer { align, address_space } => {
                ResultWay::Buffer { slot: pointer(key::SRET, ty, align, address_space), align }
            }
        })
    }

    fn pieces(&self, whole: Type, pieces: &[firabi_abi::Piece]) -> Planned<Vec<Piece>> {
        let convert = |piece: &firabi_abi::Piece| {
            // LLVM lays out a struct piece, and on AMDGPU it aligns `i128` less than a tuple does.
            let fits = |&ty: &Type| {
                !has_struct(&piece.ty) || self.layouts.of(ty).is_ok_and(|it| it.size == piece.size)
            };
            let ty = piece_type(&piece.ty).filter(fits).ok_or_else(|| {
                firabi_abi::Error::NotPassable {
                    target: self.layouts.target().to_string(),
                    what: format!("`{whole}`"),
                }
            })?;
            let mut attrs = extension_attrs(piece.attributes.extension);
            if piece.attributes.inreg {
                attrs.mark(key::INREG);
            }
            if let Some(align) = piece.attributes.stack_align {
                attrs.write(key::ALIGN_STACK, align);
            }
            Ok(Piece {
                slot: Slot { ty, attrs },
                offset: piece.offset,
                size: piece.size,
                is_exact: piece.is_exact(),
            })
        };
        pieces.iter().map(convert).collect()
    }
}

fn abstract_result_plan(request: &Request) -> Plan {
    let (inputs, results) = request.ty.signature().unwrap_or_default();
    let result = match results.first().map(|&ty| (ty, ty.kind())).filter(|_| results.len() == 1) {
        Some((_, TypeKind::Record(record))) if record.is_c_pointer() => {
            ResultWay::Direct(Slot::plain(Type::NONE.reference()))
        }
        Some((_, TypeKind::Record(_))) if request.is_bind_c => ResultWay::Unchanged,
        Some((ty, TypeKind::Record(_) | TypeKind::Array { .. } | TypeKind::Box { .. })) => {
            ResultWay::Buffer { slot: Slot::plain(ty.reference()), align: 1 }
        }
        _ => ResultWay::Unchanged,
    };
    Plan::new(result, inputs.iter().map(|&ty| Way::Direct(Slot::plain(ty))).collect())
}

/// For a value that has a hidden length, the type of the address that stays in its place.
pub fn address_with_length(ty: Type) -> Option<Type> {
    match *ty.kind() {
        TypeKind::BoxChar { kind } => {
            Some(Type::new(TypeKind::Char { kind, len: None }).reference())
        }
        TypeKind::Tuple(ref members) => match members[..] {
            [procedure, length] if length.int_bits().is_some() => {
                matches!(procedure.kind(), TypeKind::BoxProc(_) | TypeKind::Function { .. })
                    .then_some(procedure)
            }
            _ => None,
        },
        _ => None,
    }
}

fn extension_attrs(extension: Option<Extension>) -> Attrs {
    extension
        .iter()
        .map(|extension| (format!("llvm.{}", extension.llvm_name()).as_str().into(), Attr::UNIT))
        .collect()
}

fn direct(ty: Type, extension: Option<Extension>) -> Slot {
    let ty = match *ty.kind() {
        TypeKind::Logical { kind: 1 } => Type::I1,
        TypeKind::Char { kind, .. } => Type::int(8 * u32::from(kind)),
        _ => ty,
    };
    Slot { ty, attrs: extension_attrs(extension) }
}

/// An address with one of the attributes that name the type behind it.
fn pointer(attribute: Key<Type>, ty: Type, align: u64, address_space: u32) -> Slot {
    let attrs = Attrs::default().having(attribute, ty).having(key::POINTEE_ALIGN, align);
    let ty = if address_space == 0 {
        ty.reference()
    } else {
        Type::new(TypeKind::OpaquePointer { address_space })
    };
    Slot { ty, attrs }
}

fn has_struct(ty: &PieceType) -> bool {
    match ty {
        PieceType::Array(element, _) => has_struct(element),
        _ => matches!(ty, PieceType::Struct { .. }),
    }
}

fn piece_type(ty: &PieceType) -> Option<Type> {
    Some(match ty {
        &PieceType::Int(bits) => Type::int(bits),
        &PieceType::Float(kind) => Type::float(c_types::fir_float(kind)?),
        &PieceType::Pointer(address_space) => Type::new(TypeKind::OpaquePointer { address_space }),
        PieceType::Vector(element, len) => {
            Type::new(TypeKind::Vector { len: (*len).into(), element: piece_type(element)? })
        }
        PieceType::Array(element, len) => Type::array(piece_type(element)?, Some(*len)),
        PieceType::Struct { fields, packed } => {
            let members = fields.iter().map(piece_type).collect::<Option<Vec<_>>>()?;
            if *packed { Type::packed_tuple(&members) } else { Type::tuple(members) }
        }
    })
}
