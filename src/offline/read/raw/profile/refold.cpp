#include "offline/read/raw/profile/refold.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>

#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/rows/timelines.h"
#include "shared/fold/folder.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

using format::Folded;
using format::Tag;

constexpr uint32_t kCapacityForTraces = uint32_t{1} << 18;

// Sequence numbers wrap round in a long run.
int32_t distance(uint32_t sequence, const Folded& folded) {
  return static_cast<int32_t>(sequence - folded.sequence);
}

// A stream's records after those that were folded into a table.
class Remainder {
 public:
  Remainder(ChunkStore& store, const StreamIndex& stream, std::optional<Folded> folded)
      : cursor_(store, stream, format::kSmallSlotSize), folded_(folded) {}

  bool next() {
    while (cursor_.next()) {
      context_ = context_after(context_, cursor_);
      record_ = cursor_.record();
      record_.ticks = latest_ = std::max(latest_, record_.ticks);
      if (record_.tag == Tag::kSelectTrack) selected_track_ = record_.value;
      if (record_.tag == kChunkStart) to_skip_ = covered_in_chunk();
      if (to_skip_ == 0) return true;
      --to_skip_;
    }
    return false;
  }
  bool next_shared() {
    while (next()) {
      if (fold::is_shared(context_, record_.tag)) return true;
    }
    return false;
  }

  const Record& record() const { return record_; }
  const format::ChunkHeader& chunk() const { return cursor_.chunk(); }
  const format::ThreadContext& context() const { return context_; }
  uint64_t selected_track() const { return selected_track_; }

 private:
  // The start of a chunk counts as a record.
  uint64_t covered_in_chunk() const {
    if (!folded_) return 0;
    const int32_t ahead = distance(chunk().sequence, *folded_);
    if (ahead == 0) return uint64_t{folded_->records} + 1;
    return ahead < 0 ? UINT64_MAX : 0;
  }

  Cursor cursor_;
  std::optional<Folded> folded_;
  uint64_t to_skip_ = 0;
  uint64_t latest_ = 0;
  uint64_t selected_track_ = 0;
  Record record_;
  format::ThreadContext context_;
};

std::vector<FoldedTable::Open> open_calls_in(const fold::Folder& folder) {
  std::vector<FoldedTable::Open> open;
  for (const fold::Timeline& timeline : folder.timelines()) {
    if (timeline.open.kind == format::TimelineKind::kPlacedTrack) continue;
    for (const fold::Frame* frame = timeline.tops[0]; frame != nullptr; frame = frame->below)
      open.push_back({frame->placement.value, frame->open.begin});
  }
  return open;
}

class Refolder {
 public:
  Refolder(ChunkStore& store, const Source& source, uint64_t end_ticks, uint64_t run_end_ticks,
           const std::function<void(const FoldedTable&)>& visit)
      : store_(store), source_(source), end_ticks_(end_ticks), run_end_ticks_(run_end_ticks), visit_(visit) {}

  void run(io::Findings& findings) {
    const FileIndex& index = source_.index;
    learn_definitions();
    const auto own = std::ranges::find(index.totals, format::kDefinitionStream,
                                       [](const TotalsIndex& table) { return table.parts.id; });
    // A thread that is a task of its own leaves the process's table to the process.
    const bool needs_none = !index.file.is_profile || source_.first_stream != format::kFirstThreadStream;
    const Loaded shared = own != index.totals.end() ? load(*own) : Loaded{new_folder(), {}, needs_none};
    is_damaged_ = !shared.is_whole;
    for (const auto& [stream, folded] : shared.folded) {
      if (folded.records == format::kAbsorbed) absorbed_ = folded;
    }
    for (const TotalsIndex& table : index.totals) {
      if (table.parts.id != format::kDefinitionStream) continue_thread(table);
    }
    for (const StreamIndex& stream : index.threads) {
      if (!continued_.contains(stream.id)) begin_thread(stream);
    }
    // As in a trace, the first thread is there whether or not it recorded.
    if (!has_first_thread_)
      begin_thread({.id = source_.first_stream, .os_thread = index.file.pid, .chunks = {}});
    if (shared.is_whole) fold_shared(shared);
    finish(*shared.folder, index.definitions);
    if (is_damaged_ && !index.was_running)
      findings.damage("some totals of " + describe_process(index.file) +
                      " are missing or damaged; the rest is used");
  }

