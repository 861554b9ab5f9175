#include "offline/read/raw/clocks/measured_clocks.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

namespace extrae::raw {
namespace {

constexpr int64_t kLargestOffset = StreamClock::kLargestTime / 4;
// Real clocks differ by parts in a million.
constexpr double kLargestDrift = 0.1;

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
  const uint64_t time = StreamClock(*source.tick_map, 0, 0).advance_to(reading.ticks);
  return {static_cast<int64_t>(std::min<uint64_t>(time, StreamClock::kLargestTime)),
          std::clamp(reading.offset_ns, -kLargestOffset, kLargestOffset),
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

}  // namespace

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

}  // namespace extrae::raw
