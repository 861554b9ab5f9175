#include "offline/parallel/bridge.h"

#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

namespace {

int own_rank = 0;

// By their PMPI names, so that a preloaded tracer does not record the merge. The mpi module also takes
// PMPI_Init_thread over, so that one comes straight from MPI's library.
void start(int* rank, int* size) {
  int provided = 0;
  const auto init = reinterpret_cast<decltype(&PMPI_Init_thread)>(dlsym(RTLD_NEXT, "PMPI_Init_thread"));
  init(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  PMPI_Comm_size(MPI_COMM_WORLD, size);
  *rank = own_rank;
}

// A blocking call would spin, and take the core from a rank that still works.
void wait_for(MPI_Request& request) {
  constexpr useconds_t kLongestPause = 2000;
  for (useconds_t pause = 10;; pause += pause < kLongestPause ? 10 : 0) {
    int is_done = 0;
    PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    if (is_done != 0) return;
    usleep(pause);
  }
}

void all_gather(const void* own, void* all, const int* counts, const int* offsets) {
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Iallgatherv(own, counts[own_rank], MPI_BYTE, all, counts, offsets, MPI_BYTE, MPI_COMM_WORLD, &request);
  wait_for(request);
}

// Over TCP, MPICH 4.0 hangs unless the ranks enter MPI_Finalize together, and after all have stopped polling.
void finish() {
  constexpr useconds_t kPause = 20'000;
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Ibarrier(MPI_COMM_WORLD, &request);
  wait_for(request);
  usleep(kPause);
  PMPI_Finalize();
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const extrae::parallel::Bridge extrae_merge_bridge_1{
    start, all_gather, finish};
