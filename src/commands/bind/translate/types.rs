//! The Fortran counterparts of C's types, and of its `typedef`s.

use clang::{Entity, Type, TypeKind};
use firabi_abi::FloatKind;

use super::selection::named_tag;
use super::{Outcome, Translator};
use crate::commands::bind::module::{Body, Object, Spec};
use crate::commands::bind::names::Class;
use crate::commands::c::types::{is_array, kind, underlying_integer};

const HIGHEST_RANK: usize = 15;

/// A type, and then what each `typedef` stands for.
fn spellings(ty: Type) -> impl Iterator<Item = Type> {
    std::iter::successors(Some(ty), |ty| match ty.get_kind() {
        TypeKind::Elaborated => ty.get_elaborated_type(),
        TypeKind::Typedef => ty.get_declaration()?.get_typedef_underlying_type(),
        _ => None,
    })
}

fn typedef_names(ty: Type) -> impl Iterator<Item = String> {
    spellings(ty)
        .filter(|it| it.get_kind() == TypeKind::Typedef)
        .filter_map(|it| it.get_typedef_name())
}

/// Without its own `typedef`s, but with those of what it is made of, if possible.
pub(super) fn bare(ty: Type) -> Type {
    let canonical = ty.get_canonical_type();
    spellings(ty).find(|it| it.get_kind() == canonical.get_kind()).unwrap_or(canonical)
}

pub(super) fn is_va_list(ty: Type) -> bool {
    typedef_names(ty).any(|name| name == "__builtin_va_list")
}

pub(super) fn is_function(ty: Type) -> bool {
    let kind = ty.get_canonical_type().get_kind();
    matches!(kind, TypeKind::FunctionPrototype | TypeKind::FunctionNoPrototype)
}

/// The function type that it is or points at.
pub(super) fn function_behind(ty: Type) -> Option<Type> {
    Some(bare(bare(ty).get_pointee_type().unwrap_or(ty))).filter(|&it| is_function(it))
}

/// The innermost element of an array, and the extents in Fortran's order.
pub(super) fn elements(ty: Type) -> (Type, Vec<Option<u64>>) {
    let (mut ty, mut extents) = (ty, Vec::new());
    while let array = bare(ty)
        && let Some(element) = array.get_element_type().filter(|_| is_array(array))
    {
        extents.insert(0, array.get_size().map(|len| len as u64));
        ty = element;
    }
    (ty, extents)
}

/// clang may put the `const` of an array's elements on the array.
pub(super) fn is_const(ty: Type) -> bool {
    [ty, elements(ty).0].iter().any(|it| it.get_canonical_type().is_const_qualified())
}

pub(super) fn is_valid_shape(extents: &[Option<u64>]) -> bool {
    let is_valid =
        |extent: &Option<u64>| extent.is_some_and(|it| (1..=i32::MAX as u64).contains(&it));
    extents.len() <= HIGHEST_RANK && extents.iter().all(is_valid)
}

