// Counts the ends of messages that are not recorded, as in a pause. The merge pairs sends and receives by
// their order, so it must know of every end that came before a recorded one.
//
// A gap is a stretch in which no call is recorded. All its ends take the tick at which it began.
#pragma once

#include <atomic>

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// Set in the id of an end that is only counted.
inline constexpr uint64_t kSkippedBit = uint64_t{1} << 63;

// It is 0 outside a gap. Accesses are relaxed, since the program itself orders the calls whose order matters.
[[gnu::visibility("hidden")]] extern constinit std::atomic<uint64_t> gap_id;

inline bool is_in_gap() { return gap_id.load(std::memory_order_relaxed) != 0; }
// Returns the id for the ends of the gap, which begins if it has not. It is 0 if there is no recording.
uint64_t enter_gap();
// Writes the counts.
void end_gap();

inline bool is_recorded(const format::MessageEnd& end) { return end.id != 0 && (end.id & kSkippedBit) == 0; }
// The id for an end that this call posts.
inline uint64_t posting_of(const Call& call) { return call.entered() != 0 ? call.entered() : enter_gap(); }

// A count of -1 takes back a send that did not happen.
void skip_end(format::Tag tag, const format::MessageEnd& end, int64_t count = 1);

}  // namespace extrae::mpi
