// A workflow's run as its file tells it. Moments are milliseconds since the epoch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "io/findings.h"

namespace extrae::importers::nextflow {

inline constexpr size_t kMostTasks = 1'000'000;
inline constexpr size_t kMostArrows = 10'000'000;

// The numbers are the values of the status type.
enum class Status : uint8_t { kUnknown, kCompleted, kFailed, kAborted, kCached, kCutOff };

// Durations are milliseconds, sizes are bytes, and a percentage is in tenths.
enum Number : uint8_t {
  kId,
  kExit,
  kAttempt,
  kSubmit,
  kStart,
  kComplete,
  kSeen,
  kDuration,
  kRealtime,
  kCpuUse,
  kCpus,
  kMemory,
  kRss,
  kVmem,
  kPeakRss,
  kPeakVmem,
  kCharsRead,
  kCharsWritten,
  kBytesRead,
  kBytesWritten,
  kNumberCount
};

enum Text : uint8_t { kName, kProcess, kTag, kHash, kHost, kWorkDirectory, kProducers, kTextCount };

struct Task {
  std::array<std::optional<int64_t>, kNumberCount> numbers{};
  std::array<std::string, kTextCount> texts{};
  Status status = Status::kUnknown;
};

struct Run {
  std::string path;
  std::string name{};
  std::string host{};
  std::optional<int64_t> begin{};
  std::optional<int64_t> end{};
  bool is_journal = false;
  bool has_start_column = false;
  std::deque<Task> tasks{};
};

inline Task& add_task(Run& run) {
  if (run.tasks.size() == kMostTasks)
    throw io::Error(run.path + " has more than the limit of " + io::counted(kMostTasks, "task"));
  return run.tasks.emplace_back();
}

}  // namespace extrae::importers::nextflow
