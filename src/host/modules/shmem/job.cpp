// Every PE takes part in the exchanges here whatever its settings, so PEs that differ cannot hang.
#include "host/modules/shmem/job.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>

#include "host/modules/shmem/library.h"
#include "host/modules/support/c_library.h"

namespace extrae::shmem {
namespace {

using modules::runtime;
using Word = long;  // NOLINT(google-runtime-int): OpenSHMEM's type

// None of these takes a constant, whose values differ among libraries.
constinit Function<int()> my_pe{"pshmem_my_pe"};
constinit Function<int()> n_pes{"pshmem_n_pes"};
constinit Function<void*(size_t)> allocate{"pshmem_malloc"};
constinit Function<void(void*)> release{"pshmem_free"};
constinit Function<void()> barrier_all{"pshmem_barrier_all"};
constinit Function<void()> quiet{"pshmem_quiet"};
constinit Function<void(Word*, Word, int)> atomic_set{"pshmem_long_atomic_set"};
constinit Function<Word(Word*, Word, int)> atomic_fetch_add{"pshmem_long_atomic_fetch_add"};
constinit Function<void(Word*, Word)> wait_for_change{"pshmem_long_wait"};

constinit pid_t joined_process = 0;

// Two words of the symmetric heap, held only during an exchange so that the program has all of it.
class Exchange {
 public:
  Exchange() {
    if (allocate.find() && release.find() && barrier_all.find() && quiet.find() && atomic_set.find() &&
        atomic_fetch_add.find() && wait_for_change.find()) {
      cells_ = static_cast<Cells*>(allocate(sizeof(Cells)));
    }
    if (cells_ == nullptr) {
      if (modules::is_gate_open())
        runtime().warn("the PEs could not compare their clocks, or agree on which one writes the outputs");
      return;
    }
    *cells_ = {};
    barrier_all();
  }
  ~Exchange() {
    if (cells_ == nullptr) return;
    barrier_all();
    release(cells_);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  bool is_open() const { return cells_ != nullptr; }

  // A message is not 0, and a PE is sent one at a time.
  void send(int pe, uint64_t message) {
    atomic_set(&cells_->inbox, static_cast<Word>(message), pe);
    quiet();
  }
  uint64_t receive() {
    wait_for_change(&cells_->inbox, 0);
    return __atomic_exchange_n(&cells_->inbox, 0, __ATOMIC_SEQ_CST);
  }
  // True on one of the PEs that ask.
  bool is_first_to_ask() { return atomic_fetch_add(&cells_->askers, 1, 0) == 0; }

 private:
  struct Cells {
    Word inbox;
    Word askers;
  };
  Cells* cells_ = nullptr;
};

// PE 0 calls each PE up with a number, which all of them return.
uint64_t measure_clock_offset(Exchange& exchange) {
  const uint64_t number = job.pe == 0 ? monotonic_ns() << 22 | getpid() : exchange.receive();
  for (int partner = 1; job.pe == 0 && partner < job.pe_count; ++partner) {
    exchange.send(partner, number);
    for (int trip = 0; trip < modules::kClockRoundTrips; ++trip) {
      exchange.receive();
      exchange.send(partner, monotonic_ns());
    }
  }
  modules::record_clock_offset(job.pe == 0, [&] {
    exchange.send(0, monotonic_ns());
    return exchange.receive();
  });
  return number;
}

// A library finalizes itself at exit without its public function, and meets PEs that did call that. Open
// MPI's waits for them even after a failure; another may not, and then neither must we.
void finalize_at_exit(int status, void* /*context*/) {
  if (status != 0 && dlsym(RTLD_DEFAULT, "oshmem_shmem_finalize") == nullptr) job.pe = -1;
  const FinalizeCall call(__builtin_return_address(0));
}

void join_job() {
  if (!my_pe.find() || !n_pes.find()) return;
  job.pe = my_pe();
  job.pe_count = n_pes();
  joined_process = getpid();
  runtime().set_task_id(job.pe);
  runtime().set_task_count(job.pe_count);
  if (Exchange exchange; exchange.is_open()) runtime().join_job(measure_clock_offset(exchange));
  define_world(job.pe_count);
  modules::call_at_exit(finalize_at_exit);  // after the library's handler, and so it runs before
}

}  // namespace

InitCall::InitCall(const void* call_site) : Scope(call_site), is_first_(is_outermost() && job.pe < 0) {
  if (!is_first_) return;
  // As with MPI, the run outlasts the library.
  runtime().init(EXTRAE_FRONT_END_MPI);
  job.records_local_transfers = modules::Setting("local_transfers").is_on();
  job.reads_counters = modules::Setting("mpi_counters_on").is_on();
  job.callers.read("shmem_caller");
  if (modules::is_gate_open()) enter(operations::init);
}

InitCall::~InitCall() {
  const int saved_errno = errno;
  if (is_first_) join_job();
  leave();
  errno = saved_errno;
}

FinalizeCall::FinalizeCall(const void* call_site)
    : Scope(call_site), is_last_(is_outermost() && job.pe >= 0 && joined_process == getpid()) {
  if (!is_last_) return;
  if (is_wanted()) enter(operations::finalize);
  if (Exchange exchange; exchange.is_open()) {
    measure_clock_offset(exchange);
    // If the PEs are to write the trace, all but one complete their files now, and that one then writes it.
    if (runtime().writes_outputs() != 0 && !exchange.is_first_to_ask()) {
      leave();
      runtime().leave_outputs_to_another();
    }
  }
  job.pe = -1;
}

FinalizeCall::~FinalizeCall() {
  if (!is_last_) return;
  leave();
  runtime().fini(EXTRAE_FRONT_END_MPI);
}

GlobalExitCall::GlobalExitCall(const void* call_site) : Scope(call_site) {
  if (is_wanted()) enter(operations::global_exit);
  leave();  // the call does not return
  job.pe = -1;
}

}  // namespace extrae::shmem
