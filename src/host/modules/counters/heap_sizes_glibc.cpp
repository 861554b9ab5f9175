#include "host/modules/counters/heap_sizes.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "host/modules/support/untraced.h"
#include "shared/platform/file_system.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/iteration.h"
#include "shared/platform/loaded_object.h"
#include "shared/platform/text.h"

namespace extrae::modules::counters {
namespace {

// mallinfo2 came with glibc 2.33. mallinfo has the same fields in 32 bits.
template <typename Number>
struct Figures {
  Number arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

// These order nothing else.
constinit std::atomic<void*> query{nullptr};
constinit std::atomic<bool> is_query_wide{false};
constinit std::atomic<uintptr_t> libc_begin{0};
constinit std::atomic<uintptr_t> libc_end{UINTPTR_MAX};

// Only a signal that interrupts the C library gets us called while this thread holds one of the locks that
// the query takes.
bool may_hold_heap_lock() {
  bool is_in_libc = false;
  platform::search_frames([&](_Unwind_Context* frame) {
    int is_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
    is_in_libc = is_interrupted != 0 && address >= libc_begin && address < libc_end;
    return is_in_libc;
  });
  return is_in_libc;
}

// The heap is part of the data segment, whose pages are the sixth number. False if /proc does not tell.
bool fits_32_bits() {
  std::array<char, 160> buffer{};
  std::string_view numbers = platform::read_line("/proc/self/statm", buffer);
  for (int skipped = 0; skipped < 5; ++skipped) platform::take_item(numbers, ' ');
  const uint64_t pages = platform::number_in(platform::take_item(numbers, ' '));
  return pages > 0 && pages * getpagesize() <= UINT32_MAX;
}

template <typename Number>
HeapSizes ask() {
  const auto figures = reinterpret_cast<Figures<Number> (*)()>(query.load())();
  return {figures.arena, figures.hblkhd, figures.uordblks, figures.fordblks};
}

}  // namespace

// The C library's own: another allocator's might want a lock that its caller holds.
bool prepare_heap_sizes() {
  void* libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
  if (libc == nullptr) return false;
  void* wide = dlsym(libc, "mallinfo2");
  forget_loader_error();
  is_query_wide = wide != nullptr;
  query = wide != nullptr ? wide : dlsym(libc, "mallinfo");
  if (const auto object = platform::find_loaded_object(reinterpret_cast<uintptr_t>(query.load()))) {
    libc_begin = object->begin;
    libc_end = object->end;
  }
  return query != nullptr;
}

std::optional<HeapSizes> read_heap_sizes() {
  if (may_hold_heap_lock()) return std::nullopt;
  const platform::HostGuard guard;
  if (is_query_wide) return ask<size_t>();
  return fits_32_bits() ? std::optional(ask<uint32_t>()) : std::nullopt;
}

}  // namespace extrae::modules::counters
