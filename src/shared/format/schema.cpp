#include "shared/format/schema.h"

#include <algorithm>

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
    {Tag::kSmallAttribute, "small_attribute", "key_and_value", {}},
    {Tag::kIntegerAttribute, "integer_attribute", "key", {{{"value", kI64}}}},
    {Tag::kRealAttribute, "real_attribute", "key", {{{"value", kF64}}}},
    {Tag::kTextAttribute, "text_attribute", "", {{{"key"}, {"text", kText}}}, sizeof(Key)},
    {Tag::kOfCall, "of_call", "", {{{"region"}, {"call"}, {"record", kRecord}}}, sizeof(OfCall)},
    {Tag::kOfMark, "of_mark", "", {{{"record", kRecord}}}},
    {Tag::kKey, "key", "", {{{"key"}, {"name", kText}}}},
    {Tag::kSelectTrack, "select_track", "", {{{"track", kU64}}}},
    {Tag::kTrackEnter, "track_enter", "region", {}},
    {Tag::kTrackLeave, "track_leave", "region", {{{"call", kU64}}}},
    {Tag::kEvent, "event", "type", {{{"value", kI64}}}},
    {Tag::kRealEvent, "real_event", "type", {{{"value", kF64}}}},
    {Tag::kResume, "resume", "", {{{"virtual_thread", kU64}}}},
    {Tag::kSpan, "span", "region", {{{"duration", kU64}}}},
    {Tag::kLeaveCall, "leave_call", "region", {{{"call", kU64}}}},
    {Tag::kCpuClock, "cpu_clock", "ticks_per_ms", {{{"cpu_ns", kU64}}}},
    {Tag::kCounterStep, "counter_step", "", {{{"correction", kI64}}}},
    {Tag::kSend, "send", "", kMessageFields, sizeof(MessageEnd)},
    {Tag::kReceive, "receive", "", kMessageFields},
    {Tag::kSkippedEnds, "skipped_ends", "",
     {{{"partner"}, {"tag"}, {"count", kI64}, {"id", kU64}, {"communicator"}, {"channel"}, {"is_send"}, {"reserved"}}}, sizeof(SkippedEnds)},
    {Tag::kText, "text", "", {{{"type"}, {"text", kText}}}, sizeof(Text)},
    {Tag::kCollective, "collective", "",
     {{{"operation"}, {"communicator"}, {"root"}, {"group_size"}, {"block_size", kU64}, {"sent", kU64},
       {"received", kU64}}}, sizeof(Collective)},
    {Tag::kSkippedCollectives, "skipped_collectives", "",
     {{{"operation"}, {"communicator"}, {"count", kU64}, {"is_after"}, {"reserved"}}}, sizeof(SkippedCollectives)},
    {Tag::kTransfer, "transfer", "",
     {{{"operation"}, {"communicator"}, {"target"}, {"window"}, {"sent", kU64}, {"received", kU64}}}, sizeof(Transfer)},
    {Tag::kCallStack, "call_stack", "", {{{"type"}, {"first_level"}, {"addresses", kU64List}}}},
    {Tag::kPlaced, "placed", "",
     {{{"track", kU64}, {"time", kI64}, {"clock"}, {"reserved"}, {"record", kRecord}}}, sizeof(Placed)},
    {Tag::kOnTrack, "on_track", "", {{{"track", kU64}, {"record", kRecord}}}, sizeof(OnTrack)},
    {Tag::kTotals, "totals", "", {{{"generation", kU64}, {"stream"}, {"part"}, {"is_last"}, {"first_total"}, {"capacity"}, {"reserved"}}}, sizeof(TotalsPart)},
    {Tag::kTotal, "total", "",
     {{{"kind"}, {"parent"}, {"type"}, {"detail"}, {"value", kI64}, {"count", kU64}, {"sum", kU64}, {"min", kI64},
       {"max", kI64}, {"first", kI64}, {"second", kU64}}}, sizeof(Total)},
    {Tag::kMarkText, "mark_text", "", {{{"text", kText}}}},
    {Tag::kOpenTimeline, "open_lane", "", {{{"id", kU64}, {"since", kU64}, {"kind"}, {"row"}, {"left_out", kU64}}}, sizeof(OpenTimeline)},
    {Tag::kOpenValue, "open_value", "",
     {{{"begin", kU64}, {"value", kI64}, {"type"}, {"detail"}, {"region"}, {"call"}}}, sizeof(OpenValue)},
    {Tag::kOpenState, "open_state", "", {{{"state"}, {"region"}}}, sizeof(OpenState)},
    {Tag::kOpenCall, "open_call", "",
     {{{"begin", kU64}, {"caller", kU64}, {"size", kU64}, {"sent", kU64}, {"messages", kU64}, {"bytes", kU64},
       {"block_size", kU64}, {"group_size"}, {"type"}, {"value", kI64}}}, sizeof(OpenCall)},
    {Tag::kStanding, "standing", "",
     {{{"now", kU64}, {"state_since", kU64}, {"paused_before", kU64}, {"virtual_thread", kU64}, {"mount"}, {"row"},
       {"states_left_out"}, {"is_present"}}}, sizeof(Standing)},
    {Tag::kPauseClock, "pause_clock", "", {{{"paused", kU64}, {"since", kU64}}}, sizeof(PauseClock)},
    {Tag::kFolded, "folded", "", {{{"stream"}, {"sequence"}, {"records"}}}, sizeof(Folded)},
    {Tag::kBuckets, "buckets", "", {{{"counts", kU32List}}}},
    {Tag::kClockAnchor, "clock_anchor", "", {{{"ticks", kU64}, {"monotonic_ns", kU64}, {"wall_ns", kU64}}}, sizeof(ClockAnchor)},
    {Tag::kTypeLabel, "type_label", "", {{{"type"}, {"name", kText}}}, sizeof(TypeLabel)},
    {Tag::kValueLabel, "value_label", "", {{{"value", kI64}, {"type"}, {"reserved"}, {"label", kText}}}, sizeof(ValueLabel)},
    {Tag::kLocationTypes, "location_types", "",
     {{{"function_type"}, {"line_type"}, {"function_name", kText}, {"line_name", kText}}}, sizeof(LocationTypes)},
    {Tag::kFunctionAddress, "function_address", "",
     {{{"address", kU64}, {"line"}, {"reserved"}, {"function", kText}, {"file", kText}}}, sizeof(FunctionAddress)},
    {Tag::kThreadName, "thread_name", "", {{{"stream"}, {"name", kText}}}, sizeof(Name)},
    {Tag::kRowName, "row_name", "", {{{"row"}, {"name", kText}}}},
    {Tag::kRegion, "region", "",
     {{{"region"}, {"line"}, {"type"}, {"role"}, {"value", kI64}, {"name", kText}, {"file", kText},
       {"group", kText}}}, sizeof(Region)},
    {Tag::kTrack, "track", "", {{{"track", kU64}, {"reserved", kU64}, {"name", kText}}}, sizeof(Track)},
    {Tag::kCommunicator, "communicator", "",
     {{{"global_id", kU64}, {"communicator"}, {"local_size"}, {"tasks", kU32List}}}, sizeof(Communicator)},
    {Tag::kModule, "module", "",
     {{{"begin", kU64}, {"end", kU64}, {"bias", kU64}, {"path", kText}, {"build_id", kText}}}},
    {Tag::kMetric, "metric", "", {{{"type"}, {"kind"}, {"unit", kText}}}, sizeof(Metric)},
    {Tag::kProperty, "property", "", {{{"key", kText}, {"value", kText}}}},
    {Tag::kClockOffset, "clock_offset", "", {{{"offset_ns", kI64}, {"error_ns", kU64}, {"reference_task"}}}, offsetof(ClockOffset, padding)},
    {Tag::kNamedType, "named_type", "", {{{"key", kU64}, {"type"}, {"preferred"}, {"name", kText}, {"unit", kText}}}, sizeof(NamedType)},
    {Tag::kThreadCpuClock, "thread_cpu_clock", "", {{{"cpu_ns", kU64}, {"stream"}, {"reserved"}}}, sizeof(ThreadCpuClock)},
});
// clang-format on

static_assert(std::ranges::all_of(kSchemas, [](const RecordSchema& schema) {
  return schema.struct_size == 0 || schema.struct_size == fixed_size(schema);
}));

}  // namespace

std::span<const RecordSchema> all_schemas() { return kSchemas; }

const RecordSchema* find_schema(Tag tag) {
  const auto* found = std::ranges::find(kSchemas, tag, &RecordSchema::tag);
  return found == kSchemas.end() ? nullptr : found;
}

}  // namespace extrae::format
