//! What is known about families of the runtime's functions, from its headers and its source.

use firabi_ir::{FloatKind, Function, Name};

use crate::flang::names;

/// Starts flang's CUDA runtime.
pub const CUDA_START: &str = "_FortranACUFInit";

fn short_name(symbol: Name) -> Option<&'static str> {
    names::runtime_entry(symbol.as_str())
}

/// Whether this is one of the tables that flang's expansions of `ieee_arithmetic` read.
pub fn is_ieee_table(symbol: Name) -> bool {
    short_name(symbol).is_some_and(|name| name.starts_with("Ieee"))
}

/// The function that raises a complex number to a power of 32 or of 64 bits, and the precision that it works in.
pub fn complex_power(kind: FloatKind, is_wide: bool) -> (String, FloatKind) {
    let (letters, kind) = match kind {
        FloatKind::F32 => ("c", kind),
        FloatKind::F64 => ("z", kind),
        _ => ("cq", FloatKind::F128),
    };
    (names::runtime_symbol(&format!("{letters}pow{}", if is_wide { 'k' } else { 'i' })), kind)
}

pub fn never_returns(symbol: Name) -> bool {
    let stopping = ["StopStatement", "StopStatementText", "ReportFatalUserError", "Exit", "Abort"];
    short_name(symbol).is_some_and(|name| stopping.contains(&name))
}

/// Whether a function reads what its arguments point to and nothing else, and cannot fail.
pub fn only_reads(function: &Function) -> bool {
    let reading = [
        "CharacterCompareScalar",
        "Index",
        "Scan",
        "Verify",
        "LenTrim",
        "IsAssumedSize",
        "IsContiguous",
    ];
    // The forms for scalar strings end in their kind, and those for arrays return nothing.
    let stem = short_name(function.name).map(|name| name.trim_end_matches(['1', '2', '4']));
    stem.is_some_and(|stem| reading.contains(&stem)) && !function.results().is_empty()
}

/// Whether it may call a finaliser or a defined assignment of the type of its first argument.
pub fn may_call_bindings(symbol: Name) -> bool {
    let parts = ["Destroy", "Finalize", "Deallocate", "Assign", "MoveAlloc", "AllocateSource"];
    parts.iter().any(|part| symbol.as_str().contains(part))
}

/// Whether it is given procedures to call, in a table or as an argument.
pub fn takes_procedures(symbol: Name) -> bool {
    ["putDerivedType", "putNamelist", "Reduce"].iter().any(|part| symbol.as_str().contains(part))
}

/// Whether it reads a table that flang has laid out with 64-bit sizes.
pub fn reads_io_tables(symbol: Name) -> bool {
    let readers =
        ["ioInputNamelist", "ioOutputNamelist", "ioInputDerivedType", "ioOutputDerivedType"];
    short_name(symbol).is_some_and(|name| readers.contains(&name))
}

/// Whether an `i64` that flang declares stands for a `size_t` or a `ptrdiff_t` in the headers of
/// `flang/Runtime`. `position` is that of an argument, or `None` for the result.
pub fn is_size(symbol: Name, position: Option<usize>) -> bool {
    match short_name(symbol) {
        // These take a true 64-bit integer first.
        Some("ioCheckUnitNumberInRange64" | "ioInquireCharacter") => position == Some(3),
        name => ONLY_SIZES.split(' ').any(|listed| Some(listed) == name),
    }
}

/// The functions whose every `i64` is a size.
const ONLY_SIZES: &str = "\
    AllocatableCheckLengthParameter AllocatableInitCharacter AllocatableInitCharacterForAllocate \
    AllocatableSetBounds AllocatableSetCoBounds AllocatableSetDerivedLength \
    PointerCheckLengthParameter PointerNullifyCharacter PointerSetBounds PointerSetCoBounds \
    PointerSetDerivedLength \
    CharacterAppend1 CharacterCompareScalar1 CharacterCompareScalar2 CharacterCompareScalar4 \
    CharacterConcatenateScalar1 CharacterPad1 Index1 Index2 Index4 LenTrim1 LenTrim2 LenTrim4 \
    Scan1 Scan2 Scan4 Verify1 Verify2 Verify4 SelectedCharKind \
    DateAndTime Free GetModesTypeSize GetStatusTypeSize Malloc PauseStatementText PutEnv \
    StopStatementText Unlink \
    ioBeginExternalFormattedInput ioBeginExternalFormattedOutput ioBeginInquireFile \
    ioBeginInternalArrayFormattedInput ioBeginInternalArrayFormattedOutput \
    ioBeginInternalArrayListInput ioBeginInternalArrayListOutput ioBeginInternalFormattedInput \
    ioBeginInternalFormattedOutput ioBeginInternalListInput ioBeginInternalListOutput \
    ioCheckUnitNumberInRange128 ioGetIoLength ioGetIoMsg ioGetSize ioInputAscii ioInputCharacter \
    ioOutputAscii ioOutputCharacter ioSetAccess ioSetAction ioSetAdvance ioSetAsynchronous \
    ioSetBlank ioSetCarriagecontrol ioSetConvert ioSetDecimal ioSetDelim ioSetEncoding ioSetFile \
    ioSetForm ioSetPad ioSetPosition ioSetRecl ioSetRound ioSetSign ioSetStatus";
