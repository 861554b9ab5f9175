#include "offline/read/raw/run_file/stream_assembly.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "shared/format/totals.h"

namespace extrae::raw::run_file {
namespace {

auto stream_key(const DecodedChunk& chunk) {
  const StreamFacts& stream = chunk.entry.stream;
  return std::tuple(stream.file, stream.list, stream.list == kThreadList ? stream.id : 0);
}

auto chunk_key(const DecodedChunk& chunk) { return std::pair(stream_key(chunk), chunk.entry.position); }

bool is_thread(uint32_t id) { return id != format::kDefinitionStream && (id & format::kTotalsBit) == 0; }

// An empty chunk with the context that `neighbour` begins with.
ChunkRef add_marker(ChunkStore& store, const ChunkRef& neighbour, std::optional<uint64_t> ticks,
                    uint64_t lost) {
  format::ChunkHeader header{};
  store.read(neighbour, 0, io::writable_bytes_of(header));
  header.length = 0;
  header.checksum = 0;
  header.base_ticks = ticks.value_or(header.base_ticks);
  header.lost = lost & ~format::kOverwritten;
  return store.add_copy(header, {});
}

StreamIndex assemble_thread(std::span<const DecodedChunk> chunks, ChunkStore& store) {
  const StreamFacts& facts = chunks.front().entry.stream;
  StreamIndex thread{
      .id = facts.id, .os_thread = facts.os_thread, .first_ticks = facts.first_ticks, .chunks = {}};
  uint32_t position = 0;
  uint64_t records = 0;
  const auto add_gap = [&](const ChunkRef& neighbour, std::optional<uint64_t> end, uint64_t records_by_then) {
    // Otherwise the gap would reach back to the start of the process.
    if (position == 0) thread.chunks.push_back(add_marker(store, neighbour, facts.first_ticks, 0));
    thread.chunks.push_back(
        add_marker(store, neighbour, end, std::max<uint64_t>(records_by_then - records, 1)));
  };
  for (const auto& [entry, ref] : chunks) {
    if (entry.position != position) add_gap(ref, std::nullopt, entry.records_before);
    thread.chunks.push_back(ref);
    position = entry.position + 1;
    records = entry.records_before + entry.records;
  }
  if (position < facts.chunks) add_gap(chunks.back().ref, facts.last_ticks, facts.records);
  return thread;
}

void assemble_stream(std::span<const DecodedChunk> chunks, FileIndex& index, ChunkStore& store) {
  const StreamFacts& facts = chunks.front().entry.stream;
  if (facts.list == kThreadList) {
    index.threads.push_back(assemble_thread(chunks, store));
    return;
  }
  TotalsIndex* const table =
      facts.list == kDefinitionList ? nullptr : &index.totals[facts.list - kFirstTotalsList];
  for (const DecodedChunk& chunk : chunks)
    (table != nullptr ? table->parts : index.definitions).chunks.push_back(chunk.ref);
  if (table != nullptr && chunks.size() != facts.chunks) table->is_whole = false;
}

}  // namespace

bool fits(const Entry& entry, std::span<FileIndex* const> files) {
  const StreamFacts& stream = entry.stream;
  return stream.file < files.size() && stream.list < kFirstTotalsList + files[stream.file]->totals.size();
}

void assemble_streams(std::vector<DecodedChunk> chunks, std::span<FileIndex* const> files,
                      ChunkStore& store) {
  std::ranges::stable_sort(chunks, {}, chunk_key);
  chunks.erase(std::ranges::unique(chunks, {}, chunk_key).begin(), chunks.end());
  for (auto first = chunks.begin(); first != chunks.end();) {
    const auto last = std::find_if(first, chunks.end(), [&](const DecodedChunk& chunk) {
      return stream_key(chunk) != stream_key(*first);
    });
    assemble_stream({first, last}, *files[first->entry.stream.file], store);
    first = last;
  }
  for (FileIndex* index : files) {
    std::vector<StreamIndex>& threads = index->threads;
    std::erase_if(threads, [](const StreamIndex& thread) { return !is_thread(thread.id); });
    std::ranges::stable_sort(threads, {}, &StreamIndex::id);
    threads.erase(std::ranges::unique(threads, {}, &StreamIndex::id).begin(), threads.end());
    std::erase_if(index->totals, [](const TotalsIndex& table) { return table.parts.chunks.empty(); });
  }
}

}  // namespace extrae::raw::run_file
