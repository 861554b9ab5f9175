// Decides how much of a call is recorded, and hands it to the logic of its kind.
#include <utility>

#include "modules/mpi/bursts.h"
#include "modules/mpi/job.h"
#include "modules/mpi/kinds.h"
#include "modules/mpi/live_log.h"
#include "modules/support/io_internals.h"

namespace extrae::mpi {
namespace {

constinit thread_local ThreadState this_thread;

int dispatch(Call& call) {
  // clang-format off
  switch (call.info().kind) {
    case Kind::kSend: return send(call);
    case Kind::kReceive: return receive(call);
    case Kind::kExchange: return exchange(call);
    case Kind::kPersistent: return make_persistent(call);
    case Kind::kStart: return start(call);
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
    default: return call.info().family == Family::kCollective ? collective(call) : call.forward_in_region();
  }
  // clang-format on
}

Detail choose_detail(const CallInfo& info, ThreadState& thread) {
  if (info.value == 0 || (info.kind == Kind::kQuery && !settings.records_queries)) return Detail::kNothing;
  if (!is_wanted()) {
    thread.left_ns = 0;
    return Detail::kNothing;
  }
  const uint64_t threshold = burst_threshold_ns();
  if (threshold == 0 && !thread.is_in_burst_mode) [[likely]] {
    return Detail::kEverything;
  }
  // These would cut bursts short for no reason.
  if (info.kind == Kind::kQuery && threshold != 0) return Detail::kNothing;
  const bool is_last = info.kind == Kind::kFinalize;
  end_computation(thread, threshold, is_last);
  return threshold == 0 || is_last ? Detail::kEverything : Detail::kTotals;
}

int record(Invocation& invocation, ThreadState& thread) {
  const CallInfo& info = all_calls[static_cast<size_t>(invocation.id)];
  if (info.kind == Kind::kInit) {
    const int result = initialize(invocation, thread);
    if (world_rank >= 0 && is_wanted() && burst_threshold_ns() != 0) {
      end_computation(thread, burst_threshold_ns(), false);
      begin_computation(thread);
    }
    return result;
  }
  if (world_rank < 0) return forward(invocation);
  if (settings.logs) log_call(invocation, world_rank);
  const Detail detail = choose_detail(info, thread);
  Call call(invocation, thread, detail);
  const int result = dispatch(call);
  if (detail == Detail::kTotals) begin_computation(thread);
  return result;
}

int announce_fortran_call(const Invocation& invocation, ThreadState& thread) {
  if (thread.fortran_call != CallId::kNone) return forward(invocation);
  thread.fortran_call = invocation.id;
  thread.fortran_call_site = invocation.call_site;
  const int result = forward(invocation);
  thread.fortran_call = CallId::kNone;
  return result;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int extrae_mpi_record(Invocation& invocation) {
  ThreadState* address = &this_thread;
  asm("" : "+r"(address));  // or the compiler looks it up again at each use
  ThreadState& thread = *address;
  // MPI calls itself, as for file access. Those are not the program's calls.
  if (thread.is_inside) return forward(invocation);
  if (invocation.binding == Binding::kFortran) return announce_fortran_call(invocation, thread);
  if (thread.fortran_call == invocation.id) {
    invocation.call_site = thread.fortran_call_site;
  } else if (thread.fortran_call != CallId::kNone || invocation.binding == Binding::kProfiling) {
    return forward(invocation);
  }
  thread.is_inside = true;
  modules::mark_io_internals(true);
  const int result = record(invocation, thread);
  modules::mark_io_internals(false);
  thread.is_inside = false;
  return result;
}

}  // namespace extrae::mpi
