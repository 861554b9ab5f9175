#include "offline/read/raw/files/block_scan.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "offline/read/raw/files/block_table.h"
#include "shared/format/record.h"

namespace extrae::raw {
namespace {

using format::BlockHeader;
using format::ChunkHeader;

// The live file's header, and the slots of the two definition streams.
constexpr uint64_t kDefinitionSlotsEnd = 3 * format::kSmallSlotSize;

// One attempt at reading the files.
class BlockScanner {
 public:
  BlockScanner(const BlockSource& source, ChunkStore& store, ChunkScan& scan)
      : source_(source), store_(store), scan_(scan) {}

  BlockScan run(io::Progress& progress) {
    const uint64_t newest_before_slots = source_.is_running ? read_block_table(source_.data).newest() : 0;
    if (source_.live != nullptr) scan_live_file(*source_.live, store_, scan_);
    // Again, for the names that the threads' slots have come to need meanwhile.
    if (source_.live != nullptr && source_.is_running)
      scan_live_file(*source_.live, store_, scan_, kDefinitionSlotsEnd);

    table_ = read_block_table(source_.data);
    if (table_.block_size == 0) {
      result_.missing_blocks = 1;
      return result_;
    }
    if (!source_.is_running) {
      file_number_ = store_.add_file(source_.file.path);
      recover_unlabelled_blocks(source_.data, table_);
    }
    const uint64_t oldest = read_kept_blocks(progress);
    // A record that was not in its slot then is in that block or a later one.
    result_.was_overtaken = source_.is_running && oldest > 1 && oldest >= newest_before_slots;
    if (oldest > 1) find_complete_stretch(oldest);
    if (!source_.is_running) count_missing_blocks(oldest);

    // Last, so that they have the names of all the above.
    for (const Block& block : source_.is_running ? read_block_table(source_.data).lasting : table_.lasting)
      read(block, progress);
    return result_;
  }

 private:
  // Newest first, since the process reuses the oldest. Returns the number from which all were wanted, and
  // were not reused.
  uint64_t read_kept_blocks(io::Progress& progress) {
    int early_blocks = 0;
    uint64_t oldest = table_.newest() + 1;
    for (const Block& block : table_.kept | std::views::values | std::views::reverse) {
      if (source_.is_running && block.number + 1 != oldest) return oldest;
      if (!read(block, progress)) return oldest;
      oldest = block.number;
      if (block.header && block.header->begin_wall_ns <= source_.earliest_wall_ns && ++early_blocks == 2)
        return oldest;
    }
    return source_.is_running && !table_.kept.empty() ? oldest : table_.first_kept;
  }

  // Records in the oldest block may have had their names in the one before it.
  void find_complete_stretch(uint64_t oldest) {
    for (auto each = table_.kept.lower_bound(oldest); each != table_.kept.end(); ++each) {
      if (!each->second.header) continue;
      result_.kept.from = result_.kept.complete_from = each->second.header->begin_ticks;
      if (each->first > oldest) return;
    }
  }

  uint64_t last_number() const {
    return has_ended_in_order(source_.file) ? source_.file.status.chunks / table_.block_size : 0;
  }

  void count_missing_blocks(uint64_t oldest) {
    const uint64_t end = std::max({table_.newest() + 1, last_number() + 1, oldest});
    result_.missing_blocks = end - oldest - std::distance(table_.kept.lower_bound(oldest), table_.kept.end());
  }

  // The bytes that its chunks take, if a later block tells; otherwise 0.
  uint64_t final_length(const Block& block) const {
    const auto next = table_.kept.find(block.number + 1);
    if (block.number == format::kLastingBlock || next == table_.kept.end()) return 0;
    return next->second.header.value_or(BlockHeader{}).previous_length;
  }

  // A process may write more after its end in order.
  uint64_t least_length(const Block& block) const {
    const bool is_last = block.number != format::kLastingBlock && block.number == last_number();
    return is_last ? source_.file.status.chunks % table_.block_size : final_length(block);
  }

