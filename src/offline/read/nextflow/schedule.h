// When and where each task is drawn, and the arrows between them. Times are nanoseconds from the beginning.
// Every task lasts at least 1 ns, and an arrow leaves in (submit, end] and arrives in [submit, end), so its
// row and time name one task.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

inline constexpr int64_t kMillisecond = 1'000'000;

struct Placement {
  Task* task = nullptr;
  int64_t submit = 0;
  int64_t start = 0;  // the end, if it never started
  int64_t end = 0;
  uint32_t row = 0;
  bool is_moment = false;  // a cached task, which took no time in this run
  bool has_phases = true;
  bool has_end = true;  // false if the file gives none, and it is only drawn to somewhere
  bool has_estimated_submission = false;
  bool has_estimated_start = false;
  bool has_estimated_end = false;
  bool has_inferred_attempt = false;
  bool is_retried = false;
  const Placement* failed_attempt = nullptr;
};

struct Arrow {
  uint32_t producer;  // among the placements
  uint32_t consumer;
  int64_t sent;
  int64_t received;
};

// While a task was pending. It takes no row, since a whole scatter may be pending at once.
struct Wait {
  int64_t begin;
  std::optional<int64_t> end;  // its submission
};

struct Schedule {
  int64_t origin = 0;  // since the epoch
  int64_t duration = 0;
  bool has_times = true;  // otherwise the tasks are placed one after another
  uint32_t rows = 0;      // moments are on one more
  std::vector<Placement> placements;
  std::vector<Arrow> arrows;
  std::vector<Wait> waits;
};

// Fills in the names, processes and attempts that the file only implies. The run must outlive the schedule.
Schedule plan(Run& run, io::Findings& findings);

// Adds the arrows in order of consumer, without times. Returns how many producers are not among the
// placements.
uint64_t link_tasks(Schedule& schedule, const std::string& path);

// Gives each retry its failed attempt. Where the file counts no attempts it does so, and returns how many
// tasks it took for retries.
uint64_t link_retries(const std::vector<Placement*>& by_submit);

// Needs the placements' final times. Removes arrows that would point back in time, and returns how many.
uint64_t time_arrows(Schedule& schedule);

}  // namespace extrae::readers::nextflow
