//! Divides a lowered module into parts that LLVM can compile side by side.
//!
//! The parts follow from the module and the options alone, never from the number of threads. Each
//! definition has its home in one part. The others declare it, or hold a copy for LLVM to inline or
//! fold. Most globals have their home in one last part that holds no code.

mod graph;
mod ties;

use firabi_ir::{Function, Item, Module, Name};
use firabi_passes::Layouts;
use rustc_hash::FxHashMap;

use graph::{Node, linkage};
use ties::{INLINE_COST, Sharing, Ties};

/// Operations in a part. LLVM then takes at least ten times as long over it as to set up for it.
const PART_WEIGHT: usize = 8_000;
const OPTIMIZED_PART_WEIGHT: usize = 3_000;
const MOST_PARTS: usize = 64;

/// What the parts will be compiled with.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub optimize: bool,
    pub debug_info: bool,
}

/// What a part makes of a symbol that the module defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Definition,
    /// A definition that other parts may count on, so LLVM must not drop it.
    KeptDefinition,
    /// A definition that LLVM may use and must not write out.
    Copy,
    Declaration,
    /// The declaration of what is local to the joined output.
    LocalDeclaration,
    /// The part has no way to name it.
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
    /// By position. The number of the part of data is that of `code.len()`.
    homes: Vec<usize>,
    code: Vec<Members>,
}

#[derive(Default)]
struct Members {
    weight: usize,
    /// In order: what is at home here, and the functions of which it holds copies.
    positions: Vec<usize>,
}

/// What one LLVM module is to hold.
pub(crate) struct Part<'a> {
    partition: &'a Partition<'a>,
    pub number: usize,
    pub weight: usize,
    /// Emitted whether used or not, in order.
    roots: Vec<usize>,
}

impl<'m> Partition<'m> {
    pub fn whole(module: &'m Module) -> Self {
        let symbols = module.items.iter().enumerate();
        let symbols = symbols.filter(|it| matches!(it.1, Item::Function(_) | Item::Global(_)));
        let positions = symbols.filter_map(|(at, item)| Some((item.name()?, at))).collect();
        Self { items: &module.items, positions, division: None }
    }

    /// `None` if the module is too small to divide, or too closely tied.
    pub fn divided(module: &'m Module, layouts: &Layouts, needs: Needs) -> Option<Self> {
        let part_weight = if needs.optimize { OPTIMIZED_PART_WEIGHT } else { PART_WEIGHT };
        let values: usize = module.functions().map(|it| it.body.value_count()).sum();
        // Most modules are spared the search for references.
        if values < part_weight {
            return None;
        }
        let whole = Self::whole(module);
        let nodes = graph::nodes(module, &whole.positions);
        let mut ties = Ties::new(module, &nodes, layouts, needs);
        let (homes, mut code) = distribute(&nodes, &mut ties, part_weight)?;
        for members in &mut code {
            add_copies(&mut members.positions, &nodes, &ties.sharing);
        }
        let division = Division { needs, sharing: ties.sharing, homes, code };
        Some(Self { division: Some(division), ..whole })
    }

    /// The parts that hold the functions, in the module's order. A whole module has one.
    pub fn code(&self) -> Vec<Part<'_>> {
        let Some(division) = &self.division else {
            let roots = (0..self.items.len()).filter(|&at| is_always_emitted(&self.items[at]));
            return vec![Part { partition: self, number: 0, weight: 0, roots: roots.collect() }];
        };
        let part = |(number, members): (usize, &Members)| Part {
            partition: self,
            number,
            weight: members.weight,
            roots: members.positions.clone(),
        };
        division.code.iter().enumerate().map(part).collect()
    }

    /// The part of data, given the globals that the compiled code turned out to use.
    pub fn data(&self, used: impl Iterator<Item = Name>) -> Option<Part<'_>> {
        let division = self.division.as_ref()?;
        let number = division.code.len();
        let exported = (0..self.items.len()).filter(|&at| is_always_emitted(&self.items[at]));
        let mut roots: Vec<_> = exported
            .chain(used.filter_map(|name| self.positions.get(&name).copied()))
            .filter(|&at| division.homes[at] == number && division.sharing[at] != Sharing::Repeated)
            .filter(|&at| linkage(&self.items[at]).is_some())
            .collect();
        roots.sort_unstable();
        roots.dedup();
        Some(Part { partition: self, number, weight: 0, roots })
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

    /// Those whose bodies it holds.
    pub fn functions(&self) -> impl Iterator<Item = &'a Function> {
        self.roots().filter_map(|item| match item {
            Item::Function(function) if !function.is_declaration() => Some(function),
            _ => None,
        })
    }

    pub fn is_home_of(&self, name: Name) -> bool {
        matches!(self.role(name), Role::Definition | Role::KeptDefinition)
    }

    /// What the module only declares has the role of a definition: it is emitted as it stands.
    pub fn role(&self, name: Name) -> Role {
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
            Sharing::Copied if is_held => Role::Copy,
            _ if linkage == "internal" => Role::LocalDeclaration,
            _ => Role::Declaration,
        }
    }
}

/// Most of a module's bytes can be descriptions of other modules' types. Whoever uses one of those
/// has a copy, so only the ones used here are emitted.
fn is_always_emitted(item: &Item) -> bool {
    match item {
        Item::Function(_) => true,
        Item::Global(global) => {
            !global.is_declaration() && !global.linkage().starts_with("linkonce")
        }
        _ => false,
    }
}

/// Fills parts with clusters in the module's order, since neighbours tend to call each other. Gives
/// the home of each item, and the parts.
fn distribute(
    nodes: &[Node],
    ties: &mut Ties,
    part_weight: usize,
) -> Option<(Vec<usize>, Vec<Members>)> {
    let clusters: Vec<_> = (0..nodes.len()).map(|at| ties.cluster(at)).collect();
    let mut weights = vec![0; nodes.len()];
    for at in (0..nodes.len()).filter(|&at| ties.sharing[at] != Sharing::Repeated) {
        weights[clusters[at]] += nodes[at].weight;
    }
    let total: usize = weights.iter().sum();
    let count = (total / part_weight).min(MOST_PARTS);
    let heaviest = weights.iter().copied().max()?;
    if count < 2 || total - heaviest < part_weight {
        return None;
    }

    let mut code: Vec<Members> = Vec::new();
    let mut homes: Vec<Option<usize>> = vec![None; nodes.len()];
    for at in 0..nodes.len() {
        if weights[at] > 0 {
            // The cluster goes where most of it falls.
            if code.last().is_none_or(|last| last.weight + weights[at] / 2 > total / count) {
                code.push(Members::default());
            }
            code.last_mut()?.weight += weights[at];
            homes[at] = Some(code.len() - 1);
        }
        homes[at] = homes[clusters[at]];
        if let Some(home) = homes[at] {
            code[home].positions.push(at);
        }
    }
    Some((homes.into_iter().map(|home| home.unwrap_or(code.len())).collect(), code))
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
                Sharing::Declared | Sharing::Private => None,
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
