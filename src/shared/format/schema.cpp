#include "shared/format/schema.h"

#include <algorithm>
#include <cstddef>

#include "shared/format/file_header.h"
#include "shared/format/named_types.h"
#include "shared/format/payloads.h"
#include "shared/format/totals.h"

namespace extrae::format {
namespace {

using enum FieldType;
using Fields = decltype(RecordSchema::fields);

constexpr Fields kMessageFields{
    {{"partner"}, {"tag"}, {"size", kU64}, {"id", kU64}, {"communicator"}, {"channel"}}};

// clang-format off
constexpr auto kSchemas = std::to_array<RecordSchema>({
    {Tag::kThreadEnd, "thread_end", "", {}},
    {Tag::kSelectRow, "select_row", "row", {}},
    {Tag::kSuspend, "suspend", "", {}},
    {Tag::kOverheadBegin, "overhead_begin", "activity", {}},
    {Tag::kOverheadEnd, "overhead_end", "activity", {}},
    {Tag::kTracing, "tracing", "enabled", {}},
    {Tag::kPushState, "push_state", "state", {}},
    {Tag::kPopState, "pop_state", "", {}},
    {Tag::kEnter, "enter", "region", {}},
    {Tag::kLeave, "leave", "region", {}},
    {Tag::kPause, "pause", "", {}},
    {Tag::kRestart, "restart", "", {}},
    {Tag::kBarrierExit, "barrier_exit", "", {}},
    {Tag::kSizeLimit, "size_limit", "", {}},
    {Tag::kStackedType, "stacked_type", "type", {}},
    {Tag::kEvent, "event", "type", {{{"value", kI64}}}},
    {Tag::kRealEvent, "real_event", "type", {{{"value", kF64}}}},
    {Tag::kResume, "resume", "", {{{"virtual_thread", kU64}}}},
    {Tag::kCounterReading, "counter_reading", "type", {{{"total", kU64}}}},
    {Tag::kSpan, "span", "region", {{{"duration", kU64}}}},
    {Tag::kCounterStep, "counter_step", "", {{{"correction", kI64}}}},
    {Tag::kSend, "send", "", kMessageFields},
    {Tag::kReceive, "receive", "", kMessageFields},
    {Tag::kSkippedEnds, "skipped_ends", "",
     {{{"partner"}, {"tag"}, {"count", kI64}, {"id", kU64}, {"communicator"}, {"channel"}, {"is_send"}, {"reserved"}}}},
    {Tag::kText, "text", "", {{{"type"}, {"text", kText}}}},
    {Tag::kCollective, "collective", "",
     {{{"operation"}, {"communicator"}, {"root"}, {"group_size"}, {"block_size", kU64}, {"sent", kU64},
       {"received", kU64}}}},
    {Tag::kTransfer, "transfer", "",
     {{{"operation"}, {"communicator"}, {"target"}, {"window"}, {"sent", kU64}, {"received", kU64}}}},
    {Tag::kCallStack, "call_stack", "", {{{"type"}, {"first_level"}, {"addresses", kU64List}}}},
    {Tag::kPlaced, "placed", "",
     {{{"track", kU64}, {"time", kI64}, {"clock"}, {"reserved"}, {"record", kRecord}}}},
    {Tag::kOnTrack, "on_track", "", {{{"track", kU64}, {"record", kRecord}}}},
    {Tag::kTotals, "totals", "", {{{"generation", kU64}, {"stream"}, {"part"}, {"is_last"}, {"first_total"}, {"capacity"}, {"reserved"}}}},
    {Tag::kTotal, "total", "",
     {{{"kind"}, {"parent"}, {"type"}, {"detail"}, {"value", kI64}, {"count", kU64}, {"sum", kU64}, {"min", kI64},
       {"max", kI64}, {"first", kI64}, {"second", kU64}}}},
    {Tag::kMarkText, "mark_text", "", {{{"text", kText}}}},
    {Tag::kOpenLane, "open_lane", "", {{{"id", kU64}, {"since", kU64}, {"kind"}, {"row"}, {"left_out", kU64}}}},
    {Tag::kOpenValue, "open_value", "",
     {{{"begin", kU64}, {"value", kI64}, {"type"}, {"detail"}, {"region"}, {"reserved"}}}},
    {Tag::kOpenState, "open_state", "", {{{"state"}, {"region"}}}},
    {Tag::kOpenCall, "open_call", "",
     {{{"begin", kU64}, {"caller", kU64}, {"size", kU64}, {"sent", kU64}, {"messages", kU64}, {"bytes", kU64},
       {"block_size", kU64}, {"group_size"}, {"type"}, {"value", kI64}}}},
    {Tag::kStanding, "standing", "",
     {{{"now", kU64}, {"state_since", kU64}, {"paused_before", kU64}, {"virtual_thread", kU64}, {"mount"}, {"row"},
       {"states_left_out"}, {"is_present"}}}},
    {Tag::kPauseClock, "pause_clock", "", {{{"paused", kU64}, {"since", kU64}}}},
    {Tag::kFolded, "folded", "", {{{"stream"}, {"sequence"}, {"records"}}}},
    {Tag::kClockAnchor, "clock_anchor", "", {{{"ticks", kU64}, {"monotonic_ns", kU64}, {"wall_ns", kU64}}}},
    {Tag::kTypeLabel, "type_label", "", {{{"type"}, {"name", kText}}}},
    {Tag::kValueLabel, "value_label", "", {{{"value", kI64}, {"type"}, {"reserved"}, {"label", kText}}}},
    {Tag::kLocationTypes, "location_types", "",
     {{{"function_type"}, {"line_type"}, {"function_name", kText}, {"line_name", kText}}}},
    {Tag::kFunctionAddress, "function_address", "",
     {{{"address", kU64}, {"line"}, {"reserved"}, {"function", kText}, {"file", kText}}}},
    {Tag::kThreadName, "thread_name", "", {{{"stream"}, {"name", kText}}}},
    {Tag::kRowName, "row_name", "", {{{"row"}, {"name", kText}}}},
    {Tag::kRegion, "region", "",
     {{{"region"}, {"line"}, {"type"}, {"role"}, {"value", kI64}, {"name", kText}, {"file", kText},
       {"group", kText}}}},
    {Tag::kTrack, "track", "", {{{"track", kU64}, {"parent", kU64}, {"name", kText}}}},
    {Tag::kCommunicator, "communicator", "",
     {{{"global_id", kU64}, {"communicator"}, {"local_size"}, {"tasks", kU32List}}}},
    {Tag::kModule, "module", "",
     {{{"begin", kU64}, {"end", kU64}, {"bias", kU64}, {"path", kText}, {"build_id", kText}}}},
    {Tag::kMetric, "metric", "", {{{"type"}, {"kind"}, {"unit", kText}}}},
    {Tag::kProperty, "property", "", {{{"key", kText}, {"value", kText}}}},
    {Tag::kClockOffset, "clock_offset", "", {{{"offset_ns", kI64}, {"error_ns", kU64}, {"reference_task"}}}},
    {Tag::kNamedType, "named_type", "", {{{"key", kU64}, {"type"}, {"preferred"}, {"name", kText}, {"unit", kText}}}},
});
// clang-format on

constexpr const RecordSchema* lookup(Tag tag) {
  const auto* found = std::ranges::find(kSchemas, tag, &RecordSchema::tag);
  return found == kSchemas.end() ? nullptr : found;
}

constexpr size_t fixed_payload_size(Tag tag) { return fixed_size(*lookup(tag)); }

static_assert(fixed_payload_size(Tag::kSend) == sizeof(MessageEnd));
static_assert(fixed_payload_size(Tag::kSkippedEnds) == sizeof(SkippedEnds));
static_assert(fixed_payload_size(Tag::kCommunicator) == sizeof(Communicator));
static_assert(fixed_payload_size(Tag::kCollective) == sizeof(Collective));
static_assert(fixed_payload_size(Tag::kTransfer) == sizeof(Transfer));
static_assert(fixed_payload_size(Tag::kClockOffset) == offsetof(ClockOffset, padding));
static_assert(fixed_payload_size(Tag::kClockAnchor) == sizeof(ClockAnchor));
static_assert(fixed_payload_size(Tag::kTypeLabel) == sizeof(TypeLabel));
static_assert(fixed_payload_size(Tag::kNamedType) == sizeof(NamedType));
static_assert(fixed_payload_size(Tag::kValueLabel) == sizeof(ValueLabel));
static_assert(fixed_payload_size(Tag::kLocationTypes) == sizeof(LocationTypes));
static_assert(fixed_payload_size(Tag::kFunctionAddress) == sizeof(FunctionAddress));
static_assert(fixed_payload_size(Tag::kRegion) == sizeof(Region));
static_assert(fixed_payload_size(Tag::kText) == sizeof(Text));
static_assert(fixed_payload_size(Tag::kMetric) == sizeof(Metric));
static_assert(fixed_payload_size(Tag::kTrack) == sizeof(Track));
static_assert(fixed_payload_size(Tag::kOnTrack) == sizeof(OnTrack));
static_assert(fixed_payload_size(Tag::kPlaced) == sizeof(Placed));
static_assert(fixed_payload_size(Tag::kThreadName) == sizeof(Name));
static_assert(fixed_payload_size(Tag::kTotals) == sizeof(TotalsPart));
static_assert(fixed_payload_size(Tag::kTotal) == sizeof(Total));
static_assert(fixed_payload_size(Tag::kOpenLane) == sizeof(OpenLane));
static_assert(fixed_payload_size(Tag::kOpenValue) == sizeof(OpenValue));
static_assert(fixed_payload_size(Tag::kOpenState) == sizeof(OpenState));
static_assert(fixed_payload_size(Tag::kOpenCall) == sizeof(OpenCall));
static_assert(fixed_payload_size(Tag::kStanding) == sizeof(Standing));
static_assert(fixed_payload_size(Tag::kPauseClock) == sizeof(PauseClock));
static_assert(fixed_payload_size(Tag::kFolded) == sizeof(Folded));

}  // namespace

std::span<const RecordSchema> all_schemas() { return kSchemas; }

const RecordSchema* find_schema(Tag tag) { return lookup(tag); }

}  // namespace extrae::format
