// The operations of OpenSHMEM. The forms of one for each type and context share its generic name.
// call_patterns.h knows the values.
#pragma once

#include <cstdint>

namespace extrae::shmem {

// Paraver's.
enum State : uint8_t {
  kSynchronization = 5,
  kTest = 6,
  kWaiting = 8,
  kGroupCommunication = 13,
  kOthers = 15,
  kRemoteAccess = 20,
  kAtomic = 21,
  kOrdering = 22,
  kLocking = 23,
  kAllocating = 30,
  kFreeing = 31,
};

// The name without "shmem_", the value, the state, and for a transfer how many times its size goes out and
// comes back.
// clang-format off
#define EXTRAE_SHMEM_OPERATIONS(X) \
  X(put, 1, kRemoteAccess, 1, 0) \
  X(p, 2, kRemoteAccess, 1, 0) \
  X(iput, 3, kRemoteAccess, 1, 0) \
  X(put_nbi, 4, kRemoteAccess, 1, 0) \
  X(get, 5, kRemoteAccess, 0, 1) \
  X(g, 6, kRemoteAccess, 0, 1) \
  X(iget, 7, kRemoteAccess, 0, 1) \
  X(get_nbi, 8, kRemoteAccess, 0, 1) \
  X(atomic_set, 10, kAtomic, 1, 0) \
  X(atomic_add, 11, kAtomic, 1, 0) \
  X(atomic_inc, 12, kAtomic, 1, 0) \
  X(atomic_and, 13, kAtomic, 1, 0) \
  X(atomic_or, 14, kAtomic, 1, 0) \
  X(atomic_xor, 15, kAtomic, 1, 0) \
  X(atomic_fetch, 16, kAtomic, 0, 1) \
  X(atomic_swap, 17, kAtomic, 1, 1) \
  X(atomic_fetch_add, 18, kAtomic, 1, 1) \
  X(atomic_fetch_inc, 19, kAtomic, 1, 1) \
  X(atomic_fetch_and, 20, kAtomic, 1, 1) \
  X(atomic_fetch_or, 21, kAtomic, 1, 1) \
  X(atomic_fetch_xor, 22, kAtomic, 1, 1) \
  X(atomic_compare_swap, 23, kAtomic, 2, 1) \
  X(init, 31, kOthers, 0, 0) \
  X(finalize, 32, kOthers, 0, 0) \
  X(global_exit, 33, kOthers, 0, 0) \
  X(barrier_all, 40, kSynchronization, 0, 0) \
  X(barrier, 41, kSynchronization, 0, 0) \
  X(sync_all, 42, kSynchronization, 0, 0) \
  X(sync, 43, kSynchronization, 0, 0) \
  X(broadcast, 44, kGroupCommunication, 0, 0) \
  X(collect, 45, kGroupCommunication, 0, 0) \
  X(fcollect, 46, kGroupCommunication, 0, 0) \
  X(alltoall, 47, kGroupCommunication, 0, 0) \
  X(alltoalls, 48, kGroupCommunication, 0, 0) \
  X(and_to_all, 49, kGroupCommunication, 0, 0) \
  X(or_to_all, 50, kGroupCommunication, 0, 0) \
  X(xor_to_all, 51, kGroupCommunication, 0, 0) \
  X(max_to_all, 52, kGroupCommunication, 0, 0) \
  X(min_to_all, 53, kGroupCommunication, 0, 0) \
  X(sum_to_all, 54, kGroupCommunication, 0, 0) \
  X(prod_to_all, 55, kGroupCommunication, 0, 0) \
  X(fence, 60, kOrdering, 0, 0) \
  X(quiet, 61, kOrdering, 0, 0) \
  X(wait_until, 62, kWaiting, 0, 0) \
  X(test, 63, kTest, 0, 0) \
  X(set_lock, 64, kLocking, 0, 0) \
  X(clear_lock, 65, kLocking, 0, 0) \
  X(test_lock, 66, kLocking, 0, 0) \
  X(malloc, 70, kAllocating, 0, 0) \
  X(calloc, 71, kAllocating, 0, 0) \
  X(align, 72, kAllocating, 0, 0) \
  X(realloc, 73, kAllocating, 0, 0) \
  X(free, 74, kFreeing, 0, 0) \
  X(ctx_create, 75, kOthers, 0, 0) \
  X(ctx_destroy, 76, kOthers, 0, 0)
// clang-format on

}  // namespace extrae::shmem
