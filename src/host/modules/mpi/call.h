// One call on its way through: its arguments, and the records at its two ends.
#pragma once

#include <mpi.h>

#include <type_traits>
#include <utility>

#include "host/modules/mpi/calls.h"
#include "host/modules/support/batch.h"
#include "host/modules/support/callers.h"
#include "host/modules/support/clocks.h"
#include "host/modules/support/labels.h"

namespace extrae::mpi {

using modules::name_type;
using modules::name_value;
using modules::named;
using Batch = modules::Batch<modules::Callers::kWords + 48>;

// Read at MPI_Init.
struct Settings {
  bool is_enabled = false;
  bool records_queries = false;
  bool reads_counters = false;
  bool logs = false;
  bool has_statistics = false;
  bool is_behind_tool = false;  // MPI_Init was called by its PMPI_ name
  bool is_threaded = false;     // MPI_THREAD_MULTIPLE
  uint64_t burst_threshold_ns = 0;
  // These two point into the runtime, which saves each call a look at its table.
  const int* options = nullptr;
  const uint64_t* chosen_threshold_ns = nullptr;
  modules::Callers callers;
};
[[gnu::visibility("hidden")]] extern constinit Settings settings;

struct FailedPolls {
  uint64_t count = 0;
  uint64_t time_ns = 0;
};

// What MPI did since the last burst that was recorded.
struct Totals {
  uint64_t messages = 0;
  uint64_t message_bytes_sent = 0;
  uint64_t message_bytes_received = 0;
  uint64_t collectives = 0;
  uint64_t collective_bytes_sent = 0;
  uint64_t collective_bytes_received = 0;
  uint64_t time_ns = 0;
};

struct ThreadState {
  const Invocation* outer_call = nullptr;  // on the stack, unless the thread jumped out of it
  CallId outer_id = CallId::kNone;
  CallId fortran_call = CallId::kNone;  // announced, and not yet seen in C
  const void* fortran_call_site = nullptr;
  bool has_failed_polls = false;
  FailedPolls probes;
  FailedPolls tests;
  uint64_t polled_ns = 0;   // the end of the latest
  uint64_t off_cpu_ns = 0;  // the system's clock less the thread's CPU clock, when last read
  bool is_in_burst_mode = false;
  uint64_t threshold_ns = 0;
  uint64_t entered_ns = 0;  // in burst mode, of the latest call
  uint64_t left_ns = 0;     // 0 if it was not observed
  uint64_t left_ticks = 0;
  Totals totals;
};

using modules::monotonic_ns;
uint64_t ask_bytes_in(int64_t count, MPI_Datatype type);

inline uint64_t bytes_in(int64_t count, MPI_Datatype type) {
  if (count <= 0) return 0;
  if (type == MPI_DOUBLE) return count * sizeof(double);
  if (type == MPI_INT) return count * sizeof(int);
  return type == MPI_BYTE ? count : ask_bytes_in(count, type);
}

template <typename Handle>
Word word_of(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<Word>(handle);
  } else {
    return static_cast<Word>(handle);
  }
}

template <typename Value>
Value from_word(Word word) {
  if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<Value>(word);  // NOLINT(performance-no-int-to-ptr): it was one
  } else {
    return static_cast<Value>(word);
  }
}

enum class Detail : uint8_t { kNothing, kTotals, kEverything };

class Call {
 public:
  Call(Invocation& invocation, ThreadState& thread, Detail detail)
      : invocation_(invocation),
        info_(all_calls[static_cast<size_t>(invocation.form.id)]),
        thread_(thread),
        detail_(detail) {}

  const CallInfo& info() const { return info_; }
  ThreadState& thread() const { return thread_; }
  bool is_observed() const { return detail_ != Detail::kNothing; }
  bool is_recorded() const { return detail_ == Detail::kEverything; }

