// Tells the processes that name the same outputs whether their lives overlap, through their lock file.
#pragma once

#include <cstdint>

#include "shared/platform/fixed_text.h"

namespace extrae::runtime {

// It holds no descriptor, and a forked child does not inherit it. Every method needs a HostGuard.
class OutputClaim {
 public:
  // Returns the overlap id: that of the others if one of them was alive after `birth_wall_ns`, or a new one.
  uint64_t take(const platform::Path& lock_path, uint64_t birth_wall_ns);
  static bool would_join(const platform::Path& lock_path, uint64_t birth_wall_ns);
  // Notes that this process was alive until now.
  void release(const platform::Path& lock_path);
  // In the child of a fork.
  void forget() { lock_ = nullptr; }

  // For a shell script, which counts as alive until it ends or this is called again with 0.
  static void name_script(const platform::Path& lock_path, uint32_t pid);
  // Whether any of them began or ended since then.
  static bool was_active_since(const platform::Path& lock_path, uint64_t wall_ns);

 private:
  void* lock_ = nullptr;  // a mapping of the file, which keeps the lock after its descriptor is closed
};

}  // namespace extrae::runtime
