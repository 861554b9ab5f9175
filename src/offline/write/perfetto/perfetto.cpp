#include "offline/write/perfetto/perfetto.h"

#include <algorithm>
#include <functional>

#include "offline/model/arrivals.h"
#include "offline/model/bounded_map.h"
#include "offline/write/perfetto/event_writer.h"

namespace extrae::writers {
namespace perfetto {
namespace {

constexpr TrackId kNoTrack{};

// Perfetto ignores a deeper beginning but not its end, which would cut the slices around it short.
constexpr uint64_t kMostDepth = 512;

// The order of a thread's tracks. The program's types come between these, by number.
constexpr int32_t kCallRank = -1;
constexpr int32_t kStateRank = 0;
constexpr int32_t kMessageRank = 1;
constexpr int32_t kBuiltInRank = INT32_MAX;

int32_t rank_of(const model::Definition& definition) {
  if (definition.kind == model::Definition::Kind::kCategory) {
    const auto& category = static_cast<const model::Category&>(definition);
    if (category.is_described || is_communication(category.paradigm)) return kCallRank;
  }
  if (definition.origin == model::Origin::kTracer) return kBuiltInRank;
  return static_cast<int32_t>(std::min<int64_t>(int64_t{definition.id} + kMessageRank + 1, kBuiltInRank - 1));
}

// Puts each record on a track of its thread, and makes that track when it is first needed. It keeps only
// what is open: the end of a state or of a message is written together with its beginning.
class Timeline final : public model::Sink {
 public:
  Timeline(const model::Header& header, io::OutputFile& file)
      : names_(header, file),
        tracks_(header.topology, file),
        events_(names_, file),
        state_tracks_(header.topology.threads.size()),
        message_tracks_(header.topology.threads.size(), kNoTrack) {}

  void begin(const model::Slice& slice) override {
    const model::Category& category = slice.category();
    const uint32_t index = track_of(slice.location.thread,
                                    category.track != nullptr && category.nests ? *category.track : category);
    Track& track = by_place_[index];
    open_.add(slice) = track.depth < kMostDepth ? index : model::kOther;
    if (track.depth == kMostDepth) [[unlikely]] {
      ++too_deep_slices;
      return;
    }
    ++track.depth;
    const NameId name = names_.of_event({&category, slice.region.id});
    events_.add<schema::event::kSliceBegin>(track.id, slice.begin, name, slice.attributes);
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (open_[slice] == model::kOther) return;
    Track& track = by_place_[open_[slice]];
    --track.depth;
    events_.add<schema::event::kSliceEnd>(track.id, end.time, {}, slice.later_attributes());
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    if (metric.meaning == model::Metric::Meaning::kCpuTime) return;
    events_.set_counter(by_place_[track_of(location.thread, metric)].id, time, metric, value);
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    const TrackId track = by_place_[track_of(location.thread, *region.category)].id;
    events_.add<schema::event::kInstant>(track, time, names_.of_event({region.category, region.id}),
                                         attributes);
  }

  void state(const model::State& state) override {
    if (state.state == model::kNotCreatedState) return;
    const uint64_t end = std::max(state.begin, state.end);
    const TrackId track = take_state_track(state.location.thread, state.begin, end);
    events_.add<schema::event::kSliceBegin>(track, state.begin, names_.of_event({nullptr, state.state}));
    events_.add<schema::event::kSliceEnd>(track, end, {});
  }

  // Perfetto drops an arrow whose end comes before its start.
  void arrow(const model::Arrow& arrow) override {
    const TrackId sender = message_track(arrow.sender.thread);
    events_.add_arrow(arrow, sender, message_track(arrow.receiver.thread), arrivals.time_of(arrow));
  }

  uint64_t too_deep_slices = 0;
  model::Arrivals arrivals;

 private:
  // Categories overlap freely and the slices of one track must nest, so each has its own unless it names one.
  struct Track {
    TrackId id = kNoTrack;
    uint64_t depth = 0;
  };

  // For the same reason, states that overlap go on different tracks.
  struct StateTrack {
    uint64_t busy_until;
    TrackId id;
  };

  struct Place {
    const model::Definition* definition;
    uint64_t thread;

    bool operator==(const Place&) const = default;
  };

  [[gnu::noinline]] TrackId add_track(uint32_t thread, const model::Definition& definition) {
    const bool is_metric = definition.kind == model::Definition::Kind::kMetric;
    const bool is_library = definition.id == 0 && rank_of(definition) == kCallRank;
    return tracks_.add(thread,
                       {.kind = is_metric ? TrackKind::kCounter : TrackKind::kSlices,
                        .name = definition.name,
                        .rank = rank_of(definition),
                        .description = is_library ? "" : "Event type " + std::to_string(definition.id),
                        .unit = definition.unit});
  }

  [[gnu::always_inline]] uint32_t track_of(uint32_t thread, const model::Definition& definition) {
    const uint32_t index = by_place_.index_of({&definition, thread});
    if (by_place_[index].id == kNoTrack) [[unlikely]]
      by_place_[index].id = add_track(thread, definition);
    return index;
  }

  TrackId take_state_track(uint32_t thread, uint64_t begin, uint64_t end) {
    std::vector<StateTrack>& heap = state_tracks_[thread];
    if (!heap.empty() && heap.front().busy_until <= begin) {
      std::ranges::pop_heap(heap, std::greater(), &StateTrack::busy_until);
      heap.back().busy_until = end;
    } else {
      heap.push_back({end, tracks_.add(thread, {TrackKind::kMerged, "State", kStateRank})});
    }
    const TrackId id = heap.back().id;
    std::ranges::push_heap(heap, std::greater(), &StateTrack::busy_until);
    return id;
  }

  TrackId message_track(uint32_t thread) {
    TrackId& id = message_tracks_[thread];
    if (id == kNoTrack) id = tracks_.add(thread, {TrackKind::kSlices, "Messages", kMessageRank});
    return id;
  }

  NameTable names_;
  Tracks tracks_;
  EventWriter events_;
  model::BoundedMap<Place, Track> by_place_{SIZE_MAX};
  model::PerSlice<uint32_t> open_;  // its track, or kOther if it is too deep

  // By thread.
  std::vector<std::vector<StateTrack>> state_tracks_;  // a heap, with the first to be free on top
  std::vector<TrackId> message_tracks_;
};

}  // namespace
}  // namespace perfetto

void write_perfetto(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings) {
  const std::string output = path.string();
  if (trace.header().duration > INT64_MAX)
    throw io::Error("cannot write " + output + ": the trace is longer than Perfetto's 2^63 ns");
  io::OutputFile file(path);
  perfetto::Timeline timeline(trace.header(), file);
  trace.replay(timeline).report(output, findings);
  findings.warn_of(output + ": left out ", timeline.too_deep_slices, "slice",
                   " nested deeper than Perfetto's " + std::to_string(perfetto::kMostDepth) + " levels");
  timeline.arrivals.report(output, findings);
  io::PendingPath::commit({file.finish()});
}

}  // namespace extrae::writers
