// One recording, from the opening of a process's raw files to their sealing, and the streams that feed it.
//
// Its lock guards the slots, the list of streams, the definition stream and the status; a stream's lock
// keeps that stream's flush and the sealing apart. Recording an event takes neither. The object outlives
// its sealing until the last thread has let go, so a thread that races with the end touches valid memory.
// Every method needs a HostGuard.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "host/runtime/bound.h"
#include "host/runtime/buffer_plan.h"
#include "host/runtime/data_file.h"
#include "host/runtime/lasting_shares.h"
#include "host/runtime/skipped_regions.h"
#include "host/runtime/slot_chain.h"
#include "host/runtime/slot_pool.h"
#include "host/runtime/tick_clock.h"
#include "shared/config/settings.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/file_header.h"
#include "shared/platform/futex_lock.h"

namespace extrae::runtime {

class Profiler;
class RunPlan;
class SavedTotals;
struct ThreadProfile;

// How long the end of a run waits for other threads' writes.
inline constexpr uint64_t kLockTimeoutNs = 10'000'000'000;

struct Stream {
  format::ChunkBuilder chunk;
  uint64_t next_span = 0;  // a number
  uint32_t os_thread = 0;
  SlotChain slots;
  uint32_t id = format::kDefinitionStream;
  platform::FutexLock lock;
  bool is_held_for_ending = false;
  bool has_private_slot = false;  // the live file had no room, so each call writes its records out
  uint32_t named_in_epoch = 0;
  ThreadProfile* profile = nullptr;  // in profile mode
  // The id of its thread, if nothing will detach it when that ends. The process lock guards it.
  uint32_t unwatched_thread = 0;
  Stream* previous = nullptr;
  Stream* next = nullptr;
  SkippedRegions skipped_regions;
  // In a bounded recording, the payload of its `thread_name`, and the newest block when that was last stated.
  uint64_t named_in_block = 0;
  platform::FixedText<1024> name;
};

class Recording {
 public:
  // Null, after saying why, if the files cannot be made. `identity` says who records, since when.
  static Recording* open(const config::Settings& settings, const RunPlan& plan, TickClock clock,
                         const format::FileHeader& identity);

  // Null if there is no memory. A thread that comes back after detaching goes on with its sequence.
  Stream* attach(uint32_t stream_id, uint32_t sequence, uint64_t ticks, const format::ThreadContext& context);
  // Writes out the stream and returns its next sequence number. May destroy this object.
  uint32_t detach(Stream* stream);
  // Of those that are unwatched. Hold the process lock.
  void release_streams_of_ended_threads();

  enum class Cause : uint8_t { kFull, kAsked };
  // Starts the stream's next chunk at `ticks`. True if that wrote out or folded its buffer, as it always does
  // when asked. Only its own thread may call this.
  bool rotate(Stream& stream, uint64_t ticks, const format::ThreadContext& context, Cause cause);
  bool is_at_size_limit() const;

  // In a bounded recording a definition lasts if its share has room, and otherwise expires with the records
  // of its time. The caller of one that is renewed gives it again in each epoch in which it is needed.
  enum class Renewal : uint8_t { kNone, kEachEpoch };
  void define(uint64_t ticks, format::Tag tag, uint32_t operand, std::span<const std::byte> payload = {},
              Renewal renewal = Renewal::kNone);
  bool would_keep(format::Tag tag, std::span<const std::byte> payload);
  bool has_room_for_handle(size_t payload_size);
  void name_thread(Stream& stream, std::span<const std::byte> payload);

  // After a block is begun, what still holds must be stated again, and a new epoch must begin. The second
  // method does the former, and is true if the latter is due.
  bool has_new_block() const {
    return data_.ring().newest() != restated_block_.load(std::memory_order_relaxed);
  }
  bool follow_blocks();

  bool has_stream(uint32_t id);
  // Hold the process lock.
  void define_node_properties(uint64_t ticks);

  bool anchor_is_due(uint64_t ticks) const { return ticks >= next_anchor_.load(std::memory_order_relaxed); }
  void add_anchor_unless_busy();
  // False if the latest step of the CPU counter has its anchor already.
  bool add_anchor_after_step();

  // As of the latest anchor.
  uint32_t ticks_per_ms() const { return ticks_per_ms_.load(std::memory_order_relaxed); }
  bool reads_cpu_time() const { return reads_cpu_time_; }
  bool reads_usage() const { return reads_usage_; }
  // True for one of the threads that find a reading of the process's usage due. None is due before the first.
  bool claim_usage(uint64_t ticks);
  void note_usage_reading(uint64_t began, uint64_t ended);

  void set_task(uint32_t task, uint32_t task_count);
  // Unless it has a run id.
  void join_run(uint64_t run_id);
  void count_lost(uint64_t records);
  void count_refused(uint64_t records);

