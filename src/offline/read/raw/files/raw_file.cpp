#include "offline/read/raw/files/raw_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "offline/io/findings.h"
#include "offline/io/pending_path.h"
#include "offline/io/text.h"
#include "shared/format/block.h"
#include "shared/format/checksum.h"
#include "shared/format/output_lock.h"

namespace extrae::raw {
namespace {

namespace fs = std::filesystem;

std::string terminated_text(std::span<const char> field) {
  return {field.begin(), std::ranges::find(field, '\0')};
}

format::FileHeader read_checked_header(const io::File& data, const fs::path& path) {
  format::FileHeader header{};
  const size_t size = data.read_some(0, io::writable_bytes_of(header));
  const auto refuse = [&](const std::string& reason) { throw io::Error(path.string() + " " + reason); };
  if (size == 0) refuse("is empty");
  if (size >= sizeof header.magic && header.magic != format::kDataMagic) {
    refuse("is not a raw file of this SDK (those of BSC Extrae need its own mpi2prv)");
  }
  if (size < sizeof header) refuse("is cut short inside its header");
  if (header.version > format::kBoundedVersion) {
    refuse(
        fmt::format("has raw format version {}, but this release reads up to version {}; use a newer release",
                    header.version, format::kBoundedVersion));
  }
  if (header.version == 0 || header.size != sizeof header ||
      header.checksum != format::file_header_checksum(io::writable_bytes_of(header))) {
    refuse("has a damaged header");
  }
  return header;
}

}  // namespace

RawFile read_raw_header(const fs::path& path) {
  const io::File data = io::File::open(path);
  const format::FileHeader header = read_checked_header(data, path);
  RawFile file{.path = path,
               .size = data.size(),
               .file_id = header.file_id,
               .run_id = header.run_id,
               .process_key = header.process_key,
               .family_key = header.family_key,
               .clock_domain = header.clock_domain,
               .outputs_key = header.outputs_key,
               .descent_id = header.descent_id,
               .overlap_id = header.overlap_id,
               .is_founder = header.is_founder != 0,
               .ancestor_keys = {header.ancestor_keys.begin(), std::ranges::find(header.ancestor_keys, 0)},
               .start = header.start,
               .tick_source = header.tick_source,
               .pid = header.pid,
               .parent_pid = header.parent_pid,
               .fork_depth = header.fork_depth,
               .host = io::as_one_line(terminated_text(header.host)),
               .program = io::as_one_line(terminated_text(header.program)),
               .live_directory = terminated_text(header.live_directory),
               .is_profile = header.mode == format::Mode::kProfile,
               .is_bounded = header.version == format::kBoundedVersion};
  read_status(data, file);
  return file;
}

void read_status(const io::File& data, RawFile& file) {
  // A read that meets a write may get some of each.
  for (int attempt = 0; attempt < 5; ++attempt) {
    data.read_some(offsetof(format::FileHeader, status), io::writable_bytes_of(file.status));
    file.has_damaged_status = file.status.checksum != format::status_checksum(file.status);
    if (!file.has_damaged_status) return;
  }
  file.status = {};
  file.status.task = format::kNoTask;
}

std::string prefix_of(const RawFile& file) {
  const std::string name = fs::path(file.path).filename();
  return name.substr(0, name.rfind('@'));
}

std::string describe_process(const RawFile& file) {
  return fmt::format("{} (process {})", file.program, file.pid);
}

std::optional<LiveFile> open_live_file(const RawFile& file) {
  if (file.is_in_run_file) return std::nullopt;
  const fs::path beside = fs::path(file.path).replace_extension(format::kLiveExtension);
  // Another merge may move it between the first two tries.
  for (const fs::path& path : {beside, fs::path(file.live_directory) / beside.filename(), beside}) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    try {
      io::File live = io::File::open(path);
      format::LiveHeader header{};
      live.read_some(0, io::writable_bytes_of(header));
      if (header.magic == format::kLiveMagic && header.file_id == file.file_id) {
        const bool is_cut_short = live.size() < std::max<uint64_t>(header.size, sizeof header);
        return LiveFile{path, std::move(live), is_cut_short};
      }
    } catch (const io::Error&) {
      // Its process has just removed it, or it is another user's. The caller reports what that costs.
      continue;
    }
  }
  return std::nullopt;
}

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

// The data file's lock is seen from other hosts. The live file's outlasts a program that closes our
// descriptors.
bool is_in_use(const RawFile& file) {
  if (file.is_in_run_file) return false;
  try {
    if (io::File::open(file.path).is_locked_by_another()) return true;
  } catch (const io::Error&) {
    return false;  // it has been removed
  }
  const std::optional<LiveFile> live = open_live_file(file);
  return live && live->file.is_locked_by_another();
}

fs::path lock_path_of(const RawFile& file) {
  return fs::path(file.path).replace_filename(fmt::format(".{}{}", file.outputs_key, format::kLockExtension));
}

void remove_raw_file(const RawFile& file) {
  if (file.is_in_run_file) return;
  if (const std::optional<LiveFile> live = open_live_file(file)) fs::remove(live->path);
  fs::remove(file.path);
  const fs::path directory = fs::path(file.path).parent_path();
  std::error_code not_empty;
  if (directory.filename() == format::kRawDirectory || directory.filename() == format::kHiddenRawDirectory)
    fs::remove(directory, not_empty);
}

}  // namespace extrae::raw
