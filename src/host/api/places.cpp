// The calls that can record on a track as well as on the calling thread.
#include <algorithm>
#include <array>
#include <atomic>

#include "extrae/extrae.h"
#include "host/api/attribute_records.h"
#include "host/api/module_calls.h"
#include "host/api/user_message.h"
#include "host/runtime/controls.h"
#include "host/runtime/definitions.h"
#include "host/runtime/recorder.h"
#include "host/runtime/region_filter.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/format/flow_ids.h"

namespace {

namespace format = extrae::format;
namespace runtime = extrae::runtime;
using extrae::api::Attributes;
using format::bytes_of;
using format::Tag;
using runtime::is_closed;
using runtime::Recorder;
using Bytes = std::span<const std::byte>;

static_assert(EXTRAE_FIBER_TRACK(0) == format::kFiberTrackBit);

constinit std::atomic<extrae_flow_t> last_flow{0};  // orders nothing else

bool is_on_a_track(const extrae_place_t* place) { return place != nullptr && place->track != 0; }

bool is_here_and_now(const extrae_place_t* place) {
  return place == nullptr || (place->track == 0 && place->clock == EXTRAE_CLOCK_NOW);
}

bool is_usable(const extrae_place_t* place, uint64_t records) {
  if (place == nullptr || place->clock == EXTRAE_CLOCK_NOW) return true;
  const bool has_clock = place->clock == EXTRAE_CLOCK_MONOTONIC || place->clock == EXTRAE_CLOCK_WALL;
  if (has_clock && place->track != 0) return true;
  runtime::refuse(
      "a record with a time of its own needs a track and a known clock; others are dropped and counted",
      records);
  return false;
}

format::Placed placed_at(const extrae_place_t& place) {
  const auto clock =
      place.clock == EXTRAE_CLOCK_WALL ? format::PlacedClock::kWall : format::PlacedClock::kMonotonic;
  return {place.track, place.time_ns, clock, 0};
}

uint32_t hash_of(const extrae_place_t& place) {
  return static_cast<uint32_t>(format::hash(bytes_of(placed_at(place)))) | 1;
}

// Wraps the record in one that says where it belongs, unless that is the calling thread.
void write_at(Recorder& recorder, const extrae_place_t* place, Tag tag, uint32_t operand, Bytes rest,
              std::string_view text = {}) {
  if (!is_on_a_track(place)) {
    recorder.record(tag, operand, rest, text);
    return;
  }
  std::array<std::byte, sizeof(format::Placed) + format::kWordSize + sizeof(format::MessageEnd)> fields;
  std::byte* end = fields.data();
  const auto append = [&end](Bytes bytes) { end = std::ranges::copy(bytes, end).out; };
  const bool is_now = place->clock == EXTRAE_CLOCK_NOW;
  if (is_now) {
    append(bytes_of(format::OnTrack{place->track}));
  } else {
    append(bytes_of(placed_at(*place)));
  }
  const bool has_payload = static_cast<unsigned>(tag) >= format::kFirstPayloadTag;
  append(bytes_of(format::head_word(tag, 0, has_payload ? rest.size() + text.size() : operand)));
  append(rest);
  recorder.record(is_now ? Tag::kOnTrack : Tag::kPlaced, 0, {fields.data(), end}, text);
}

void write_attributes_at(Recorder& recorder, const extrae_place_t* place, bool is_mark,
                         Attributes attributes) {
  const format::Placed placed = place != nullptr ? placed_at(*place) : format::Placed{};
  const bool has_time = place != nullptr && place->clock != EXTRAE_CLOCK_NOW;
  extrae::api::write_attributes(
      recorder, {.track = placed.track, .is_mark = is_mark, .placed = has_time ? &placed : nullptr},
      attributes);
}

void keep_order(const extrae_place_t* place, Tag tag) {
  if (is_on_a_track(place) || tag == Tag::kReceive) runtime::follow_other_threads();
}

// Counters are the calling thread's, also where it works for a track.
void add_counters_at_regions(Recorder& recorder, const extrae_place_t* place, Tag tag) {
  const bool is_edge = tag == Tag::kEnter || tag == Tag::kLeave;
  if (is_edge && (place == nullptr || place->clock == EXTRAE_CLOCK_NOW))
    extrae::api::add_counters(recorder, EXTRAE_HWC_OPTION);
}

// Returns whether it was recorded. The attributes are a mark's.
bool record(const extrae_place_t* place, Tag tag, uint32_t operand, Bytes rest = {},
            std::string_view text = {}, Attributes attributes = {}) {
  if (is_closed() || !is_usable(place, 1)) return false;
  keep_order(place, tag);
  auto recorder = Recorder::for_content(1 + attributes.size());
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || ((tag == Tag::kEnter || tag == Tag::kSpan) && runtime::is_excluded(operand))) return false;
  write_at(recorder, place, tag, operand, rest, text);
  if (!attributes.empty()) write_attributes_at(recorder, place, true, attributes);
  add_counters_at_regions(recorder, place, tag);
  return true;
}

