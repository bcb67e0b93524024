//! Splits a lowered module into parts that LLVM can compile in parallel.
//!
//! The parts depend only on the module and the options, never on the number of threads. Each
//! definition is written out by one part, called its home. The other parts declare it, or hold a copy
//! for LLVM to inline or fold. The home of most globals is the last part, which holds no code.

mod graph;
mod ties;

use std::sync::OnceLock;

use firabi_ir::{Body, Function, Item, Module, Name};
use firabi_passes::Layouts;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use graph::{Node, linkage};
use ties::{INLINE_COST, Sharing, Ties};

/// The number of operations in a part. At this size, compiling a part takes LLVM at least ten times
/// as long as setting up for it.
const PART_WEIGHT: usize = 8_000;
const OPTIMIZED_PART_WEIGHT: usize = 3_000;
const MOST_PARTS: usize = 64;

/// What the parts will be compiled with.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub optimize: bool,
    pub debug_info: bool,
}

impl Needs {
    fn part_weight(self) -> usize {
        if self.optimize { OPTIMIZED_PART_WEIGHT } else { PART_WEIGHT }
    }
}

/// Whether the module has enough operations for two parts.
pub(crate) fn is_large(module: &Module, needs: Needs) -> bool {
    let values: usize = module.functions().map(|it| it.body.value_count()).sum();
    let operations = |item: &Item| match item {
        Item::Function(function) => function.body.walk(Body::ROOT).len(),
        _ => 0,
    };
    // Counting values is cheap, and rules out most modules.
    values >= needs.part_weight()
        && module.items.par_iter().map(operations).sum::<usize>() >= 2 * needs.part_weight()
}

/// How a part emits a symbol that the module defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Definition,
    /// A definition that other parts may refer to, so LLVM must not drop it.
    KeptDefinition,
    /// A definition that LLVM may use and must not write out.
    Copy,
    Declaration,
    /// The declaration of a symbol that is local to the merged output.
    LocalDeclaration,
    /// It is local to another part, so this one cannot refer to it.
    OutOfReach,
}

pub(crate) struct Partition<'m> {
    items: &'m [Item],
    positions: FxHashMap<Name, usize>,
    /// `None` if the module is one part.
    division: Option<Division>,
}

struct Division {
    needs: Needs,
    sharing: Vec<Sharing>,
    /// The home of each item, by position. The data part's number is `code.len()`.
    homes: Vec<usize>,
    code: Vec<Members>,
}

#[derive(Default)]
struct Members {
    weight: usize,
    /// The items whose home this is, and the functions that are copied into it, in order.
    positions: Vec<usize>,
}

/// What one LLVM module is to hold.
pub(crate) struct Part<'a> {
    partition: &'a Partition<'a>,
    pub number: usize,
    pub weight: usize,
    /// Emitted whether used or not, in order.
    roots: Vec<usize>,
    missed: OnceLock<Name>,
}

impl<'m> Partition<'m> {
    pub fn whole(module: &'m Module) -> Self {
        let symbols = module.items.iter().enumerate();
        let symbols = symbols.filter(|it| matches!(it.1, Item::Function(_) | Item::Global(_)));
        let positions = symbols.filter_map(|(at, item)| Some((item.name()?, at))).collect();
        Self { items: &module.items, positions, division: None }
    }

    /// Splits a module that [`is_large`]. The error says why that is not worthwhile.
    pub fn split(module: &'m Module, layouts: &Layouts, needs: Needs) -> Result<Self, String> {
        let whole = Self::whole(module);
        let nodes = graph::nodes(module, &whole.positions);
        let mut ties = Ties::new(module, &nodes, layouts, needs);
        let (homes, mut code) = distribute(&module.items, &nodes, &mut ties, needs.part_weight())?;
        for members in &mut code {
            add_copies(&mut members.positions, &nodes, &ties.sharing);
        }
        let division = Division { needs, sharing: ties.sharing, homes, code };
        Ok(Self { division: Some(division), ..whole })
    }

