//! Both ends of a call as LLVM IR, written straight from a plan of `firabi-abi`.
//!
//! FIR has no unions or bit-fields, so this stands in for a C front end that uses the crate. It
//! follows the crate's documentation, and knows no target's rules.

use firabi_abi::{Argument, Convention, Piece, Return, Signature, Target, Type, plan};
use firabi_signatures::{Lowered, Slot};

use super::image::{Image, Place};

pub const BUFFERS: &str = "@sent = external global i8, align 64\n\
    @received = external global i8, align 64\n";

#[derive(Default)]
struct Body(String);

fn address(buffer: &str, offset: u64) -> String {
    format!("getelementptr (i8, ptr @{buffer}, i32 {offset})")
}

impl Body {
    fn run(&mut self, instruction: &str) {
        self.0 += &format!("{instruction}\n");
    }

    fn value(&mut self, instruction: &str) -> String {
        let name = format!("%v{}", self.0.len());
        self.run(&format!("{name} = {instruction}"));
        name
    }

    fn copy(&mut self, to: &str, from: &str, size: u64) {
        self.run(&format!(
            "call void @llvm.memcpy.p0.p0.i32(ptr {to}, ptr {from}, i32 {size}, i1 false)"
        ));
    }

    fn slot(&mut self, size: u64, align: u64) -> String {
        self.value(&format!("alloca [{size} x i8], align {align}"))
    }

    fn send_scalar(&mut self, slot: &Slot, place: Place) -> String {
        self.value(&format!("load {}, ptr {}", slot.ty, address("sent", place.offset)))
    }

    fn receive_scalar(&mut self, slot: &Slot, value: &str, ty: &Type, place: Place) {
        let narrow = format!("{} {value}", slot.ty);
        let stored = match ty {
            Type::Bool => format!("i8 {}", self.value(&format!("zext {narrow} to i8"))),
            _ => narrow.clone(),
        };
        self.run(&format!("store {stored}, ptr {}", address("received", place.offset)));
        if let Some(widened) = place.widened {
            let extend = if matches!(ty, Type::Int { signed: true, .. }) { "sext" } else { "zext" };
            let wide = self.value(&format!("{extend} {narrow} to i64"));
            self.run(&format!("store i64 {wide}, ptr {}", address("received", widened)));
        }
    }

    fn send_piece(&mut self, piece: &Piece, place: Place) -> String {
        let Some(offset) = piece.offset else { return "undef".into() };
        let temporary = self.value(&format!("alloca {}", piece.ty));
        self.copy(&temporary, &address("sent", place.offset + offset), piece.size);
        self.value(&format!("load {}, ptr {temporary}", piece.ty))
    }

    fn receive_piece(&mut self, piece: &Piece, value: &str, place: Place) {
        let Some(offset) = piece.offset else { return };
        let temporary = self.value(&format!("alloca {}", piece.ty));
        self.run(&format!("store {} {value}, ptr {temporary}", piece.ty));
        self.copy(&address("received", place.offset + offset), &temporary, piece.size);
    }

    fn send(&mut self, way: &Argument, slots: &[Slot], place: Place) -> Vec<String> {
        match way {
            Argument::Ignored => Vec::new(),
            Argument::Direct { .. } => vec![self.send_scalar(&slots[0], place)],
            Argument::Pieces { pieces } => {
                pieces.iter().map(|it| self.send_piece(it, place)).collect()
            }
            Argument::StackCopy { .. } => vec![address("sent", place.offset)],
            Argument::CallerCopy { align } => {
                let copy = self.slot(place.size, *align);
                self.copy(&copy, &address("sent", place.offset), place.size);
                vec![copy]
            }
            Argument::Constant { .. } => unreachable!("no program is run on a GPU"),
        }
    }
}

struct Case<'a> {
    signature: &'a Signature,
    image: &'a Image,
    plan: firabi_abi::Plan,
    lowered: Lowered,
}

