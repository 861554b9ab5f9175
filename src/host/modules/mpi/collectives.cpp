// Sizes are those of this rank's buffers. An argument is read only on the ranks where MPI gives it a meaning.
#include "host/modules/mpi/communicators.h"
#include "host/modules/mpi/handle_map.h"
#include "host/modules/mpi/job.h"
#include "host/modules/mpi/kinds.h"
#include "shared/format/catalogue.h"

namespace extrae::mpi {
namespace {

struct Sizes {
  uint64_t sent = 0;
  uint64_t received = 0;
};

// This rank's part in a collective.
struct Share {
  Sizes sizes;
  uint32_t communicator = 0;
  bool is_root = false;
};

constinit HandleMap<Share> persistent_collectives;  // by request

// One of a call's two buffers: a block for each peer, with one count and type or a list of them.
class Buffer {
 public:
  static Buffer to_send(const Call& call) {
    return {call, Role::kSendBuffer, Role::kCount, Role::kSendCounts, Role::kType, Role::kSendTypes};
  }
  static Buffer to_receive(const Call& call) {
    const Role type = call.has(Role::kReceiveType) ? Role::kReceiveType : Role::kType;
    return {call, Role::kReceiveBuffer, Role::kReceiveCount, Role::kReceiveCounts, type, Role::kReceiveTypes};
  }

  bool is_in_place() const { return call_.get<void*>(address_) == MPI_IN_PLACE; }

  uint64_t block(int peer) const {
    const int64_t count =
        call_.has_large_counts() ? item<MPI_Count>(count_, counts_, peer) : item<int>(count_, counts_, peer);
    return bytes_in(count, item<MPI_Datatype>(type_, types_, peer));
  }

  uint64_t blocks(int peers) const {
    if (!call_.has(counts_)) return block(0) * peers;
    uint64_t sum = 0;
    for (int peer = 0; peer < peers; ++peer) sum += block(peer);
    return sum;
  }

 private:
  Buffer(const Call& call, Role address, Role count, Role counts, Role type, Role types)
      : call_(call), address_(address), count_(count), counts_(counts), type_(type), types_(types) {}

  template <typename Value>
  Value item(Role single, Role list, int peer) const {
    if (!call_.has(list)) return call_.get<Value>(single);
    const auto* items = call_.get<const Value*>(list);
    return items != nullptr ? items[peer] : Value{};
  }

  const Call& call_;
  Role address_, count_, counts_, type_, types_;
};

struct Neighbors {
  int sources = 0;
  int destinations = 0;
};

Neighbors neighbors_in(MPI_Comm handle, int rank) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(handle, &topology);
  int count = 0;
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(handle, &count);
    return {2 * count, 2 * count};
  }
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(handle, rank, &count);
  Neighbors neighbors{count, count};
  int is_weighted = 0;
  if (topology == MPI_DIST_GRAPH)
    PMPI_Dist_graph_neighbors_count(handle, &neighbors.sources, &neighbors.destinations, &is_weighted);
  return neighbors;
}

bool is_root(const Call& call, const Communicator& group) {
  return call.has(Role::kRoot) && call.get(Role::kRoot) == (group.is_inter ? MPI_ROOT : group.rank);
}

// The root's own block counts on both sides, also when it stays in place.
Sizes gathered(const Buffer& single, const Buffer& all, const Communicator& group, bool at_root) {
  if (!at_root) return {single.block(0), 0};
  if (group.is_inter) return {0, all.blocks(group.peers)};
  return {all.block(group.rank), all.blocks(group.peers)};
}

Sizes rooted_sizes(const Call& call, const Communicator& group) {
  if (call.get(Role::kRoot) == MPI_PROC_NULL) return {};
  const bool at_root = is_root(call, group);
  const Kind kind = call.info().kind;
  if (kind == Kind::kGather) return gathered(Buffer::to_send(call), Buffer::to_receive(call), group, at_root);
  if (kind == Kind::kScatter) {
    const Sizes mirrored = gathered(Buffer::to_receive(call), Buffer::to_send(call), group, at_root);
    return {mirrored.received, mirrored.sent};
  }
  return at_root == (kind == Kind::kBroadcast) ? Sizes{call.bytes(), 0} : Sizes{0, call.bytes()};
}

