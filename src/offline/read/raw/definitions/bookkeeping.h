// How the tracer's notes about itself appear in a trace.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "offline/classic/reserved.h"
#include "offline/classic/trace.h"
#include "offline/read/raw/files/cursor.h"
#include "shared/format/catalogue.h"

namespace extrae::raw {

inline bool is_flush(const Record& overhead) {
  return overhead.operand == static_cast<uint32_t>(format::Overhead::kFlush);
}

inline uint32_t overhead_state(const Record& overhead) {
  return is_flush(overhead) ? format::kIoState : format::kOthersState;
}

// Whether records are missing just before the cursor's.
inline bool follows_gap(const Cursor& cursor) {
  return cursor.record().tag == kChunkStart && records_missing_before(cursor.chunk()) > 0;
}

inline classic::Event cpu_time_event(int64_t increase) { return {format::kCpuTimeType, increase}; }

// The events that begin a process.
inline std::array<classic::Event, 4> process_events(const RawFile& file) {
  return {{{format::kApplicationType, 1},
           {format::kProcessIdType, file.pid},
           {format::kParentProcessIdType, file.parent_pid},
           {format::kForkDepthType, file.fork_depth}}};
}

// In the thread view, the event at which a virtual thread is resumed or, with none, suspended.
inline classic::Event switch_event(std::optional<uint64_t> virtual_thread = std::nullopt) {
  return {format::kVirtualThreadType, virtual_thread ? static_cast<int64_t>(*virtual_thread + 1) : 0};
}

// The event, if any, that stands for the cursor's record.
inline std::optional<classic::Event> bookkeeping_event(const Cursor& cursor) {
  const Record& record = cursor.record();
  if (record.tag == format::Tag::kOverheadBegin || record.tag == format::Tag::kOverheadEnd) {
    return classic::Event{is_flush(record) ? format::kFlushType : format::kTraceStartType,
                          record.tag == format::Tag::kOverheadBegin ? 1 : 0};
  }
  if (record.tag == format::Tag::kTracing) return classic::Event{format::kTracingType, record.operand};
  if (record.tag == kChunkStart && cursor.chunk().lost > 0) {
    return classic::Event{
        follows_overwritten(cursor.chunk()) ? format::kOverwrittenRecordsType : format::kLostRecordsType,
        static_cast<int64_t>(records_missing_before(cursor.chunk()))};
  }
  return std::nullopt;
}

}  // namespace extrae::raw
