// The frames between a call of the C library and the program's own code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace extrae::modules {

// Stores `call_site`, which is a return address on this stack, and those above it up to the first in a
// function of the program. Those in system libraries are 0. The system's functions inside the program stay,
// since the program's code may be inlined in them, and only the merge can tell. Returns how many there are.
// It is signal-safe and no cancellation point, and it changes errno.
size_t find_site_frames(const void* call_site, std::span<uint64_t> addresses);

}  // namespace extrae::modules
