//! The `gpu` and `nvvm` operations inside device code, and atomic updates.

use firabi_abi::Arch;
use firabi_ir::dialect::{GridDimension, MemoryScope};
use firabi_ir::{Name, Op, OpKind as K, view};
use inkwell::values::{BasicValueEnum, IntValue};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::super::function::{Emitter, only_operand};
use super::super::memory::Place;
use super::super::{Emitted, Failure};
use super::ffi;

/// The byte offset and the width in bits of the three block counts, and of the three thread counts,
/// in AMD's hidden kernel arguments. See "Code Object V5 Metadata" in LLVM's guide to the AMDGPU
/// back end.
const AMD_BLOCK_COUNTS: (u64, u32) = (0, 32);
const AMD_GROUP_SIZES: (u64, u32) = (12, 16);

fn intrinsic_name(text: String) -> &'static str {
    Name::new(&text).as_str()
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn device_operation(&mut self, op: &Op) -> Emitted<()> {
        let name = op.kind.name();
        let value = match op.kind {
            K::AtomicRmw => self.atomic(op)?,
            _ if !name.starts_with("gpu.") && !name.starts_with("nvvm.") => {
                return Err("this operation is not lowered yet".into());
            }
            _ if !self.unit.layouts.target().is_gpu() => {
                return Err("it stands in host code".into());
            }
            K::GpuThreadId | K::GpuBlockId | K::GpuBlockDim | K::GpuGridDim => {
                self.resize(self.grid_query(op)?, 64, false)?.into()
            }
            K::GpuDynamicShared => self.unit.dynamic_shared_memory()?.into(),
            K::GpuBarrier | K::NvvmBarrier => return self.barrier(),
            K::NvvmWarpBarrier => {
                let mask = self.resize(self.int(only_operand(op))?, 32, false)?;
                return self.intrinsic("llvm.nvvm.bar.warp.sync", &[], &[mask.into()]).map(drop);
            }
            K::NvvmFence => return self.intrinsic(fence(op.view())?, &[], &[]).map(drop),
            _ if name.starts_with("nvvm.read.") => {
                let bits = self.ty(op.result()).int_bits().unwrap_or(32);
                self.resize(self.register(format!("llvm.{name}"))?, bits, false)?.into()
            }
            _ => return Err("this operation is not lowered yet".into()),
        };
        self.define(op.result(), value.into());
        Ok(())
    }

    fn is_amd(&self) -> bool {
        self.unit.layouts.target().arch() == Arch::AmdGcn
    }

    fn register(&self, intrinsic: String) -> Emitted<IntValue<'ctx>> {
        Ok(self.intrinsic_value(intrinsic_name(intrinsic), &[], &[])?.into_int_value())
    }

    fn grid_query(&self, op: &Op) -> Emitted<IntValue<'ctx>> {
        let view::GridQuery { dimension } = op.view();
        let (axis, at) = match dimension.ok_or("its dimension must be x, y or z")? {
            GridDimension::X => ("x", 0),
            GridDimension::Y => ("y", 1),
            GridDimension::Z => ("z", 2),
        };
        let nvidia = |register| self.register(format!("llvm.nvvm.read.ptx.sreg.{register}.{axis}"));
        let amd = |register| self.register(format!("llvm.amdgcn.{register}.id.{axis}"));
        match (op.kind, self.is_amd()) {
            (K::GpuThreadId, false) => nvidia("tid"),
            (K::GpuBlockId, false) => nvidia("ctaid"),
            (K::GpuBlockDim, false) => nvidia("ntid"),
            (_, false) => nvidia("nctaid"),
            (K::GpuThreadId, true) => amd("workitem"),
            (K::GpuBlockId, true) => amd("workgroup"),
            (K::GpuBlockDim, true) => self.hidden_argument(AMD_GROUP_SIZES, at),
            (_, true) => self.hidden_argument(AMD_BLOCK_COUNTS, at),
        }
    }

    fn hidden_argument(&self, (start, bits): (u64, u32), at: u64) -> Emitted<IntValue<'ctx>> {
        let all = self.intrinsic_value("llvm.amdgcn.implicitarg.ptr", &[], &[])?;
        let all = Place::new(all.into_pointer_value(), 4);
        let place = self.offset_place(all, start + at * u64::from(bits / 8))?;
        Ok(self.load_scalar(place, self.unit.int_type(bits)?.into())?.into_int_value())
    }

    /// NVIDIA's barrier also orders memory. AMD's only waits.
    fn barrier(&self) -> Emitted<()> {
        if !self.is_amd() {
            let first = self.unit.context.i32_type().const_zero().into();
            return self
                .intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[first])
                .map(drop);
        }
        ffi::fence(self.unit.context, &self.builder, AtomicOrdering::Release, "workgroup");
        self.intrinsic("llvm.amdgcn.s.barrier", &[], &[])?;
        ffi::fence(self.unit.context, &self.builder, AtomicOrdering::Acquire, "workgroup");
        Ok(())
    }

    /// A stated scope is widened to the whole system, which is always allowed.
    fn atomic(&self, op: &Op) -> Emitted<BasicValueEnum<'ctx>> {
        use AtomicRMWBinOp as Update;
        let update = match op.atomic_operation().unwrap_or("") {
            "xchg" => Update::Xchg,
            "add" => Update::Add,
            "sub" => Update::Sub,
            "_and" => Update::And,
            "nand" => Update::Nand,
            "_or" => Update::Or,
            "_xor" => Update::Xor,
            "max" => Update::Max,
            "min" => Update::Min,
            "umax" => Update::UMax,
            "umin" => Update::UMin,
            "fadd" => Update::FAdd,
            "fsub" => Update::FSub,
            "fmax" => Update::FMax,
            "fmin" => Update::FMin,
            "uinc_wrap" => Update::UIncWrap,
            "udec_wrap" => Update::UDecWrap,
            other => return Err(Failure(format!("`{other}` is not an atomic operation"))),
        };
        let ordering = match op.atomic_ordering() {
            Some("monotonic") => AtomicOrdering::Monotonic,
            Some("acquire") => AtomicOrdering::Acquire,
            Some("release") => AtomicOrdering::Release,
            Some("acq_rel") => AtomicOrdering::AcquireRelease,
            _ => AtomicOrdering::SequentiallyConsistent,
        };
        let view::AtomicRmw { address, value } = op.view();
        let (address, value) = (self.pointer(address)?, self.value(value)?.scalar()?);
        Ok(ffi::atomic_update(&self.builder, update, address, value, ordering))
    }
}

fn fence(view::Fence { scope }: view::Fence) -> Emitted<&'static str> {
    Ok(match scope.ok_or("its scope must be cta, gpu or sys")? {
        MemoryScope::Block => "llvm.nvvm.membar.cta",
        MemoryScope::Device => "llvm.nvvm.membar.gl",
        MemoryScope::System => "llvm.nvvm.membar.sys",
    })
}