  bool has(Role role) const { return position(role) != kAbsent; }
  template <typename Value = int>
  Value get(Role role) const {
    return from_word<Value>(invocation_.arguments[position(role)]);
  }
  void replace(Role role, void* pointer) { invocation_.arguments[position(role)] = word_of(pointer); }
  bool has_large_counts() const { return invocation_.form.has_large_counts; }
  int64_t count(Role role) const { return has_large_counts() ? get<int64_t>(role) : get(role); }
  uint64_t bytes() const { return bytes_in(count(Role::kCount), get<MPI_Datatype>(Role::kType)); }

  // Starts the batch of the entry, to which the caller may add before `enter`.
  void begin(Batch& batch) {
    if (!is_recorded()) return;
    if (thread_.has_failed_polls) add_failed_polls(batch);
    batch.enter(region());
    if (settings.callers.is_wanted()) settings.callers.add_to(batch, invocation_.call_site);
  }
  void enter(const Batch& batch) {
    if (!is_recorded()) return;
    entered_ = batch.write(counter_flag());
    if (entered_ == 0) detail_ = Detail::kNothing;
  }
  void enter() {
    Batch batch;
    begin(batch);
    enter(batch);
  }
  // These two are the usual case in one step. After false, nothing has been written.
  bool try_enter_and_send(const format::MessageEnd& end) {
    if (!is_recorded() || thread_.has_failed_polls || settings.callers.is_wanted() || counter_flag() != 0)
      return false;
    entered_ =
        modules::runtime().try_enter_and_send(region(), format::route_of(end), end.size, end.communicator);
    return entered_ != 0;
  }
  bool try_receive_and_leave(const format::MessageEnd& end) {
    return entered_ != 0 && counter_flag() == 0 &&
           modules::runtime().try_receive_and_leave(region(), format::route_of(end), end.size,
                                                    end.communicator, end.id) != 0;
  }
  // In ticks; 0 if it was not recorded.
  uint64_t entered() const { return entered_; }

  int forward() const { return mpi::forward(invocation_); }

  // What the batch holds is written even if the call is not recorded: it ends something that was.
  void leave(Batch& batch) {
    if (entered_ != 0) {
      batch.leave(region()).write(EXTRAE_CLOSING | counter_flag());
    } else if (!batch.empty()) {
      batch.write(EXTRAE_CLOSING);
    }
  }
  void leave() {
    Batch batch;
    leave(batch);
  }

  int forward_in_region() {
    enter();
    const int result = forward();
    leave();
    return result;
  }

  // A poll is entered only once it has succeeded. These two go around one instead.
  uint64_t begin_poll() {
    if (!is_recorded()) return 0;
    const uint64_t now = monotonic_ns();
    if (thread_.has_failed_polls)
      (thread_.tests.count != 0 ? thread_.tests : thread_.probes).time_ns += idle_since_poll(now);
    return now;
  }
  void count_failed_poll(FailedPolls& polls, uint64_t began_ns) {
    if (!is_recorded()) return;
    const bool is_first = !std::exchange(thread_.has_failed_polls, true);
    thread_.polled_ns = monotonic_ns();
    if (is_first) thread_.off_cpu_ns = thread_.polled_ns - modules::thread_cpu_ns();
    ++polls.count;
    polls.time_ns += thread_.polled_ns - began_ns;
  }

 private:
  uint8_t position(Role role) const { return info_.positions[static_cast<size_t>(role)]; }
  static unsigned counter_flag() {
    return modules::counters_if(settings.reads_counters, EXTRAE_MPI_HWC_OPTION);
  }
  extrae_region_t region() {
    // Relaxed: threads that race are given the same number.
    const extrae_region_t known = __atomic_load_n(&info_.region, __ATOMIC_RELAXED);
    return known != 0 ? known : define_region(invocation_.form.id);
  }
  static extrae_region_t define_region(CallId id);
  uint64_t idle_since_poll(uint64_t now);
  void add_failed_polls(Batch& batch);

  Invocation& invocation_;
  const CallInfo& info_;
  ThreadState& thread_;
  Detail detail_;
  uint64_t entered_ = 0;
};

}  // namespace extrae::mpi
