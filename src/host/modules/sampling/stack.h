// The callers of interrupted code. A build without libunwind takes stack_none.cpp.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace extrae::modules::sampling {

// Says why if it cannot.
bool open_unwinder();

// Stores return addresses, innermost first, and returns how many. Signal-safe, once the unwinder is open.
size_t find_callers(const ucontext_t& context, std::span<uint64_t> addresses);

}  // namespace extrae::modules::sampling
