//! Alias scopes as LLVM's metadata.
//!
//! Each is declared by `llvm.experimental.noalias.scope.decl`, so that LLVM makes new ones wherever it
//! copies the code: in its own inliner, and when it unrolls a loop.

use firabi_ir::view::{self, View};
use firabi_ir::{Attr, Body, Op, OpKind, Type, key};
use inkwell::intrinsics::Intrinsic;
use inkwell::values::{InstructionOpcode, InstructionValue, MetadataValue};
use rustc_hash::FxHashMap;

use super::function::Emitter;
use super::memory::Place;
use super::values::Holding;
use super::{Emitted, Failure, ffi};

/// The scopes that one function has declared so far. Any other scope on an access is ignored.
#[derive(Default)]
pub struct AliasScopes<'ctx> {
    nodes: FxHashMap<i64, MetadataValue<'ctx>>,
    lists: FxHashMap<Attr, MetadataValue<'ctx>>,
}

/// The operation whose scopes apply to what `op` reads or writes. The emitter avoids copying a
/// loaded descriptor where it can, so the operations that read its fields perform the load's
/// accesses.
fn access_behind<'a>(body: &'a Body, op: &'a Op) -> Option<&'a Op> {
    use OpKind as K;
    let base = match op.kind {
        K::Load | K::Store => {
            return Some(op).filter(|op| has_scopes(op) || op.attrs.holds(key::INDEPENDENT));
        }
        K::BoxAddr | K::BoxElementSize => op.view::<view::Query>().descriptor,
        K::BoxDims => op.view::<view::BoxDims>().descriptor,
        K::Rebox => op.view::<view::Rebox>().descriptor,
        K::ArrayCoor => op.view::<view::ArrayCoor>().base,
        K::CoordinateOf => op.view::<view::CoordinateOf>().base,
        _ => return None,
    };
    body.defined_as(base, K::Load).filter(|load| body.ty(base).is_box() && has_scopes(load))
}

fn has_scopes(access: &&Op) -> bool {
    access.attrs.holds(key::APART_FROM_SCOPES) || access.attrs.holds(key::WITHIN_SCOPES)
}

impl<'a, 'ctx> Emitter<'a, 'ctx> {
    pub fn declare_scopes(&mut self, op: &Op) -> Emitted<()> {
        let Some(scopes) = op.attrs.read(key::DECLARED_SCOPES) else { return Ok(()) };
        let context = self.unit.context;
        let declaration = Intrinsic::find("llvm.experimental.noalias.scope.decl")
            .and_then(|intrinsic| intrinsic.get_declaration(self.unit.llvm, &[]))
            .ok_or("LLVM cannot declare alias scopes")?;
        let domain = ffi::self_referential_node(context, &[]);
        for scope in scopes {
            let node = ffi::self_referential_node(context, &[domain]);
            self.alias_scopes.nodes.insert(scope, node);
            let list = context.metadata_node(&[node.into()]);
            self.builder.build_call(declaration, &[list.into()], "")?;
        }
        Ok(())
    }

    /// Emits a volatile store at the start of a function that has scopes. LLVM's argument promotion
    /// moves the loads that a function is guaranteed to execute into its callers, with their
    /// scopes, and one of those callers may be the function itself. LLVM treats nothing after a
    /// volatile store as guaranteed.
    pub fn keep_loads_from_callers(&self) -> Emitted<()> {
        if !self.body.may_contain(|kind| kind == OpKind::Call) {
            return Ok(());
        }
        let slot = Place { is_volatile: true, ..self.slot(Type::I8)? };
        self.store_scalar(self.unit.context.i8_type().const_zero().into(), slot)
    }

    /// Runs `emit`, and puts the scopes of `op` on the instructions that access its memory.
    pub fn with_scopes(
        &mut self,
        op: &'a Op,
        emit: impl FnOnce(&mut Self) -> Emitted<()>,
    ) -> Emitted<()> {
        let (Some(access), Some(block)) =
            (access_behind(self.body, op), self.builder.get_insert_block())
        else {
            return emit(self);
        };
        let last = block.get_last_instruction();
        emit(self)?;
        let first = last.map_or(block.get_first_instruction(), |it| it.get_next_instruction());

        // Aggregates and descriptors pass through slots that belong to no scope, and a store of one
        // may read memory of any scope. So only their reads get metadata, and only `noalias`.
        let ty =
            self.ty(view::Store::of(access).map_or_else(|| access.result(), |store| store.value));
        let [within, apart] =
            [key::WITHIN_SCOPES, key::APART_FROM_SCOPES].map(|it| access.attrs.raw(it));
        let is_direct = !ty.is_box() && !matches!(self.unit.holding(ty), Holding::Aggregate);
        for instruction in std::iter::successors(first, |it| it.get_next_instruction()) {
            match (instruction.get_opcode(), op.kind) {
                (InstructionOpcode::Load | InstructionOpcode::Store, _) if is_direct => {
                    if let Some(group) = self.unit.access_group_of(op) {
                        let kind = self.unit.context.get_kind_id("llvm.access.group");
                        instruction
                            .set_metadata(group, kind)
                            .map_err(|it| Failure(it.to_string()))?;
                    }
                    self.attach(instruction, "alias.scope", within)?;
                    self.attach(instruction, "noalias", apart)?;
                }
                (_, OpKind::Store) => {}
                (InstructionOpcode::Load, _) | (InstructionOpcode::Call, OpKind::Load) => {
                    self.attach(instruction, "noalias", apart)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn attach(
        &mut self,
        instruction: InstructionValue<'ctx>,
        kind: &str,
        scopes: Option<Attr>,
    ) -> Emitted<()> {
        let Some(scopes) = scopes else { return Ok(()) };
        let (context, AliasScopes { nodes, lists }) = (self.unit.context, &mut self.alias_scopes);
        let list = lists.entry(scopes).or_insert_with(|| {
            let scopes = scopes.as_ints().unwrap_or_default();
            let declared = scopes.iter().filter_map(|scope| nodes.get(scope));
            context.metadata_node(&declared.map(|&node| node.into()).collect::<Vec<_>>())
        });
        (instruction.set_metadata(*list, context.get_kind_id(kind)))
            .map_err(|error| Failure(error.to_string()))
    }
}
