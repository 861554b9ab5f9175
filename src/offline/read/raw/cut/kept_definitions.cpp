#include "offline/read/raw/cut/kept_definitions.h"

#include <algorithm>
#include <optional>

namespace extrae::raw {
namespace {

using format::ClockAnchor;
using format::Tag;

class DefinitionFilter {
 public:
  DefinitionFilter(const FileIndex& index, const FileScan& scan) : index_(index), scan_(scan) {
    // A map passes over anchors that are close to others, so one on each side is not enough.
    constexpr ptrdiff_t kOuterAnchors = 3;
    const std::vector<ClockAnchor>& anchors = scan.clock.anchors();
    const auto first = std::ranges::lower_bound(anchors, scan.edges.from, {}, &ClockAnchor::ticks);
    const auto last = std::ranges::lower_bound(anchors, scan.edges.until, {}, &ClockAnchor::ticks);
    first_anchor_ = (first - std::min(kOuterAnchors, first - anchors.begin()))->ticks;
    last_anchor_ = (last + std::min(kOuterAnchors, anchors.end() - last) - 1)->ticks;
  }

  bool keeps(const Record& record) const {
    switch (record.tag) {
      case Tag::kClockAnchor: {
        // MPI measures the offset of its clock again at the end.
        const uint64_t ticks = fields_of<ClockAnchor>(record).ticks;
        return (ticks >= first_anchor_ && ticks <= last_anchor_) ||
               ticks == scan_.clock.anchors().back().ticks;
      }
      case Tag::kPause:
      case Tag::kRestart: return scan_.edges.side_of(record.ticks) == Side::kInside;
      case Tag::kSizeLimit: return scan_.edges.side_of(record.ticks) != Side::kAfter;
      case Tag::kThreadName: return has_thread(fields_of<format::Name>(record).index);
      case Tag::kThreadCpuClock:
        return record.ticks == index_.file.start.ticks ||
               needs_last_reading(fields_of<format::ThreadCpuClock>(record).stream);
      case Tag::kTrack: {
        const uint64_t track = fields_of<format::Track>(record).track;
        return (track & format::kFiberTrackBit) == 0 || std::ranges::binary_search(scan_.fibers, track);
      }
      default: return record.tag != kChunkStart;
    }
  }

 private:
  bool has_thread(uint32_t stream) const {
    return stream == format::kFirstThreadStream ||
           std::ranges::binary_search(index_.threads, stream, {}, &StreamIndex::id);
  }

  bool needs_last_reading(uint32_t stream) const {
    const auto thread = std::ranges::lower_bound(index_.threads, stream, {}, &StreamIndex::id);
    if (thread == index_.threads.end() || thread->id != stream) return false;
    return !scan_.threads[thread - index_.threads.begin()].next_cpu_reading;
  }

  const FileIndex& index_;
  const FileScan& scan_;
  uint64_t first_anchor_;
  uint64_t last_anchor_;
};

// Null unless the process was paused when the stretch began.
std::optional<Record> pause_before(ChunkStore& store, const FileIndex& index, const Edges& edges) {
  std::optional<Record> last;
  for (Cursor cursor(store, index.definitions); cursor.next();) {
    const Record& record = cursor.record();
    if ((record.tag == Tag::kPause || record.tag == Tag::kRestart) && record.ticks < edges.from &&
        (!last || record.ticks >= last->ticks))
      last = record;
  }
  return last && last->tag == Tag::kPause ? last : std::nullopt;
}

}  // namespace

StreamIndex kept_definitions(ChunkStore& store, const FileIndex& index, const FileScan& scan,
                             ChunkWriter& writer) {
  StreamIndex kept{.id = format::kDefinitionStream, .os_thread = index.definitions.os_thread, .chunks = {}};
  format::ChunkHeader header{};
  header.base_ticks = index.file.start.ticks;
  writer.begin(kept, header);
  if (const std::optional<Record> pause = pause_before(store, index, scan.edges)) writer.add({}, *pause);
  const DefinitionFilter filter(index, scan);
  for (Cursor cursor(store, index.definitions); cursor.next();) {
    if (filter.keeps(cursor.record())) writer.add({}, cursor.record());
  }
  for (size_t number = 0; number < scan.threads.size(); ++number) {
    const auto& reading = scan.threads[number].next_cpu_reading;
    if (!reading) continue;
    const format::ThreadCpuClock clock{reading->second, index.threads[number].id};
    writer.add({}, {Tag::kThreadCpuClock, sizeof clock, reading->first, 0, format::bytes_of(clock)});
  }
  writer.finish();
  return kept;
}

}  // namespace extrae::raw
