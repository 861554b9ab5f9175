// The roles of the calls, by Extrae's values for MPI and pthreads and by ours for OpenSHMEM and UPC.
#include "offline/classic/reserved.h"
#include "shared/format/call_patterns.h"

namespace extrae::classic {
namespace {

using model::Action;
using model::Atomic;
using model::Family;
using model::Pattern;
using model::Role;
using model::Variant;
using model::Wait;

template <typename Field>
struct Calls {
  Field field;
  std::initializer_list<int64_t> values;
};

template <typename Field>
void set_by_value(Field& field, int64_t value, std::initializer_list<Calls<Field>> table) {
  for (const Calls<Field>& calls : table) {
    if (std::ranges::count(calls.values, value) > 0) field = calls.field;
  }
}

void add_mpi_role(Event call, Role& role) {
  if (call.type == format::kMpiPointToPointType) role.family = Family::kPointToPoint;
  if (call.type == format::kMpiOneSidedType) role.family = Family::kOneSided;
  if (call.type == format::kMpiIoType)
    role.family = call.value == 141 || call.value == 142 ? Family::kFileMetadata : Family::kFileData;
  set_by_value(role.action, call.value,
               {{Action::kPostReceive, {4, 123, 124, 193, 301, 302}},
                {Action::kProbe, {61, 62, 190, 191}},
                {Action::kComplete, {5, 6, 59, 60}}});
  set_by_value(role.atomic, call.value,
               {{Atomic::kAccumulate, {67, 353}},
                {Atomic::kFetchAndAccumulate, {172, 184, 354}},
                {Atomic::kCompareAndSwap, {185}}});
  if (call.type != format::kMpiCollectiveType) {
    // Init, Finalize, those that make communicators or windows, Win_free, Win_fence, File_open and
    // File_close.
    set_by_value(role.wait, call.value,
                 {{Wait::kForAll, {31, 32, 21, 22, 23, 43, 49, 194, 63, 64, 68, 141, 142, 355, 356, 357}}});
    return;
  }
  role.family = Family::kCollective;
  role.wait = Wait::kForSome;
  set_by_value(role.wait, call.value, {{Wait::kForAll, {8, 10, 11, 17, 80, 168}}});
  set_by_value(role.variant, call.value,
               {{Variant::kVector, {12, 14, 16, 18, 159, 161, 163, 165}},
                {Variant::kGeneral, {170, 171}},
                {Variant::kBlock, {168, 169}},
                {Variant::kExclusive, {214, 215}}});
  role.is_nonblocking = call.value >= 154 && call.value <= 167;
  set_by_value(role.is_nonblocking, call.value, {{true, {169, 171, 215}}});
}

void add_pgas_role(Event call, Role& role) {
  if (is_one_sided(role.pattern)) role.family = Family::kOneSided;
  if (is_collective(role.pattern)) {
    role.family = Family::kCollective;
    role.completes_transfers = role.pattern == Pattern::kBarrier;
    role.wait = role.pattern == Pattern::kBarrier || role.pattern == Pattern::kAllReduce ? Wait::kForAll
                                                                                         : Wait::kForSome;
  }
  if (call.type != format::kShmemCallType) return;
  // shmem_sync_all and shmem_sync; then shmem_init, shmem_finalize, and the calls of the symmetric heap.
  set_by_value(role.completes_transfers, call.value, {{false, {42, 43}}});
  set_by_value(role.wait, call.value, {{Wait::kForAll, {31, 32, 70, 71, 72, 73, 74}}});
  set_by_value(role.atomic, call.value,
               {{Atomic::kAccumulate, {10, 11, 13, 14, 15}},
                {Atomic::kIncrement, {12}},
                {Atomic::kFetchAndAccumulate, {16, 20, 21, 22}},
                {Atomic::kSwap, {17}},
                {Atomic::kFetchAndAdd, {18}},
                {Atomic::kFetchAndIncrement, {19}},
                {Atomic::kCompareAndSwap, {23}}});
}

}  // namespace

Role role_of(Event region) {
  Role role{.pattern = format::pattern_of(region.type, region.value)};
  const model::Paradigm paradigm = paradigm_of(region.type);
  if (paradigm == model::Paradigm::kMpi) {
    add_mpi_role(region, role);
  } else if (is_communication(paradigm)) {
    add_pgas_role(region, role);
  }
  if (region.type == format::kMpiOtherType || region.type == format::kShmemCallType)
    set_by_value(role.action, region.value, {{Action::kInit, {31}}, {Action::kFinalize, {32}}});
  if (region.type == format::kPthreadCallType) {
    set_by_value(role.action, region.value,
                 {{Action::kExitThread, {1}},
                  {Action::kCreateThread, {2}},
                  {Action::kJoinThread, {3}},
                  {Action::kLock, {5, 6, 8}},
                  {Action::kUnlock, {7, 9}},
                  {Action::kSignal, {10, 11, 102, 104}},
                  {Action::kConditionWait, {12, 101, 103}},
                  {Action::kThreadBarrier, {13}}});
  }
  if (region.type == format::kProcessCallType)
    set_by_value(role.action, region.value, {{Action::kWaitForChild, {2, 3, 5, 101, 102, 103, 104}}});
  if (region.type == format::kTaskgroupType && region.value == 2) role.action = Action::kTaskWait;
  set_by_value(role.action, region.type,
               {{Action::kBurst, {format::kBurstType}},
                {Action::kThreadRoutine, {format::kThreadRoutineType}},
                {Action::kSpanWork, {format::kSpanWorkType}},
                {Action::kFork, {format::kParallelType}},
                {Action::kParallelWork, {format::kOpenMpFunctionType}},
                {Action::kTask, {format::kExecutedTaskType}},
                {Action::kTaskWait, {format::kTaskwaitType}},
                {Action::kTeamBarrier, {format::kOpenMpBarrierType}},
                {Action::kTeamJoin, {format::kOpenMpJoinType}},
                {Action::kWorkflowProcess, {format::kWorkflowProcessType}},
                {Action::kWorkflowTask, {format::kWorkflowTaskType}}});
  return role;
}

}  // namespace extrae::classic