Sizes sizes_of(const Call& call, const Communicator& group) {
  if (group.size == 0) return {};
  if (call.has(Role::kRoot)) return rooted_sizes(call, group);
  const Buffer out = Buffer::to_send(call);
  const Buffer in = Buffer::to_receive(call);
  switch (call.info().kind) {
    case Kind::kAllReduce: return {call.bytes(), call.bytes()};
    case Kind::kReduceScatter: return {in.blocks(group.size), in.block(group.rank)};
    case Kind::kAllGather:
      return {out.is_in_place() ? in.block(group.rank) : out.block(0), in.blocks(group.peers)};
    case Kind::kAllToAll: return {(out.is_in_place() ? in : out).blocks(group.peers), in.blocks(group.peers)};
    case Kind::kNeighborGather:
    case Kind::kNeighborToAll: {
      const Neighbors neighbors = neighbors_in(call.get<MPI_Comm>(Role::kComm), group.rank);
      const int blocks_out = call.info().kind == Kind::kNeighborGather ? 1 : neighbors.destinations;
      return {out.blocks(blocks_out), in.blocks(neighbors.sources)};
    }
    default: return {};
  }
}

// What one rank gives to or gets from one other; a mean where the blocks differ.
uint64_t block_size(Kind kind, const Communicator& group, Sizes sizes) {
  if (kind == Kind::kAllToAll) return sizes.sent / group.peers;
  if (sizes.sent == 0 || sizes.received == 0) return std::max(sizes.sent, sizes.received);
  return std::min(sizes.sent, sizes.received);
}

void add_to_totals(Totals& totals, Sizes sizes) {
  ++totals.collectives;
  totals.collective_bytes_sent += sizes.sent;
  totals.collective_bytes_received += sizes.received;
}

void add_share(Batch& entry, const Share& share) {
  entry.event(named<format::kBytesSentType>("Send Size in MPI Global OP"), share.sizes.sent);
  entry.event(named<format::kBytesReceivedType>("Recv Size in MPI Global OP"), share.sizes.received);
  add_communicator(entry, share.communicator);
  if (share.is_root) entry.event(named<format::kIsRootType>("Root in MPI Global OP"), 1);
}

// Also while nothing is recorded, since it may be started later. No data moves until then.
int make_persistent_collective(Call& call) {
  const Communicator group = communicator_of(call);
  Batch entry;
  call.begin(entry);
  if (call.is_recorded()) add_communicator(entry, group.number);
  call.enter(entry);
  const int result = call.forward();
  if (result == MPI_SUCCESS) {
    persistent_collectives.set(word_of(*call.get<MPI_Request*>(Role::kRequests)),
                               {sizes_of(call, group), group.number, is_root(call, group)});
  }
  call.leave();
  return result;
}

int record(Call& call) {
  const Communicator group = communicator_of(call);
  const Sizes sizes = sizes_of(call, group);
  if (!call.is_recorded()) {
    add_to_totals(call.thread().totals, sizes);
    return call.forward();
  }
  Batch entry;
  call.begin(entry);
  add_share(entry, {sizes, group.number, is_root(call, group)});
  call.enter(entry);

  const int result = call.forward();
  Batch exit;
  if (call.is_recorded() && result == MPI_SUCCESS && group.number != 0) {
    const int root = call.has(Role::kRoot) ? std::max(call.get(Role::kRoot), -1) : -1;
    const format::Collective done{call.info().value,
                                  group.number,
                                  static_cast<uint32_t>(root),
                                  static_cast<uint32_t>(group.size),
                                  block_size(call.info().kind, group, sizes),
                                  sizes.sent,
                                  sizes.received};
    exit.add(format::Tag::kCollective, 0, format::bytes_of(done));
  }
  call.leave(exit);
  return result;
}

}  // namespace

int start_collectives(Call& call, Batch& entry, std::span<const MPI_Request> handles) {
  std::optional<Share> sum;
  int of_world = 0;
  for (const auto handle : handles) {
    const std::optional<Share> share = persistent_collectives.find(word_of(handle));
    if (!share) continue;
    of_world += share->communicator == world.number ? 1 : 0;
    if (call.is_observed() && !call.is_recorded()) add_to_totals(call.thread().totals, share->sizes);
    if (!sum) sum = {{}, share->communicator};
    *sum = {{sum->sizes.sent + share->sizes.sent, sum->sizes.received + share->sizes.received},
            sum->communicator == share->communicator ? sum->communicator : 0,
            sum->is_root || share->is_root};
  }
  if (sum && call.is_recorded()) add_share(entry, *sum);
  return of_world;
}

void forget_collective(MPI_Request handle) { persistent_collectives.erase(word_of(handle)); }

int collective(Call& call) {
  if (call.has(Role::kInfo)) return make_persistent_collective(call);
  const int result = call.is_observed() ? record(call) : call.forward();
  if (call.get<MPI_Comm>(Role::kComm) == MPI_COMM_WORLD) count_world_collective();
  return result;
}

}  // namespace extrae::mpi
