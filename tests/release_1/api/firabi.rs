//! The public interface of `firabi` in release 1. Do not edit: see `mod.rs`.

use std::{fmt::{Debug, Display}, hash::Hash, str::FromStr};

use firabi::{
    compile, Error, FortranPosition, InputError, abi, ir, Inlining, Remark, Remarks, pass_names, Pipeline,
    emit, parse, Emit, OptLevel, Options,
};

mod top_level {
    use super::*;
    fn compile(fir: &[u8], options: &Options) -> std::result::Result<Vec<u8>, Error> { super::compile(fir, options) }
    fn emit(module: firabi_ir::Module, options: &Options) -> std::result::Result<Vec<u8>, Error> { super::emit(module, options) }
    fn parse(fir: &[u8]) -> std::result::Result<firabi_ir::Module, Error> { super::parse(fir) }
}

mod of_error {
    use super::*;
    fn variants(this: Error) {
        use firabi::Error as V;
        match this {
            V::Input(a) => { let _: InputError = a; }
            V::Options(a) => { let _: String = a; }
            V::Internal(a) => { let _: String = a; }
            _ => {}
        }
    }
    fn traits(this: Error) -> impl Debug + Display + From<InputError> + From<firabi_ir::Diagnostic> + Send + Sync + std::error::Error { this }
}

mod of_fortran_position {
    use super::*;
    fn fields(this: &mut FortranPosition) {
        let _: &mut std::path::PathBuf = &mut this.file;
        let _: &mut u32 = &mut this.line;
        let _: &mut u32 = &mut this.column;
    }
    fn traits(this: FortranPosition) -> impl Clone + Debug + Eq + PartialEq + Send + Sync { this }
}

mod of_input_error {
    use super::*;
    fn fields(this: &mut InputError) {
        let _: &mut String = &mut this.message;
        let _: &mut Option<usize> = &mut this.offset;
        let _: &mut Option<FortranPosition> = &mut this.fortran;
    }
    fn traits(this: InputError) -> impl Debug + Display + Send + Sync + std::error::Error { this }
    fn line_and_column(this: &InputError, fir: &[u8]) -> Option<(usize, usize)> { InputError::line_and_column(this, fir) }
    fn traits_2(this: Error) -> impl From<InputError> { this }
}

mod reexports {
    use super::*;
    fn inlining(this: Inlining) -> firabi_passes::Inlining { this }
    fn remark(this: Remark) -> firabi_passes::Remark { this }
    fn remarks(this: Remarks) -> firabi_passes::Remarks { this }
}

mod of_pipeline {
    use super::*;
    fn traits<'a>(this: Pipeline<'a>) -> impl Debug + Default { this }
    fn new<'a>() -> Pipeline<'a> { Pipeline::new() }
    fn then_named<'a>(this: Pipeline<'a>, names: &str) -> Pipeline<'a> { Pipeline::then_named(this, names) }
    fn then<'a>(this: Pipeline<'a>, name: &str, pass: impl FnMut(&mut firabi_ir::Module, &firabi_abi::Target) -> std::result::Result<(), firabi_ir::Diagnostic> + 'a) -> Pipeline<'a> { Pipeline::then(this, name, pass) }
    fn run<'a>(this: &mut Pipeline<'a>, module: &mut firabi_ir::Module, options: &Options) -> std::result::Result<(), Error> { Pipeline::run(this, module, options) }
}

mod of_emit {
    use super::*;
    fn variants(this: Emit) {
        use firabi::Emit as V;
        match this {
            V::LlvmIr | V::Bitcode | V::Assembly | V::Object => {}
            _ => {}
        }
    }
    fn traits(this: Emit) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync { this }
}

mod of_opt_level {
    use super::*;
    fn variants(this: OptLevel) {
        use firabi::OptLevel as V;
        match this {
            V::O0 | V::O1 | V::O2 | V::O3 => {}
            _ => {}
        }
    }
    fn traits(this: OptLevel) -> impl Clone + Copy + Debug + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync { this }
}

mod of_options {
    use super::*;
    fn fields(this: &mut Options) {
        let _: &mut Emit = &mut this.emit;
        let _: &mut OptLevel = &mut this.opt_level;
        let _: &mut Option<String> = &mut this.target;
        let _: &mut Vec<String> = &mut this.passes;
        let _: &mut Option<firabi_passes::Inlining> = &mut this.inlining;
        let _: &mut Option<firabi_passes::Remarks> = &mut this.remarks;
        let _: &mut bool = &mut this.device_only;
        let _: &mut Option<String> = &mut this.gpu_arch;
        let _: &mut String = &mut this.source_name;
        let _: &mut bool = &mut this.verify_each;
    }
    fn traits(this: Options) -> impl Clone + Debug + Default + Send + Sync { this }
    fn set_cpu(this: &mut Options, cpu: &str) { Options::set_cpu(this, cpu) }
    fn set_features(this: &mut Options, features: &str) { Options::set_features(this, features) }
    fn set_abi(this: &mut Options, name: &str) { Options::set_abi(this, name) }
    fn set_float_abi(this: &mut Options, float_abi: firabi_abi::FloatAbi) { Options::set_float_abi(this, float_abi) }
    fn set_debug_info(this: &mut Options, is_wanted: bool) { Options::set_debug_info(this, is_wanted) }
}
