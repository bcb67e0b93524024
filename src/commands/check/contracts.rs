//! What a callee demands of an argument besides its type: enough elements, and a variable to write.

use super::compare::{Difference, which};
use super::findings::Kind;
use super::side::{Pointee, Purpose, Shape, Slot};

/// What is known of an actual argument.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Given {
    pub nature: Nature,
    /// The value of an integer constant.
    pub value: Option<i128>,
    /// The bytes from its address to the end of its variable.
    pub room: Option<u64>,
    /// Whether it is an element of an array, which may stand for the rest of that array.
    pub is_element: bool,
    /// Whether the call passes it for several arguments.
    pub is_repeated: bool,
    /// The name of a local variable that nothing assigns to.
    pub unset_name: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Nature {
    #[default]
    Variable,
    Constant,
    Expression,
}

/// What is known of a dummy argument.
#[derive(Clone, Default)]
pub(super) struct Demands {
    pub bytes: Option<Formula>,
    pub writes: Option<Writes>,
    /// Whether it is declared as an array, which C's pointers do not say.
    pub is_array: bool,
    /// Whether it is an array of single bytes.
    pub is_buffer: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Writes {
    IntentOut,
    IntentInOut,
    /// It has no intent, and the body assigns to it.
    Assigns,
}

/// A size, which may depend on other arguments.
#[derive(Clone)]
pub(super) enum Formula {
    Constant(i128),
    /// The value of the dummy argument at this index.
    Argument(usize),
    Binary(fn(i128, i128) -> Option<i128>, Box<[Formula; 2]>),
}

impl Formula {
    fn value(&self, argument: &impl Fn(usize) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Argument(index) => argument(*index),
            Self::Binary(apply, sides) => {
                apply(sides[0].value(argument)?, sides[1].value(argument)?)
            }
        }
    }
}

/// The arguments' types have been found to match.
pub(super) fn breaches(name: &str, sent: &[Slot], taken: &[Slot]) -> Vec<Difference> {
    let pairs = || sent.iter().zip(taken);
    let argument = |index| {
        pairs().filter(|(_, taken)| taken.purpose == Purpose::Argument).nth(index)?.0.given.value
    };
    let mut found = Vec::new();
    for (at, (sent, dummy)) in pairs().enumerate() {
        let Shape::Address(Pointee::Elements(element, _)) = &dummy.shape else { continue };
        let problems =
            [too_short(&sent.given, dummy, element.size, &argument), unwritable(sent, dummy)];
        for (kind, problem) in problems.into_iter().flatten() {
            found.push((kind, format!("{} of `{name}` {problem}", which(taken, at))));
        }
    }
    found
}

fn too_short(
    given: &Given,
    dummy: &Slot,
    element_size: u64,
    argument: &impl Fn(usize) -> Option<i128>,
) -> Option<Difference> {
    let formula = dummy.demands.bytes.as_ref()?;
    let (room, bytes) = (given.room?, u64::try_from(formula.value(argument)?).ok()?);
    let (has, needs) = (room.checked_div(element_size)?, bytes / element_size);
    let is_adjustable = formula.value(&|_| None).is_none();
    let (unit, here) = match (element_size, is_adjustable) {
        (1, false) => ("bytes", ""),
        (1, true) => ("bytes", " in this call"),
        (_, false) => ("elements", ""),
        (_, true) => ("elements", " in this call"),
    };
    // Old code passes one element for an array that an option leaves unused.
    let kind = if is_adjustable && has <= 1 { Kind::PlaceholderArgument } else { Kind::ShortArray };
    (has < needs).then(|| (kind, format!("has {needs} {unit}{here}, but is given only {has}")))
}

fn unwritable(sent: &Slot, dummy: &Slot) -> Option<Difference> {
    let what = match sent.given.nature {
        Nature::Variable => return None,
        Nature::Constant => "a constant",
        Nature::Expression => "a constant or an expression",
    };
    let intent = match dummy.demands.writes? {
        Writes::IntentOut => "out",
        Writes::IntentInOut => "inout",
        Writes::Assigns => {
            let problem = "is given a constant, and the procedure may assign to it".to_owned();
            return (sent.given.nature == Nature::Constant)
                .then_some((Kind::AssignedConstant, problem));
        }
    };
    Some((Kind::ConstantArgument, format!("has `intent({intent})`, but is given {what}")))
}
