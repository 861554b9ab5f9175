// Every rank takes part in the exchanges here whatever its settings, so ranks that differ cannot hang.
#include "host/modules/mpi/job.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <utility>

#include "host/modules/mpi/communicators.h"
#include "host/modules/mpi/live_log.h"
#include "host/modules/mpi/skipped_messages.h"
#include "host/modules/support/preparation.h"

// The recorder must also build and load with a release that has no sessions. In both ABIs a session's handle
// is passed as a group's is.
using SessionHandle = MPI_Group;
extern "C" [[gnu::weak, gnu::visibility("default")]] int group_from_session(
    SessionHandle session, const char* set, MPI_Group* group) __asm__("PMPI_Group_from_session_pset");

namespace extrae::mpi {

constinit int world_rank = -1;
MPI_Group world_group;

namespace {

using modules::runtime;
using modules::Setting;

constinit int world_size = 0;
MPI_Comm own_world;  // keeps our messages away from the program's wildcards

constinit bool has_world = false;  // between MPI_Init and MPI_Finalize
constinit bool has_seen_init = false;
constinit bool is_spawned = false;
constinit std::atomic<int> open_sessions{0};

constinit std::array<char, 4096> recorded_ranges{};
constinit uint64_t world_collectives = 0;  // MPI lets only one thread at a time into them
constinit bool is_in_range = true;

void read_settings() {
  settings.options = runtime().options;
  settings.chosen_threshold_ns = runtime().burst_threshold_ns;
  settings.is_enabled = !Setting("disable_mpi").is_on();
  settings.records_queries = Setting("mpi_comm_calls").is_on();
  settings.reads_counters = Setting("mpi_counters_on").is_on();
  settings.logs = Setting("mpi_log").is_on();
  settings.has_statistics = Setting("mpi_statistics").is_on();
  settings.burst_threshold_ns = modules::initial_burst_threshold_ns();
  settings.callers.read("mpi_caller");
  runtime().get_setting("control_glops", recorded_ranges.data(), recorded_ranges.size());
}

// MPI may spin, and so take the core from a rank that still works. A round trip ends before the first sleep.
void wait_without_spinning(MPI_Request& request) {
  constexpr int kYields = 200;
  constexpr useconds_t kPause = 100;
  int is_done = 0;
  for (int yields = 0; PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;) {
    if (yields == kYields) {
      usleep(kPause);
    } else {
      ++yields;
      sched_yield();
    }
  }
}

uint64_t receive_time(int source) {
  uint64_t time = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Irecv(&time, 1, MPI_UINT64_T, source, 0, own_world, &request);
  wait_without_spinning(request);
  return time;
}

void send_time(int destination) {
  const uint64_t now = monotonic_ns();
  PMPI_Send(&now, 1, MPI_UINT64_T, destination, 0, own_world);
}

uint64_t least_of_all(uint64_t value) {
  uint64_t least = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Iallreduce(&value, &least, 1, MPI_UINT64_T, MPI_MIN, own_world, &request);
  wait_without_spinning(request);
  return least;
}

// Over TCP, MPICH 4.0 hangs if one rank enters MPI_Finalize while another still polls for an earlier message,
// as after our exchanges. No call can tell that all have stopped polling, so they get time to.
void let_other_hosts_finish() {
#ifdef MPICH
  constexpr useconds_t kPause = 20'000;
  const char* local_ranks = secure_getenv("MPI_LOCALNRANKS");
  if (world_size > (local_ranks != nullptr ? std::strtol(local_ranks, nullptr, 10) : 1)) usleep(kPause);
#endif
}

void measure_clock_offset() {
  for (int trip = 0; world_rank == 0 && trip < (world_size - 1) * modules::kClockRoundTrips; ++trip) {
    const int partner = 1 + trip / modules::kClockRoundTrips;
    receive_time(partner);
    send_time(partner);
  }
  modules::record_clock_offset(world_rank == 0, [] {
    send_time(0);
    return receive_time(0);
  });
}

void follow_ranges() {
  bool is_wanted_now = false;
  platform::for_each_range(recorded_ranges.data(), [&](uint64_t first, std::optional<uint64_t> last) {
    if (world_collectives >= first && world_collectives < last.value_or(UINT64_MAX)) is_wanted_now = true;
  });
  if (is_wanted_now != is_in_range) (is_wanted_now ? Extrae_restart : Extrae_shutdown)();
  is_in_range = is_wanted_now;
}

// Call it once world_group is set.
void become_task() {
  PMPI_Group_size(world_group, &world_size);
  PMPI_Group_rank(world_group, &world_rank);
  runtime().set_task_id(world_rank);
  runtime().set_task_count(world_size);
}

// Call it before the real call that ends MPI_COMM_WORLD or a session. True if that ends MPI.
bool leave_job_if_last() {
  if (has_world || open_sessions != 0) return false;
  PMPI_Group_free(&world_group);
  world_rank = -1;
  return true;
}

// False in a spawned process.
bool become_task_of_world() {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  is_spawned = parent != MPI_COMM_NULL;
  if (is_spawned) {
    // Its ranks would claim the tasks of the job that started it, which may not have passed the module on.
    if (modules::is_gate_open()) runtime().warn("the MPI calls of spawned processes are not recorded");
    return false;
  }
  int thread_level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&thread_level);
  settings.is_threaded = settings.is_threaded || thread_level == MPI_THREAD_MULTIPLE;
  if (world_rank >= 0) PMPI_Group_free(&world_group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world_group);
  define_world();
  become_task();
  return true;
}

void join_job() {
  if (!become_task_of_world()) return;
  has_world = true;
  PMPI_Comm_dup(MPI_COMM_WORLD, &own_world);
  const uint64_t job = least_of_all(world_rank == 0 ? monotonic_ns() << 22 ^ getpid() : UINT64_MAX);
  runtime().join_job(job);
  measure_clock_offset();
}

// Other ranks need not open a session, so nothing is exchanged with them.
void join_session(const Call& call) {
  if (is_spawned) return;
  settings.is_threaded = true;  // each session has a level of its own
  if (open_sessions++ > 0 || world_rank >= 0) return;
  if (group_from_session(*call.get<SessionHandle*>(Role::kSession), "mpi://WORLD", &world_group) ==
      MPI_SUCCESS)
    become_task();
}

}  // namespace

