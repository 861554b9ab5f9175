// Memory straight from the kernel: zeroed, signal-safe, and independent of the host's allocator.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <new>

namespace extrae::platform {

// Null on failure. Pages cost memory only once touched.
inline void* allocate_pages(size_t size) {
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

inline void free_pages(void* pages, size_t size) { munmap(pages, size); }

// Puts blank private memory in place of a mapping. Pointers into it stay harmless to use, even meanwhile.
// It goes straight to the kernel, since ThreadSanitizer takes mmap for a write that races with such a use.
inline void blank_pages(void* pages, size_t size) {
  constexpr long kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  syscall(SYS_mmap, pages, size, long{PROT_READ | PROT_WRITE}, kFlags, -1L, 0L);
}

template <typename T>
T* create_in_pages() {
  void* pages = allocate_pages(sizeof(T));
  return pages == nullptr ? nullptr : new (pages) T;
}

}  // namespace extrae::platform
