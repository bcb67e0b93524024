//! A program as data: enough to print it, and to follow which memory each statement touches.
//!
//! Subscripts and branches depend only on counters, which are default integers. All other variables
//! have the program's one numeric type, and their values never affect control flow.

pub type VariableId = usize;
pub type CounterId = usize;
pub type ProcedureId = usize;
pub type StatementId = usize;

pub struct Program {
    pub seed: u64,
    /// The program's numeric type, such as `real(8)`.
    pub ty: &'static str,
    /// The extent of a vector. The variable `n` holds it too, hidden from the optimiser.
    pub extent: usize,
    /// The stride of the second table of subscripts.
    pub stride: usize,
    pub blocks: Vec<CommonBlock>,
    pub variables: Vec<Variable>,
    pub module_variables: Vec<VariableId>,
    /// The first is only the interface of procedure arguments. The last is where the program starts.
    pub procedures: Vec<Procedure>,
    pub statements: Vec<Statement>,
}

/// A scalar or none, two vectors, and a member of another type that gives the block an odd size.
pub struct CommonBlock {
    pub has_scalar: bool,
    pub is_target: bool,
    /// The type and initial value of the member that gives the block an odd size.
    pub tail: (String, &'static str),
    pub has_block_data: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector,
    /// Twice as long as a vector.
    Wide,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A scalar, or an array of explicit shape.
    Plain,
    Allocatable,
    /// The allocatable component of a variable of derived type.
    Component,
    Pointer,
    AssumedShape,
    Contiguous,
    AssumedSize,
    Value,
    /// In a common block: the block's index, and the element at which the variable starts.
    Common(usize, usize),
}

impl Form {
    pub fn is_allocatable(self) -> bool {
        matches!(self, Self::Allocatable | Self::Component)
    }
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub shape: Shape,
    pub form: Form,
    /// Whether a pointer may be associated with it.
    pub is_target: bool,
    pub is_dummy: bool,
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    Module,
    /// It is called through an implicit interface.
    External,
    Internal(ProcedureId),
}

#[derive(Clone, Default)]
pub struct Procedure {
    pub home: Home,
    /// The index of the source file that holds the procedure.
    pub file: usize,
    pub dummies: Vec<VariableId>,
    pub counter_dummies: Vec<CounterId>,
    pub takes_counters_by_value: bool,
    /// One counter for each loop depth.
    pub loop_counters: Vec<CounterId>,
    pub locals: Vec<VariableId>,
    /// The function result, which is one of the locals.
    pub result: Option<VariableId>,
    /// Whether it has the interface of procedure arguments.
    pub is_visitor: bool,
    pub takes_visitor: bool,
    pub is_recursive: bool,
    /// Whether it has no loops, and is likely to be inlined.
    pub is_small: bool,
    pub body: Vec<StatementId>,
}

#[derive(Clone)]
pub enum Index {
    Constant(usize),
    /// A counter plus an offset.
    Counter(CounterId, isize),
    Half(CounterId),
    Table(usize, Box<Index>),
}

/// All but an element and a whole scalar have the extent of a vector.
#[derive(Clone)]
pub enum Part {
    Whole,
    Element(Index),
    Reversed,
    /// Every other element of a wide array, from this one on.
    Strided(usize),
    /// Consecutive elements of a wide array, from this one on.
    Window(Index),
}

#[derive(Clone)]
pub struct Place {
    pub variable: VariableId,
    pub part: Part,
}

/// The position of a statement in the program.
#[derive(Clone, Copy)]
pub struct Site {
    pub procedure: ProcedureId,
    pub loops: usize,
    /// How many loops and other constructs enclose the statement.
    pub nesting: usize,
    /// The array that the statements of a loop mostly work on.
    pub subject: Option<VariableId>,
}

#[derive(Clone)]
pub struct Statement {
    pub site: Site,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    Named(ProcedureId),
    /// The procedure argument of this procedure.
    VisitorOf(ProcedureId),
}

#[derive(Clone, Copy)]
pub enum Relation {
    Differs,
    Exceeds,
}

#[derive(Clone)]
pub enum Action {
    /// Reads and then writes.
    Compute {
        text: String,
        reads: Vec<Place>,
        write: Option<Place>,
    },
    /// Gives an allocatable new storage and a new value.
    Reallocate {
        text: String,
        variable: VariableId,
        source: Option<VariableId>,
    },
    Point {
        pointer: VariableId,
        target: Place,
    },
    Allocate {
        pointer: VariableId,
    },
    /// A `deallocate` with `stat=`, whose value is printed.
    Deallocate {
        pointer: VariableId,
    },
    Call {
        callee: Callee,
        actuals: Vec<Place>,
        counters: Vec<Index>,
        visitor: Option<Callee>,
        is_forced_inline: bool,
    },
    If {
        test: (CounterId, Relation, usize),
        then: Vec<StatementId>,
        otherwise: Vec<StatementId>,
    },
    /// A loop from `first` to `short` elements before a vector's end, or in reverse.
    Loop {
        first: usize,
        short: usize,
        is_backward: bool,
        is_constant: bool,
        body: Vec<StatementId>,
    },
    Sequence(Vec<StatementId>),
}

impl Program {
    pub fn entry(&self) -> ProcedureId {
        self.procedures.len() - 1
    }

    pub fn length(&self, shape: Shape) -> usize {
        match shape {
            Shape::Scalar => 1,
            Shape::Vector => self.extent,
            Shape::Wide => 2 * self.extent,
        }
    }

    /// An element of one of two tables of subscripts, which `fill_tables` makes when the program runs.
    pub fn table(&self, table: usize, at: usize) -> Option<usize> {
        (at <= self.extent).then(|| 1 + at * [1, self.stride][table] % self.extent)
    }

    pub fn host(&self, procedure: ProcedureId) -> Option<ProcedureId> {
        match self.procedures[procedure].home {
            Home::Internal(host) => Some(host),
            _ => None,
        }
    }

    pub fn interface(&self, callee: Callee) -> &Procedure {
        match callee {
            Callee::Named(procedure) => &self.procedures[procedure],
            Callee::VisitorOf(_) => &self.procedures[0],
        }
    }

    /// The counters that have a value at `site`, the innermost last.
    pub fn counters(&self, site: Site) -> Vec<CounterId> {
        let own = &self.procedures[site.procedure];
        let of_host = self.host(site.procedure).map(|host| &self.procedures[host].counter_dummies);
        let all = of_host.into_iter().flatten().chain(&own.counter_dummies);
        all.chain(&own.loop_counters[..site.loops]).copied().collect()
    }
}
