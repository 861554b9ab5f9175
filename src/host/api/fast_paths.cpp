// The calls that programs make most: events and regions on the calling thread.
#include <array>

#include "host/api/attribute_records.h"
#include "host/api/legacy_names.h"
#include "host/api/module_calls.h"
#include "host/api/scopes.h"
#include "host/runtime/controls.h"
#include "host/runtime/recorder.h"
#include "host/runtime/region_filter.h"

namespace {

namespace api = extrae::api;
namespace runtime = extrae::runtime;
using api::Path;
using extrae::format::call_id;
using extrae::format::ChunkBuilder;
using extrae::format::head_word;
using extrae::format::Tag;
using runtime::Recorder;
using runtime::ThreadState;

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
  api::record_with_counters(1, &type, &value);
}

template <bool NeedsName>
[[gnu::always_inline]] inline bool try_begin(uint32_t gate, extrae_region_t region, extrae_scope_t& scope) {
  return runtime::try_on_thread<NeedsName>(gate, [&](ThreadState& thread) {
    ChunkBuilder& chunk = thread.stream->chunk;
    const uint64_t reading = extrae::platform::read_cpu_counter();
    if (!chunk.try_head(reading, head_word(Tag::kEnter, 0, region))) return false;
    scope = api::push_scope(thread, call_id(reading + chunk.correction()));
    return true;
  });
}

// The attributes are published with the enter, so a kill never parts them. write(at, end) is as in
// ChunkBuilder::try_write. The clock is read last, when the fewest values have to be kept in registers.
template <bool NeedsName, typename Write>
[[gnu::always_inline]] inline extrae_scope_t try_begin_with(extrae_region_t region, Write write) {
  extrae_scope_t scope = 0;
  if (api::path_to_begin(region) != Path::kFast) return scope;
  runtime::try_on_thread<NeedsName>(
      runtime::read_gate(), [&](ThreadState& thread) __attribute__((always_inline)) {
        ChunkBuilder& chunk = thread.stream->chunk;
        uint64_t reading = 0;
        const auto now = [&reading] { return reading = extrae::platform::read_cpu_counter(); };
        if (!chunk.try_head_before(now, head_word(Tag::kEnter, 0, region), write)) return false;
        scope = api::push_scope(thread, call_id(reading + chunk.correction()));
        return true;
      });
  return scope;
}

// Returns 0 if nothing was recorded, and otherwise the scope, or 1 if it is none.
[[gnu::noinline]] extrae_scope_t enter_slowly(extrae_region_t region, bool is_scope,
                                              api::Attributes attributes = {}) {
  auto recorder = Recorder::for_content(1 + attributes.size());
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || runtime::is_excluded(region)) return 0;
  recorder.record(Tag::kEnter, region);
  api::write_attributes(recorder, {}, attributes);
  api::add_counters(recorder, EXTRAE_HWC_OPTION);
  if (is_scope) return api::push_scope(recorder.thread(), call_id(recorder.ticks()));
  ++recorder.thread().innermost_call;
  return 1;
}

// For a thread that needs a name it is the fast path alone.
template <bool NeedsName>
[[gnu::noinline]] extrae_scope_t begin_with_any(extrae_region_t region, api::Attributes attributes) {
  const extrae_scope_t scope = try_begin_with<NeedsName>(
      region, [=](std::byte* at, const std::byte* end)
                  __attribute__((always_inline)) { return api::put_plain_attributes(at, end, attributes); });
  if (NeedsName || scope != 0) return scope;
  return runtime::is_closed() || !runtime::may_begin(region) ? 0 : enter_slowly(region, true, attributes);
}

// One integer or text has a fast path of its own, which keeps it in registers.
[[gnu::noinline]] extrae_scope_t retry_with_integer(extrae_region_t region, extrae_key_t key, int64_t value) {
  return begin_with_any<false>(region, std::array{api::integer_attribute(key, value)});
}

[[gnu::noinline]] extrae_scope_t retry_with_text(extrae_region_t region, extrae_key_t key, const char* text,
                                                 size_t size) {
  return begin_with_any<false>(region, std::array{api::text_attribute(key, text, size)});
}

[[gnu::always_inline]] inline extrae_scope_t try_begin_with_integer(extrae_region_t region, extrae_key_t key,
                                                                    int64_t value) {
  return try_begin_with<false>(region, [=](std::byte* at, const std::byte* /*end*/) {
    return key != 0 ? api::put_number(at, 0, key, true, value) : at;
  });
}

[[gnu::always_inline]] inline extrae_scope_t try_begin_with_text(extrae_region_t region, extrae_key_t key,
                                                                 const char* text, size_t size) {
  if (key == 0 || text == nullptr || size > extrae::format::kMaxTextSize) [[unlikely]] {
    return 0;
  }
  const auto write = [=](std::byte* at, const std::byte* end) __attribute__((always_inline)) {
    const bool fits = api::size_of_text(size) <= static_cast<size_t>(end - at);
    return fits ? api::put_text(at, 0, key, text, size) : nullptr;
  };
  return try_begin_with<false>(region, write);
}

[[gnu::always_inline]] inline bool try_end(uint32_t epoch, extrae_region_t region, extrae_scope_t scope) {
  return runtime::try_on_thread<false>(epoch, [=](ThreadState& thread) {
    if (thread.innermost_call != api::call_of(scope) ||
        !thread.stream->chunk.try_head(extrae::platform::read_cpu_counter(),
                                       head_word(Tag::kLeave, 0, region))) [[unlikely]] {
      return false;
    }
    thread.innermost_call = api::outer_call_of(scope);
    return true;
  });
}

