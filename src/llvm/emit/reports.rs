//! Connects a program to the support code that reports its failures, and turns its traps on.

use firabi_abi::{Arch, Target};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::module::{Linkage, Module};
use inkwell::types::IntType;
use inkwell::values::{
    AnyValue, AnyValueEnum, BasicValue, BasicValueEnum, FunctionValue, InstructionOpcode,
    InstructionValue, IntValue,
};

use super::{EmitOptions, Emitted};
use crate::instrumentation::Trap;
use crate::llvm::runtime::reports::is_supported;

/// Each of the runtime's functions for `stop`, with the position of the argument that makes it an
/// `error stop`. The next one is `quiet=`.
const STOPS: [(&str, u32); 2] = [("_FortranAStopStatement", 1), ("_FortranAStopStatementText", 2)];

/// `uwtable(async)`: the tables hold at every instruction, as a signal needs.
const ASYNCHRONOUS: u64 = 2;

/// Adds calls of support code, so that must be linked afterwards.
pub(super) fn connect(llvm: &Module, target: &Target, options: &EmitOptions) -> Emitted<()> {
    let settings = &options.instrumentation;
    let (Some(has_backtraces), true) = (settings.backtraces, is_supported(target)) else {
        return Ok(());
    };
    let context = llvm.get_context();
    let word = if target.pointer_bits() == 32 { context.i32_type() } else { context.i64_type() };
    let caller = Caller { llvm, builder: context.create_builder(), word };
    if has_backtraces {
        caller.announce_error_stops()?;
    }

    let is_in_main = |call: &InstructionValue| {
        call.get_parent().and_then(|it| it.get_parent()) == llvm.get_function("main")
    };
    let start = calls_of(llvm, "_FortranAProgramStart").into_iter().find(is_in_main);
    let Some(after_start) = start.and_then(|call| call.get_next_instruction()) else {
        return Ok(());
    };
    caller.define_reporter(has_backtraces);
    caller.builder.position_before(&after_start);
    if has_backtraces {
        caller.call("firabi_watch_program", None)?;
    }
    let exceptions = settings.traps.iter().fold(0, |all, &trap| all | exception(trap, target));
    if exceptions != 0 {
        caller.call("firabi_trap", Some(word.const_int(exceptions, false)))?;
    }
    if settings.traps.contains(&Trap::Denormal) {
        caller.call("firabi_trap_denormals", None)?;
    }
    Ok(())
}

/// LLVM leaves out the table of a function that throws no exception, and a backtrace would end there.
pub(super) fn add_unwind_tables(llvm: &Module, target: &Target, options: &EmitOptions) {
    let traces = |it: FunctionValue| it.get_name().to_bytes().starts_with(b"firabi_backtrace");
    if is_supported(target)
        && (options.instrumentation.backtraces.is_some() || llvm.get_functions().any(traces))
    {
        let kind = Attribute::get_named_enum_kind_id("uwtable");
        let attribute = llvm.get_context().create_enum_attribute(kind, ASYNCHRONOUS);
        for function in llvm.get_functions().filter(|it| it.count_basic_blocks() > 0) {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

/// The exception's macro in glibc's `fenv.h`.
fn exception(trap: Trap, target: &Target) -> u64 {
    let bits = match target.arch() {
        Arch::X86_64 | Arch::X86 => [0, 2, 3, 4, 5],
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le => [29, 26, 28, 27, 25],
        Arch::S390x => [7, 6, 5, 4, 3],
        Arch::Sparc64 => [9, 6, 8, 7, 5],
        Arch::RiscV64 | Arch::RiscV32 => [4, 3, 2, 1, 0],
        Arch::LoongArch64 => [20, 19, 18, 17, 16],
        _ => [0, 1, 2, 3, 4],
    };
    bits.get(trap as usize).map_or(0, |bit| 1 << bit)
}

fn calls_of<'ctx>(llvm: &Module<'ctx>, name: &str) -> Vec<InstructionValue<'ctx>> {
    let Some(function) = llvm.get_function(name) else { return Vec::new() };
    let callee = function.as_global_value().as_pointer_value();
    let uses = std::iter::successors(callee.get_first_use(), |it| it.get_next_use());
    let users = uses.filter_map(|it| match it.get_user().as_any_value_enum() {
        AnyValueEnum::InstructionValue(user) => Some(user),
        _ => None,
    });
    let is_call = |user: &InstructionValue<'ctx>| {
        user.get_opcode() == InstructionOpcode::Call
            && operand(*user, user.get_num_operands() - 1) == Some(callee.into())
    };
    users.filter(is_call).collect()
}

fn operand(instruction: InstructionValue<'_>, at: u32) -> Option<BasicValueEnum<'_>> {
    instruction.get_operand(at)?.value()
}

struct Caller<'a, 'ctx> {
    llvm: &'a Module<'ctx>,
    builder: Builder<'ctx>,
    word: IntType<'ctx>,
}

impl<'ctx> Caller<'_, 'ctx> {
    fn declare(&self, name: &str, takes_word: bool) -> FunctionValue<'ctx> {
        let parameters = takes_word.then(|| self.word.into());
        let ty = self.llvm.get_context().void_type().fn_type(parameters.as_slice(), false);
        self.llvm.get_function(name).unwrap_or_else(|| self.llvm.add_function(name, ty, None))
    }

    fn call(&self, name: &str, argument: Option<IntValue<'ctx>>) -> Emitted<()> {
        let function = self.declare(name, argument.is_some());
        self.builder.build_call(function, argument.map(Into::into).as_slice(), "")?;
        Ok(())
    }

    fn announce_error_stops(&self) -> Emitted<()> {
        for (name, at) in STOPS {
            for stop in calls_of(self.llvm, name) {
                if let Some(BasicValueEnum::IntValue(is_error)) = operand(stop, at)
                    && let Some(BasicValueEnum::IntValue(is_quiet)) = operand(stop, at + 1)
                    && is_error.get_zero_extended_constant() == Some(1)
                {
                    self.builder.position_before(&stop);
                    let is_quiet = self.builder.build_int_z_extend(is_quiet, self.word, "")?;
                    self.call("firabi_before_error_exit", Some(is_quiet))?;
                }
            }
        }
        Ok(())
    }

    /// `firabi_reporter` of `reports.h`.
    fn define_reporter(&self, has_backtraces: bool) {
        let pointer = self.llvm.get_context().ptr_type(Default::default());
        let members = ["firabi_trace_at_exit", "firabi_watch_thread"].map(|name| {
            let member = has_backtraces.then(|| self.declare(name, false).as_global_value());
            member.map_or(pointer.const_null(), |it| it.as_pointer_value())
        });
        let members = pointer.const_array(&members);
        let reporter = self.llvm.add_global(members.get_type(), None, "firabi_reporter");
        reporter.set_initializer(&members);
        reporter.set_constant(true);
        reporter.set_linkage(Linkage::External);
    }
}
