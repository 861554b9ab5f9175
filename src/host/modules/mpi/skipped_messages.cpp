#include "host/modules/mpi/skipped_messages.h"

#include "host/modules/mpi/handle_map.h"

namespace extrae::mpi {

constinit std::atomic<uint64_t> gap_id{0};

namespace {

// A program may give each message a tag of its own.
constexpr size_t kMostCounts = 4096;

constinit HandleMap<format::SkippedEnds> counts;

void write_count(const format::SkippedEnds& ends) {
  if (ends.count != 0)
    Batch().add(format::Tag::kSkippedEnds, 0, format::bytes_of(ends)).write(EXTRAE_CLOSING);
}

}  // namespace

uint64_t enter_gap() {
  uint64_t id = gap_id.load(std::memory_order_relaxed);
  if (id != 0 || !settings.is_enabled) return id;
  // Writing nothing gives the time in ticks.
  const uint64_t now = modules::runtime().write_records(nullptr, 0, EXTRAE_CLOSING);
  if (now == 0) return 0;
  return gap_id.compare_exchange_strong(id, now | kSkippedBit, std::memory_order_relaxed) ? now | kSkippedBit
                                                                                          : id;
}

void end_gap() {
  gap_id.store(0, std::memory_order_relaxed);
  counts.drain(1, write_count);
}

void skip_end(format::Tag tag, const format::MessageEnd& end, int64_t count) {
  if (end.communicator == 0 || end.id == 0) return;
  const uint32_t is_send = tag == format::Tag::kSend ? 1 : 0;
  format::SkippedEnds ends{end.partner,      end.tag,     count,  end.id & ~kSkippedBit,
                           end.communicator, end.channel, is_send};
  if (end.id != gap_id.load(std::memory_order_relaxed)) {
    write_count(ends);
    return;
  }
  const uint64_t key =
      mix(mix(mix(end.id, is_send), format::route_of(end)), end.communicator | uint64_t{end.channel} << 32);
  counts.update(key, [&](format::SkippedEnds& stored) {
    ends.count += stored.count;
    stored = ends;
  });
  counts.drain(kMostCounts, write_count);
}

}  // namespace extrae::mpi
