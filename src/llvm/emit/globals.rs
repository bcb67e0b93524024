//! The initialisers of globals. An initialiser's body is emitted like a function's, and LLVM's
//! builder folds it.

use std::rc::Rc;

use firabi_abi::{Arch, Endianness, Layout, ObjectFormat};
use firabi_ir::dialect::Linkage;
use firabi_ir::view::{self, View};
use firabi_ir::{Activity, Attr, AttrKind, Dense, Diagnostic, Global, Type, TypeKind, key};
use firabi_passes::names;
use inkwell::values::{BasicValue, FunctionValue, GlobalValue};

use super::function::Emitter;
use super::image::Image;
use super::symbols::supported_linkage;
use super::values::Val;
use super::{Emitted, Failure, Unit, ffi};

/// Evaluates the initialiser of every global declared so far, which may declare more globals.
pub fn initialize_all<'a, 'ctx>(unit: &'a Unit<'a, 'ctx>) -> Result<(), Diagnostic> {
    // The builder needs a function for any instructions that it cannot fold.
    let scratch = unit.llvm.add_function("", unit.context.void_type().fn_type(&[], false), None);
    while let Some((global, stand_in)) = unit.symbols.next_uninitialized() {
        let image = Activity::current().on(global.name, || evaluate(unit, global, scratch))?;
        let is_used = stand_in.as_pointer_value().get_first_use().is_some();
        let finished =
            define(unit, global, &image, is_used).map_err(|failure| in_global(global, failure))?;
        unit.replace_stand_in(global.name, stand_in, finished);
    }
    ffi::delete_function(scratch);
    Ok(())
}

fn in_global(global: &Global, failure: Failure) -> Diagnostic {
    global.location.error(format!("cannot compile the global `{}`: {}", global.name, failure.0))
}

fn evaluate<'a, 'ctx>(
    unit: &'a Unit<'a, 'ctx>,
    global: &'a Global,
    scratch: FunctionValue<'ctx>,
) -> Result<Rc<Image<'ctx>>, Diagnostic> {
    let mut emitter = Emitter::new(unit, &global.body, scratch);
    emitter.is_constant = true;
    let block = scratch
        .get_first_basic_block()
        .unwrap_or_else(|| unit.context.append_basic_block(scratch, ""));
    emitter.builder.position_at_end(block);
    let image = match (global.attrs.raw(key::INITIAL_VALUE), global.body.entry()) {
        (Some(value), _) => emitter.image_of_attr(value, global.ty),
        (None, Some(entry)) => {
            emitter.operations(entry)?;
            let end = global.body.terminator(entry).and_then(view::HasValue::of);
            end.map_or(Ok(Rc::default()), |view::HasValue { value }| {
                emitter.image_of(&emitter.value(value)?, emitter.ty(value))
            })
        }
        (None, None) => Ok(Rc::default()),
    };
    image.map_err(|failure| in_global(global, failure))
}

fn define<'ctx>(
    unit: &Unit<'_, 'ctx>,
    global: &Global,
    image: &Image<'ctx>,
    is_used: bool,
) -> Emitted<GlobalValue<'ctx>> {
    let (layout, stated) = (unit.layouts.of(global.ty)?, supported_linkage(global.linkage())?);
    let is_wasm = unit.layouts.target().object_format() == ObjectFormat::Wasm;
    // Writable zeros take no room in an object file, except in WebAssembly's.
    if is_wasm || !image.is_zero() || global.attrs.holds(key::CONSTANT) {
        image.check_written(unit, layout.size)?;
    }
    // A plain number keeps its type even when it is zero.
    let is_number = global.ty.int_bits().is_some() || global.ty.float_kind().is_some();
    let value = if is_number && image.is_zero() {
        unit.memory_type(global.ty)?.const_zero()
    } else {
        image.constant(unit, layout.size)?
    };
    let defined = unit.llvm.add_global(value.get_type(), None, global.name.as_str());
    defined.set_initializer(&value);
    defined.set_thread_local(global.attrs.holds(key::THREAD_LOCAL));
    // Other compilers assume more alignment of a COMMON block than they give it, so a definition in
    // BLOCK DATA is over-aligned.
    let is_block_data = !is_used && stated == Linkage::External && is_common_block(global);
    let generous = if is_block_data { array_alignment(layout) } else { 1 };
    defined.set_alignment(assumed_alignment(unit, global, layout).max(generous));
    if unit.layouts.target().object_format() == ObjectFormat::Coff && defined.get_alignment() > 8192
    {
        return Err("a COFF object aligns to at most 8192 bytes".into());
    }
    let linkage = match stated {
        // WebAssembly has no common symbols, and of several weak ones keeps any, not the largest.
        Linkage::Common if is_wasm && global.name.as_str() == names::BLANK_COMMON => {
            return Err("WebAssembly has no blank COMMON; give the block a name".into());
        }
        // A linker prefers another object's common symbol to a weak one, and would lose the value.
        Linkage::Common if !image.is_zero() => Linkage::External,
        Linkage::Common if is_wasm => Linkage::Weak,
        _ => stated,
    };
    defined.set_constant(global.attrs.holds(key::CONSTANT) && linkage != Linkage::Common);
    unit.set_linkage(defined, linkage, global.name).map(|()| defined)
}

