//! `!$cuf kernel do`: the body becomes a device function, which a `gpu.launch` calls.
//!
//! Each thread strides over the iterations, so any grid and block give the right result. The three
//! innermost loops go with x, y and z. A reduction leaves one value for each block, and the host
//! combines those in order.

use firabi_ir::dialect::{CudaData, CudaProcedure, Linkage, VariableFlags};
use firabi_ir::view::View;
use firabi_ir::{
    Body, Builder, Function, Item, Name, Op, OpId, OpKind, Region, Result, Type, Value, key, view,
};

use super::captures::{Capture, Captured, Packed};
use super::memrefs::element;
use super::reductions::{Operator, combine_in_block};
use super::residences::Residences;
use crate::analysis::origin::origin;
use crate::analysis::users::Users;
use crate::build::callees::Callees;
use crate::build::outline::{Outlined, outline_with};
use crate::build::{Code, Term, trip_count, write};

/// The most blocks that a `*` stands for. Fewer leave less for the host to combine.
const MOST_BLOCKS: i64 = 65535;
const MOST_REDUCING_BLOCKS: i64 = 2048;

/// What is known about a host function before any of its loops is replaced.
pub struct Host {
    pub places: Residences,
    pub users: Users,
}

pub fn lower(
    b: &mut Builder,
    callees: &mut Callees,
    op: &Op,
    name: Name,
    host: &Host,
) -> Result<()> {
    let kernel: view::CufKernel = op.view();
    if is_concurrent(b.body, kernel.body) {
        return Err(b.location.error("`!$cuf kernel do` of a `do concurrent` is not supported"));
    }
    run_one_iteration(b, kernel.body)?;
    let Outlined { function, arguments } = outline_body(b.body, op, name);
    let captures = classify(b, &kernel, &function, &arguments, host)?;
    callees.require(name, || Item::Function(function));
    write(b, callees, |c| launch(c, &kernel, name, &c.terms(&arguments), &captures))
}

/// flang drops the mask of a `do concurrent` without a trace. Only such a loop keeps its indices in
/// variables of the type `index`.
fn is_concurrent(body: &Body, region: Region) -> bool {
    let indices = body.blocks(region).first().map_or(&[][..], |&entry| body.arguments(entry));
    let mut stores =
        body.walk(region).into_iter().filter_map(|op| body[op].try_view::<view::Store>());
    stores.any(|store| indices.contains(&store.value))
}

/// If the loops hold a branch, such as a `do while`, flang puts all of them in the body again, so each
/// thread would run every iteration. This makes each of those loops run once, for the body's own index.
fn run_one_iteration(b: &mut Builder, region: Region) -> Result<()> {
    let (&[entry, _, ..], ops) = (b.body.blocks(region), b.body.walk(region)) else {
        return Ok(());
    };
    let stores: Vec<(OpId, view::Store)> =
        ops.iter().filter_map(|&op| Some((op, b.body[op].try_view()?))).collect();
    for index in b.body.arguments(entry).to_vec() {
        // The stores are the body's own, then the count of iterations with the first value.
        let own = stores.iter().position(|it| origin(b.body, it.1.value) == index);
        let found = own.and_then(|own| {
            let view::Store { value, address } = stores[own].1;
            let pair = stores[own..].windows(2).find(|pair| pair[1].1.address == address)?;
            let counter = b.body.definer(pair[0].1.address, OpKind::Alloca)?;
            ops.contains(&counter).then_some((value, pair))
        });
        let Some((value, [(counting, counter), (starting, start)])) = found else {
            return Err(b
                .location
                .error("the branches in this `!$cuf kernel do` are not supported"));
        };
        let one = b.int(1, b.ty(counter.value));
        b.body[*counting].set_operands(&view::Store { value: one, address: counter.address });
        b.body[*starting].set_operands(&view::Store { value, address: start.address });
    }
    Ok(())
}

