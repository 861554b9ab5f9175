#include "tools/extrae/watch/under_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "shared/platform/watcher_socket.h"
#include "tools/extrae/watch/kept_snapshots.h"
#include "tools/extrae/watch/trouble_log.h"

namespace extrae::cli {

namespace fs = std::filesystem;

void await_snapshots(const fs::path& directory, std::string_view run_id) {
  const int connection = platform::connect_to_watcher(platform::watcher_address(directory.c_str(), run_id));
  if (connection >= 0) platform::wait_for_watcher(connection, 0);
}

void move_snapshots_up(const fs::path& directory, uint64_t count, io::Findings& findings) {
  const fs::path place = directory.parent_path();
  std::vector<SnapshotName> names = KeptSnapshots(directory, count).list();
  // The program may have chosen a higher count itself.
  const KeptSnapshots kept(place, std::max<size_t>(count, names.size()));
  keep_slowest(names, kept.count());
  try {
    const auto moved = std::ranges::count_if(
        names, [&](const SnapshotName& name) { return kept.add(directory / file_name_of(name), name); });
    findings.note_of("kept ", moved, "snapshot", " of slow calls: " + (place / "snapshot-*.extrae").string());
    if (!fs::exists(directory / kTroubleLogName)) return;
    fs::rename(directory / kTroubleLogName, place / kTroubleLogName);
    findings.note(fmt::format("{} says why snapshots of slow calls may be missing",
                              (place / kTroubleLogName).string()));
  } catch (const fs::filesystem_error& error) {
    findings.fail(
        fmt::format("cannot move the snapshots out of {}: {}", directory.string(), error.code().message()));
  }
}

}  // namespace extrae::cli
