// The calls that programs make most: events and regions on the calling thread.
#include <array>

#include "host/api/legacy_names.h"
#include "host/api/module_calls.h"
#include "host/runtime/controls.h"
#include "host/runtime/recorder.h"
#include "host/runtime/region_filter.h"

namespace {

namespace runtime = extrae::runtime;
using extrae::format::Tag;
using runtime::Recorder;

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

[[gnu::noinline]] int enter_slowly(extrae_region_t region) {
  auto recorder = Recorder::for_content(1);
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || runtime::is_excluded(region)) return 0;
  recorder.record(Tag::kEnter, region);
  return 1;
}

[[gnu::noinline]] void leave_slowly(extrae_region_t region) {
  if (auto recorder = Recorder::for_closing()) recorder.record(Tag::kLeave, region);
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
  if (runtime::is_excluded(region)) return 1;  // there is nothing left for the ordinary call to do
  return runtime::try_word<true>(runtime::read_gate(), Tag::kEnter, region) ? 1 : 0;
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
  if (gate == runtime::kClosed || runtime::is_excluded(region)) return 0;
  if (runtime::try_word<false>(gate, Tag::kEnter, region)) [[likely]] {
    return 1;
  }
  return enter_slowly(region);
}

void Extrae_leave(extrae_region_t region) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed || runtime::is_excluded(region)) return;
  if (!runtime::try_word<false>(epoch, Tag::kLeave, region)) [[unlikely]] {
    leave_slowly(region);
  }
}

}  // extern "C"

// clang-format off
EXTRAE_DEFINE_LEGACY(event)
EXTRAE_DEFINE_LEGACY(nevent)
EXTRAE_DEFINE_LEGACY(eventandcounters)
EXTRAE_DEFINE_LEGACY(neventandcounters)
// clang-format on
