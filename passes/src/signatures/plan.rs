//! How each value of one signature travels, in FIR's types, and the parameters that result.

use firabi_ir::{Attrs, Type, key};

#[derive(Debug)]
pub struct Plan {
    pub result: ResultWay,
    pub arguments: Vec<Way>,
    /// The parameters of the new signature, in order.
    pub parameters: Vec<Parameter>,
    /// What `firabi-abi` was asked and has answered, if it had a say.
    pub basis: Option<(firabi_abi::Signature, firabi_abi::Plan)>,
}

/// One parameter or result of the new signature.
#[derive(Clone, Debug)]
pub struct Slot {
    pub ty: Type,
    pub attrs: Attrs,
}

impl Slot {
    pub fn plain(ty: Type) -> Self {
        Self { ty, attrs: Attrs::default() }
    }
}

/// Some bytes of a value, travelling as one `slot`. See [`firabi_abi::Piece`].
#[derive(Clone, Debug)]
pub struct Piece {
    pub slot: Slot,
    pub offset: Option<u64>,
    pub size: u64,
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub enum Way {
    /// As one scalar, perhaps of another type: a `logical(1)` as `i1`, a character as an integer.
    Direct(Slot),
    /// None at all, for a value with no bytes.
    Pieces(Vec<Piece>),
    /// As the address of a copy that the caller makes afresh for each call. That serves `byval`
    /// and `byref` too, where the attribute says who else copies it.
    Memory { slot: Slot, align: u64 },
    /// A string or a character function: its address here, and its length after all arguments.
    WithLength { address: Slot, length: Slot },
}

#[derive(Clone, Debug)]
pub enum ResultWay {
    Unchanged,
    Direct(Slot),
    /// Several are returned as a tuple.
    Pieces(Vec<Piece>),
    /// Through a leading pointer to the caller's storage.
    Buffer {
        slot: Slot,
        align: u64,
    },
    /// A `boxchar` that only repeats the first two arguments, and is not returned.
    Implied,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub slot: Slot,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Result,
    /// The position of an argument of the old signature, and which of its parts this is.
    Argument {
        position: usize,
        part: usize,
    },
}

impl Way {
    fn slots(&self) -> Vec<&Slot> {
        match self {
            Self::Direct(slot) | Self::Memory { slot, .. } => vec![slot],
            Self::Pieces(pieces) => pieces.iter().map(|piece| &piece.slot).collect(),
            Self::WithLength { address, length } => vec![address, length],
        }
    }
}

impl Plan {
    /// The one place that orders parameters: the result's pointer, the arguments, hidden lengths.
    pub fn new(result: ResultWay, arguments: Vec<Way>) -> Self {
        let (mut parameters, mut lengths) = (Vec::new(), Vec::new());
        if let ResultWay::Buffer { slot, .. } = &result {
            parameters.push(Parameter { slot: slot.clone(), role: Role::Result });
        }
        for (position, way) in arguments.iter().enumerate() {
            for (part, slot) in way.slots().into_iter().enumerate() {
                let is_length = matches!(way, Way::WithLength { .. }) && part == 1;
                let list = if is_length { &mut lengths } else { &mut parameters };
                list.push(Parameter {
                    slot: slot.clone(),
                    role: Role::Argument { position, part },
                });
            }
        }
        parameters.append(&mut lengths);
        Self { result, arguments, parameters, basis: None }
    }

    /// How many parameters there are up to those of the first `count` arguments.
    pub fn parameters_before(&self, count: usize) -> usize {
        let is_before = |parameter: &&Parameter| match parameter.role {
            Role::Result => true,
            Role::Argument { position, .. } => position < count,
        };
        self.parameters.iter().filter(is_before).count()
    }

    pub fn inputs(&self) -> Vec<Type> {
        self.parameters.iter().map(|parameter| parameter.slot.ty).collect()
    }

    /// What is returned in place of the `old` results; `None` if they stay.
    fn returned(&self) -> Option<Option<Slot>> {
        Some(match &self.result {
            ResultWay::Unchanged => return None,
            ResultWay::Direct(slot) => Some(slot.clone()),
            ResultWay::Buffer { .. } | ResultWay::Implied => None,
            ResultWay::Pieces(pieces) => pieces.first().map(|first| match pieces.len() {
                1 => first.slot.clone(),
                _ => Slot {
                    ty: Type::tuple(pieces.iter().map(|piece| piece.slot.ty).collect()),
                    attrs: first.slot.attrs.clone(),
                },
            }),
        })
    }

    pub fn results(&self, old: &[Type]) -> Vec<Type> {
        self.returned().map_or(old.to_vec(), |slot| slot.map(|slot| slot.ty).into_iter().collect())
    }

    pub fn function_type(&self, old: Type) -> Type {
        Type::function(self.inputs(), self.results(old.signature().unwrap_or_default().1))
    }

    /// The new lists of argument and result attributes. An old argument's go with its first part,
    /// and a result's with its pointer if it has become one.
    pub fn attributes(&self, arguments: &[Attrs], results: &[Attrs]) -> (Vec<Attrs>, Vec<Attrs>) {
        let new_arguments = self.parameters.iter().map(|Parameter { slot, role }| match *role {
            Role::Argument { position, part: 0 } => merge(&arguments[position], slot),
            Role::Argument { .. } => slot.attrs.clone(),
            Role::Result => merge(&results[0], slot),
        });
        let new_results = match self.returned() {
            None => results.to_vec(),
            Some(slot) => slot.iter().map(|slot| merge(&results[0], slot)).collect(),
        };
        (new_arguments.collect(), new_results)
    }
}

/// An extension that the input states stands: FIR's integers have no sign to go by.
fn merge(old: &Attrs, slot: &Slot) -> Attrs {
    let is_stated = key::EXTENSIONS.iter().any(|&name| old.holds(name));
    let mut attrs = old.clone();
    attrs.extend(
        slot.attrs.iter().filter(|(name, _)| !(is_stated && key::EXTENSIONS.contains(name))),
    );
    attrs
}
