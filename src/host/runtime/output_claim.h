// Tells the processes that name the same outputs whether their lives overlap, through their lock file.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <utility>

#include "shared/platform/fixed_text.h"

namespace extrae::runtime {

// A forked child does not inherit it. Every method needs a HostGuard.
class OutputClaim {
 public:
  // Returns the overlap id: that of the others if one of them was alive after `birth_wall_ns`, or a new one.
  uint64_t take(const platform::Path& lock_path, uint64_t birth_wall_ns);
  static bool would_join(const platform::Path& lock_path, uint64_t birth_wall_ns);
  // Notes that this process was alive until now.
  void release(const platform::Path& lock_path);
  // In the child of a fork.
  void forget();

  // For a shell script, which counts as alive until it ends or this is called again with 0.
  static void name_script(const platform::Path& lock_path, uint32_t pid);
  // Whether any of them began or ended since then.
  static bool was_active_since(const platform::Path& lock_path, uint64_t wall_ns);

 private:
  void* mapping_ = nullptr;  // of the file; it keeps the lock after its descriptor is closed
  // Before Linux 3.15 the lock is the process's, and lasts only while this stays open.
  int descriptor_ = 0;  // none, since the process's state must begin as zeros to take no room in the library
  std::pair<dev_t, ino_t> file_;
};

}  // namespace extrae::runtime
