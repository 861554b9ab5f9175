// The calls that programs make most: events and regions on the calling thread.
#include <array>
#include <utility>

#include "host/api/legacy_names.h"
#include "host/api/module_calls.h"
#include "host/runtime/controls.h"
#include "host/runtime/recorder.h"
#include "host/runtime/region_filter.h"

namespace {

namespace runtime = extrae::runtime;
using extrae::format::head_word;
using extrae::format::Tag;
using runtime::Recorder;
using runtime::Stream;

[[gnu::noinline]] void record_events_slowly(unsigned count, const extrae_type_t* types,
                                            const extrae_value_t* values) {
  if (auto recorder = Recorder::for_content(count)) {
    for (unsigned index = 0; index < count; ++index) recorder.event(types[index], values[index]);
  }
}

[[gnu::always_inline]] inline void record_events(unsigned count, const extrae_type_t* types,
                                                 const extrae_value_t* values) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return;
  if (!runtime::try_events<false>(gate, count, types, values)) [[unlikely]] {
    record_events_slowly(count, types, values);
  }
}

[[gnu::noinline]] void record_event_with_counters(extrae_type_t type, extrae_value_t value) {
  extrae::api::record_with_counters(1, &type, &value);
}

enum class Path : uint8_t { kNone, kFast, kSlow };

[[gnu::always_inline]] inline Path path_for(extrae_region_t region) {
  if (!runtime::needs_check(region)) [[likely]] {
    return Path::kFast;
  }
  if (runtime::is_excluded(region)) return Path::kNone;
  return extrae::api::has_counters() ? Path::kSlow : Path::kFast;
}

// A scope has the id of its call in the lower half, and above it that of the scope around it. So one that
// ends in turn is known by one comparison, and needs no more than a plain leave.
[[gnu::always_inline]] inline extrae_scope_t push_scope(Stream& stream, uint64_t ticks) {
  const uint32_t call = extrae::format::call_id(ticks);
  return call | uint64_t{std::exchange(stream.innermost_call, call)} << 32;
}

uint32_t call_of(extrae_scope_t scope) { return static_cast<uint32_t>(scope); }
uint32_t outer_call_of(extrae_scope_t scope) { return static_cast<uint32_t>(scope >> 32); }

template <bool NeedsName>
[[gnu::always_inline]] inline bool try_begin(uint32_t gate, extrae_region_t region, extrae_scope_t& scope) {
  return runtime::try_on_stream<NeedsName>(gate, [&](Stream& stream) {
    const uint64_t reading = extrae::platform::read_cpu_counter();
    if (!stream.chunk.try_head(reading, head_word(Tag::kEnter, 0, region))) return false;
    scope = push_scope(stream, reading + stream.chunk.correction());
    return true;
  });
}

[[gnu::always_inline]] inline bool try_end(uint32_t epoch, extrae_region_t region, extrae_scope_t scope) {
  return runtime::try_on_stream<false>(epoch, [=](Stream& stream) {
    if (stream.innermost_call != call_of(scope) ||
        !stream.chunk.try_head(extrae::platform::read_cpu_counter(), head_word(Tag::kLeave, 0, region)))
        [[unlikely]] {
      return false;
    }
    stream.innermost_call = outer_call_of(scope);
    return true;
  });
}

// Returns 0 if nothing was recorded, and otherwise the scope, or 1 if it is none.
[[gnu::noinline]] extrae_scope_t enter_slowly(extrae_region_t region, bool is_scope) {
  auto recorder = Recorder::for_content(1);
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || runtime::is_excluded(region)) return 0;
  recorder.record(Tag::kEnter, region);
  extrae::api::add_counters(recorder, EXTRAE_HWC_OPTION);
  return is_scope ? push_scope(recorder.stream(), recorder.ticks()) : 1;
}

// `scope` is 0 for a plain leave.
[[gnu::noinline]] void leave_slowly(extrae_region_t region, extrae_scope_t scope) {
  auto recorder = Recorder::for_closing();
  if (!recorder) return;
  uint32_t& innermost = recorder.stream().innermost_call;
  if (scope == 0 || innermost == call_of(scope)) {
    recorder.record(Tag::kLeave, region);
    if (scope != 0) innermost = outer_call_of(scope);
  } else {
    // The order of the scopes that stay open is now in doubt, so each of them will name its call too.
    recorder.record(Tag::kLeaveCall, region, extrae::format::bytes_of(uint64_t{call_of(scope)}));
    innermost = 0;
  }
  extrae::api::add_counters(recorder, EXTRAE_HWC_OPTION);
}

}  // namespace

