#include "offline/read/raw/follow/record_tail.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "offline/read/raw/files/chunk_scan.h"

namespace extrae::raw {

using format::ChunkHeader;

namespace {

ChunkHeader slot_header(const io::File& file, uint64_t offset) {
  ChunkHeader header{};
  file.read_some(offset, io::writable_bytes_of(header));
  return header;
}

// Sequence numbers wrap around.
int32_t chunks_between(uint32_t from, uint32_t to) { return static_cast<int32_t>(to - from); }

bool has_only_grown(const ChunkHeader& earlier, const ChunkHeader& later) {
  return is_plausible(later) && earlier.stream == later.stream && earlier.sequence == later.sequence &&
         earlier.base_ticks == later.base_ticks && earlier.lost == later.lost &&
         earlier.length <= later.length;
}

}  // namespace

RecordTail::RecordTail(const RawFile& file, ReadLimits limits, std::vector<std::byte>& buffer,
                       RecordSink& sink)
    : buffer_(buffer), sink_(sink), live_(open_live_file(file)), data_(file, limits, buffer, *this) {}

// The slots are listed first: the chunks before theirs are then in the data file when that is read. Threads
// are read only as far as they were listed, and definitions to their end, so that names come before their
// use.
bool RecordTail::read(bool is_last) {
  ++pass_;
  has_changed_slot_ = false;
  unknown_before_ = std::exchange(unknown_, {});
  std::ranges::sort(unknown_before_);
  find_slots();
  const bool is_data_behind = !data_.read(is_last);
  bool is_complete = !is_data_behind;
  for (std::span<const Slot> rest = slots_; !rest.empty();) {
    const uint32_t stream = rest.front().header.stream;
    const auto end =
        std::ranges::find_if(rest, [&](const Slot& slot) { return slot.header.stream != stream; });
    is_complete = read_slots_of_stream({rest.begin(), end}, is_data_behind, is_last) && is_complete;
    if (holds_definitions(stream) && std::exchange(has_changed_slot_, false))
      is_complete = data_.read(is_last) && is_complete;
    rest = {end, rest.end()};
  }
  if (has_changed_slot_) is_complete = data_.read(is_last) && is_complete;
  return drop_ended_streams(is_last) && is_complete;
}

void RecordTail::find_slots() {
  slots_.clear();
  const uint64_t size = live_ ? live_->file.size() : 0;
  for (uint64_t offset = format::kSmallSlotSize; offset < size;) {
    const ChunkHeader header =
        slot_header(live_->file, offset);  // NOLINT(bugprone-unchecked-optional-access)
    const bool is_slot = is_plausible(header);
    if (is_slot && (header.length > 0 || holds_definitions(header.stream))) {
      slots_.push_back({offset, header});
      if (const auto known = streams_.find(header.stream); known != streams_.end())
        known->second.slot_pass = pass_;
    }
    offset += is_slot ? size_t{header.slot_kib} * 1024 : format::kSmallSlotSize;
  }
  std::ranges::sort(slots_, {}, [](const Slot& slot) {
    return std::tuple(!holds_definitions(slot.header.stream), slot.header.stream, slot.header.sequence);
  });
}

// The chunk before it may have been begun in a slot that had already been looked at.
bool RecordTail::may_begin_with(const ChunkHeader& header, bool is_data_behind) const {
  return header.sequence == 0 || holds_definitions(header.stream) ||
         (!is_data_behind && std::ranges::binary_search(unknown_before_, header.stream));
}

// False if a chunk before them has yet to come. A buffer whose size was chosen has several.
bool RecordTail::read_slots_of_stream(std::span<const Slot> slots, bool is_data_behind, bool is_last) {
  bool has_read_previous = false;
  for (const Slot& slot : slots) {
    const bool reads_to_end = &slot != &slots.back() || holds_definitions(slot.header.stream);
    const auto known = streams_.find(slot.header.stream);
    bool follows_whole = has_read_previous;
    if (known != streams_.end()) {
      Stream& stream = known->second;
      follows_whole = follows_whole || stream.is_whole;
      const int32_t ahead = chunks_between(stream.sequence, slot.header.sequence);
      const bool is_next = ahead <= 0 || (ahead == 1 && follows_whole);
      const bool may_wait = !is_last && last_skip_ != pass_ && !holds_definitions(slot.header.stream);
      if (!is_next && may_wait && !stream.patience.is_over()) return false;
      if (ahead < 0 && slot.header.base_ticks <= stream.base_ticks) continue;
      const bool is_unchanged = !reads_to_end && taken_of(slot.header) >= slot.header.length;
      if (is_unchanged) continue;
    } else if (!is_last && !may_begin_with(slot.header, is_data_behind)) {
      unknown_.push_back(slot.header.stream);
      return false;
    }
    has_read_previous = read_slot(slot, follows_whole, reads_to_end);
    has_changed_slot_ = has_changed_slot_ || !has_read_previous;
    if (!has_read_previous) break;
  }
  return true;
}

// A read is not atomic. Only between two others that agree with it is a header known not to be torn, and the
// records known to be that chunk's.
bool RecordTail::read_slot(const Slot& slot, bool follows_whole, bool reads_to_end) {
  const io::File& file = live_->file;  // NOLINT(bugprone-unchecked-optional-access)
  ChunkHeader header = slot_header(file, slot.offset);
  if (!has_only_grown(slot.header, header)) return false;
  if (!reads_to_end) header.length = slot.header.length;
  if (header.length == 0) return true;
  const uint32_t taken = std::min(taken_of(header), header.length);
  if (buffer_.size() < header.length) buffer_.resize(header.length);
  const std::span<std::byte> records = std::span(buffer_).first(header.length - taken);
  if (file.read_some(slot.offset + sizeof header + taken, records) < records.size() ||
      !has_only_grown(header, slot_header(file, slot.offset))) {
    return false;
  }
  give(header, records, follows_whole);
  return true;
}

// A chunk that could not be written gives its number to the next, which has a later time base.
uint32_t RecordTail::taken_of(const ChunkHeader& header) const {
  const auto known = streams_.find(header.stream);
  const bool is_current = known != streams_.end() && known->second.sequence == header.sequence &&
                          known->second.base_ticks == header.base_ticks;
  return is_current ? known->second.taken : 0;
}

void RecordTail::give(const ChunkHeader& header, std::span<const std::byte> new_records, bool follows_whole) {
  const auto [entry, is_new] = streams_.try_emplace(header.stream);
  Stream& stream = entry->second;
  const bool begins_chunk =
      is_new || header.sequence != stream.sequence || header.base_ticks != stream.base_ticks;
  if (begins_chunk) {
    const bool has_gap = !is_new && (header.sequence != stream.sequence + 1 || !follows_whole);
    if ((has_gap || header.lost != 0) && !holds_definitions(header.stream)) {
      sink_.lose(header.lost == 0 && last_skip_ != 0 ? Loss::kOvertaken : Loss::kMissing, header.base_ticks);
      sink_.forget(header.stream);
    }
    stream = {.sequence = header.sequence, .base_ticks = header.base_ticks, .slot_pass = stream.slot_pass};
  }
  stream.record_pass = pass_;
  stream.taken += static_cast<uint32_t>(new_records.size());
  if (begins_chunk || !new_records.empty()) sink_.take(header, new_records, begins_chunk);
}

void RecordTail::take_chunk(const ChunkHeader& header, std::span<const std::byte> records) {
  const auto known = streams_.find(header.stream);
  if (known != streams_.end() && header.base_ticks <= known->second.base_ticks &&
      chunks_between(known->second.sequence, header.sequence) < 0) {
    // Its slot was read before. Only definitions do not wait for the chunks before them.
    if (holds_definitions(header.stream)) sink_.take(header, records, true);
    return;
  }
  const bool follows_whole = known != streams_.end() && known->second.is_whole;
  give(header, records.subspan(std::min<size_t>(taken_of(header), records.size())), follows_whole);
  streams_[header.stream].is_whole = true;
}

// Those that have slots will show by their sequence numbers whether they have lost anything.
void RecordTail::skip(uint64_t until_ticks) {
  last_skip_ = pass_;
  sink_.lose(Loss::kOvertaken, until_ticks);
  std::erase_if(streams_, [&](const auto& entry) {
    const bool has_slot = entry.second.slot_pass == pass_;
    if (!has_slot) sink_.forget(entry.first);
    return !has_slot;
  });
}

// False if the rest of a chunk that has left its slot has yet to come.
bool RecordTail::drop_ended_streams(bool is_last) {
  bool is_complete = true;
  for (auto entry = streams_.begin(); entry != streams_.end();) {
    auto& [id, stream] = *entry;
    const bool is_absent = std::max(stream.slot_pass, stream.record_pass) != pass_ && !holds_definitions(id);
    // A thread that found no room in the live file has no slot, and lives on.
    const bool has_ended =
        is_absent && (stream.is_whole ? !sink_.has_open_calls(id) : is_last || stream.patience.is_over());
    if (is_absent && !stream.is_whole) {
      is_complete = is_complete && has_ended;
      if (has_ended) sink_.lose(Loss::kMissing, kUntilNow);
    }
    if (has_ended) sink_.forget(id);
    entry = has_ended ? streams_.erase(entry) : std::next(entry);
  }
  return is_complete;
}

}  // namespace extrae::raw
