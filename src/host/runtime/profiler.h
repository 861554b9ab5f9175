// What a recording does with full slots in profile mode: it folds them into totals instead of writing them.
//
// Each thread has a table of its own, which it updates under its stream's lock alone. Tracks and virtual
// threads may move between threads, so their records go into the process's table, from all slots at once and
// in order of time. That table also takes in those of threads that have ended, once there are many.
#pragma once

#include <cstdint>
#include <span>

#include "host/runtime/saved_totals.h"
#include "host/runtime/tick_clock.h"
#include "shared/fold/folder.h"
#include "shared/fold/meanings.h"
#include "shared/fold/shared_feed.h"

namespace extrae::runtime {

struct Stream;

struct ThreadProfile {
  fold::Folder folder;
  fold::Decoder decoder{};
  fold::SharedFeed feed{};
  bool has_shared_records = false;  // in its slot, that the process's table may lack
  bool is_saved = false;            // as it is now
  SavedTotals saved;
};

// Where a method takes `streams`, the list of them all, the caller holds the recording's lock.
class Profiler {
 public:
  // Threads with later streams lose their names, and share a row once they have ended.
  static constexpr uint32_t kLastStreamWithRow = 1024;

  // Null if there is no memory. `pool` must outlive it. It and each stream's profile are in pages of their
  // own.
  static Profiler* create(uint64_t entries, SlotPool& pool, TickClock clock, uint64_t start_ticks);

  // Under the recording's lock. False if there is no memory.
  bool attach(Stream& stream);

  // Under the stream's lock or the recording's. It folds what was published since the last time.
  void fold(Stream& stream);
  // Every record of `due` is folded, and the other streams' up to now.
  void fold_shared(Stream* streams, const Stream& due);

  // False for what only a trace needs, and would make the file grow with the run.
  bool define(Stream* streams, uint64_t ticks, format::Tag tag, uint32_t operand,
              std::span<const std::byte> payload);

  // False if the thread's totals went into the process's table, so that its own is not to be written.
  bool end_thread(Stream* streams, Stream& stream);
  // The caller also holds every stream's lock.
  void fold_everything(Stream* streams);

  const SavedTotals& saved() const { return saved_; }
  bool is_saved() const { return is_saved_; }

 private:
  Profiler(uint32_t entries, SlotPool& pool, TickClock clock, uint64_t start_ticks);

  void fold_unsaved(Stream& stream);
  void merge_feeds(Stream* streams, uint64_t until);
  void save(Stream* streams, const format::Folded* absorbed = nullptr);
  void switch_pause(Stream* streams, uint64_t ticks, bool is_paused);

  uint32_t entries_;
  uint32_t last_table_ = 0;
  SlotPool& pool_;
  TickClock clock_;
  uint64_t start_ticks_;
  // Changes only when all that was published has been folded, so one value serves for every unfolded record.
  format::PauseClock pauses_{};
  bool is_saved_ = false;
  fold::Meanings meanings_;
  fold::Folder shared_;
  SavedTotals saved_;
};

}  // namespace extrae::runtime
