#include "offline/read/raw/clocks/clock_alignment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "offline/read/raw/clocks/shared_tick_maps.h"

namespace extrae::raw {
namespace {

constexpr int64_t kLargestOffset = StreamClock::kLargestTime / 4;
// Real clocks differ by parts in a million.
constexpr double kLargestDrift = 0.1;

// The sources that share a monotonic clock: one boot of one host.
using Domain = std::vector<Source*>;

int64_t local_time(const Source& source, uint64_t ticks) {
  return bounded_time(StreamClock(*source.tick_map, 0, 0).advance_to(ticks));
}

int64_t wall_offset(const Domain& domain) { return raw::wall_offset(domain.front()->first_anchor); }

// Negative if no process of the domain passed a barrier.
int64_t last_barrier_exit(const Domain& domain) {
  int64_t last = -1;
  for (const Source* source : domain) {
    if (source->barrier_ticks) last = std::max(last, local_time(*source, *source->barrier_ticks));
  }
  return last;
}

using Reference = std::pair<uint32_t, uint32_t>;  // an application, and a task id in it

struct Reading {
  int64_t time;  // on the domain's own clock
  int64_t offset;
  uint64_t error;
};

// The best of its processes' first readings, and the best of their last.
struct Readings {
  Reference reference;
  const Source* example;
  Reading first;
  std::optional<Reading> last;
};

Reading reading_of(const Source& source, const ClockReading& reading) {
  return {local_time(source, reading.ticks), std::clamp(reading.offset_ns, -kLargestOffset, kLargestOffset),
          std::min<uint64_t>(reading.error_ns, kLargestOffset)};
}

std::map<uint64_t, Readings> best_readings(const std::vector<Source>& sources) {
  std::map<uint64_t, Readings> domains;
  for (const Source& source : sources) {
    if (source.clock_readings.empty()) continue;
    const Reference reference(source.application, source.clock_readings.front().reference_task);
    const Reading first = reading_of(source, source.clock_readings.front());
    Readings& best =
        domains.try_emplace(source.index.file.clock_domain, Readings{reference, &source, first, std::nullopt})
            .first->second;
    if (best.reference != reference) continue;
    if (first.error < best.first.error) best.first = first;
    if (source.clock_readings.size() == 1 || source.clock_readings.back().reference_task != reference.second)
      continue;
    const Reading last = reading_of(source, source.clock_readings.back());
    if (!best.last || last.error < best.last->error) best.last = last;
  }
  return domains;
}

struct Correction {
  Reading fixed_point;
  double drift = 0;
};

// A change that the errors can explain is not taken for drift.
Correction correction_from(const Readings& readings, io::Findings& findings) {
  const Reading& first = readings.first;
  if (!readings.last) return {first};
  const Reading& last = *readings.last;
  const int64_t change = last.offset - first.offset;
  if (std::cmp_less_equal(std::abs(change), first.error + last.error))
    return {last.error < first.error ? last : first};
  const auto interval = static_cast<double>(last.time - first.time);
  if (std::abs(static_cast<double>(change)) <= interval * kLargestDrift)
    return {first, static_cast<double>(change) / interval};
  findings.warn("the clock offsets of " + describe_process(readings.example->index.file) +
                " differ by more than a tenth of the time between them, so only the first is used");
  return {first};
}

std::map<Reference, uint64_t> domains_of_tasks(const std::vector<Source>& sources,
                                               const std::vector<TaskPlan>& tasks) {
  std::map<Reference, uint64_t> domains;
  for (const TaskPlan& task : tasks) {
    if (task.sources.empty()) continue;
    domains.try_emplace({task.application, task.address},
                        sources[task.sources.front()].index.file.clock_domain);
  }
  return domains;
}

// MPI's ranks measured their offsets at init and at finalize.
// `offsets` has, for each clock domain, what to add to its clock to get a common one. This replaces those
// that were measured, and gives the drift to the tick maps of their sources. A domain gets one correction for
// all of its processes, which keeps their events in their true order.
void apply_measured_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                           std::map<uint64_t, int64_t>& offsets, io::Findings& findings) {
  const std::map<uint64_t, Readings> measured = best_readings(sources);
  if (measured.empty() || offsets.size() == 1) return;
  const std::map<Reference, uint64_t> homes = domains_of_tasks(sources, tasks);
  std::set<uint64_t> fixed;
  std::map<Reference, int64_t> reference_offsets;
  for (const auto& [domain, readings] : measured) {
    const auto home = homes.find(readings.reference);
    if (home != homes.end()) fixed.insert(home->second);
    // Without the reference's own file, the others are still placed against each other.
    reference_offsets.try_emplace(readings.reference, home != homes.end()
                                                          ? offsets[home->second]
                                                          : offsets[domain] - readings.first.offset);
  }
  std::map<uint64_t, Correction> corrections;
  for (const auto& [domain, readings] : measured) {
    if (fixed.contains(domain)) continue;
    const Correction& correction = corrections[domain] = correction_from(readings, findings);
    offsets[domain] = reference_offsets[readings.reference] + correction.fixed_point.offset;
  }
  using Map = std::shared_ptr<const TickMap>;
  std::map<std::pair<uint64_t, Map>, Map> corrected;
  for (Source& source : sources) {
    const auto correction = corrections.find(source.index.file.clock_domain);
    if (correction == corrections.end() || correction->second.drift == 0) continue;
    Map& map = corrected[{correction->first, source.tick_map}];
    if (map == nullptr) {
      map = std::make_shared<const TickMap>(
          source.tick_map->with_drift(correction->second.fixed_point.time, correction->second.drift));
    }
    source.tick_map = map;
  }
}

}  // namespace

uint64_t align_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                      const Options& options, io::Findings& findings) {
  std::map<uint64_t, Domain> domains;
  for (Source& source : sources) {
    domains[source.index.file.clock_domain].push_back(&source);
    source.first_anchor = source.index.file.start;
    if (!starts_late(source.index) || source.anchors.empty()) continue;
    const std::array anchors{source.first_anchor, nearest_anchor(source.anchors, source.index.kept.from)};
    source.first_anchor = nearest_anchor(anchors, source.index.kept.from);
  }
  for (const auto& [id, domain] : domains) assign_tick_maps(domain, findings);

  const bool by_barrier = options.use_barriers && std::ranges::all_of(domains, [](const auto& entry) {
                            return last_barrier_exit(entry.second) >= 0;
                          });
  const Domain& reference = domains[sources.front().index.file.clock_domain];
  const int64_t reference_barrier = last_barrier_exit(reference);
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
    origin = std::min(origin, local_time(source, first_ticks(source.index)) + source.offset_ns);
  }
  for (Source& source : sources) {
    source.offset_ns -= origin;
    source.start = time_of(source, first_ticks(source.index));
  }
  return static_cast<uint64_t>(std::max<int64_t>(origin + wall_offset(reference), 0));
}

}  // namespace extrae::raw
