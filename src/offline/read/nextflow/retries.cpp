// Which failed attempt each retry follows. No input says so: a retry is a new task with the same name.
#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {
namespace {

// Gives each retry the last failure that ended before it was ready, among those with the same text and, if
// attempts are counted, the attempt before its own. Returns how many it found.
uint64_t match_retries(const std::vector<Placement*>& by_submit, Text text, bool has_attempts) {
  constexpr int64_t kLateStamp = 500 * kMillisecond;
  using Key = std::tuple<std::string_view, int64_t, int64_t>;  // the text, the attempt and the end
  std::multimap<Key, Placement*> failures;
  uint64_t found = 0;
  for (Placement* placement : by_submit) {
    Task& task = *placement->task;
    const std::string_view name = task.texts[text];
    const int64_t attempt = has_attempts ? std::max<int64_t>(task.numbers[kAttempt].value_or(1), 1) : 1;
    const int64_t previous = has_attempts ? attempt - 1 : 1;
    const auto last_by = [&](int64_t time) {
      auto entry = failures.upper_bound({name, previous, time});
      if (entry == failures.begin()) return failures.end();
      --entry;
      return std::get<0>(entry->first) == name && std::get<1>(entry->first) == previous ? entry
                                                                                        : failures.end();
    };
    auto failure = last_by(placement->submit - task.numbers[kPendingTime].value_or(0) * kMillisecond);
    if (failure == failures.end()) failure = last_by(placement->submit + kLateStamp);
    if (failure != failures.end() && placement->failed_attempt == nullptr) {
      placement->failed_attempt = failure->second;
      placement->has_inferred_attempt = !has_attempts || text != kName;
      failure->second->is_retried = true;
      if (!has_attempts) task.numbers[kAttempt] = failure->second->task->numbers[kAttempt].value_or(1) + 1;
      failures.erase(failure);
      ++found;
    }
    if (task.status == Status::kFailed && !placement->is_retried)
      failures.emplace(Key{name, attempt, placement->end}, placement);
  }
  return found;
}

}  // namespace

uint64_t link_retries(const std::vector<Placement*>& by_submit) {
  const bool has_attempts = std::ranges::any_of(
      by_submit, [](const Placement* placement) { return placement->task->numbers[kAttempt].has_value(); });
  const uint64_t by_name = match_retries(by_submit, kName, has_attempts);
  if (!has_attempts) return by_name;
  // A tag may change with the attempt.
  match_retries(by_submit, kProcess, true);
  return 0;
}

}  // namespace extrae::readers::nextflow
