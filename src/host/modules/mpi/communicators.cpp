// Members agree on a communicator's id without a message. It is a hash of where it came from, who is in it,
// and how many like it came before, which all members count alike because they make them together.
#include "host/modules/mpi/communicators.h"

#include <atomic>
#include <cstdio>
#include <numeric>

#include "host/modules/mpi/handle_map.h"
#include "host/modules/mpi/job.h"
#include "host/modules/mpi/kinds.h"

namespace extrae::mpi {

constinit Communicator world{};

namespace {

constexpr int kMostDimensions = 32;

constinit HandleMap<Communicator> communicators;
constinit HandleMap<uint64_t> made_before;
constinit std::atomic<uint32_t> last_number{0};

uint64_t hash_of(std::span<const int> tasks) {
  return std::accumulate(tasks.begin(), tasks.end(), uint64_t{0}, mix);
}

// Frees the group. False if a member is of another job.
bool find_tasks(MPI_Group group, std::span<int> tasks) {
  const Scratch<int> ranks(tasks.size());
  if (ranks.data() != nullptr) {
    std::iota(ranks.data(), ranks.data() + tasks.size(), 0);
    PMPI_Group_translate_ranks(group, static_cast<int>(tasks.size()), ranks.data(), world_group,
                               tasks.data());
  }
  PMPI_Group_free(&group);
  return ranks.data() != nullptr && std::ranges::count(tasks, MPI_UNDEFINED) == 0;
}

void define_topology(MPI_Comm handle, uint32_t number) {
  int topology = MPI_UNDEFINED;
  int dimensions = 0;
  PMPI_Topo_test(handle, &topology);
  if (topology == MPI_CART) PMPI_Cartdim_get(handle, &dimensions);
  if (dimensions <= 0 || dimensions > kMostDimensions) return;
  std::array<std::array<int, kMostDimensions>, 3> lists{};
  PMPI_Cart_get(handle, dimensions, lists[0].data(), lists[1].data(), lists[2].data());
  std::array<char, size_t{3} * 12 * kMostDimensions + 32> text;
  size_t size = std::snprintf(text.data(), text.size(), "cartesian%c%u", '\0', number);
  for (const auto& list : lists) {
    for (int index = 0; index < dimensions; ++index)
      size += std::snprintf(&text[size], text.size() - size, "%c%d", index == 0 ? ';' : ',', list[index]);
  }
  modules::Batch<sizeof text / format::kWordSize + 1>()
      .add(format::Tag::kProperty, 0, std::as_bytes(std::span(text.data(), size)))
      .define();
}

// Tasks at equal distances are written as a run, and a long list goes on in further records.
void define(const Communicator& made, std::span<const int> tasks) {
  constexpr int kRunMark = -1;
  constexpr size_t kRunWords = 4;
  constexpr size_t kWordsInRecord = 512;
  // The records of two lists must not mix.
  constinit static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  format::Communicator definition{made.global_id, made.number, static_cast<uint32_t>(made.size)};
  for (; !tasks.empty(); definition.local_size = 0) {
    std::array<int, kWordsInRecord> words;
    size_t size = 0;
    while (!tasks.empty() && size + kRunWords <= words.size()) {
      const int stride = tasks.size() > 1 ? tasks[1] - tasks[0] : 0;
      size_t length = 1;
      while (length < tasks.size() && tasks[length] - tasks[length - 1] == stride) ++length;
      if (length > kRunWords) {
        for (const int word : {kRunMark, tasks[0], static_cast<int>(length), stride}) words[size++] = word;
      } else {
        words[size++] = tasks[0];
      }
      tasks = tasks.subspan(length > kRunWords ? length : 1);
    }
    modules::Batch<kWordsInRecord>()
        .add(format::Tag::kCommunicator, 0, format::bytes_of(definition),
             std::as_bytes(std::span(words.data(), size)))
        .define();
  }
  pthread_mutex_unlock(&mutex);
}

// `identify` makes the global id from a hash of the members.
template <typename Identify>
Communicator describe(MPI_Comm handle, Identify identify) {
  Communicator made{};
  int is_inter = 0;
  PMPI_Comm_test_inter(handle, &is_inter);
  PMPI_Comm_rank(handle, &made.rank);
  PMPI_Comm_size(handle, &made.size);
  made.is_inter = is_inter != 0;
  made.peers = made.size;
  if (made.is_inter) PMPI_Comm_remote_size(handle, &made.peers);

  const size_t count = made.size + (made.is_inter ? made.peers : 0);
  const Scratch<int> room(count);
  if (room.data() == nullptr) return made;
  const std::span<int> tasks(room.data(), count);
  MPI_Group group = MPI_GROUP_NULL;
  PMPI_Comm_group(handle, &group);
  bool is_in_job = find_tasks(group, tasks.first(made.size));
  if (made.is_inter) {
    PMPI_Comm_remote_group(handle, &group);
    is_in_job = find_tasks(group, tasks.subspan(made.size)) && is_in_job;
  }
  if (!is_in_job) {
    if (modules::is_gate_open()) modules::runtime().warn("messages to and from other MPI jobs get no arrows");
    return made;
  }
  // A sum, since each side of an intercommunicator has the groups in its own order.
  made.global_id = identify(hash_of(tasks.first(made.size)) + hash_of(tasks.subspan(made.size)));
  made.number = ++last_number;
  define(made, tasks);
  if (!made.is_inter) define_topology(handle, made.number);
  return made;
}

void remember_new(const Call& call, MPI_Comm handle) {
  uint64_t origin = call.has(Role::kComm) ? communicator_of(call).global_id : 0;
  if (call.has(Role::kTag)) origin = mix(origin, call.get(Role::kTag));
  const auto identify = [origin](uint64_t members) {
    const uint64_t key = mix(origin, members);
    return mix(key, made_before.update(key, [](uint64_t& count) { ++count; }));
  };
  // That of a nonblocking call cannot be asked yet, but is a copy of its parent.
  const auto model = call.has(Role::kRequests) ? call.get<MPI_Comm>(Role::kComm) : handle;
  communicators.set(word_of(handle), describe(model, identify));
}

// It is MPI_COMM_SELF, or was made by a call that is not in the table.
[[gnu::noinline]] Communicator remember_unseen(MPI_Comm handle) {
  if (handle == MPI_COMM_NULL || word_of(handle) == 0) return {};
  const Communicator found = describe(handle, [](uint64_t members) { return mix(members, 0); });
  communicators.set(word_of(handle), found);
  return found;
}

}  // namespace

void define_world() {
  world = describe(MPI_COMM_WORLD, [](uint64_t /*members*/) { return format::kWorldId; });
}

Communicator find_communicator(MPI_Comm handle) {
  const std::optional<Communicator> known = communicators.find(word_of(handle));
  return known ? *known : remember_unseen(handle);
}

int make_communicator(Call& call) {
  call.enter();
  const int result = call.forward();
  const auto* made = call.get<MPI_Comm*>(Role::kNew);
  if (result == MPI_SUCCESS && *made != MPI_COMM_NULL) remember_new(call, *made);
  call.leave();
  return result;
}

int free_communicator(Call& call) {
  // First, since another thread may be given the handle as soon as it is free.
  if (const auto* handle = call.get<MPI_Comm*>(Role::kFreed)) communicators.erase(word_of(*handle));
  return call.forward_in_region();
}

}  // namespace extrae::mpi
