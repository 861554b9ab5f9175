#include "offline/read/raw/run_file/block.h"

#include <cstring>

#include "offline/read/raw/run_file/record_coder.h"
#include "shared/format/checksum.h"

namespace extrae::raw::run_file {
namespace {

using format::ChunkHeader;

constexpr size_t kChunkColumns = 26;
constexpr size_t kColumns = kRecordColumns + kChunkColumns;

// Codes one chunk after another. Each field of its entry and its header has a column.
template <typename Coder>
class ChunkCoder {
 public:
  explicit ChunkCoder(Coder& coder) : coder_(coder), records_(coder) {}

  uint64_t code_count(uint64_t value) { return coder_.number(kRecordColumns, value); }

  void code_entry(Entry& entry) {
    column_ = kRecordColumns;
    StreamFacts& stream = entry.stream;
    field(stream.file, last_.stream.file);
    field(stream.list, last_.stream.list);
    field(stream.id, last_.stream.id);
    field(stream.os_thread, last_.stream.os_thread);
    field(stream.first_ticks, last_.stream.first_ticks);
    field(stream.chunks, 1);
    field(entry.length, 0);
    if (stream.chunks > 1) {
      field(stream.records, last_.stream.records);
      field(stream.last_ticks, last_.stream.last_ticks);
      field(entry.position, last_.position);
      field(entry.records_before, last_.records_before + last_.records);
      field(entry.records, 0);
    } else {
      column_ += 5;
    }
    last_ = entry;
  }

  // Follows code_entry().
  void code_chunk(std::span<uint64_t> words) {
    ChunkHeader header{};
    std::memcpy(static_cast<void*>(&header), words.data(), sizeof header);
    field(header.magic, format::kChunkMagic);
    field(header.version, format::kVersion);
    field(header.slot_kib, last_header_.slot_kib);
    field(header.stream, last_.stream.id);
    field(header.sequence, last_.position);
    field(header.length, last_.length);
    field(header.os_thread, last_.stream.os_thread);
    field(header.base_ticks, last_.position == 0 ? last_.stream.first_ticks : last_header_.base_ticks);
    field(header.lost, 0);
    field(header.context.virtual_thread, last_header_.context.virtual_thread);
    field(header.context.mount, 0);
    field(header.context.row, format::kNoRow);
    const std::span<uint64_t> records = words.subspan(kHeaderWords);
    records_.code_chunk(header.base_ticks, records);
    code_checksum(header, std::as_bytes(records));
    std::memcpy(words.data(), &header, sizeof header);
    last_header_ = header;
  }

 private:
  template <typename Field>
  void field(Field& value, uint64_t predicted) {
    value = code_difference(coder_, column_++, value, predicted);
  }

  // A copy from a live file has none, and a bounded recording mixes in the number of the chunk's block.
  void code_checksum(ChunkHeader& header, std::span<const std::byte> records) {
    bool has_checksum = header.checksum != 0;
    field(has_checksum, 1);
    if (!has_checksum) return;
    const uint64_t computed = format::chunk_checksum(header, records);
    uint64_t mixed_in = header.checksum ^ computed;
    field(mixed_in, last_mixed_in_);
    header.checksum = computed ^ mixed_in;
    last_mixed_in_ = mixed_in;
  }

  Coder& coder_;
  RecordCoder<Coder> records_;
  size_t column_ = 0;
  Entry last_;
  ChunkHeader last_header_{};
  uint64_t last_mixed_in_ = 0;
};

}  // namespace

Content encode_block(Block block) {
  ColumnWriter columns(kColumns);
  ChunkCoder coder(columns);
  coder.code_count(block.events_left_out);
  coder.code_count(block.entries.size());
  size_t weight = 0;
  std::span<uint64_t> words = block.words;
  for (Entry& entry : block.entries) {
    coder.code_entry(entry);
    coder.code_chunk(words.first(words_of(entry)));
    words = words.subspan(words_of(entry));
    weight += weight_of(entry);
  }
  return {std::move(columns).finish(), weight};
}

Block decode_block(std::string_view content, size_t allowance) {
  ColumnReader columns(kColumns, content);
  ChunkCoder coder(columns);
  Block block;
  block.events_left_out = coder.code_count(0);
  for (uint64_t left = coder.code_count(0); left > 0; --left) {
    Entry& entry = block.entries.emplace_back();
    coder.code_entry(entry);
    require(weight_of(entry) <= allowance && entry.length % format::kWordSize == 0 &&
            entry.length <= format::kLargeSlotSize - sizeof(ChunkHeader) &&
            entry.position < entry.stream.chunks);
    allowance -= weight_of(entry);
    block.words.resize(block.words.size() + words_of(entry));
    coder.code_chunk(std::span(block.words).last(words_of(entry)));
  }
  return block;
}

}  // namespace extrae::raw::run_file
