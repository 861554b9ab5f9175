#include "offline/read/raw/cut/file_scan.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "offline/read/raw/cut/early_calls.h"
#include "offline/read/raw/definitions/bookkeeping.h"

namespace extrae::raw {
namespace {

using format::Tag;

constexpr size_t kBufferSize = size_t{32} * 1024;

// Follows one stream, and says which of its records stay where they are.
struct Sieve {
  struct Verdict {
    Side made;
    Side side;
    bool is_of_placed_span = false;

    bool stays() const { return made == Side::kInside && side == Side::kInside; }
  };

  Verdict next(const Edges& edges, const Cursor& cursor) {
    const Record& record = cursor.record();
    record.tag == kChunkStart ? place.begin_chunk(cursor.chunk()) : place.pass(record);
    const Side made = edges.side_of(place.ticks);
    if (record.rest.empty()) [[likely]] {
      return {made, made};
    }
    if (EdgeMessages::withdraws_early_send(edges, record)) return {made, Side::kBefore};
    if (record.tag != Tag::kPlaced) return {made, made};
    const auto [side, is_of_span] = placed.next(edges, record);
    return {made, side, is_of_span};
  }

  Place place;
  PlacedSides placed{};
};

class StreamScan {
 public:
  StreamScan(FileScan& file, ChunkStore& store, const StreamIndex& stream, ChunkWriter& writer)
      : file_(file),
        store_(store),
        stream_(stream),
        writer_(writer),
        cursor_(store, stream, kBufferSize),
        sieve_{.place = {.stream = stream.id}},
        thread_{.inside = {.id = stream.id, .os_thread = stream.os_thread, .chunks = {}},
                .start = std::make_unique<ScannedThread::Start>()} {
    cursor_.next();
    thread_.start->lost.lacks_start = file.lost && cursor_.chunk().sequence > 0;
    thread_.start->context = cursor_.chunk().context;
  }

  uint64_t ticks() const { return std::max(sieve_.place.ticks, cursor_.record().ticks); }

  // Stops at a record after `limit` that other threads may share. False when the stream has ended.
  bool scan_until(uint64_t limit) {
    do {
      const Tag tag = cursor_.record().tag;
      const bool is_shared =
          sieve_.place.is_resumed() || sieve_.place.context.row != format::kNoRow || is_for_track(tag);
      if (!is_shared && !file_.lost && ticks() < file_.edges.from &&
          early_calls_.take(cursor_.record(), ticks())) {
        sieve_.place.ticks = ticks();
        continue;
      }
      flush_early_calls();
      if (is_shared && ticks() > limit) return true;
      if (tag == kChunkStart) begin_chunk();
      take_record();
    } while (cursor_.next());
    flush_early_calls();
    end_chunk();
    finish();
    return false;
  }

 private:
  void flush_early_calls() { early_calls_.flush(file_.thinner, thread_.start->thinned, sieve_.place); }

  void begin_chunk() {
    if (next_chunk_ > 0) end_chunk();
    ++next_chunk_;
    sieve_at_chunk_ = sieve_;
    staying_ = leaving_ = 0;
  }

  void take_record() {
    const format::ThreadContext earlier = sieve_.place.context;
    const Sieve::Verdict verdict = sieve_.next(file_.edges, cursor_);
    const Record& record = cursor_.record();
    const Place& place = sieve_.place;
    ScannedThread::Start& start = *thread_.start;
    ++(verdict.stays() ? staying_ : leaving_);
    if (file_.lost && !verdict.is_of_placed_span)
      file_.lost->add(start.lost, earlier, place, record, verdict.side);
    if (verdict.made == Side::kBefore) {
      has_earlier_records_ = true;
      start.context = place.context;
    }
    if (verdict.side == Side::kBefore && !verdict.is_of_placed_span) {
      if (follows_gap(cursor_)) Thinner::pass_gap(start.thinned);
      if (record.tag != kChunkStart) file_.thinner.add(start.thinned, place, record);
    } else if (verdict.side == Side::kAfter) {
      take_later_record(earlier);
    }
    if (is_for_track(record.tag) || EdgeMessages::concerns(record.tag)) take_track_or_message(verdict);
  }

  void take_later_record(const format::ThreadContext& earlier) {
    has_moved_later_ = has_moved_later_ || earlier != sieve_.place.context;
    if (cursor_.record().tag == Tag::kCpuClock && !thread_.next_cpu_reading && !has_moved_later_)
      thread_.next_cpu_reading = {sieve_.place.ticks, cursor_.record().value};
  }

