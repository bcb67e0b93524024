//! Finds the mismatches between a call and its callee's definition.

use std::borrow::Cow;

use firabi_abi::{Arch, Location, Os, Place, Target};

use super::data::Class;
use super::findings::Kind;
use super::side::{Extent, Pointee, Purpose, Shape, Side, Slot};
use super::{cells, contracts, habits, shapes};

pub(super) type Difference = (Kind, String);

/// The differences that matter on the target are errors, and the others warnings.
pub(super) fn differences(
    call: &Side,
    definition: &Side,
    target: &Target,
    is_procedure: &dyn Fn(&str) -> bool,
) -> Vec<Difference> {
    let pair = Pair { call, definition, target, is_procedure, name: &definition.name };
    let Some(sent) = described_arguments(call, definition) else { return Vec::new() };
    let (mut sent, mut taken) = (&sent[..], &definition.parameters[..]);
    let mut found = Vec::new();
    if let Some(result) = result_given_as_argument(call, definition) {
        found.push(pair.result_as_argument(result, &taken[0], "expects", "takes"));
        taken = &taken[storage_count(definition)..];
    } else if let Some(result) = result_given_as_argument(definition, call) {
        found.push(pair.result_as_argument(result, &call.parameters[0], "passes", "returns"));
        sent = sent.get(storage_count(call)..).unwrap_or_default();
    } else {
        found.extend(pair.result());
    }
    found.extend(pair.variadic());
    let listed = match pair.count(sent, taken) {
        Some(message) => vec![(Kind::ArgumentCount, message)],
        None => pair.parameters(sent, taken, !has_error(&found)),
    };
    match listed.iter().find(|(kind, _)| kind.is_error()) {
        Some((_, message)) if cells::all_arrive(sent, taken, target) => {
            found.push(harmless(Kind::RegroupedArguments, message, "every value arrives"));
        }
        Some(_) => found.extend(listed),
        None => {
            found.extend(listed);
            found.extend(contracts::breaches(pair.name, sent, taken));
        }
    }
    found
}

pub(super) fn has_error(found: &[Difference]) -> bool {
    found.iter().any(|(kind, _)| kind.is_error())
}

fn harmless(kind: Kind, message: &str, why: &str) -> Difference {
    (kind, format!("{message}, though {why} on this target"))
}

/// Names the parameter at `at` in a message.
pub(super) fn which(taken: &[Slot], at: usize) -> String {
    let position = taken[..=at].iter().filter(|it| it.purpose == Purpose::Argument).count();
    match (taken[at].purpose, taken[at].name.as_str()) {
        (Purpose::Argument, "") => format!("argument {position}"),
        (Purpose::Argument, name) => format!("argument {position} (`{name}`)"),
        (Purpose::Length, "") => "the hidden length of a string".to_owned(),
        (Purpose::Length, name) => format!("the hidden length of `{name}`"),
        _ => "the hidden argument for the result".to_owned(),
    }
}

/// The arguments that the definition describes. `None` if we cannot tell which those are.
fn described_arguments<'a>(call: &'a Side, definition: &Side) -> Option<Cow<'a, [Slot]>> {
    let count = |slots: &[Slot]| if call.is_c { slots.len() } else { ordinary_count(slots) };
    let fits = |slots: &[Slot]| count(slots) <= count(&definition.parameters);
    if !definition.is_partial || fits(&call.parameters) {
        return Some(Cow::Borrowed(&call.parameters));
    }
    // Dummy procedures are the first to be left out.
    let is_data = |slot: &&Slot| !matches!(slot.shape, Shape::Address(Pointee::Code));
    let data: Vec<_> = call.parameters.iter().filter(is_data).cloned().collect();
    fits(&data).then_some(Cow::Owned(data))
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
    /// Whether the project has an external procedure of this name.
    is_procedure: &'a dyn Fn(&str) -> bool,
    name: &'a str,
}

