// The slice that stands for a process's life.
#pragma once

#include <cstdint>

#include "shared/format/catalogue.h"

namespace extrae::analysis {

// It stays open when the process is killed or leaves by exec or _exit, so closing it is no repair.
constexpr bool is_process_slice(uint32_t type) { return type == format::kApplicationType; }

}  // namespace extrae::analysis
