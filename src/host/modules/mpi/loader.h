// Finds the MPI that the process uses, at its first call. Until then nothing of MPI is loaded.
#pragma once

#include "host/modules/mpi/recorder.h"

namespace extrae::mpi {

// The definition that ours hides. Null, with a warning, if there is none.
Function find_real(const char* name);

// One that only forwards, with a warning, if there is none for this MPI.
Recorder load_recorder();

// Call it after load_recorder.
Binding binding_of_profiling_name(const char* name);

}  // namespace extrae::mpi