  // Writes out every stream and closes the files. Streams whose flush is stuck for long are left in the live
  // file. May destroy this object.
  void seal();
  // For a merge that is about to read the files: if the program has removed them, they are written again.
  void restore_if_removed();

  // Makes the files those of a process that has ended in order, but leaves them open. `own`
  // is the calling thread's stream, or null.
  void save(const Stream* own);
  struct SinceSave {
    bool has_records = true;
    bool has_own_records = true;
    bool are_in_files = false;  // so that sealing can be left out
  };
  SinceSave since_save(const Stream* own);
  // For the very end of exit, instead of sealing. Threads may still store into their slots, to no effect.
  void remove_live_file() const { slots_.unlink_file(); }
  // In the child of a fork. It takes no lock, because a thread that no longer exists may hold it.
  void abandon();

  // For a moment in the past; one before the start counts as the start.
  uint64_t ticks_at(uint64_t monotonic_ns) const;
  const TickClock& clock() const { return clock_; }
  const platform::Path& data_path() const { return data_.path(); }
  uint64_t file_id() const { return header_.file_id; }
  const Bound& bound() const { return bound_; }

 private:
  int create_files(const config::Settings& settings, const RunPlan& plan);
  void add_to_list();
  int open_live_file(const config::Settings& settings, std::string_view working_directory,
                     std::string_view stem);
  static format::ChunkHeader first_header(const format::ChunkHeader* slot, uint32_t stream_id,
                                          uint64_t ticks);
  uint64_t capacity_of(const Stream& stream) const;
  format::ChunkHeader* take_extra_slot(Stream& stream);
  format::ChunkHeader move_to_next_slot(SlotChain& slots);
  format::ChunkHeader write_out(SlotChain& slots);
  void enlarge_only_slot(SlotChain& slots);
  format::ChunkHeader* take_private_slot() const;
  void leave_private_slot(Stream& stream);
  void note_slots_taken();
  void restate(uint64_t room_for_names);
  uint64_t restate_name(Stream& stream, uint64_t block);
  bool add_definition(uint64_t ticks, format::Tag tag, uint32_t operand, std::span<const std::byte> payload,
                      Renewal renewal = Renewal::kNone);
  bool rotate_definitions(format::ChunkBuilder& chunk);
  void write_new_definitions();
  void flush_definitions();
  void add_anchor();
  void publish_status();
  bool write_last_chunk(format::ChunkHeader& slot);
  bool write_trace();
  void fold(Stream& stream);
  bool write_totals(const SavedTotals& totals, bool are_current);
  uint32_t end_profile_of(Stream& stream);
  bool write_profile();
  template <typename Work>
  bool with_every_lock(Work work);
  void add_last_cpu_readings();
  void write_end();
  bool write_last_definitions();
  bool write_copy_of_buffers(bool includes_threads);
  uint64_t position_of_threads() const;
  uint64_t position_of_files() const;
  void release();

  TickClock clock_;
  BufferPlan plan_;
  Bound bound_;
  Profiler* profiler_ = nullptr;  // null when it is a trace
  uint64_t size_limit_ = 0;       // 0 if there is none
  uint64_t minimum_time_ns_ = 0;
  bool reads_cpu_time_ = false;
  bool reads_usage_ = false;
  std::atomic<uint32_t> ticks_per_ms_{1'000'000};  // a hint
  std::atomic<uint64_t> next_usage_{UINT64_MAX};   // a hint
  std::atomic<uint64_t> unwritten_bytes_{0};       // in full slots that are sure to reach the file; a hint
  std::atomic<bool> has_other_threads_{false};     // a hint
  std::atomic<bool> has_new_definitions_{false};   // a hint; set with the lock held
  std::atomic<uint64_t> next_anchor_{0};           // a hint: it orders nothing
  std::atomic<uint64_t> restated_block_{0};        // a hint; set with the lock held
  std::atomic<bool> is_over_{false};  // set with every lock held, or where no other thread exists
  std::atomic<uint64_t> lost_{0};     // added to under any stream's lock
  std::atomic<uint32_t> holders_{1};  // attached streams and the process; see release()

  platform::FutexLock lock_;
  bool needs_live_file_ = false;  // for totals that could not be written
  uint64_t recorded_correction_ = 0;
  // As of save(). A position changes with every record, and means nothing else.
  bool is_saved_ = false;
  bool has_saved_buffers_ = false;
  uint64_t saved_position_ = 0;
  uint64_t saved_own_position_ = 0;
  format::ChunkBuilder definitions_;
  // For a bounded recording.
  format::ChunkBuilder expiring_definitions_;
  LastingShares shares_;
  uint32_t written_definitions_ = 0;  // how much of the slot of `definitions_` the data file has
  bool is_paused_ = false;
  Stream* streams_ = nullptr;
  format::FileHeader header_{};
  DataFile data_;
  platform::Path list_path_;
  platform::Path raw_directory_;
  platform::Path live_directory_;
  SlotPool slots_;
};

}  // namespace extrae::runtime
