#include "offline/read/raw/rows/thread_tasks.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "offline/read/raw/files/cursor.h"
#include "shared/platform/text.h"

namespace extrae::raw {
namespace {

using Claims = std::map<uint32_t, uint32_t>;  // task ids, by the kernel's thread id

Claims claims_in(ChunkStore& store, const FileIndex& index) {
  Claims claims;
  for (Cursor cursor(store, index.definitions); cursor.next();) {
    const Record& record = cursor.record();
    if (record.tag != format::Tag::kProperty || text_of(record, 0) != kThreadTaskKey) continue;
    std::string_view text = text_of(record, 0, 1);
    uint32_t thread = 0;
    uint32_t task = format::kNoTask;
    platform::parse_number(platform::take_item(text, ';'), thread);
    platform::parse_number(platform::take_item(text, ';'), task);
    if (task < index.file.status.task_count) claims.try_emplace(thread, task);
  }
  return claims;
}

// `parts` has the process, and gets its other tasks.
void split(const Claims& claims, std::vector<Source>& parts) {
  std::vector<StreamIndex> threads = std::exchange(parts.front().index.threads, {});
  std::vector<TotalsIndex> totals = std::exchange(parts.front().index.totals, {});
  const Source blank = parts.front();
  std::map<uint32_t, size_t> part_of_task{{blank.index.file.status.task, 0}};
  const auto index_for = [&](const StreamIndex& stream) -> FileIndex& {
    const auto claim = claims.find(stream.os_thread);
    if (claim == claims.end() || stream.id == format::kDefinitionStream) return parts.front().index;
    const auto [entry, is_new] = part_of_task.try_emplace(claim->second, parts.size());
    if (is_new) parts.emplace_back(blank).index.file.status.task = claim->second;
    parts[entry->second].first_stream = stream.id;
    return parts[entry->second].index;
  };
  for (StreamIndex& stream : threads) {
    FileIndex& owner = index_for(stream);
    owner.threads.push_back(std::move(stream));
  }
  for (TotalsIndex& table : totals) {
    FileIndex& owner = index_for(table.parts);
    owner.totals.push_back(std::move(table));
  }
}

}  // namespace

void split_thread_tasks(ChunkStore& store, std::vector<Source>& sources) {
  for (Source& source : std::exchange(sources, {})) {
    const Claims claims = source.index.file.status.task_count > 0 ? claims_in(store, source.index) : Claims();
    std::vector<Source> parts;
    parts.push_back(std::move(source));
    if (!claims.empty()) split(claims, parts);
    std::ranges::move(parts, std::back_inserter(sources));
  }
}

}  // namespace extrae::raw
