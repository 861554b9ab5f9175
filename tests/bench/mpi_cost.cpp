// What tracing adds to an MPI_Sendrecv. One rank exchanges with itself, so no other's timing is in the
// figure. Run it under `extrae run --with mpi`.
#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>

#include "counter_read.h"

namespace {

// A round is short enough to fit a time slice, and long enough to include the writing of a buffer.
constexpr int kCalls = 6'000;
constexpr int kRounds = 201;

double call_ns(decltype(&MPI_Sendrecv) sendrecv) {
  const double out = 1;
  double in = 0;
  const uint64_t began = extrae::platform::monotonic_ns();
  for (int call = 0; call < kCalls; ++call)
    sendrecv(&out, 1, MPI_DOUBLE, 0, 0, &in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return static_cast<double>(extrae::platform::monotonic_ns() - began) / kCalls;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  // From the library itself, since the module also takes over the PMPI_ name.
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_version"), &library);
  auto* bare =
      reinterpret_cast<decltype(&MPI_Sendrecv)>(dlsym(dlopen(library.dli_fname, RTLD_LAZY), "PMPI_Sendrecv"));
  double untraced = 1e9;
  double traced = 1e9;
  double read = 1e9;
  for (int round = 0; round < kRounds; ++round) {
    untraced = std::min(untraced, call_ns(bare));
    traced = std::min(traced, call_ns(MPI_Sendrecv));
    read = std::min(read, counter_read_ns(kCalls));
  }
  std::printf("MPI_Sendrecv: %.1f ns untraced, %.1f ns traced; tracing adds %.1f counter reads\n", untraced,
              traced, (traced - untraced) / read);
  MPI_Finalize();
}
