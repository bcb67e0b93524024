//! `firabi bind`: a Fortran module for a C header.
//!
//! `header/` parses the header, `translate/` turns its declarations into the [items](module) of a
//! module, and `write/` prints those as Fortran, and as C for the shim.

mod header;
mod module;
mod names;
mod request;
mod translate;
mod write;

use super::Reporter;
use super::c::CReader;
use super::interop::parse_target;
use crate::llvm::backend::host_triple;
use crate::process::Failure;
pub(crate) use request::{Call, Request};

pub(crate) struct Sources {
    pub fortran: String,
    /// Present if the request asks for a shim.
    pub shim: Option<String>,
}

pub(crate) fn run(request: &Request) -> Result<Sources, Failure> {
    let target = parse_target(&request.target.clone().unwrap_or_else(host_triple))?;
    let reader = CReader::new(Reporter::default())?;
    let module = header::read(&reader, request, &target, |header| {
        translate::module(header, request, &target)
    })?;
    let shim = request.shim.as_ref().map(|path| write::shim(&module, request, path));
    Ok(Sources { fortran: write::fortran(&module, request, &target), shim: shim.transpose()? })
}
