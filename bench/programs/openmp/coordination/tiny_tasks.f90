! Recursive tasks that do almost nothing.
program tiny_tasks
  implicit none
  !$omp parallel
  !$omp single
  print '(i0)', fibonacci(31)
  !$omp end single
  !$omp end parallel
contains
  recursive integer function fibonacci(n) result(f)
    integer, value :: n
    integer :: one, other
    f = n
    if (n < 2) return
    !$omp task shared(one)
    one = fibonacci(n - 1)
    !$omp end task
    !$omp task shared(other)
    other = fibonacci(n - 2)
    !$omp end task
    !$omp taskwait
    f = one + other
  end
end
