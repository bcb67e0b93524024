//! The C ends of the calls, with the program that runs them all.

use firabi_signatures::{BitField, CTypes};

use super::image::{Case, Image, Place};

const C_PRELUDE: &str = "#include <stdarg.h>\n#include \"freestanding.h\"\n\
    _Alignas(64) unsigned char sent[8192], received[8192], junk[8];\n\
    struct test_case { unsigned size; const char *bytes, *data_bits; void (*call[4])(void); };\n\
    struct bit_field { const void *record; unsigned size, offset, width; };\n";

pub fn c_half(types: &mut CTypes, cases: &[Case]) -> String {
    let (mut functions, mut table) = (String::new(), String::new());
    for (n, case) in cases.iter().enumerate() {
        functions += &c_ends(types, n, case);
        let calls = format!("direct_{n}, indirect_{n}, call_theirs_{n}, give_{n}");
        let Image { bytes, data_bits, .. } = &case.image;
        let (size, bytes, data_bits) = (bytes.len(), escape(bytes), escape(data_bits));
        table += &format!("{{{size}, \"{bytes}\", \"{data_bits}\", {{{calls}}}}},\n");
    }
    let (mut records, mut fields) = (String::new(), String::new());
    for (n, BitField { name, member, offset, width, .. }) in types.bit_fields().iter().enumerate() {
        records += &format!("static const {name} bits_{n} = {{.m{member} = -1}};\n");
        fields += &format!("{{&bits_{n}, sizeof bits_{n}, {offset}, {width}}},\n");
    }
    let (definitions, harness) = (types.definitions(), include_str!("harness.c"));
    format!(
        "{C_PRELUDE}{definitions}{functions}const struct test_case cases[] = {{\n{table}}};\n\
         {records}const struct bit_field bit_fields[] = {{\n{fields}{{0}}}};\n{harness}"
    )
}

/// Defines `theirs_N` and `call_ours_N`, the counterparts of [`super::fir::both_ends`].
fn c_ends(types: &mut CTypes, n: usize, Case { signature, image }: &Case) -> String {
    let (mut callee, mut caller, mut operands) = (String::new(), String::new(), Vec::new());
    if signature.variadic {
        callee = format!("va_list rest;\nva_start(rest, a{});\n", signature.named() - 1);
    }
    for (k, (ty, &place)) in signature.arguments.iter().zip(&image.arguments).enumerate() {
        let ty = types.name(ty);
        if k >= signature.named() {
            callee += &format!("{ty} a{k} = va_arg(rest, {ty});\n");
            // Our functions have no way to read it.
            caller += &receive(&send(&ty, place), place);
        }
        callee += &receive(&format!("a{k}"), place);
        // A callee may overwrite its argument, so the caller must pass a copy.
        callee += &format!("*(volatile char *)&a{k} = 0;\n").repeat(usize::from(place.size > 0));
        operands.push(send(&ty, place));
    }
    let call = format!("callee({});\n", operands.join(", "));
    if let (Some(ty), Some(place)) = (&signature.result, image.result) {
        let ty = types.name(ty);
        callee += &format!("return {};\n", send(&ty, place));
        caller += &format!("{ty} result = {call}{}", receive("result", place));
    } else {
        caller += &call;
    }
    let ours = types.prototype(&format!("ours_{n}"), signature);
    let theirs = types.prototype(&format!("theirs_{n}"), signature);
    format!(
        "{ours};\n{theirs} {{\n{callee}}}\ntypedef __typeof__(ours_{n}) *pointer_{n};\n\
         void call_theirs_{n}(void), call_through_{n}(pointer_{n});\n\
         pointer_{n} address_of_ours_{n}(void);\n\
         static void call_ours_{n}(pointer_{n} callee) {{\n{caller}}}\n\
         static void direct_{n}(void) {{ call_ours_{n}(ours_{n}); }}\n\
         static void indirect_{n}(void) {{ call_ours_{n}(address_of_ours_{n}()); }}\n\
         static void give_{n}(void) {{ call_through_{n}(theirs_{n}); }}\n"
    )
}

fn send(ty: &str, place: Place) -> String {
    format!("*({ty} *)(sent + {})", place.offset)
}

fn receive(variable: &str, place: Place) -> String {
    let mut text =
        format!("*(__typeof__({variable}) *)(received + {}) = {variable};\n", place.offset);
    if let Some(widened) = place.widened {
        text += &format!("*(long long *)(received + {widened}) = {variable};\n");
    }
    text
}

fn escape(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:o}")).collect()
}
