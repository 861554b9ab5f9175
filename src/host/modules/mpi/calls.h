// The table of calls as data.
#pragma once

#include <string_view>

#include "host/modules/mpi/recorder.h"
#include "shared/format/catalogue.h"
#include "shared/platform/text.h"

namespace extrae::mpi {

enum class Family : uint32_t {
  kPointToPoint = format::kMpiPointToPointType,
  kCollective,
  kOther,
  kOneSided,
  kFile
};

// clang-format off
enum class Kind : uint8_t {
  kPlain, kQuery, kPoll, kInit, kFinalize, kSessionInit, kSessionFinalize, kNewCommunicator, kFreeCommunicator,
  kSend, kReceive, kExchange, kPostExchange, kPersistent, kStart, kReady, kProbe, kWait, kTest, kFreeRequest,
  kBarrier, kBroadcast, kReduce, kAllReduce, kReduceScatter, kGather, kScatter, kAllGather, kAllToAll,
  kNeighborGather, kNeighborToAll,
  kNewWindow, kFreeWindow, kPut, kGet, kUpdate, kFileAccess,
};

// What an argument is for. The next table has the parameters that play each role.
enum class Role : uint8_t {
  kCount, kType, kDestination, kSource, kTag, kReceiveTag, kComm, kRoot, kOp,
  kRequests, kStatuses, kFlag, kIndex, kIndices, kOutCount, kMessage, kNew, kFreed,
  kSendBuffer, kSendCounts, kSendTypes, kReceiveBuffer, kReceiveCount, kReceiveCounts, kReceiveType, kReceiveTypes,
  kInfo, kSession, kPartitions, kFirstPartition, kLastPartition,
  kWindow, kOrigin, kTarget, kDisplacement, kCompared,
};
inline constexpr auto kRoleNames = std::to_array<std::string_view>({
  "count sendcount origin_count", "datatype sendtype origin_datatype", "dest", "source", "tag sendtag", "tag recvtag", "comm", "root", "op",
  "request requests", "status statuses", "flag", "index", "indices", "outcount", "message", "newcomm newwin", "freed",
  "sendbuf", "sendcounts", "sendtypes", "recvbuf", "recvcount result_count", "recvcounts", "recvtype result_datatype", "recvtypes",
  "info", "session", "partitions", "partition_low", "partition_high",
  "win", "origin_addr", "target_rank", "target_disp", "compare_addr",
});
// clang-format on
static_assert(kRoleNames.size() == static_cast<size_t>(Role::kCompared) + 1);

constexpr bool has_word(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (platform::take_item(words, ' ') == word) return true;
  }
  return false;
}

inline constexpr uint8_t kAbsent = UINT8_MAX;

struct CallInfo {
  const char* name;
  std::string_view parameters;
  Family family;
  uint16_t value;
  uint8_t state;
  Kind kind;
  std::array<uint8_t, kRoleNames.size()> positions;  // by role
  uint32_t region = 0;                               // until it is first recorded
};

// Valid once index_parameters has run.
[[gnu::visibility(
    "hidden")]] extern constinit std::array<CallInfo, static_cast<size_t>(CallId::kNone)> all_calls;
void index_parameters();

}  // namespace extrae::mpi
