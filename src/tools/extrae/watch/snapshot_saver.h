// Saves pending snapshots, one at a time and at a limited rate.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "tools/extrae/watch/overwrite_forecast.h"
#include "tools/extrae/watch/pending_snapshots.h"
#include "tools/extrae/watch/snapshot_process.h"
#include "tools/extrae/watch/trouble_log.h"

namespace extrae::cli {

class SnapshotSaver {
 public:
  SnapshotSaver(const KeptSnapshots& kept, PendingSnapshots& pending, const OverwriteForecast& forecast,
                TroubleLog& log);

  // Takes the result of the one in progress, and starts the next if it is its turn.
  void advance();

  void make_final(uint64_t file_id) { make_final_if_of(current_, file_id); }

  // Null if none is.
  const PendingSnapshot* in_progress() const { return process_ ? &current_ : nullptr; }
  // It becomes readable when there is a result; -1 if none is in progress.
  int descriptor() const { return process_ ? process_->descriptor() : -1; }

 private:
  bool may_start(const PendingSnapshot& snapshot, uint64_t now_ns) const;
  void start(PendingSnapshot snapshot);
  void finish(const SnapshotProcess::Result& result);
  void read_directory();

  const KeptSnapshots& kept_;
  PendingSnapshots& pending_;
  const OverwriteForecast& forecast_;
  TroubleLog& log_;
  std::filesystem::path hidden_;  // where one is written, before it has a place among the others
  PendingSnapshot current_;
  bool lacks_beginning_ = false;
  std::optional<SnapshotProcess> process_;
  uint64_t next_turn_ns_ = 0;  // these two are on the monotonic clock
  uint64_t next_listing_ns_ = 0;
  uint64_t slowest_ns_ = 0;  // of those that were saved out of turn, since the last that was not
};

}  // namespace extrae::cli
