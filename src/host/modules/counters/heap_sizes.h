// The sizes of the C library's heap.
#pragma once

#include <cstddef>
#include <optional>

namespace extrae::modules::counters {

struct HeapSizes {
  size_t brk;
  size_t mapped;
  size_t brk_in_use;
  size_t brk_free;
};

// False if this C library does not tell them. It calls the loader.
bool prepare_heap_sizes();

// After that has succeeded. Empty if they cannot be had now. It is safe in a signal handler.
std::optional<HeapSizes> read_heap_sizes();

}  // namespace extrae::modules::counters
