#include "host/modules/sampling/stack.h"
#include "host/modules/support/runtime.h"

namespace extrae::modules::sampling {

bool open_unwinder() {
  runtime().warn("sampling without callers: this install was built without libunwind");
  return false;
}

size_t find_callers(const ucontext_t& /*context*/, std::span<uint64_t> /*addresses*/) { return 0; }

}  // namespace extrae::modules::sampling