 private:
  struct Loaded {
    std::unique_ptr<fold::Folder> folder;
    std::map<uint32_t, Folded> folded;  // by stream
    bool is_whole;
  };
  using Switch = std::pair<uint64_t, format::PauseClock>;

  void learn_definitions() {
    if (!meanings_.has_memory()) throw io::Error("there is not enough memory to read a profile");
    for (Cursor cursor(store_, source_.index.definitions); cursor.next();) {
      const Record& record = cursor.record();
      meanings_.learn(record);
      if (record.tag == Tag::kRegion)
        regions_.try_emplace(fold::meaning_in(record).value, fields_of<format::Region>(record).region);
    }
    for (const auto& [ticks, is_paused] : source_.pauses) {
      const auto [latest, clock] = pauses_.back();
      pauses_.emplace_back(std::max(latest, ticks), format::after_switch(clock, ticks, is_paused));
    }
  }

  const format::PauseClock& pauses_at(uint64_t ticks) const {
    return (std::ranges::upper_bound(pauses_, ticks, {}, &Switch::first) - 1)->second;
  }

  std::unique_ptr<fold::Folder> new_folder() const {
    auto folder = std::make_unique<fold::Folder>(capacity_, meanings_);
    if (!folder->has_memory()) throw io::Error("there is not enough memory to read a profile");
    return folder;
  }

  // With the process's own capacity, so that the rest is folded as it would have been there.
  Loaded load(const TotalsIndex& table) {
    Loaded loaded{nullptr, {}, table.is_whole};
    for (Cursor cursor(store_, table.parts); cursor.next();) {
      const Record& record = cursor.record();
      if (record.tag == kChunkStart) continue;
      const auto part = fields_of<format::TotalsPart>(record);
      if (loaded.folder == nullptr) {
        capacity_ = std::clamp(part.capacity, format::kFewestTotals, format::kMostTotals);
        loaded.folder = new_folder();
      }
      bool is_usable = true;
      if (record.tag == Tag::kTotals) {
        is_usable =
            part.first_total + 1 == loaded.folder->table().end() || (loaded.is_whole && part.part > 0);
      } else if (record.tag == Tag::kFolded) {
        loaded.folded[fields_of<Folded>(record).stream] = fields_of<Folded>(record);
      } else if (record.tag == Tag::kPauseClock) {
        pauses_ = {{0, fields_of<format::PauseClock>(record)}};
      } else if (loaded.is_whole || record.tag == Tag::kTotal || record.tag == Tag::kMarkText) {
        is_usable = loaded.folder->load(record);
      }
      if (!is_usable) {
        loaded.is_whole = false;
        break;
      }
    }
    if (loaded.folder == nullptr) loaded = {new_folder(), {}, false};
    return loaded;
  }

  // A thread that records after its end has a further table, or none yet.
  void continue_thread(const TotalsIndex& table) {
    const uint32_t id = table.parts.id;
    const Loaded loaded = load(table);
    const auto folded = loaded.folded.find(id);
    const bool has_folded = loaded.is_whole && folded != loaded.folded.end();
    if (absorbed_ && absorbed_->stream == id &&
        (!has_folded || distance(folded->second.sequence, *absorbed_) <= 0))
      return;
    is_damaged_ = is_damaged_ || !has_folded;
    const auto& streams = source_.index.threads;
    const auto stream = std::ranges::lower_bound(streams, id, {}, &StreamIndex::id);
    if (stream != streams.end() && stream->id == id) {
      Cursor first(store_, *stream, sizeof(format::ChunkHeader));
      first.next();
      const int32_t ahead = has_folded ? distance(first.chunk().sequence, folded->second) : 0;
      if (ahead <= 0 || loaded.folder->is_present()) continued_.insert(id);
      if (has_folded && (ahead == 0 || (ahead == 1 && loaded.folder->is_present()))) {
        fold_own(*loaded.folder, *stream, folded->second);
      } else if (ahead > 1 && loaded.folder->is_present()) {
        is_damaged_ = true;
      }
    }
    finish(*loaded.folder, table.parts);
  }

