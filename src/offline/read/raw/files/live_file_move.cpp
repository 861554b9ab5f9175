#include "offline/read/raw/files/live_file_move.h"

#include <stdexcept>

#include "offline/io/pending_path.h"

namespace extrae::raw {

namespace fs = std::filesystem;

void move_live_file_beside(const RawFile& file) {
  if (file.live_directory.empty()) return;
  const fs::path beside = fs::path(file.path).replace_extension(format::kLiveExtension);
  const std::optional<LiveFile> live = open_live_file(file);
  if (!live || live->file.is_locked_by_another()) return;
  try {
    if (fs::exists(beside)) return;
    const io::PendingPath copy(beside);
    fs::copy_file(live->path, copy.hidden());
    fs::permissions(copy.hidden(), fs::status(file.path).permissions());
    io::PendingPath::commit({&copy});
    fs::remove(live->path);
  } catch (const std::runtime_error&) {
    // The disk is full or read-only, or another merge was quicker. The file is read from where it is.
    return;
  }
}

}  // namespace extrae::raw
