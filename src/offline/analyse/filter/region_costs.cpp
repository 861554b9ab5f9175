#include "offline/analyse/filter/region_costs.h"

#include <fmt/format.h>

#include <unordered_map>
#include <utility>
#include <vector>

#include "shared/format/catalogue.h"
#include "shared/format/type_ranges.h"

namespace extrae::filter {
namespace {

// With the colon before it.
template <typename Number>
uint64_t width(Number number) {
  return fmt::format_int(number).size() + 1;
}

// The kind, a cpu, the thread's three numbers, and the line's end.
constexpr uint64_t kFrameBytes = 10;

// The runtime records these with a function's entry and exit, and not without.
bool comes_with_calls(uint32_t type) {
  return type == format::kUserFunctionType + format::kLineTypeOffset ||
         format::is_hardware_counter_type(type);
}

// "app+0x1139" or "0x7f31c4001139", which no rule can name.
bool is_address(const std::string& name) {
  return name.starts_with("0x") || name.find("+0x") != std::string::npos;
}

class Meter final : public model::Sink {
 public:
  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    uint64_t frame = kFrameBytes + width(time);
    uint64_t* account = nullptr;
    for (const model::Event& event : events) {
      if (event.type == format::kUserFunctionType || event.type == format::kRegionType) {
        account = &follow(location.thread, time, event);
      } else if (account == nullptr || !comes_with_calls(event.type)) {
        account = &type_bytes_[event.type];
      }
      *account += std::exchange(frame, 0) + width(event.type) + width(event.value);
    }
  }

  void state(const model::State& state) override {
    state_bytes_ += kFrameBytes + width(state.begin) + width(state.end) + width(state.state);
  }

  void message(const model::Message& message) override {
    message_bytes_ += 2 * kFrameBytes + 4 * width(message.sent) + width(message.size) + width(message.tag);
  }

  Costs finish(const model::Header& header, const analysis::Presentation& presentation) {
    for (const auto& entry : stacks_) {
      for (const Open& open : entry.second) open.cost->time += header.duration - open.begin;
    }
    Costs costs{state_bytes_ + message_bytes_, {}, {{"states", state_bytes_}, {"messages", message_bytes_}}};
    for (const auto& [type, bytes] : type_bytes_) {
      costs.bytes += bytes;
      costs.others[fmt::format("events of type {} ({})", type, presentation.type_name(type))] += bytes;
    }
    for (const auto& [key, cost] : regions_) {
      const auto [type, value] = key;
      const std::string name = presentation.value_name(type, value);
      costs.bytes += cost.bytes;
      const bool has_label = name != fmt::format("{} {}", presentation.type_name(type), value);
      if (!has_label || (type == format::kUserFunctionType && is_address(name))) {
        costs.others["functions and regions without names"] += cost.bytes;
        continue;
      }
      RegionCost& sum = costs.regions[name];
      sum = {sum.calls + cost.calls, sum.time + cost.time, sum.bytes + cost.bytes};
    }
    return costs;
  }

 private:
  struct Open {
    RegionCost* cost;
    uint64_t begin;
  };

  // Returns the count of bytes that the event belongs to.
  uint64_t& follow(uint32_t thread, uint64_t time, model::Event event) {
    std::vector<Open>& stack = stacks_[uint64_t{thread} << 32 | event.type];
    if (event.value != 0) {
      RegionCost& cost = regions_[{event.type, event.value}];
      ++cost.calls;
      stack.push_back({&cost, time});
      return cost.bytes;
    }
    if (stack.empty()) return type_bytes_[event.type];
    const Open open = stack.back();
    stack.pop_back();
    open.cost->time += time - open.begin;
    return open.cost->bytes;
  }

  std::map<std::pair<uint32_t, int64_t>, RegionCost> regions_;
  std::unordered_map<uint64_t, std::vector<Open>> stacks_;  // by thread and type
  std::unordered_map<uint32_t, uint64_t> type_bytes_;
  uint64_t state_bytes_ = 0;
  uint64_t message_bytes_ = 0;
};

}  // namespace

Costs measure_costs(model::Trace& trace, const analysis::Presentation& presentation) {
  Meter meter;
  trace.replay(meter);
  return meter.finish(trace.header(), presentation);
}

}  // namespace extrae::filter
