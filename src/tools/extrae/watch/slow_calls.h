// Finds the slow calls of the processes that share a directory and settings, and has them saved.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "offline/analyse/filter/name_patterns.h"
#include "offline/read/raw/follow/follower.h"
#include "tools/extrae/watch/snapshot_saver.h"

namespace extrae::cli {

// The values of the settings, as in a request.
struct WatchSettings {
  std::string directory;
  std::string rules;
  uint64_t count = 0;
  uint64_t kept_size = 0;
  uint64_t max_age_ns = 0;
  auto operator<=>(const WatchSettings&) const = default;
};

class SlowCalls final : private raw::CallListener {
 public:
  explicit SlowCalls(const WatchSettings& settings);

  void add(const std::string& raw_file) { follower_.add(raw_file); }
  void poll();
  // After a poll: its process is ending, though it may still hold its files.
  void end(uint64_t file_id);
  void advance() { saver_.advance(); }

  // Snapshots of processes that have ended are not yet saved.
  bool is_awaited() const;
  bool has_work() const {
    return !follower_.processes().empty() || is_awaited() || saver_.in_progress() != nullptr;
  }
  uint64_t longest_pause_ns() const { return forecast_.longest_pause_ns(); }
  uint64_t bytes_written() const;
  int descriptor() const { return saver_.descriptor(); }
  std::string take_untold() { return log_.take_untold(); }

 private:
  struct Rule {
    filter::NamePatterns pattern;
    uint64_t limit_ns;
  };
  struct Region {
    std::string name;
    uint64_t limit_ns;
  };
  using CallKey = std::pair<uint64_t, uint64_t>;  // the ids of its file and of itself

  bool follows(const raw::RawFile& /*file*/) override { return true; }
  std::optional<uint32_t> number_of(std::string_view name) override;
  void finished(const raw::RawFile& file, const raw::FollowedCall& call) override;
  void lost(const raw::RawFile& file, raw::Loss loss) override;
  void cannot_follow(std::string_view problem) override { log_.add("a process is not watched", problem); }
  void ended(const raw::RawFile& file, std::span<const raw::FollowedCall> open) override;

  bool is_slow(const raw::FollowedCall& call) const {
    return call.duration_ns > regions_[call.region].limit_ns;
  }
  void find_hanging_calls();
  void take_last_of(const raw::RawFile& file, const raw::FollowedCall& call);
  void make_final(uint64_t file_id);
  void offer(const raw::RawFile& file, const raw::FollowedCall& call, bool is_unfinished);
  SnapshotName name_of(const raw::FollowedCall& call, bool is_unfinished) const;

  std::vector<Rule> rules_;
  std::vector<Region> regions_;
  std::map<std::pair<std::string, uint64_t>, uint32_t> numbers_;
  TroubleLog log_;
  KeptSnapshots kept_;
  PendingSnapshots pending_;
  OverwriteForecast forecast_;
  SnapshotSaver saver_;
  raw::Follower follower_;
  std::set<CallKey> offered_;            // of the open calls
  std::vector<SnapshotName> last_open_;  // those of them whose process is ending
  uint64_t next_search_ns_ = 0;
};

}  // namespace extrae::cli
