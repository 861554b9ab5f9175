#include "offline/write/paraver/fixed_point.h"

#include <algorithm>
#include <array>
#include <cmath>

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
  NeedsSink(const classic::Types& types, std::map<uint32_t, Needs>& needs) : types_(types), needs_(needs) {}

  void events(model::Location, uint64_t, std::span<const classic::Event> events) override {
    for (const classic::Event& event : events) {
      if (!types_[event.type].is_real) continue;
      auto& [largest, decimals] = needs_[event.type];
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

 private:
  const classic::Types& types_;
  std::map<uint32_t, Needs>& needs_;
};

}  // namespace

Decimals choose_decimals(classic::Trace& trace) {
  std::map<uint32_t, Needs> needs;
  NeedsSink sink(trace.types(), needs);
  if (trace.header().has_reals) trace.replay(sink);
  Decimals chosen;
  for (auto [type, need] : needs) {
    // Paraver computes in doubles, so more digits would be noise.
    while (need.decimals > 0 && need.largest * kPowersOfTen[need.decimals] >= 1e15) --need.decimals;
    chosen[type] = need.decimals;
  }
  return chosen;
}

int64_t FixedPointSink::scaled(double value, uint32_t decimals) {
  const double exact = value * kPowersOfTen[decimals];
  if (!fits_an_integer(exact)) {
    ++too_large_;
    return value < 0 ? -INT64_MAX : INT64_MAX;
  }
  const double rounded = std::round(exact);
  if (std::abs(rounded - exact) > std::abs(exact) * 1e-6) ++too_small_;
  return static_cast<int64_t>(rounded);
}

void FixedPointSink::events(model::Location location, uint64_t time, std::span<const classic::Event> events) {
  converted_.assign(events.begin(), events.end());
  for (classic::Event& event : converted_) {
    const auto found = decimals_.find(event.type);
    if (found != decimals_.end()) event.value = scaled(classic::real_value(event.value), found->second);
  }
  sink_.events(location, time, converted_);
}

void FixedPointSink::report(const std::string& output, io::Team& team, io::Findings& findings) {
  team.add_up({&too_large_, &too_small_});
  if (too_large_ > 0) {
    findings.warn(output + ": wrote " + io::counted(too_large_, "real value") +
                  " beyond Paraver's 64-bit integers as the nearest of those");
  }
  if (too_small_ > 0) {
    findings.warn(output + ": rounded " + io::counted(too_small_, "real value") +
                  " by more than a millionth, since a Paraver type has one number of decimals");
  }
}

}  // namespace extrae::writers::paraver
