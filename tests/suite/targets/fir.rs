//! Signatures as FIR, as flang would print them for `BIND(C)` procedures with `VALUE` arguments.

use std::collections::HashMap;

use firabi_abi::{FloatKind, Signature, Target, Type};
use firabi_signatures::{Palette, prototype_of};

use super::image::{Image, Place};

const BIND_C: &str = "fir.proc_attrs = #fir.proc_attrs<bind_c>";
const BYTES: &str = "!fir.ref<!fir.array<8192xi8>>";
const VOLATILE: &str = "!fir.ref<i8, volatile>";

/// Both ends read what they send from `sent`, and write what they receive to `received`.
pub const BUFFERS: &str = "fir.global @sent : !fir.array<8192xi8>\n\
    fir.global @received : !fir.array<8192xi8>\nfir.global @junk : i64\n";

/// Everything that the target can pass and FIR can name.
pub fn palette(target: &Target) -> Palette {
    let mut palette = Palette::everything(target);
    let pair = FloatKind::DoubleDouble;
    palette.scalars.retain(|ty| ![Type::Float(pair), Type::Complex(pair)].contains(ty));
    palette
}

/// Names types in FIR, and collects the aliases that those names need.
#[derive(Default)]
pub struct FirTypes {
    records: HashMap<Type, String>,
    pub definitions: String,
}

/// The types of one signature.
struct Spelled {
    arguments: Vec<String>,
    result: Option<String>,
    function: String,
    /// How many arguments come before a `...`.
    named: Option<usize>,
}

impl FirTypes {
    fn name(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => "!fir.logical<1>".into(),
            Type::Int { bits, signed: false } => format!("ui{bits}"),
            Type::Pointer { .. } => "!fir.llvm_ptr<i8>".into(),
            Type::Array { element, len } => format!("!fir.array<{len}x{}>", self.name(element)),
            Type::Vector { element, len } => format!("vector<{len}x{}>", self.name(element)),
            Type::Record(_) if self.records.contains_key(ty) => self.records[ty].clone(),
            Type::Record(record) => {
                let fields = record.fields().iter().enumerate();
                let fields: Vec<_> =
                    fields.map(|(k, ty)| format!("m{k}:{}", self.name(ty))).collect();
                let fields = match (fields.join(","), record.is_packed()) {
                    (fields, _) if fields.is_empty() => fields,
                    (fields, true) => format!("<{{{fields}}}>"),
                    (fields, false) => format!("{{{fields}}}"),
                };
                let name = format!("t{}", self.records.len());
                self.definitions += &format!("!{name} = !fir.type<{name}{fields}>\n");
                self.records.insert(ty.clone(), format!("!{name}"));
                format!("!{name}")
            }
            _ => ty.to_string(),
        }
    }

    fn spell(&mut self, signature: &Signature) -> Spelled {
        let arguments: Vec<_> = signature.arguments.iter().map(|ty| self.name(ty)).collect();
        let result = signature.result.as_ref().map(|ty| self.name(ty));
        let function =
            format!("({}) -> ({})", arguments.join(", "), result.as_deref().unwrap_or(""));
        Spelled {
            arguments,
            result,
            function,
            named: signature.variadic.then(|| signature.named()),
        }
    }
}

impl Spelled {
    fn attributes(&self) -> String {
        format!("attributes {{{BIND_C}{}}}", self.named.map_or("", |_| ", func.varargs = true"))
    }

    fn declaration(&self, name: &str) -> String {
        let named = self.arguments[..self.named.unwrap_or(self.arguments.len())].join(", ");
        let result = self.result.as_deref().unwrap_or("");
        format!("func.func private @{name}({named}) -> ({result}) {}\n", self.attributes())
    }

    fn parameters(&self) -> Vec<String> {
        (0..self.arguments.len()).map(|k| format!("%a{k}")).collect()
    }

    fn definition(&self, name: &str, body: Body, returned: Option<String>) -> String {
        let parameters = self.parameters().into_iter().zip(&self.arguments);
        let parameters: Vec<_> = parameters.map(|(name, ty)| format!("{name}: {ty}")).collect();
        let (parameters, ty) = (parameters.join(", "), self.result.as_deref().unwrap_or(""));
        let returned = returned.map_or(String::new(), |value| format!("{value} : {ty}"));
        format!(
            "func.func @{name}({parameters}) -> ({ty}) {} {{\n{}return {returned}\n}}\n",
            self.attributes(),
            body.0
        )
    }
}

