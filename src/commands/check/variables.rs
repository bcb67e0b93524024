//! Compares the declarations of each COMMON block and global variable.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use firabi_passes::names::BLANK_COMMON;

use super::data::Data;
use super::findings::{Finding, Kind};
use super::linking::Linking;
use super::side::Source;
use crate::FortranPosition;

/// One declaration of a COMMON block or a global variable.
pub(super) struct Variable {
    pub symbol: String,
    pub name: String,
    pub is_common: bool,
    /// Its type, in its own language's terms. Empty for a COMMON block.
    pub description: String,
    pub data: Data,
    /// The bytes that it covers. `None` for an array of unknown size, whose element is `data`.
    pub end: Option<u64>,
    pub storage: Storage,
    pub position: Option<FortranPosition>,
    /// Where the members of a COMMON block are declared, by their offsets.
    pub members: BTreeMap<u64, FortranPosition>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    /// It has a value or a fixed size, which the linker keeps.
    Fixed,
    /// The linker takes the largest.
    Merged,
    Elsewhere {
        is_used: bool,
    },
}

impl Variable {
    fn title(&self) -> String {
        match self.is_common {
            true if self.symbol == BLANK_COMMON => "blank COMMON".to_owned(),
            true => format!("COMMON /{}/", self.name),
            false => format!("`{}`", self.name),
        }
    }

    fn position_at(&self, offset: u64) -> Option<&FortranPosition> {
        self.members.range(..=offset).next_back().map(|it| it.1).or(self.position.as_ref())
    }

    fn is_laid_out_as(&self, other: &Self) -> bool {
        self.end == other.end && self.data == other.data
    }
}

#[derive(Clone, Copy)]
struct Declaration<'a> {
    source: usize,
    variable: &'a Variable,
}

pub(super) fn check(sources: &[Source], linking: &Linking) -> Vec<Finding> {
    let mut by_symbol: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (source, variables) in sources.iter().map(|it| &it.variables).enumerate() {
        for variable in variables {
            by_symbol.entry(&variable.symbol).or_default().push(Declaration { source, variable });
        }
    }
    by_symbol.into_values().flat_map(|all| check_symbol(&all, linking)).collect()
}

/// Each declaration is compared with those that are more likely to be right, so the odd one is blamed.
fn check_symbol(all: &[Declaration], linking: &Linking) -> Vec<Finding> {
    let mut ranked = all.to_vec();
    ranked.sort_by_cached_key(|it| {
        let alike = all.iter().filter(|other| other.variable.is_laid_out_as(it.variable));
        (linking.is_in_program(it.source), Reverse(alike.count()), it.variable.storage)
    });
    let (mut trusted, mut found): (Vec<Declaration>, _) = (Vec::new(), Vec::new());
    for ours in ranked {
        let may_meet = |it: &&Declaration| {
            linking.distance(ours.source, it.source).is_some()
                && !linking.are_rivals(ours.source, it.source)
        };
        let room = room(all.iter().filter(may_meet).map(|it| it.variable));
        let compare = |it: &Declaration| difference(ours.variable, it.variable, room);
        // Of two builds of a library, a program uses the one that it matches.
        let is_unchosen = |it: &Declaration| {
            let mut rivals = all.iter().filter(|rival| linking.are_rivals(rival.source, it.source));
            !linking.are_together(ours.source, it.source) && rivals.any(|it| compare(it).is_none())
        };
        let differences = trusted
            .iter()
            .filter(may_meet)
            .filter_map(|it| compare(it).filter(|_| !is_unchosen(it)));
        let worst = differences.min_by_key(|it| it.kind);
        let is_known = |it: &Declaration| {
            linking.are_together(it.source, ours.source)
                && it.variable.is_laid_out_as(ours.variable)
        };
        if worst.is_none() && !trusted.iter().any(is_known) {
            trusted.push(ours);
        }
        found.extend(worst);
    }
    found
}

/// The bytes that the linker gives to the symbol.
fn room<'a>(all: impl Iterator<Item = &'a Variable>) -> Option<u64> {
    let definitions = all.filter(|it| it.storage <= Storage::Merged);
    let chosen = definitions.min_by_key(|it| (it.storage, Reverse(it.end)))?;
    Some(chosen.data.size.max(chosen.end?))
}

fn difference(ours: &Variable, theirs: &Variable, room: Option<u64>) -> Option<Finding> {
    let (is_common, is_blank) = (ours.is_common || theirs.is_common, ours.symbol == BLANK_COMMON);
    let title = ours.title();
    let other =
        if theirs.title() == title { "elsewhere".into() } else { format!("in {}", theirs.title()) };
    let finding = |kind, message, offset| {
        let finding = Finding::new(kind, &ours.symbol, message, ours.position_at(offset));
        let note = "the other declaration is here";
        Some(finding.known_as(&ours.name).with_note(theirs.position_at(offset), note))
    };
    let retyped = |detail: String| {
        let (ours, theirs) = (&ours.description, &theirs.description);
        finding(
            Kind::VariableType,
            format!("{title} is {ours} here, but {theirs} elsewhere{detail}"),
            0,
        )
    };

    let shared = ours.end.into_iter().chain(theirs.end).min().unwrap_or(ours.data.size);
    if let Some((our_leaf, their_leaf)) = ours.data.first_clash(&theirs.data, shared) {
        let (start, their_start) = (our_leaf.offset, their_leaf.offset);
        let from =
            if start == their_start { String::new() } else { format!(" at byte {their_start}") };
        let clash = format!("has {our_leaf} at byte {start}, but {their_leaf}{from} {other}");
        return match is_common {
            true => {
                let kind = if is_blank { Kind::BlankCommon } else { Kind::CommonLayout };
                finding(kind, format!("{title} {clash}"), start.max(their_start))
            }
            false if ours.data.is_record() => retyped(format!(": it {clash}")),
            false => retyped(String::new()),
        };
    }
    if let Some((end, their_end)) = ours.end.zip(theirs.end).filter(|(one, other)| one != other) {
        let sizes = format!("has {end} bytes, but {their_end} {other}");
        match room.filter(|&room| room < end.max(their_end)) {
            _ if !is_common && ours.data.size == theirs.data.size => {}
            _ if !is_common => return retyped(format!(": it {sizes}")),
            Some(room) => {
                let message =
                    format!("{title} {sizes}, and its definition has room for only {room}");
                return finding(Kind::CommonLayout, message, shared);
            }
            // The standard lets blank COMMON differ in size.
            None if is_blank => {}
            None => return finding(Kind::CommonSize, format!("{title} {sizes}"), shared),
        }
    }
    let (name, offset, their_offset) =
        moved_member(&ours.data, &theirs.data).filter(|_| is_common)?;
    let message =
        format!("{title} has `{name}` at byte {offset}, but at byte {their_offset} {other}");
    finding(Kind::CommonOrder, message, offset)
}

/// If both have the same names, the first that is not at the same offset.
fn moved_member<'a>(ours: &'a Data, theirs: &Data) -> Option<(&'a str, u64, u64)> {
    let offsets = |data: &Data| -> BTreeMap<_, _> {
        data.fields().iter().map(|it| (it.name.to_ascii_lowercase(), it.offset)).collect()
    };
    let their_offsets = offsets(theirs);
    let names: BTreeSet<_> = offsets(ours).into_keys().collect();
    names.iter().eq(their_offsets.keys()).then_some(())?;
    ours.fields().iter().filter(|it| !it.name.is_empty()).find_map(|field| {
        let theirs = their_offsets[&field.name.to_ascii_lowercase()];
        (theirs != field.offset).then_some((&*field.name, field.offset, theirs))
    })
}
