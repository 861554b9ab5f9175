// Encodes decoded records as chunks again, which go to the store.
#pragma once

#include <array>
#include <memory>

#include "offline/read/raw/cut/saved_record.h"
#include "shared/format/chunk_builder.h"

namespace extrae::raw {

class ChunkWriter {
 public:
  explicit ChunkWriter(ChunkStore& store) : store_(store), slot_(std::make_unique<Slot>()) {}

  // The first chunk has the context, the time base and the losses of `header`.
  void begin(StreamIndex& stream, const format::ChunkHeader& header);
  // `place` is the one after the record. A context that the record does not explain begins another chunk.
  void add(const Place& place, const Record& record);
  // Later records have this context, and the chunk that they are in starts at `ticks` if it is new.
  void move_to(const format::ThreadContext& context, uint64_t ticks);
  // Adds even a chunk without records.
  void finish();

 private:
  struct Slot {
    format::ChunkHeader header;
    std::array<uint64_t, (format::kLargeSlotSize - sizeof(format::ChunkHeader)) / format::kWordSize> words;
  };

  void start(format::ChunkHeader header);
  void start_next(format::ThreadContext context, uint64_t ticks);
  bool try_add(const Place& place, const Record& record);

  ChunkStore& store_;
  std::unique_ptr<Slot> slot_;
  format::ChunkBuilder builder_;
  StreamIndex* stream_ = nullptr;
  format::ThreadContext context_;
  uint64_t selected_track_ = 0;
};

}  // namespace extrae::raw
