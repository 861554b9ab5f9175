/* Two ranks, with one of each kind of MPI record. */
#include <mpi.h>
#include <stddef.h>

int main(void) {
  int rank;
  int value = 0;
  int exposed = 0;
  const int size = 2;
  const int wraps = 1;
  MPI_Comm ring;
  MPI_Comm alone;
  MPI_Comm across;
  MPI_Win window;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &wraps, 0, &ring);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &alone);
  MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, 1 - rank, 0, &across);
  MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 1, 0, 1, across, MPI_STATUS_IGNORE);
  MPI_Bcast(&value, 1, MPI_INT, 0, ring);
  MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, ring, &window);
  MPI_Win_fence(0, window);
  MPI_Put(&value, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
