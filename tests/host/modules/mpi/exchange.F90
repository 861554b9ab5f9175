program exchange
#if BINDING == 8
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
#elif BINDING == 90
  use mpi
  implicit none
  integer :: requests(2)
#else
  implicit none
  include 'mpif.h'
  integer :: requests(2)
#endif
  integer :: me, error, mine(3), theirs(3), everyone(6)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
  mine = me
  call MPI_Irecv(theirs, 3, MPI_INTEGER, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(mine, 3, MPI_INTEGER, 1 - me, 7, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Allgatherv(mine, 3, MPI_INTEGER, everyone, [3, 3], [0, 3], MPI_INTEGER, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (any(theirs /= 1 - me) .or. sum(everyone) /= 3) stop 1
end program
