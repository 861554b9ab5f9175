#include "offline/read/raw/rows/thread_numbers.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace extrae::raw {
namespace {

// The kernel's thread ids, by stream.
std::map<uint32_t, uint32_t> threads_of(const FileIndex& index) {
  std::map<uint32_t, uint32_t> threads;
  for (const StreamIndex& stream : index.threads) threads.emplace(stream.id, stream.os_thread);
  for (const TotalsIndex& table : index.totals) threads.emplace(table.parts.id, table.parts.os_thread);
  threads.erase(format::kDefinitionStream);
  return threads;
}

}  // namespace

void number_threads_across_files(const std::vector<TaskPlan>& tasks, std::vector<Source>& sources) {
  for (const TaskPlan& task : tasks) {
    if (task.sources.size() < 2) continue;
    const Source& first = sources[task.sources.front()];
    std::unordered_map<uint32_t, uint32_t> numbers{{first.index.file.pid, first.first_stream}};
    uint32_t last_number = first.first_stream;
    for (const uint32_t index : task.sources) {
      Source& source = sources[index];
      const std::map<uint32_t, uint32_t> threads = threads_of(source.index);
      for (const auto& [stream, os_thread] : threads) {
        const auto known = numbers.find(os_thread);
        uint32_t number = known != numbers.end() ? known->second : last_number + 1;
        if (&source == &first) number = stream;
        last_number = std::max(last_number, number);
        if (number != stream) source.thread_numbers[stream] = number;
      }
      // Afterwards, since an id that comes twice in one file is that of two threads.
      for (const auto& [stream, os_thread] : threads) numbers[os_thread] = thread_number(source, stream);
    }
  }
}

}  // namespace extrae::raw
