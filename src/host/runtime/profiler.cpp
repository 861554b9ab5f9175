#include "host/runtime/profiler.h"

#include <algorithm>

#include "host/runtime/recording.h"
#include "shared/format/payloads.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {
namespace {

using format::Tag;

// Keeps every thread from folding, and from starting its next chunk.
class HoldingAll {
 public:
  explicit HoldingAll(Stream* streams) : streams_(streams) {
    for (Stream* stream = streams_; stream != nullptr; stream = stream->next) stream->lock.lock();
  }
  ~HoldingAll() {
    for (Stream* stream = streams_; stream != nullptr; stream = stream->next) stream->lock.unlock();
  }
  HoldingAll(const HoldingAll&) = delete;
  HoldingAll& operator=(const HoldingAll&) = delete;

 private:
  Stream* streams_;
};

}  // namespace

Profiler::Profiler(uint32_t entries, SlotPool& pool, TickClock clock, uint64_t start_ticks)
    : entries_(entries),
      pool_(pool),
      clock_(clock),
      start_ticks_(start_ticks),
      shared_(entries, meanings_),
      saved_(pool, 0, entries, format::kDefinitionStream, 0) {}

Profiler* Profiler::create(uint64_t entries, SlotPool& pool, TickClock clock, uint64_t start_ticks) {
  const auto usable =
      static_cast<uint32_t>(std::clamp<uint64_t>(entries, format::kFewestTotals, format::kMostTotals));
  if (usable != entries) platform::warn({"a profile's tables get ", platform::decimal(usable), " entries"});
  void* pages = platform::allocate_pages(sizeof(Profiler));
  if (pages == nullptr) return nullptr;
  auto* profiler = new (pages) Profiler(usable, pool, clock, start_ticks);
  if (!profiler->shared_.has_memory() || !profiler->meanings_.has_memory()) {
    platform::destroy_in_pages(profiler);
    return nullptr;
  }
  // From now on, a merger that does not find it knows of a loss.
  profiler->save(nullptr);
  return profiler;
}

bool Profiler::attach(Stream& stream) {
  void* pages = platform::allocate_pages(sizeof(ThreadProfile));
  if (pages == nullptr) return false;
  const format::ChunkHeader& chunk = *stream.slots.current();
  last_table_ = last_table_ % (format::kTotalsBit - 1) + 1;
  stream.profile = new (pages) ThreadProfile{
      .folder = {entries_, meanings_}, .saved = {pool_, last_table_, entries_, stream.id, chunk.os_thread}};
  if (!stream.profile->folder.has_memory()) {
    platform::destroy_in_pages(stream.profile);
    return false;
  }
  stream.profile->folder.enter_chunk(chunk, start_ticks_, pauses_);
  return true;
}

void Profiler::fold_unsaved(Stream& stream) {
  ThreadProfile& thread = *stream.profile;
  const uint32_t sequence = thread.decoder.mark().sequence;
  thread.decoder.follow(*stream.slots.current());
  if (thread.decoder.has_more() || thread.decoder.mark().sequence != sequence) thread.is_saved = false;
  if (thread.folder.fold(thread.decoder, pauses_)) thread.has_shared_records = true;
}

void Profiler::fold(Stream& stream) {
  fold_unsaved(stream);
  ThreadProfile& thread = *stream.profile;
  if (thread.is_saved) return;
  thread.saved.begin(clock_.now());
  thread.folder.save(thread.saved);
  thread.saved.add(Tag::kFolded, format::bytes_of(thread.decoder.mark()));
  thread.is_saved = thread.saved.commit();
}

void Profiler::merge_feeds(Stream* streams, uint64_t until) {
  fold::FeedQueue queue;
  for (Stream* stream = streams; stream != nullptr; stream = stream->next) {
    stream->profile->feed.follow(*stream->slots.current());
    queue.add(stream->profile->feed);
  }
  queue.fold_until(until, shared_);
}

// The time is read before the slots are: whatever led to a record from before then is published too.
void Profiler::fold_shared(Stream* streams, const Stream& due) {
  const uint64_t until = std::max(clock_.now(), due.profile->folder.now());
  const HoldingAll all(streams);
  merge_feeds(streams, until);
  due.profile->has_shared_records = false;
  save(streams);
}

void Profiler::save(Stream* streams, const format::Folded* absorbed) {
  saved_.begin(clock_.now());
  shared_.save(saved_);
  saved_.add(Tag::kPauseClock, format::bytes_of(pauses_));
  for (const Stream* stream = streams; stream != nullptr; stream = stream->next) {
    const fold::SharedFeed& feed = stream->profile->feed;
    if (feed.has_given_any()) saved_.add(Tag::kFolded, format::bytes_of(feed.mark()));
  }
  if (absorbed != nullptr) saved_.add(Tag::kFolded, format::bytes_of(*absorbed));
  is_saved_ = saved_.commit();
}

void Profiler::switch_pause(Stream* streams, uint64_t ticks, bool is_paused) {
  const HoldingAll all(streams);
  for (Stream* stream = streams; stream != nullptr; stream = stream->next) fold(*stream);
  pauses_ = format::after_switch(pauses_, ticks, is_paused);
  save(streams);
}

bool Profiler::define(Stream* streams, uint64_t ticks, Tag tag, uint32_t operand,
                      std::span<const std::byte> payload) {
  const format::Record record{.tag = tag, .operand = operand, .rest = payload};
  switch (tag) {
    case Tag::kPause:
    case Tag::kRestart: switch_pause(streams, ticks, tag == Tag::kPause); return false;
    case Tag::kThreadName: return format::fields_of<format::Name>(record).index <= kLastStreamWithRow;
    case Tag::kTrack: return (format::fields_of<format::Track>(record).track & format::kFiberTrackBit) == 0;
    default: meanings_.learn(record); return true;
  }
}

bool Profiler::end_thread(Stream* streams, Stream& stream) {
  ThreadProfile& thread = *stream.profile;
  fold_unsaved(stream);
  if (thread.has_shared_records) fold_shared(streams, stream);
  if (stream.id <= kLastStreamWithRow) {
    fold(stream);
    return true;
  }
  shared_.absorb(thread.folder);
  const format::Folded all{stream.id, thread.decoder.mark().sequence, format::kAbsorbed};
  save(streams, &all);
  return false;
}

void Profiler::fold_everything(Stream* streams) {
  for (Stream* stream = streams; stream != nullptr; stream = stream->next) fold(*stream);
  merge_feeds(streams, UINT64_MAX);
  save(streams);
}

}  // namespace extrae::runtime
