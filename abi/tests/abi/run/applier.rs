//! Applies plans in LLVM IR, following their documentation to the letter.
//!
//! Both ends read what they send from `@sent`, and write what they receive to `@received`.

use firabi_abi::{Argument, Piece, Plan, Return};

use super::image::{Image, Place};
use crate::llvm::{Lowered, Slot};

pub const PRELUDE: &str = "@sent = external global i8\n@received = external global i8\n\
    declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)\n";

/// The body of a function.
#[derive(Default)]
struct Body {
    text: String,
}

impl Body {
    fn run(&mut self, instruction: &str) {
        self.text += &format!("  {instruction}\n");
    }

    fn value(&mut self, instruction: &str) -> String {
        let name = format!("%v{}", self.text.len());
        self.run(&format!("{name} = {instruction}"));
        name
    }

    fn copy(&mut self, to: &str, from: &str, size: u64) {
        self.run(&format!(
            "call void @llvm.memcpy.p0.p0.i32(ptr {to}, ptr {from}, i32 {size}, i1 false)"
        ));
    }

    fn send_piece(&mut self, place: Place, piece: &Piece) -> String {
        let Some(offset) = piece.offset else { return "undef".into() };
        assert!(offset + piece.size <= place.size, "{piece:?} runs off its value");
        let mut from = address("sent", place.offset + offset);
        if !piece.is_exact() {
            let temporary = self.value(&format!("alloca {}", piece.ty));
            self.copy(&temporary, &from, piece.size);
            from = temporary;
        }
        self.value(&format!("load {}, ptr {from}, align 1", piece.ty))
    }

    fn receive_piece(&mut self, place: Place, piece: &Piece, value: &str) {
        let Some(offset) = piece.offset else { return };
        let to = address("received", place.offset + offset);
        if piece.is_exact() {
            return self.run(&format!("store {} {value}, ptr {to}, align 1", piece.ty));
        }
        let temporary = self.value(&format!("alloca {}", piece.ty));
        self.run(&format!("store {} {value}, ptr {temporary}", piece.ty));
        self.copy(&to, &temporary, piece.size);
    }

    fn send_direct(&mut self, place: Place, slot: &Slot) -> String {
        let from = address("sent", place.offset);
        let Some(widened) = place.widened else {
            return self.value(&format!("load {}, ptr {from}", slot.ty));
        };
        // Leaves junk above the value unless an attribute has LLVM extend it.
        let wide = self.value(&format!("load i64, ptr {}", address("sent", widened)));
        let junk = 0x5a5a_5a5a_5a5a_5a5a_i64 << (8 * place.size);
        let spoilt = self.value(&format!("xor i64 {wide}, {junk}"));
        let slot_for_junk = self.value("alloca i64");
        self.run(&format!("store volatile i64 {spoilt}, ptr {slot_for_junk}"));
        self.value(&format!("trunc i64 {spoilt} to {}", slot.ty))
    }

    fn receive_direct(&mut self, place: Place, slot: &Slot, value: &str) {
        let (ty, to) = (&slot.ty, address("received", place.offset));
        if ty == "i1" {
            let byte = self.value(&format!("zext i1 {value} to i8"));
            self.run(&format!("store i8 {byte}, ptr {to}"));
        } else {
            self.run(&format!("store {ty} {value}, ptr {to}"));
        }
        if let Some(widened) = place.widened {
            let extend = if place.is_signed { "sext" } else { "zext" };
            let wide = self.value(&format!("{extend} {ty} {value} to i64"));
            self.run(&format!("store i64 {wide}, ptr {}", address("received", widened)));
        }
    }
}

fn address(buffer: &str, offset: u64) -> String {
    format!("getelementptr (i8, ptr @{buffer}, i32 {offset})")
}

/// Defines `ours_N`, which C calls, and `call_theirs_N`, which calls C's `theirs_N`.
pub fn both_ends(index: usize, plan: &Plan, lowered: &Lowered, image: &Image) -> String {
    let declaration = lowered.header(&format!("theirs_{index}"));
    let (callee, caller) =
        (callee(index, plan, lowered, image), caller(index, plan, lowered, image));
    format!("declare {declaration}\n{callee}{caller}")
}

