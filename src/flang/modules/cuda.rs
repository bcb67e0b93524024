//! The module `cudafor`, and the warp functions that flang's `cudadevice` lacks.

use std::path::Path;
use std::{fs, io};

use super::{HEADER_END, checksum};

/// A module file is Fortran under a line with its checksum.
const CUDAFOR: &str = include_str!("cudafor.f90");

/// Users' module files record this, so it must stay the same when `cudafor` gains something.
const CUDAFOR_CHECKSUM: u64 = 0xc0da_f0e7_0000_0001;

/// How a call of a vote starts. Device code cannot have a variable with a name of `cudadevice`, so
/// these are declared only for the sources that seem to call them.
pub const VOTE_CALLS: [&str; 4] = ["allthreads(", "anythread(", "ballot(", "activemask("];

pub fn write_cudafor(folder: &Path) -> io::Result<()> {
    let text = format!("\u{feff}{HEADER_END}{CUDAFOR_CHECKSUM:016x}\n{CUDAFOR}");
    let comment = checksum::comment_for(CUDAFOR.as_bytes(), CUDAFOR_CHECKSUM);
    fs::write(folder.join("cudafor.mod"), [text.into_bytes(), comment].concat())
}

/// Device code sees all of `cudadevice` without a `use`. `src/llvm/runtime/device/warps.c` defines these.
pub fn with_warp_functions(cudadevice: &str, has_votes: bool) -> String {
    let mut added = String::new();
    for shuffle in ["shfl", "shfl_up", "shfl_down", "shfl_xor"] {
        added += &format!("interface __{shuffle}\n");
        for (ty, kind) in [("integer", 4), ("integer", 8), ("real", 4), ("real", 8)] {
            let name = format!("{shuffle}_{ty}{kind}");
            added += &format!(
                "attributes(device) function __{name}(var,lane,width) bind(c,name=\"firabi_{name}\")\n\
                 {ty}({kind}),value::var\ninteger(4),value::lane\ninteger(4),intent(in),optional::width\n\
                 !dir$ ignore_tkr(d) var,(d) lane,(d) width\n{ty}({kind})::__{name}\nend\n"
            );
        }
        added += "end interface\n";
    }
    if has_votes {
        added += &votes();
    }
    cudadevice.replacen("\ncontains\n", &format!("\n{added}contains\n"), 1)
}

fn votes() -> String {
    let mut added = String::new();
    for (vote, result) in
        [("allthreads", "logical"), ("anythread", "logical"), ("ballot", "integer")]
    {
        added += &format!(
            "interface\nattributes(device) function {vote}(pred) bind(c,name=\"firabi_{vote}\")\n\
             logical(4),value::pred\n!dir$ ignore_tkr(td) pred\n{result}(4)::{vote}\nend\nend interface\n"
        );
    }
    added += "interface\nattributes(device) function activemask() bind(c,name=\"firabi_activemask\")\n\
              integer(4)::activemask\nend\nend interface\n";
    added
}