impl<'tu> Translator<'_, 'tu> {
    /// A variable or a member. `context` names a struct that has no name of its own.
    pub(super) fn object(&mut self, ty: Type<'tu>, context: &str) -> Outcome<Object> {
        let (element, extents) = elements(ty);
        if !is_valid_shape(&extents) {
            return Err(format!("Fortran cannot declare the shape of {}", ty.get_display_name()));
        }
        Ok(Object { spec: self.spec(element, context)?, extents })
    }

    pub(super) fn spec(&mut self, ty: Type<'tu>, context: &str) -> Outcome<Spec> {
        let canonical = ty.get_canonical_type();
        let none = || format!("standard Fortran has no type for {}", ty.get_display_name());
        Ok(match kind(canonical) {
            TypeKind::Bool => Spec::Logical,
            TypeKind::CharS | TypeKind::CharU => Spec::Character,
            TypeKind::Pointer if function_behind(canonical).is_some() => Spec::FunctionPointer,
            TypeKind::Pointer => Spec::Pointer,
            TypeKind::Record => Spec::Derived(self.record(canonical, context)?.name),
            TypeKind::Complex => Spec::Complex(
                canonical.get_element_type().and_then(|it| self.real_kinds(it)).ok_or_else(none)?.1,
            ),
            _ if let Some((kind, _)) = self.real_kinds(canonical) => Spec::Real(kind),
            _ => Spec::Integer(self.integer_kind(ty).ok_or_else(none)?),
        })
    }

    /// The kinds of the real and of the complex type.
    pub(super) fn real_kinds(&self, ty: Type) -> Option<(&'static str, &'static str)> {
        Some(match ty.get_canonical_type().get_kind() {
            TypeKind::Float => ("c_float", "c_float_complex"),
            TypeKind::Double => ("c_double", "c_double_complex"),
            TypeKind::LongDouble if self.target.long_double() != FloatKind::DoubleDouble => {
                ("c_long_double", "c_long_double_complex")
            }
            _ => return None,
        })
    }

    /// An unsigned type has the kind of the signed one.
    pub(super) fn integer_kind(&self, ty: Type) -> Option<&'static str> {
        use TypeKind::*;
        let plain = match underlying_integer(ty).get_kind() {
            SChar | UChar | CharS | CharU => "c_signed_char",
            Short | UShort => "c_short",
            Int | UInt => "c_int",
            Long | ULong => "c_long",
            LongLong | ULongLong => "c_long_long",
            _ => return None,
        };
        let pointer_bits = self.target.pointer_bits() as usize;
        let standard = |name: String| {
            let (kind, bits) = match name.trim_start_matches(['_', 'u']) {
                "int8_t" => ("c_int8_t", 8),
                "int16_t" => ("c_int16_t", 16),
                "int32_t" => ("c_int32_t", 32),
                "int64_t" => ("c_int64_t", 64),
                "size_t" => ("c_size_t", pointer_bits),
                "ptrdiff_t" => ("c_ptrdiff_t", pointer_bits),
                "intptr_t" => ("c_intptr_t", pointer_bits),
                _ => return None,
            };
            (ty.get_sizeof() == Ok(bits / 8)).then_some(kind)
        };
        Some(typedef_names(ty).find_map(standard).unwrap_or(plain))
    }

    pub(super) fn typedef(&mut self, typedef: Entity<'tu>) {
        let name = self.selection.name(typedef);
        let Some(ty) = typedef.get_type() else { return };
        let canonical = ty.get_canonical_type();
        if let Some(function) = function_behind(ty) {
            let callback = self.callback(name, typedef, function);
            return self.push(typedef, callback);
        }
        let note = |text: &str| Ok(Body::Note(format!("{name} is {text}.")));
        let body = match canonical.get_kind() {
            TypeKind::Pointer => note(&format!("the pointer {}", bare(ty).get_display_name())),
            _ if is_array(canonical) => {
                note(&format!("the array {}", canonical.get_display_name()))
            }
            TypeKind::Void => note("void"),
            TypeKind::Record if canonical.get_sizeof().is_err() => {
                note("opaque: a pointer to it is a type(c_ptr)")
            }
            TypeKind::Record => {
                let Some(tag) = named_tag(typedef) else { return };
                match self.selection.name(tag) {
                    // The struct may be in a file that is not bound.
                    usual if usual == name => return self.record_definition(tag),
                    usual => note(&format!("another name for {usual}")),
                }
            }
            _ => self.spec(ty, &name).map(|spec| {
                let kind = match spec {
                    Spec::Integer(kind) | Spec::Real(kind) | Spec::Complex(kind) => kind,
                    Spec::Logical => "c_bool",
                    _ => "c_char",
                };
                Body::Kind(self.name(name.clone(), Class::Kind), kind)
            }),
        };
        self.push(typedef, body);
    }
}
