// Follows the processes that record into a directory, from outside them, and reports their calls.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "offline/read/raw/follow/listener.h"

namespace extrae::raw {

class FollowedProcess;

class Follower {
 public:
  // Passing over records after the first poll is a Loss.
  Follower(std::filesystem::path directory, CallListener& listener, ReadLimits limits);
  ~Follower();

  // Reports what was recorded before it began. Throws if the directory cannot be read.
  void poll();
  // The parts of a poll, for a caller that knows when there are new files.
  void add(const std::filesystem::path& path);
  void poll_known();

  // As of the last poll.
  void for_each_open_call(const std::function<void(const RawFile&, const FollowedCall&)>& visit) const;

  struct Process {
    const RawFile* file;
    uint64_t bytes_written;  // to its data file so far, with those that were overwritten
    uint64_t kept_since_ns;  // since 1970: what is older may have been overwritten. 0 if nothing has
    bool is_at_size_limit;   // it records no more
    bool is_behind;          // the last poll stopped at a chunk that was being written
  };
  // Those that have not ended. The result is valid until the next poll.
  std::vector<Process> processes() const;

 private:
  void find_new_files();

  std::filesystem::path directory_;
  CallListener& listener_;
  ReadLimits limits_;
  std::set<std::filesystem::path> seen_;  // those of the directory's files that were offered
  std::vector<std::byte> buffer_;
  std::vector<std::unique_ptr<FollowedProcess>> processes_;
};

// Whether its monotonic clock is ours.
bool is_from_this_host(const RawFile& file);

}  // namespace extrae::raw
