// The ways in which a recording's files are made complete.
#include "host/runtime/cpu_clock.h"
#include "host/runtime/recording.h"
#include "shared/format/payloads.h"
#include "shared/platform/clock.h"

namespace extrae::runtime {

using format::ChunkHeader;

namespace {

uint64_t position_of(const Stream* stream) {
  if (stream == nullptr) return 0;
  ChunkHeader& slot = *stream->slots.current();
  return (uint64_t{slot.sequence} + 1) * format::kLargeSlotSize + format::published_records(slot).size();
}

}  // namespace

// False if a lock stayed with another thread. Giving up leaves the files as a kill would.
template <typename Work>
bool Recording::with_every_lock(Work work) {
  const uint64_t deadline = platform::monotonic_ns() + kLockTimeoutNs;
  if (!lock_.try_lock_until(deadline)) return false;
  bool all_are_held = true;
  for (Stream* stream = streams_; stream != nullptr; stream = stream->next) {
    stream->is_held_for_ending = stream->lock.try_lock_until(deadline);
    all_are_held = all_are_held && stream->is_held_for_ending;
  }
  if (all_are_held) work();
  for (Stream* stream = streams_; stream != nullptr; stream = stream->next) {
    if (stream->is_held_for_ending) stream->lock.unlock();
  }
  lock_.unlock();
  return all_are_held;
}

// False if the chunk could not be written but is safe in the live file.
bool Recording::write_last_chunk(ChunkHeader& slot) {
  if (data_.append(slot)) return true;
  if (slots_.survives_a_crash(&slot)) return false;
  lost_ += format::count_content(format::published_records(slot));
  return true;
}

bool Recording::write_trace() {
  bool all_are_written = true;
  for (const Stream* stream = streams_; stream != nullptr; stream = stream->next) {
    const SlotChain& slots = stream->slots;
    for (size_t index = 0; index < slots.used(); ++index)
      all_are_written = write_last_chunk(*slots.at(index)) && all_are_written;
  }
  return all_are_written;
}

bool Recording::write_last_definitions() {
  restate(kNoLimit);
  const bool has_lasting = write_last_chunk(*definitions_.slot());
  return (!bound_.exists() || write_last_chunk(*expiring_definitions_.slot())) && has_lasting;
}

// The buffers stay in use, so what cannot be written is not lost yet. Totals are left out: a copy of them
// would be counted again when they change.
bool Recording::write_copy_of_buffers(bool includes_threads) {
  const uint64_t lost = lost_;
  add_anchor();
  const bool has_threads = profiler_ == nullptr && includes_threads && write_trace();
  const bool has_definitions = write_last_definitions();
  return lost_.exchange(lost) == lost && has_threads && has_definitions;
}

// Only its own thread may write to a stream, so these go among the definitions.
void Recording::add_last_cpu_readings() {
  for (const Stream* stream = streams_; reads_cpu_time_ && stream != nullptr; stream = stream->next) {
    const uint64_t ticks = clock_.now();
    const format::ThreadCpuClock reading{thread_cpu_ns(stream->os_thread), stream->id};
    if (reading.cpu_ns != 0)
      add_definition(ticks, format::Tag::kThreadCpuClock, 0, format::bytes_of(reading));
  }
}

void Recording::write_end() {
  header_.status.chunks = bound_.exists() ? data_.ring().end_position() : data_.chunk_count();
  header_.status.end_ticks = clock_.now();
  header_.status.end_wall_ns = platform::wall_ns();
  publish_status();
}

void Recording::seal() {
  with_every_lock([this] {
    bool all_are_written = profiler_ != nullptr ? write_profile() : write_trace();
    add_last_cpu_readings();
    add_anchor();
    all_are_written = write_last_definitions() && all_are_written;
    write_end();
    data_.close();
    slots_.close(!all_are_written);
    is_over_ = true;
  });
  release();
}

void Recording::restore_if_removed() {
  if (!data_.was_removed()) return;
  with_every_lock([this] {
    if (!data_.restore(raw_directory_)) return;
    add_to_list();
    const uint64_t chunks = data_.chunk_count();
    write_copy_of_buffers(true);  // the live file has probably gone too
    data_.reset_chunk_count(chunks);
  });
}

uint64_t Recording::position_of_threads() const {
  uint64_t position = 0;
  for (const Stream* stream = streams_; stream != nullptr; stream = stream->next)
    position += position_of(stream);
  return position;
}

uint64_t Recording::position_of_files() const {
  return data_.bytes_written() + definitions_.slot()->length +
         (bound_.exists() ? expiring_definitions_.slot()->length : 0);
}

void Recording::save(const Stream* own) {
  is_saved_ = with_every_lock([&] {
    // First, so that a record that comes during the copy counts as new.
    saved_position_ = position_of_threads();
    saved_own_position_ = position_of(own);
    add_last_cpu_readings();
    const uint64_t chunks = data_.chunk_count();
    // A size has room for all the buffers once, and a second copy could drop everything else.
    has_saved_buffers_ = write_copy_of_buffers(!bound_.is_by_size());
    write_end();
    data_.reset_chunk_count(chunks);
    saved_position_ += position_of_files();
  });
}

Recording::SinceSave Recording::since_save(const Stream* own) {
  SinceSave since;
  if (!is_saved_) return since;
  with_every_lock([&] {
    since.has_records = position_of_threads() + position_of_files() != saved_position_;
    since.has_own_records = position_of(own) != saved_own_position_;
    if (!has_saved_buffers_) return;
    // A live file in another directory is not seen from other hosts, and may be wiped.
    since.are_in_files = !since.has_records || (header_.live_directory[0] == '\0' && slots_.has_file());
  });
  return since;
}

}  // namespace extrae::runtime
