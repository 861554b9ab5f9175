#include "parallel/bridge.h"

#include <mpi.h>
#include <unistd.h>

namespace {

int own_rank = 0;

// By their PMPI names, so that a preloaded tracer does not record the merge.
void start(int* rank, int* size) {
  int provided = 0;
  PMPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  PMPI_Comm_size(MPI_COMM_WORLD, size);
  *rank = own_rank;
}

// A blocking call would spin, and take the core from a rank that still works.
void all_gather(const void* own, void* all, const int* counts, const int* offsets) {
  constexpr useconds_t kLongestPause = 2000;
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Iallgatherv(own, counts[own_rank], MPI_BYTE, all, counts, offsets, MPI_BYTE, MPI_COMM_WORLD, &request);
  for (useconds_t pause = 10;; pause += pause < kLongestPause ? 10 : 0) {
    int is_done = 0;
    PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    if (is_done != 0) return;
    usleep(pause);
  }
}

void finish() { PMPI_Finalize(); }

}  // namespace

extern "C" [[gnu::visibility("default")]] const extrae::parallel::Bridge extrae_merge_bridge_1{
    start, all_gather, finish};
