//! Finds the mismatches between a call and its callee's definition.

use firabi_abi::{Arch, Location, Os, Place, Target};

use super::data::Class;
use super::side::{Extent, Pointee, Purpose, Shape, Side, Slot};
use super::{cells, shapes};

/// One message for each difference that can matter on the target.
pub(super) fn differences(call: &Side, definition: &Side, target: &Target) -> Vec<String> {
    let pair = Pair { call, definition, target, name: &definition.name };
    let (mut sent, mut taken) = (&call.parameters[..], &definition.parameters[..]);
    let mut found = Vec::new();
    if let Some(result) = result_given_as_argument(call, definition) {
        found.extend(pair.result_as_argument(result, &taken[0], "expects", "takes"));
        taken = &taken[storage_count(definition)..];
    } else if let Some(result) = result_given_as_argument(definition, call) {
        found.extend(pair.result_as_argument(result, &sent[0], "passes", "returns"));
        sent = &sent[storage_count(call)..];
    } else {
        found.extend(pair.result());
    }
    found.extend(pair.variadic());
    if !cells::all_arrive(sent, taken, target) {
        match pair.count(sent, taken) {
            Some(message) => found.push(message),
            None => pair.parameters(sent, taken, &mut found),
        }
    }
    found
}

/// The result of `returning`, if the `other` side has a leading address in its place.
fn result_given_as_argument<'a>(returning: &'a Side, other: &Side) -> Option<&'a Slot> {
    let (result, first) = (returning.result.as_ref()?, other.parameters.first()?);
    let is_aggregate =
        matches!(&result.shape, Shape::Value(data) if data.offsets().len() > 1 || data.is_record());
    // f2c's subroutines return an `int` that means nothing.
    let counts = result.is_needed || is_aggregate;
    let is_one_longer = other.is_c
        && [returning.parameters.len(), ordinary_count(&returning.parameters)]
            .contains(&(other.parameters.len() - 1));
    let is_storage = match first.purpose {
        Purpose::ResultStorage => {
            returning.parameters.len() < other.parameters.len() || !returning.is_c
        }
        _ => {
            is_aggregate
                && is_one_longer
                && other.result.is_none()
                && matches!(first.shape, Shape::Address(_))
        }
    };
    (counts && is_storage).then_some(result)
}

fn storage_count(side: &Side) -> usize {
    side.parameters.iter().filter(|slot| slot.purpose == Purpose::ResultStorage).count().max(1)
}

fn ordinary_count(slots: &[Slot]) -> usize {
    slots.iter().filter(|slot| slot.purpose != Purpose::Length).count()
}

fn has_reals(slot: &Slot) -> bool {
    let Shape::Value(data) = &slot.shape else { return false };
    let mut leaves = data.offsets().into_iter().filter_map(|offset| data.leaf_at(offset));
    leaves.any(|leaf| matches!(leaf.class, Class::Real(_)))
}

fn first_place(slot: &Slot) -> Option<&Place> {
    match slot.travel.location.as_ref()? {
        Location::Behind(place) => Some(place),
        Location::Parts(parts) => Some(&parts.first()?.place),
    }
}

struct Pair<'a> {
    call: &'a Side,
    definition: &'a Side,
    target: &'a Target,
    name: &'a str,
}

