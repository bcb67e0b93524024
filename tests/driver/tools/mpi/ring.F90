! Two ranks exchange arrays without blocking, and then share a sum among their threads.
module exchanging
#ifdef F08
  use mpi_f08
#define REQUEST type(mpi_request)
#elif defined(MODULE)
  use mpi
#define REQUEST integer
#else
#define REQUEST integer
  include 'mpif.h'
#endif
contains
  ! The optimiser must not carry what it knows of a buffer past the wait, whose arguments do not name it.
  subroutine exchange(mine, theirs, other)
    real(8), asynchronous :: mine(1000), theirs(1000)
    integer :: other, error
    REQUEST :: sending, receiving
    theirs = -1
    call mpi_irecv(theirs, 1000, mpi_double_precision, other, 0, mpi_comm_world, receiving, error)
    call mpi_isend(mine, 1000, mpi_double_precision, other, 0, mpi_comm_world, sending, error)
    call mpi_wait(receiving, mpi_status_ignore, error)
    call mpi_wait(sending, mpi_status_ignore, error)
    mine = theirs + 1
  end
end

program ring
  use exchanging
  implicit none
  real(8), asynchronous :: mine(1000), theirs(1000)
  real(8) :: total
  integer :: rank, level, error, i
  call mpi_init_thread(mpi_thread_funneled, level, error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  mine = [(i * (rank + 1), i = 1, 1000)]
  call exchange(mine, theirs, 1 - rank)
  total = 0
  !$omp parallel do reduction(+:total) num_threads(2)
  do i = 1, 1000
    total = total + mine(i) * (rank + 1)
  end do
  call mpi_allreduce(mpi_in_place, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
  if (rank == 0) print '(i0)', nint(total)
  call mpi_finalize(error)
end
