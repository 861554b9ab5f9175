// Puts each record on a track of its thread, and makes that track when it is first needed. It keeps only
// what is open: the end of a state or of a message is written together with its beginning.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/arrivals.h"
#include "offline/model/open_slices.h"
#include "offline/model/presentation.h"
#include "offline/model/trace.h"
#include "offline/write/perfetto/name_table.h"
#include "offline/write/perfetto/packet_writer.h"

namespace extrae::writers::perfetto {

class Timeline final : public model::Sink {
 public:
  // Writes the processes and threads.
  Timeline(const model::Header& header, const analysis::Presentation& presentation, PacketWriter& packets);

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override;
  void state(const model::State& state) override;
  void message(const model::Message& message) override;

  // Closes the slices that are still open, and reports every repair under the name `output`.
  void finish(const std::string& output, io::Findings& findings);

 private:
  struct TypeStyle {
    analysis::Shape shape;
    int32_t rank;
    double divisor;
    bool is_real = false;
    bool is_call = false;
    std::string_view unit{};
    bool is_described = false;
    uint32_t describes = 0;
    uint32_t shares_track_of = 0;
    std::string argument_name{};
  };

  struct Stack {
    analysis::OpenSlices open;
    uint64_t depth = 0;
  };

  // Types overlap freely and slices of one track must nest, so each type has its own. MPI's calls share one.
  struct TypeTrack {
    TrackId id;
    const TypeStyle* style;
    std::unique_ptr<Stack> stack{};  // only while a slice is open, since tracks may be very many
  };

  // For the same reason, states that overlap go on different layers.
  struct StateLayer {
    uint64_t busy_until;
    TrackId id;
  };

  const TypeStyle& style_of(uint32_t type);
  TypeTrack& type_track(uint32_t thread, uint32_t type);
  TypeTrack new_type_track(uint32_t thread, uint32_t type);
  void update_slices(TypeTrack& track, uint64_t time, const model::Event& event);
  void begin_slice(TypeTrack& track, uint64_t time, const model::Event& event);
  void end_slice(TypeTrack& track, uint64_t time);
  TrackId take_state_layer(uint32_t thread, uint64_t begin, uint64_t end);
  TrackId message_track(uint32_t thread);
  TrackId call_track(uint32_t thread, model::Paradigm paradigm);
  void add_event(TypeTrack& track, uint64_t time, const model::Event& event);
  size_t add_described_slice(TypeTrack& track, uint64_t time, std::span<const model::Event> events);
  size_t add_call(uint32_t thread, uint64_t time, std::span<const model::Event> events);

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  PacketWriter& packets_;
  NameTable names_;
  std::unordered_map<uint32_t, TypeStyle> styles_;
  std::unordered_map<uint64_t, TypeTrack> type_tracks_;  // by thread and type
  std::vector<std::unique_ptr<Stack>> spare_stacks_;

  // By thread.
  std::vector<TrackId> groups_;
  std::vector<std::vector<StateLayer>> state_layers_;  // a heap, with the first to be free on top
  std::vector<TrackId> message_tracks_;
  std::vector<std::array<TrackId, model::kParadigms.size()>> call_tracks_;

  std::vector<MpiArgument> arguments_;     // of the call that is about to begin
  std::vector<SliceArgument> attributes_;  // of the described slice that is about to begin
  std::unordered_set<uint32_t> described_types_;

  analysis::SliceRepairs repairs_;
  uint64_t too_deep_slices_ = 0;
  analysis::Arrivals arrivals_;
};

}  // namespace extrae::writers::perfetto
