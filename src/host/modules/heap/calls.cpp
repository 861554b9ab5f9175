#include "host/modules/heap/calls.h"

#include <malloc.h>

#include "host/modules/support/callers.h"
#include "host/modules/support/interposer.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "host/modules/support/thread_storage.h"
#include "shared/format/catalogue.h"
#include "shared/platform/library_function.h"

namespace extrae::modules::heap {
namespace {

// `reading` publishes them.
constinit std::atomic<bool> has_allocations{false};
constinit std::atomic<bool> has_releases{false};
constinit std::atomic<uint64_t> threshold{0};
constinit Callers callers;
constinit OncePerRun reading;
constinit OncePerRun naming;

EXTRAE_PREALLOCATED constinit thread_local bool has_been_called = false;

void read_settings() {
  const bool is_enabled = is_setting_on("heap") && !is_our_own_command();
  has_allocations = is_enabled && is_setting_on("heap_alloc");
  has_releases = is_enabled && is_setting_on("heap_free");
  threshold = Setting("heap_threshold").number();
  callers.read("heap_caller");
}

void name_types() {
  name_nesting_type(
      format::kHeapCallType, "Dynamic memory call",
      {{0, "End"}, {1, "malloc"}, {2, "free"}, {3, "realloc"}, {4, "calloc"}, {5, "posix_memalign"}});
  name_type(format::kHeapSizeType, "Requested size in dynamic memory call");
  name_type(format::kPassedAddressType, "Pointer passed to dynamic memory call");
  name_type(format::kReturnedAddressType, "Pointer returned by dynamic memory call");
}

// The allocator knows a block's size, which saves a table that all threads would share.
bool is_large(size_t size, void* block) {
  return size >= threshold || (block != nullptr && malloc_usable_size(block) >= threshold);
}

// An allocator in front of the module may pass its calls on, so only a trial tells.
[[gnu::constructor]] void warn_if_bypassed() {
  if (!may_be_recording() || !is_setting_on("heap") || is_our_own_command()) return;
  Dl_info allocator{};
  call_untraced([&allocator] {
    decltype(&malloc) allocate = nullptr;
    decltype(&free) release = nullptr;
    if (!platform::find_in(RTLD_DEFAULT, "malloc", allocate) ||
        !platform::find_in(RTLD_DEFAULT, "free", release))
      return;
    has_been_called = false;
    void* block = allocate(1);
    if (!has_been_called) dladdr(reinterpret_cast<void*>(allocate), &allocator);
    release(block);
  });
  if (allocator.dli_fname == nullptr) return;
  const bool is_library = std::string_view(allocator.dli_fname).find(".so") != std::string_view::npos;
  say_why_untraced({"heap calls are not traced: malloc is that of ", allocator.dli_fname,
                    is_library ? "; put libextrae-heap.so before it in LD_PRELOAD"
                               : "; link the allocator as a shared library instead"});
}

}  // namespace

bool begin_call(Call call, size_t size, void* block, const void* call_site) {
  const OwnWork own;
  if (!own.is_programs_call()) {
    has_been_called = true;
    return false;
  }
  reading(read_settings);
  const bool is_free = call == Call::kFree;
  if (!(is_free ? has_releases : has_allocations) || !is_large(size, block)) return false;
  naming(name_types);
  Batch<8 + Callers::kWords> batch;
  batch.event(format::kHeapCallType, static_cast<uint64_t>(call))
      .push_state(is_free ? format::kFreeingState : format::kAllocatingState);
  if (!is_free) batch.event(format::kHeapSizeType, size);
  if (block != nullptr) batch.event(format::kPassedAddressType, reinterpret_cast<uintptr_t>(block));
  if (!is_free && callers.is_wanted()) callers.add_with_site(batch, call_site);
  return batch.write() != 0;
}

void end_call(Call call, const void* result) {
  Batch<8> batch;
  if (call != Call::kFree) batch.event(format::kReturnedAddressType, reinterpret_cast<uintptr_t>(result));
  write_end(batch.event(format::kHeapCallType, 0).pop_state());
}

}  // namespace extrae::modules::heap
