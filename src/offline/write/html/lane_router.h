// Turns a trace's records into slices and samples on lanes. It keeps only what is open.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/arrivals.h"
#include "offline/model/trace.h"
#include "offline/write/html/lanes.h"
#include "offline/write/html/styles.h"

namespace extrae::writers::html {

class LaneRouter final : private model::Sink {
 public:
  // Replays the trace into `lanes`, and reports every repair under the name `output`.
  static void route(model::Trace& trace, Styles& styles, LaneSink& lanes, const std::string& output,
                    io::Findings& findings);

 private:
  struct Lane {
    uint32_t number = 0;
    bool is_open = false;
    uint64_t busy_until = 0;  // with a state
  };

  struct Track {
    LanePlace place;
    std::vector<Lane> lanes{};
    // A slice takes the first free lane. That is its depth where slices nest, and is safe where they do not.
    uint32_t first_free = 0;
  };

  struct OpenSlice {
    Track* track;
    uint32_t style;
    uint32_t depth;
  };

  LaneRouter(Styles& styles, LaneSink& lanes, const std::string& output)
      : styles_(styles), lanes_(lanes), output_(output) {}

  void begin(const model::Slice& slice) override;
  void end(const model::Slice& slice, const model::End& end) override;
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              model::Number value) override;
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override;
  void state(const model::State& state) override;
  void arrow(const model::Arrow& message) override;

  Track& track_of(LanePlace place);

  Lane& lane_of(Track& track, uint32_t depth);

  Styles& styles_;
  LaneSink& lanes_;
  const std::string& output_;
  uint32_t lane_count_ = 0;
  std::unordered_map<uint64_t, Track> tracks_;  // by thread and style
  model::PerSlice<OpenSlice> open_;
  model::Arrivals arrivals_;
  uint64_t too_deep_slices_ = 0;
};

}  // namespace extrae::writers::html
