// A table of totals as chunks in the live file. There are two copies and the older is overwritten, so a kill
// at any moment leaves a whole one. The caller serialises all calls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "host/runtime/slot_pool.h"
#include "shared/fold/record_sink.h"
#include "shared/format/totals.h"

namespace extrae::runtime {

class SavedTotals final : public fold::RecordSink {
 public:
  // `stream` is the thread's, or the definition stream for the process's table.
  SavedTotals(SlotPool& pool, uint32_t table, uint32_t capacity, uint32_t stream, uint32_t os_thread);

  // The records between these two become the latest copy. False if there was no room, and the one before
  // stands.
  void begin(uint64_t ticks);
  void add(format::Tag tag, std::span<const std::byte> payload) override;
  bool commit();

  std::span<format::ChunkHeader* const> latest() const { return {slots_[generation_ % 2].data(), parts_}; }
  void give_back();

 private:
  // Enough for the largest table, with all its buckets and as many calls open.
  static constexpr size_t kMostParts = 16384;

  void start_part();
  void publish_part();

  SlotPool& pool_;
  format::ChunkHeader header_{};  // of the part being written
  format::TotalsPart part_{};
  format::ChunkHeader* slot_ = nullptr;  // null once there was no room
  size_t length_ = 0;
  uint32_t totals_ = 0;
  uint64_t generation_ = 0;  // of the latest copy
  size_t parts_ = 0;
  std::array<size_t, 2> taken_{};
  std::array<std::array<format::ChunkHeader*, kMostParts>, 2> slots_;  // not initialised, to cost no memory
};

}  // namespace extrae::runtime
