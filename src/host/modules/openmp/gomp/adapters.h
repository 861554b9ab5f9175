// The calls that LLVM's runtime would get wrong as gcc makes them.
#pragma once

#include "host/modules/openmp/gomp/entry_points.h"

namespace extrae::modules::gomp {

// Each adapter goes on to `llvm_runtime`.
void install_adapters(Runtime& adapted);
void install_taskloops(Runtime& adapted);

}  // namespace extrae::modules::gomp
