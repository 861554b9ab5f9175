// The start and the end of the library, where the PEs become the tasks of one run.
#pragma once

#include "host/modules/shmem/call.h"

namespace extrae::shmem {

class InitCall : Scope {
 public:
  explicit InitCall(const void* call_site);
  ~InitCall();

  void fail() { is_first_ = false; }

 private:
  bool is_first_;
};

class FinalizeCall : Scope {
 public:
  explicit FinalizeCall(const void* call_site);
  ~FinalizeCall();

 private:
  bool is_last_;
};

// The PE leaves without the others, so it must not wait for them.
class GlobalExitCall : Scope {
 public:
  explicit GlobalExitCall(const void* call_site);
};

}  // namespace extrae::shmem
