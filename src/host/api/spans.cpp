// Spans, and the work of threads for them. A span's handle is its track, so the process keeps nothing for
// one.
#include <array>
#include <atomic>

#include "host/api/scopes.h"
#include "host/api/track_scopes.h"
#include "host/runtime/definitions.h"

namespace extrae::api {
namespace {

using format::head_word;
using format::Tag;
using runtime::Recorder;

// Each thread takes so many numbers at a time, and leaves out the first, so that none is 0.
constexpr uint64_t kNumbersInBlock = 256;
constinit std::atomic<uint64_t> numbers_taken{0};  // orders nothing else

// The thread is marked as busy, so no signal handler gets the same number.
uint64_t take_number(runtime::Stream& stream) {
  if (stream.next_span % kNumbersInBlock == 0) [[unlikely]] {
    stream.next_span = numbers_taken.fetch_add(kNumbersInBlock, std::memory_order_relaxed) + 1;
  }
  return stream.next_span++;
}

// A later session may have a filter that excludes it.
bool is_usable(extrae_span_t span) {
  return format::is_span(span) && !runtime::is_excluded(format::span_region(span));
}

extrae_attribute_t for_span(extrae_span_t span) {
  return integer_attribute(format::kForSpanKey, format::span_number(span));
}

// Selecting the track would take a word more, and would cost the track that this thread is running its own.
std::array<uint64_t, 3> edge_of(extrae_span_t span, Tag tag, uint64_t offset) {
  return {head_word(Tag::kOnTrack, offset, 2 * format::kWordSize), span,
          head_word(tag, 0, format::span_region(span))};
}

[[gnu::noinline]] extrae_span_t begin_slowly(extrae_region_t region, extrae_span_t span, Attributes parent,
                                             Attributes attributes) {
  auto recorder = Recorder::for_content(1 + parent.size() + attributes.size());
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || runtime::is_excluded(region)) return 0;
  if (span == 0) span = format::span_track(region, take_number(*recorder.thread().stream));
  write_on(recorder, span, Tag::kEnter, region);
  write_attributes(recorder, {span}, parent);
  write_attributes(recorder, {span}, attributes);
  return span;
}

[[gnu::noinline]] void end_slowly(extrae_span_t span) {
  if (auto recorder = Recorder::for_closing())
    write_on(recorder, span, Tag::kLeave, format::span_region(span));
}

}  // namespace

extrae_scope_t enter_span_on(extrae_track_t track, extrae_span_t span) {
  if (runtime::is_closed() || !is_usable(span)) return 0;
  const extrae_region_t work = runtime::define_work_region(format::span_region(span));
  const extrae_attribute_t number = for_span(span);
  runtime::follow_other_threads();
  return begin_named_call(track, work, {&number, 1}, true);
}

void leave_span_on(extrae_track_t track, extrae_span_t span, extrae_scope_t scope) {
  if (is_recorded(scope) && is_usable(span))
    end_named_call(track, runtime::define_work_region(format::span_region(span)), call_of(scope));
}

}  // namespace extrae::api

namespace api = extrae::api;
namespace format = extrae::format;
namespace runtime = extrae::runtime;

extern "C" {

extrae_span_t Extrae_begin_span(extrae_region_t region, extrae_span_t parent,
                                const extrae_attribute_t* attributes, unsigned count) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed || !runtime::may_begin(region)) return 0;
  const extrae_attribute_t number = api::for_span(parent);
  const api::Attributes of_parent{&number, format::is_span(parent) ? 1U : 0U};
  const api::Attributes given = api::attributes_in(attributes, count);
  if (!of_parent.empty()) runtime::follow_other_threads();
  extrae_span_t span = 0;
  const auto write = [&](std::byte* at, const std::byte* end, uint64_t offset) -> std::byte* {
    const auto words = api::edge_of(span, format::Tag::kEnter, offset);
    if (static_cast<size_t>(end - at) < sizeof words) return nullptr;
    for (const uint64_t word : words) at = api::put(at, word);
    if (!of_parent.empty()) at = api::put_attributes(at, end, offset, {span}, of_parent);
    return at == nullptr || given.empty() ? at : api::put_attributes(at, end, offset, {span}, given);
  };
  const bool is_done = runtime::try_on_thread<false>(gate, [&](runtime::ThreadState& thread) {
    span = format::span_track(region, api::take_number(*thread.stream));
    return thread.stream->chunk.try_write(extrae::platform::read_cpu_counter(), write);
  });
  return is_done ? span : api::begin_slowly(region, span, of_parent, given);
}

void Extrae_span_attributes(extrae_span_t span, const extrae_attribute_t* attributes, unsigned count) {
  if (api::is_usable(span)) api::attributes_on(span, 0, 0, attributes, count);
}

void Extrae_end_span(extrae_span_t span) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed || !api::is_usable(span)) return;
  runtime::follow_other_threads();
  const bool is_done = runtime::try_record<false>(epoch, [=](format::ChunkBuilder& chunk) {
    return chunk.try_words(extrae::platform::read_cpu_counter(),
                           [=](uint64_t offset) { return api::edge_of(span, format::Tag::kLeave, offset); });
  });
  if (!is_done) api::end_slowly(span);
}

// As in a scope, the upper half of the work's scope keeps the innermost call from before it.
extrae_work_t Extrae_enter_span(extrae_span_t span) {
  if (!format::is_span(span))
    return {0, 0, runtime::read_epoch() != runtime::kClosed ? Extrae_skip_scope() : 0};
  runtime::ThreadState& thread = *runtime::address_of_this_thread();
  const extrae_span_t outer = std::exchange(thread.current_span, span);
  const extrae_scope_t call = api::enter_span_on(0, span);
  return {span, outer, call | uint64_t{std::exchange(thread.innermost_call, runtime::kAtWork)} << 32};
}

void Extrae_leave_span(extrae_work_t work) {
  if (work.span == 0 && work.scope == 0) return;
  runtime::ThreadState& thread = *runtime::address_of_this_thread();
  if (work.span != 0) {
    api::leave_span_on(0, work.span, work.scope);
    // Work that ends out of turn, or on another thread, must not make its outer span current there.
    if (thread.current_span != work.span) return;
    thread.current_span = work.outer;
  }
  uint32_t& innermost = thread.innermost_call;
  const bool is_in_turn = innermost == (work.span != 0 ? runtime::kAtWork : EXTRAE_SKIPPED_);
  if (innermost != runtime::kNoneRecorded) innermost = is_in_turn ? api::outer_call_of(work.scope) : 0;
}

extrae_span_t Extrae_current_span() { return runtime::address_of_this_thread()->current_span; }

}  // extern "C"
