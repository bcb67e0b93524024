//! `gpu-device`: CUDA Fortran's own variables and [functions](super::library), in the functions of a device.

use firabi_ir::dialect::{CudaProcedure, GpuAddressSpace, GridDimension};
use firabi_ir::key::AttrValue;
use firabi_ir::view::View;
use firabi_ir::{
    Attributions, Attrs, Body, Builder, Function, FunctionKind, Module, Op, OpKind, Result,
    Rewrite, Type, TypeKind, Value, Visibility, key, view,
};

use super::library;
use super::memrefs::{offset_address, size_in_bytes};
use crate::build::dead_code::remove_dead_code;
use crate::build::slots::spill;
use crate::context::{Context, for_each_definition};
use crate::flang::names;
use crate::layout::Layouts;

/// The variables that flang reads as globals, and what Fortran counts each from.
const BUILT_IN: [(&str, OpKind, i128); 4] = [
    ("threadidx", OpKind::GpuThreadId, 1),
    ("blockidx", OpKind::GpuBlockId, 1),
    ("blockdim", OpKind::GpuBlockDim, 0),
    ("griddim", OpKind::GpuGridDim, 0),
];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_definition(module, |function| {
        mark_kernel(function)?;
        strip_variables(function)?;
        shared_variables(function, context.layouts)
    })?;
    library::add_calls(module, context)
}

/// An `attributes(global)` procedure becomes a kernel.
pub fn mark_kernel(function: &mut Function) -> Result<()> {
    let refuse = |what| Err(function.location.error(format!("`{what}` is not supported")));
    match function.cuda_procedure() {
        CudaProcedure::GridGlobal => return refuse("attributes(grid_global)"),
        _ if function.attrs.holds(key::CLUSTER_DIMS) => return refuse("cluster_dims"),
        CudaProcedure::Global => function.attrs.mark(key::IS_KERNEL),
        _ => return Ok(()),
    }
    if !function.is_declaration() {
        make_gpu_func(function);
    }
    Ok(())
}

fn make_gpu_func(function: &mut Function) {
    if function.kind == FunctionKind::Func {
        function.kind = FunctionKind::Gpu(Attributions::default());
        function.visibility = Visibility::Public;
        for op in function.body.walk(Body::ROOT) {
            if function.body[op].kind == OpKind::Return {
                function.body[op].kind = OpKind::GpuReturn;
            }
        }
    }
}

/// A position or size in each of the three dimensions.
pub fn grid_query(b: &mut Builder, kind: OpKind) -> [Value; 3] {
    [GridDimension::X, GridDimension::Y, GridDimension::Z]
        .map(|it| b.value(view::GridQuery { dimension: Some(it) }.build_as(kind), Type::INDEX))
}

/// Drops the `fir.declare`s, and with them each variable that is merely in sight.
///
/// That also withdraws Fortran's promise that nothing else writes to a dummy argument. Other threads
/// do, and with the promise LLVM would move loads across a barrier.
pub fn strip_variables(function: &mut Function) -> Result<()> {
    function.body.rewrite(|b, id| {
        let op = b.body[id].clone();
        let value = match op.kind {
            OpKind::UseStatement => return Ok(Rewrite::Done),
            OpKind::Declare => {
                Some(b.convert(op.view::<view::Declare>().address, b.ty(op.result())))
            }
            OpKind::AddressOf => built_in(b, &op),
            _ => None,
        };
        Ok(value.map_or(Rewrite::Keep, |value| b.replace(id, &[value])))
    })?;
    remove_dead_code(&mut function.body, true)
}

/// A local copy of `threadIdx` or one of its like.
fn built_in(b: &mut Builder, address_of: &Op) -> Option<Value> {
    let name = names::builtin_variable(address_of.view::<view::AddressOf>().symbol)?;
    let &(_, kind, first) = BUILT_IN.iter().find(|known| known.0 == name)?;
    let ty = b.ty(address_of.result()).pointee()?;
    let is_triple = (0..).map_while(|at| ty.member(at)).take(4).eq([Type::I32; 3]);
    let ty = is_triple.then_some(ty)?;
    let first = b.int(first, Type::I32);
    let members = grid_query(b, kind).map(|value| {
        let narrow = b.convert(value, Type::I32);
        b.binary(OpKind::AddI, narrow, first)
    });
    let value = b.aggregate(&members, ty);
    Some(spill(b, value, 1))
}

