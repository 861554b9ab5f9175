// A thread that has CUPTI hand over its buffers ten times a second, and records what is in them. CUPTI's
// callbacks only queue the buffers, so neither its threads nor the program's do that work.
#pragma once

#include "host/modules/cuda/cupti_library.h"

namespace extrae::modules::cuda {

void CUPTIAPI give_buffer(uint8_t** buffer, size_t* size, size_t* most_records);
void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t* buffer, size_t size, size_t used);

// It also collects before a run ends, and at exit.
bool start_collector();

}  // namespace extrae::modules::cuda
