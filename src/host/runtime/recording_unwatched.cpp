// Streams whose threads will not tell us when they end.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "host/runtime/recording.h"

namespace extrae::runtime {

void Recording::release_streams_of_ended_threads() {
  const auto find_ended = [this]() -> Stream* {
    const platform::Holding holding(lock_);
    for (Stream* stream = streams_; stream != nullptr; stream = stream->next) {
      const uint32_t thread = stream->unwatched_thread;
      if (thread != 0 && syscall(SYS_tgkill, getpid(), thread, 0) != 0 && errno == ESRCH) return stream;
    }
    return nullptr;
  };
  while (Stream* stream = find_ended()) {
    stream->chunk.add(clock().now(), format::Tag::kThreadEnd, 0);
    detach(stream);
  }
}

}  // namespace extrae::runtime
