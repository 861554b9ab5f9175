// The snapshots of slow calls in a directory. Their names are all that is known of them, so the slowest are
// kept across restarts, and among watchers that share the directory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace extrae::cli {

// The slowest call of a snapshot, as in snapshot-20261231T225751.123Z-153.204ms-request.extrae.
struct SnapshotName {
  uint64_t begin_ns = 0;  // since 1970
  uint64_t duration_ns = 0;
  std::string region;          // as from spelt_for_file
  bool is_unfinished = false;  // the snapshot ends before the call does, and has "over-" before the duration
  bool operator==(const SnapshotName&) const = default;
};

std::string spelt_for_file(std::string_view region);
std::string file_name_of(const SnapshotName& name);
std::optional<SnapshotName> parse_snapshot_name(const std::string& file_name);

// Calls that never end would otherwise take the place of all others, so they get at most half of the count.
void keep_slowest(std::vector<SnapshotName>& names, size_t count);

class KeptSnapshots {
 public:
  KeptSnapshots(std::filesystem::path directory, size_t count)
      : directory_(std::move(directory)), count_(count) {}

  std::vector<SnapshotName> list() const;

  // Gives the file its name, after deleting those that lose their places. False if it has none itself.
  bool add(const std::filesystem::path& file, const SnapshotName& name) const;

  // These are for snapshots that were saved while the calls were open. False if there is none.
  bool lengthen_unfinished(const std::vector<SnapshotName>& calls) const;
  void remove_unfinished(const SnapshotName& call) const;

  const std::filesystem::path& directory() const { return directory_; }
  size_t count() const { return count_; }

 private:
  std::filesystem::path directory_;
  size_t count_;
};

}  // namespace extrae::cli
