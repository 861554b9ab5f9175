#include "offline/analyse/totals/profile_totals.h"

#include <fmt/format.h>

#include <map>

#include "offline/analyse/totals/known_types.h"
#include "offline/analyse/totals/profile_calls.h"
#include "offline/analyse/totals/value_collector.h"
#include "offline/model/profile.h"

namespace extrae::report {
namespace {

using analysis::Shape;
using model::ProfilePart;

class ProfileReader {
 public:
  ProfileReader(const model::Header& header, const analysis::Presentation& presentation, Totals& totals)
      : header_(header), presentation_(presentation), totals_(totals), calls_(header, totals) {
    for (const uint32_t thread : header.profile->pooled_threads()) totals.threads[thread].is_pooled = true;
  }

  void add(const ProfilePart& part) {
    for (const ProfilePart::Integers& integers : part.integers) add(integers);
    for (const ProfilePart::Reals& reals : part.reals) add(reals);
    add_paths(part.paths);
    for (const ProfilePart::Value& value : part.values) add(value);
    calls_.add(part);
  }

  void finish(io::Findings& findings) {
    calls_.finish();
    for (uint32_t index = 1; index < totals_.types.end(); ++index) {
      const auto type = static_cast<uint32_t>(totals_.types.key(index));
      const Kind& kind = kind_of(type);
      totals_.types[index].lists_values =
          kind.shape != Shape::kCounter || (!is_described(header_, type) && !kind.was_counter &&
                                            kind.values <= ValueCollector::kMostUndescribedValues);
      if (kind.is_misjudged) {
        findings.warn(fmt::format(
            "type {} ({}) was in use before a process knew its labels or that it is stacked, so its times "
            "may be "
            "incomplete or outside the tree; a profile needs those defined first, in every process",
            type, presentation_.type_name(type)));
      }
    }
  }

 private:
  struct Kind {
    Shape shape;
    bool holds_regions;
    bool was_counter = false;
    bool is_misjudged = false;
    uint64_t values = 0;
  };
  struct Node {
    uint32_t path = kNoPath;
    uint32_t region = kNoPath;
  };

  Kind& kind_of(uint32_t type) {
    const auto known = kinds_.find(type);
    if (known != kinds_.end()) return known->second;
    return kinds_[type] = {presentation_.shape_of(type),
                           type == 0 || holds_regions(header_, presentation_, type)};
  }

  TypeTotals& totals_of(uint32_t type, bool is_other) {
    return totals_.types[is_other ? totals_.types.other() : totals_.types.index_of(type)];
  }

  uint32_t region_of(model::Event event) {
    return event.value == 0 ? totals_.regions.other() : totals_.regions.index_of({event.value, event.type});
  }

  void add(const ProfilePart::Reals& reals) {
    TypeTotals& type = totals_of(reals.type, reals.is_other);
    type.count += reals.count;
    type.reals = {std::min(type.reals.min, reals.min), std::max(type.reals.max, reals.max),
                  type.reals.sum + reals.sum};
  }

  void add(const ProfilePart::Integers& more) {
    const WideInteger sum = WideInteger{more.high_sum} * (WideInteger{1} << 64) + more.sum;
    const auto known = header_.types.find(more.type);
    if (known != header_.types.end() && known->second.is_real) {
      add(ProfilePart::Reals{more.type, more.is_other, more.count, static_cast<double>(more.min),
                             static_cast<double>(more.max), static_cast<double>(sum)});
      return;
    }
    TypeTotals& type = totals_of(more.type, more.is_other);
    type.count += more.count;
    type.integers.min = std::min(type.integers.min, more.min);
    type.integers.max = std::max(type.integers.max, more.max);
    __builtin_add_overflow(type.integers.sum, sum, &type.integers.sum);
    if (more.is_other) return;
    Kind& kind = kind_of(more.type);
    kind.was_counter = kind.was_counter || more.was_counter;
    if (kind.shape != Shape::kSlices && kind.shape != Shape::kNested) return;
    kind.is_misjudged = kind.is_misjudged || more.was_counter ||
                        (kind.shape == Shape::kNested ? more.was_slices : more.was_nested);
  }

