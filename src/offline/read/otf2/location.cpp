#include "offline/read/otf2/location.h"

#include <fmt/format.h>

#include <ranges>

#include "offline/classic/keys.h"
#include "offline/model/open_slices.h"

namespace extrae::readers::otf2 {
namespace {

using Kind = Step::Kind;

// What we write as attributes, since no field of an event can hold it.
enum class OwnAttribute : uint8_t { kValue, kTag, kUnmeasured };

class LocationReader {
 public:
  LocationReader(Reading& reading, Mapping& mapping, uint32_t thread, bool is_cpu)
      : traffic(reading, thread),
        reading_(reading),
        definitions_(reading.definitions),
        mapping_(mapping),
        thread_(thread),
        task_(reading.header.topology.threads[thread].task),
        derives_states_(is_cpu && !definitions_.is_ours()) {}

  // Before each event.
  void reach(uint64_t ticks, OTF2_AttributeList* attributes) {
    attributes_ = attributes;
    const bool is_first = now == 0;
    if (ticks == ticks_ && !is_first) return;
    if (ticks < ticks_) throw Flaw("the time goes backwards");
    now = time_of(ticks);
    ticks_ = ticks;
    reading_.records.next_position(now);
    if (!is_first || !derives_states_) return;
    state_ = model::kNotCreatedState;
    derive_state();
  }

  void enter(uint32_t id) {
    Mapping::Region region = mapping_.region(id);
    if (region.event.value == 0) region.event.value = own(OwnAttribute::kValue).value_or(1);
    open(id, region);
  }

  // A region that is left while others are open inside it ends them too.
  void leave(uint64_t id) {
    constexpr size_t kMostSearched = 64;
    if (too_deep_ > 0) {
      --too_deep_;
      return;
    }
    const std::span near = std::span(frames_).last(std::min(frames_.size(), kMostSearched));
    if (std::ranges::none_of(near | std::views::reverse,
                             [&](const Frame& frame) { return frame.id == id; })) {
      ++reading_.repairs.stray_ends;
      return;
    }
    while (frames_.back().id != id) close(false);
    close(true);
  }

  void fork() { open(kFork, {reading_.types.fork(), {}, false}); }
  void join() { leave(kFork); }

  uint32_t region_of(uint32_t context) const {
    const Definitions::Pair* known = entry_of(definitions_.contexts, context);
    return known != nullptr ? known->first : OTF2_UNDEFINED_REGION;
  }

  void sample(uint32_t context) {
    constexpr uint32_t kMostLevels = 64;
    const Position position = reading_.records.next_position(now);
    for (uint32_t level = 0; level < kMostLevels; ++level) {
      const Definitions::Region* region = entry_of(definitions_.regions, region_of(context));
      if (region == nullptr) return;
      const uint32_t type = reading_.types.sample(level);
      add(position, level == 0 ? Kind::kInstant : Kind::kAttribute,
          {type, reading_.types.label(type, definitions_.text(region->name))}, level);
      context = definitions_.contexts.at(context).second;
    }
  }

  void metric(uint32_t id, size_t count, const OTF2_Type* types, const OTF2_MetricValue* values) {
    const std::vector<Mapping::Metric>& metrics = mapping_.metrics(id);
    for (size_t index = 0; index < std::min(count, metrics.size()); ++index) {
      const Mapping::Metric& metric = metrics[index];
      OTF2_MetricValue value = values[index];
      if (metric.is_real) {
        double real = value.floating_point;
        if (types[index] == OTF2_TYPE_UINT64) real = static_cast<double>(value.unsigned_int);
        if (types[index] == OTF2_TYPE_INT64) real = static_cast<double>(value.signed_int);
        real *= metric.scale;
        if (!std::isfinite(real)) continue;
        value.floating_point =
            real - (metric.is_total ? std::exchange(totals_[metric.type].floating_point, real) : 0);
      } else if (types[index] == OTF2_TYPE_DOUBLE) {
        throw Flaw("a metric of integers has a real value");
      } else if (metric.is_total) {
        value.unsigned_int -= std::exchange(totals_[metric.type].unsigned_int, values[index].unsigned_int);
      }
      add(reading_.records.next_position(now), Kind::kMetric, {metric.type, value.signed_int});
      if (metric.sized_collective != model::Pattern::kNone && value.signed_int >= 0)
        traffic.size_collective(metric.sized_collective, value.unsigned_int);
    }
  }

