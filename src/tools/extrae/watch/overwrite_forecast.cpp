#include "tools/extrae/watch/overwrite_forecast.h"

#include <algorithm>
#include <utility>

namespace extrae::cli {

// After half of what is kept, there is about as long again to save it.
void OverwriteForecast::update(std::span<const raw::Follower::Process> processes, uint64_t now_ns) {
  const uint64_t safe_bytes = kept_size_ != 0 ? kept_size_ / 2 : UINT64_MAX;
  at_risk_until_ns_ = max_age_ns_ != 0 ? now_ns - std::min(now_ns, max_age_ns_ / 2) : 0;
  longest_pause_ns_ = max_age_ns_ != 0 ? max_age_ns_ / 8 : UINT64_MAX;
  std::map<uint64_t, History> earlier = std::exchange(histories_, {});
  for (const raw::Follower::Process& process : processes) {
    History& history = histories_[process.file->file_id] = std::move(earlier[process.file->file_id]);
    history.kept_since_ns = process.kept_since_ns;
    const Mark now{now_ns, process.bytes_written};
    std::deque<Mark>& marks = history.marks;
    if (marks.empty()) marks.push_back(history.latest = {process.file->start.wall_ns, 0});
    const Mark before = std::exchange(history.latest, now);
    if (kept_size_ == 0) continue;
    if (now.bytes - marks.back().bytes > safe_bytes / 32) marks.push_back(now);
    while (marks.size() > 1 && now.bytes - marks.front().bytes > safe_bytes) marks.pop_front();
    if (marks.front().bytes > 0) at_risk_until_ns_ = std::max(at_risk_until_ns_, marks.front().time_ns);
    if (now.bytes > before.bytes && now.time_ns > before.time_ns) {
      const double ns_per_byte =
          static_cast<double>(now.time_ns - before.time_ns) / static_cast<double>(now.bytes - before.bytes);
      const double pause_ns = std::min(ns_per_byte * static_cast<double>(safe_bytes) / 4, 1e18);
      longest_pause_ns_ = std::min(longest_pause_ns_, static_cast<uint64_t>(pause_ns));
    }
  }
}

}  // namespace extrae::cli