  void begin_thread(const StreamIndex& stream) {
    const std::unique_ptr<fold::Folder> folder = new_folder();
    if (stream.chunks.empty()) {
      format::ChunkHeader chunk{};
      chunk.stream = stream.id;
      folder->enter_chunk(chunk, source_.index.file.start.ticks, {});
    }
    fold_own(*folder, stream, absorbed_ && absorbed_->stream == stream.id ? absorbed_ : std::nullopt);
    finish(*folder, stream);
  }

  void fold_own(fold::Folder& folder, const StreamIndex& stream, std::optional<Folded> folded) {
    for (Remainder rest(store_, stream, folded); rest.next();) {
      const format::PauseClock& pauses = pauses_at(rest.record().ticks);
      if (rest.record().tag == kChunkStart) {
        folder.enter_chunk(rest.chunk(), source_.index.file.start.ticks, pauses);
      } else {
        folder.fold(rest.record(), pauses);
      }
    }
  }

  void fold_shared(const Loaded& shared) {
    const auto is_later = [](const Remainder* left, const Remainder* right) {
      return left->record().ticks > right->record().ticks;
    };
    std::deque<Remainder> streams;
    std::priority_queue<Remainder*, std::vector<Remainder*>, decltype(is_later)> queue;
    for (const StreamIndex& stream : source_.index.threads) {
      const auto folded = shared.folded.find(stream.id);
      streams.emplace_back(store_, stream,
                           folded != shared.folded.end() ? std::optional(folded->second) : std::nullopt);
      if (streams.back().next_shared()) {
        queue.push(&streams.back());
      } else {
        streams.pop_back();
      }
    }
    while (!queue.empty()) {
      Remainder* earliest = queue.top();
      queue.pop();
      shared.folder->fold_shared(earliest->context(), earliest->record(), earliest->selected_track());
      if (earliest->next_shared()) queue.push(earliest);
    }
  }

  void finish(fold::Folder& folder, const StreamIndex& owner) {
    has_first_thread_ = has_first_thread_ || owner.id == source_.first_stream;
    std::vector<FoldedTable::Open> open = open_calls_in(folder);
    folder.finish(end_ticks_, run_end_ticks_, pauses_at(end_ticks_));
    visit_({folder.table(), owner, regions_, std::move(open)});
  }

  ChunkStore& store_;
  const Source& source_;
  uint64_t end_ticks_;
  uint64_t run_end_ticks_;
  const std::function<void(const FoldedTable&)>& visit_;
  fold::Meanings meanings_;
  std::unordered_map<uint64_t, uint32_t> regions_;
  std::vector<Switch> pauses_ = std::vector<Switch>(1);  // the clock from each tick on
  uint32_t capacity_ = kCapacityForTraces;
  std::optional<Folded> absorbed_;
  std::set<uint32_t> continued_;  // the streams whose slots belong to a table
  bool has_first_thread_ = false;
  bool is_damaged_ = false;
};

}  // namespace

uint64_t last_ticks_of(ChunkStore& store, const Source& source) {
  const FileIndex& index = source.index;
  uint64_t last =
      std::max({index.file.start.ticks, index.file.status.end_ticks, source.last_definition_ticks});
  for (const TotalsIndex& table : index.totals) last = std::max(last, table.parts.first_ticks);
  for (const StreamIndex& stream : index.threads) {
    for (Cursor cursor(store, stream); cursor.next();) last = std::max(last, cursor.record().ticks);
  }
  return last;
}

void refold(ChunkStore& store, const Source& source, uint64_t end_ticks, uint64_t run_end_ticks,
            const std::function<void(const FoldedTable&)>& visit, io::Findings& findings) {
  Refolder(store, source, end_ticks, run_end_ticks, visit).run(findings);
}

}  // namespace extrae::raw
