// The module's extrae_enter and extrae_leave. They carry no scope from one to the other, so each thread
// remembers its regions that were not recorded: their attributes must not go to the region around them, and
// their ends must not be recorded.
#include <algorithm>
#include <array>

#include "extrae/attributes.h"
#include "extrae/detail/scopes.h"

namespace {

// Recursion repeats the same one.
struct Skipped {
  extrae_region_t region;
  uint32_t outer_call;
  uint32_t count;
};

// It is small, since the runtime's storage for a thread must fit the loader's reserve.
struct SkippedRegions {
  std::array<Skipped, 8> open{};
  uint32_t size = 0;
};
constinit thread_local SkippedRegions skipped;

void skip(extrae_region_t region) {
  auto& [open, size] = skipped;
  const auto outer_call = static_cast<uint32_t>(extrae_skip_(&Extrae_innermost_call_) >> 32);
  if (size != 0 && open[size - 1].region == region && open[size - 1].outer_call == outer_call) {
    ++open[size - 1].count;
    return;
  }
  // The outermost is the likeliest never to be left.
  if (size == open.size()) std::copy(open.begin() + 1, open.begin() + size--, open.begin());
  open[size++] = {region, outer_call, 1};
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
  auto& [open, size] = skipped;
  if (size == 0 || open[size - 1].region != region || Extrae_innermost_call_ != EXTRAE_SKIPPED_) {
    Extrae_leave(region);
    return;
  }
  Extrae_innermost_call_ = open[size - 1].outer_call;
  if (--open[size - 1].count == 0) --size;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
