// What the command needs of MPI. It is built once for each MPI, as lib/extrae/merge-NAME.so, so that the
// command itself links none. An error in MPI ends the whole job, which is MPI's default.
#pragma once

namespace extrae::parallel {

struct Bridge {
  void (*start)(int* rank, int* size);
  // Every rank gets the `counts[r]` bytes of each rank r, at `offsets[r]` in `all`.
  void (*all_gather)(const void* own, void* all, const int* counts, const int* offsets);
  void (*finish)();
};

inline constexpr const char* kBridgeSymbol = "extrae_merge_bridge_1";

}  // namespace extrae::parallel
