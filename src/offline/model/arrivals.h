// Another tool's trace may have a message that arrives before it was sent. Paraver draws that, but other
// formats' readers break on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::model {

class Arrivals {
 public:
  uint64_t time_of(const model::Arrow& message) {
    const uint64_t arrival = std::max(message.sent, message.received);
    moved_ += arrival != message.received ? 1 : 0;
    largest_move_ = std::max(largest_move_, arrival - message.received);
    return arrival;
  }

  void report(const std::string& output, io::Findings& findings) const {
    findings.warn_of(output + ": drew ", moved_, "message",
                     " as received when sent, since the trace has the receive first, by at most " +
                         std::to_string(largest_move_) + " ns");
  }

 private:
  uint64_t moved_ = 0;
  uint64_t largest_move_ = 0;
};

}  // namespace extrae::model
