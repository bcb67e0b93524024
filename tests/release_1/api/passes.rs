//! The public interface of `firabi-passes` in release 1. Do not edit: see `mod.rs`.

use std::{fmt::{Debug, Display}, hash::Hash, str::FromStr};

use firabi_passes::{
    alias_attributes, IMAGE_OF, misjudged_sizes, Call, FirInlining, GpuInlining, InlineDialect,
    InlineDialects, InlinedBlocks, Inlining, Refusal, Remark, Remarks, UnknownInlining, PassOptions, Pipeline,
    UnknownPass, pass_names, LayoutError, Layouts, names, type_code,
};

mod in_alias_attributes {
    use super::*;
    const _: &str = alias_attributes::DECLARED;
    const _: &str = alias_attributes::WITHIN;
    const _: &str = alias_attributes::APART;
}

mod top_level {
    use super::*;
    const _: &str = IMAGE_OF;
    fn misjudged_sizes(module: &firabi_ir::Module, target: &firabi_abi::Target) -> Vec<u64> { super::misjudged_sizes(module, target) }
    fn pass_names() -> impl Iterator<Item = &'static str> { super::pass_names() }
    fn type_code(ty: firabi_ir::Type) -> Option<i8> { super::type_code(ty) }
}

mod of_call {
    use super::*;
    fn fields<'a>(this: &mut Call<'a>) {
        let _: &mut &'a firabi_ir::Op = &mut this.op;
        let _: &mut &'a firabi_ir::Function = &mut this.callee;
        let _: &mut firabi_ir::Name = &mut this.caller_name;
        let _: &mut &'a firabi_ir::Attrs = &mut this.caller_attrs;
        let _: &mut &'a Layouts = &mut this.layouts;
        let _: &mut bool = &mut this.is_in_launch;
        let _: &mut bool = &mut this.is_rewritten;
    }
    fn traits<'a>(this: Call<'a>) -> impl Send + Sync { this }
    fn attrs_of<'s, 'a>(this: &'s Call<'a>, function: firabi_ir::Name) -> Option<&'s firabi_ir::Attrs> { Call::attrs_of(this, function) }
}

mod of_fir_inlining {
    use super::*;
    const _: FirInlining = FirInlining;
    fn traits(this: FirInlining) -> impl Clone + Copy + Debug + Default + InlineDialect + Send + Sync { this }
}

mod of_gpu_inlining {
    use super::*;
    const _: GpuInlining = GpuInlining;
    fn traits(this: GpuInlining) -> impl Clone + Copy + Debug + Default + InlineDialect + Send + Sync { this }
}

