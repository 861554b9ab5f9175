/* Rank 0 runs ahead of rank 1, so messages and broadcasts are under way at every moment. Sizes number them.
 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv) {
  enum { kRounds = 20, kSteps = 10 };
  char data[kRounds * kSteps + 1] = {0};
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int size = 1; size <= kRounds * kSteps; ++size) {
    if (rank == 0) MPI_Send(data, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(data, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(data, size, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank == 1) usleep(2000);
    if (size % kSteps == 0) MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
