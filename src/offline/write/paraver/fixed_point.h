// Paraver's values are integers. A type of real numbers is multiplied by a power of ten, which its PRECISION
// in the .pcf undoes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/io/team.h"

namespace extrae::writers::paraver {

using Decimals = std::map<uint32_t, uint32_t>;  // by type

// For each type of real numbers, the fewest that keep its values exact, within 15 digits for the largest.
// It replays the trace if there is such a type.
Decimals choose_decimals(classic::Trace& trace);

class FixedPointSink final : public classic::Sink {
 public:
  FixedPointSink(const Decimals& decimals, classic::Sink& sink) : decimals_(decimals), sink_(sink) {}

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override;
  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& message) override { sink_.arrow(message); }

  // Of the whole team.
  void report(const std::string& output, io::Team& team, io::Findings& findings);

 private:
  int64_t scaled(double value, uint32_t decimals);

  const Decimals& decimals_;
  classic::Sink& sink_;
  std::vector<classic::Event> converted_;
  uint64_t too_large_ = 0;
  uint64_t too_small_ = 0;
};

}  // namespace extrae::writers::paraver