int initialize(Invocation& invocation, ThreadState& thread) {
  const bool is_session = invocation.form.id == CallId::kSession_init;
  if (has_world && !is_session) return forward(invocation);
  has_seen_init = true;
  if (world_rank < 0) {
    index_parameters();
    runtime().init(EXTRAE_FRONT_END_MPI);
    read_settings();
  }
  if (settings.logs) log_call(invocation, world_rank);
  Call call(invocation, thread, is_wanted() ? Detail::kEverything : Detail::kNothing);
  call.enter();
  const int result = call.forward();
  const int saved_errno = errno;
  if (result == MPI_SUCCESS) is_session ? join_session(call) : join_job();
  call.leave();
  if (has_world && !is_session && recorded_ranges[0] != '\0') follow_ranges();
  errno = saved_errno;
  return result;
}

// Other ranks may make no call, so nothing is exchanged with them.
bool adopt_started_mpi() {
  if (has_seen_init || is_spawned) return false;
  int is_started = 0;
  int has_ended = 0;
  PMPI_Initialized(&is_started);
  PMPI_Finalized(&has_ended);
  if (is_started == 0 || has_ended != 0) return false;
  constinit static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  if (world_rank < 0) {
    index_parameters();
    read_settings();
    become_task_of_world();
  }
  pthread_mutex_unlock(&mutex);
  return world_rank >= 0;
}

int finalize(Call& call) {
  end_gap();
  if (!has_world) return call.forward_in_region();
  call.enter();
  measure_clock_offset();
  // If the ranks are to write the trace, all but one complete their files now, and that one then writes it.
  const bool has_outputs = runtime().writes_outputs() != 0;
  const uint64_t writer = least_of_all(has_outputs ? world_rank : UINT64_MAX);
  const bool leaves_outputs = has_outputs && std::cmp_not_equal(writer, world_rank);
  if (leaves_outputs) {
    call.leave();
    runtime().leave_outputs_to_another();
  }
  if (writer != UINT64_MAX) least_of_all(0);
  PMPI_Comm_free(&own_world);
  let_other_hosts_finish();
  has_world = false;
  const bool is_last = leave_job_if_last();

  const int result = call.forward();
  if (!leaves_outputs) call.leave();
  if (is_last) runtime().fini(EXTRAE_FRONT_END_MPI);
  return result;
}

int finalize_session(Call& call) {
  end_gap();
  const bool is_last = --open_sessions == 0 && leave_job_if_last();
  const int result = call.forward_in_region();
  if (is_last) runtime().fini(EXTRAE_FRONT_END_MPI);
  return result;
}

void count_world_collective() {
  if (recorded_ranges[0] == '\0') return;
  ++world_collectives;
  follow_ranges();
}

}  // namespace extrae::mpi