fn callee(index: usize, plan: &Plan, lowered: &Lowered, image: &Image) -> String {
    let mut body = Body::default();
    let mut parameter = usize::from(lowered.result_pointer.is_some());
    for ((argument, slots), &place) in
        plan.arguments.iter().zip(&lowered.arguments).zip(&image.arguments)
    {
        let value = |nth: usize| format!("%{}", parameter + nth);
        match argument {
            Argument::Ignored => {}
            Argument::Direct { .. } => body.receive_direct(place, &slots[0], &value(0)),
            Argument::Pieces { pieces } => {
                for (nth, piece) in pieces.iter().enumerate() {
                    body.receive_piece(place, piece, &value(nth));
                }
            }
            _ => body.copy(&address("received", place.offset), &value(0), place.size),
        }
        parameter += slots.len();
    }

    let ty = &lowered.result.ty;
    let result = match (&plan.result, image.result) {
        (Return::Direct { .. }, Some(place)) => body.send_direct(place, &lowered.result),
        (Return::Pieces { pieces }, Some(place)) if pieces.len() == 1 => {
            body.send_piece(place, &pieces[0])
        }
        (Return::Pieces { pieces }, Some(place)) => {
            pieces.iter().enumerate().fold("undef".into(), |partial: String, (nth, piece)| {
                let value = body.send_piece(place, piece);
                body.value(&format!("insertvalue {ty} {partial}, {} {value}, {nth}", piece.ty))
            })
        }
        (Return::Pointer { .. }, Some(place)) => {
            body.copy("%0", &address("sent", place.offset), place.size);
            String::new()
        }
        _ => String::new(),
    };
    let header = lowered.header(&format!("ours_{index}"));
    format!("define {header} {{\n{}  ret {ty} {result}\n}}\n", body.text)
}

fn caller(index: usize, plan: &Plan, lowered: &Lowered, image: &Image) -> String {
    let mut body = Body::default();
    let mut values = Vec::new();
    if let (Return::Pointer { .. }, Some(place)) = (&plan.result, image.result) {
        values.push(address("received", place.offset));
    }
    for ((argument, slots), &place) in
        plan.arguments.iter().zip(&lowered.arguments).zip(&image.arguments)
    {
        match argument {
            Argument::Ignored => {}
            Argument::Direct { .. } => values.push(body.send_direct(place, &slots[0])),
            Argument::Pieces { pieces } => {
                values.extend(pieces.iter().map(|piece| body.send_piece(place, piece)));
            }
            Argument::StackCopy { .. } => values.push(address("sent", place.offset)),
            Argument::CallerCopy { align } | Argument::Constant { align, .. } => {
                let copy = body.value(&format!("alloca [{} x i8], align {align}", place.size));
                body.copy(&copy, &address("sent", place.offset), place.size);
                values.push(copy);
            }
        }
    }

    let operands = lowered.parameters().zip(values);
    let operands: Vec<_> =
        operands.map(|(slot, value)| format!("{} {value}", slot.as_parameter())).collect();
    let call =
        format!("call {} @theirs_{index}({})", lowered.result.as_return(), operands.join(", "));
    match (&plan.result, image.result) {
        (Return::Direct { .. }, Some(place)) => {
            let result = body.value(&call);
            body.receive_direct(place, &lowered.result, &result);
        }
        (Return::Pieces { pieces }, Some(place)) => {
            let result = body.value(&call);
            for (nth, piece) in pieces.iter().enumerate() {
                let value = match pieces.len() {
                    1 => result.clone(),
                    _ => body.value(&format!("extractvalue {} {result}, {nth}", lowered.result.ty)),
                };
                body.receive_piece(place, piece, &value);
            }
        }
        _ => body.run(&call),
    }
    format!("define void @call_theirs_{index}() {{\n{}  ret void\n}}\n", body.text)
}
