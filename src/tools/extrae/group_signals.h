// Tells whether a signal was sent to our whole process group, and so has reached the command too. The kernel
// does not say, so we ask a child that does nothing else whether it has the signal pending.
#pragma once

#include <sys/types.h>

namespace extrae::cli {

class GroupSignals {
 public:
  // The signals must be blocked, and no thread started yet.
  GroupSignals();
  ~GroupSignals();
  GroupSignals(const GroupSignals&) = delete;
  GroupSignals& operator=(const GroupSignals&) = delete;

  // Call it for each signal that we get. It waits a moment, since timeout(1) signals us before the group.
  bool got(int number) const;

 private:
  pid_t child_ = -1;
  int socket_ = -1;
};

}  // namespace extrae::cli
