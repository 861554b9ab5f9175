// Puts each record on a track of its thread, and makes that track when it is first needed. It keeps only
// what is open: the end of a state or of a message is written together with its beginning.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/arrivals.h"
#include "offline/model/trace.h"
#include "offline/write/perfetto/name_table.h"
#include "offline/write/perfetto/packet_writer.h"

namespace extrae::writers::perfetto {

class Timeline final : public model::Sink {
 public:
  // Writes the processes and threads.
  Timeline(const model::Header& header, PacketWriter& packets);

  void begin(const model::Slice& slice) override;
  void end(const model::Slice& slice, const model::End& end) override;
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              model::Number value) override;
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override;
  void state(const model::State& state) override;
  void arrow(const model::Arrow& message) override;

  // Reports what it changed under the name `output`.
  void report(const std::string& output, io::Findings& findings) const;

 private:
  // Categories overlap freely and the slices of one track must nest, so each has its own unless it names one.
  struct Track {
    TrackId id;
    uint64_t depth = 0;
  };

  struct Place {
    const model::Definition* definition;
    uint32_t thread;
    bool operator==(const Place&) const = default;
  };

  struct Hash {
    size_t operator()(const Place& place) const noexcept {
      return reinterpret_cast<uintptr_t>(place.definition) + (uint64_t{place.thread} << 24);
    }
  };

  // For the same reason, states that overlap go on different layers.
  struct StateLayer {
    uint64_t busy_until;
    TrackId id;
  };

  Track& track_of(uint32_t thread, const model::Definition& definition);
  TrackId add_track(uint32_t thread, const model::Definition& definition);
  TrackId take_state_layer(uint32_t thread, uint64_t begin, uint64_t end);
  TrackId message_track(uint32_t thread);

  PacketWriter& packets_;
  NameTable names_;
  std::unordered_map<Place, Track, Hash> tracks_;
  model::PerSlice<Track*> open_;  // null for one that is too deep

  // By thread.
  std::vector<TrackId> groups_;
  std::vector<std::vector<StateLayer>> state_layers_;  // a heap, with the first to be free on top
  std::vector<TrackId> message_tracks_;

  uint64_t too_deep_slices_ = 0;
  model::Arrivals arrivals_;
};

}  // namespace extrae::writers::perfetto
