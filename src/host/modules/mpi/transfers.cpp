// One-sided calls and file access.
#include "host/modules/mpi/communicators.h"
#include "host/modules/mpi/handle_map.h"
#include "host/modules/mpi/kinds.h"
#include "shared/format/catalogue.h"

namespace extrae::mpi {
namespace {

struct Window {
  uint32_t communicator;
  uint32_t number;  // among the windows of that communicator, so all members agree on it
};

constinit HandleMap<Window> windows;
constinit HandleMap<uint32_t> windows_made;  // by communicator

void measure(const Call& call, format::Transfer& transfer) {
  if (call.info().kind != Kind::kUpdate) {
    (call.info().kind == Kind::kPut ? transfer.sent : transfer.received) = call.bytes();
    return;
  }
  const bool only_reads = call.has(Role::kOp) && call.get<MPI_Op>(Role::kOp) == MPI_NO_OP;
  if (call.has(Role::kCount)) {
    transfer.received = bytes_in(call.count(Role::kReceiveCount), call.get<MPI_Datatype>(Role::kReceiveType));
    if (!only_reads) transfer.sent = call.bytes();
  } else {
    transfer.received = bytes_in(1, call.get<MPI_Datatype>(Role::kType));
    if (!only_reads) transfer.sent = transfer.received * (call.has(Role::kCompared) ? 2 : 1);
  }
}

}  // namespace

int make_window(Call& call) {
  const int result = call.forward_in_region();
  if (result != MPI_SUCCESS) return result;
  const uint32_t communicator = communicator_of(call).number;
  const uint32_t number = windows_made.update(communicator, [](uint32_t& count) { ++count; });
  windows.set(word_of(*call.get<MPI_Win*>(Role::kNew)), {communicator, number});
  return result;
}

int free_window(Call& call) {
  if (const auto* handle = call.get<MPI_Win*>(Role::kFreed)) windows.erase(word_of(*handle));
  return call.forward_in_region();
}

int access_window(Call& call) {
  const int target = call.get(Role::kTarget);
  if (!call.is_recorded() || target == MPI_PROC_NULL) return call.forward_in_region();
  const Window window = windows.find(word_of(call.get<MPI_Win>(Role::kWindow))).value_or(Window{});
  format::Transfer transfer{
      call.info().value, window.communicator, static_cast<uint32_t>(target), window.number, 0, 0};
  measure(call, transfer);
  Batch entry;
  call.begin(entry);
  entry.event(named<format::kTransferSizeType>("MPI One-sided size"),
              transfer.received != 0 ? transfer.received : transfer.sent);
  entry.event(named<format::kTargetRankType>("MPI One-sided target rank"), target);
  entry.event(named<format::kOriginAddressType>("MPI One-sided origin address"),
              call.get<Word>(Role::kOrigin));
  entry.event(named<format::kTargetDisplacementType>("MPI One-sided target displacement"),
              call.get<Word>(Role::kDisplacement));
  // Without it, a reader of the .prv could not tell which task the target is.
  add_communicator(entry, window.communicator);
  call.enter(entry);

  const int result = call.forward();
  Batch exit;
  if (call.is_recorded() && result == MPI_SUCCESS && window.communicator != 0)
    exit.add(format::Tag::kTransfer, 0, format::bytes_of(transfer));
  call.leave(exit);
  return result;
}

int access_file(Call& call) {
  if (!call.is_recorded()) return call.forward();
  Batch entry;
  call.begin(entry);
  entry.event(named<format::kMpiFileSizeType>("MPI I/O size in bytes"), call.bytes());
  call.enter(entry);
  const int result = call.forward();
  call.leave();
  return result;
}

}  // namespace extrae::mpi
