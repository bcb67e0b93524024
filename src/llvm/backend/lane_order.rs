//! Keeps the parts of complex numbers in the half of an AVX register that they were loaded into.
//!
//! LLVM vectorises a loop over pairs by splitting them into two vectors, working on those, and joining them again.
//! It keeps the elements in order, which takes slow shuffles between the halves of a register. Arithmetic treats
//! all lanes alike, so any order will do if the joins undo it. With the two middle quarters of each vector
//! exchanged, no element leaves its half.

use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::types::{BasicTypeEnum, VectorType};
use inkwell::values::{BasicValue, BasicValueEnum, InstructionOpcode, InstructionValue};
use rustc_hash::FxHashMap;

use super::ffi;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Takes every second element of a longer vector.
    Split,
    /// Computes each lane from the same lane of its operands.
    Arithmetic,
    /// Takes the elements of two vectors in turn.
    Join,
}

type Roles<'ctx> = FxHashMap<InstructionValue<'ctx>, Role>;

pub(super) fn exchange_quarters(module: &Module) -> Result<(), BuilderError> {
    for function in module.get_functions() {
        let instructions = function.get_basic_block_iter().flat_map(|it| it.get_instructions());
        let found: Vec<_> = instructions.filter_map(|it| Some((it, role(it)?))).collect();
        let mut roles: Roles = found.iter().copied().collect();
        keep_closed_groups(&mut roles);
        for (shuffle, role) in found {
            if role != Role::Arithmetic && roles.contains_key(&shuffle) {
                reorder(module, shuffle)?;
            }
        }
    }
    Ok(())
}

fn role(instruction: InstructionValue) -> Option<Role> {
    use InstructionOpcode::{FAdd, FDiv, FMul, FNeg, FSub, ShuffleVector};
    let result = || register_lanes(instruction.get_type().try_into().ok()?);
    match instruction.get_opcode() {
        FAdd | FSub | FMul | FDiv | FNeg => result().map(|_| Role::Arithmetic),
        ShuffleVector => {
            let mask = ffi::shuffle_mask(instruction)?;
            let is = |expected: &dyn Fn(u32) -> u32| {
                (0..).zip(&mask).all(|(at, &it)| it == expected(at))
            };
            let source = register_lanes(operands(instruction).next()?.get_type());
            if result().is_some() {
                (is(&|at| 2 * at) || is(&|at| 2 * at + 1)).then_some(Role::Split)
            } else {
                let lanes = source.filter(|&it| mask.len() == 2 * it as usize)?;
                is(&|at| at / 2 + at % 2 * lanes).then_some(Role::Join)
            }
        }
        _ => None,
    }
}

/// The number of elements, if this is a vector of reals that fills 256 bits.
fn register_lanes(ty: BasicTypeEnum) -> Option<u32> {
    let vector = VectorType::try_from(ty).ok()?;
    let BasicTypeEnum::FloatType(element) = vector.get_element_type() else { return None };
    Some(vector.get_size()).filter(|&it| matches!((it, element.get_bit_width()), (4, 64) | (8, 32)))
}

/// Drops instructions until the new order is seen only by those that are left, and they see no other.
fn keep_closed_groups(roles: &mut Roles) {
    let mut pending: Vec<_> = roles.keys().copied().collect();
    while let Some(instruction) = pending.pop() {
        let Some(&role) = roles.get(&instruction) else { continue };
        let is_member_but = |it: Option<InstructionValue>, excluded: Role| {
            it.and_then(|it| roles.get(&it)).is_some_and(|&it| it != excluded)
        };
        let gets_new_order = role == Role::Split
            || operands(instruction)
                .all(|it| is_uniform(it) || is_member_but(it.as_instruction_value(), Role::Join));
        let hides_new_order = role == Role::Join
            || ffi::users(instruction).into_iter().all(|it| is_member_but(Some(it), Role::Split));
        if !(gets_new_order && hides_new_order) {
            roles.remove(&instruction);
            pending.extend(operands(instruction).filter_map(|it| it.as_instruction_value()));
            pending.extend(ffi::users(instruction));
        }
    }
}

fn is_uniform(value: BasicValueEnum) -> bool {
    match value.as_instruction_value() {
        Some(it) => ffi::shuffle_mask(it).is_some_and(|mask| mask.iter().all(|&it| it == mask[0])),
        None => ffi::is_constant_splat(value.into_vector_value()),
    }
}

fn operands(instruction: InstructionValue<'_>) -> impl Iterator<Item = BasicValueEnum<'_>> {
    instruction.get_operands().filter_map(|it| it?.value())
}

fn reorder<'ctx>(module: &Module<'ctx>, old: InstructionValue<'ctx>) -> Result<(), BuilderError> {
    let sources: Vec<_> = operands(old).map(BasicValueEnum::into_vector_value).collect();
    let (Some(mask), &[first, second]) = (ffi::shuffle_mask(old), &sources[..]) else {
        return Ok(());
    };
    // The exchange is its own inverse, so it serves for a join too.
    let quarters: Vec<_> = mask.chunks(mask.len() / 4).collect();
    let index = module.get_context().i32_type();
    let exchanged = [0, 2, 1, 3].into_iter().flat_map(|it| quarters[it]);
    let mask: Vec<_> = exchanged.map(|&it| index.const_int(it.into(), false)).collect();
    let builder = module.get_context().create_builder();
    builder.position_before(&old);
    let new = builder.build_shuffle_vector(first, second, VectorType::const_vector(&mask), "")?;
    ffi::replace(old, new);
    Ok(())
}