#[derive(Default)]
struct Body(String);

impl Body {
    fn run(&mut self, operation: &str) {
        self.0 += &format!("{operation}\n");
    }

    fn value(&mut self, operation: &str) -> String {
        let name = format!("%v{}", self.0.len());
        self.run(&format!("{name} = {operation}"));
        name
    }

    fn call(&mut self, callee: &str, operands: &[String], types: &Spelled) -> Option<String> {
        let (operands, ty) = (operands.join(", "), &types.function);
        let named = types.named.filter(|_| callee.starts_with('%'));
        let named = named.map_or(String::new(), |it| format!("{{firabi.named_arguments = {it}}} "));
        let call = format!("fir.call {callee}({operands}) proc_attrs<bind_c> {named}: {ty}");
        if types.result.is_some() {
            return Some(self.value(&call));
        }
        self.run(&call);
        None
    }

    fn address(&mut self, buffer: &str, offset: u64, ty: &str) -> String {
        let base = self.value(&format!("fir.address_of(@{buffer}) : {BYTES}"));
        let offset = self.value(&format!("arith.constant {offset} : index"));
        let byte = self.value(&format!(
            "fir.coordinate_of {base}, {offset} : ({BYTES}, index) -> !fir.ref<i8>"
        ));
        let typed = self.value(&format!("fir.convert {byte} : (!fir.ref<i8>) -> !fir.ref<{ty}>"));
        format!("{typed} : !fir.ref<{ty}>")
    }

    fn load(&mut self, offset: u64, ty: &str) -> String {
        let address = self.address("sent", offset, ty);
        self.value(&format!("fir.load {address}"))
    }

    fn send(&mut self, place: Place, ty: &str) -> String {
        let Some(widened) = place.widened.filter(|_| !ty.contains("logical")) else {
            return self.load(place.offset, ty);
        };
        // Leaves junk above the value in its register, unless the convention has it extended.
        let wide = self.load(widened, "i64");
        let junk = 0x5a5a_5a5a_5a5a_5a5a_i64 << (8 * place.size);
        let junk = self.value(&format!("arith.constant {junk} : i64"));
        let spoilt = self.value(&format!("arith.xori {wide}, {junk} : i64"));
        let kept = self.value("fir.address_of(@junk) : !fir.ref<i64>");
        self.run(&format!("fir.store {spoilt} to {kept} : !fir.ref<i64>"));
        self.value(&format!("fir.convert {spoilt} : (i64) -> {ty}"))
    }

    /// A constant address. Unlike a global's address, it needs no register that a convention uses.
    fn fixed_address(&mut self, ty: &str) -> String {
        let number = self.value("arith.constant 1024 : i64");
        self.value(&format!("fir.convert {number} : (i64) -> !fir.ref<{ty}>"))
    }

    fn reveal(&mut self, value: &str, ty: &str, offsets: &[u64]) {
        let copy = self.value(&format!("fir.alloca {ty}"));
        self.run(&format!("fir.store {value} to {copy} : !fir.ref<{ty}>"));
        let bytes = self.value(&format!("fir.convert {copy} : (!fir.ref<{ty}>) -> {BYTES}"));
        let sink = self.fixed_address("i8");
        let sink = self.value(&format!("fir.volatile_cast {sink} : (!fir.ref<i8>) -> {VOLATILE}"));
        for offset in offsets {
            let offset = self.value(&format!("arith.constant {offset} : index"));
            let address = self.value(&format!(
                "fir.coordinate_of {bytes}, {offset} : ({BYTES}, index) -> !fir.ref<i8>"
            ));
            let byte = self.value(&format!("fir.load {address} : !fir.ref<i8>"));
            self.run(&format!("fir.store {byte} to {sink} : {VOLATILE}"));
        }
    }

    fn receive(&mut self, place: Place, ty: &str, value: &str) {
        let address = self.address("received", place.offset, ty);
        self.run(&format!("fir.store {value} to {address}"));
        if let Some(widened) = place.widened {
            let wide = self.value(&format!("fir.convert {value} : ({ty}) -> i64"));
            let address = self.address("received", widened, "i64");
            self.run(&format!("fir.store {wide} to {address}"));
        }
    }
}

