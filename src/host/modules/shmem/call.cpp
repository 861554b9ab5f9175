#include "host/modules/shmem/call.h"

#include <utility>

#include "host/modules/support/io_internals.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/thread_storage.h"
#include "shared/format/catalogue.h"

// Null without the mpi module.
// NOLINTNEXTLINE(readability-redundant-declaration): to make it weak
extern "C" [[gnu::weak, gnu::visibility("default")]] void Extrae_set_tracing_tasks(unsigned from,
                                                                                   unsigned to);

namespace extrae::shmem {

constinit Job job;

namespace {

struct ThreadState {
  bool is_inside = false;
  uint64_t failed_tests = 0;
  uint64_t failed_test_ns = 0;
};
EXTRAE_PREALLOCATED constinit thread_local ThreadState this_thread;

// A type that MPI's calls have too. It is named at its first use, and can have only one name in a trace.
template <uint32_t Type>
uint32_t parameter(const char* name, const char* name_beside_mpi) {
  return modules::named<Type>(Extrae_set_tracing_tasks != nullptr ? name_beside_mpi : name);
}

uint32_t group_type() {
  return parameter<format::kCommunicatorType>("Group of PEs", "Communicator in MPI Global OP");
}

[[gnu::noinline]] extrae_region_t define_region(const Operation& operation) {
  modules::name_type(kCallType, "OpenSHMEM", {{0, "Outside OpenSHMEM"}});
  const extrae_region_t region = modules::runtime().define_call(kCallType, operation.value, operation.state,
                                                                operation.name, "OpenSHMEM");
  __atomic_store_n(&operation.region, region, __ATOMIC_RELAXED);
  return region;
}

unsigned counter_flag() { return modules::counters_if(job.reads_counters, EXTRAE_MPI_HWC_OPTION); }

// Of this PE's two buffers. How much a collect receives is known only to the library.
std::pair<uint64_t, uint64_t> sizes_of(const Operation& operation, uint64_t block, int size, bool is_root) {
  if (&operation == &operations::broadcast) return {is_root ? block : 0, is_root ? 0 : block};
  if (&operation == &operations::collect) return {block, 0};
  if (&operation == &operations::fcollect) return {block, block * size};
  if (&operation == &operations::alltoall || &operation == &operations::alltoalls)
    return {block * size, block * size};
  return {block, block};
}

}  // namespace

Scope::Scope(const void* call_site)
    : call_site_(call_site), is_outermost_(!std::exchange(this_thread.is_inside, true)) {
  if (is_outermost_) modules::mark_io_internals(true);
}

Scope::~Scope() {
  if (!is_outermost_) return;
  modules::mark_io_internals(false);
  this_thread.is_inside = false;
}

Scope::Entry& Scope::begin(Entry& entry, const Operation& operation) {
  // Relaxed: threads that race are given the same number.
  region_ = __atomic_load_n(&operation.region, __ATOMIC_RELAXED);
  if (region_ == 0) region_ = define_region(operation);
  if (this_thread.failed_tests > 0) [[unlikely]] {
    entry.event(parameter<format::kFailedTestsType>("Failed tests", "Failed MPI tests"),
                std::exchange(this_thread.failed_tests, 0));
    entry.event(
        parameter<format::kFailedTestTimeType>("Time in failed tests (ns)", "Time in failed MPI tests (ns)"),
        std::exchange(this_thread.failed_test_ns, 0));
  }
  entry.enter(region_);
  if (job.callers.is_wanted()) job.callers.add_to(entry, call_site_);
  return entry;
}

void Scope::enter(const Entry& entry) { is_entered_ = entry.write(counter_flag()) != 0; }

void Scope::enter(const Operation& operation) {
  Entry entry;
  enter(begin(entry, operation));
}

void Scope::leave(Exit& exit) {
  if (std::exchange(is_entered_, false)) exit.leave(region_).write(EXTRAE_CLOSING | counter_flag());
}

void Scope::leave() {
  Exit exit;
  leave(exit);
}

PlainCall::PlainCall(const void* call_site, const Operation& operation) : Scope(call_site) {
  if (is_wanted()) enter(operation);
}

PlainCall::~PlainCall() { leave(); }

TransferCall::TransferCall(const void* call_site, const Operation& operation, uint64_t bytes, int target)
    : Scope(call_site) {
  if (!is_wanted() || (target == job.pe && !job.records_local_transfers)) return;
  record_ = {.operation = operation.value,
             .communicator = kWorld,
             .target = static_cast<uint32_t>(target),
             .window = 0,
             .sent = bytes * operation.times_sent,
             .received = bytes * operation.times_received};
  Entry entry;
  begin(entry, operation)
      .event(parameter<format::kTransferSizeType>("Size in bytes", "MPI One-sided size"), bytes)
      .event(parameter<format::kTargetRankType>("Target PE", "MPI One-sided target rank"), target);
  enter(entry.event(group_type(), kWorld));
}

TransferCall::~TransferCall() {
  if (!is_entered()) return;
  Exit exit;
  leave(exit.add(format::Tag::kTransfer, 0, format::bytes_of(record_)));
}

CollectiveCall::CollectiveCall(const void* call_site, const Operation& operation, ActiveSet set,
                               uint64_t block, int root)
    : Scope(call_site) {
  if (!is_wanted()) return;
  const uint32_t communicator = communicator_of(set, job.pe_count);
  if (communicator == 0) {
    enter(operation);
    return;
  }
  const bool is_root = root >= 0 && set.start + (int64_t{root} << set.log_stride) == job.pe;
  const auto [sent, received] = sizes_of(operation, block, set.size, is_root);
  record_ = {.operation = operation.value,
             .communicator = communicator,
             .root = static_cast<uint32_t>(root),
             .group_size = static_cast<uint32_t>(set.size),
             .block_size = block,
             .sent = sent,
             .received = received};
  Entry entry;
  begin(entry, operation)
      .event(parameter<format::kBytesSentType>("Bytes sent", "Send Size in MPI Global OP"), sent);
  if (&operation != &operations::collect)
    entry.event(parameter<format::kBytesReceivedType>("Bytes received", "Recv Size in MPI Global OP"),
                received);
  entry.event(group_type(), communicator);
  if (is_root) entry.event(parameter<format::kIsRootType>("Is the root", "Root in MPI Global OP"), 1);
  enter(entry);
}

CollectiveCall::~CollectiveCall() {
  Exit exit;
  if (record_.communicator != 0) exit.add(format::Tag::kCollective, 0, format::bytes_of(record_));
  leave(exit);
}

PollCall::PollCall(const void* call_site, const Operation& operation)
    : Scope(call_site), operation_(operation), began_ns_(is_wanted() ? monotonic_ns() : 0) {}

void PollCall::finish(bool has_succeeded) {
  if (began_ns_ == 0) return;
  if (has_succeeded) {
    enter(operation_);
    leave();
  } else {
    ++this_thread.failed_tests;
    this_thread.failed_test_ns += monotonic_ns() - began_ns_;
  }
}

}  // namespace extrae::shmem