void record_closing(const extrae_place_t* place, Tag tag, uint32_t operand, Bytes rest = {}) {
  if (runtime::read_epoch() == runtime::kClosed || !is_usable(place, 1)) return;
  keep_order(place, tag);
  auto recorder = Recorder::for_closing();
  if (!recorder) return;
  write_at(recorder, place, tag, operand, rest);
  add_counters_at_regions(recorder, place, tag);
}

void record_text(const extrae_place_t* place, extrae_type_t type, const char* text,
                 Attributes attributes = {}) {
  if (is_closed()) return;
  if (text == nullptr) {
    runtime::refuse("a mark was given null for its text; such calls are dropped and counted", 1);
    return;
  }
  record(place, Tag::kText, 0, bytes_of(format::Text{type}), runtime::within_limit(text), attributes);
}

extrae_flow_t new_flow() {
  if (extrae_flow_t none = 0; last_flow.load(std::memory_order_relaxed) == none) [[unlikely]] {
    const extrae::platform::HostGuard guard;
    last_flow.compare_exchange_strong(none, format::flow_base(extrae::platform::random_number()));
  }
  return last_flow.fetch_add(1, std::memory_order_relaxed) + 1;
}

format::MessageEnd flow_end(extrae_flow_t flow) {
  return {format::kOwnTask, 0, 0, flow, format::kFlowCommunicator, 0};
}

}  // namespace

void extrae::api::write_events_at(const extrae_place_t* place, unsigned count, const extrae_type_t* types,
                                  const extrae_value_t* values) {
  if (runtime::read_epoch() == runtime::kClosed || !is_usable(place, count)) return;
  keep_order(place, Tag::kEvent);
  auto recorder = Recorder::for_closing(count);
  for (unsigned index = 0; recorder && index < count; ++index) {
    if (is_on_a_track(place)) {
      write_at(recorder, place, Tag::kEvent, types[index], bytes_of(values[index]));
    } else {
      recorder.event(types[index], values[index]);
    }
  }
}

void extrae::api::attributes_at_time(const extrae_place_t& place, const extrae_attribute_t* attributes,
                                     unsigned count) {
  if (is_closed() || !is_usable(&place, count) || hash_of(place) == last_skipped_span()) return;
  if (auto recorder = Recorder::for_content(count))
    write_attributes_at(recorder, &place, false, attributes_in(attributes, count));
}

