// Memory straight from the kernel: zeroed, signal-safe, and independent of the host's allocator.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

#include "shared/platform/race_detector.h"

namespace extrae::platform {

// Null on failure. Pages cost memory only once touched.
inline void* allocate_pages(size_t size) {
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

inline void free_pages(void* pages, size_t size) { munmap(pages, size); }

// Puts blank private memory in place of a mapping. Pointers into it stay harmless to use.
inline bool blank_pages(void* pages, size_t size) {
  announce_remapping(pages, size);
  return mmap(pages, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED,
              -1, 0) != MAP_FAILED;
}

template <typename T>
T* create_in_pages() {
  void* pages = allocate_pages(sizeof(T));
  return pages == nullptr ? nullptr : new (pages) T;
}

template <typename T>
void destroy_in_pages(T* object) {
  if (object == nullptr) return;
  object->~T();
  free_pages(object, sizeof(T));
}

}  // namespace extrae::platform
