#include "host/runtime/data_file.h"

#include <unistd.h>

#include <cerrno>

#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/file_system.h"

namespace extrae::runtime {

using format::kUnfinishedSuffix;

int DataFile::create(const platform::Path& directory, std::string_view stem) {
  path_.assign({directory, "/", stem, format::kDataExtension});
  const int error = file_.create({path_, kUnfinishedSuffix}, 0666);
  // Unlike that of the live file, this lock is seen from other hosts.
  if (error == 0) file_.mark_in_use();
  return error;
}

int DataFile::write_header(format::FileHeader& header, const Bound& bound, const TickClock& clock) {
  header.magic = format::kDataMagic;
  header.version = bound.exists() ? format::kBoundedVersion : format::kVersion;
  header.size = sizeof header;
  header.status.checksum = format::status_checksum(header.status);
  header.checksum = format::file_header_checksum(format::bytes_of(header));
  size_ = sizeof header;
  int error = file_.write_at(0, format::bytes_of(header));
  if (error == 0 && bound.exists()) error = ring_.open(file_, bound, clock);
  return error != 0 ? error : file_.rename(path_);
}

bool DataFile::was_removed() const { return access(path_.c_str(), F_OK) != 0 && errno == ENOENT; }

bool DataFile::restore(platform::Path& directory) {
  int error = platform::make_directories(directory);
  if (error == 0) error = file_.move_to_copy({path_, kUnfinishedSuffix}, 0666);
  if (error == 0) error = file_.rename(path_);
  if (error != 0)
    platform::warn_of_error("cannot bring back the removed", path_, error, "its events are lost");
  return error == 0;
}

int DataFile::write_at_end(const format::ChunkHeader& header, std::span<const std::byte> records) {
  const uint64_t size = sizeof header + records.size();
  const uint64_t offset = size_.fetch_add(size, std::memory_order_relaxed);
  const int error = file_.write_at(offset, format::bytes_of(header), records);
  // Unless another thread has reserved past it, the range can be used again. If not, it stays a hole.
  if (uint64_t end = offset + size; error != 0)
    size_.compare_exchange_strong(end, offset, std::memory_order_relaxed);
  return error;
}

bool DataFile::append(format::ChunkHeader& slot) {
  const auto records = format::published_records(slot);
  // Field by field, because the slot's length may be changing.
  format::ChunkHeader header{.magic = slot.magic,
                             .version = slot.version,
                             .slot_kib = slot.slot_kib,
                             .stream = slot.stream,
                             .sequence = slot.sequence,
                             .length = static_cast<uint32_t>(records.size()),
                             .os_thread = slot.os_thread,
                             .base_ticks = slot.base_ticks,
                             .lost = slot.lost,
                             .context = slot.context,
                             .checksum = 0};
  header.checksum = format::chunk_checksum(header, records);

  const int error = ring_.is_open() ? ring_.write(header, records) : write_at_end(header, records);
  if (error == 0) {
    if (ring_.is_open()) size_.fetch_add(sizeof header + records.size(), std::memory_order_relaxed);
    chunk_count_.fetch_add(1, std::memory_order_relaxed);
    return true;
  }
  platform::warn_of_error("cannot write", path(), error,
                          "the program runs on, and events that cannot be stored are counted as lost");
  return false;
}

void DataFile::write_status(format::FileStatus status) {
  status.checksum = format::status_checksum(status);
  if (const int error = file_.write_at(offsetof(format::FileHeader, status), format::bytes_of(status))) {
    platform::warn_of_error("cannot write", path(), error, "the trace may be incomplete");
  }
}

void DataFile::write_run_id(format::FileHeader& header) {
  constexpr size_t kFirst = offsetof(format::FileHeader, checksum);
  constexpr size_t kEnd = offsetof(format::FileHeader, run_id) + sizeof header.run_id;
  header.checksum = format::file_header_checksum(format::bytes_of(header));
  if (const int error = file_.write_at(kFirst, format::bytes_of(header).subspan(kFirst, kEnd - kFirst))) {
    platform::warn_of_error("cannot write", path(), error, "the trace may be incomplete");
  }
}

void DataFile::close() {
  file_.mark_unused();
  if (const int error = file_.close()) {
    platform::warn_of_error("cannot close", path(), error, "the trace may be incomplete");
  }
}

// A line cannot hold a line break, so such a path is given from the list's own directory.
int add_to_list(const platform::Path& list, std::string_view data_path) {
  if (data_path.find_first_of("\r\n") != std::string_view::npos)
    data_path.remove_prefix(platform::before_last(list, '/').size() + 1);
  return platform::append_line(list, data_path, " named \n");
}

}  // namespace extrae::runtime
