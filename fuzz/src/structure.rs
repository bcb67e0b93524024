//! Mutations of the module in memory. Only those that the verifier accepts are kept, so they test
//! that the passes and the emitter handle every verified module.

use std::sync::LazyLock;

use fastrand::Rng;
use firabi_ir::{
    Attr, AttrKind, Attrs, Body, Item, Module, OpId, OpKind, PointerKind, Type, TypeKind, Value,
};

use crate::text::EDGES;

const ATTEMPTS: usize = 12;

static TYPES: LazyLock<&[Type]> = LazyLock::new(|| {
    let list = b"(i1, i8, i24, i32, ui32, i64, i128, index, f16, bf16, f32, f64, f80, f128, none,
        complex<f16>, complex<f32>, complex<f128>, !fir.logical<1>, !fir.logical<4>, !fir.char<1>,
        !fir.char<1,0>, !fir.char<1,?>, !fir.char<4,3>, !fir.boxchar<1>, !llvm.ptr, !llvm.ptr<3>, tuple<>,
        tuple<i8, f64>, tuple<f32, f32, f32>, vector<4xf32>, vector<3xi8>, () -> (), !fir.boxproc<() -> ()>,
        !fir.box<none>, !fir.class<none>, !fir.box<!fir.array<*:f32>>, memref<4xf32>, memref<?xi8>,
        !fir.shape<1>, !fir.field, !fir.dscope, !fir.tdesc<none>, !other.thing) -> ()";
    firabi_ir::parse_type(list).unwrap().signature().unwrap().0
});

static ATTRIBUTES: LazyLock<&Attrs> = LazyLock::new(|| {
    let list = br#"{llvm.byval = i64, llvm.sret = f32, llvm.byref = tuple<i8, f64>, llvm.nest, llvm.signext,
        llvm.zeroext, llvm.noalias, llvm.inreg, llvm.returned, llvm.readonly, llvm.writeonly, llvm.nofree,
        llvm.noundef, llvm.noext, llvm.align = 64, llvm.alignstack = 16, llvm.dereferenceable = 8,
        llvm.linkage = #llvm.linkage<internal>, always_inline, no_inline, fir.optional, fir.target,
        fir.host_assoc, fir.runtime, fir.char_proc, fir.bindc_name = "c", fir.proc_attrs = #fir.proc_attrs<bind_c>,
        inline_attr = #fir.inline_attrs<always_inline>, fastmath = #arith.fastmath<fast>, gpu.kernel,
        func.varargs = true, passthrough = ["noinline"], linkName = "common", constant, alignment = 8}"#;
    firabi_ir::Records::default().parse_attr(list).unwrap().as_dictionary().unwrap()
});

/// Returns a valid mutant, if `fir` is a valid module and a few attempts find one.
pub fn mutate_structure(fir: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let original = firabi::parse(fir).ok()?;
    (0..ATTEMPTS).find_map(|_| {
        let mut module = original.clone();
        mutate_module(&mut module, random)?;
        firabi_ir::verify(&module).ok()?;
        Some(firabi_ir::print(&module).into_bytes())
    })
}

fn mutate_module(module: &mut Module, random: &mut Rng) -> Option<()> {
    // Most items are declarations, and most of what can go wrong is in bodies.
    let has_code = |item: &&mut Item| !matches!(item, Item::Function(it) if it.is_declaration());
    let takes_any = random.u8(..5) == 0;
    let items: Vec<_> =
        module.items.iter_mut().filter(|item| takes_any || has_code(item)).collect();
    match (random.choice(items)?, random.u8(..10)) {
        (Item::GpuModule(device), _) => mutate_module(device, random)?,
        (Item::Function(function), 0) => mutate_attrs(&mut function.attrs, random),
        (Item::Function(function), 1) => {
            mutate_attrs(random.choice(function.argument_attrs_mut())?, random)
        }
        (Item::Function(function), 2) if random.bool() => {
            mutate_attrs(random.choice(function.result_attrs_mut())?, random);
        }
        (Item::Function(function), 2) => {
            let at = random.usize(..=function.inputs().len());
            function.insert_argument(at, mutate_type(Type::F64, random), Attrs::default());
        }
        (Item::Global(global), 0) => mutate_attrs(&mut global.attrs, random),
        (Item::Symbol(symbol), 0) => mutate_attrs(&mut symbol.op.attrs, random),
        (_, 3..=5) => retype(module, random)?,
        (item, _) => {
            let (body, regions) = item.code_mut()?;
            let ops: Vec<_> = regions.iter().flat_map(|&region| body.walk(region)).collect();
            mutate_op(body, &ops, random)?;
        }
    }
    Some(())
}

/// Replaces one type with another everywhere, even inside other types.
fn retype(module: &mut Module, random: &mut Rng) -> Option<()> {
    let text = firabi_ir::print(module);
    let function = random.choice(module.functions().collect::<Vec<_>>())?;
    let body = &function.body;
    let results = body.walk(Body::ROOT).into_iter().flat_map(|op| body.types(&body[op].results));
    let old =
        random.choice(results.chain(function.inputs().iter().copied()).collect::<Vec<_>>())?;
    let old = random.choice([old, old.entity(), old.entity().element()])?;
    let new = mutate_type(old, random);
    *module =
        firabi_ir::parse(text.replace(&format!("{old:#}"), &format!("{new:#}")).as_bytes()).ok()?;
    Some(())
}

