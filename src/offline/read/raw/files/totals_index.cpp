#include "offline/read/raw/files/totals_index.h"

#include <algorithm>
#include <map>
#include <optional>

#include "shared/format/record.h"
#include "shared/format/totals.h"

namespace extrae::raw {
namespace {

struct Part {
  const FoundChunk* chunk;
  format::TotalsPart heading;
};
using Copy = std::map<uint32_t, Part>;

std::optional<format::TotalsPart> heading_of(const FoundChunk& chunk, ChunkStore& store) {
  struct {
    uint64_t head;
    format::TotalsPart heading;
  } first{};
  if (chunk.ref.length < sizeof first) return std::nullopt;
  store.read(chunk.ref, sizeof(format::ChunkHeader), io::writable_bytes_of(first));
  if (format::tag_of(first.head) != static_cast<unsigned>(format::Tag::kTotals)) return std::nullopt;
  return first.heading;
}

bool is_whole(const Copy& copy) {
  const auto& [number, last] = *copy.rbegin();
  return last.heading.is_last != 0 && number == copy.size() - 1 &&
         std::ranges::all_of(copy, [](const auto& part) {
           return part.second.chunk->is_verified || is_copy(part.second.chunk->ref);
         });
}

// Without a whole copy, as when a busy process overwrites both while they are read, the latest of each part.
std::optional<TotalsIndex> choose(const std::map<uint64_t, Copy>& copies) {
  Copy chosen;
  bool has_whole = false;
  for (const auto& [generation, copy] : copies) {
    if (is_whole(copy)) {
      chosen = copy;
      has_whole = true;
    } else if (!has_whole) {
      for (const auto& [number, part] : copy) chosen[number] = part;
    }
  }
  if (chosen.empty()) return std::nullopt;
  const Part& first = chosen.begin()->second;
  // The first copy was being made, so its records are still in their slot.
  if (!has_whole && copies.rbegin()->first == 1 && is_copy(first.chunk->ref)) return std::nullopt;
  TotalsIndex table{.parts = {.id = first.heading.stream,
                              .os_thread = first.chunk->os_thread,
                              .first_ticks = first.chunk->base_ticks,
                              .chunks = {}},
                    .is_whole = has_whole};
  for (const auto& [number, part] : chosen) table.parts.chunks.push_back(part.chunk->ref);
  return table;
}

}  // namespace

std::vector<TotalsIndex> index_totals(std::span<const FoundChunk> chunks, ChunkStore& store) {
  std::vector<TotalsIndex> tables;
  while (!chunks.empty()) {
    std::map<uint64_t, Copy> copies;
    for (const uint32_t table = chunks.front().stream; !chunks.empty() && chunks.front().stream == table;
         chunks = chunks.subspan(1)) {
      if (const auto heading = heading_of(chunks.front(), store))
        copies[heading->generation][heading->part] = {&chunks.front(), *heading};
    }
    if (std::optional<TotalsIndex> table = choose(copies)) tables.push_back(std::move(*table));
  }
  return tables;
}

}  // namespace extrae::raw
