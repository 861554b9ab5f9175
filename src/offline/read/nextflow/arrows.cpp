// The arrows from producers to consumers.
#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {
namespace {

// The hash column has only 8 digits, which repeat in a large run. A work directory ends in all of them.
std::string_view hash_of(const Task& task) {
  constexpr size_t kWholeSize = 33;
  const std::string_view directory = task.texts[kWorkDirectory];
  if (directory.size() < kWholeSize || directory[directory.size() - kWholeSize + 2] != '/')
    return task.texts[kHash];
  return directory.substr(directory.size() - kWholeSize);
}

// The engine may submit, and even start, a consumer before it stamps the producer complete.
bool time_arrow(const Placement& producer, const Placement& consumer, Arrow& arrow) {
  const int64_t latest = consumer.start < consumer.end ? consumer.start : consumer.submit;
  arrow.received = producer.end <= consumer.submit ? consumer.submit : latest;
  if (arrow.received <= producer.submit) arrow.received = producer.submit + 1;
  arrow.sent = std::min(producer.end, arrow.received);
  return arrow.received < consumer.end;
}

}  // namespace

uint64_t link_tasks(Schedule& schedule, const std::string& path) {
  constexpr size_t kShortSize = 9;
  const std::vector<Placement>& placements = schedule.placements;
  std::unordered_map<std::string_view, uint32_t> by_hash;
  for (uint32_t index = 0; index < placements.size(); ++index) {
    const Task& task = *placements[index].task;
    const auto entry = by_hash.try_emplace(hash_of(task), index).first;
    if (task.status == Status::kCompleted) entry->second = index;
  }
  uint64_t unknown = 0;
  for (uint32_t consumer = 0; consumer < placements.size(); ++consumer) {
    std::vector<uint32_t> producers;
    for (std::string_view list = placements[consumer].task->texts[kProducers]; !list.empty();) {
      const std::string_view hash = list.substr(0, list.find(','));
      list.remove_prefix(std::min(hash.size() + 1, list.size()));
      if (hash.empty()) continue;
      auto found = by_hash.find(hash);
      if (found == by_hash.end()) found = by_hash.find(hash.substr(0, kShortSize));
      if (found == by_hash.end()) {
        ++unknown;
      } else if (found->second != consumer) {
        producers.push_back(found->second);
      }
    }
    std::ranges::sort(producers);
    producers.erase(std::ranges::unique(producers).begin(), producers.end());
    if (schedule.arrows.size() + producers.size() > kMostArrows)
      throw io::Error(path + " has more than the limit of " + io::counted(kMostArrows, "arrow"));
    for (const uint32_t producer : producers) schedule.arrows.push_back({producer, consumer, 0, 0});
  }
  return unknown;
}

uint64_t time_arrows(Schedule& schedule) {
  std::vector<Arrow>& arrows = schedule.arrows;
  size_t kept = 0;
  for (Arrow arrow : arrows) {
    if (time_arrow(schedule.placements[arrow.producer], schedule.placements[arrow.consumer], arrow))
      arrows[kept++] = arrow;
  }
  const uint64_t removed = arrows.size() - kept;
  arrows.resize(kept);
  return removed;
}

}  // namespace extrae::readers::nextflow