  // False if it has been reused.
  bool read(const Block& block, io::Progress& progress) {
    bytes_.resize(table_.block_size);
    bytes_.resize(source_.data.read_some(block.offset, bytes_));
    if (source_.is_running && !is_unchanged(source_.data, block)) return false;
    if (block.header) {
      result_.kept.max_age_ns = block.header->max_age_ns;
      result_.lasting_chunks = std::max<uint64_t>(result_.lasting_chunks, block.header->lasting_chunks);
    } else {
      scan_.bad_ranges.push_back({.offset = block.offset});
    }
    const size_t first = scan_.chunks.size();
    const size_t end = find_chunks(block);
    const uint64_t base = source_.is_running ? store_.add_copies(std::span(bytes_).first(end)) : block.offset;
    for (FoundChunk& chunk : std::span(scan_.chunks).subspan(first)) chunk.ref.offset += base;
    progress.advance(bytes_.size());
    return true;
  }

  // Returns the end of the last. What follows it is left from an earlier use of the block, or is a write that
  // the end of the process cut off.
  size_t find_chunks(const Block& block) {
    const uint64_t length = final_length(block);
    const std::span<const std::byte> bytes = bytes_;
    size_t end = std::min(sizeof(BlockHeader), bytes.size());
    for (size_t at = end; at < bytes.size() && (length == 0 || at < sizeof(BlockHeader) + length);) {
      const std::optional<ChunkHeader> chunk = whole_chunk_at(bytes.subspan(at));
      if (chunk && chunk->checksum ==
                       format::checksum_in_block(
                           format::chunk_checksum(*chunk, bytes.subspan(at + sizeof *chunk, chunk->length)),
                           block.number)) {
        if (at > end) scan_.bad_ranges.push_back({.offset = block.offset + end});
        scan_.chunks.push_back(found_chunk(*chunk, {at, file_number_, chunk->length}, true));
        end = at += sizeof *chunk + chunk->length;
        continue;
      }
      if (chunk && block.number == format::kLastingBlock && chunk->stream == format::kDefinitionStream)
        scan_.bad_ranges.push_back({block.offset + at, true, chunk->stream, chunk->sequence});
      if (source_.is_running && length == 0) break;
      at += format::kWordSize;
    }
    if (end < sizeof(BlockHeader) + least_length(block))
      scan_.bad_ranges.push_back({.offset = block.offset + end});
    return end;
  }

  const BlockSource& source_;
  ChunkStore& store_;
  ChunkScan& scan_;
  BlockTable table_;
  BlockScan result_;
  uint32_t file_number_ = kCopies;
  std::vector<std::byte> bytes_;
};

// Sequence numbers may also have wrapped.
void renumber(std::vector<FoundChunk>& chunks) {
  std::map<uint32_t, uint32_t> first_sequences;
  for (const FoundChunk& chunk : chunks) {
    uint32_t& first = first_sequences.try_emplace(chunk.stream, chunk.sequence).first->second;
    if (static_cast<int32_t>(chunk.sequence - first) < 0) first = chunk.sequence;
  }
  first_sequences[format::kDefinitionStream] = 0;
  for (FoundChunk& chunk : chunks) chunk.sequence -= first_sequences[chunk.stream];
}

}  // namespace

BlockScan scan_blocks(const BlockSource& source, ChunkStore& store, ChunkScan& scan, io::Progress& progress) {
  constexpr int kMostAttempts = 50;
  for (int attempt = 1;; ++attempt) {
    scan = {};
    const BlockScan result = BlockScanner(source, store, scan).run(attempt == 1 ? progress : io::unwatched());
    if (result.was_overtaken && attempt < kMostAttempts) continue;
    if (result.kept.complete_from != 0) renumber(scan.chunks);
    return result;
  }
}

}  // namespace extrae::raw
