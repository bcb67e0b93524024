//! Which sources may end up in one program.
//!
//! A project has many programs, such as its tests, whose procedures and COMMON blocks share names by
//! chance. It may also build one library twice, with different kinds.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::side::Source;

/// What a source is compiled for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Product {
    /// One library or program, named by the folder of its objects.
    Target(PathBuf),
    /// Only the object's folder is known, which may hold several programs.
    Folder(PathBuf),
}

impl Default for Product {
    fn default() -> Self {
        Self::Folder(PathBuf::new())
    }
}

impl Product {
    /// CMake keeps a target's objects under `NAME.dir`, and Meson under `NAME.p`.
    pub fn of_object(object: &Path) -> Self {
        let is_target = |it: &&Path| it.extension().is_some_and(|it| it == "dir" || it == "p");
        match object.ancestors().skip(1).find(is_target) {
            Some(folder) => Self::Target(folder.to_owned()),
            None => Self::Folder(object.parent().unwrap_or(object).to_owned()),
        }
    }
}

/// Sources are named by their index. A group is a library or a program.
pub(super) struct Linking {
    group_of: Vec<usize>,
    programs: HashSet<usize>,
    /// Pairs of libraries that define the same procedure, in both orders.
    rivals: HashSet<(usize, usize)>,
}

impl Linking {
    pub fn new(sources: &[Source]) -> Self {
        let mut first_of = HashMap::new();
        let group = |(index, source): (usize, &Source)| match source.product {
            Product::Folder(_) if source.has_main => index,
            _ => *first_of.entry(source.product.clone()).or_insert(index),
        };
        let group_of: Vec<_> = sources.iter().enumerate().map(group).collect();
        let grouped = || sources.iter().zip(group_of.iter().copied());
        let programs: HashSet<_> = grouped().filter(|it| it.0.has_main).map(|it| it.1).collect();

        let mut definers: HashMap<_, HashSet<_>> = HashMap::new();
        for (source, group) in grouped().filter(|(_, group)| !programs.contains(group)) {
            for definition in &source.definitions {
                definers.entry(&definition.symbol).or_default().insert(group);
            }
        }
        let mut rivals = HashSet::new();
        for groups in definers.values() {
            let pairs =
                groups.iter().flat_map(|&one| groups.iter().map(move |&other| (one, other)));
            rivals.extend(pairs.filter(|(one, other)| one != other));
        }
        Self { group_of, programs, rivals }
    }

    pub fn is_in_program(&self, source: usize) -> bool {
        self.programs.contains(&self.group_of[source])
    }

    pub fn are_together(&self, one: usize, other: usize) -> bool {
        self.group_of[one] == self.group_of[other]
    }

    pub fn are_rivals(&self, one: usize, other: usize) -> bool {
        self.rivals.contains(&(self.group_of[one], self.group_of[other]))
    }

    /// How surely `user` gets a definition in `definer`: the least wins. `None` if it never does.
    pub fn distance(&self, user: usize, definer: usize) -> Option<u8> {
        match () {
            () if user == definer => Some(0),
            () if self.are_together(user, definer) => Some(1),
            () if !self.is_in_program(definer) => Some(2),
            () => (!self.is_in_program(user)).then_some(3),
        }
    }
}
