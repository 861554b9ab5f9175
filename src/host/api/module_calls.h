// The entries of these names in extrae/interface.h, and the hooks that modules have set.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "extrae/interface.h"
#include "host/runtime/recorder.h"

namespace extrae::api {

// Relaxed: a module may notice a change a moment late.
[[gnu::visibility("hidden")]] extern constinit int option_mask;
inline bool has_option(int bit) { return (__atomic_load_n(&option_mask, __ATOMIC_RELAXED) & bit) != 0; }

int try_events(unsigned count, extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
               extrae_value_t value2, extrae_type_t type3, extrae_value_t value3, extrae_type_t type4,
               extrae_value_t value4);
int try_enter(extrae_region_t region);
extrae_scope_t try_begin_scope(extrae_region_t region);
extrae_scope_t begin_scope_on(extrae_track_t track, extrae_region_t region);
void end_scope_on(extrae_track_t track, extrae_region_t region, extrae_scope_t scope);
extrae_scope_t begin_scope_with_on(extrae_track_t track, extrae_region_t region,
                                   const extrae_attribute_t* attributes, unsigned count);
extrae_scope_t try_begin_scope_with(extrae_region_t region, const extrae_attribute_t* attributes,
                                    unsigned count);
void attributes_on(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                   const extrae_attribute_t* attributes, unsigned count);
int try_integer_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                          extrae_key_t key, int64_t value);
int try_real_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope, extrae_key_t key,
                       double value);
int try_text_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope, extrae_key_t key,
                       const char* text, size_t size);
int try_any_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                      const extrae_attribute_t& attribute, bool is_with_beginning);
void attributes_at_time(const extrae_place_t& place, const extrae_attribute_t* attributes, unsigned count);
// A hash of the place of the calling thread's last Extrae_span_at, if that was not recorded.
uint32_t& last_skipped_span();
extrae_scope_t enter_span_on(extrae_track_t track, extrae_span_t span);
void leave_span_on(extrae_track_t track, extrae_span_t span, extrae_scope_t scope);
uint64_t write_records(const uint64_t* words, size_t count, unsigned flags);
void write_past_records(const uint64_t* words, size_t count, uint64_t monotonic_ns);
uint64_t try_enter_and_send(extrae_region_t region, uint64_t route, uint64_t size, uint32_t communicator);
uint64_t try_receive_and_leave(extrae_region_t region, uint64_t route, uint64_t size, uint32_t communicator,
                               uint64_t posted);
// Non-zero if it was recorded.
uint64_t write_function(uint64_t address, unsigned flags);
void write_definitions(const uint64_t* words, size_t count, int is_lasting);
void write_events_at(const extrae_place_t* place, unsigned count, const extrae_type_t* types,
                     const extrae_value_t* values);
int must_pass_through();
size_t walk_stack(const void* call_site, uint64_t* addresses, size_t room);
void set_counter_hooks(const extrae_counter_hooks_t* hooks);

void start_counters();
int write_sample(size_t (*encode)(uint64_t* words, void* context), void* context);

// Stored with release, once the module is ready to be called.
[[gnu::visibility("hidden")]] extern constinit std::atomic<const extrae_counter_hooks_t*> hooks_of_counters;
// Null without a module for counters.
inline const extrae_counter_hooks_t* counter_hooks() {
  return hooks_of_counters.load(std::memory_order_acquire);
}
// Whether the program's own calls for counters get any.
inline bool has_counters() { return counter_hooks() != nullptr && has_option(EXTRAE_HWC_OPTION); }
void record_with_counters(unsigned count, const extrae_type_t* types, const extrae_value_t* values);
void change_counter_set(int step);
// Adds a reading to the call's records, if there is such a module and the option bit is set.
void add_counters(runtime::Recorder& recorder, int bit);

}  // namespace extrae::api
