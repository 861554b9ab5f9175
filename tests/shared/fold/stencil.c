/* For 2 ranks: enough calls to fill the slots several times. */
#include <mpi.h>

#include "extrae/extrae.h"

int main(int argc, char** argv) {
  static double out[64];
  static double in[128];
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const extrae_region_t step = Extrae_define_region("step", __FILE__, __LINE__);
  for (int count = 0; count < 3000; ++count) {
    Extrae_enter(step);
    MPI_Sendrecv(out, 1 + count % 3 + rank, MPI_DOUBLE, 1 - rank, 0, in, 64, MPI_DOUBLE, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (count % 10 == 0) MPI_Allreduce(out, in, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (count % 100 == 0) MPI_Gather(out, 8, MPI_DOUBLE, in, 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    Extrae_leave(step);
  }
  MPI_Bcast(out, 64, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  return MPI_Finalize();
}
