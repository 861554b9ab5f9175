// The process's .mpit file. Threads append chunks at once, each to a range reserved with one atomic add,
// or in a bounded recording through its BlockRing. Everything needs a HostGuard. Failures are reported here,
// once.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "host/runtime/block_ring.h"
#include "shared/format/chunk.h"
#include "shared/format/file_header.h"
#include "shared/platform/guarded_file.h"

namespace extrae::runtime {

class DataFile {
 public:
  // These two return an errno, or 0. The second fills in the header's magic, version, size and checksums, and
  // gives the file its name. `bound` and `clock` must outlive this object.
  int create(const platform::Path& directory, std::string_view stem);
  int write_header(format::FileHeader& header, const Bound& bound, const TickClock& clock);
  void remove() { file_.remove(); }

  // Stores the slot's published records, even while its thread adds more.
  bool append(format::ChunkHeader& slot);

  // The caller serialises these with each other, and close() with append() too.
  void write_status(format::FileStatus status);
  void write_run_id(format::FileHeader& header);
  void close();
  bool was_removed() const;
  // Copies the open file back to its path. `directory` is that of the path. Not while others append.
  bool restore(platform::Path& directory);
  // In the child of a fork: the file is the parent's.
  void abandon() { file_.close(); }

  uint64_t bytes_written() const { return size_; }
  uint64_t size() const { return ring_.is_open() ? std::min(size_.load(), ring_.file_size()) : size_.load(); }
  BlockRing& ring() { return ring_; }
  const BlockRing& ring() const { return ring_; }
  uint64_t chunk_count() const { return chunk_count_; }
  // For chunks that will be written again, and must not count twice.
  void reset_chunk_count(uint64_t count) { chunk_count_ = count; }
  const platform::Path& path() const { return path_; }

 private:
  int write_at_end(const format::ChunkHeader& header, std::span<const std::byte> records);

  platform::GuardedFile file_;
  BlockRing ring_;
  platform::Path path_;
  // Plain counters: they order nothing else.
  std::atomic<uint64_t> size_{0};
  std::atomic<uint64_t> chunk_count_{0};
};

// Adds a data file to a `.mpits` list. An errno, or 0.
int add_to_list(const platform::Path& list, std::string_view data_path);

}  // namespace extrae::runtime
