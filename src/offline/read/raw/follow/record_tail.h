// Gives the records that are new in a process's two files, once and in order for each stream. A chunk is seen
// growing in its slot and then whole in the data file, so each stream remembers how much of it was given.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "offline/read/raw/files/raw_file.h"
#include "offline/read/raw/follow/data_tail.h"
#include "offline/read/raw/follow/listener.h"

namespace extrae::raw {

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  // They go on where the stream's last ended, unless they begin a chunk. Definitions may come twice.
  virtual void take(const format::ChunkHeader& header, std::span<const std::byte> records,
                    bool begins_chunk) = 0;
  // Records that are older than `until_ticks` are missing.
  virtual void lose(Loss loss, uint64_t until_ticks) = 0;
  // What comes later under this number does not go on from what came so far.
  virtual void forget(uint32_t stream) = 0;
  virtual bool has_open_calls(uint32_t stream) const = 0;
};

class RecordTail final : private DataTail::Sink {
 public:
  RecordTail(const RawFile& file, ReadLimits limits, std::vector<std::byte>& buffer, RecordSink& sink);

  // True if it has now given all that was recorded before the call. `is_last` says that no more will come.
  bool read(bool is_last);

  // Its process still has the files open.
  bool is_in_use() const {
    return data_.file().is_locked_by_another() || (live_ && live_->file.is_locked_by_another());
  }
  const DataTail& data() const { return data_; }

 private:
  struct Stream {
    uint32_t sequence = 0;
    uint32_t taken = 0;  // bytes of that chunk
    uint64_t base_ticks = 0;
    uint64_t slot_pass = 0;    // the last in which it had a slot
    uint64_t record_pass = 0;  // the last in which records came
    bool is_whole = false;     // the chunk was in the data file
    Patience patience{};
  };
  struct Slot {
    uint64_t offset;
    format::ChunkHeader header;
  };

  void take_chunk(const format::ChunkHeader& header, std::span<const std::byte> records) override;
  void skip(uint64_t until_ticks) override;

  void find_slots();
  bool may_begin_with(const format::ChunkHeader& header, bool is_data_behind) const;
  bool read_slots_of_stream(std::span<const Slot> slots, bool is_data_behind, bool is_last);
  bool read_slot(const Slot& slot, bool follows_whole, bool reads_to_end);
  uint32_t taken_of(const format::ChunkHeader& header) const;
  void give(const format::ChunkHeader& header, std::span<const std::byte> new_records, bool follows_whole);
  bool drop_ended_streams(bool is_last);

  std::vector<std::byte>& buffer_;
  RecordSink& sink_;
  std::optional<LiveFile> live_;
  DataTail data_;
  std::vector<Slot> slots_;
  std::unordered_map<uint32_t, Stream> streams_;
  // Streams whose first known slot is not their first, and that wait for that reason, in this pass and the
  // last.
  std::vector<uint32_t> unknown_;
  std::vector<uint32_t> unknown_before_;
  uint64_t pass_ = 0;
  uint64_t last_skip_ = 0;  // the pass
  bool has_changed_slot_ = false;
};

}  // namespace extrae::raw