pub fn shared_bytes(extent: Option<u64>) -> Type {
    let space = Some(GpuAddressSpace::Workgroup.into_attr());
    Type::new(TypeKind::MemRef { extents: vec![extent], element: Type::I8, space })
}

/// A shared variable of fixed size becomes a workgroup attribution. The others lie in the memory
/// that the launch asks for.
fn shared_variables(function: &mut Function, layouts: &Layouts) -> Result<()> {
    let has_any = function.body.may_contain(|kind| kind == OpKind::CufSharedMemory);
    let Some(entry) = function.body.entry().filter(|_| has_any) else { return Ok(()) };
    make_gpu_func(function);
    let (first, is_kernel) = (function.inputs().len(), function.is_kernel());
    let FunctionKind::Gpu(memory) = &mut function.kind else { return Ok(()) };
    let mut dynamic = DynamicMemory::Unused;
    function.body.rewrite(|b, id| {
        let op = b.body[id].clone();
        let Some(variable @ view::CufSharedMemory { offset, ty, .. }) = op.try_view() else {
            return Ok(Rewrite::Keep);
        };
        if offset.is_some() {
            return Err(b
                .location
                .error("a shared variable with a stated offset is not supported"));
        }
        let bytes = if ty.has_dynamic_size() {
            dynamic.place(b, variable, is_kernel && b.block() == entry, layouts)?
        } else {
            let layout = layouts.of(ty).map_err(|error| error.at(b.location))?;
            let at = first + memory.workgroup.len();
            memory.workgroup.push(Attrs::default().having(key::POINTEE_ALIGN, layout.align));
            b.body.insert_argument(entry, at, shared_bytes(Some(layout.size)))
        };
        let address = b.convert(bytes, b.ty(op.result()));
        Ok(b.replace(id, &[address]))
    })
}

/// What the shared variables seen so far have made of dynamic shared memory.
#[derive(Clone, Copy)]
enum DynamicMemory {
    Unused,
    /// Assumed-size arrays all start at its first byte.
    Overlaid,
    /// Automatic arrays follow each other. Padding would exceed the size that the launch gives.
    Filled {
        end: Value,
        align: u64,
    },
}

impl DynamicMemory {
    fn place(
        &mut self,
        b: &mut Builder,
        view::CufSharedMemory { extents, ty, .. }: view::CufSharedMemory,
        is_kernel_entry: bool,
        layouts: &Layouts,
    ) -> Result<Value> {
        let align = layouts.of(ty.element()).map_err(|error| error.at(b.location))?.align;
        let last_extent = extents.last().and_then(|&extent| b.body.defining_op(extent));
        let is_assumed = last_extent.is_some_and(|op| op.kind == OpKind::AssumedSizeExtent);
        let base = b.op(OpKind::GpuDynamicShared, &[], shared_bytes(None));
        let start = match *self {
            Self::Unused | Self::Overlaid if is_assumed => {
                *self = Self::Overlaid;
                return Ok(base);
            }
            Self::Unused if is_kernel_entry => b.int(0, Type::INDEX),
            Self::Filled { end, align: theirs }
                if is_kernel_entry && !is_assumed && align <= theirs =>
            {
                end
            }
            _ => {
                return Err(b.location.error(
                    "automatic shared arrays are supported only at the top of a kernel, with the \
                     most aligned first, and not beside assumed-size ones",
                ));
            }
        };
        let size = size_in_bytes(b, ty.extents(), ty.element(), extents, layouts)?;
        *self = Self::Filled { end: b.binary(OpKind::AddI, start, size), align };
        Ok(offset_address(b, base, Type::I8, start))
    }
}
