// The callers of interrupted code. A build without libunwind takes stack_none.cpp.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace extrae::modules::sampling {

// Returns null, or why it cannot.
const char* open_unwinder();

struct Walked {
  size_t count = 0;
  bool is_whole = false;  // the last is the frame in which the thread began
};

// Stores return addresses, innermost first. Signal-safe, once the unwinder is open.
Walked find_callers(const ucontext_t& context, std::span<uint64_t> addresses);

}  // namespace extrae::modules::sampling
