#include "offline/classic/packed_rows.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "offline/classic/keys.h"
#include "offline/classic/notes.h"
#include "offline/model/open_slices.h"
#include "offline/model/turns.h"

namespace extrae::classic {

struct RowPacking {
  struct Place {
    uint32_t row = 0;
    bool follows_another = false;
    std::optional<uint64_t> id{};  // if the row is shared
    uint64_t first = UINT64_MAX;   // its life
    uint64_t last = 0;
  };

  model::Header header;
  std::vector<Place> places;  // by the rows before packing
};

namespace {

using Place = RowPacking::Place;

const model::Key& fiber_key() {
  static const EventType type = own_key_type(kFiberIdKey).value_or(EventType());
  static const model::Key key = [] {
    model::Key made;
    made.id = kFiberIdKey;
    made.name = type.name;
    made.origin = model::Origin::kLibrary;
    made.classic_type = &type;
    made.meaning = model::Key::Meaning::kFiber;
    made.lasts = false;
    made.replaces = true;
    return made;
  }();
  return key;
}

class LifeFinder final : public model::Sink {
 public:
  explicit LifeFinder(std::vector<Place>& places) : places_(places) {}

  void end(const model::Slice& slice, const model::End& end) override {
    reach(slice.location, slice.begin, end.time);
  }
  void stray_end(model::Location location, uint64_t time, const model::Category& /*category*/) override {
    reach(location, time, time);
  }
  void metric(model::Location location, uint64_t time, const model::Metric& /*metric*/,
              const model::Number& /*value*/) override {
    reach(location, time, time);
  }
  void instant(model::Location location, uint64_t time, model::Region /*region*/,
               model::Attributes /*attributes*/) override {
    reach(location, time, time);
  }
  void state(const model::State& state) override {
    if (state.state != model::kNotCreatedState) reach(state.location, state.begin, state.end);
  }
  void arrow(const model::Arrow& arrow) override {
    reach(arrow.sender, arrow.sent, arrow.departed);
    reach(arrow.receiver, arrow.received, arrow.received);
  }

 private:
  void reach(model::Location location, uint64_t first, uint64_t last) {
    Place& place = places_[location.thread];
    place.first = std::min(place.first, first);
    place.last = std::max(place.last, last);
  }

  std::vector<Place>& places_;
};

// Appends the rows for the virtual threads of one task.
void add_rows(std::vector<VirtualRow> rows, const model::Topology& before, RowPacking& packing) {
  std::vector<model::Thread>& threads = packing.header.topology.threads;
  const auto first_row = static_cast<uint32_t>(threads.size());
  std::ranges::stable_sort(rows, {}, [&](const VirtualRow& each) { return packing.places[each.row].first; });
  model::Turns<uint64_t> turns;
  for (const VirtualRow& each : rows) {
    Place& place = packing.places[each.row];
    place.row = first_row + turns.take(place.first, place.last);
    place.follows_another = place.row < threads.size();
    if (place.follows_another) {
      threads[place.row].name = packed_row_name(place.row - first_row + 1, ++threads[place.row].count);
    } else {
      threads.push_back(before.threads[each.row]);
    }
  }
  for (const VirtualRow& each : rows) {
    Place& place = packing.places[each.row];
    if (threads[place.row].count > 1) place.id = each.id;
  }
}

class Mover final : public model::Sink {
 public:
  Mover(const RowPacking& packing, model::Sink& sink)
      : places_(packing.places), sink_(sink), slices_(packing.header.topology.threads.size(), sink) {}

  void begin(const model::Slice& slice) override {
    const model::Location location = moved(slice.location);
    slices_.begin(location, slice.begin, slice.region,
                  named(slice.location, slice.category(), slice.attributes));
  }
  void annotate(const model::Slice& slice, model::Location location, uint64_t time) override {
    slices_.annotate(moved(location), time, slice.category(), slice.attributes.back());
  }
  void end(const model::Slice& slice, const model::End& end) override {
    if (end.cause != model::End::Cause::kEndOfTrace)
      slices_.end(slice.category(), {moved(end.location), end.time, end.is_measured, end.cause});
  }
  void stray_end(model::Location location, uint64_t time, const model::Category& category) override {
    sink_.stray_end(moved(location), time, category);
  }
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    sink_.metric(moved(location), time, metric, value);
  }
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    sink_.instant(moved(location), time, region, named(location, *region.category, attributes));
  }
  void sample(model::Location location, uint64_t time, model::Region function,
              model::Attributes stack) override {
    sink_.sample(moved(location), time, function, stack);
  }
  void state(const model::State& state) override {
    if (state.state != model::kNotCreatedState || !places_[state.location.thread].follows_another)
      sink_.state({moved(state.location), state.begin, state.end, state.state});
  }
  void arrow(const model::Arrow& original) override {
    model::Arrow arrow = original;
    arrow.sender = moved(arrow.sender);
    arrow.receiver.thread = places_[arrow.receiver.thread].row;
    sink_.arrow(arrow);
  }
  void operation(const model::Operation& original) override {
    model::Operation operation = original;
    operation.thread = moved({operation.thread}).thread;
    sink_.operation(operation);
  }