  void take_track_or_message(const Sieve::Verdict& verdict) {
    const std::optional<TrackItem> item = track_item(sieve_.place, cursor_.record());
    const Record& record = item ? item->record : cursor_.record();
    if (verdict.side != Side::kInside) {
      if (EdgeMessages::concerns(record.tag)) file_.messages.leave_out(record, verdict.side);
      return;
    }
    file_.messages.note_kept(record);
    if (!verdict.stays()) file_.placed.emplace_back(sieve_.place, cursor_.record());
    std::vector<uint64_t>& fibers = file_.fibers;
    if (item && !format::is_span(item->track) && (item->track & format::kFiberTrackBit) != 0 &&
        (fibers.empty() || fibers.back() != item->track))
      fibers.push_back(item->track);
  }

  void end_chunk() {
    const ChunkRef& chunk = stream_.chunks[next_chunk_ - 1];
    if (staying_ == 0) return;
    if (leaving_ > 0) {
      rewrite(chunk);
      return;
    }
    if (thread_.inside.chunks.empty()) thread_.inside.first_ticks = first_ticks_of(chunk);
    thread_.inside.chunks.push_back(chunk);
  }

  uint64_t first_ticks_of(const ChunkRef& chunk) {
    if (next_chunk_ == 1) return stream_.first_ticks;
    format::ChunkHeader header{};
    store_.read(chunk, 0, io::writable_bytes_of(header));
    return header.base_ticks;
  }

  void rewrite(const ChunkRef& chunk) {
    const StreamIndex alone{.chunks = {chunk}};
    Sieve sieve = sieve_at_chunk_;
    bool has_begun = false;
    for (Cursor cursor(store_, alone, kBufferSize); cursor.next();) {
      const format::ThreadContext earlier = sieve.place.context;
      if (!sieve.next(file_.edges, cursor).stays()) continue;
      const bool is_start = cursor.record().tag == kChunkStart;
      if (!std::exchange(has_begun, true)) {
        format::ChunkHeader header = cursor.chunk();
        if (!is_start) header.lost = 0;
        if (!is_start) header.context = earlier;
        header.base_ticks = sieve.place.ticks;
        writer_.begin(thread_.inside, header);
      }
      Record record = cursor.record();
      // Otherwise one that has no time of its own would seem to be from before the stretch.
      if (record.ticks < file_.edges.from) record.ticks = sieve.place.ticks;
      if (!is_start) writer_.add(sieve.place, record);
    }
    writer_.finish();
  }

  // The first thread has a row in any case, which must not show it as running if it has ended.
  void finish() {
    const ScannedThread::Start& start = *thread_.start;
    const bool has_ended = start.thinned.has_ended && thread_.inside.chunks.empty();
    if (!(has_earlier_records_ || start.lost.lacks_start) ||
        (has_ended && stream_.id != format::kFirstThreadStream))
      thread_.start = nullptr;
    if (thread_.start != nullptr || !thread_.inside.chunks.empty())
      file_.threads.push_back(std::move(thread_));
  }

  FileScan& file_;
  ChunkStore& store_;
  const StreamIndex& stream_;
  ChunkWriter& writer_;
  Cursor cursor_;
  Sieve sieve_;
  ScannedThread thread_;
  EarlyCalls early_calls_{file_.kinds};
  bool has_earlier_records_ = false;
  bool has_moved_later_ = false;

  size_t next_chunk_ = 0;
  Sieve sieve_at_chunk_;
  uint64_t staying_ = 0;  // records of the current chunk
  uint64_t leaving_ = 0;
};

}  // namespace

FileScan::FileScan(ChunkStore& store, const FileIndex& index, UsedMessageKeys& used_keys)
    : clock(store, index), edges(index, clock), kinds(store, index), messages(edges, used_keys) {
  if (index.kept.complete_from > 0 && !index.kept.is_restated && starts_late(index))
    lost.emplace(index.kept.complete_from);
}

// Streams are opened when their time comes, so that memory follows the threads that lived at once.
void FileScan::scan(ChunkStore& store, const FileIndex& index, ChunkWriter& writer) {
  std::vector<const StreamIndex*> waiting;
  for (const StreamIndex& stream : index.threads) {
    if (!stream.chunks.empty()) waiting.push_back(&stream);
  }
  std::ranges::stable_sort(waiting, {}, &StreamIndex::first_ticks);
  std::multimap<uint64_t, std::unique_ptr<StreamScan>> active;
  for (auto next = waiting.begin(); next != waiting.end() || !active.empty();) {
    const uint64_t next_start = next != waiting.end() ? (*next)->first_ticks : UINT64_MAX;
    if (active.empty() || next_start < active.begin()->first) {
      active.emplace(next_start, std::make_unique<StreamScan>(*this, store, **next++, writer));
      continue;
    }
    auto earliest = active.extract(active.begin());
    if (!earliest.mapped()->scan_until(
            std::min(next_start, active.empty() ? UINT64_MAX : active.begin()->first)))
      continue;
    earliest.key() = earliest.mapped()->ticks();
    active.insert(std::move(earliest));
  }
  std::ranges::sort(threads, {}, [](const ScannedThread& thread) { return thread.inside.id; });
  std::ranges::sort(fibers);
}

}  // namespace extrae::raw