mod of_inline_dialect {
    use super::*;
    struct Smallest;
    impl InlineDialect for Smallest {
    }
    struct Complete;
    impl InlineDialect for Complete {
        fn check_call(&self, _: &Call<'_>) -> std::result::Result<(), Refusal> { unreachable!() }
        fn check_region(&self, _: &Call<'_>) -> std::result::Result<(), Refusal> { unreachable!() }
        fn check_op(&self, _: &Call<'_>, _: &firabi_ir::Op) -> std::result::Result<(), Refusal> { unreachable!() }
        fn materialize_call_conversion(&self, _: &mut firabi_ir::Builder<'_>, _: firabi_ir::Value, _: firabi_ir::Type, _: &firabi_ir::Attrs) -> Option<firabi_ir::Value> { unreachable!() }
        fn handle_argument(&self, _: &mut firabi_ir::Builder<'_>, _: &Call<'_>, _: usize, _: firabi_ir::Value, _: &firabi_ir::Attrs) -> firabi_ir::Value { unreachable!() }
        fn process_inlined_blocks(&self, _: &Call<'_>, _: &mut InlinedBlocks<'_>) { unreachable!() }
        fn handle_result(&self, _: &mut firabi_ir::Builder<'_>, _: &Call<'_>, _: usize, _: firabi_ir::Value, _: &firabi_ir::Attrs) -> firabi_ir::Value { unreachable!() }
    }
    fn object(this: &dyn InlineDialect) -> impl Send + Sync { this }
}

mod of_inline_dialects {
    use super::*;
    fn traits(this: InlineDialects) -> impl Clone + Debug + Default + Send + Sync { this }
    fn set(this: &mut InlineDialects, dialect: &str, implementation: std::sync::Arc<dyn InlineDialect>) { InlineDialects::set(this, dialect, implementation) }
}

mod of_inlined_blocks {
    use super::*;
    fn fields<'a>(this: &mut InlinedBlocks<'a>) {
        let _: &mut &'a mut firabi_ir::Body = &mut this.body;
        let _: &mut firabi_ir::Region = &mut this.region;
    }
    fn traits<'a>(this: InlinedBlocks<'a>) -> impl Send + Sync { this }
    fn hoist<'a>(this: &mut InlinedBlocks<'a>, op: firabi_ir::OpId) { InlinedBlocks::hoist(this, op) }
}

mod of_inlining {
    use super::*;
    fn variants(this: Inlining) {
        use firabi_passes::Inlining as V;
        match this {
            V::Never | V::Auto | V::All => {}
            _ => {}
        }
    }
    fn traits(this: Inlining) -> impl Clone + Copy + Debug + Default + Eq + FromStr<Err = UnknownInlining> + PartialEq + Send + Sync { this }
}

mod of_refusal {
    use super::*;
    fn traits(this: Refusal) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync { this }
    fn new(reason: impl Into<std::borrow::Cow<'static, str>>) -> Refusal { Refusal::new(reason) }
}

mod of_remark {
    use super::*;
    fn fields(this: &mut Remark) {
        let _: &mut firabi_ir::Location = &mut this.location;
        let _: &mut firabi_ir::Name = &mut this.caller;
        let _: &mut Option<firabi_ir::Name> = &mut this.callee;
        let _: &mut bool = &mut this.is_inlined;
        let _: &mut String = &mut this.reason;
    }
    fn traits(this: Remark) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync { this }
}

mod of_remarks {
    use super::*;
    fn traits(this: Remarks) -> impl Clone + Debug + Default + Send + Sync { this }
    fn take(this: &Remarks) -> Vec<Remark> { Remarks::take(this) }
}

mod of_unknown_inlining {
    use super::*;
    fn traits(this: UnknownInlining) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error { this }
}

mod of_pass_options {
    use super::*;
    fn fields(this: &mut PassOptions) {
        let _: &mut bool = &mut this.optimize;
        let _: &mut bool = &mut this.underscoring;
        let _: &mut bool = &mut this.stack_arrays;
        let _: &mut bool = &mut this.heap_arrays;
        let _: &mut bool = &mut this.limited_complex_range;
        let _: &mut Inlining = &mut this.inlining;
        let _: &mut InlineDialects = &mut this.inline_dialects;
        let _: &mut Option<Remarks> = &mut this.remarks;
        let _: &mut Option<String> = &mut this.gpu_arch;
        let _: &mut bool = &mut this.device_only;
        let _: &mut bool = &mut this.verify_each;
    }
    fn traits(this: PassOptions) -> impl Clone + Debug + Default + Send + Sync { this }
}

mod of_pipeline {
    use super::*;
    fn traits(this: Pipeline) -> impl Send + Sync { this }
    fn lowering() -> Pipeline { Pipeline::lowering() }
    fn rest(this: &Pipeline) -> Pipeline { Pipeline::rest(this) }
    fn named(names: &[&str]) -> firabi_ir::Result<Pipeline, UnknownPass> { Pipeline::named(names) }
    fn run(this: &Pipeline, module: &mut firabi_ir::Module, target: &firabi_abi::Target, options: &PassOptions, timed: &mut dyn FnMut(&str, std::time::Duration)) -> firabi_ir::Result<()> { Pipeline::run(this, module, target, options, timed) }
}

mod of_unknown_pass {
    use super::*;
    fn traits(this: UnknownPass) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error { this }
}

mod of_layout_error {
    use super::*;
    fn variants(this: LayoutError) {
        use firabi_passes::LayoutError as V;
        match this {
            V::NoFixedSize(a) => { let _: firabi_ir::Type = a; }
            V::Target(a) => { let _: firabi_abi::Error = a; }
            _ => {}
        }
    }
    fn traits(this: LayoutError) -> impl Clone + Debug + Display + From<firabi_abi::Error> + Send + Sync + std::error::Error { this }
    fn at(this: LayoutError, location: firabi_ir::Location) -> firabi_ir::Diagnostic { LayoutError::at(this, location) }
}

mod of_layouts {
    use super::*;
    fn traits(this: Layouts) -> impl Send + Sync { this }
    fn new(module: &firabi_ir::Module, target: &firabi_abi::Target) -> firabi_ir::Result<Layouts> { Layouts::new(module, target) }
    fn of_gpu_module(this: &Layouts, module: &firabi_ir::Module) -> firabi_ir::Result<Layouts> { Layouts::of_gpu_module(this, module) }
    fn target(this: &Layouts) -> &firabi_abi::Target { Layouts::target(this) }
    fn size_type(this: &Layouts) -> firabi_ir::Type { Layouts::size_type(this) }
    fn descriptor(this: &Layouts) -> firabi_abi::DescriptorLayout { Layouts::descriptor(this) }
    fn has_addendum(descriptor: firabi_ir::Type) -> bool { Layouts::has_addendum(descriptor) }
    fn descriptor_of_rank(this: &Layouts, descriptor: firabi_ir::Type, rank: usize) -> firabi_abi::Layout { Layouts::descriptor_of_rank(this, descriptor, rank) }
    fn of(this: &Layouts, ty: firabi_ir::Type) -> firabi_ir::Result<firabi_abi::Layout, LayoutError> { Layouts::of(this, ty) }
    fn offset(this: &Layouts, ty: firabi_ir::Type, index: u64) -> firabi_ir::Result<u64, LayoutError> { Layouts::offset(this, ty, index) }
}

mod in_names {
    use super::*;
    fn type_description(record: firabi_ir::Record) -> Option<firabi_ir::Name> { names::type_description(record) }
    fn without_dots(name: firabi_ir::Name) -> firabi_ir::Name { names::without_dots(name) }
    fn is_intrinsic(name: firabi_ir::Name) -> bool { names::is_intrinsic(name) }
}