/// The function takes what the body captures, then the indices.
fn outline_body(host: &Body, op: &Op, name: Name) -> Outlined {
    let kernel: view::CufKernel = op.view();
    // The device gets its own copy of a named constant.
    let is_constant = |op: &Op| {
        op.try_view::<view::Declare>().is_some_and(|it| it.flags.contains(VariableFlags::PARAMETER))
    };
    let add_indices = |b: &mut Builder| {
        let entry = b.block();
        let add = |_| b.body.insert_argument(entry, b.body.arguments(entry).len(), Type::INDEX);
        kernel.firsts.iter().map(add).collect()
    };
    let mut outlined = outline_with(
        host,
        (kernel.body, op.location),
        name,
        OpKind::Return,
        &is_constant,
        add_indices,
    );
    let function = &mut outlined.function;
    let inputs = [function.inputs(), &vec![Type::INDEX; kernel.firsts.len()]].concat();
    function.set_type(inputs, Vec::new());
    function.attrs.write(key::CUDA_PROCEDURE, CudaProcedure::Device);
    function.attrs.write(key::LINKAGE, Linkage::Internal);
    outlined
}

fn classify(
    b: &Builder,
    kernel: &view::CufKernel,
    function: &Function,
    arguments: &[Value],
    host: &Host,
) -> Result<Vec<Capture>> {
    let (body, inside) = (&function.body, b.body.walk(kernel.body));
    let (users, parameters) =
        (&Users::new(body), body.entry().map_or(&[][..], |it| body.arguments(it)));
    let classify_one = |(&argument, &parameter): (&Value, &Value)| {
        let stated = kernel.reduced.iter().zip(kernel.operators).find(|it| *it.0 == argument);
        let stated = stated
            .map(|(_, &it)| Operator::named(it).ok_or_else(|| format!("`{it}` is not supported")));
        let is_local = b.body.definer(origin(b.body, argument), OpKind::Alloca).is_some();
        let is_read = |user: &OpId| b.body[*user].kind != OpKind::Store && !inside.contains(user);
        let is_read_elsewhere = !is_local || host.users.of(argument).iter().any(is_read);
        let is_on_device = host.places.get(argument).is_some();
        let captured = Captured {
            host: b.body,
            argument,
            is_on_device,
            is_read_elsewhere,
            body,
            users,
            parameter,
        };
        captured.classify(stated.transpose()?)
    };
    let captures = arguments.iter().zip(parameters).map(classify_one);
    captures.collect::<Result<_, String>>().map_err(|why| b.location.error(why))
}

struct Loop<'c> {
    first: Term<'c>,
    step: Term<'c>,
    count: Term<'c>,
}

