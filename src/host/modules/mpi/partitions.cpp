// Partitioned communication. Each start of such a request is one message, sent when its last partition is
// ready.
#include "host/modules/mpi/kinds.h"
#include "host/modules/mpi/messages.h"

namespace extrae::mpi {
namespace {

struct PartitionedSend {
  format::MessageEnd end;
  int partitions;
  int ready;
};

constinit HandleMap<PartitionedSend> sends;  // by request
constinit HandleMap<uint32_t> channels;      // how many were set up, by direction, communicator, rank and tag

int newly_ready(const Call& call) {
  if (call.has(Role::kPartitions)) return call.get(Role::kPartitions);
  return call.has(Role::kFirstPartition)
             ? call.get(Role::kLastPartition) - call.get(Role::kFirstPartition) + 1
             : 1;
}

}  // namespace

void set_up_partitions(const Call& call, format::MessageEnd& end, bool is_send) {
  const int partitions = call.get(Role::kPartitions);
  end.size = partitions * bytes_in(call.get<MPI_Count>(Role::kCount), call.get<MPI_Datatype>(Role::kType));
  const uint64_t key = mix(mix(is_send ? 1 : 2, format::route_of(end)), end.communicator);
  end.channel = channels.update(key, [](uint32_t& count) { ++count; });
  if (is_send) sends.set(word_of(*call.get<MPI_Request*>(Role::kRequests)), {end, partitions, 0});
}

void forget_partitions(MPI_Request handle) { sends.erase(word_of(handle)); }

int mark_ready(Call& call) {
  bool is_whole = false;
  const PartitionedSend send =
      sends.update(word_of(call.get<MPI_Request>(Role::kRequests)), [&](PartitionedSend& stored) {
        stored.ready += newly_ready(call);
        is_whole = stored.ready >= stored.partitions;
        if (is_whole) stored.ready = 0;
      });
  enter_with_send(call, is_whole ? send.end : format::MessageEnd{});
  const int result = call.forward();
  call.leave();
  return result;
}

}  // namespace extrae::mpi
