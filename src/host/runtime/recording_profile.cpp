// The recording's part in profile mode: the locks around folding, and the way of totals to the data file.
#include "host/runtime/profiler.h"
#include "host/runtime/recording.h"

namespace extrae::runtime {

using platform::Holding;

// Afterwards the slot may be emptied.
void Recording::fold(Stream& stream) {
  {
    const Holding holding(stream.lock);
    if (is_over_) return;
    profiler_->fold(stream);
    if (!stream.profile->has_shared_records) return;
  }
  const Holding holding(lock_);
  if (!is_over_) profiler_->fold_shared(streams_, stream);
}

// False if they could not be written but are safe in the live file.
bool Recording::write_totals(const SavedTotals& totals, bool are_current) {
  if (!are_current) ++lost_;
  bool all_are_written = true;
  for (format::ChunkHeader* part : totals.latest())
    all_are_written = write_last_chunk(*part) && all_are_written;
  return all_are_written;
}

// The slot is emptied first: without the totals, its records would seem not to have been folded.
uint32_t Recording::end_profile_of(Stream& stream) {
  ThreadProfile& thread = *stream.profile;
  const bool is_stored =
      !profiler_->end_thread(streams_, stream) || write_totals(thread.saved, thread.is_saved);
  const uint32_t next_sequence = stream.slots.current()->sequence + 1;
  slots_.give_back(stream.slots.current());
  if (is_stored) thread.saved.give_back();
  needs_live_file_ = needs_live_file_ || !is_stored;
  return next_sequence;
}

bool Recording::write_profile() {
  profiler_->fold_everything(streams_);
  bool all_are_written = !needs_live_file_;
  for (const Stream* stream = streams_; stream != nullptr; stream = stream->next)
    all_are_written = write_totals(stream->profile->saved, stream->profile->is_saved) && all_are_written;
  return write_totals(profiler_->saved(), profiler_->is_saved()) && all_are_written;
}

}  // namespace extrae::runtime