  // What is no region here gives its time to the one around it.
  void add_paths(const std::vector<ProfilePart::Path>& paths) {
    std::vector<Node> nodes;
    for (const ProfilePart::Path& path : paths) {
      Node& node = nodes.emplace_back(path.parent != model::kNoParent ? Node(nodes[path.parent]) : Node());
      if (path.runs_here && kind_of(path.event.type).holds_regions) {
        node.region = region_of(path.event);
        const bool is_too_deep = path.is_beyond && node.path != kNoPath;
        if (!is_too_deep) {
          node.path =
              totals_.paths.index_of({path.is_beyond ? totals_.paths.other() : node.path, node.region});
          totals_.paths[node.path].calls += path.calls;
        }
      }
      if (node.region == kNoPath) continue;
      add_to(totals_.regions[node.region].exclusive, path.exclusive);
      add_to(totals_.paths[node.path].exclusive, path.exclusive);
      if (path.thread != model::kNoThread) add_to(totals_.threads[path.thread].in_regions, path.exclusive);
    }
  }

  void add(const ProfilePart::Value& value) {
    const model::Event event = value.event;
    Kind& kind = kind_of(event.type);
    if (event.value != 0) totals_of(event.type, false);
    ValueTotals& listed =
        totals_.values[event.value == 0 ? totals_.values.other()
                                        : totals_.values.index_of({event.value, event.type})];
    kind.values += listed.count == 0 ? 1 : 0;
    listed.count += value.times.count;
    add_to(listed.time, value.innermost);
    if (!kind.holds_regions || !value.runs_here || !value.is_timed ||
        (event.value == 0 && !value.is_in_paths))
      return;

    const uint32_t index = region_of(event);
    RegionTotals& region = totals_.regions[index];
    if (const uint64_t measured = value.times.count - value.unmeasured; measured > 0)
      region.calls.add({measured, value.times.sum, value.times.min, value.times.max});
    region.unmeasured_calls += value.unmeasured;
    add_to(region.inclusive, value.inclusive);
    const bool has_thread = value.thread != model::kNoThread && !totals_.threads[value.thread].is_pooled;
    const uint32_t on_thread = has_thread ? totals_.thread_regions.index_of({value.thread, index}) : kOther;
    add_to(totals_.thread_regions[on_thread].inclusive, value.inclusive);
    if (on_thread == kOther) region.knows_its_threads = false;
    if (value.is_in_paths) return;
    // The process did not know that it is a region, so it stands alone.
    kind.is_misjudged = true;
    PathTotals& path = totals_.paths.of({kNoPath, index});
    path.calls += value.times.count;
    add_to(path.exclusive, value.innermost);
    add_to(region.exclusive, value.innermost);
  }

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  Totals& totals_;
  ProfileCalls calls_;
  std::map<uint32_t, Kind> kinds_;
};

}  // namespace

Totals totals_of_profile(const model::Header& header, const analysis::Presentation& presentation,
                         io::Findings& findings) {
  Totals totals;
  totals.threads.resize(header.topology.threads.size());
  totals.mpi_lives.resize(header.topology.tasks.size());
  ProfileReader reader(header, presentation, totals);
  header.profile->visit_parts([&](const ProfilePart& part) { reader.add(part); });
  reader.finish(findings);
  return totals;
}

void add_profile_notes(const model::Header& header, Table& table) {
  const auto note = [&](std::string_view name, const char* text) {
    if (table.name == name) table.notes.emplace_back(text);
  };
  if (table.name == "thread-comm" || table.name == "critical-path") table.notes.clear();
  note("thread-comm",
       "A profile does not know both threads of a message. The table comm has the traffic between tasks.");
  note("critical-path", "A profile has no order of events, and so no critical path.");
  if (table.rows.empty()) return;
  note("summary", "This is a profile: it has totals, and no timeline.");
  note("regions", "A profile has no percentiles.");
  note("ops", "In a profile, a collective has the times of its slowest member.");
  if (header.profile->pooled_threads().empty()) return;
  note("regions",
       "Virtual threads and later threads are together, so their regions have no count of threads.");
  note("efficiency", "Virtual threads and later threads that have ended are left out.");
}

}  // namespace extrae::report
