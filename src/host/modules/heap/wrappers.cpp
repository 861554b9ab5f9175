// The allocator's functions. Each forwards to whichever allocator the program would have used.
#include "host/modules/heap/calls.h"
#include "host/modules/support/interposer.h"

namespace extrae::modules::heap {
namespace {

// musl's calloc goes on to malloc, and its other aligned forms to aligned_alloc. That is no second call of
// the program's.
template <typename Real, typename... Arguments>
auto call_as_one(Real* real, Arguments... arguments) {
  is_in_module = true;
  const auto result = real(arguments...);
  is_in_module = false;
  return result;
}

// `real` is null only while dlsym looks for it, and dlsym bears a failed allocation.
template <typename Real, typename... Arguments>
[[gnu::always_inline]] inline void* allocate(Call call, size_t total, void* block, Real* real,
                                             Arguments... arguments) {
  if (real == nullptr) return nullptr;
  if (!may_be_recording() || !begin_call(call, total, block, __builtin_return_address(0)))
    return real(arguments...);
  void* result =
      call == Call::kCalloc || call == Call::kAligned ? call_as_one(real, arguments...) : real(arguments...);
  end_call(call, result);
  return result;
}

}  // namespace

EXTRAE_INTERPOSE(void*, calloc, size_t count, size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
  return allocate(Call::kCalloc, total, nullptr, EXTRAE_NEXT(calloc), count, size);
}

EXTRAE_INTERPOSE(void*, realloc, void* block, size_t size) {
  return allocate(Call::kRealloc, size, block, EXTRAE_NEXT(realloc), block, size);
}

EXTRAE_INTERPOSE(void*, aligned_alloc, size_t alignment, size_t size) {
  return allocate(Call::kAligned, size, nullptr, EXTRAE_NEXT(aligned_alloc), alignment, size);
}

EXTRAE_INTERPOSE(void*, memalign, size_t alignment, size_t size) {
  return allocate(Call::kAligned, size, nullptr, EXTRAE_NEXT(memalign), alignment, size);
}

EXTRAE_INTERPOSE(int, posix_memalign, void** result, size_t alignment, size_t size) {
  auto* const real = EXTRAE_NEXT(posix_memalign);
  if (real == nullptr) return ENOMEM;
  const bool is_traced =
      may_be_recording() && begin_call(Call::kAligned, size, nullptr, __builtin_return_address(0));
  if (!is_traced) return real(result, alignment, size);
  const int error = call_as_one(real, result, alignment, size);
  end_call(Call::kAligned, error == 0 ? *result : nullptr);
  return error;
}

EXTRAE_INTERPOSE(void, free, void* block) {
  if (block == nullptr) return;
  auto* const real = EXTRAE_NEXT(free);
  if (real == nullptr) return;
  const bool is_traced = may_be_recording() && begin_call(Call::kFree, 0, block, nullptr);
  real(block);
  if (is_traced) end_call(Call::kFree, nullptr);
}

EXTRAE_INTERPOSE(void*, malloc, size_t size) {
  // The first call of these may come from inside dlerror, where a dlsym would free the error's text again.
  auto* const real = Next<"malloc", decltype(traced_malloc)>::get([] {
    EXTRAE_NEXT(free);
    EXTRAE_NEXT(calloc);
    EXTRAE_NEXT(realloc);
  });
  return allocate(Call::kMalloc, size, nullptr, real, size);
}

}  // namespace extrae::modules::heap
