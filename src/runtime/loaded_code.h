// Tells the recording which file the code at an address came from, so that the merger can name it.
#pragma once

#include <cstdint>

namespace extrae::runtime {

void define_code_at_nonzero(uint64_t address);

// Call it before recording the address, so that a kill cannot come between. Signal-safe; it locks only for
// an object that is new to the recording.
inline void define_code_at(uint64_t address) {
  if (address != 0) define_code_at_nonzero(address);
}

}  // namespace extrae::runtime