impl Pair<'_> {
    /// WebAssembly traps unless both sides have the same signature.
    fn is_strict(&self) -> bool {
        self.target.arch() == Arch::Wasm32
    }

    fn verb(&self) -> &'static str {
        if self.call.is_declaration { "declared" } else { "called" }
    }

    fn callee_verb(&self) -> &'static str {
        if self.definition.is_declaration { "declared in C" } else { "defined" }
    }

    fn result(&self) -> Option<Difference> {
        let name = self.name;
        // A result in memory moves the arguments, and one on the x87 stack must be popped.
        let cannot_be_dropped = |slot: &Slot| {
            self.is_strict()
                || slot.travel.is_in_memory == Some(true)
                || first_place(slot).is_some_and(|place| place.to_string() == "st0")
        };
        let (expected, given) = (self.call.result.as_ref(), self.definition.result.as_ref());
        // Debug information may not show the result that selects an alternate return.
        if expected.into_iter().chain(given).any(|it| matches!(it.shape, Shape::Uncertain(None))) {
            return None;
        }
        let message = match (expected, given) {
            (None, None) => return None,
            (None, Some(given)) => {
                let (what, how) = (&given.description, cells::describe(given));
                format!("`{name}` is {} for no result, but returns {what} {how}", self.verb())
            }
            (Some(expected), None) => {
                format!(
                    "`{name}` is expected to return {}, but returns nothing",
                    expected.description
                )
            }
            (Some(expected), Some(given)) => {
                let detail = self.difference(given, expected, true)?;
                let (expected, given) = (&expected.description, &given.description);
                format!("`{name}` is expected to return {expected}, but returns {given}{detail}")
            }
        };
        let matters = expected.is_some_and(|it| it.is_needed)
            || expected.into_iter().chain(given).any(cannot_be_dropped);
        Some(match matters {
            true => (Kind::ResultType, message),
            false => (Kind::UnusedResult, format!("{message}; the result is not used")),
        })
    }

    /// A result in memory is the same as a leading address where both use one register. On i386
    /// they never are, since the callee pops the address of a result.
    fn result_as_argument(
        &self,
        result: &Slot,
        address: &Slot,
        caller: &str,
        callee: &str,
    ) -> Difference {
        let is_same_place = result.travel.is_in_memory == Some(true)
            && first_place(result) == first_place(address)
            && self.target.arch() != Arch::X86;
        let in_memory = match &result.shape {
            Shape::Value(data) => Shape::Address(Pointee::Elements(data.clone(), Extent::One)),
            other => other.clone(),
        };
        let in_memory = Slot { shape: in_memory, ..result.clone() };
        let returned = format!("{} {}", result.description, cells::describe(result));
        let argument = format!("{} as a first argument", address.description);
        let (ours, theirs) =
            if callee == "returns" { (argument, returned) } else { (returned, argument) };
        let (name, how) =
            (self.name, format!("the caller {caller} {ours}, but it {callee} {theirs}"));
        if is_same_place && shapes::compare(&in_memory, address, self.target).is_ok() {
            let message = format!("for the result of `{name}`, {how}");
            return harmless(Kind::RegroupedArguments, &message, "the two are the same");
        }
        (Kind::ResultType, format!("the result of `{name}` travels differently: {how}"))
    }

    /// The mismatch when only one side has `...`, or the two have it in different positions.
    fn variadic(&self) -> Option<Difference> {
        let (call, definition) = (self.call, self.definition);
        let named = [call.named, definition.named].into_iter().flatten().min()?;
        let unnamed = call.parameters.iter().skip(named).filter(|it| it.purpose != Purpose::Length);
        let matters = match (self.target.arch(), self.target.os()) {
            _ if call.named == definition.named => return None,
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
        let message =
            format!("`{name}` is {} {call}, but {} {definition}", self.verb(), self.callee_verb());
        Some(match matters {
            true => (Kind::VariadicCall, format!("{message}, so the arguments travel differently")),
            false => harmless(Kind::HarmlessVariadic, &message, "that moves no argument"),
        })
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
        let listed = |side: &Side, slots: &[Slot]| {
            let count = |purpose| slots.iter().filter(|slot| slot.purpose == purpose).count();
            let (shown, plural) =
                (count(Purpose::Argument), if count(Purpose::Argument) == 1 { "" } else { "s" });
            match slots.len() - shown {
                hidden if hidden == 0 || side.is_bind_c && !self.is_strict() => {
                    format!("{shown} argument{plural}")
                }
                hidden => format!("{shown} argument{plural} and {hidden} hidden"),
            }
        };
        Some(format!(
            "`{}` is {} with {}, but {} with {}",
            self.name,
            self.verb(),
            listed(self.call, sent),
            self.callee_verb(),
            listed(self.definition, taken)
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

    /// One wrong value can shift all later ones, so locations are compared only until the first
    /// error, and only `by_place`.
    fn parameters(&self, sent: &[Slot], taken: &[Slot], by_place: bool) -> Vec<Difference> {
        let mut found = Vec::new();
        for (at, wanted) in taken.iter().enumerate() {
            let subject = || format!("{} of `{}`", which(taken, at), self.name);
            let difference = match sent.get(at) {
                Some(sent) => self.parameter(sent, wanted, subject, by_place && !has_error(&found)),
                None => self.missing(wanted, &which(taken, at)),
            };
            let is_repeated = |(kind, _): &Difference| {
                *kind == Kind::OmittedLength && found.iter().any(|(other, _)| other == kind)
            };
            found.extend(difference.filter(|it| !is_repeated(it)));
        }
        found
    }

    fn parameter(
        &self,
        sent: &Slot,
        taken: &Slot,
        subject: impl Fn() -> String,
        by_place: bool,
    ) -> Option<Difference> {
        let message = || {
            let (sent, taken) = (&sent.description, &taken.description);
            format!("{} is passed as {sent}, but received as {taken}", subject())
        };
        if !self.call.is_c && shapes::is_promoted(sent, taken, self.target) {
            return None;
        }
        if shapes::keeps_its_value(sent, taken, self.target) {
            return Some(harmless(Kind::IntegerWidth, &message(), "the value arrives"));
        }
        let detail = self.difference(sent, taken, by_place)?;
        let is_idle = !taken.is_needed && matches!(sent.shape, Shape::Value(_));
        Some(if is_idle && !self.is_strict() {
            (Kind::IntegerWidth, format!("{}; it is never read", message()))
        } else if let Some((kind, why)) =
            habits::excuse(sent, taken, self.target, self.is_procedure)
        {
            (kind, message() + why)
        } else {
            (Kind::ArgumentType, message() + &detail)
        })
    }

    fn missing(&self, length: &Slot, which: &str) -> Option<Difference> {
        let (name, verb, is_real) = (self.name, self.verb(), !self.definition.is_bind_c);
        let message =
            format!("`{name}` is {verb} without {which}, a `size_t` after the last argument");
        // A callee owns its arguments on the stack, and may store to one that it never reads.
        let may_be_overwritten = is_real && matches!(first_place(length), Some(Place::Stack(_)));
        if length.is_needed || may_be_overwritten || self.is_strict() {
            return Some((Kind::MissingLength, message));
        }
        is_real.then(|| harmless(Kind::OmittedLength, &message, "nothing reads or overwrites it"))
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
        let is_code = matches!(taken.shape, Shape::Address(Pointee::Code));
        if is_code && !self.definition.is_c && sent.given.unset_name.is_some() {
            "; is EXTERNAL missing?"
        } else if lacks_value(self.call, sent, taken) || lacks_value(self.definition, taken, sent) {
            "; is VALUE missing?"
        } else if !self.call.is_c && is_descriptor(taken) && !is_descriptor(sent) {
            "; is an explicit interface missing?"
        } else {
            ""
        }
    }
}
