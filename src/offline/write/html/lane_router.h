// Turns a trace's records into slices and samples on lanes. It keeps only what is open.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/arrivals.h"
#include "offline/model/open_slices.h"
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
    uint64_t time = 0;  // the beginning of the open slice, or the end of the last state
    std::vector<model::Event> attributes{};
  };

  struct Track {
    LanePlace place;
    std::vector<Lane> lanes{};
    // A slice takes the first free lane. That is its depth where slices nest, and is safe where they do not.
    uint32_t first_free = 0;
  };

  // One type on one thread.
  struct Source {
    const Style* style = nullptr;
    Track* track = nullptr;
    analysis::OpenSlices open{};
    std::vector<uint32_t> depths{};  // of those
  };

  LaneRouter(Styles& styles, LaneSink& lanes, const std::string& output)
      : styles_(styles), lanes_(lanes), output_(output) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override;
  void state(const model::State& state) override;
  void message(const model::Message& message) override;

  Track& track_of(LanePlace place);
  Source& source_of(uint32_t thread, uint32_t type);
  Lane& lane_of(Track& track, uint32_t depth);
  void begin_slice(Source& source, uint64_t time, std::span<const model::Event> attributes);
  void end_slice(Source& source, uint64_t time, int64_t value);
  void add_event(Source& source, uint64_t time, int64_t value, std::span<const model::Event> attributes = {});
  size_t take_attributes(uint32_t thread, uint64_t time, const Style& owner,
                         std::span<const model::Event> events);

  Styles& styles_;
  LaneSink& lanes_;
  const std::string& output_;
  uint32_t lane_count_ = 0;
  std::unordered_map<uint64_t, Track> tracks_;    // by thread and style
  std::unordered_map<uint64_t, Source> sources_;  // by thread and type
  std::vector<model::Event> attributes_;          // of what is about to begin

  analysis::SliceRepairs repairs_;
  analysis::Arrivals arrivals_;
  uint64_t too_deep_slices_ = 0;
};

}  // namespace extrae::writers::html
