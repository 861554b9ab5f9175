// What went wrong for a watcher, which has no terminal. It goes into a file beside the snapshots, and to the
// stderr of the next process that ends in order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace extrae::cli {

inline constexpr std::string_view kTroubleLogName = "snapshots.log";

class TroubleLog {
 public:
  explicit TroubleLog(const std::filesystem::path& directory) : path_(directory / kTroubleLogName) {}

  // Of one kind, only the 1st, 2nd, 4th and so on are written.
  void add(std::string_view kind, std::string_view details);
  // The disk may have been full.
  void write_what_is_left();
  // Whole lines.
  std::string take_untold() { return std::exchange(untold_, {}); }

 private:
  std::filesystem::path path_;
  std::map<std::string, uint64_t, std::less<>> counts_;
  std::string unwritten_;
  std::string untold_;
};

}  // namespace extrae::cli
