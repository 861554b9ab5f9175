#include "offline/write/paraver/fixed_point.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace extrae::writers::paraver {
namespace {

constexpr uint32_t kMostDecimals = 18;

constexpr auto kPowersOfTen = [] {
  std::array<double, kMostDecimals + 1> powers{1};
  for (size_t index = 1; index < powers.size(); ++index) powers[index] = powers[index - 1] * 10;
  return powers;
}();

bool fits_an_integer(double value) { return std::abs(value) < 0x1p63; }

struct Needs {
  double largest = 0;
  uint32_t decimals = 0;
};

class NeedsSink final : public classic::Sink {
 public:
  explicit NeedsSink(const classic::Types& types) : types_(types) {}

  void events(model::Location, uint64_t, std::span<const classic::Event> events) override {
    for (const classic::Event& event : events) {
      if (!types_[event.type].is_real) continue;
      auto& [largest, decimals] = needs[event.type];
      const double value = classic::real_value(event.value);
      // One that fits in no way must not take the others' decimals.
      if (!fits_an_integer(value)) continue;

      largest = std::max(largest, std::abs(value));
      while (decimals < kMostDecimals &&
             std::round(value * kPowersOfTen[decimals]) / kPowersOfTen[decimals] != value) {
        ++decimals;
      }
    }
  }

  std::map<uint32_t, Needs> needs;

 private:
  const classic::Types& types_;
};

class FixedPointSink final : public classic::Sink {
 public:
  FixedPointSink(const Decimals& decimals, classic::Sink& sink) : decimals_(decimals), sink_(sink) {}

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    converted_.assign(events.begin(), events.end());
    for (classic::Event& event : converted_) {
      const auto found = decimals_.find(event.type);
      if (found != decimals_.end()) event.value = scaled(classic::real_value(event.value), found->second);
    }
    sink_.events(location, time, converted_);
  }
  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& message) override { sink_.arrow(message); }

  uint64_t too_large = 0;
  uint64_t too_small = 0;

 private:
  int64_t scaled(double value, uint32_t decimals) {
    const double exact = value * kPowersOfTen[decimals];
    if (!fits_an_integer(exact)) {
      ++too_large;
      return value < 0 ? -INT64_MAX : INT64_MAX;
    }
    const double rounded = std::round(exact);
    if (std::abs(rounded - exact) > std::abs(exact) * 1e-6) ++too_small;
    return static_cast<int64_t>(rounded);
  }

  const Decimals& decimals_;
  classic::Sink& sink_;
  std::vector<classic::Event> converted_;
};

}  // namespace

Decimals choose_decimals(classic::Trace& trace) {
  NeedsSink sink(trace.types());
  if (trace.header().has_reals) trace.replay(sink);
  Decimals chosen;
  for (auto [type, need] : sink.needs) {
    // Paraver computes in doubles, so more digits would be noise.
    while (need.decimals > 0 && need.largest * kPowersOfTen[need.decimals] >= 1e15) --need.decimals;
    chosen[type] = need.decimals;
  }
  return chosen;
}

void replay_in_fixed_point(classic::Trace& trace, const Decimals& decimals, classic::Sink& sink,
                           const std::string& output, io::Team& team, io::Findings& findings) {
  FixedPointSink scaled(decimals, sink);
  trace.replay(decimals.empty() ? sink : scaled);
  team.add_up({&scaled.too_large, &scaled.too_small});
  findings.warn_of(output + ": wrote ", scaled.too_large, "real value",
                   " beyond Paraver's 64-bit integers as the nearest of those");
  findings.warn_of(output + ": rounded ", scaled.too_small, "real value",
                   " by more than a millionth, since a Paraver type has one number of decimals");
}

}  // namespace extrae::writers::paraver