impl Case<'_> {
    fn callee(&self, name: &str) -> String {
        let Self { signature, image, plan, lowered } = self;
        let mut body = Body::default();
        let mut parameters: Vec<_> =
            lowered.result_pointer.iter().map(|it| it.as_parameter() + " %result").collect();
        for (k, (way, slots)) in plan.arguments.iter().zip(&lowered.arguments).enumerate() {
            let (place, value) = (image.arguments[k], |part| format!("%a{k}.{part}"));
            parameters.extend(
                slots
                    .iter()
                    .enumerate()
                    .map(|(part, it)| format!("{} {}", it.as_parameter(), value(part))),
            );
            match way {
                Argument::Ignored => {}
                Argument::Direct { .. } => {
                    body.receive_scalar(&slots[0], &value(0), &signature.arguments[k], place)
                }
                Argument::Pieces { pieces } => {
                    (pieces.iter().enumerate())
                        .for_each(|(part, it)| body.receive_piece(it, &value(part), place));
                }
                _ => body.copy(&address("received", place.offset), &value(0), place.size),
            }
        }
        parameters.extend(signature.variadic.then(|| "...".into()));
        let returned = image.result.map_or(String::new(), |place| self.give(&mut body, place));
        let (result, parameters) = (&lowered.result, parameters.join(", "));
        format!(
            "define {} @{name}({parameters}) {{\n{}ret {} {returned}\n}}\n",
            result.as_return(),
            body.0,
            result.ty
        )
    }

    /// The value to return.
    fn give(&self, body: &mut Body, place: Place) -> String {
        let result = &self.lowered.result;
        match &self.plan.result {
            Return::Ignored => String::new(),
            Return::Direct { .. } => body.send_scalar(result, place),
            Return::Pieces { pieces } if pieces.len() == 1 => body.send_piece(&pieces[0], place),
            Return::Pieces { pieces } => {
                pieces.iter().enumerate().fold("undef".into(), |all, (at, piece)| {
                    let part = body.send_piece(piece, place);
                    body.value(&format!(
                        "insertvalue {} {all}, {} {part}, {at}",
                        result.ty, piece.ty
                    ))
                })
            }
            Return::Pointer { .. } => {
                body.copy("%result", &address("sent", place.offset), place.size);
                String::new()
            }
        }
    }

    fn caller(&self, callee: &str) -> String {
        let Self { signature, image, plan, lowered } = self;
        let mut body = Body::default();
        let buffer = match (&plan.result, image.result) {
            (Return::Pointer { align, .. }, Some(place)) => body.slot(place.size, *align),
            _ => String::new(),
        };
        let mut operands: Vec<_> = lowered
            .result_pointer
            .iter()
            .map(|it| format!("{} {buffer}", it.as_parameter()))
            .collect();
        for ((way, slots), &place) in
            plan.arguments.iter().zip(&lowered.arguments).zip(&image.arguments)
        {
            let values = body.send(way, slots, place);
            operands.extend(
                slots
                    .iter()
                    .zip(values)
                    .map(|(it, value)| format!("{} {value}", it.as_parameter())),
            );
        }
        let named = if lowered.result.ty == "void" { "" } else { "%returned = " };
        body.run(&format!(
            "{named}call {} {callee}({})",
            lowered.call_prefix(),
            operands.join(", ")
        ));
        let Some((ty, place)) = signature.result.as_ref().zip(image.result) else { return body.0 };
        match &plan.result {
            Return::Ignored => {}
            Return::Direct { .. } => body.receive_scalar(&lowered.result, "%returned", ty, place),
            Return::Pieces { pieces } if pieces.len() == 1 => {
                body.receive_piece(&pieces[0], "%returned", place)
            }
            Return::Pieces { pieces } => {
                for (at, piece) in pieces.iter().enumerate() {
                    let part =
                        body.value(&format!("extractvalue {} %returned, {at}", lowered.result.ty));
                    body.receive_piece(piece, &part, place);
                }
            }
            Return::Pointer { .. } => {
                body.copy(&address("received", place.offset), &buffer, place.size)
            }
        }
        body.0
    }
}

/// Defines the same functions as [`super::fir::both_ends`].
pub fn both_ends(target: &Target, n: usize, signature: &Signature, image: &Image) -> String {
    let case = |signature| {
        let plan = plan(target, Convention::C, signature).unwrap();
        Case { signature, image, lowered: Lowered::new(target, signature, &plan), plan }
    };
    let (call, prototype) = (case(signature), firabi_signatures::prototype_of(signature));
    let prototype = case(&prototype);
    let (direct, indirect) = (call.caller(&format!("@theirs_{n}")), call.caller("%callee"));
    format!(
        "declare {}\n{}define ptr @address_of_ours_{n}() {{ ret ptr @ours_{n} }}\n\
         define void @call_theirs_{n}() {{\n{direct}ret void\n}}\n\
         define void @call_through_{n}(ptr %callee) {{\n{indirect}ret void\n}}\n",
        prototype.lowered.declaration(&format!("theirs_{n}")),
        prototype.callee(&format!("ours_{n}")),
    )
}
