//! The probabilities with which a program is generated. A bug shows only when several features
//! coincide, which is rare with uniform probabilities. So each program has a theme that favours
//! some.

/// Probabilities, as percentages. Each comment names the event.
#[derive(Clone, Copy)]
pub struct Odds {
    // The program has each of these features at all.
    pub pointers: usize,
    pub common_blocks: usize,
    pub allocatables: usize,
    pub visitors: usize,
    pub recursion: usize,
    pub internal_procedures: usize,
    pub several_files: usize,
    /// A dummy is an array.
    pub array_dummy: usize,
    /// A procedure takes a counter.
    pub counter_dummy: usize,
    /// A statement of a small procedure tests that counter.
    pub choice: usize,
    /// An operand is a variable of the module, a common block or the host.
    pub outer_operand: usize,
    /// A loop or a call works on such a variable.
    pub outer_subject: usize,
    /// A subscript in a loop is not the loop's counter.
    pub neighbour: usize,
    /// A fixed subscript that is not next to a call is known only at run time.
    pub hidden_subscript: usize,
    /// An assignment comes before a call; an assignment comes after it.
    pub around_call: [usize; 2],
    pub array_statement: usize,
    pub constant_value: usize,
    /// An otherwise rare choice is made, such as a reversed section or another subscript.
    pub variety: usize,
}

const MIXED: Odds = Odds {
    pointers: 50,
    common_blocks: 40,
    allocatables: 50,
    visitors: 50,
    recursion: 50,
    internal_procedures: 50,
    several_files: 70,
    array_dummy: 50,
    counter_dummy: 70,
    choice: 30,
    outer_operand: 25,
    outer_subject: 30,
    neighbour: 40,
    hidden_subscript: 40,
    around_call: [40, 40],
    array_statement: 30,
    constant_value: 15,
    variety: 25,
};

const PLAIN: Odds = Odds {
    pointers: 10,
    common_blocks: 15,
    allocatables: 10,
    visitors: 5,
    recursion: 5,
    internal_procedures: 10,
    several_files: 15,
    array_statement: 5,
    variety: 7,
    ..MIXED
};

/// The relative frequency of each theme.
pub const WEIGHTS: [usize; 5] = [2, 2, 3, 2, 1];

pub const THEMES: [Odds; 5] = [
    MIXED,
    // Loops that pass neighbouring elements.
    Odds {
        array_dummy: 0,
        counter_dummy: 10,
        outer_operand: 0,
        outer_subject: 10,
        neighbour: 90,
        around_call: [95, 5],
        constant_value: 60,
        ..PLAIN
    },
    // Callees that also access their actual arguments by name.
    Odds {
        pointers: 20,
        internal_procedures: 25,
        array_dummy: 0,
        counter_dummy: 95,
        choice: 70,
        outer_operand: 85,
        outer_subject: 97,
        neighbour: 5,
        hidden_subscript: 15,
        around_call: [5, 5],
        ..PLAIN
    },
    // Arrays that are passed on, copied and pointed at.
    Odds {
        pointers: 100,
        array_dummy: 97,
        counter_dummy: 25,
        choice: 10,
        outer_operand: 5,
        outer_subject: 5,
        hidden_subscript: 90,
        around_call: [95, 95],
        constant_value: 5,
        ..PLAIN
    },
    // Whole arrays in storage that is shared or moves.
    Odds {
        common_blocks: 90,
        visitors: 15,
        recursion: 15,
        internal_procedures: 15,
        outer_operand: 50,
        outer_subject: 70,
        array_statement: 75,
        constant_value: 30,
        ..MIXED
    },
];
