// The process's use of resources and of the heap.
#pragma once

#include <cstddef>

#include "extrae/types.h"

namespace extrae::modules::counters {

void follow_usage_settings();

// The hook of this name in extrae/interface.h. Signal-safe.
size_t read_usage(int is_start, extrae_type_t* types, extrae_value_t* values);

}  // namespace extrae::modules::counters
