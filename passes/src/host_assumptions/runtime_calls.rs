//! flang declares the runtime's `size_t` and `ptrdiff_t` as `i64`, whatever the target.

use firabi_ir::{Builder, Module, Name, OpId, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::Layouts;
use crate::support::for_each_definition;

/// The entry points, after `_FortranA`, whose every `i64` is such a size in the headers of
/// `flang/Runtime`.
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

/// Those with a true 64-bit integer first, and a size as their fourth argument.
const FOURTH_IS_SIZE: [&str; 2] = ["ioCheckUnitNumberInRange64", "ioInquireCharacter"];

/// Those that read a table which flang has laid out with 64-bit sizes.
const READ_TABLES: [&str; 4] =
    ["ioInputNamelist", "ioOutputNamelist", "ioInputDerivedType", "ioOutputDerivedType"];

fn entry_point(name: Name) -> Option<&'static str> {
    name.as_str().strip_prefix("_FortranA")
}

pub fn narrow_sizes(module: &mut Module, layouts: &Layouts) -> Result<()> {
    let narrow = |ty| if ty == Type::I64 { layouts.size_type() } else { ty };
    let mut narrowed = FxHashMap::default();
    for function in module.functions_mut().filter(|function| function.is_declaration()) {
        let Some(name) = entry_point(function.name) else { continue };
        let (mut inputs, mut results) = (function.inputs().to_vec(), function.results().to_vec());
        if ONLY_SIZES.split(' ').any(|listed| listed == name) {
            inputs.iter_mut().chain(&mut results).for_each(|ty| *ty = narrow(*ty));
        } else if let Some(ty) = inputs.get_mut(3).filter(|_| FOURTH_IS_SIZE.contains(&name)) {
            *ty = narrow(*ty);
        } else {
            continue;
        }
        function.set_type(inputs, results);
        narrowed.insert(function.name, function.ty());
    }
    for_each_definition(module, |function| {
        function.body.rewrite(|b, id| {
            let op = &b.body[id];
            let Some(callee) = op.callee().filter(|_| op.kind == OpKind::Call) else {
                return Ok(Rewrite::Keep);
            };
            if entry_point(callee).is_some_and(|name| READ_TABLES.contains(&name)) {
                return Err(b.location.error(format!(
                    "input and output of a namelist or of a whole derived type are not supported \
                     on {}: flang describes them to its runtime with 64-bit sizes",
                    layouts.target()
                )));
            }
            Ok(narrowed.get(&callee).map_or(Rewrite::Keep, |&ty| convert_call(b, id, ty)))
        })
    })
}

fn convert_call(b: &mut Builder, id: OpId, callee: Type) -> Rewrite {
    let (inputs, results) = callee.signature().unwrap_or_default();
    let (old_arguments, old_results) =
        (b.body[id].call_arguments().to_vec(), b.body[id].results.clone());
    let arguments: Vec<_> =
        old_arguments.iter().zip(inputs).map(|(&value, &ty)| b.convert(value, ty)).collect();
    b.body[id].set_call_arguments(&arguments);
    b.body.set_results(id, results);
    b.place(id);
    for (old, new) in old_results.into_iter().zip(b.body[id].results.clone()) {
        let widened = b.convert(new, b.ty(old));
        b.body.replace_value(old, widened);
    }
    Rewrite::Done
}
