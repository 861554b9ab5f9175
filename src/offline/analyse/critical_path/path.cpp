#include "offline/analyse/critical_path/path.h"

#include <algorithm>
#include <map>

namespace extrae::report::critical {

// One sweep backwards, which uses each wait at most once, and so ends whatever the trace is like.
Path follow_path(const io::SpillSorter<Wait>& waits, const Extent& extent) {
  Path path;
  path.begin = path.end = extent.last_time;
  uint32_t thread = extent.last_thread;
  const auto go_back_to = [&](uint64_t time, const Cause& cause) {
    if (time < path.begin || cause.reason != Reason::kNone)
      path.steps.add({time, path.begin, path.steps.size(), thread, cause});
    path.begin = time;
  };
  // A coarse clock gives one time to a whole chain. By thread, the latest cause of a wait that ends then.
  std::map<uint32_t, Cause> instant;
  for (io::SpillSorter<Wait>::Reader reader(waits); reader.peek() != nullptr;) {
    const uint64_t end = reader.peek()->end;
    instant.clear();
    for (; reader.peek() != nullptr && reader.peek()->end == end; reader.pop()) {
      if (end <= path.begin) instant.try_emplace(reader.peek()->thread, reader.peek()->cause);
    }
    while (end <= path.begin) {
      const auto wait = instant.extract(thread);
      if (wait.empty()) break;
      go_back_to(end, {});
      go_back_to(wait.mapped().time, wait.mapped());
      thread = wait.mapped().thread;
    }
  }
  go_back_to(std::min(extent.first_times[thread], path.begin), {});
  path.steps.finish();
  return path;
}

}  // namespace extrae::report::critical
