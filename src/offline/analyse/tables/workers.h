// The threads that do a program's parallel work.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/model/totals.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::report {

// A thread, or several that followed each other.
struct Worker {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint64_t threads = 1;
  bool has_recorded_waits = false;  // otherwise its useful time is CPU time
  bool is_in_team = false;          // with a busy one, by its routine or a barrier
  model::Scopes<uint64_t> useful{};
  model::Scopes<uint64_t> outside_mpi{};  // of its task
};

struct Workers {
  std::vector<Worker> counted;
  uint64_t left_out = 0;                 // threads
  model::Scopes<uint64_t> off_cpu{};     // within the useful time of those with recorded waits
  model::Scopes<uint64_t> unmeasured{};  // for which other threads ran with no reading of their CPU time
  model::Scopes<uint64_t> runtime{};     // 0 if there is no such scope; without `paused`
  model::Scopes<uint64_t> paused{};      // in every task
  model::Scopes<uint64_t> most_paused{};
  bool is_hybrid = false;  // a task that communicates has several workers
};

Workers find_workers(const model::Header& header, const model::Totals& totals, const model::Window& window);

}  // namespace extrae::report
