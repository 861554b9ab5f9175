// The records around one call. Each class lives for as long as the library's function runs.
#pragma once

#include <cstdint>

#include "host/modules/shmem/active_sets.h"
#include "host/modules/shmem/operations.h"
#include "host/modules/support/callers.h"
#include "host/modules/support/clocks.h"
#include "shared/format/payloads.h"

namespace extrae::shmem {

// Set by shmem_init, before other threads may call.
struct Job {
  int pe = -1;  // also after shmem_finalize
  int pe_count = 0;
  bool records_local_transfers = false;
  bool reads_counters = false;
  modules::Callers callers;
};
[[gnu::visibility("hidden")]] extern constinit Job job;

using modules::monotonic_ns;

// The library calls its own public functions, and only the outermost call is the program's.
class Scope {
 public:
  explicit Scope(const void* call_site);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  bool is_outermost() const { return is_outermost_; }
  bool is_wanted() const { return is_outermost_ && job.pe >= 0 && modules::is_gate_open(); }
  void enter(const Operation& operation);
  // Does nothing unless the entry was recorded.
  void leave();

 protected:
  using Entry = modules::Batch<modules::Callers::kWords + 16>;
  using Exit = modules::Batch<8>;

  Entry& begin(Entry& entry, const Operation& operation);
  void enter(const Entry& entry);
  bool is_entered() const { return is_entered_; }
  void leave(Exit& exit);

 private:
  const void* call_site_;
  extrae_region_t region_ = 0;
  bool is_outermost_;
  bool is_entered_ = false;
};

class PlainCall : Scope {
 public:
  PlainCall(const void* call_site, const Operation& operation);
  ~PlainCall();
};

class TransferCall : Scope {
 public:
  TransferCall(const void* call_site, const Operation& operation, uint64_t bytes, int target);
  ~TransferCall();

 private:
  format::Transfer record_{};
};

class CollectiveCall : Scope {
 public:
  // `block` is what one PE gives to one other, and `root` counts within the set.
  CollectiveCall(const void* call_site, const Operation& operation, ActiveSet set, uint64_t block = 0,
                 int root = -1);
  ~CollectiveCall();

 private:
  format::Collective record_{};
};

// A test is recorded only once it has succeeded. Those that failed are counted at the thread's next call.
class PollCall : Scope {
 public:
  PollCall(const void* call_site, const Operation& operation);
  void finish(bool has_succeeded);

 private:
  const Operation& operation_;
  uint64_t began_ns_;
};

}  // namespace extrae::shmem
