#include "tools/extrae/left_directories.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "offline/read/raw/files/held_directories.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/removal.h"
#include "offline/read/raw/files/running.h"
#include "tools/extrae/watch/under_run.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// Without an end or a live file, its process may be running on another host.
bool may_be_removed(const raw::RawFile& file) {
  return file.is_bounded && file.status.task == format::kNoTask && !raw::is_in_use(file) &&
         (raw::has_ended_in_order(file) || raw::open_live_file(file));
}

// Newest first.
auto left_beside(const fs::path& own) {
  const std::string name = own.filename();
  const std::string prefix = name.substr(0, name.rfind(raw::kRunDirectoryInfix)) + raw::kRunDirectoryInfix;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> left;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(own.parent_path(), error)) {
    const std::string other = entry.path().filename();
    if (other == name || other.size() != name.size() || !other.starts_with(prefix)) continue;
    const fs::file_time_type time = fs::last_write_time(entry.path() / format::kRawDirectory, error);
    if (!error) left.emplace(time, entry.path());
  }
  return left;
}

}  // namespace

void remove_left_directories(const fs::path& own, const config::Settings& settings, io::Findings& findings) {
  if (settings.number(Setting::kMaxSize) == 0 && settings.number(Setting::kMaxAge) == 0) return;
  const auto left = left_beside(own);
  const auto kept = static_cast<ptrdiff_t>(settings.number(Setting::kKeepEnded));
  for (const fs::path& directory : left | std::views::values | std::views::drop(kept)) {
    try {
      io::Findings of_earlier_run;
      const raw::Run files = raw::read_whole_directory(directory, of_earlier_run);
      if (files.empty() || !std::ranges::all_of(files, may_be_removed)) continue;
      move_snapshots_up(directory, settings.number(Setting::kSnapshotCount), of_earlier_run);
      raw::remove_files(files);
      // Whatever else is in them stays.
      std::error_code is_not_empty;
      fs::remove(directory / format::kRawDirectory, is_not_empty);
      fs::remove(directory, is_not_empty);
    } catch (const std::exception& error) {
      findings.warn("cannot delete the raw files of an earlier run: " + std::string(error.what()));
    }
  }
  raw::release_held_directories();
}

}  // namespace extrae::cli
