#include "offline/read/raw/run_file/block_plan.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace extrae::raw::run_file {
namespace {

class Planner {
 public:
  Planner(ChunkStore& store, io::Progress& progress) : store_(store), progress_(progress) {}

  void add_stream(uint32_t file, uint32_t list, const StreamIndex& stream, PlannedBlock& chunks) {
    const auto count = static_cast<uint32_t>(stream.chunks.size());
    StreamFacts facts{file, list, stream.id, stream.os_thread, stream.first_ticks, count};
    for (uint32_t position = 0; position < count; ++position) {
      PlannedChunk& chunk = chunks.emplace_back(measure(stream.chunks[position]));
      chunk.entry.position = position;
      chunk.entry.records_before = facts.records;
      // A record never comes out earlier than the one before it in its stream.
      chunk.last_ticks = facts.last_ticks = std::max(facts.last_ticks, chunk.last_ticks);
      facts.records += chunk.entry.records;
    }
    for (PlannedChunk& chunk : std::span(chunks).last(count)) chunk.entry.stream = facts;
  }

 private:
  PlannedChunk measure(const ChunkRef& ref) {
    if (ref.length > format::kLargeSlotSize - sizeof(format::ChunkHeader))
      throw io::Error(store_.describe(ref) + ": a chunk is too long");
    PlannedChunk chunk{{.stream = {}, .length = ref.length}, ref, 0, 0};
    words_.resize(words_of(chunk.entry));
    store_.read(ref, 0, std::as_writable_bytes(std::span(words_)));
    uint64_t base = words_[offsetof(format::ChunkHeader, base_ticks) / format::kWordSize];
    chunk.first_ticks = chunk.last_ticks = base;
    for (size_t index = kHeaderWords; index < words_.size();) {
      const uint64_t head = words_[index];
      index += format::record_size(head) / format::kWordSize;
      if (format::tag_of(head) == static_cast<unsigned>(format::Tag::kAdvance)) {
        base += format::advance_of(head);
      } else {
        chunk.last_ticks = std::max(chunk.last_ticks, base + format::offset_of(head));
        chunk.entry.records += format::is_content(format::tag_of(head)) ? 1 : 0;
      }
    }
    progress_.advance(ref.length);
    return chunk;
  }

  ChunkStore& store_;
  io::Progress& progress_;
  std::vector<uint64_t> words_;
};

// Keeps their order, and begins a block wherever `group_of` changes.
void fill_blocks(const PlannedBlock& chunks, size_t block_weight, const auto& group_of,
                 std::vector<PlannedBlock>& blocks) {
  size_t weight = block_weight;
  for (const PlannedChunk& chunk : chunks) {
    weight += weight_of(chunk.entry);
    if (weight > block_weight || group_of(chunk) != group_of(blocks.back().back())) {
      blocks.emplace_back();
      weight = weight_of(chunk.entry);
    }
    blocks.back().push_back(chunk);
  }
}

// A quiet thread's chunk may last for the whole run. Among short ones it would make their block meet every
// window, so chunks that last much longer than the average block are grouped by their duration.
void fill_by_time(PlannedBlock chunks, size_t block_weight, std::vector<PlannedBlock>& blocks) {
  const BlockFacts all = facts_of(chunks);
  size_t weight = 0;
  for (const PlannedChunk& chunk : chunks) weight += weight_of(chunk.entry);
  const uint64_t average =
      std::max<uint64_t>((all.last_ticks - all.first_ticks) / (weight / block_weight + 1), 1);
  const auto group_of = [average](const PlannedChunk& chunk) {
    return std::bit_width((chunk.last_ticks - chunk.first_ticks) / average) / 2;
  };
  std::ranges::stable_sort(
      chunks, {}, [&](const PlannedChunk& chunk) { return std::pair(group_of(chunk), chunk.first_ticks); });
  const size_t first = blocks.size();
  fill_blocks(chunks, block_weight, group_of, blocks);
  // The chunks of one stream predict each other.
  for (PlannedBlock& block : std::span(blocks).subspan(first)) {
    std::ranges::sort(block, {}, [](const PlannedChunk& chunk) {
      return std::pair(chunk.entry.stream.id, chunk.entry.position);
    });
  }
}

}  // namespace

BlockPlan plan_blocks(IndexedRun& run, size_t block_weight, io::Progress& progress) {
  BlockPlan plan;
  Planner planner(run.store, progress);
  PlannedBlock definitions;
  uint32_t file = 0;
  for (const std::vector<FileIndex>& application : run.applications) {
    for (const FileIndex& index : application) {
      planner.add_stream(file, kDefinitionList, index.definitions, definitions);
      for (uint32_t table = 0; table < index.totals.size(); ++table)
        planner.add_stream(file, kFirstTotalsList + table, index.totals[table].parts, definitions);
      PlannedBlock records;
      for (const StreamIndex& thread : index.threads) planner.add_stream(file, kThreadList, thread, records);
      fill_by_time(std::move(records), block_weight, plan.records);
      ++file;
    }
  }
  fill_blocks(definitions, block_weight, [](const PlannedChunk&) { return 0; }, plan.definitions);
  return plan;
}

BlockFacts facts_of(const PlannedBlock& planned) {
  BlockFacts facts;
  for (const PlannedChunk& chunk : planned) {
    facts.file = chunk.entry.stream.file;
    facts.first_ticks = std::min(facts.first_ticks, chunk.first_ticks);
    facts.last_ticks = std::max(facts.last_ticks, chunk.last_ticks);
    facts.records += chunk.entry.records;
  }
  return facts;
}

Block load_block(ChunkStore& store, const PlannedBlock& planned) {
  Block block;
  size_t words = 0;
  for (const PlannedChunk& chunk : planned) words += words_of(block.entries.emplace_back(chunk.entry));
  block.words.resize(words);
  std::span<uint64_t> rest = block.words;
  for (const PlannedChunk& chunk : planned) {
    store.read(chunk.ref, 0, std::as_writable_bytes(rest.first(words_of(chunk.entry))));
    rest = rest.subspan(words_of(chunk.entry));
  }
  return block;
}

}  // namespace extrae::raw::run_file
