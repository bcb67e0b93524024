//! Reads C with libclang, for `firabi check`, `firabi explain` and `firabi bind`.

pub(super) mod declarations;
pub(super) mod files;
mod reader;
pub(super) mod travel;
pub(super) mod types;

pub(super) use reader::{CReader, flag_text};
