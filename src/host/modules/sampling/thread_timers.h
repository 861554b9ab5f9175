// A timer for each thread of the process but the watcher.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>

#include "host/modules/sampling/plan.h"

namespace extrae::modules::sampling {

class ThreadTimers {
 public:
  // Deletes the timers of threads that have ended, and makes those of new ones.
  void update(const Plan& plan);
  // For a thread that announces itself.
  void add_new(pid_t thread, const Plan& plan);
  void clear();
  size_t size() const { return size_; }

 private:
  struct Entry {
    pid_t thread;
    int timer;  // the kernel's number, or -1 if the thread has none
  };

  void drop_ended();
  void add(pid_t thread, const Plan& plan, bool has_room = true);

  std::array<Entry, 32768> entries_;  // in order of thread
  size_t size_ = 0;
  size_t last_alive_ = 0;  // the size after the latest drop
};

}  // namespace extrae::modules::sampling