    /// The parts that hold the functions, in the module's order. A whole module has one.
    pub fn code(&self) -> Vec<Part<'_>> {
        let Some(division) = &self.division else {
            let roots = (0..self.items.len()).filter(|&at| is_always_emitted(&self.items[at]));
            return vec![self.part(0, 0, roots.collect())];
        };
        let part =
            |(number, it): (usize, &Members)| self.part(number, it.weight, it.positions.clone());
        division.code.iter().enumerate().map(part).collect()
    }

    /// The data part of a split module. `used` lists the globals that the compiled code refers to.
    pub fn data(&self, used: impl Iterator<Item = Name>) -> Part<'_> {
        let division = self.division.as_ref().expect("the module is split");
        let number = division.code.len();
        let exported = (0..self.items.len()).filter(|&at| is_always_emitted(&self.items[at]));
        let mut roots: Vec<_> = exported
            .chain(used.filter_map(|name| self.positions.get(&name).copied()))
            .filter(|&at| division.homes[at] == number && division.sharing[at] != Sharing::Repeated)
            .filter(|&at| linkage(&self.items[at]).is_some())
            .collect();
        roots.sort_unstable();
        roots.dedup();
        self.part(number, 0, roots)
    }

    fn part(&self, number: usize, weight: usize, roots: Vec<usize>) -> Part<'_> {
        Part { partition: self, number, weight, roots, missed: OnceLock::new() }
    }
}

impl<'a> Part<'a> {
    /// The function or global of that name, wherever its home is.
    pub fn item(&self, name: Name) -> Option<&'a Item> {
        Some(&self.partition.items[*self.partition.positions.get(&name)?])
    }

    pub fn roots(&self) -> impl Iterator<Item = &'a Item> {
        self.roots.iter().map(|&at| &self.partition.items[at])
    }

    /// The functions whose bodies this part holds.
    pub fn functions(&self) -> impl Iterator<Item = &'a Function> {
        self.roots().filter_map(|item| match item {
            Item::Function(function) if !function.is_declaration() => Some(function),
            _ => None,
        })
    }

    /// Whether this part's compile unit gives the addresses of the variables in a global.
    pub fn is_home_of(&self, name: Name) -> bool {
        let Partition { positions, division, .. } = self.partition;
        let sharing = division.as_ref().zip(positions.get(&name)).map(|(it, &at)| it.sharing[at]);
        sharing == Some(Sharing::DebugCopied)
            || matches!(self.planned_role(name), Role::Definition | Role::KeptDefinition)
    }

    /// The globals that this part copies, if it uses them, only to attach debug information to.
    pub fn debug_copies(&self) -> impl Iterator<Item = Name> {
        let sharing = self.partition.division.iter().flat_map(|division| &division.sharing);
        let copies = self.partition.items.iter().zip(sharing);
        let names = copies.filter(|it| *it.1 == Sharing::DebugCopied).filter_map(|it| it.0.name());
        names.filter(|&name| self.planned_role(name) == Role::Copy)
    }

    /// The role of a symbol that the emitter is about to declare or define.
    pub fn role(&self, name: Name) -> Role {
        let role = self.planned_role(name);
        if role == Role::OutOfReach {
            self.missed.get_or_init(|| name);
        }
        role
    }

    /// The first symbol for which [`Self::role`] gave [`Role::OutOfReach`]. That happens only if
    /// the emitter needs a local symbol that no operation names, such as a type description with
    /// internal linkage. flang makes no such symbols.
    pub fn missed(&self) -> Option<Name> {
        self.missed.get().copied()
    }

    /// A symbol that the module only declares has the role of a definition: it is emitted unchanged.
    fn planned_role(&self, name: Name) -> Role {
        let Partition { items, positions, division } = self.partition;
        let (Some(division), Some(&at)) = (division, positions.get(&name)) else {
            return Role::Definition;
        };
        let Some(linkage) = linkage(&items[at]) else { return Role::Definition };
        let is_home = division.homes[at] == self.number;
        let is_held = matches!(items[at], Item::Global(_)) || self.roots.binary_search(&at).is_ok();
        match division.sharing[at] {
            Sharing::Repeated if is_held => Role::Definition,
            Sharing::Private if is_home => Role::Definition,
            Sharing::Repeated | Sharing::Private => Role::OutOfReach,
            _ if is_home
                && (division.needs.optimize || division.sharing[at] == Sharing::Copied) =>
            {
                Role::KeptDefinition
            }
            _ if is_home => Role::Definition,
            Sharing::Copied | Sharing::DebugCopied if is_held => Role::Copy,
            _ if linkage == "internal" => Role::LocalDeclaration,
            _ => Role::Declaration,
        }
    }
}

