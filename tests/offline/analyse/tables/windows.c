/* One-sided calls among four ranks. The window's group is the last three, or with an argument all, in
 * reverse. */
#include <mpi.h>

int main(int argc, char** argv) {
  int rank = 0;
  int values[8] = {0};
  int result[4] = {0};
  int* exposed = 0;
  MPI_Comm part;
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, argc == 1 && rank == 0, -rank, &part);
  MPI_Win_allocate(64 * sizeof(int), sizeof(int), MPI_INFO_NULL, part, (void*)&exposed, &window);
  MPI_Win_fence(0, window);
  if (rank == 1) {
    MPI_Put(values, 5, MPI_INT, 0, 0, 5, MPI_INT, window);
    MPI_Get(result, 3, MPI_INT, 1, 8, 3, MPI_INT, window);
    MPI_Put(values, 5, MPI_INT, MPI_PROC_NULL, 0, 5, MPI_INT, window);
    MPI_Send(values, 2, MPI_INT, 3, 0, MPI_COMM_WORLD);
  } else if (rank == 2) {
    MPI_Compare_and_swap(values, values + 1, result, MPI_INT, 0, 16, window);
  } else if (rank == 3) {
    MPI_Recv(result, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
