/* For four ranks: a mesh, a torus, and a grid that wraps one way. Each rank prints what MPI told it. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const int sizes[3] = {2, 2, 1};
  const int periods[3][3] = {{0, 0, 1}, {1, 1, 0}, {1, 0, 0}};
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int index = 0; index < 3; ++index) {
    MPI_Comm grid = MPI_COMM_NULL;
    int place[3];
    MPI_Cart_create(MPI_COMM_WORLD, 3, sizes, periods[index], 0, &grid);
    MPI_Cart_coords(grid, rank, 3, place);
    if (index == 0) printf("%d %d,%d,%d\n", rank, place[0], place[1], place[2]);
  }
  return MPI_Finalize();
}
