// The calls of a running program's processes over the last seconds, whether they keep traces or profiles.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <string>
#include <unordered_map>

#include "offline/analyse/recent/recent_calls.h"
#include "offline/analyse/recent/recent_table.h"
#include "offline/read/raw/files/runs.h"
#include "offline/read/raw/follow/followed_profile.h"
#include "offline/read/raw/follow/follower.h"

namespace extrae::cli {

class FollowedRun final : private raw::CallListener {
 public:
  // Processes that join the run later are followed too. `length_ns` is that of the stretch.
  FollowedRun(const raw::Run& run, uint64_t length_ns);

  // Keeps up with the traced processes. Call it several times a second.
  void poll();

  // Its names are valid as long as the FollowedRun. The stretch is empty if it can only begin now.
  struct State {
    report::RecentStretch stretch;
    raw::Run processes;             // that lived in the stretch
    uint64_t open_known_since = 0;  // if not 0, calls that began before it may be missing
    bool could_not_keep_up = false;
    bool is_at_size_limit = false;
    bool has_ended = false;
  };
  // Moves the stretch up to the present.
  State refresh();

 private:
  using Rows = std::map<uint64_t, report::RecentRegion>;
  struct Member {
    raw::RawFile file;
    uint64_t end_ns = UINT64_MAX;
  };

  bool follows(const raw::RawFile& file) override;
  void found_profile(const raw::RawFile& file) override;
  std::optional<uint32_t> number_of(std::string_view name) override;
  void finished(const raw::RawFile& file, const raw::FollowedCall& call) override;
  void starts_late(const raw::RawFile& file, uint64_t complete_since_ns) override;
  void lost(const raw::RawFile& file, raw::Loss loss) override;
  void ended(const raw::RawFile& file, std::span<const raw::FollowedCall> open) override;

  bool is_of_the_run(const raw::RawFile& file) const;
  void catch_up();
  void read_profiles(uint64_t now, Rows& rows);
  void add_open_calls(const report::RecentStretch& stretch, Rows& rows) const;

  raw::Run founders_;                   // the run as it was found
  std::map<uint64_t, Member> members_;  // by file id
  std::filesystem::path directory_;
  uint64_t length_ns_;
  uint64_t refreshed_ns_;
  uint64_t polled_ns_;  // when the last poll that is over began
  bool is_starting_ = true;
  uint64_t open_known_since_ = 0;
  uint64_t overtaken_ns_ = 0;
  std::deque<std::string> names_;  // by number
  std::unordered_map<std::string_view, uint32_t> numbers_;
  report::RecentCalls recent_;
  std::list<raw::FollowedProfile> profiles_;
  raw::Follower follower_;
};

}  // namespace extrae::cli
