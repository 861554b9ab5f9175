// Without a driver nothing starts this module, so a CUDA program is told at its exit why it has no GPU rows.
#pragma once

namespace extrae::modules::cuda {

// Whether the process has CUDA's libraries, or the executable has code for a GPU.
bool is_cuda_program();

// Null if there are a driver and a device.
const char* what_the_machine_lacks();

}  // namespace extrae::modules::cuda
