// Decides how much of a call is recorded, and hands it to the logic of its kind.
#include <functional>
#include <utility>

#include "host/modules/mpi/bursts.h"
#include "host/modules/mpi/job.h"
#include "host/modules/mpi/kinds.h"
#include "host/modules/mpi/live_log.h"
#include "host/modules/mpi/skipped_messages.h"
#include "host/modules/support/io_internals.h"

namespace extrae::mpi {
namespace {

constinit thread_local ThreadState this_thread;

int dispatch(Call& call) {
  // clang-format off
  switch (call.info().kind) {
    case Kind::kSend: return send(call);
    case Kind::kReceive: return receive(call);
    case Kind::kExchange: return exchange(call);
    case Kind::kPostExchange: return post_exchange(call);
    case Kind::kPersistent: return make_persistent(call);
    case Kind::kStart: return start(call);
    case Kind::kReady: return mark_ready(call);
    case Kind::kPoll: return poll(call);
    case Kind::kProbe: return probe(call);
    case Kind::kWait: case Kind::kTest: return complete(call);
    case Kind::kFreeRequest: return free_request(call);
    case Kind::kNewCommunicator: return make_communicator(call);
    case Kind::kFreeCommunicator: return free_communicator(call);
    case Kind::kNewWindow: return make_window(call);
    case Kind::kFreeWindow: return free_window(call);
    case Kind::kPut: case Kind::kGet: case Kind::kUpdate: return access_window(call);
    case Kind::kFileAccess: return access_file(call);
    case Kind::kFinalize: return finalize(call);
    case Kind::kSessionFinalize: return finalize_session(call);
    default: return call.info().family == Family::kCollective ? collective(call) : call.forward_in_region();
  }
  // clang-format on
}

Detail choose_detail(const CallInfo& info, ThreadState& thread) {
  if (info.kind == Kind::kQuery && !settings.records_queries) return Detail::kNothing;
  if (!is_wanted()) {
    thread.left_ns = 0;
    return Detail::kNothing;
  }
  const uint64_t threshold = burst_threshold_ns();
  if (threshold == 0 && !thread.is_in_burst_mode) [[likely]] {
    if (is_in_gap()) [[unlikely]] {
      end_gap();
    }
    return Detail::kEverything;
  }
  // These would cut bursts short for no reason.
  if (info.kind == Kind::kQuery && threshold != 0) return Detail::kNothing;
  const bool is_last = info.kind == Kind::kFinalize;
  end_computation(thread, threshold, is_last);
  if (threshold != 0 && !is_last) return Detail::kTotals;
  end_gap();
  return Detail::kEverything;
}

int record(Invocation& invocation, ThreadState& thread) {
  const CallInfo& info = all_calls[static_cast<size_t>(invocation.form.id)];
  if (info.kind == Kind::kInit || info.kind == Kind::kSessionInit) {
    const int result = initialize(invocation, thread);
    if (world_rank >= 0 && is_wanted() && burst_threshold_ns() != 0) {
      end_computation(thread, burst_threshold_ns(), false);
      begin_computation(thread);
    }
    return result;
  }
  if (world_rank < 0 && !adopt_started_mpi()) return forward(invocation);
  if (settings.logs) log_call(invocation, world_rank);
  const Detail detail = choose_detail(info, thread);
  Call call(invocation, thread, detail);
  const int result = dispatch(call);
  if (detail == Detail::kTotals) begin_computation(thread);
  return result;
}

int announce_fortran_call(const Invocation& invocation, ThreadState& thread) {
  if (thread.fortran_call != CallId::kNone) return forward(invocation);
  thread.fortran_call = invocation.form.id;
  thread.fortran_call_site = invocation.call_site;
  const int result = forward(invocation);
  thread.fortran_call = CallId::kNone;
  return result;
}

// An error handler may leave a call by an exception or longjmp.
[[gnu::noinline]] void end_abandoned_call(ThreadState& thread) {
  const extrae_region_t region =
      __atomic_load_n(&all_calls[static_cast<size_t>(thread.outer_id)].region, __ATOMIC_RELAXED);
  if (region != 0) Batch().leave(region).write(EXTRAE_CLOSING);
  thread.outer_call = nullptr;
  thread.fortran_call = CallId::kNone;
}

// For a call that a Fortran routine makes, or one by a PMPI_ name. Those routines and other tools ask for
// ranks and sizes of their own accord, while whatever else they call is done for the program.
bool is_programs_call(Form form, const ThreadState& thread) {
  const Kind kind = all_calls[static_cast<size_t>(form.id)].kind;
  if (thread.fortran_call != CallId::kNone) return kind != Kind::kQuery || thread.fortran_call == form.id;
  // A tool that does not export its functions shows itself only in this way.
  if (kind == Kind::kInit || kind == Kind::kSessionInit) settings.is_behind_tool = true;
  return kind != Kind::kQuery && (settings.is_behind_tool || form.binding == Binding::kBesideTool);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int extrae_mpi_record(Invocation& invocation) {
  ThreadState* address = &this_thread;
  asm("" : "+r"(address));  // or the compiler looks it up again at each use
  ThreadState& thread = *address;
  if (thread.outer_call != nullptr) {
    // MPI calls itself, as for file access. Those calls are deeper in the stack, and are not the program's.
    if (std::less()(&std::as_const(invocation), thread.outer_call)) return forward(invocation);
    end_abandoned_call(thread);
  }
  if (invocation.form.binding == Binding::kFortran) return announce_fortran_call(invocation, thread);
  if (thread.fortran_call != CallId::kNone || invocation.form.binding != Binding::kC) {
    if (!is_programs_call(invocation.form, thread)) return forward(invocation);
    if (thread.fortran_call != CallId::kNone) invocation.call_site = thread.fortran_call_site;
  }
  thread.outer_call = &invocation;
  thread.outer_id = invocation.form.id;
  modules::mark_io_internals(true);
  const int result = record(invocation, thread);
  modules::mark_io_internals(false);
  thread.outer_call = nullptr;
  return result;
}

}  // namespace extrae::mpi
