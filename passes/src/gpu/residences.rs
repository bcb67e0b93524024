//! Which of a host function's addresses and descriptors lead to CUDA's kinds of memory.
//!
//! A descriptor is always on the host. What is recorded for it, and for its address, is where its
//! data is.

use firabi_ir::dialect::CudaData;
use firabi_ir::{Body, Module, Name, Op, OpKind, PathStep, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::origin::{origin, source_of};
use crate::flang::names;
use crate::flang::runtime::{Entry, Parameter};
use crate::flang::type_descriptions::{field_set_by, type_infos};

/// The genres that flang's descriptions of types give to `device` pointers and allocatables.
const DEVICE_GENRES: [i128; 2] = [5, 6];

/// Whether the host faults on touching it.
pub fn is_out_of_reach(place: CudaData) -> bool {
    matches!(place, CudaData::Device | CudaData::Constant)
}

/// The `device` components of a module's types, each by its record's name and its position.
pub struct DeviceComponents(FxHashSet<(Name, usize)>);

impl DeviceComponents {
    pub fn of(module: &Module) -> Self {
        let globals: FxHashMap<_, _> = module.globals().map(|it| (it.name, it)).collect();
        let mut found = FxHashSet::default();
        for record in type_infos(module).filter_map(|(_, info)| info.ty.record()) {
            let Some(table) = names::component_table(record).and_then(|it| globals.get(&it)) else {
                continue;
            };
            let is_of_row = |op: &&Op| table.body.types(&op.results) == [table.ty.element()];
            let fields = table.body.all_ops().filter(is_of_row).filter_map(field_set_by);
            let genres = fields.filter(|it| it.0 == "genre").map(|it| it.1.value);
            let described = (0..)
                .zip(record.fields())
                .filter(|(_, field)| !matches!(field.1.kind(), firabi_ir::TypeKind::BoxProc(_)));
            for ((at, _), genre) in described.zip(genres) {
                if table.body.constant_int(genre).is_some_and(|it| DEVICE_GENRES.contains(&it)) {
                    found.insert((record.name(), at));
                }
            }
        }
        Self(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_in(&self, record: Name) -> bool {
        self.0.iter().any(|it| it.0 == record)
    }

    fn is_selected_by(&self, body: &Body, op: &Op) -> bool {
        selected_component(body, op).is_some_and(|it| self.0.contains(&it))
    }
}

/// The record and the position of the component that a `fir.coordinate_of` takes from it.
pub fn selected_component(body: &Body, op: &Op) -> Option<(Name, usize)> {
    let view::CoordinateOf { base, .. } = op.try_view()?;
    let record = body.ty(base).entity().record()?;
    let &PathStep::Field(position) = op.path().first()? else { return None };
    Some((record.name(), position))
}

pub struct Residences(FxHashMap<Value, CudaData>);

impl Residences {
    pub fn of(body: &Body, components: &DeviceComponents) -> Self {
        let mut found = Self(FxHashMap::default());
        loop {
            let known = found.0.len();
            for op in body.all_ops() {
                for (value, place) in found.implied_by(body, op, components) {
                    found.0.entry(value).or_insert(place);
                }
            }
            if found.0.len() == known {
                return found;
            }
        }
    }

    pub fn get(&self, value: Value) -> Option<CudaData> {
        self.0.get(&value).copied()
    }

    pub fn is_out_of_reach(&self, value: Value) -> bool {
        self.get(value).is_some_and(is_out_of_reach)
    }

    fn implied_by(
        &self,
        body: &Body,
        op: &Op,
        components: &DeviceComponents,
    ) -> Vec<(Value, CudaData)> {
        let like = |value, source| Vec::from_iter(self.get(source).map(|place| (value, place)));
        let holds_descriptor = |address| body.ty(address).pointee().is_some_and(Type::is_box);
        match op.kind {
            OpKind::Declare if let Some(place) = op.attrs.read(key::CUDA_DATA) => {
                // flang declares its copy on the host with the attributes of the original.
                let made = body.defining_op(origin(body, op.result())).map(|it| it.kind);
                let is_copy = matches!(made, Some(OpKind::Alloca | OpKind::AllocMem))
                    && !holds_descriptor(op.result());
                Vec::from_iter((!is_copy).then_some((op.result(), place)))
            }
            OpKind::CoordinateOf if components.is_selected_by(body, op) => {
                vec![(op.result(), CudaData::Device)]
            }
            // A component's data need not be where its record is.
            OpKind::CoordinateOf if holds_descriptor(op.result()) => Vec::new(),
            OpKind::CoordinateOf => like(op.result(), op.view::<view::CoordinateOf>().base),
            OpKind::ArrayCoor => like(op.result(), op.view::<view::ArrayCoor>().base),
            OpKind::Load if body.ty(op.result()).is_box() => {
                like(op.result(), op.view::<view::Load>().address)
            }
            OpKind::Store => {
                let view::Store { value, address } = op.view();
                let is_spill =
                    body.ty(value).is_box() && body.definer(address, OpKind::Alloca).is_some();
                if is_spill { like(address, value) } else { Vec::new() }
            }
            OpKind::Call if let Some(entry @ Entry::CopyInAssign) = Entry::called_by(body, op) => {
                let [copy, actual] =
                    [Parameter::To, Parameter::From].map(|it| entry.argument(op, it));
                if self.is_out_of_reach(actual) {
                    like(origin(body, copy), actual)
                } else {
                    Vec::new()
                }
            }
            OpKind::If => {
                let blocks = op.regions.iter().flat_map(|&region| body.blocks(region));
                let ends = blocks.filter_map(|&block| body.terminator(block));
                let pairs = ends.flat_map(|end| op.results.iter().zip(&end.operands));
                pairs.flat_map(|(&result, &yielded)| like(result, yielded)).collect()
            }
            OpKind::Select => {
                let view::Select { yes, no, .. } = op.view();
                [like(op.result(), yes), like(op.result(), no)].concat()
            }
            _ => match source_of(op) {
                Some(source) if body.ty(op.results[0]).int_bits().is_none() => {
                    like(op.results[0], source)
                }
                _ => Vec::new(),
            },
        }
    }
}
