// The snapshots that are still to be saved, and which of them is next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/extrae/snapshot.h"
#include "tools/extrae/watch/kept_snapshots.h"

namespace extrae::cli {

// What is saved before a call, and after it.
uint64_t margin_ns(uint64_t duration_ns);

// Times are since 1970.
struct PendingSnapshot {
  SnapshotName name;
  std::string raw_file;  // of that call
  uint64_t file_id = 0;
  uint64_t call_id = 0;
  WallStretch stretch;
  uint64_t first_call_ns = 0;  // the beginning of its earliest call
  uint64_t due_ns = 0;         // on the monotonic clock: when all of the stretch has been recorded
  size_t calls = 1;
  bool is_final = false;                 // a process of it has ended, so it cannot wait
  std::map<uint64_t, bool> is_in_run{};  // by the id of each raw file that has been compared with its own
};

void make_final_if_of(PendingSnapshot& snapshot, uint64_t file_id);

class PendingSnapshots {
 public:
  explicit PendingSnapshots(const KeptSnapshots& kept) : kept_(kept) {}

  // Whether a snapshot of such a call would be kept. It is quick.
  bool has_place_for(uint64_t duration_ns, bool is_unfinished) const {
    return duration_ns > (is_unfinished ? least_unfinished_ns_ : least_ns_);
  }
  // Others may have added or deleted snapshots. `in_progress` may be null.
  void read_directory(const SnapshotName* in_progress);

  // It joins one that is near in time, if there is one.
  void add(PendingSnapshot added);
  // For an open call that has now finished.
  void withdraw(uint64_t file_id, uint64_t call_id);
  void make_final(uint64_t file_id);
  bool has_final() const;

  // The slowest of those that `may_start` accepts.
  template <typename MayStart>
  std::optional<PendingSnapshot> take(MayStart may_start) {
    const auto found = std::ranges::find_if(all_, may_start);
    if (found == all_.end()) return std::nullopt;
    PendingSnapshot taken = std::move(*found);
    all_.erase(found);
    return taken;
  }

 private:
  void drop_those_without_place();

  const KeptSnapshots& kept_;
  std::vector<SnapshotName> saved_;
  std::vector<PendingSnapshot> all_;  // the slowest first
  uint64_t least_ns_ = 0;
  uint64_t least_unfinished_ns_ = 0;
};

}  // namespace extrae::cli
