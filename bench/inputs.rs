//! Fortran sources of any size, in the styles that cost a compiler most.

pub fn one_line() -> String {
    "print *, 'hello'; end\n".into()
}

/// Procedures of 30 lines each: loops, array syntax, complex arithmetic and calls.
pub fn numeric(procedures: usize) -> String {
    let procedure = |k: usize| {
        let (previous, weight, reach) = (k.saturating_sub(1), k % 7 + 1, k % 3 + 1);
        format!(
            "subroutine kernel{k}(n, m, a, x, y, z, residual)
  implicit none
  integer, intent(in) :: n, m
  real(8), intent(inout) :: a(n, m), x(n), y(m)
  complex(8), intent(inout) :: z(n)
  real(8), intent(out) :: residual
  real(8) :: pivot, total
  integer :: i, j
  do j = 1, m
    total = 0
    do i = 1, n
      total = total + a(i, j) * x(i)
    end do
    y(j) = y(j) + {weight}.0d0 * total
  end do
  pivot = abs(a(1, 1))
  do i = {reach} + 1, n - {reach}
    if (abs(a(i, 1)) > pivot) then
      pivot = abs(a(i, 1))
    else if (x(i) < 0) then
      x(i) = sqrt(x(i - {reach})**2 + x(i + {reach})**2)
    end if
    z(i) = z(i) * cmplx(cos(x(i)), sin(x(i)), 8) + {k}
  end do
  a(:, m) = a(:, m) - x / (pivot + 1)
  residual = sum(y * y)
  if (residual > {k}.0d3) call refine{previous}(n, x, residual)
  if (residual < 0) print *, 'kernel {k} failed at', i, residual
end subroutine

"
        )
    };
    (0..procedures).map(procedure).collect()
}

/// One module of polymorphic types. Each holds a few others, so FIR spells out long types.
pub fn derived_types(types: usize) -> String {
    let mut declarations = String::new();
    let mut procedures = String::new();
    for k in 1..=types {
        let inner = k / 3;
        declarations += &format!(
            "  type, extends(base) :: node{k}
    real(8), allocatable :: values(:)
    type(node{inner}), allocatable :: inner
    type(node{k}), pointer :: next => null()
    class(base), allocatable :: payload
  contains
    procedure :: weight => weight{k}
    procedure :: adopt => adopt{k}
  end type
"
        );
        procedures += &format!(
            "  recursive real(8) function weight{k}(self) result(total)
    class(node{k}), intent(in) :: self
    total = sum(self%values) + self%inner%weight()
    if (associated(self%next)) total = total + self%next%weight()
  end function
  subroutine adopt{k}(self, other)
    class(node{k}), intent(inout) :: self
    class(base), intent(in) :: other
    select type (other)
    type is (node{inner})
      self%inner = other
    class default
      self%payload = other
    end select
    self%name = self%name // ' {k}'
    self%values = [self%values, other%weight()]
  end subroutine
"
        );
    }
    format!(
        "module nodes
  implicit none
  type :: base
    character(:), allocatable :: name
  contains
    procedure :: weight => weight0
  end type
  type, extends(base) :: node0
  end type
{declarations}contains
  real(8) function weight0(self)
    class(base), intent(in) :: self
    weight0 = len(self%name)
  end function
{procedures}end module
"
    )
}

/// Procedures that only use the types of [`derived_types`]. Their FIR repeats the types' descriptions.
pub fn type_users(types: usize) -> String {
    let procedure = |k| {
        format!(
            "subroutine grow{k}(tree, total)
  use nodes
  class(base), allocatable, intent(inout) :: tree
  real(8), intent(out) :: total
  type(node{k}) :: fresh
  fresh%values = [1, 2, {k}]
  call fresh%adopt(tree)
  tree = fresh
  total = tree%weight()
end subroutine
"
        )
    };
    (1..=types).map(procedure).collect()
}

/// Small public functions, each of which calls the one before.
pub fn call_chain(functions: usize) -> String {
    let function = |k: usize| {
        let value = if k == 0 { "x".to_owned() } else { format!("link{}(x + {k})", k - 1) };
        format!("real function link{k}(x)\n  link{k} = 0.5 * {value}\nend function\n")
    };
    format!(
        "module chain\ncontains\n{}end module\n",
        (0..functions).map(function).collect::<String>()
    )
}

/// One procedure with this many loops, each with a branch and its own variable.
pub fn long_procedure(loops: usize) -> String {
    let nest = |k| {
        format!(
            "  s{k} = x({k})
  do i = 1, n
    if (x(i) > {k}) s{k} = s{k} + x(i)
  end do
  call report(s{k})
"
        )
    };
    let nests: String = (1..=loops).map(nest).collect();
    format!("subroutine long(n, x)\n  real :: x(n)\n{nests}end subroutine\n")
}

/// A module of tables and messages, and little code.
pub fn tables(count: usize) -> String {
    let table = |k| {
        format!(
            "  real(8) :: table{k}(100) = [({k} + 0.5d0 * i, i = 1, 100)]
  character(20) :: title{k} = 'table {k}'
"
        )
    };
    format!(
        "module data\n  integer :: i\n{}end module\n",
        (0..count).map(table).collect::<String>()
    )
}

/// A program with small types that each point at all the others.
pub fn tangled_types(types: usize) -> String {
    let links: String =
        (0..types).map(|k| format!("    type(t{k}), pointer :: p{k} => null()\n")).collect();
    let declare = |k| format!("  type :: t{k}\n    integer :: tag = {k}\n{links}  end type\n");
    let declarations: String = (0..types).map(declare).collect();
    format!(
        "module mesh\n{declarations}end\nuse mesh\ntype(t0) :: first\nallocate (first%p1)\n\
         allocate (first%p1%p2)\nprint *, first%p1%p2%tag\nend\n"
    )
}
