// Finds the chunks that are new in a data file, with or without a bound, in the order of their writing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "offline/io/file.h"
#include "offline/read/raw/files/raw_file.h"
#include "offline/read/raw/follow/listener.h"
#include "offline/read/raw/follow/patience.h"
#include "shared/format/block.h"
#include "shared/format/chunk.h"
#include "shared/format/file_header.h"

namespace extrae::raw {

inline bool holds_definitions(uint32_t stream) {
  return stream == format::kDefinitionStream || stream == format::kExpiringDefinitionStream;
}

// As the end of a gap: it is only known to be before the present.
inline constexpr uint64_t kUntilNow = UINT64_MAX;

class DataTail {
 public:
  class Sink {
   public:
    virtual ~Sink() = default;
    virtual void take_chunk(const format::ChunkHeader& header, std::span<const std::byte> records) = 0;
    // Chunks of any thread were passed over. Their records are older than `until_ticks`.
    virtual void skip(uint64_t until_ticks) = 0;
  };

  // `buffer` may be shared with others.
  DataTail(const RawFile& file, ReadLimits limits, std::vector<std::byte>& buffer, Sink& sink);

  // False if it stopped at a chunk that is still being written. `is_last` says that none is.
  bool read(bool is_last);

  const io::File& file() const { return file_; }
  // How far it has come, counting a block each time that it is used.
  uint64_t position() const { return position_; }
  // What is older may have been overwritten. 0 if nothing has.
  uint64_t kept_since_ticks() const { return kept_since_ticks_; }

 private:
  struct Range {
    uint64_t end;
    uint64_t block_number = 0;
    uint64_t threads_from = 0;  // before this offset only definitions are wanted
  };
  struct Lasting {
    uint64_t last_chunk;
    uint64_t end;
  };

  bool read_plain(bool is_last);
  uint64_t end_of_gap(uint64_t file_end);
  void read_blocks();
  void read_lasting_block(uint64_t offset, uint32_t size);
  bool read_range(const Range& range, bool is_last);
  uint64_t walk(uint64_t& offset, const Range& range);
  bool find_next_chunk(const Range& range);
  std::optional<format::ChunkHeader> header_at(uint64_t offset, uint64_t end);
  std::optional<std::span<const std::byte>> records_at(uint64_t offset, const format::ChunkHeader& header,
                                                       const Range& range);
  std::span<const std::byte> bytes_at(uint64_t offset, size_t size, uint64_t end);

  io::File file_;
  uint64_t most_unread_;  // in the next read
  uint64_t later_limit_;
  std::vector<std::byte>& buffer_;
  Sink& sink_;
  bool is_bounded_;
  uint64_t buffered_from_ = 0;
  size_t buffered_ = 0;
  uint64_t position_ = 0;

  // Without a bound.
  uint64_t offset_ = sizeof(format::FileHeader);
  Patience patience_;

  // With one.
  uint64_t block_number_ = 0;  // that is being read
  uint64_t read_of_block_ = 0;
  uint64_t kept_since_ticks_ = 0;
  std::map<uint64_t, Lasting> lasting_;  // what has been read of each such block, by its offset
};

}  // namespace extrae::raw
