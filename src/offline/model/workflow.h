// What is particular to the tasks of a workflow.
#pragma once

#include <cstdint>

namespace extrae::model {

// The ids of the labels of Key::Meaning::kTaskStatus.
enum class TaskStatus : uint8_t { kUnknown, kCompleted, kFailed, kAborted, kCached, kCutOff };

}  // namespace extrae::model
