#include "offline/write/paraver/fixed_point.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "offline/classic/keys.h"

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
  FixedPointSink(const classic::Trace& trace, const Decimals& decimals, classic::Sink& sink)
      : types_(trace.types()), decimals_(decimals), sink_(sink) {}

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    converted_.clear();
    for (const classic::Event& event : events) {
      converted_.push_back(event);
      const auto found = decimals_.find(event.type);
      if (found == decimals_.end()) continue;
      const bool is_key = types_[event.type].is_key;
      const int64_t value =
          scaled(classic::real_value(event.value), found->second, is_key ? of_keys : of_counters);
      converted_.back().value = value;
      if (is_key && classic::real_of_fixed_point(value, found->second) != event.value)
        converted_.push_back({classic::kExactRealType, event.value});
    }
    sink_.events(location, time, converted_);
  }
  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& message) override { sink_.arrow(message); }

  struct Changes {
    uint64_t too_large = 0;
    uint64_t too_small = 0;
  };
  Changes of_counters;
  Changes of_keys;

 private:
  static int64_t scaled(double value, uint32_t decimals, Changes& changes) {
    const double exact = value * kPowersOfTen[decimals];
    if (!fits_an_integer(exact)) {
      ++changes.too_large;
      return value < 0 ? -INT64_MAX : INT64_MAX;
    }
    const double rounded = std::round(exact);
    if (std::abs(rounded - exact) > std::abs(exact) * 1e-6) ++changes.too_small;
    return static_cast<int64_t>(rounded);
  }

  const classic::Types& types_;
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
    // Paraver computes in doubles, so more digits of a counter would be noise. The values of a key, such as a
    // residual, often differ by many powers of ten.
    const double limit = trace.types()[type].is_key ? 9e18 : 1e15;
    while (need.decimals > 0 && need.largest * kPowersOfTen[need.decimals] >= limit) --need.decimals;
    chosen[type] = need.decimals;
  }
  return chosen;
}

void replay_in_fixed_point(classic::Trace& trace, const Decimals& decimals, classic::Sink& sink,
                           const std::string& output, io::Team& team, io::Findings& findings) {
  FixedPointSink scaled(trace, decimals, sink);
  trace.replay(decimals.empty() ? sink : scaled);
  auto& [too_large, too_small] = scaled.of_counters;
  team.add_up({&too_large, &too_small, &scaled.of_keys.too_large, &scaled.of_keys.too_small});
  findings.note_of(output + ": Paraver shows ", scaled.of_keys.too_large + scaled.of_keys.too_small,
                   "real attribute",
                   " off by more than a millionth, since a type has one number of decimals; the file also "
                   "has the exact values");
  findings.warn_of(output + ": wrote ", too_large, "real value",
                   " beyond Paraver's 64-bit integers as the nearest of those");
  findings.warn_of(output + ": rounded ", too_small, "real value",
                   " by more than a millionth, since a Paraver type has one number of decimals");
}

}  // namespace extrae::writers::paraver
