// What is particular to the tasks of a workflow.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "offline/model/definitions.h"

namespace extrae::model {

// The ids of the labels of Key::Meaning::kTaskStatus.
enum class TaskStatus : uint8_t { kUnknown, kCompleted, kFailed, kAborted, kCached, kCutOff };

inline bool is_unfinished(TaskStatus status) {
  return status == TaskStatus::kAborted || status == TaskStatus::kCutOff;
}

inline TaskStatus task_status(Attributes attributes) {
  const auto* label = find_attribute<Label>(attributes, Key::Meaning::kTaskStatus);
  const bool is_known =
      label != nullptr && label->id > 0 && label->id <= static_cast<int64_t>(TaskStatus::kCutOff);
  return is_known ? static_cast<TaskStatus>(label->id) : TaskStatus::kUnknown;
}

// In nanoseconds, from an attribute in milliseconds.
inline std::optional<uint64_t> task_time(Attributes attributes, Key::Meaning meaning) {
  constexpr int64_t kMillisecond = 1'000'000;
  const auto* time = find_attribute<int64_t>(attributes, meaning);
  if (time == nullptr || *time < 0) return std::nullopt;
  return std::min(*time, INT64_MAX / kMillisecond) * kMillisecond;
}

}  // namespace extrae::model
