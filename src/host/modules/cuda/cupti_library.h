// CUPTI, opened at run time, and only if its records have the layout that we read.
#pragma once

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>

#include "shared/platform/fixed_text.h"

namespace extrae::modules::cuda {

// The records of CUDA 12.0. Later ones only add fields at their ends.
using KernelRecord = CUpti_ActivityKernel9;
using CopyRecord = CUpti_ActivityMemcpy5;
using PeerCopyRecord = CUpti_ActivityMemcpyPtoP4;
using MemsetRecord = CUpti_ActivityMemset4;

struct Cupti {
  decltype(&cuptiGetVersion) get_version;
  decltype(&cuptiGetResultString) get_result_string;
  decltype(&cuptiSubscribe) subscribe;
  decltype(&cuptiUnsubscribe) unsubscribe;
  decltype(&cuptiGetCallbackName) get_callback_name;
  decltype(&cuptiEnableCallback) enable_callback;
  decltype(&cuptiActivityRegisterTimestampCallback) register_clock;
  decltype(&cuptiActivityRegisterCallbacks) register_buffers;
  decltype(&cuptiActivityEnable) enable;
  decltype(&cuptiActivityDisable) disable;
  decltype(&cuptiActivityFlushAll) flush_all;
  decltype(&cuptiActivityGetNextRecord) get_next_record;
  decltype(&cuptiActivityGetNumDroppedRecords) get_dropped;
};

// It warns if it fails.
bool open_cupti();
const Cupti& cupti();

// Warns unless the result is a success.
bool has_succeeded(CUptiResult result);
// The one warning of a process whose CUDA goes unrecorded.
void give_up(platform::TextParts reason);

}  // namespace extrae::modules::cuda
