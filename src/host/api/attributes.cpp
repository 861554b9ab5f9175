// Attributes of a region that is open already.
#include <cstring>

#include "host/api/attribute_records.h"
#include "host/api/scopes.h"
#include "host/runtime/fork_wipe.h"

namespace extrae::api {
namespace {

constinit thread_local uint32_t skipped_span = 0;

// False if the attributes have no subject that was recorded. Region 0 stands for the innermost.
[[gnu::always_inline]] inline bool find_subject(extrae_track_t track, extrae_region_t region,
                                                extrae_scope_t scope, Subject& subject) {
  const uint32_t innermost = track == 0 ? runtime::address_of_this_thread()->innermost_call : 0;
  subject.track = track;
  if (region == 0) return innermost != EXTRAE_SKIPPED_;
  if (innermost != call_of(scope)) subject.call = {region, call_of(scope)};
  return is_recorded(scope) && !runtime::is_excluded(region);
}

[[gnu::noinline]] bool try_attributes(uint32_t gate, const Subject& subject, Attributes attributes) {
  return runtime::try_record<false>(gate, [&](format::ChunkBuilder& chunk) {
    if (subject.track != 0 && chunk.selected_track() != subject.track) runtime::follow_other_threads();
    return chunk.try_write(platform::read_cpu_counter(),
                           [&](std::byte* at, const std::byte* end, uint64_t offset) {
                             return put_attributes(at, end, offset, subject, attributes);
                           });
  });
}

// True if nothing is left to do. One that comes with the beginning of the innermost scope needs no time. But
// where the kernel does not wipe a child's gate, only the time shows that a fork may have happened.
[[gnu::always_inline]] inline bool try_attribute(extrae_track_t track, extrae_region_t region,
                                                 extrae_scope_t scope, const extrae_attribute_t& attribute,
                                                 bool is_with_beginning) {
  const uint32_t gate = runtime::read_gate();
  Subject subject;
  if (gate == runtime::kClosed || !has_value(attribute) || !find_subject(track, region, scope, subject))
    return true;
  if (subject.track != 0 || subject.call.region != 0) {
    // Copies, so that the usual case keeps both in registers.
    const extrae_attribute_t copy = attribute;
    return try_attributes(gate, Subject(subject), {&copy, 1});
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
  const uint32_t gate = runtime::read_gate();
  Subject subject;
  if (gate == runtime::kClosed || all.empty() || !find_subject(track, region, scope, subject) ||
      try_attributes(gate, subject, all))
    return;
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
