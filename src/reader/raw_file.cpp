#include "reader/raw_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/checksum.h"
#include "io/findings.h"
#include "io/text.h"

namespace extrae::reader {
namespace {

namespace fs = std::filesystem;

std::string text_of(std::span<const char> field) { return {field.begin(), std::ranges::find(field, '\0')}; }

format::FileHeader read_checked_header(const fs::path& path) {
  format::FileHeader header{};
  const size_t size = io::File::open(path).read_some(0, io::writable_bytes_of(header));
  const auto refuse = [&](const std::string& reason) { throw io::Error(path.string() + " " + reason); };
  if (size == 0) refuse("is empty");
  if (size >= sizeof header.magic && header.magic != format::kDataMagic) {
    refuse("is not a raw file of this SDK (those of BSC Extrae need its own mpi2prv)");
  }
  if (size < sizeof header) refuse("is cut short inside its header");
  if (header.version > format::kVersion) {
    refuse(
        fmt::format("has raw format version {}, but this release reads up to version {}; use a newer release",
                    header.version, format::kVersion));
  }
  if (header.version == 0 || header.size != sizeof header ||
      header.checksum != format::file_header_checksum(io::writable_bytes_of(header))) {
    refuse("has a damaged header");
  }
  return header;
}

}  // namespace

RawFile read_raw_header(const fs::path& path) {
  const format::FileHeader header = read_checked_header(path);
  return {.path = path,
          .header_size = header.size,
          .status = header.status,
          .file_id = header.file_id,
          .run_id = header.run_id,
          .process_key = header.process_key,
          .family_key = header.family_key,
          .clock_domain = header.clock_domain,
          .ancestor_keys = {header.ancestor_keys.begin(), std::ranges::find(header.ancestor_keys, 0)},
          .start = header.start,
          .tick_source = header.tick_source,
          .pid = header.pid,
          .parent_pid = header.parent_pid,
          .fork_depth = header.fork_depth,
          .host = io::as_one_line(text_of(header.host)),
          .program = io::as_one_line(text_of(header.program)),
          .live_directory = text_of(header.live_directory)};
}

std::string prefix_of(const RawFile& file) {
  const std::string name = fs::path(file.path).filename();
  return name.substr(0, name.rfind('@'));
}

std::string describe_process(const RawFile& file) {
  return fmt::format("{} (process {})", file.program, file.pid);
}

std::optional<LiveFile> open_live_file(const RawFile& file) {
  const fs::path beside = fs::path(file.path).replace_extension(format::kLiveExtension);
  for (const fs::path& path : {beside, fs::path(file.live_directory) / beside.filename()}) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    try {
      io::File live = io::File::open(path);
      format::LiveHeader header{};
      live.read_some(0, io::writable_bytes_of(header));
      if (header.magic == format::kLiveMagic && header.file_id == file.file_id) {
        return LiveFile{path, std::move(live)};
      }
    } catch (const io::Error&) {
      // Its process has just removed it, or it is another user's. The caller reports what that costs.
      continue;
    }
  }
  return std::nullopt;
}

bool is_still_recording(const RawFile& file) {
  if (has_ended_in_order(file)) return false;
  const std::optional<LiveFile> live = open_live_file(file);
  return live && live->file.is_locked_by_another();
}

void remove_raw_file(const RawFile& file) {
  if (const std::optional<LiveFile> live = open_live_file(file)) fs::remove(live->path);
  fs::remove(file.path);
  const fs::path directory = fs::path(file.path).parent_path();
  std::error_code not_empty;
  if (directory.filename() == format::kRawDirectory) fs::remove(directory, not_empty);
}

}  // namespace extrae::reader
