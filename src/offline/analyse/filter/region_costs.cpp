#include <fmt/format.h>

#include <bit>
#include <unordered_map>
#include <utility>

#include "offline/analyse/filter/filter_file.h"

namespace extrae::filter {
namespace {

// With the colon before it.
template <typename Number>
uint64_t width(Number number) {
  return fmt::format_int(number).size() + 1;
}

// The kind, a cpu, the thread's three numbers, and the line's end.
constexpr uint64_t kFrameBytes = 10;

uint64_t width(const model::Attribute& attribute) {
  const auto* integer = std::get_if<int64_t>(&attribute.value);
  const auto* label = std::get_if<model::Label>(&attribute.value);
  const int64_t number = integer != nullptr ? *integer : 0;
  return width(attribute.key->id) + width(label != nullptr ? label->id : number);
}

class CostMeter final : public model::Sink {
 public:
  void begin(const model::Slice& slice) override {
    RegionCost* cost =
        slice.category().is_filterable ? &regions_[{slice.region.category, slice.region.id}] : nullptr;
    open_.add(slice) = cost;
    if (cost != nullptr) ++cost->calls;
    add(slice.location, slice.begin, slice.region, slice.attributes, cost);
  }

  void annotate(const model::Slice& slice, model::Location /*location*/, uint64_t /*time*/) override {
    others_[slice.attributes.back().key] += width(slice.attributes.back());
  }

  void end(const model::Slice& slice, const model::End& end) override {
    RegionCost* cost = open_[slice];
    if (cost != nullptr) cost->time += end.time - slice.begin;
    if (end.cause != model::End::Cause::kRecorded) return;
    add(end.location, end.time, {slice.region.category, 0}, {}, cost);
    for (const model::Attribute& attribute : slice.attributes) {
      if (returns_to_zero(attribute))
        (cost != nullptr ? cost->bytes : others_[attribute.key]) += width(attribute.key->id) + width(0);
    }
  }

  // The runtime reads the hardware's counters with a function's entry and exit, and not without.
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    const uint64_t frame = frame_bytes(location, time);
    const bool is_of_call = latest_ != nullptr && metric.meaning == model::Metric::Meaning::kHardwareCounter;
    const int64_t digits = std::visit([](auto number) { return std::bit_cast<int64_t>(number); }, value);
    (is_of_call ? latest_->bytes : others_[&metric]) += frame + width(metric.id) + width(digits);
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    add(location, time, region, attributes, nullptr);
  }

  void state(const model::State& state) override {
    state_bytes_ += kFrameBytes + width(state.begin) + width(state.end) + width(state.state);
  }

  void arrow(const model::Arrow& arrow) override {
    message_bytes_ += 2 * kFrameBytes + 4 * width(arrow.sent) + width(arrow.size) + width(arrow.tag);
  }

  Costs finish() {
    Costs costs{state_bytes_ + message_bytes_, {}, {{"states", state_bytes_}, {"messages", message_bytes_}}};
    for (const auto& [definition, bytes] : others_) {
      costs.bytes += bytes;
      costs.others[fmt::format("events of type {} ({})", definition->id, definition->name)] += bytes;
    }
    for (const auto& [region, cost] : regions_) {
      const auto [category, id] = region;
      costs.bytes += cost.bytes;
      if (!category->labels.contains(id) || category->addresses.contains(id)) {
        costs.others["functions and regions without names"] += cost.bytes;
        continue;
      }
      RegionCost& sum = costs.regions[category->label(id)];
      sum = {sum.calls + cost.calls, sum.time + cost.time, sum.bytes + cost.bytes};
    }
    return costs;
  }

 private:
  // What one thread has at one time shares a line.
  uint64_t frame_bytes(model::Location location, uint64_t time) {
    if (std::exchange(line_, {location.thread, time}) == std::pair(location.thread, time)) return 0;
    latest_ = nullptr;
    return kFrameBytes + width(time);
  }

  void add(model::Location location, uint64_t time, model::Region region, model::Attributes attributes,
           RegionCost* cost) {
    const uint64_t frame = frame_bytes(location, time);
    latest_ = cost;
    (cost != nullptr ? cost->bytes : others_[region.category]) +=
        frame + width(region.category->id) + width(region.id);
    for (const model::Attribute& attribute : attributes)
      (cost != nullptr ? cost->bytes : others_[attribute.key]) += width(attribute);
  }

  std::map<std::pair<const model::Category*, int64_t>, RegionCost> regions_;
  std::unordered_map<const model::Definition*, uint64_t> others_;
  model::PerSlice<RegionCost*> open_;  // null for a slice that no filter file can name
  std::pair<uint32_t, uint64_t> line_{UINT32_MAX, 0};
  RegionCost* latest_ = nullptr;  // on that line
  uint64_t state_bytes_ = 0;
  uint64_t message_bytes_ = 0;
};

}  // namespace

Costs measure_costs(model::Trace& trace) {
  CostMeter meter;
  trace.replay(meter);
  return meter.finish();
}

}  // namespace extrae::filter
