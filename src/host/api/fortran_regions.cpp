// The Fortran module's extrae_enter and extrae_leave. They carry no scope from one to the other, so each
// thread remembers its regions that were not recorded: their attributes must not go to the region around
// them, and their ends must not be recorded.
#include <utility>

#include "extrae/detail/scopes.h"
#include "host/runtime/gate.h"
#include "host/runtime/process.h"
#include "host/runtime/thread_binding.h"
#include "host/runtime/thread_state.h"

namespace {

namespace runtime = extrae::runtime;

// Null until the thread has recorded in this session.
[[gnu::noinline]] runtime::SkippedRegions* skipped_regions_of(const runtime::ThreadState& thread) {
  const uint32_t epoch = runtime::read_epoch();
  if (thread.stream == nullptr || epoch == runtime::kClosed) return nullptr;
  const bool is_bound =
      thread.bound_epoch == epoch || runtime::is_this_thread_bound(runtime::LockedProcess());
  return is_bound ? &thread.stream->skipped_regions : nullptr;
}

void skip(extrae_region_t region) {
  runtime::ThreadState& thread = *runtime::address_of_this_thread();
  if (runtime::SkippedRegions* skipped = skipped_regions_of(thread)) {
    skipped->push(region, std::exchange(thread.innermost_call, EXTRAE_SKIPPED_));
  } else {
    thread.innermost_call = runtime::kNoneRecorded;
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the runtime exports names of this form
extern "C" {

// Returns 0 if the region need not be left. A caller that asks for that does not leave it in a pause.
EXTRAE_API int Extrae_fortran_enter(extrae_region_t region, int asks) {
  if (Extrae_enter(region) != 0) return 1;
  if (!EXTRAE_IS_STARTED_() || (asks != 0 && Extrae_is_recording() == 0)) return 0;
  skip(region);
  return 1;
}

EXTRAE_API void Extrae_fortran_leave(extrae_region_t region) {
  runtime::ThreadState& thread = *runtime::address_of_this_thread();
  if (thread.innermost_call == runtime::kNoneRecorded) return;
  runtime::SkippedRegions* skipped =
      thread.innermost_call == EXTRAE_SKIPPED_ ? skipped_regions_of(thread) : nullptr;
  if (skipped != nullptr && skipped->is_on_top(region)) {
    thread.innermost_call = skipped->pop();
  } else {
    Extrae_leave(region);
  }
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
