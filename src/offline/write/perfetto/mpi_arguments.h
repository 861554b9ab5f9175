// An argument of the slice of an MPI call.
#pragma once

#include <cstdint>

#include "offline/model/mpi_parameters.h"

namespace extrae::writers::perfetto {

struct MpiArgument {
  uint32_t parameter;  // an index into analysis::kMpiParameters
  int64_t value;
};

}  // namespace extrae::writers::perfetto