  // It describes the innermost region, or else stands alone.
  void parameter(uint32_t id, Value value) {
    constexpr uint32_t kMostParametersOfRegion = 256;
    const bool is_text = value.type == OTF2_TYPE_STRING;
    if (is_text && definitions_.is_ours() && own_parameter(id, value.bits.stringRef)) return;
    const bool is_lone = frames_.empty() || ++frames_.back().parameters > kMostParametersOfRegion;
    const auto event =
        mapping_.event_of(is_lone ? Mapping::Use::kLoneParameter : Mapping::Use::kParameter, id, value);
    if (!event) return;
    const Position position = reading_.records.next_position(now);
    const Kind lone_kind = is_text ? Kind::kInstant : Kind::kMetric;
    add(position, is_lone ? lone_kind : Kind::kAttribute, *event);
    if (!is_lone) add(position, Kind::kAnnotation, frames_.back().region.event);
  }

  void begin_program(uint32_t name) {
    model::Task& task = reading_.header.topology.tasks[task_];
    if (!definitions_.text(name).empty())
      task.name = std::filesystem::path(definitions_.text(name)).filename();
    for_each_attribute([&](uint32_t id, Value value) {
      const Definitions::Attribute* known = entry_of(definitions_.attributes, id);
      if (known != nullptr && definitions_.text(known->name) == "ProcessId" && value.type == OTF2_TYPE_UINT64)
        task.pid = static_cast<uint32_t>(value.bits.uint64);
    });
  }

  void pause(bool is_paused) {
    is_paused_ = is_paused;
    derive_state();
  }

  // The event that caused it follows, with the time of its beginning.
  void flush(uint64_t last_tick) {
    if (!derives_states_ || last_tick <= ticks_) return;
    const std::optional<uint32_t> state = state_;
    change_state(now, format::kIoState);
    change_state(reading_.records.next_position(time_of(last_tick)).time, state);
  }

  Traffic::Message tagged(Traffic::Message message) const {
    message.whole_tag = own(OwnAttribute::kTag);
    return message;
  }

  Traffic::Operation on_window(uint32_t window, uint32_t rank, uint64_t sent, uint64_t received) const {
    const uint32_t* communicator = entry_of(definitions_.windows, window);
    return {communicator != nullptr ? *communicator : OTF2_UNDEFINED_COMM, rank, sent, received, window};
  }

  // Nothing is known of the location after its last event.
  void finish() {
    while (!frames_.empty()) close(false);
    change_state(now, std::nullopt);
  }

  Traffic traffic;
  uint64_t now = 0;

 private:
  static constexpr uint64_t kFork = UINT64_MAX;

  struct Frame {
    uint64_t id;
    Mapping::Region region;
    uint32_t parameters = 0;
  };

  uint64_t time_of(uint64_t ticks) const {
    __extension__ using Wide = __int128;
    constexpr Wide kLongest = kStartOfClock;
    const Wide since = Wide{ticks} - definitions_.first_tick;
    const Wide time = since * 1'000'000'000 / definitions_.ticks_per_second;
    // Other tools do not all give the true length.
    const bool knows_length = definitions_.is_ours() || definitions_.creator == Creator::kScoreP;
    const Wide slack = Wide{definitions_.ticks} + definitions_.ticks_per_second;
    if (time <= -kLongest / 2 || time >= kLongest ||
        (knows_length && (since < -slack || since > definitions_.ticks + slack)))
      throw Flaw("an event lies far outside the time of the trace");
    return static_cast<uint64_t>(time + kStartOfClock);
  }

  template <typename Visit>
  void for_each_attribute(Visit visit) const {
    for (uint32_t index = 0; index < OTF2_AttributeList_GetNumberOfElements(attributes_); ++index) {
      uint32_t id = 0;
      Value value{};
      OTF2_AttributeList_GetAttributeByIndex(attributes_, index, &id, &value.type, &value.bits);
      visit(id, value);
    }
  }

  bool is_own(uint32_t id) const {
    return definitions_.is_ours() && id <= static_cast<uint32_t>(OwnAttribute::kUnmeasured);
  }

  std::optional<int64_t> own(OwnAttribute wanted) const {
    std::optional<int64_t> found;
    for_each_attribute([&](uint32_t id, Value value) {
      if (is_own(id) && id == static_cast<uint32_t>(wanted) && value.bits.int64 != 0)
        found = value.bits.int64;
    });
    return found;
  }

  void add(Position position, Kind kind, classic::Event event, uint32_t index = 0) {
    if (kind == Kind::kAttribute && event.type == classic::kSpanKey)
      reading_.header.topology.threads[thread_].holds_spans = true;
    reading_.records.add(Step{position, event.value, event.type, thread_, kind, index});
  }