/// The sizes of the grid and of a block. `loops` starts with the innermost.
fn configuration<'c>(
    c: &'c Code,
    kernel: &view::CufKernel,
    loops: &[Loop<'c>],
    most_blocks: i64,
) -> [[Term<'c>; 3]; 2] {
    let stated = |sizes: &[Value], axis: usize| {
        sizes.get(axis).map(|&it| c.term(it)).filter(|it| it.constant() != Some(0)).map(Term::index)
    };
    let usual = if loops.len() == 1 || stated(kernel.block, 0).is_some() {
        [256, 1, 1]
    } else {
        [32, 8, 1]
    };
    let ([mut grid, mut block], mut left) = ([[c.index(1); 3]; 2], c.index(most_blocks));
    for (axis, Loop { count, .. }) in loops.iter().enumerate().take(3) {
        block[axis] = stated(kernel.block, axis).unwrap_or_else(|| c.index(usual[axis]));
        let needed = || ((*count + block[axis] - 1) / block[axis].max(1)).min(left);
        grid[axis] = stated(kernel.grid, axis).unwrap_or_else(needed);
        left = (left / grid[axis].max(1)).max(1);
    }
    [grid, block]
}

/// What the host prepares for one captured value.
enum Passed<'c> {
    Direct(Term<'c>),
    Copied(Packed<'c>),
    /// The operator, each thread's first value, and the device's memory for each block's result.
    Reduced(Operator, Term<'c>, Term<'c>),
}

fn launch<'c>(
    c: &'c Code,
    kernel: &view::CufKernel,
    body: Name,
    arguments: &[Term<'c>],
    captures: &[Capture],
) -> Result<()> {
    let controls = kernel.firsts.iter().zip(kernel.lasts).zip(kernel.steps).rev();
    let to_loop = |((&first, &last), &step)| {
        let count = c.value(|b| trip_count(b, [first, last, step])).max(0);
        Loop { first: c.term(first), step: c.term(step), count }
    };
    let loops: Vec<_> = controls.map(to_loop).collect();
    let reduces = captures.iter().any(|it| matches!(it, Capture::Reduced(_)));
    let [grid, block] =
        configuration(c, kernel, &loops, if reduces { MOST_REDUCING_BLOCKS } else { MOST_BLOCKS });
    let [blocks, threads] = [grid, block].map(|[x, y, z]| (x * y * z).max(0));

    let (mut passed, mut widest) = (Vec::new(), c.index(0));
    for (&argument, &capture) in arguments.iter().zip(captures) {
        passed.push(match capture {
            Capture::Direct => Passed::Direct(argument),
            Capture::Copied => Passed::Copied(Packed::new(c, argument)?),
            Capture::Reduced(operator) => {
                let size = c.size_of(argument.ty().entity())?;
                widest = widest.max(size);
                let results = c.cuda_allocate(blocks * size, CudaData::Device);
                Passed::Reduced(operator, operator.start(c, argument.get()), results)
            }
        });
    }
    let (region, _) = c.region_ending(OpKind::GpuTerminator, &[Type::INDEX; 12], |positions| {
        run_thread(c, body, &loops, &passed, positions);
        Vec::new()
    });
    c.cuda_choose_stream(kernel.stream);
    let [grid, block] = [grid, block].map(|sizes| sizes.map(|it| it.value));
    let shared_bytes = reduces.then(|| (threads * widest).to(Type::I32).value);
    c.push(view::Launch { grid: &grid, block: &block, shared_bytes, body: region }.build(), &[]);

    for (&variable, passed) in arguments.iter().zip(&passed) {
        let &Passed::Reduced(operator, start, results) = passed else { continue };
        let results = c.cuda_address("collect", &[results, blocks * c.size_of(start.ty())?]);
        let total = c.fold(blocks, &[variable.get()], |at, total| {
            vec![operator.combine(total[0], element(c, results, start.ty(), at).get())]
        });
        variable.store(total[0]);
        c.free(results);
    }
    Ok(())
}

/// `positions` are the arguments of a `gpu.launch`'s region.
fn run_thread<'c>(
    c: &'c Code,
    body: Name,
    loops: &[Loop<'c>],
    passed: &[Passed<'c>],
    positions: &[Term<'c>],
) {
    let [block, thread, grid_size, block_size] = [0, 3, 6, 9].map(|at| &positions[at..at + 3]);
    let receive = |passed: &Passed<'c>| match *passed {
        Passed::Direct(value) => value,
        Passed::Copied(ref packed) => packed.unpack(c),
        Passed::Reduced(_, start, _) => {
            let slot = c.slot(start.ty());
            slot.store(start);
            slot
        }
    };
    let arguments: Vec<_> = passed.iter().map(receive).collect();
    let share = |axis: usize| match axis {
        0..3 => [block[axis] * block_size[axis] + thread[axis], grid_size[axis] * block_size[axis]],
        _ => [c.index(0), c.index(1)],
    };
    let shares: Vec<_> = (0..loops.len()).map(share).collect();
    iterate(c, body, loops, &shares, &arguments);

    let flatten =
        |at: &[Term<'c>], sizes: &[Term<'c>]| (at[2] * sizes[1] + at[1]) * sizes[0] + at[0];
    let (thread, threads) =
        (flatten(thread, block_size), block_size[0] * block_size[1] * block_size[2]);
    for (own, passed) in arguments.iter().zip(passed) {
        let &Passed::Reduced(operator, start, results) = passed else { continue };
        let result = combine_in_block(c, operator, own.get(), [thread, threads]);
        c.when(thread.equals(0), || {
            element(c, results, start.ty(), flatten(block, grid_size)).store(result)
        });
    }
}

/// Each share is a thread's first iteration of a loop, and the distance to its next.
fn iterate<'c>(
    c: &'c Code,
    body: Name,
    loops: &[Loop<'c>],
    shares: &[[Term<'c>; 2]],
    arguments: &[Term<'c>],
) {
    let Some((outermost, inner)) = loops.split_last() else {
        let arguments: Vec<_> = arguments.iter().map(|it| it.value).collect();
        return c.build(|b| _ = b.call(body, &arguments, &[]));
    };
    let [start, stride] = shares[inner.len()];
    c.repeat((outermost.count - start + stride - 1) / stride, |turn| {
        let index = outermost.first + (start + turn * stride) * outermost.step;
        iterate(c, body, inner, shares, &[arguments, &[index]].concat());
    });
}
