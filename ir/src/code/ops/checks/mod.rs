//! What each operation requires beyond its signature, which the verifier has already checked.

mod calls;
mod control;
mod memory;
mod openmp;
mod values;

use crate::Type;
pub use {calls::*, control::*, memory::*, openmp::*, values::*};

type Checked = Result<(), String>;

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

fn expect(what: &str, found: Type, wanted: Type) -> Checked {
    match found == wanted {
        true => Ok(()),
        false => Err(format!("{what} has type `{found}`, but `{wanted}` is needed")),
    }
}