namespace extrae::api {

int try_events(unsigned count, extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
               extrae_value_t value2, extrae_type_t type3, extrae_value_t value3, extrae_type_t type4,
               extrae_value_t value4) {
  const std::array types{type1, type2, type3, type4};
  const std::array values{value1, value2, value3, value4};
  if (count - 1 >= types.size()) return 0;
  return runtime::try_events<true>(runtime::read_gate(), count, types.data(), values.data()) ? 1 : 0;
}

int try_enter(extrae_region_t region) {
  const Path path = path_for(region);
  if (path == Path::kNone) return 1;  // there is nothing left for the ordinary call to do
  return path == Path::kFast && runtime::try_word<true>(runtime::read_gate(), Tag::kEnter, region) ? 1 : 0;
}

extrae_scope_t try_begin_scope(extrae_region_t region) {
  extrae_scope_t scope = 0;
  if (path_for(region) == Path::kFast) try_begin<true>(runtime::read_gate(), region, scope);
  return scope;
}

}  // namespace extrae::api

extern "C" {

void Extrae_event(extrae_type_t type, extrae_value_t value) { runtime::record_event(type, value); }

void Extrae_event2(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2, extrae_value_t value2) {
  record_events(2, std::array{type1, type2}.data(), std::array{value1, value2}.data());
}

void Extrae_event3(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2, extrae_value_t value2,
                   extrae_type_t type3, extrae_value_t value3) {
  record_events(3, std::array{type1, type2, type3}.data(), std::array{value1, value2, value3}.data());
}

void Extrae_event4(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2, extrae_value_t value2,
                   extrae_type_t type3, extrae_value_t value3, extrae_type_t type4, extrae_value_t value4) {
  record_events(4, std::array{type1, type2, type3, type4}.data(),
                std::array{value1, value2, value3, value4}.data());
}

void Extrae_nevent(unsigned count, const extrae_type_t* types, const extrae_value_t* values) {
  if (count == 0) return;
  if (types != nullptr && values != nullptr) [[likely]] {
    record_events(count, types, values);
  } else if (runtime::read_gate() != runtime::kClosed) {
    runtime::refuse("Extrae_nevent was given a null array; such calls are dropped and counted", count);
  }
}

void Extrae_eventandcounters(extrae_type_t type, extrae_value_t value) {
  if (extrae::api::has_counters()) [[unlikely]] {
    record_event_with_counters(type, value);
  } else {
    runtime::record_event(type, value);
  }
}

void Extrae_neventandcounters(unsigned count, const extrae_type_t* types, const extrae_value_t* values) {
  if (extrae::api::has_counters() && count > 0 && types != nullptr && values != nullptr) [[unlikely]] {
    extrae::api::record_with_counters(count, types, values);
  } else {
    Extrae_nevent(count, types, values);
  }
}

int Extrae_enter(extrae_region_t region) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  const Path path = path_for(region);
  if (path == Path::kFast && runtime::try_word<false>(gate, Tag::kEnter, region)) [[likely]] {
    return 1;
  }
  return path == Path::kNone ? 0 : static_cast<int>(enter_slowly(region, false));
}

void Extrae_leave(extrae_region_t region) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed) return;
  const Path path = path_for(region);
  if (path == Path::kFast && runtime::try_word<false>(epoch, Tag::kLeave, region)) [[likely]] {
    return;
  }
  if (path != Path::kNone) leave_slowly(region, 0);
}

extrae_scope_t Extrae_begin_scope(extrae_region_t region) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  const Path path = path_for(region);
  if (extrae_scope_t scope = 0; path == Path::kFast && try_begin<false>(gate, region, scope)) [[likely]] {
    return scope;
  }
  return path == Path::kNone ? 0 : enter_slowly(region, true);
}

void Extrae_end_scope(extrae_region_t region, extrae_scope_t scope) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed || scope == 0) return;
  const Path path = path_for(region);
  if (path == Path::kFast && try_end(epoch, region, scope)) [[likely]] {
    return;
  }
  if (path != Path::kNone) leave_slowly(region, scope);
}

}  // extern "C"

// clang-format off
EXTRAE_DEFINE_LEGACY(event)
EXTRAE_DEFINE_LEGACY(nevent)
EXTRAE_DEFINE_LEGACY(eventandcounters)
EXTRAE_DEFINE_LEGACY(neventandcounters)
// clang-format on
