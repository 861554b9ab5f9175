#include "offline/read/raw/cut/run_times.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>
#include <utility>

#include "offline/read/raw/files/cursor.h"
#include "shared/format/checksum.h"
#include "shared/platform/clock.h"
#include "shared/platform/process_facts.h"

namespace extrae::raw {
namespace {

using format::ClockAnchor;

uint64_t end_ticks(ChunkStore& store, const FileIndex& index, const ProcessClock& clock) {
  if (index.kept.until != UINT64_MAX) return index.kept.until;
  if (has_ended_in_order(index.file)) return index.file.status.end_ticks;
  uint64_t end = std::max(index.file.start.ticks, clock.last_definition_ticks());
  for (const StreamIndex& stream : index.threads) {
    if (stream.chunks.empty()) continue;
    const StreamIndex last{.chunks = {stream.chunks.back()}};
    for (Cursor cursor(store, last); cursor.next();) end = std::max(end, cursor.record().ticks);
  }
  return end;
}

}  // namespace

Moment Moment::now() {
  const uint64_t domain = format::hash(platform::boot_id(), format::hash(platform::clock_offsets()));
  return {domain, platform::monotonic_ns(), platform::wall_ns()};
}

void end_running_processes(IndexedRun& run, const Moment& moment) {
  for (FileIndex& index : run.applications | std::views::join) {
    if (!index.was_running || index.file.is_profile) continue;
    const ProcessClock clock(run.store, index);
    const uint64_t until =
        clock.ticks_at(index.file.clock_domain == moment.clock_domain
                           ? bounded_time(moment.monotonic_ns)
                           : bounded_time(moment.wall_ns) - wall_offset(clock.anchors().back()));
    if (!has_ended_in_order(index.file) || until < index.file.status.end_ticks)
      index.kept.until = std::min(index.kept.until, until);
  }
}

void apply_max_ages(IndexedRun& run) {
  for (FileIndex& index : run.applications | std::views::join) {
    Kept& kept = index.kept;
    kept.from = std::max(kept.from, kept.complete_from);
    if (kept.max_age_ns == 0) continue;
    const ProcessClock clock(run.store, index);
    const int64_t oldest =
        clock.monotonic_at(end_ticks(run.store, index, clock)) - bounded_time(kept.max_age_ns);
    if (oldest > clock.monotonic_at(index.file.start.ticks))
      kept.from = std::max(kept.from, clock.ticks_at(oldest));
    kept.max_age_ns = 0;
  }
}

RunTimes::RunTimes(IndexedRun& run) : run_(run) {
  apply_max_ages(run);
  std::map<uint64_t, int64_t> offsets;  // by clock domain
  for (const FileIndex& index : run.applications | std::views::join) {
    ProcessClock clock(run.store, index);
    const uint64_t first = first_ticks(index);
    const int64_t offset =
        offsets.try_emplace(index.file.clock_domain, wall_offset(nearest_anchor(clock.anchors(), first)))
            .first->second;
    const int64_t begin = clock.monotonic_at(first) + offset;
    const uint64_t last = end_ticks(run.store, index, clock);
    const int64_t end = clock.monotonic_at(last) + offset;
    end_wall_ = std::max(end_wall_, end - offset + wall_offset(nearest_anchor(clock.anchors(), last)));
    processes_.push_back({std::move(clock), offset, begin, end});
    origin_ = std::min(origin_, begin);
    end_ = std::max({end_, origin_, end});
  }
  if (processes_.empty()) throw io::Error("the run has no process that was traced");
}

uint64_t RunTimes::start_wall_ns() const { return std::max<int64_t>(origin_, 0); }

uint64_t RunTimes::end_wall_ns() const { return end_wall_; }

uint64_t RunTimes::time_at_wall(uint64_t wall_ns) const {
  int64_t least_distance = INT64_MAX;
  int64_t time = 0;
  for (const Process& process : processes_) {
    for (const ClockAnchor& anchor : process.clock.anchors()) {
      const int64_t distance = bounded_time(wall_ns) - bounded_time(anchor.wall_ns);
      if (std::abs(distance) > least_distance) continue;
      least_distance = std::abs(distance);
      time = bounded_time(anchor.monotonic_ns) + process.offset + distance;
    }
  }
  return time > origin_ ? static_cast<uint64_t>(time) - origin_ : 0;
}

void RunTimes::keep(uint64_t from, uint64_t to) && {
  const int64_t first = origin_ + bounded_time(std::min(from, duration()));
  const int64_t last = to < duration() ? origin_ + bounded_time(to) : INT64_MAX;
  auto process = processes_.begin();
  for (std::vector<FileIndex>& files : run_.applications) {
    for (FileIndex& index : std::exchange(files, {})) {
      const auto& [clock, offset, begin, end] = *process++;
      if (end < begin || end < first || begin >= last) continue;
      if (first > begin) index.kept.from = clock.ticks_at(first - offset);
      if (last < end) index.kept.until = clock.ticks_at(last - offset);
      files.push_back(std::move(index));
    }
  }
  std::erase_if(run_.applications, [](const auto& files) { return files.empty(); });
  if (run_.applications.empty()) throw io::Error("no process was recording in that stretch of time");
}

}  // namespace extrae::raw