/// Most of a module's bytes can be descriptions of other modules' types. Every object that uses one
/// has its own copy, so only those that are used here are emitted.
fn is_always_emitted(item: &Item) -> bool {
    match item {
        Item::Function(_) => true,
        Item::Global(global) => {
            !global.is_declaration() && !global.linkage().starts_with("linkonce")
        }
        _ => false,
    }
}

/// Fills parts with clusters in the module's order, since neighbours tend to call each other. Returns
/// the home of each item, and the parts.
fn distribute(
    items: &[Item],
    nodes: &[Node],
    ties: &mut Ties,
    part_weight: usize,
) -> Result<(Vec<usize>, Vec<Members>), String> {
    let clusters: Vec<_> = (0..nodes.len()).map(|at| ties.cluster(at)).collect();
    let mut weights = vec![0; nodes.len()];
    for at in (0..nodes.len()).filter(|&at| ties.sharing[at] != Sharing::Repeated) {
        weights[clusters[at]] += nodes[at].weight;
    }
    let total: usize = weights.iter().sum();
    let count = (total / part_weight).min(MOST_PARTS);
    if count < 2 {
        return Err("too little is left once its small local procedures are inlined".to_owned());
    }
    let heaviest = (0..nodes.len()).max_by_key(|&at| weights[at]).expect("some item has weight");
    if total - weights[heaviest] < part_weight {
        let members = (0..nodes.len()).filter(|&at| clusters[at] == heaviest);
        let largest = members.max_by_key(|&at| nodes[at].weight).and_then(|at| items[at].name());
        let largest = largest.expect("a cluster with weight has a function");
        return Err(format!(
            "most of the code is in `{largest}`, or shares local procedures or variables with it"
        ));
    }

    let mut code: Vec<Members> = Vec::new();
    let mut homes: Vec<Option<usize>> = vec![None; nodes.len()];
    for at in 0..nodes.len() {
        if weights[at] > 0 {
            // The cluster goes where most of it falls.
            if code.last().is_none_or(|last| last.weight + weights[at] / 2 > total / count) {
                code.push(Members::default());
            }
            let last = code.len() - 1;
            code[last].weight += weights[at];
            homes[at] = Some(last);
        }
        homes[at] = homes[clusters[at]];
        if let Some(home) = homes[at] {
            code[home].positions.push(at);
        }
    }
    Ok((homes.into_iter().map(|home| home.unwrap_or(code.len())).collect(), code))
}

/// Adds the functions that LLVM might inline into `positions`, directly or through one another.
fn add_copies(positions: &mut Vec<usize>, nodes: &[Node], sharing: &[Sharing]) {
    // Without a budget, each part of a long chain of calls would hold all the rest of it.
    const BUDGET: u32 = 2 * INLINE_COST;
    let mut budgets: FxHashMap<_, _> = positions.iter().map(|&at| (at, BUDGET)).collect();
    let mut pending = positions.clone();
    while let Some(caller) = pending.pop() {
        for &callee in nodes[caller].references.iter().filter(|&&at| nodes[at].weight > 0) {
            let budget = match sharing[callee] {
                Sharing::Repeated => Some(budgets[&caller]),
                Sharing::Copied if nodes[callee].must_inline => Some(budgets[&caller]),
                Sharing::Copied => budgets[&caller].checked_sub(nodes[callee].cost),
                Sharing::Declared | Sharing::DebugCopied | Sharing::Private => None,
            };
            if let Some(budget) =
                budget.filter(|new| budgets.get(&callee).is_none_or(|it| it < new))
            {
                budgets.insert(callee, budget);
                pending.push(callee);
            }
        }
    }
    *positions = budgets.into_keys().collect();
    positions.sort_unstable();
}
