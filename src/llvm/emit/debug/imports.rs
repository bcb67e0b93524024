//! How one procedure sees the variables of modules.

use std::collections::BTreeSet;

use firabi_ir::dialect::Renaming;
use firabi_ir::view;
use firabi_passes::names::FortranName;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Imports {
    /// The modules that it uses without `ONLY` or renames.
    pub modules: BTreeSet<&'static str>,
    /// The unique names of the variables that a `USE` lists, each with the new name that it may
    /// give.
    listed: BTreeSet<(&'static str, Option<&'static str>)>,
    /// The module variables that flang declares in the procedure, which may have come through
    /// another module or a host, and may be hidden by others of the same name.
    pub declared: BTreeSet<&'static str>,
}

/// The variable that a name means.
pub struct Visible {
    pub unique_name: &'static str,
    pub hides_another: bool,
}

impl Imports {
    pub fn add_use(&mut self, view::UseStatement { module, only, renames }: view::UseStatement) {
        if only.is_empty() && renames.is_empty() {
            self.modules.insert(module);
        }
        self.listed.extend(only.iter().filter_map(|it| Some((it.as_symbol()?.as_str(), None))));
        let renames = renames.iter().copied().filter_map(Renaming::of);
        self.listed.extend(renames.map(|it| (it.unique_name, Some(it.new_name))));
    }

    /// The names under which `USE` statements list a variable, if any does.
    pub fn names_of(&self, unique_name: &'static str) -> Option<Vec<&'static str>> {
        let own = FortranName::in_source(unique_name)?.own;
        let listed = self.listed.range((unique_name, None)..).take_while(|it| it.0 == unique_name);
        Some(listed.map(|it| it.1.unwrap_or(own)).collect::<Vec<_>>()).filter(|it| !it.is_empty())
    }

    /// What each name means in a procedure of `own_module`. The procedure's own `USE` comes first,
    /// then its submodules from the inside out, then its module, then the modules that those use. A
    /// name is left out if two variables of equal priority have it.
    pub fn visible(&self, own_module: Option<&str>) -> FxHashMap<&'static str, Visible> {
        let mut claims = FxHashMap::<_, Vec<_>>::default();
        for &unique_name in &self.declared {
            let Some(name) = FortranName::in_source(unique_name) else { continue };
            let listed = self.names_of(unique_name);
            let is_used = name.module.is_some_and(|module| self.modules.contains(module));
            let rank = (
                listed.is_some(),
                is_used,
                (name.module == own_module).then(|| name.modules().count()),
            );
            for claimed in listed.unwrap_or(vec![name.own]) {
                claims.entry(claimed).or_default().push((rank, unique_name));
            }
        }
        let settle = |(name, mut claims): (_, Vec<_>)| {
            claims.sort_unstable();
            let (rank, unique_name) = claims.pop()?;
            let is_clear = claims.last().is_none_or(|next: &(_, _)| next.0 < rank);
            is_clear.then_some((name, Visible { unique_name, hides_another: !claims.is_empty() }))
        };
        claims.into_iter().filter_map(settle).collect()
    }
}