  Position add_with_attributes(Kind kind, classic::Event event) {
    const Position position = reading_.records.next_position(now);
    uint32_t index = 0;
    for_each_attribute([&](uint32_t id, Value value) {
      if (const auto attribute =
              is_own(id) ? std::nullopt : mapping_.event_of(Mapping::Use::kAttribute, id, value))
        add(position, Kind::kAttribute, *attribute, index++);
    });
    // The replay closes a slice that was still open at the end of our trace.
    constexpr int64_t kOpenAtEndOfTrace = 2;
    if (const auto why = kind == Kind::kEnd ? own(OwnAttribute::kUnmeasured) : std::nullopt)
      kind = why == kOpenAtEndOfTrace ? Kind::kAnnotation : Kind::kUnmeasuredEnd;
    add(position, kind, event);
    return position;
  }

  void open(uint64_t id, Mapping::Region region) {
    if (frames_.size() == model::OpenSlices::kMostDepth) {
      ++too_deep_;
      ++reading_.repairs.too_deep;
      return;
    }
    if (!region.state) region.state = frames_.empty() ? model::kRunningState : frames_.back().region.state;
    frames_.push_back({id, region});
    const Position position = add_with_attributes(Kind::kBegin, region.event);
    if (region.is_call) traffic.begin_call(position, region.event, region.role);
    derive_state();
  }

  void close(bool is_recorded) {
    const Mapping::Region& region = frames_.back().region;
    const Position position =
        is_recorded ? add_with_attributes(Kind::kEnd, region.event) : reading_.records.next_position(now);
    if (!is_recorded) {
      add(position, Kind::kUnmeasuredEnd, region.event);
      ++reading_.repairs.left_open;
    }
    if (region.is_call) traffic.end_call(position);
    frames_.pop_back();
    derive_state();
  }

  // A state, an instant, or an end of a slice that crosses others.
  bool own_parameter(uint32_t id, uint32_t string) {
    const std::string& text = definitions_.text(string);
    if (id == 0) {
      change_state(now, text.empty() ? std::nullopt : std::optional(mapping_.state_named(string)));
      return true;
    }
    const Mapping::OwnParameter* known = mapping_.own_parameter(id);
    if (known == nullptr) return false;
    if (text.empty() && !known->has_instants) {
      add_with_attributes(Kind::kEnd, {known->type});
      return true;
    }
    const std::optional<int64_t> value = own(OwnAttribute::kValue);
    const int64_t label =
        reading_.types.label(known->type, value ? fmt::format("{} {}", text, *value) : text);
    add_with_attributes(known->has_instants ? Kind::kInstant : Kind::kBegin, {known->type, label});
    return true;
  }

  // Outside all regions a process's first thread runs, and its others wait for work.
  void derive_state() {
    constexpr uint32_t kIdle = 0;
    if (!derives_states_) return;
    const bool leads = thread_ == 0 || reading_.header.topology.threads[thread_ - 1].task != task_;
    std::optional<uint32_t> state = leads ? model::kRunningState : kIdle;
    if (!frames_.empty()) state = frames_.back().region.state;
    if (is_paused_) state = format::kTracingDisabledState;
    if (state != state_) change_state(now, state);
  }

  void change_state(uint64_t time, std::optional<uint32_t> state) {
    if (state_ && time > state_since_)
      reading_.records.add(model::State{{thread_}, state_since_, time, *state_});
    state_since_ = std::max(state_since_, time);
    state_ = state;
  }