extern "C" {

int Extrae_enter_at(const extrae_place_t* place, extrae_region_t region) {
  if (is_here_and_now(place)) return Extrae_enter(region);
  return runtime::may_begin(region) && record(place, Tag::kEnter, region) ? 1 : 0;
}

void Extrae_leave_at(const extrae_place_t* place, extrae_region_t region) {
  if (is_here_and_now(place)) {
    Extrae_leave(region);
  } else if (!runtime::is_excluded(region)) {
    record_closing(place, Tag::kLeave, region);
  }
}

void Extrae_span_at(const extrae_place_t* place, extrae_region_t region, int64_t end_ns) {
  if (runtime::read_epoch() == runtime::kClosed) return;
  uint32_t& skipped = extrae::api::last_skipped_span();
  skipped = place != nullptr ? hash_of(*place) : 0;
  if (is_closed() || !runtime::may_begin(region)) return;
  if (place == nullptr || place->clock == EXTRAE_CLOCK_NOW || end_ns < place->time_ns) {
    runtime::refuse("a span needs a time, and an end that is not before it; others are dropped and counted",
                    1);
    return;
  }
  const uint64_t duration = static_cast<uint64_t>(end_ns) - static_cast<uint64_t>(place->time_ns);
  if (record(place, Tag::kSpan, region, bytes_of(duration))) skipped = 0;
}

void Extrae_event_at(const extrae_place_t* place, extrae_type_t type, extrae_value_t value) {
  Extrae_nevent_at(place, 1, &type, &value);
}

void Extrae_nevent_at(const extrae_place_t* place, unsigned count, const extrae_type_t* types,
                      const extrae_value_t* values) {
  if (is_closed() || !is_usable(place, count)) return;
  keep_order(place, Tag::kEvent);
  if (!is_on_a_track(place) || types == nullptr || values == nullptr) {
    Extrae_nevent(count, types, values);
  } else if (auto recorder = Recorder::for_content(count)) {
    for (unsigned index = 0; index < count; ++index) {
      write_at(recorder, place, Tag::kEvent, types[index], bytes_of(values[index]));
    }
  }
}

void Extrae_real_event_at(const extrae_place_t* place, extrae_type_t type, double value) {
  record(place, Tag::kRealEvent, type, bytes_of(value));
}

void Extrae_mark_at(const extrae_place_t* place, const char* text) {
  record_text(place, format::kMarkType, text);
}
void Extrae_mark_with(const extrae_place_t* place, const char* text, const extrae_attribute_t* attributes,
                      unsigned count) {
  record_text(place, format::kMarkType, text, extrae::api::attributes_in(attributes, count));
}
void Extrae_text_event(extrae_type_t type, const char* text) { record_text(nullptr, type, text); }

void Extrae_send_at(const extrae_place_t* place, extrae_comm_partner_t partner, extrae_comm_tag_t tag,
                    uint64_t size, extrae_comm_id_t id) {
  record(place, Tag::kSend, 0, bytes_of(extrae::api::user_message(partner, tag, size, id)));
}

void Extrae_receive_at(const extrae_place_t* place, extrae_comm_partner_t partner, extrae_comm_tag_t tag,
                       uint64_t size, extrae_comm_id_t id) {
  record(place, Tag::kReceive, 0, bytes_of(extrae::api::user_message(partner, tag, size, id)));
}

extrae_flow_t Extrae_begin_flow_at(const extrae_place_t* place) {
  if (is_closed()) return 0;
  const extrae_flow_t flow = new_flow();
  return record(place, Tag::kSend, 0, bytes_of(flow_end(flow))) ? flow : 0;
}

void Extrae_end_flow_at(const extrae_place_t* place, extrae_flow_t flow) {
  if (flow != 0) record_closing(place, Tag::kReceive, 0, bytes_of(flow_end(flow)));
}

void Extrae_real_event(extrae_type_t type, double value) { Extrae_real_event_at(nullptr, type, value); }
void Extrae_mark(const char* text) { Extrae_mark_at(nullptr, text); }
extrae_flow_t Extrae_begin_flow() { return Extrae_begin_flow_at(nullptr); }
void Extrae_end_flow(extrae_flow_t flow) { Extrae_end_flow_at(nullptr, flow); }

void Extrae_send(extrae_comm_partner_t partner, extrae_comm_tag_t tag, uint64_t size, extrae_comm_id_t id) {
  Extrae_send_at(nullptr, partner, tag, size, id);
}

void Extrae_receive(extrae_comm_partner_t partner, extrae_comm_tag_t tag, uint64_t size,
                    extrae_comm_id_t id) {
  Extrae_receive_at(nullptr, partner, tag, size, id);
}

}  // extern "C"