  void finish(uint64_t duration) { slices_.finish(duration); }

 private:
  model::Location moved(model::Location location) const {
    return {places_[location.thread].row, location.cpu};
  }

  model::Attributes named(model::Location location, const model::Category& category,
                          model::Attributes attributes) {
    const Place& place = places_[location.thread];
    if (!place.id || category.origin == model::Origin::kTracer) return attributes;
    const model::Slice* outer = slices_.innermost(place.row);
    if (outer != nullptr && outer->category().origin != model::Origin::kTracer) return attributes;
    attributes_.assign(1, {&fiber_key(), static_cast<int64_t>(*place.id)});
    attributes_.insert(attributes_.end(), attributes.begin(), attributes.end());
    return attributes_;
  }

  const std::vector<Place>& places_;
  model::Sink& sink_;
  model::OpenSlices slices_;
  std::vector<model::Attribute> attributes_;
};

class PackedTrace final : public model::Trace {
 public:
  PackedTrace(std::unique_ptr<model::Trace> trace, std::shared_ptr<const RowPacking> packing)
      : trace_(std::move(trace)), packing_(std::move(packing)) {}

  const model::Header& header() const override { return packing_->header; }
  model::Repairs replay(model::Sink& sink) override {
    Mover mover(*packing_, sink);
    const model::Repairs repairs = trace_->replay(mover);
    mover.finish(header().duration);
    return repairs;
  }
  const model::Definition* find(model::Definition::Kind kind, uint32_t id) override {
    return kind == model::Definition::Kind::kKey && id == kFiberIdKey ? &fiber_key() : trace_->find(kind, id);
  }
  // They have a header of their own. Paraver's views are never packed.
  classic::Trace* classic_events() override { return trace_->classic_events(); }

 private:
  std::unique_ptr<model::Trace> trace_;
  std::shared_ptr<const RowPacking> packing_;
};

}  // namespace

std::shared_ptr<const RowPacking> plan_packing(model::Trace& trace, const std::vector<VirtualRow>& rows) {
  const model::Topology& before = trace.header().topology;
  std::map<uint32_t, std::vector<VirtualRow>> by_task;
  for (const VirtualRow& each : rows) by_task[before.threads[each.row].task].push_back(each);
  std::erase_if(by_task, [](const auto& entry) { return entry.second.size() <= kMostUnsharedFibers; });
  if (by_task.empty()) return nullptr;
  std::vector<bool> is_packed(before.threads.size());
  for (const auto& [task, own] : by_task) {
    for (const VirtualRow& each : own) is_packed[each.row] = true;
  }
  auto packing =
      std::make_shared<RowPacking>(RowPacking{trace.header(), std::vector<Place>(before.threads.size())});
  LifeFinder lives(packing->places);
  trace.replay(lives);
  model::Topology& topology = packing->header.topology;
  topology.threads = {};
  for (uint32_t row = 0; row < before.threads.size(); ++row) {
    if (!is_packed[row]) {
      packing->places[row].row = static_cast<uint32_t>(topology.threads.size());
      topology.threads.push_back(before.threads[row]);
    } else if (auto own = by_task.extract(before.threads[row].task)) {
      add_rows(std::move(own.mapped()), before, *packing);
    }
  }
  for (model::Task& task : topology.tasks) task.thread_count = 0;
  for (const model::Thread& thread : topology.threads) ++topology.tasks[thread.task].thread_count;
  return packing;
}

std::unique_ptr<model::Trace> packed(std::unique_ptr<model::Trace> trace,
                                     std::shared_ptr<const RowPacking> packing) {
  if (packing == nullptr) return trace;
  return std::make_unique<PackedTrace>(std::move(trace), std::move(packing));
}

}  // namespace extrae::classic
