/* Passes a token round the ranks. It knows nothing of tracing:
 *   extrae run --with mpi -o ring.prv -- mpirun -np 4 ./ring
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  int token = rank;
  int sum = 0;
  for (int step = 0; step < size; ++step) {
    MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % size, step, (rank + size - 1) % size, step,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += token;
  }
  int total = 0;
  MPI_Reduce(&sum, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks saw tokens that add up to %d\n", size, total);
  MPI_Finalize();
  return 0;
}
