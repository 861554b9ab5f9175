// A workflow's run as its file tells it. Moments are milliseconds since the epoch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/io/dates.h"
#include "offline/io/findings.h"
#include "offline/model/workflow.h"

namespace extrae::readers::nextflow {

inline constexpr size_t kMostTasks = 1'000'000;
inline constexpr size_t kMostArrows = 10'000'000;

// Rounding, and a script that is timed in whole seconds, may put a task's times at odds by this much.
inline constexpr int64_t kClockSlack = 2000;

// The numbers are the values of the status type.
using Status = model::TaskStatus;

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
  kPendingTime,
  kRounding,  // by how much the file's spelling may have moved its times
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
  uint16_t duration_rounding = 0;
  bool has_timed_script = false;  // otherwise its realtime is only the time from its start to its end
  bool has_local_dates = false;
  bool has_milliseconds = false;  // in some date
  // For submit, start and complete. A local time that comes twice, as clocks go back, is taken for the first;
  // the second is this much later.
  std::array<int32_t, 3> repeats{};
};

struct Run {
  std::string path;
  io::Zone zone{};  // of its local dates
  std::string name{};
  std::string host{};
  std::optional<int64_t> begin{};
  std::optional<int64_t> end{};
  std::optional<int64_t> last_alive{};
  bool is_journal = false;
  bool has_start_column = false;
  bool has_times = true;  // false if the columns say at most how long the tasks took
  std::deque<Task> tasks{};
  // By task id: since when it was ready, and waited for the engine to submit it. Some never are.
  std::unordered_map<int64_t, int64_t> pending{};
};

inline void check_task_count(const Run& run, size_t count) {
  if (count > kMostTasks)
    throw io::Error(run.path + " has more than the limit of " + io::counted(kMostTasks, "task"));
}

inline Task& add_task(Run& run) {
  check_task_count(run, run.tasks.size() + 1);
  return run.tasks.emplace_back();
}

// Makes each task as long as its duration and its script say, where its moments disagree with them.
void undo_clock_changes(Run& run, io::Findings& findings);

// The journal that the nf-extrae plugin appends to. Its format is in docs/nextflow-files.md.
bool is_journal(std::string_view text);
void read_journal(std::string_view text, Run& run, io::Findings& findings);

// The file of Nextflow's -with-trace.
bool is_trace_file(std::string_view text);
void read_trace_file(std::string_view text, Run& run, io::Findings& findings);

}  // namespace extrae::readers::nextflow
