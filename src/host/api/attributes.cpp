// Attributes of a region that is open already.
#include <cstring>

#include "host/api/attribute_records.h"
#include "host/api/scopes.h"
#include "host/runtime/fork_wipe.h"

namespace extrae::api {
namespace {

constinit thread_local uint32_t skipped_span = 0;

// Whether the subject is the calling thread's innermost open region, and that was recorded.
[[gnu::always_inline]] inline bool is_innermost(extrae_region_t region, extrae_scope_t scope) {
  const uint32_t innermost = runtime::address_of_this_thread()->innermost_call;
  if (region != 0) return innermost == call_of(scope) && is_recorded(scope);
  return innermost != EXTRAE_SKIPPED_ && innermost != runtime::kAtWork && innermost != runtime::kNoneRecorded;
}

// False if the attributes have no subject that was recorded. Region 0 stands for the innermost, or for the
// span that the thread works for if that is nearer.
[[gnu::always_inline]] inline bool find_subject(extrae_track_t track, extrae_region_t region,
                                                extrae_scope_t scope, Subject& subject) {
  const runtime::ThreadState& thread = *runtime::address_of_this_thread();
  const uint32_t innermost = track == 0 ? thread.innermost_call : 0;
  subject.track = track;
  if (region == 0 && innermost == runtime::kAtWork) [[unlikely]] {
    subject.track = thread.current_span;
    return !runtime::is_excluded(format::span_region(subject.track));
  }
  if (region == 0) return track != 0 || is_innermost(0, 0);
  if (innermost != call_of(scope)) subject.call = {region, call_of(scope)};
  return is_recorded(scope) && !runtime::is_excluded(region);
}

// These two return true if nothing is left to do.
[[gnu::noinline]] bool try_attributes(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                                      Attributes attributes, Subject& subject) {
  if (!find_subject(track, region, scope, subject)) return true;
  return runtime::try_record<false>(runtime::read_gate(), [&](format::ChunkBuilder& chunk) {
    if (subject.track != 0 && chunk.selected_track() != subject.track) runtime::follow_other_threads();
    return chunk.try_write(platform::read_cpu_counter(),
                           [&](std::byte* at, const std::byte* end, uint64_t offset) {
                             return put_attributes(at, end, offset, subject, attributes);
                           });
  });
}

// One that comes with the beginning of the innermost scope needs no time. But where the kernel does not wipe
// a child's gate, only the time shows that a fork may have happened.
[[gnu::always_inline]] inline bool try_attribute(extrae_track_t track, extrae_region_t region,
                                                 extrae_scope_t scope, const extrae_attribute_t& attribute,
                                                 bool is_with_beginning) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed || !has_value(attribute)) return true;
  if (track != 0 || !is_innermost(region, scope)) {
    // A copy, so that the usual case keeps it in registers.
    const extrae_attribute_t copy = attribute;
    Subject subject;
    return try_attributes(track, region, scope, {&copy, 1}, subject);
  }
  const auto write = [&](std::byte* at, const std::byte* end, uint64_t offset)
                         __attribute__((always_inline)) { return put_attribute(at, end, offset, attribute); };
  return runtime::try_record<false>(gate, [&](format::ChunkBuilder& chunk) __attribute__((always_inline)) {
    const bool needs_time = !is_with_beginning || runtime::must_check_for_fork();
    return chunk.try_write(needs_time ? platform::read_cpu_counter() : chunk.base_reading(), write);
  });
}

[[gnu::noinline]] void add_attributes(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                                      Attributes all) {
  Subject subject;
  if (runtime::is_closed() || all.empty() || try_attributes(track, region, scope, all, subject)) return;
  if (subject.track != 0) runtime::follow_other_threads();
  if (auto recorder = runtime::Recorder::for_content(all.size())) write_attributes(recorder, subject, all);
}

}  // namespace

void attributes_on(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                   const extrae_attribute_t* attributes, unsigned count) {
  if (count != 1 || attributes == nullptr || try_any_attribute(track, region, scope, *attributes, false) == 0)
    add_attributes(track, region, scope, attributes_in(attributes, count));
}

int try_integer_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                          extrae_key_t key, int64_t value) {
  return try_attribute(track, region, scope, integer_attribute(key, value), region != 0) ? 1 : 0;
}

int try_text_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope, extrae_key_t key,
                       const char* text, size_t size) {
  return try_attribute(track, region, scope, text_attribute(key, text, size), region != 0) ? 1 : 0;
}

[[gnu::noinline]] int try_any_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                                        const extrae_attribute_t& attribute, bool is_with_beginning) {
  return try_attribute(track, region, scope, attribute, is_with_beginning) ? 1 : 0;
}

uint32_t& last_skipped_span() { return skipped_span; }

}  // namespace extrae::api

namespace api = extrae::api;

extern "C" {

void Extrae_integer_attribute(extrae_key_t key, int64_t value) {
  if (api::try_attribute(0, 0, 0, api::integer_attribute(key, value), false)) return;
  const extrae_attribute_t attribute = api::integer_attribute(key, value);
  api::attributes_on(0, 0, 0, &attribute, 1);
}

void Extrae_text_attribute(extrae_key_t key, const char* text) {
  if (extrae::runtime::is_closed() || text == nullptr) return;
  // One byte more tells whether the cut is inside a character.
  const extrae_attribute_t attribute =
      api::text_attribute(key, text, strnlen(text, extrae::format::kMaxTextSize + 1));
  api::attributes_on(0, 0, 0, &attribute, 1);
}

void Extrae_scope_attributes(extrae_region_t region, extrae_scope_t scope,
                             const extrae_attribute_t* attributes, unsigned count) {
  if (region != 0) api::attributes_on(0, region, scope, attributes, count);
}

void Extrae_attributes_at(const extrae_place_t* place, const extrae_attribute_t* attributes, unsigned count) {
  if (place == nullptr || place->clock == EXTRAE_CLOCK_NOW) {
    api::attributes_on(place != nullptr ? place->track : 0, 0, 0, attributes, count);
  } else {
    api::attributes_at_time(*place, attributes, count);
  }
}

}  // extern "C"
