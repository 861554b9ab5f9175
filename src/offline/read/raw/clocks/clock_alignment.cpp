#include "offline/read/raw/clocks/clock_alignment.h"

#include <algorithm>
#include <map>

#include "offline/read/raw/clocks/measured_clocks.h"
#include "offline/read/raw/clocks/shared_tick_maps.h"

namespace extrae::raw {
namespace {

// The sources that share a monotonic clock: one boot of one host.
using Domain = std::vector<Source*>;

int64_t bounded(uint64_t ns) {
  return static_cast<int64_t>(std::min<uint64_t>(ns, StreamClock::kLargestTime));
}

int64_t local_time(const Source& source, uint64_t ticks) {
  return bounded(StreamClock(*source.tick_map, 0, 0).advance_to(ticks));
}

// What to add to the domain's clock to get the wall clock.
int64_t wall_offset(const Domain& domain) {
  const format::ClockAnchor& start = domain.front()->index.file.start;
  return bounded(start.wall_ns) - bounded(start.monotonic_ns);
}

// Negative if no process of the domain passed a barrier.
int64_t last_barrier_exit(const Domain& domain) {
  int64_t last = -1;
  for (const Source* source : domain) {
    if (source->barrier_ticks) last = std::max(last, local_time(*source, *source->barrier_ticks));
  }
  return last;
}

}  // namespace

uint64_t align_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                      const Options& options, io::Findings& findings) {
  std::map<uint64_t, Domain> domains;
  for (Source& source : sources) domains[source.index.file.clock_domain].push_back(&source);
  for (const auto& [id, domain] : domains) assign_tick_maps(domain, findings);

  const bool by_barrier = options.use_barriers && std::ranges::all_of(domains, [](const auto& entry) {
                            return last_barrier_exit(entry.second) >= 0;
                          });
  const Domain& reference = domains[sources.front().index.file.clock_domain];
  const int64_t reference_barrier = last_barrier_exit(reference);
  constexpr int64_t kLargestOffset = StreamClock::kLargestTime / 4;
  std::map<uint64_t, int64_t> offsets;
  for (const auto& [id, domain] : domains) {
    const int64_t offset = by_barrier ? reference_barrier - last_barrier_exit(domain)
                                      : wall_offset(domain) - wall_offset(reference);
    offsets[id] = std::clamp(offset, -kLargestOffset, kLargestOffset);
  }
  if (options.use_barriers) apply_measured_clocks(sources, tasks, offsets, findings);
  int64_t origin = INT64_MAX;
  for (Source& source : sources) {
    source.offset_ns = std::clamp(offsets[source.index.file.clock_domain], -kLargestOffset, kLargestOffset);
    origin = std::min(origin, local_time(source, source.index.file.start.ticks) + source.offset_ns);
  }
  for (Source& source : sources) {
    source.offset_ns -= origin;
    source.start = time_of(source, source.index.file.start.ticks);
  }
  return static_cast<uint64_t>(std::max<int64_t>(origin + wall_offset(reference), 0));
}

}  // namespace extrae::raw
