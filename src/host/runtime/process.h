// The process's tracing state. It is constant-initialised and never destroyed, so it works from any
// constructor or destructor of the host, and is reached only through LockedProcess.
//
// Starting makes no files. They are opened by the first call that has something to store, so a shell that
// merely has the library preloaded leaves nothing behind.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

#include "host/runtime/definition_log.h"
#include "host/runtime/lineage.h"
#include "host/runtime/output_claim.h"
#include "host/runtime/recording.h"
#include "host/runtime/run_plan.h"
#include "shared/config/settings.h"
#include "shared/format/file_header.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {

struct MergeJob;

class Process {
 public:
  config::Settings& settings() { return settings_; }

  // Does nothing if already started.
  void start();
  // Starts, or takes back a start at load that has recorded nothing, as the settings now say.
  void follow_settings();
  bool is_started() const { return is_started_; }
  // Returns what is left to do outside the lock, if anything.
  MergeJob* stop();
  // The job for the outputs of the settings, if there is one, without stopping.
  MergeJob* prepare_run_outputs();
  // For a session's outputs. Null if nothing is being recorded.
  MergeJob* prepare_outputs(std::string_view outputs);
  // So that a failed run leaves no earlier trace under these names.
  void set_aside(std::string_view outputs);

  // False if it already was in that state, or is not started.
  bool set_paused(bool paused, uint64_t ticks);
  // Recording waits while the control file, if there is one, is absent.
  void poll_control_file();
  // Stops recording for the rest of this run if the raw file is large enough.
  void enforce_size_limit();
  // Does what a new block of a bounded recording calls for, if there is one.
  void follow_blocks();
  // Sends every thread through its slow path once.
  void start_epoch();

  // Opens the files if need be. Null when tracing is off.
  Recording* recording();
  Recording* recording_if_open() { return recording_; }
  // Has the open recording watched for slow calls, if the settings ask for that.
  void watch();
  // Counts recordings, so that a thread can tell a new one from an old one at the same address.
  uint32_t recording_number() const { return recording_number_; }
  // Counts forks: streams from before the last one are the parent's.
  uint32_t incarnation() const { return incarnation_; }

  const TickClock& clock() const { return clock_; }
  // Only while a recording is open.
  uint32_t new_stream_id();
  bool is_default_name(std::string_view thread_name) const { return thread_name == default_thread_name_; }

  // False if a bounded recording has no room left for a region, key or type with so many bytes.
  bool has_room_for_handle(size_t payload_size);
  // Goes into this recording and every later one. One that a bounded recording does not keep for good is not
  // remembered either.
  void define(format::Tag tag, uint32_t operand, std::span<const std::byte> payload);
  // The same for a `track` or a `row_name`, which replaces the name that was given before.
  void rename(format::Tag tag, std::span<const std::byte> payload);

  // Returns its number, or 0 if there is no room.
  uint32_t define_category(std::string_view name);
  void enable_category(std::string_view name, bool is_enabled);

  void claim_task(uint32_t task);
  void declare_task_count(uint32_t count);
  uint32_t task() const { return task_; }
  uint32_t task_count() const { return task_count_; }

 private:
  friend class LockedProcess;
  void load();
  void adopt_after_fork();
  void begin_run();
  void note_start(const TickClock& clock);
  void plan_run();
  void set_aside_earlier_run();
  uint64_t birth_wall_ns() const;
  void publish_gate() const;
  void record_pause_so_far();
  void write_definitions_so_far();
  void follow_categories() const;
  bool is_to_be_remembered(format::Tag tag, std::span<const std::byte> payload);
  void write_definition(DefinitionLog::Outcome outcome, format::Tag tag, uint32_t operand,
                        std::span<const std::byte> payload);
  uint32_t claimed_task() const;

  pid_t pid_ = 0;
  bool is_started_ = false;
  bool was_stopped_ = false;
  bool is_planned_ = false;  // false in a forked child until it needs a plan of its own
  bool is_paused_ = false;
  bool is_waiting_ = false;
  bool is_full_ = false;
  uint64_t waited_until_ = 0;  // in ticks, if the wait ended before the files were opened
  uint32_t epochs_ = 0;
  uint32_t incarnation_ = 0;
  uint32_t recording_number_ = 0;
  Recording* recording_ = nullptr;
  uint32_t first_thread_ = 0;  // its kernel id
  bool is_first_stream_taken_ = false;
  bool reuses_stream_ids_ = false;
  uint32_t later_threads_ = 0;
  bool has_task_ = false;
  bool has_parent_task_ = false;
  uint32_t task_ = 0;
  uint32_t parent_task_ = 0;
  uint32_t task_count_ = 0;
  TickClock clock_;
  format::ClockAnchor start_{};
  uint64_t cpu_ns_at_start_ = 0;  // of the first thread; 0 if it was not read
  platform::ThreadName default_thread_name_;
  Lineage lineage_;
  DefinitionLog definitions_;
  RunPlan plan_;
  OutputClaim claim_;
  platform::Path control_path_;
  config::Settings settings_;
};

class LockedProcess {
 public:
  LockedProcess();
  ~LockedProcess();
  LockedProcess(const LockedProcess&) = delete;
  LockedProcess& operator=(const LockedProcess&) = delete;

  Process* operator->() const;

  // For the exit hook: false in a child that only borrows or copied the state, and when the lock is stuck.
  static bool is_available_at_exit();

 private:
  platform::HostGuard guard_;
};

// Costs one load when there is no control file. Hold no lock.
void poll_control_file_if_due();

}  // namespace extrae::runtime
