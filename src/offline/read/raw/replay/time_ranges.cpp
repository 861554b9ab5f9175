#include "offline/read/raw/replay/time_ranges.h"

#include <algorithm>
#include <ranges>

#include "offline/io/file.h"

namespace extrae::raw {
namespace {

// A chunk, whose records are taken to be spread evenly until the next one.
struct Stretch {
  uint64_t begin;
  uint64_t end;
  uint64_t bytes;
};

std::vector<Stretch> stretches_of(ChunkStore& store, const std::vector<Source>& sources) {
  std::vector<Stretch> stretches;
  for (const Source& source : sources) {
    for (const StreamIndex& stream : source.index.threads) {
      StreamClock clock = clock_for(source);
      for (const ChunkRef& chunk : stream.chunks) {
        format::ChunkHeader header{};
        store.read(chunk, 0, io::writable_bytes_of(header));
        const uint64_t begin = clock.advance_to(header.base_ticks);
        if (&chunk != stream.chunks.data()) stretches.back().end = begin;
        stretches.push_back({begin, std::max(begin, source.end), chunk.length});
      }
    }
  }
  return stretches;
}

uint64_t bytes_before(const std::vector<Stretch>& stretches, uint64_t time) {
  uint64_t bytes = 0;
  for (const Stretch& stretch : stretches) {
    if (time > stretch.end) {
      bytes += stretch.bytes;
    } else if (time > stretch.begin) {
      const double part =
          static_cast<double>(time - stretch.begin) / static_cast<double>(stretch.end - stretch.begin);
      bytes += static_cast<uint64_t>(part * static_cast<double>(stretch.bytes));
    }
  }
  return bytes;
}

// The earliest time after 0 that has `index` of `count` parts before it.
uint64_t boundary(const std::vector<Stretch>& stretches, uint32_t index, uint32_t count) {
  const uint64_t wanted = bytes_before(stretches, UINT64_MAX) / count * index;
  return *std::ranges::partition_point(std::views::iota(uint64_t{1}, UINT64_MAX),
                                       [&](uint64_t time) { return bytes_before(stretches, time) < wanted; });
}

}  // namespace

TimeRange time_range(ChunkStore& store, const std::vector<Source>& sources, uint32_t index, uint32_t count) {
  const std::vector<Stretch> stretches = stretches_of(store, sources);
  TimeRange range;
  if (index > 0) range.first = boundary(stretches, index, count);
  if (index + 1 < count) range.last = boundary(stretches, index + 1, count) - 1;
  return range;
}

}  // namespace extrae::raw
