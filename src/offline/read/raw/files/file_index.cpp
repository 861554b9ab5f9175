#include "offline/read/raw/files/file_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "offline/read/raw/files/block_scan.h"
#include "offline/read/raw/files/chunk_scan.h"
#include "shared/format/block.h"
#include "shared/format/record.h"
#include "shared/format/totals.h"

namespace extrae::raw {
namespace {

auto key_of(const FoundChunk& chunk) { return std::pair(chunk.stream, chunk.sequence); }

bool is_whole(const FoundChunk& chunk) { return chunk.is_verified || is_copy(chunk.ref); }

// A chunk is found twice when the process died between writing it out and reusing its slot, or went on adding
// to it during its exit.
void keep_best_copies(std::vector<FoundChunk>& chunks) {
  std::ranges::sort(chunks, {}, [](const FoundChunk& chunk) {
    return std::tuple(key_of(chunk), !is_whole(chunk), UINT32_MAX - chunk.ref.length, !chunk.is_verified);
  });
  const auto duplicates = std::ranges::unique(chunks, {}, key_of);
  chunks.erase(duplicates.begin(), duplicates.end());
}

// A process may die after it has counted a slot as overwritten, and before it has emptied it.
void drop_overwritten(std::vector<FoundChunk>& chunks) {
  size_t kept = 0;
  for (size_t index = 0; index < chunks.size(); ++index) {
    const FoundChunk& chunk = chunks[index];
    const bool is_counted = is_copy(chunk.ref) && index + 1 < chunks.size() &&
                            chunks[index + 1].overwritten &&
                            key_of(chunks[index + 1]) == std::pair(chunk.stream, chunk.sequence + 1);
    if (!is_counted) chunks[kept++] = chunk;
  }
  chunks.resize(kept);
}

bool holds_totals(const FoundChunk& chunk) { return (chunk.stream & format::kTotalsBit) != 0; }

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

bool has_all_parts(const Copy& copy) {
  const auto& [number, last] = *copy.rbegin();
  return last.heading.is_last != 0 && number == copy.size() - 1 &&
         std::ranges::all_of(copy, [](const auto& part) { return is_whole(*part.second.chunk); });
}

// Without a whole copy, as when a busy process overwrites both while they are read, the latest of each part.
std::optional<TotalsIndex> choose(const std::map<uint64_t, Copy>& copies) {
  Copy chosen;
  bool has_whole = false;
  for (const auto& [generation, copy] : copies) {
    if (has_all_parts(copy)) {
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

// The latest whole copy of each of a profile's tables. `chunks` are those of totals, in order of stream.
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

// A profile keeps only the latest chunks of a stream, except for its definitions.
uint64_t count_gaps(const std::vector<FoundChunk>& chunks, bool is_profile) {
  uint64_t missing = 0;
  for (size_t index = 0; index < chunks.size(); ++index) {
    if (chunks[index].overwritten || (is_profile && chunks[index].stream != format::kDefinitionStream))
      continue;
    const bool is_first = index == 0 || chunks[index - 1].stream != chunks[index].stream;
    missing += chunks[index].sequence - (is_first ? 0 : chunks[index - 1].sequence + 1);
  }
  return missing;
}

// A write that the end of the process cut off is no damage: the slot still had the whole chunk.
bool is_made_good(const BadRange& range, const std::vector<FoundChunk>& chunks) {
  const auto copies = std::ranges::equal_range(chunks, std::pair(range.stream, range.sequence), {}, key_of);
  return range.has_header && !copies.empty() && is_whole(copies.front());
}

bool is_definition(const FoundChunk& chunk) { return chunk.stream == format::kDefinitionStream; }

// The least number, going by how many the process says that it wrote.
uint64_t count_missing(const RawFile& file, const std::vector<FoundChunk>& chunks, const BlockScan& blocks) {
  if (file.is_bounded) {
    const uint64_t lasting = std::ranges::count_if(chunks, is_definition);
    return blocks.missing_blocks + std::max(blocks.lasting_chunks, lasting) - lasting;
  }
  const uint64_t whole = std::ranges::count_if(chunks, is_whole);
  return has_ended_in_order(file) ? std::max(file.status.chunks, whole) - whole : 0;
}

void report_damage(const RawFile& file, const ChunkScan& scan, const BlockScan& blocks,
                   io::Findings& findings) {
  const uint64_t missing =
      std::max(count_gaps(scan.chunks, file.is_profile), count_missing(file, scan.chunks, blocks));
  const auto bad = std::ranges::find_if(
      scan.bad_ranges, [&](const BadRange& range) { return !is_made_good(range, scan.chunks); });
  if (bad != scan.bad_ranges.end()) {
    findings.damage(fmt::format("{} is damaged or cut short at offset {}: at least {} lost; the rest is used",
                                file.path, bad->offset,
                                io::counted(std::max<uint64_t>(missing, 1), "chunk")));
  } else if (missing > 0) {
    findings.damage(fmt::format("{} lacks {}; the rest is used", file.path, io::counted(missing, "chunk")));
  }
  if (scan.has_damaged_live_file) {
    findings.damage(fmt::format("the live file of {} is damaged or cut short; the rest is used", file.path));
  }
}

void report_losses(const RawFile& file, const std::vector<FoundChunk>& chunks, io::Findings& findings) {
  uint64_t overwritten = 0;
  for (const FoundChunk& chunk : chunks) overwritten += chunk.overwritten.value_or(0);
  if (overwritten > 0) {
    findings.warn(fmt::format("{} had a circular buffer, which overwrote its {} oldest records",
                              describe_process(file), overwritten));
  }
  findings.warn_of(
      describe_process(file) + " lost ", file.status.lost, "record",
      ": they could not be written, or were made by a signal handler or callback inside another call");
  findings.warn_of(describe_process(file) + " dropped ", file.status.refused, "record",
                   " because of null or mismatched arguments");
}

void report_ending(const RawFile& file, bool has_live_file, bool was_running, io::Findings& findings) {
  const std::string process = describe_process(file);
  if (file.has_damaged_status) {
    findings.damage(file.path + " has a damaged status, so its task id and its losses are unknown");
  } else if (was_running) {
    findings.warn(process + kStillRunning);
  } else if (has_live_file) {
    // It may just as well have left by exec or _exit.
    findings.explain(process + " did not end normally; its buffers were recovered");
  } else {
    findings.damage(
        fmt::format("{} did not end normally, and its last events are missing: its {} file is not in {}",
                    process, format::kLiveExtension,
                    file.live_directory.empty() ? "the directory of " + file.path
                                                : file.live_directory + " on " + file.host));
  }
}

}  // namespace

FileIndex index_file(RawFile file, ChunkStore& store, io::Findings& findings, io::Progress& progress,
                     bool has_successor, uint64_t earliest_wall_ns) {
  ChunkScan scan;
  const bool was_running = is_in_use(file);
  const std::optional<LiveFile> live = open_live_file(file);
  if (live && !file.is_bounded) scan_live_file(live->file, store, scan);

  const io::File data = io::File::open(file.path);
  read_status(data, file);
  BlockScan blocks;
  if (file.is_bounded) {
    blocks = scan_blocks({file, data, live ? &live->file : nullptr, was_running, earliest_wall_ns}, store,
                         scan, progress);
  } else {
    scan_data_file(data, store.add_file(file.path), scan, progress);
  }
  scan.has_damaged_live_file = scan.has_damaged_live_file || (live && live->is_cut_short);
  if (blocks.was_overtaken) {
    findings.warn(
        describe_process(file) +
        " overwrites its records faster than they can be read, so some are missing; it needs a larger bound");
  }

  keep_best_copies(scan.chunks);
  drop_overwritten(scan.chunks);
  // The header may have been lost.
  file.is_profile = file.is_profile || std::ranges::any_of(scan.chunks, holds_totals);
  // Writes in progress look like damage.
  if (!was_running) report_damage(file, scan, blocks, findings);
  const bool has_left_by_exec = has_successor && live && !was_running && !file.has_damaged_status;
  if (!has_ended_in_order(file) && !has_left_by_exec)
    report_ending(file, live.has_value(), was_running, findings);
  report_losses(file, scan.chunks, findings);

  const auto first_totals = std::ranges::find_if(scan.chunks, holds_totals);
  FileIndex index{.file = std::move(file),
                  .definitions = {},
                  .threads = {},
                  .totals = index_totals({first_totals, scan.chunks.end()}, store),
                  .was_running = was_running,
                  .kept = blocks.kept};
  for (const FoundChunk& chunk : std::span(scan.chunks.begin(), first_totals)) {
    if (is_definition(chunk) ||
        (index.file.is_bounded && chunk.stream == format::kExpiringDefinitionStream)) {
      index.definitions.chunks.push_back(chunk.ref);
      continue;
    }
    if (index.threads.empty() || index.threads.back().id != chunk.stream) {
      index.threads.push_back(
          {.id = chunk.stream, .os_thread = chunk.os_thread, .first_ticks = chunk.base_ticks, .chunks = {}});
    }
    index.threads.back().chunks.push_back(chunk.ref);
  }
  return index;
}

}  // namespace extrae::raw
