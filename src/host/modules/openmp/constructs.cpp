#include "host/modules/openmp/constructs.h"

#include <utility>

#include "host/modules/openmp/bursts.h"
#include "host/modules/support/clocks.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "host/modules/support/thread_storage.h"
#include "shared/format/catalogue.h"
#include "shared/platform/pages.h"

namespace extrae::modules::openmp {
namespace {

constexpr uint32_t kWorksharingType = 60000002;
constexpr uint32_t kTaskCreationType = 60000021;
constexpr uint32_t kTaskIdType = 60000028;
constexpr uint32_t kTaskloopType = 60000029;
// By Lock.
constexpr std::array<uint32_t, 3> kLockTypes{60000006, 60000007, 60000033};
constexpr uint64_t kAcquiring = 3;
constexpr uint64_t kHeld = 6;
// Taking a free lock is quicker, even if another core had it last.
constexpr uint64_t kShortestWaitNs = 2000;

constexpr uint32_t kSameState = UINT32_MAX;

struct Encoding {
  uint32_t type;
  uint32_t value;
  uint32_t state;
  uint32_t function_type = 0;
};

// By Construct.
constexpr auto kEncodings = std::to_array<Encoding>({
    {format::kParallelType, 3, format::kForkJoinState},
    {0, 0, format::kRunningState, format::kOpenMpFunctionType},
    {0, 0, format::kRunningState, format::kExecutedTaskType},
    {kWorksharingType, 4, kSameState},
    {kWorksharingType, 5, kSameState},
    {kWorksharingType, 6, kSameState},
    {kWorksharingType, 7, kSameState},
    {format::kOpenMpBarrierType, 1, format::kSynchronizationState},
    {format::kOpenMpJoinType, 1, format::kForkJoinState},
    {kTaskCreationType, 1, format::kForkJoinState, format::kCreatedTaskType},
    {format::kTaskwaitType, 1, format::kSynchronizationState},
    {format::kTaskgroupType, 1, kSameState},
    {format::kTaskgroupType, 2, format::kSynchronizationState},
    {kTaskloopType, 1, format::kForkJoinState},
});
static_assert(kEncodings.size() == static_cast<size_t>(Construct::kTaskloop) + 1);

struct Frame {
  const void* subject;  // as in Details, or else the code
  Construct construct;
  bool is_recorded;
};

// Mapped, so only the part in use takes memory. A thread's own stack overflows long before this.
using Frames = std::array<Frame, size_t{1} << 18>;

struct Thread {
  Frames* frames = nullptr;
  size_t depth = 0;
  std::array<uint32_t, kLockTypes.size()> held_locks{};
  bool awaits_lock = false;
  bool is_worker = false;
  bool has_row = false;
  bool is_shown_idle = false;
  bool is_in_burst_mode = false;
  Bursts bursts;
};

// A wait that gets its records only if it turns out to be long. Signal handlers use it, so it must not
// allocate.
struct LateWait {
  std::atomic<uint64_t> began_ns{0};  // 0 once it has ended or is shown
  std::atomic<Lock> lock{};
  std::atomic<const void*> code{nullptr};
  std::atomic<bool> is_shown{false};
};

constinit thread_local Thread thread;
EXTRAE_PREALLOCATED constinit thread_local LateWait late_wait;
// `reading` publishes it.
constinit Settings current_settings{};
constinit std::atomic<uint64_t> initial_threshold_ns{0};
constinit OncePerRun reading;
constinit OncePerRun naming;

void read_settings() {
  current_settings.is_enabled = !is_setting_on("disable_omp");
  current_settings.counters = is_setting_on("omp_counters_on");
  const Setting locks("omp_locks");
  current_settings.every_lock = locks.is_on();
  current_settings.lock_waits = locks.text().empty();
  current_settings.tasks = is_setting_on("omp_tasks");
  current_settings.task_arrows = is_setting_on("omp_task_dependencies");
  current_settings.taskloops = is_setting_on("omp_taskloop");
  current_settings.taskloop_arrows = is_setting_on("omp_taskloop_dependencies");
  initial_threshold_ns = initial_burst_threshold_ns();
}

void name_types() {
  name_nesting_type(format::kParallelType, "Parallel (OMP)", {{0, "End"}, {3, "Parallel region"}});
  name_nesting_type(kWorksharingType, "Worksharing (OMP)",
                    {{0, "End"}, {4, "Loop"}, {5, "Sections"}, {6, "Single"}, {7, "Master"}});
  name_nesting_type(format::kOpenMpJoinType, "Join (OMP)", {{0, "End"}, {1, "Join"}});
  name_nesting_type(format::kTaskgroupType, "OpenMP taskgroup",
                    {{0, "End"}, {1, "Taskgroup"}, {2, "Taskgroup wait"}});
  const std::initializer_list<ValueName> ends{{0, "End"}, {1, "Begin"}};
  name_nesting_type(format::kOpenMpBarrierType, "OpenMP barrier", ends);
  name_nesting_type(kTaskCreationType, "OpenMP task creation", ends);
  name_nesting_type(format::kTaskwaitType, "OpenMP taskwait", ends);
  name_nesting_type(kTaskloopType, "OpenMP taskloop", ends);
  name_type(kTaskIdType, "OpenMP task id");
  name_type(kLockTypes[0], "OpenMP lock",
            {{0, "Free"}, {kAcquiring, "OpenMP lock wait"}, {kHeld, "OpenMP lock held"}});
  name_type(kLockTypes[1], "OpenMP critical section",
            {{0, "Free"}, {kAcquiring, "OpenMP critical wait"}, {kHeld, "OpenMP critical section"}});
  name_type(kLockTypes[2], "OpenMP ordered section",
            {{0, "Free"}, {kAcquiring, "OpenMP ordered wait"}, {kHeld, "OpenMP ordered section"}});
}

unsigned counters() { return counters_if(current_settings.counters, EXTRAE_OMP_HWC_OPTION); }

bool is_wanted() {
  if (!is_gate_open() || !has_option(EXTRAE_OMP_OPTION)) return false;
  reading(read_settings);
  return current_settings.is_enabled && is_gate_open();
}

// Only outside every construct, so that the states that were pushed still nest.
void choose_mode() {
  const uint64_t asked_for = __atomic_load_n(runtime().burst_threshold_ns, __ATOMIC_RELAXED);
  uint64_t threshold = 0;
  if (is_wanted()) threshold = asked_for != UINT64_MAX ? asked_for : initial_threshold_ns.load();
  thread.is_in_burst_mode = threshold != 0;
  if (!thread.is_worker && has_mpi_module()) return;
  thread.bursts.set_threshold(threshold);
  if (threshold == 0 || thread.is_shown_idle) return;
  thread.is_shown_idle = Batch<1>().push_state(format::kIdleState).write() != 0;
  thread.has_row = thread.has_row || thread.is_shown_idle;
}

bool is_computing() {
  for (size_t depth = thread.depth; depth > 0; --depth) {
    const uint32_t state = kEncodings[static_cast<size_t>((*thread.frames)[depth - 1].construct)].state;
    if (state != kSameState) return state == format::kRunningState;
  }
  return !thread.is_worker;
}

void follow_bursts(bool is_waiting = false) {
  if (thread.bursts.is_on()) thread.bursts.follow(!is_waiting && is_computing(), counters());
}

bool write_start(const Batch<12>& batch) {
  naming(name_types);
  const bool is_written = batch.write(counters()) != 0;
  thread.has_row = thread.has_row || is_written;
  return is_written;
}

void add_function(Batch<12>& batch, uint32_t type, uintptr_t address) {
  if (type != 0) batch.event(type, address).event(type + format::kLineTypeOffset, address);
}

bool has_room() {
  if (thread.frames == nullptr) {
    const int saved_errno = errno;
    thread.frames = platform::create_in_pages<Frames>();
    errno = saved_errno;
  }
  if (thread.frames != nullptr && thread.depth < thread.frames->size()) return true;
  runtime().refuse("no room to track an OpenMP construct; it is dropped and counted", 1);
  return false;
}

// The depth with that construct innermost, or 0.
size_t depth_of(Construct construct) {
  for (size_t depth = thread.depth; depth > 0; --depth) {
    const Construct open = (*thread.frames)[depth - 1].construct;
    if (open == construct) return depth;
    if (open <= Construct::kTask) break;
  }
  return 0;
}

void end_innermost() {
  const Frame& frame = (*thread.frames)[--thread.depth];
  Batch<12> batch;
  if (frame.is_recorded) {
    const Encoding& encoding = kEncodings[static_cast<size_t>(frame.construct)];
    add_function(batch, encoding.function_type, 0);
    if (encoding.type != 0) batch.event(encoding.type, 0);
    if (encoding.state != kSameState) batch.pop_state();
  }
  if (thread.depth == 0 && thread.is_worker && thread.has_row && !thread.is_shown_idle) {
    batch.push_state(format::kIdleState);
    thread.is_shown_idle = true;
  }
  if (!batch.empty()) batch.write(EXTRAE_CLOSING | (frame.is_recorded ? counters() : 0));
  follow_bursts();
}

bool record_start(Construct construct, const Details& details, bool leaves_idle) {
  const Encoding& encoding = kEncodings[static_cast<size_t>(construct)];
  Batch<12> batch;
  if (leaves_idle) batch.pop_state();
  if (encoding.type != 0) batch.event(encoding.type, encoding.value);
  // One byte back is inside the call, and so on the construct's line. 0 would read as an end.
  const auto code = reinterpret_cast<uintptr_t>(details.code);
  add_function(batch, encoding.function_type, code > 1 ? code - 1 : 1);
  if (details.task_id != 0) batch.event(kTaskIdType, details.task_id);
  if (encoding.state != kSameState) batch.push_state(encoding.state);
  return write_start(batch);
}

// Ends a wait, if one is shown, and shows whether the thread holds any lock of that kind.
void show_locks(Lock lock) {
  const auto index = static_cast<size_t>(lock);
  Batch<12> batch;
  if (std::exchange(thread.awaits_lock, false)) batch.pop_state();
  batch.event(kLockTypes[index], thread.held_locks[index] > 0 ? kHeld : 0).write(EXTRAE_CLOSING | counters());
}

uint32_t late_wait_type() {
  return kLockTypes[static_cast<size_t>(late_wait.lock.load(std::memory_order_relaxed))];
}

void begin_late_wait(Lock lock, const void* code) {
  late_wait.code.store(code, std::memory_order_relaxed);
  late_wait.lock.store(lock, std::memory_order_relaxed);
  late_wait.began_ns.store(monotonic_ns(), std::memory_order_release);
}

[[gnu::noinline]] void show_late_wait(uint64_t began_ns) {
  if (!is_gate_open()) return;
  naming(name_types);
  Batch<4> batch;
  batch.event(late_wait_type(), kAcquiring).push_state(format::kSynchronizationState);
  runtime().write_past_records(batch.words().data(), batch.words().size(), began_ns);
  late_wait.is_shown.store(true, std::memory_order_relaxed);
}

void end_late_wait() {
  const uint64_t began_ns = late_wait.began_ns.load(std::memory_order_relaxed);
  late_wait.began_ns.store(0, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (began_ns != 0 && !late_wait.is_shown && monotonic_ns() - began_ns >= kShortestWaitNs)
    show_late_wait(began_ns);
  if (!late_wait.is_shown) return;
  late_wait.is_shown = false;
  Batch<4>().pop_state().event(late_wait_type(), 0).write(EXTRAE_CLOSING);
}

}  // namespace

const Settings& settings() { return current_settings; }

bool is_recording() { return !thread.is_in_burst_mode && is_wanted(); }

void begin(Construct construct, const Details& details) {
  if (!has_room()) return;
  if (thread.depth == 0) {
    follow_bursts(true);
    choose_mode();
  }
  const bool leaves_idle = !thread.bursts.is_on() && std::exchange(thread.is_shown_idle, false);
  const bool is_recorded =
      details.is_wanted && is_recording() && record_start(construct, details, leaves_idle);
  if (leaves_idle && !is_recorded) runtime().pop_state();
  (*thread.frames)[thread.depth++] = {
      construct == Construct::kBody || construct == Construct::kTask ? details.subject : details.code,
      construct, is_recorded};
  follow_bursts();
}

void end(Construct construct) {
  const size_t depth = depth_of(construct);
  while (depth > 0 && thread.depth >= depth) end_innermost();
}

bool is_open(Construct construct) { return depth_of(construct) > 0; }

const void* running_task(unsigned level) {
  for (size_t depth = thread.depth; depth > 0; --depth) {
    const Frame& frame = (*thread.frames)[depth - 1];
    if (frame.construct < Construct::kTask) break;
    if (frame.construct == Construct::kTask && level-- == 0) return frame.subject;
  }
  return nullptr;
}

const void* code_of(Construct construct) {
  const size_t depth = depth_of(construct);
  return depth > 0 ? (*thread.frames)[depth - 1].subject : nullptr;
}

void begin_worker() {
  thread.is_worker = true;
  thread.is_shown_idle = is_recording() && Batch<1>().push_state(format::kIdleState).write() != 0;
  thread.has_row = thread.is_shown_idle;
}

void end_thread() {
  platform::destroy_in_pages(thread.frames);
  thread = {};
}

void await_lock(Lock lock, const void* code) {
  // Older runtimes report a failed omp_test_lock as a wait that never ends.
  if (thread.awaits_lock) show_locks(lock);
  if (late_wait.is_shown) end_late_wait();
  if (current_settings.every_lock) follow_bursts(true);
  if (!is_recording()) return;
  if (current_settings.lock_waits) begin_late_wait(lock, code);
  if (!current_settings.every_lock) return;
  thread.awaits_lock = write_start(Batch<12>()
                                       .event(kLockTypes[static_cast<size_t>(lock)], kAcquiring)
                                       .push_state(format::kSynchronizationState));
}

void acquire_lock(Lock lock, bool is_new) {
  end_late_wait();
  follow_bursts();
  if (!thread.awaits_lock) return;
  if (is_new) ++thread.held_locks[static_cast<size_t>(lock)];
  show_locks(lock);
}

void release_lock(Lock lock) {
  uint32_t& held = thread.held_locks[static_cast<size_t>(lock)];
  if (held == 0) return;
  --held;
  show_locks(lock);
}

void show_pending_wait() {
  if (late_wait.began_ns == 0 || runtime().must_pass_through() != 0) return;
  const uint64_t began_ns = late_wait.began_ns.exchange(0);
  // After a failed test in an older runtime, the call has returned.
  std::array<uint64_t, 2> frames{};
  if (began_ns != 0 && (late_wait.lock != Lock::kExplicit ||
                        runtime().walk_stack(late_wait.code, frames.data(), frames.size()) == frames.size()))
    show_late_wait(began_ns);
}

}  // namespace extrae::modules::openmp