impl Pair<'_> {
    /// WebAssembly traps unless both sides have the same signature.
    fn is_strict(&self) -> bool {
        self.target.arch() == Arch::Wasm32
    }

    fn result(&self) -> Option<String> {
        let name = self.name;
        // A result in memory moves the arguments, and one on the x87 stack must be popped.
        let cannot_be_dropped = |slot: &Slot| {
            self.is_strict()
                || slot.travel.is_in_memory == Some(true)
                || first_place(slot).is_some_and(|place| place.to_string() == "st0")
        };
        match (&self.call.result, &self.definition.result) {
            (None, None) => None,
            (None, Some(given)) => cannot_be_dropped(given).then(|| {
                let (what, how) = (&given.description, cells::describe(given));
                format!("`{name}` is called for no result, but returns {what} {how}")
            }),
            (Some(expected), None) => {
                (expected.is_needed || cannot_be_dropped(expected)).then(|| {
                    format!(
                        "`{name}` is expected to return {}, but returns nothing",
                        expected.description
                    )
                })
            }
            (Some(expected), Some(given)) => {
                let matters =
                    expected.is_needed || cannot_be_dropped(expected) || cannot_be_dropped(given);
                let detail = self.difference(given, expected, true).filter(|_| matters)?;
                let (expected, given) = (&expected.description, &given.description);
                Some(format!(
                    "`{name}` is expected to return {expected}, but returns {given}{detail}"
                ))
            }
        }
    }

    /// A result in memory is the same as a leading address where both use one register. On i386
    /// they never are, since the callee pops the address of a result.
    fn result_as_argument(
        &self,
        result: &Slot,
        address: &Slot,
        caller: &str,
        callee: &str,
    ) -> Option<String> {
        let is_same_place = result.travel.is_in_memory == Some(true)
            && first_place(result) == first_place(address)
            && self.target.arch() != Arch::X86;
        let in_memory = match &result.shape {
            Shape::Value(data) => Shape::Address(Pointee::Elements(data.clone(), Extent::One)),
            other => other.clone(),
        };
        let in_memory = Slot { shape: in_memory, ..result.clone() };
        if is_same_place && shapes::compare(&in_memory, address, self.target).is_ok() {
            return None;
        }
        let returned = format!("{} {}", result.description, cells::describe(result));
        let argument = format!("{} as a first argument", address.description);
        let (ours, theirs) =
            if callee == "returns" { (argument, returned) } else { (returned, argument) };
        Some(format!(
            "the result of `{}` travels differently: the caller {caller} {ours}, but it {callee} {theirs}",
            self.name
        ))
    }

    /// The mismatch when only one side has `...`, or the two have it in different positions.
    fn variadic(&self) -> Option<String> {
        let (call, definition) = (self.call, self.definition);
        let named = [call.named, definition.named].into_iter().flatten().min()?;
        let unnamed = call.parameters.iter().skip(named).filter(|it| it.purpose != Purpose::Length);
        let matters = match (self.target.arch(), self.target.os()) {
            _ if call.named == definition.named => false,
            (Arch::Wasm32, _) => true,
            // All that follow the `...` go on the stack.
            (Arch::AArch64, Os::MacOs) => unnamed.count() > 0,
            // In ELFv2 the callee counts on a parameter save area that other calls may leave out.
            (Arch::PowerPc64 | Arch::PowerPc64Le, _)
                if self.target.abi_name() == Some("elfv2") && call.named.is_none() =>
            {
                true
            }
            // Even the named reals move to integer registers.
            (Arch::Arm, _) | (Arch::AArch64, Os::Windows) => call.parameters.iter().any(has_reals),
            (Arch::AArch64 | Arch::X86 | Arch::S390x, _) => false,
            // There a variadic call is an ordinary call plus a flag or a second copy of the
            // arguments.
            (Arch::X86_64 | Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le, _)
                if definition.named.is_none() =>
            {
                false
            }
            _ => unnamed.into_iter().any(has_reals),
        };
        let list = |side: &Side| match side.named {
            Some(named) => format!("with `...` after {named} of its arguments"),
            None => "without `...`".to_owned(),
        };
        let (name, call, definition) = (self.name, list(call), list(definition));
        matters.then(|| format!("`{name}` is called {call}, but defined {definition}, so the arguments travel differently"))
    }

    /// Lengths come last, and C cannot tell them from other parameters.
    fn count(&self, sent: &[Slot], taken: &[Slot]) -> Option<String> {
        let (passed, wanted) = (ordinary_count(sent), ordinary_count(taken));
        let spare = if self.is_strict() { 0 } else { self.spare_lengths(sent, taken) };
        let offered = if self.definition.is_c && (!self.call.is_bind_c || self.is_strict()) {
            sent.len()
        } else {
            passed
        };
        let accepted =
            if self.call.is_c && !self.definition.is_bind_c { taken.len() } else { wanted };
        let is_too_many = self.definition.named.is_none() && passed > accepted + spare;
        let is_unequal =
            self.is_strict() && self.definition.named.is_none() && sent.len() > taken.len();
        if offered >= wanted && !is_too_many && !is_unequal {
            return None;
        }
        let listed = |slots: &[Slot]| {
            let count = |purpose| slots.iter().filter(|slot| slot.purpose == purpose).count();
            let (shown, plural) =
                (count(Purpose::Argument), if count(Purpose::Argument) == 1 { "" } else { "s" });
            match slots.len() - shown {
                0 => format!("{shown} argument{plural}"),
                hidden => format!("{shown} argument{plural} and {hidden} hidden"),
            }
        };
        Some(format!(
            "`{}` is called with {}, but defined with {}",
            self.name,
            listed(sent),
            listed(taken)
        ))
    }

    /// How many of a C caller's last arguments may be lengths, for a callee that does not declare
    /// them.
    fn spare_lengths(&self, sent: &[Slot], taken: &[Slot]) -> usize {
        let is_string = |slot: &&Slot| matches!(&slot.shape, Shape::Address(Pointee::Elements(data, _)) if data.size == 1);
        let is_integer = |slot: &&Slot| matches!(&slot.shape, Shape::Value(data) if data.is_scalar(Class::Integer));
        // Only a trailing underscore suggests that the caller follows Fortran's convention.
        match self.call.is_c && self.definition.is_c && self.call.symbol.ends_with('_') {
            true => sent
                .iter()
                .rev()
                .take_while(is_integer)
                .count()
                .min(taken.iter().filter(is_string).count()),
            false => 0,
        }
    }

    fn parameters(&self, sent: &[Slot], taken: &[Slot], found: &mut Vec<String>) {
        let mut position = 0;
        for (at, taken) in taken.iter().enumerate() {
            position += usize::from(taken.purpose == Purpose::Argument);
            let which = match (taken.purpose, taken.name.as_str()) {
                (Purpose::Argument, "") => format!("argument {position}"),
                (Purpose::Argument, name) => format!("argument {position} (`{name}`)"),
                (Purpose::Length, name) => format!(
                    "the hidden length of {}",
                    if name.is_empty() { "a string".into() } else { format!("`{name}`") }
                ),
                _ => "the hidden argument for the result".to_owned(),
            };
            let name = self.name;
            let Some(sent) = sent.get(at) else {
                // A callee owns its arguments on the stack, and may store to one that it never reads.
                let may_be_overwritten = !self.definition.is_bind_c
                    && matches!(first_place(taken), Some(Place::Stack(_)));
                if taken.is_needed || may_be_overwritten || self.is_strict() {
                    found.push(format!(
                        "`{name}` is called without {which}, a `size_t` after the last argument"
                    ));
                }
                continue;
            };
            let is_idle =
                !taken.is_needed && matches!(sent.shape, Shape::Value(_)) && !self.is_strict();
            // One wrong argument can shift all later ones, so locations are compared only until the
            // first mismatch.
            if let Some(detail) =
                self.difference(sent, taken, found.is_empty()).filter(|_| !is_idle)
            {
                let (sent, taken) = (&sent.description, &taken.description);
                found.push(format!(
                    "{which} of `{name}` is passed as {sent}, but received as {taken}{detail}"
                ));
            }
        }
    }

    /// What to add to a message that names the two types, if they differ.
    fn difference(&self, sent: &Slot, taken: &Slot, by_place: bool) -> Option<String> {
        match shapes::compare(sent, taken, self.target) {
            Ok(()) if shapes::keeps_its_value(sent, taken, self.target) => None,
            Ok(()) => (by_place && cells::lie_apart(sent, taken)).then(|| {
                format!(
                    ": it travels {}, and is looked for {}",
                    cells::describe(sent),
                    cells::describe(taken)
                )
            }),
            Err(detail) if detail.is_empty() => Some(self.hint(sent, taken).to_owned()),
            Err(detail) => Some(format!(": {detail}")),
        }
    }

    fn hint(&self, sent: &Slot, taken: &Slot) -> &'static str {
        let lacks_value = |side: &Side, ours: &Slot, theirs: &Slot| {
            let is_scalar = matches!(
                ours.shape,
                Shape::Address(Pointee::Elements(_, Extent::One | Extent::AtLeastOne))
            );
            let is_itself = matches!(
                theirs.shape,
                Shape::Value(_) | Shape::Address(Pointee::Opaque | Pointee::Code)
            );
            !side.is_c && ours.purpose == Purpose::Argument && is_scalar && is_itself
        };
        let is_descriptor =
            |slot: &Slot| matches!(slot.shape, Shape::Address(Pointee::Descriptor { .. }));
        if lacks_value(self.call, sent, taken) || lacks_value(self.definition, taken, sent) {
            "; is VALUE missing?"
        } else if !self.call.is_c && is_descriptor(taken) && !is_descriptor(sent) {
            "; is an explicit interface missing?"
        } else {
            ""
        }
    }
}