/// The alignment that a global has, whichever object's definition the linker takes.
///
/// LLVM relies on any alignment that it is given. The linker may choose another compiler's
/// definition of a COMMON block or a `linkonce` constant, which has only the alignment that its
/// type needs.
pub fn assumed_alignment(unit: &Unit, global: &Global, layout: Layout) -> u32 {
    let target = unit.layouts.target();
    let c_aligns_arrays =
        target.arch() == Arch::X86_64 && target.object_format() != ObjectFormat::Coff;
    let is_ours = match global.known_linkage() {
        Some(Linkage::Internal | Linkage::Private) => true,
        Some(Linkage::External) => !global.is_declaration() && !is_common_block(global),
        // An interoperable array. If C defines it, C's rule for aligning arrays applies.
        Some(Linkage::Common) => {
            c_aligns_arrays && !is_common_block(global) && !global.ty.extents().is_empty()
        }
        _ => false,
    };
    let is_array = !global.ty.is_box() && global.ty.member(0).is_none();
    let stated = global.attrs.read(key::ALIGNMENT).unwrap_or(1) as u32;
    let wanted = match is_ours && is_array {
        true => array_alignment(layout).max(super::memory::shared_align(global.ty) as u32),
        false => 1,
    };
    stated.max(layout.align as u32).max(wanted)
}

/// C on x86-64 may assume this alignment for a large array, and vector code gains from it anywhere.
fn array_alignment(layout: Layout) -> u32 {
    if layout.size >= 16 { 16 } else { 1 }
}

/// flang gives a COMMON block a tuple type if it has an initialiser, and otherwise an array of
/// bytes.
fn is_common_block(global: &Global) -> bool {
    matches!(global.ty.kind(), TypeKind::Tuple(_))
        || global.known_linkage() == Some(Linkage::Common) && global.ty.element() == Type::I8
}

impl Unit<'_, '_> {
    /// Scalars of `width` bytes in the target's byte order, each padded to `stride`.
    pub fn encode(
        &self,
        scalars: impl IntoIterator<Item = u128>,
        width: usize,
        stride: usize,
    ) -> Vec<u8> {
        let is_big = self.layouts.target().endianness() == Endianness::Big;
        let mut bytes = Vec::new();
        for scalar in scalars {
            let start = bytes.len();
            bytes.extend_from_slice(&scalar.to_le_bytes()[..width]);
            if is_big {
                bytes[start..].reverse();
            }
            bytes.resize(start + stride, 0);
        }
        bytes
    }
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn image_of(&self, value: &Val<'ctx>, ty: Type) -> Emitted<Rc<Image<'ctx>>> {
        let mut image = Image::default();
        let size_of = |scalar: inkwell::values::BasicValueEnum| {
            self.unit.data.get_abi_size(&scalar.get_type())
        };
        match value {
            Val::Image(known) => return Ok(known.clone()),
            &Val::Scalar(scalar) => image.put(0, size_of(scalar), scalar)?,
            Val::Pair(parts) => {
                let mut placed = parts.iter().zip(self.unit.pair_offsets(ty)?);
                placed.try_for_each(|(&part, offset)| image.put(offset, size_of(part), part))?;
            }
            Val::Descriptor(descriptor) => {
                let room = self.unit.layouts.of(ty)?.size;
                let mut fields =
                    self.fields(descriptor)?.into_iter().filter(|(field, _)| field.offset < room);
                fields.try_for_each(|(field, value)| image.put(field.offset, field.size, value))?;
            }
            Val::Memory(_) => return Err("its value is not known when compiling".into()),
        }
        Ok(Rc::new(image))
    }

    fn image_of_attr(&self, value: Attr, ty: Type) -> Emitted<Rc<Image<'ctx>>> {
        match value.kind() {
            AttrKind::Dense(dense) => self.image_of_dense(dense, self.unit.layouts.of(ty)?.size),
            AttrKind::String(bytes) => Ok(Rc::new(Image::of_bytes(bytes.to_vec()))),
            _ => self.image_of(&self.scalar_attr(value, ty)?, ty),
        }
    }

    fn image_of_dense(&self, dense: &Dense, size: u64) -> Emitted<Rc<Image<'ctx>>> {
        let layouts = self.unit.layouts;
        let (stride, element_size) =
            (layouts.of(dense.scalar())?.size, layouts.of(dense.element())?.size);
        if element_size.checked_mul(dense.count()) != Some(size) {
            return Err(Failure(format!("a `{}` does not have the size of its type", dense.ty)));
        }
        let stored = Rc::new(Image::of_bytes(self.unit.encode(
            dense.scalars(),
            dense.scalar_bytes(),
            stride as usize,
        )));
        if !dense.is_splat() {
            return Ok(stored);
        }
        let mut image = Image::default();
        image.write(0, element_size, stored, dense.count());
        Ok(Rc::new(image))
    }
}