/// Defines `ours_N` for C to call, a function that gives its address, and two that call C.
pub fn both_ends(types: &mut FirTypes, n: usize, signature: &Signature, image: &Image) -> String {
    let (prototype, types) = (types.spell(&prototype_of(signature)), types.spell(signature));
    let arguments = || image.arguments.iter().copied().zip(&types.arguments);
    let result = image.result.zip(types.result.as_deref());

    let mut body = Body::default();
    arguments()
        .zip(prototype.parameters())
        .for_each(|((at, ty), value)| body.receive(at, ty, &value));
    let returned = result.map(|(place, ty)| body.send(place, ty));
    let ours = prototype.definition(&format!("ours_{n}"), body, returned);

    let [direct, indirect] = [&format!("@theirs_{n}"), "%callee"].map(|callee| {
        let mut body = Body::default();
        let operands: Vec<_> = arguments().map(|(place, ty)| body.send(place, ty)).collect();
        if let Some((value, (place, ty))) = body.call(callee, &operands, &types).zip(result) {
            body.receive(place, ty, &value);
        }
        body.0
    });
    let (theirs, ty) = (types.declaration(&format!("theirs_{n}")), &types.function);
    format!(
        "{theirs}{ours}func.func @address_of_ours_{n}() -> ({ty}) {{\n\
         %0 = fir.address_of(@ours_{n}) : {ty}\nreturn %0 : {ty}\n}}\n\
         func.func @call_theirs_{n}() {{\n{direct}return\n}}\n\
         func.func @call_through_{n}(%callee: {ty}) {{\n{indirect}return\n}}\n"
    )
}

/// Defines functions whose machine code shows where the values are. `callee_N` stores the chosen
/// bytes of its arguments and `caller_N` those of a result, in order and as the only volatile
/// stores. `giver_N` only returns a value. `link` is the position of a host link.
pub fn probes(
    types: &mut FirTypes,
    (n, signature): (usize, &Signature),
    link: Option<usize>,
    bytes_of: impl Fn(&Type) -> Vec<u64>,
) -> String {
    let mut spelled = types.spell(signature);
    let mut body = Body::default();
    for ((ty, name), value) in
        signature.arguments.iter().zip(&spelled.arguments).zip(spelled.parameters())
    {
        body.reveal(&value, name, &bytes_of(ty));
    }
    if let Some(at) = link {
        spelled.arguments[at] += " {fir.host_assoc}";
    }
    let returned = spelled.result.as_ref().map(|ty| body.value(&format!("fir.undefined {ty}")));
    let callee = spelled.definition(&format!("callee_{n}"), body, returned);

    let (Some(result), Some(ty)) = (&signature.result, &spelled.result) else { return callee };
    let bare = types.spell(&Signature::new([], Some(result.clone())));
    let mut body = Body::default();
    let value = body.call(&format!("@theirs_{n}"), &[], &bare).unwrap();
    body.reveal(&value, ty, &bytes_of(result));
    let caller = format!("func.func @caller_{n}() {{\n{}return\n}}\n", body.0);
    let mut body = Body::default();
    let address = body.fixed_address(ty);
    let value = body.value(&format!("fir.load {address} : !fir.ref<{ty}>"));
    let giver = bare.definition(&format!("giver_{n}"), body, Some(value));
    callee + &bare.declaration(&format!("theirs_{n}")) + &caller + &giver
}

pub fn declaration(types: &mut FirTypes, name: &str, signature: &Signature) -> String {
    types.spell(signature).declaration(name)
}

/// Defines `forward_N`, which passes its arguments to `theirs_N` and then to the function that the
/// global `pointer` holds.
pub fn forwarder(types: &mut FirTypes, n: usize, signature: &Signature) -> String {
    let fixed = types.spell(&Signature::new(signature.arguments.clone(), signature.result.clone()));
    let types = types.spell(signature);
    let mut body = Body::default();
    body.call(&format!("@theirs_{n}"), &types.parameters(), &types);
    let global = body.value("fir.address_of(@pointer) : !fir.ref<!fir.llvm_ptr<i8>>");
    let address = body.value(&format!("fir.load {global} : !fir.ref<!fir.llvm_ptr<i8>>"));
    let callee =
        body.value(&format!("fir.convert {address} : (!fir.llvm_ptr<i8>) -> ({})", types.function));
    let returned = body.call(&callee, &types.parameters(), &types);
    types.declaration(&format!("theirs_{n}"))
        + &fixed.definition(&format!("forward_{n}"), body, returned)
}
