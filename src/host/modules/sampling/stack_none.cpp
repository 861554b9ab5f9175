#include "host/modules/sampling/stack.h"

namespace extrae::modules::sampling {

const char* open_unwinder() { return "this install was built without libunwind"; }

Walked find_callers(const ucontext_t& /*context*/, std::span<uint64_t> /*addresses*/) { return {}; }

}  // namespace extrae::modules::sampling
