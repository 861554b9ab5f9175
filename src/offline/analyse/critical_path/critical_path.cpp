#include "offline/analyse/critical_path/critical_path.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "offline/analyse/critical_path/path_table.h"
#include "offline/analyse/critical_path/workflow_path.h"
#include "offline/analyse/tables/human.h"

namespace extrae::report {

namespace critical {
namespace {

// If the thread that waited for a sleeper was at work for most of the sleep, the path is its own again.
Cause way_back(const Cause& waiter, uint64_t sleep_begin, uint64_t sleep_end) {
  if (waiter.time <= std::midpoint(sleep_begin, sleep_end)) return {};
  return inferred({std::min(waiter.time, sleep_end), Reason::kSleep, waiter.thread});
}

// One sweep backwards, which uses each wait at most once, and so ends whatever the trace is like.
Path follow_path(const io::SpillSorter<Wait>& waits, const Extent& extent, const model::Window& window) {
  Path path;
  uint64_t now = extent.last_time;
  uint32_t thread = extent.last_thread;
  const auto go_back_to = [&](uint64_t time, const Cause& cause) {
    if ((time < now || cause.reason != Reason::kNone) && window.meets(time, now))
      path.steps.add({window.clamp(time), window.clamp(now), path.steps.size(), thread, cause});
    now = time;
  };
  Cause waiter;  // the thread that the path last left, and since when it had waited for a lock or condition
  // A coarse clock gives one time to a whole chain. By thread, the latest cause of a wait that ends then.
  std::map<uint32_t, Cause> instant;
  for (io::SpillSorter<Wait>::Reader reader(waits); reader.peek() != nullptr;) {
    const uint64_t end = reader.peek()->end;
    instant.clear();
    for (; reader.peek() != nullptr && reader.peek()->end == end; reader.pop()) {
      if (end <= now) instant.try_emplace(reader.peek()->thread, reader.peek()->cause);
    }
    while (end <= now) {
      const auto wait = instant.extract(thread);
      if (wait.empty()) break;
      const Cause cause =
          wait.mapped().reason == Reason::kSleep ? way_back(waiter, wait.mapped().time, end) : wait.mapped();
      if (cause.reason == Reason::kNone) break;
      go_back_to(cause.reason == Reason::kSleep ? cause.time : end, {});
      go_back_to(cause.time, cause);
      waiter = {.time = cause.awaited_since, .thread = std::exchange(thread, cause.thread)};
    }
  }
  go_back_to(std::min(extent.first_times[thread], now), {});
  path.begin = window.clamp(now);
  path.end = window.clamp(extent.last_time);
  path.steps.finish();
  return path;
}

}  // namespace
}  // namespace critical

Table critical_path(model::Trace& trace, const model::Window& window, io::Findings& findings) {
  if (trace.header().is_profile) return critical::empty_path_table();
  if (std::optional<Table> table = critical::workflow_path(trace, window)) return std::move(*table);
  critical::Waits waits;
  const critical::Extent extent = critical::find_waits(trace, waits);
  const critical::Path path = critical::follow_path(waits.sorted(), extent, window);
  Table table = critical::path_table(trace, path);
  if (path.begin - window.from > path.end / 100)
    table.notes.push_back("Nothing tells what its first thread waited for in the first " +
                          human_time(path.begin) + ".");
  if (trace.header().topology.threads.size() > 1 && path.steps.size() == 1 && window.is_whole()) {
    table.notes.emplace_back(
        "No recorded wait leads to another thread. The mpi, openmp and pthread modules record waits, and so "
        "do flows.");
  }
  findings.warn_of("the critical path ignores ", extent.backward_messages, "message",
                   " received before being sent; the clocks disagree, so it may miss other waits too");
  return table;
}

}  // namespace extrae::report