fn mutate_op(body: &mut Body, ops: &[OpId], random: &mut Rng) -> Option<()> {
    let (&id, &other) = (random.choice(ops)?, random.choice(ops)?);
    let earlier = ops.iter().take_while(|&&op| op != id);
    let mut values: Vec<Value> =
        earlier.flat_map(|&op| body[op].uses().chain(body[op].results.clone())).collect();
    values.extend(body.entry().map_or(&[][..], |entry| body.arguments(entry)));
    let mut op = body[id].clone();
    let count = op.uses().count();
    match random.u8(..12) {
        0 => op.kind = *random.choice(OpKind::ALL)?,
        1 => *op.uses_mut().nth(random.choice(0..count)?)? = random.choice(values)?,
        2..=4 => {
            let used = op.uses_mut().nth(random.choice(0..count)?)?;
            values.retain(|&value| body.ty(value) == body.ty(*used));
            *used = random.choice(values)?;
        }
        5 | 6 => mutate_attrs(&mut op.attrs, random),
        7 => {
            let result = *random.choice(&op.results)?;
            body.set_type(result, mutate_type(body.ty(result), random));
        }
        8 => {
            let mut groups: Vec<_> =
                (0..op.kind.operand_groups()).map(|at| op.group(at).to_vec()).collect();
            let group = random.choice(&mut groups)?;
            match random.bool() {
                true => group.push(random.choice(values)?),
                false => drop(group.pop()?),
            }
            op.set_groups(&groups);
        }
        9 => {
            random.choice(&mut op.successors)?.block = random.choice(&body[other].successors)?.block
        }
        10 => {
            let mut lists = op.attrs.has("callee").then(|| op.argument_attrs())?;
            mutate_attrs(random.choice(&mut lists)?, random);
            op.set_argument_attrs(lists);
        }
        // An undefined, zero or absent value, where a pass may expect a particular defining operation.
        _ => {
            let results = std::mem::take(&mut op.results);
            op = firabi_ir::Op::new(
                random.choice([OpKind::Undefined, OpKind::ZeroBits, OpKind::Absent])?,
                &[],
            );
            op.results = results;
        }
    }
    body[id] = op;
    Some(())
}

fn mutate_attrs(attrs: &mut Attrs, random: &mut Rng) {
    let any = |attrs: &Attrs, random: &mut Rng| random.choice(attrs.iter().collect::<Vec<_>>());
    match (any(attrs, random), random.u8(..4)) {
        (Some((name, _)), 0) => drop(attrs.remove(name.as_str())),
        (Some((name, old)), 1 | 2) => drop(attrs.set(name, mutate_attr(old, random))),
        _ => attrs.extend(any(&ATTRIBUTES, random)),
    }
}

fn mutate_attr(attr: Attr, random: &mut Rng) -> Attr {
    let edge = EDGES[random.usize(..EDGES.len())];
    match attr.kind() {
        _ if random.u8(..8) == 0 => {
            [Attr::UNIT, Attr::string(""), Attr::int(edge, Type::I64)][random.usize(..3)]
        }
        &AttrKind::Int { ty, .. } => Attr::int(edge, ty),
        &AttrKind::Type(ty) => Attr::of_type(mutate_type(ty, random)),
        AttrKind::IntArray { element, values } if !values.is_empty() => {
            let mut values = values.clone();
            let at = random.usize(..values.len());
            values[at] = edge as i64;
            Attr::int_array(*element, values)
        }
        AttrKind::Array(items) if !items.is_empty() => {
            let (mut items, at) = (items.clone(), random.usize(..items.len()));
            items[at] = mutate_attr(items[at], random);
            Attr::array(items)
        }
        _ => Attr::string("other"),
    }
}

fn mutate_type(ty: Type, random: &mut Rng) -> Type {
    let any = TYPES[random.usize(..TYPES.len())];
    let extent =
        random.choice(EDGES).and_then(|edge| u64::try_from(edge).ok()).filter(|_| random.bool());
    match (ty.kind().clone(), random.u8(..10)) {
        (_, 0) => any,
        (_, 1) => Type::pointer(
            [PointerKind::Ref, PointerKind::Ptr, PointerKind::Heap][random.usize(..3)],
            ty,
        ),
        (_, 2) => Type::array(ty, extent),
        (_, 3) => [ty.boxed(), Type::tuple(vec![ty, any])][random.usize(..2)],
        (TypeKind::Pointer { pointee: inner, .. } | TypeKind::Box { inner, .. }, 4) => inner,
        (TypeKind::Pointer { kind, pointee, .. }, choice) => Type::new(TypeKind::Pointer {
            kind,
            pointee: mutate_type(pointee, random),
            volatile: choice == 5,
        }),
        (TypeKind::Box { inner, polymorphic, volatile }, 5) => {
            Type::new(TypeKind::Box { inner, polymorphic: !polymorphic, volatile })
        }
        (TypeKind::Box { inner, polymorphic, volatile }, _) => {
            Type::new(TypeKind::Box { inner: mutate_type(inner, random), polymorphic, volatile })
        }
        (TypeKind::Array { mut extents, mut element }, choice) => {
            match (random.choice(&mut extents), choice) {
                (Some(old), 4 | 5) => *old = extent,
                (_, 6) => extents.push(extent),
                (_, 7) => drop(extents.pop()),
                _ => element = mutate_type(element, random),
            }
            Type::new(TypeKind::Array { extents, element })
        }
        (TypeKind::Char { kind, .. }, _) => Type::new(TypeKind::Char { kind, len: extent }),
        _ => any,
    }
}
