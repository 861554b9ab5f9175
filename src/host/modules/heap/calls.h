// The records of heap calls, and whether they are wanted.
#pragma once

#include <cstddef>
#include <cstdint>

namespace extrae::modules::heap {

// Extrae's values.
enum class Call : uint8_t { kMalloc = 1, kFree, kRealloc, kCalloc, kAligned };

// False if nothing was recorded; there must then be no end. `block` is the one that the program passed.
bool begin_call(Call call, size_t size, void* block, const void* call_site);
void end_call(Call call, const void* result);

}  // namespace extrae::modules::heap
