// What a call is recorded as.
#pragma once

#include <cstdint>

#include "shared/format/shmem_calls.h"
#include "shared/format/type_ranges.h"

namespace extrae::shmem {

inline constexpr uint32_t kCallType = format::kShmemCallType;

struct Operation {
  const char* name;
  uint8_t value;
  State state;
  uint8_t times_sent;
  uint8_t times_received;
  mutable uint32_t region = 0;  // until it is first recorded
};

namespace operations {
#define EXTRAE_SHMEM_OPERATION(name, ...) inline constinit const Operation name{"shmem_" #name, __VA_ARGS__};
EXTRAE_SHMEM_OPERATIONS(EXTRAE_SHMEM_OPERATION)
#undef EXTRAE_SHMEM_OPERATION
}  // namespace operations

}  // namespace extrae::shmem
