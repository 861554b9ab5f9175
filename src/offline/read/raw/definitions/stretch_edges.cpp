#include "offline/read/raw/definitions/stretch_edges.h"

#include <algorithm>
#include <ranges>

#include "offline/classic/reserved.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

StretchEdges::StretchEdges(const std::vector<Source>& sources, const classic::Types& types,
                           const model::Topology& topology, classic::Sink& sink)
    : types_(types),
      topology_(topology),
      sink_(sink),
      tasks_(topology.tasks.size()),
      rows_(topology.threads.size()) {
  for (const Source& source : sources) {
    if (starts_late(source.index)) tasks_[source.task].starts.push_back(source.start);
    if (ends_early(source.index)) tasks_[source.task].ends.push_back(source.end);
  }
}

// As in a filter, the tracer's own slices stay measured.
StretchEdges::Use StretchEdges::use_of(uint32_t type) {
  Use& use = recent_[format::type_entry(type)];
  if (use.type == type) [[likely]]
    return use;
  const classic::Shape shape = types_.shape_of(type);
  const bool describes =
      classic::attribute_rule(type, types_).owner != 0 && type != format::kThreadRoutineType;
  const bool has_slices = (shape == classic::Shape::kSlices || shape == classic::Shape::kNested) &&
                          !describes && classic::origin_of(type) != model::Origin::kTracer;
  return use = {type, has_slices, shape == classic::Shape::kNested};
}

StretchEdges::Slices& StretchEdges::slices_of(model::Location location, Task& task, uint32_t type) {
  std::vector<Slices>& row = rows_[location.thread];
  if (row.empty()) task.rows.push_back(location.thread);
  const auto found = std::ranges::find(row, type, &Slices::type);
  return found != row.end() ? *found : row.emplace_back(Slices{type, location.cpu});
}

void StretchEdges::end_slice(Slices& slices, bool is_at_end, bool is_switch) {
  const bool is_marked = is_switch || (!record_.empty() && record_.back().type == classic::kUnmeasured.type);
  if ((slices.depth == slices.early || is_at_end) && !is_marked) record_.push_back(classic::kUnmeasured);
  slices.early = std::min(slices.early, --slices.depth);
}

void StretchEdges::events(model::Location location, uint64_t time, std::span<const classic::Event> events) {
  Task& task = tasks_[topology_.threads[location.thread].task];
  const bool is_at_start = std::ranges::count(task.starts, time) > 0;
  const bool is_at_end = std::ranges::count(task.ends, time) > 0;
  // What a switch of virtual thread ends is never measured.
  const bool is_switch = !events.empty() && events.front().type == format::kVirtualThreadType;
  record_.clear();
  for (const classic::Event& event : events) {
    if (const Use use = use_of(event.type); use.has_slices) {
      Slices& slices = slices_of(location, task, event.type);
      // Its beginning was overwritten, and with it its value.
      if (event.value == 0 && slices.depth == 0 && use.nests && !task.starts.empty()) continue;
      if (slices.depth > 0 && (event.value == 0 || !use.nests)) end_slice(slices, is_at_end, is_switch);
      if (event.value != 0) ++slices.depth;
      if (is_at_start) slices.early = slices.depth;
    }
    record_.push_back(event);
  }
  if (!record_.empty()) sink_.events(location, time, record_);
}

void StretchEdges::end_task(uint32_t task, uint64_t time) {
  if (std::ranges::count(tasks_[task].ends, time) == 0) return;
  for (const uint32_t row : tasks_[task].rows) {
    for (Slices& slices : rows_[row] | std::views::reverse) {
      const std::array end{classic::kUnmeasured, classic::Event{slices.type, 0}};
      for (; slices.depth > 0; --slices.depth) sink_.events({row, slices.cpu}, time, end);
    }
  }
}

}  // namespace extrae::raw