  Reading& reading_;
  const Definitions& definitions_;
  Mapping& mapping_;
  uint32_t thread_;
  uint32_t task_;
  bool derives_states_;
  uint64_t ticks_ = 0;
  OTF2_AttributeList* attributes_ = nullptr;  // of the current event
  std::vector<Frame> frames_;
  uint64_t too_deep_ = 0;
  std::optional<uint32_t> state_;
  uint64_t state_since_ = 0;
  bool is_paused_ = false;
  std::unordered_map<uint32_t, OTF2_MetricValue> totals_;
};

// The library's callback for a lambda that takes the reader and then the event's own fields.
template <typename Handler>
auto on_event(Handler /*handler*/) {
  return [](OTF2_LocationRef, OTF2_TimeStamp ticks, uint64_t, void* owner, OTF2_AttributeList* attributes,
            auto... fields) -> OTF2_CallbackCode {
    return Archive::guard([&] {
      auto& reader = *static_cast<LocationReader*>(owner);
      reader.reach(ticks, attributes);
      Handler{}(reader, fields...);
    });
  };
}

auto event_callbacks() {
  std::unique_ptr<OTF2_EvtReaderCallbacks, decltype(&OTF2_EvtReaderCallbacks_Delete)> callbacks(
      OTF2_EvtReaderCallbacks_New(), OTF2_EvtReaderCallbacks_Delete);
#define EXTRAE_ON(Event, ...) \
  OTF2_EvtReaderCallbacks_Set##Event##Callback(callbacks.get(), on_event(__VA_ARGS__))
  EXTRAE_ON(ProgramBegin, [](auto& in, auto name, auto...) { in.begin_program(name); });
  EXTRAE_ON(ProgramEnd, [](auto&...) {});
  EXTRAE_ON(MeasurementOnOff, [](auto& in, auto mode) { in.pause(mode == OTF2_MEASUREMENT_OFF); });
  EXTRAE_ON(BufferFlush, [](auto& in, auto last_tick) { in.flush(last_tick); });
  EXTRAE_ON(Enter, [](auto& in, auto region) { in.enter(region); });
  EXTRAE_ON(Leave, [](auto& in, auto region) { in.leave(region); });
  EXTRAE_ON(CallingContextEnter, [](auto& in, auto context, auto) { in.enter(in.region_of(context)); });
  EXTRAE_ON(CallingContextLeave, [](auto& in, auto context) { in.leave(in.region_of(context)); });
  EXTRAE_ON(CallingContextSample, [](auto& in, auto context, auto...) { in.sample(context); });
  EXTRAE_ON(ThreadFork, [](auto& in, auto...) { in.fork(); });
  EXTRAE_ON(ThreadJoin, [](auto& in, auto) { in.join(); });
  EXTRAE_ON(Metric, [](auto& in, auto... fields) { in.metric(fields...); });
  EXTRAE_ON(ParameterString, [](auto& in, auto id, auto value) {
    in.parameter(id, {OTF2_TYPE_STRING, {.stringRef = value}});
  });
  EXTRAE_ON(ParameterInt,
            [](auto& in, auto id, auto value) { in.parameter(id, {OTF2_TYPE_INT64, {.int64 = value}}); });
  EXTRAE_ON(ParameterUnsignedInt,
            [](auto& in, auto id, auto value) { in.parameter(id, {OTF2_TYPE_UINT64, {.uint64 = value}}); });

  const auto send = [](auto& in, auto... fields) { in.traffic.send(in.now, in.tagged({fields...})); };
  const auto receive = [](auto& in, auto... fields) { in.traffic.receive(in.now, in.tagged({fields...})); };
  const auto post = [](auto& in, auto request) { in.traffic.post(in.now, request); };
  EXTRAE_ON(MpiSend, send);
  EXTRAE_ON(MpiIsend, send);
  EXTRAE_ON(MpiRecv, receive);
  EXTRAE_ON(MpiIrecv, receive);
  EXTRAE_ON(MpiIrecvRequest, post);
  EXTRAE_ON(MpiIsendComplete, [](auto& in, auto request) { in.traffic.complete(request); });
  EXTRAE_ON(MpiRequestCancelled, [](auto& in, auto request) { in.traffic.cancel(request); });
  EXTRAE_ON(MpiCollectiveEnd, [](auto& in, auto, auto... fields) { in.traffic.collective({fields...}); });
  EXTRAE_ON(NonBlockingCollectiveRequest, post);
  EXTRAE_ON(NonBlockingCollectiveComplete,
            [](auto& in, auto, auto communicator, auto root, auto sent, auto received, auto request) {
              in.traffic.collective({communicator, root, sent, received}, request);
            });
  EXTRAE_ON(RmaCollectiveEnd,
            [](auto& in, auto, auto, auto... fields) { in.traffic.collective(in.on_window(fields...)); });
  EXTRAE_ON(RmaPut, [](auto& in, auto window, auto rank, auto size, auto) {
    in.traffic.transfer(in.on_window(window, rank, size, 0));
  });
  EXTRAE_ON(RmaGet, [](auto& in, auto window, auto rank, auto size, auto) {
    in.traffic.transfer(in.on_window(window, rank, 0, size));
  });
  EXTRAE_ON(RmaAtomic, [](auto& in, auto window, auto rank, auto, auto sent, auto received, auto) {
    in.traffic.transfer(in.on_window(window, rank, sent, received));
  });
#undef EXTRAE_ON
  return callbacks;
}

}  // namespace

void read_location(Archive& archive, Reading& reading, Mapping& mapping, uint64_t location, uint32_t thread) {
  static const auto callbacks = event_callbacks();
  const Definitions::Location& known = reading.definitions.locations.at(location);
  LocationReader reader(reading, mapping, thread, known.type == OTF2_LOCATION_TYPE_CPU_THREAD);
  try {
    archive.read_events(location, known.events, callbacks.get(), &reader);
  } catch (const Flaw&) {
    reader.finish();
    throw;
  }
  reader.finish();
}

}  // namespace extrae::readers::otf2
