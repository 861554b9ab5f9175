// Processes of one host read one counter, and one map for all of them keeps their events in their true order.
// A step of the counter ends that: those that start later read other ticks, and each that was running has
// corrected its ticks by a measurement of its own.
#include "offline/read/raw/clocks/shared_tick_maps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace extrae::raw {
namespace {

using format::ClockAnchor;
using format::TickSource;

// Sources whose ticks lie on one line. They are added in the order of their starts.
class Group {
 public:
  bool has_step_before(const ClockAnchor& start) const {
    if (anchors_.empty() || start.monotonic_ns <= latest_.monotonic_ns) return false;
    const ClockAnchor& first = anchors_.front();
    if (latest_.ticks == first.ticks) return false;
    const double ns_per_tick = static_cast<double>(latest_.monotonic_ns - first.monotonic_ns) /
                               static_cast<double>(latest_.ticks - first.ticks);
    const auto gap_ns = static_cast<double>(start.monotonic_ns - latest_.monotonic_ns);
    const auto gap_ticks = static_cast<double>(static_cast<int64_t>(start.ticks - latest_.ticks));
    constexpr double kToleranceNs = 1e6;
    constexpr double kSteering = 0.001;
    return std::abs(gap_ticks * ns_per_tick - gap_ns) > kToleranceNs + gap_ns * kSteering;
  }

  void add(Source& source) {
    sources_.push_back(&source);
    add(source.index.file.start);
    for (const ClockAnchor& anchor : std::exchange(source.anchors, {})) add(anchor);
  }

  // Gives the sources their map, and leaves the group empty.
  void finish() {
    const auto map = std::make_shared<const TickMap>(std::move(anchors_));
    for (Source* source : sources_) source->tick_map = map;
    *this = {};
  }

 private:
  void add(const ClockAnchor& anchor) {
    anchors_.push_back(anchor);
    if (anchor.monotonic_ns >= latest_.monotonic_ns) latest_ = anchor;
  }

  std::vector<Source*> sources_;
  std::vector<ClockAnchor> anchors_;
  ClockAnchor latest_{};
};

}  // namespace

void assign_tick_maps(std::vector<Source*> sources, io::Findings& findings) {
  std::ranges::stable_sort(sources, {},
                           [](const Source* each) { return each->index.file.start.monotonic_ns; });
  const auto identity_map = std::make_shared<const TickMap>();
  std::map<TickSource, Group> groups;
  for (Source* source : sources) {
    const RawFile& file = source->index.file;
    if (!needs_anchors(file.tick_source)) {
      source->tick_map = identity_map;
    } else if (source->has_corrected_ticks) {
      Group alone;
      alone.add(*source);
      alone.finish();
    } else {
      Group& group = groups[file.tick_source];
      if (group.has_step_before(file.start)) group.finish();
      group.add(*source);
    }
  }
  for (auto& [ticks, group] : groups) group.finish();
  for (const Source* source : sources) {
    if (source->tick_map->knows_rate()) continue;
    findings.warn("the clock rate of " + describe_process(source->index.file) +
                  " was lost, so its times are in processor ticks rather than nanoseconds");
  }
}

}  // namespace extrae::raw