// A plain enter or leave. While such a region is open, the scope around it does not count as the innermost.
template <bool NeedsName>
[[gnu::always_inline]] inline bool try_edge(uint32_t gate, Tag tag, extrae_region_t region) {
  return runtime::try_on_thread<NeedsName>(gate, [=](ThreadState& thread) {
    if (!thread.stream->chunk.try_head(extrae::platform::read_cpu_counter(), head_word(tag, 0, region)))
      return false;
    tag == Tag::kEnter ? ++thread.innermost_call : --thread.innermost_call;
    return true;
  });
}

// `scope` is 0 for a plain leave.
[[gnu::noinline]] void leave_slowly(extrae_region_t region, extrae_scope_t scope) {
  auto recorder = Recorder::for_closing();
  if (!recorder) return;
  uint32_t& innermost = recorder.thread().innermost_call;
  if (scope == 0 || innermost == api::call_of(scope)) {
    recorder.record(Tag::kLeave, region);
    innermost = scope != 0 ? api::outer_call_of(scope) : innermost - 1;
  } else {
    // The order of the scopes that stay open is now in doubt, so each of them will name its call too.
    recorder.record(Tag::kLeaveCall, region, extrae::format::bytes_of(uint64_t{api::call_of(scope)}));
    if (innermost != EXTRAE_SKIPPED_) innermost = 0;
  }
  api::add_counters(recorder, EXTRAE_HWC_OPTION);
}

[[gnu::noinline]] void end_skipped(extrae_scope_t scope) {
  extrae_end_skipped_(&runtime::address_of_this_thread()->innermost_call, scope);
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
  const Path path = path_to_begin(region);
  return path == Path::kFast && try_edge<true>(runtime::read_gate(), Tag::kEnter, region) ? 1 : 0;
}

extrae_scope_t try_begin_scope(extrae_region_t region) {
  extrae_scope_t scope = 0;
  if (path_to_begin(region) == Path::kFast) try_begin<true>(runtime::read_gate(), region, scope);
  return scope;
}

extrae_scope_t try_begin_scope_with(extrae_region_t region, const extrae_attribute_t* attributes,
                                    unsigned count) {
  return begin_with_any<true>(region, attributes_in(attributes, count));
}

}  // namespace extrae::api

extern "C" {

// Its test of the gate then lies within one cache line.
[[gnu::aligned(32)]] void Extrae_event(extrae_type_t type, extrae_value_t value) {
  runtime::record_event(type, value);
}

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
  if (api::has_counters()) [[unlikely]] {
    record_event_with_counters(type, value);
  } else {
    runtime::record_event(type, value);
  }
}

void Extrae_neventandcounters(unsigned count, const extrae_type_t* types, const extrae_value_t* values) {
  if (api::has_counters() && count > 0 && types != nullptr && values != nullptr) [[unlikely]] {
    api::record_with_counters(count, types, values);
  } else {
    Extrae_nevent(count, types, values);
  }
}

int Extrae_enter(extrae_region_t region) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  const Path path = api::path_to_begin(region);
  if (path == Path::kFast && try_edge<false>(gate, Tag::kEnter, region)) [[likely]] {
    return 1;
  }
  return path == Path::kNone ? 0 : static_cast<int>(enter_slowly(region, false));
}

void Extrae_leave(extrae_region_t region) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed) return;
  const Path path = api::path_to_end(region);
  if (path == Path::kFast && try_edge<false>(epoch, Tag::kLeave, region)) [[likely]] {
    return;
  }
  if (path != Path::kNone) leave_slowly(region, 0);
}

extrae_scope_t Extrae_begin_scope(extrae_region_t region) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  const Path path = api::path_to_begin(region);
  if (extrae_scope_t scope = 0; path == Path::kFast && try_begin<false>(gate, region, scope)) [[likely]] {
    return scope;
  }
  return path == Path::kNone ? 0 : enter_slowly(region, true);
}

extrae_scope_t Extrae_begin_scope_with(extrae_region_t region, const extrae_attribute_t* attributes,
                                       unsigned count) {
  return begin_with_any<false>(region, api::attributes_in(attributes, count));
}

extrae_scope_t Extrae_begin_scope_with_integer(extrae_region_t region, extrae_key_t key, int64_t value) {
  const extrae_scope_t scope = try_begin_with_integer(region, key, value);
  return scope != 0 ? scope : retry_with_integer(region, key, value);
}

extrae_scope_t Extrae_begin_scope_with_text(extrae_region_t region, extrae_key_t key, const char* text,
                                            size_t size) {
  const extrae_scope_t scope = try_begin_with_text(region, key, text, size);
  return scope != 0 ? scope : retry_with_text(region, key, text, size);
}

extrae_scope_t Extrae_skip_scope() {
  return extrae_skip_(&runtime::address_of_this_thread()->innermost_call);
}

void Extrae_end_scope(extrae_region_t region, extrae_scope_t scope) {
  if (!api::is_recorded(scope)) [[unlikely]] {
    if (scope != 0) end_skipped(scope);
    return;
  }
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed) return;
  const Path path = api::path_to_end(region);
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
