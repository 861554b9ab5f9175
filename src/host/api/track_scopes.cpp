#include "host/api/track_scopes.h"

#include <array>

#include "host/api/scopes.h"

namespace extrae::api {
namespace {

using format::ChunkBuilder;
using format::head_word;
using format::Tag;
using runtime::Recorder;

// A track that this thread wrote to last may have been on another since. But then it has passed through a
// scheduler twice, which is longer than a processor runs ahead, so only a change of track needs the fence.
[[gnu::always_inline]] inline bool try_select(ChunkBuilder& chunk, extrae_track_t track) {
  if (chunk.selected_track() == track) [[likely]] {
    return true;
  }
  runtime::follow_other_threads();
  return chunk.try_select_track(track);
}

[[gnu::noinline]] uint32_t begin_slowly(extrae_track_t track, extrae_region_t region, Attributes attributes,
                                        bool names_call) {
  runtime::follow_other_threads();
  auto recorder = Recorder::for_content(1 + attributes.size());
  // The recorder may have opened the files, and only then is the filter read.
  if (!recorder || runtime::is_excluded(region)) return 0;
  const uint32_t call = format::call_id(recorder.ticks());
  write_on(recorder, track, Tag::kEnter, region);
  write_attributes(recorder, {track, {names_call ? region : 0, call}}, attributes);
  add_counters(recorder, EXTRAE_HWC_OPTION);
  return call;
}

[[gnu::noinline]] void end_slowly(extrae_track_t track, extrae_region_t region, uint32_t call) {
  runtime::follow_other_threads();
  auto recorder = Recorder::for_closing();
  if (!recorder) return;
  write_on(recorder, track, Tag::kLeaveCall, region, call);
  add_counters(recorder, EXTRAE_HWC_OPTION);
}

[[gnu::always_inline]] inline uint32_t begin_call(extrae_track_t track, extrae_region_t region,
                                                  Attributes attributes, bool names_call) {
  const uint32_t gate = runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  const Path path = path_to_begin(region);
  uint32_t call = 0;
  const auto write = [&](ChunkBuilder& chunk) __attribute__((always_inline)) {
    if (track != 0 && !try_select(chunk, track)) return false;
    const uint64_t reading = platform::read_cpu_counter();
    const uint64_t head = head_word(track != 0 ? Tag::kTrackEnter : Tag::kEnter, 0, region);
    call = format::call_id(reading + chunk.correction());
    if (attributes.empty()) return chunk.try_head(reading, head);
    return chunk.try_write(reading, [&](std::byte* at, const std::byte* end, uint64_t offset) {
      return put_attributes(put(at, head | head_word(0U, offset, 0)), end, offset,
                            {track, {names_call ? region : 0, call}}, attributes);
    });
  };
  if (path == Path::kFast && runtime::try_record<false>(gate, write)) [[likely]] {
    return call;
  }
  return path == Path::kNone ? 0 : begin_slowly(track, region, attributes, names_call);
}

[[gnu::always_inline]] inline void end_call(extrae_track_t track, extrae_region_t region, uint32_t call) {
  const uint32_t epoch = runtime::read_epoch();
  if (epoch == runtime::kClosed) return;
  const Path path = path_to_end(region);
  const auto write = [=](ChunkBuilder& chunk) __attribute__((always_inline)) {
    return (track == 0 || try_select(chunk, track)) &&
           chunk.try_words(platform::read_cpu_counter(), [=](uint64_t offset) {
             return std::array<uint64_t, 2>{
                 head_word(track != 0 ? Tag::kTrackLeave : Tag::kLeaveCall, offset, region), call};
           });
  };
  if (path == Path::kFast && runtime::try_record<false>(epoch, write)) [[likely]] {
    return;
  }
  if (path != Path::kNone) end_slowly(track, region, call);
}

}  // namespace

void write_on(Recorder& recorder, extrae_track_t track, Tag tag, uint32_t region, uint64_t second_word) {
  const std::array words{track, head_word(tag, 0, region), second_word};
  const auto bytes = std::as_bytes(std::span(words)).first(format::kWordSize + format::record_size(words[1]));
  if (track == 0) {
    recorder.record(tag, region, bytes.subspan(2 * format::kWordSize));
  } else {
    recorder.record(Tag::kOnTrack, 0, bytes);
  }
}

uint32_t begin_named_call(extrae_track_t track, extrae_region_t region, Attributes attributes,
                          bool names_call) {
  return begin_call(track, region, attributes, names_call);
}

void end_named_call(extrae_track_t track, extrae_region_t region, uint32_t call) {
  end_call(track, region, call);
}

extrae_scope_t begin_scope_on(extrae_track_t track, extrae_region_t region) {
  return track == 0 ? Extrae_begin_scope(region) : begin_call(track, region, {}, false);
}

extrae_scope_t begin_scope_with_on(extrae_track_t track, extrae_region_t region,
                                   const extrae_attribute_t* attributes, unsigned count) {
  return track == 0 ? Extrae_begin_scope_with(region, attributes, count)
                    : begin_named_call(track, region, attributes_in(attributes, count), false);
}

void end_scope_on(extrae_track_t track, extrae_region_t region, extrae_scope_t scope) {
  if (track == 0) {
    Extrae_end_scope(region, scope);
  } else if (is_recorded(scope)) {
    end_call(track, region, call_of(scope));
  }
}

}  // namespace extrae::api
