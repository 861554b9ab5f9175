#include "host/modules/counters/heap_sizes.h"

#include "host/modules/support/runtime.h"

namespace extrae::modules::counters {

bool prepare_heap_sizes() {
  runtime().warn("going on without the sizes of the heap (EXTRAE_MEMUSAGE): musl does not tell them");
  return false;
}

std::optional<HeapSizes> read_heap_sizes() { return std::nullopt; }

}  // namespace extrae::modules::counters
