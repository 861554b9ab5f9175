// The program's calls to CUDA's runtime and driver. They come through CUPTI's callbacks and not as activity
// records, so that they are written at once, by the thread that makes them.
#pragma once

#include "host/modules/cuda/cupti_library.h"

namespace extrae::modules::cuda {

void CUPTIAPI on_call(void* unused, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

void enable_calls(CUpti_SubscriberHandle subscriber);

}  // namespace extrae::modules::cuda
