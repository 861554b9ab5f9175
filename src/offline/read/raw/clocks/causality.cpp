#include "offline/read/raw/clocks/causality.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace extrae::raw {
namespace {

using Messages = io::SpillSorter<MatchedMessage>::Reader;

// From sending host and receiving host to the most by which a message seems to arrive early. It is negative
// when all arrive in time, and then tells how far the sender may move.
using Earliness = std::map<std::pair<uint32_t, uint32_t>, int64_t>;

// The least delay of each host after which no message is early by more than `tolerance`. Empty if there is
// none: then delays chase each other round a cycle, as when one clock drifts against another.
std::vector<int64_t> least_delays(const Earliness& earliness, size_t hosts, int64_t tolerance) {
  constexpr size_t kMostRounds = 100;  // a longer chain of wrong clocks is treated as a cycle
  std::vector<int64_t> delays(hosts);
  for (size_t round = 0; round <= std::min(hosts, kMostRounds); ++round) {
    bool has_changed = false;
    for (const auto& [pair, early] : earliness) {
      const int64_t needed = delays[pair.first] + early - tolerance;
      if (needed <= delays[pair.second]) continue;
      if (needed > StreamClock::kLargestTime / 4) return {};
      delays[pair.second] = needed;
      has_changed = true;
    }
    if (!has_changed) return delays;
  }
  return {};
}

std::vector<int64_t> best_delays(const Earliness& earliness, size_t hosts) {
  std::vector<int64_t> delays = least_delays(earliness, hosts, 0);
  if (!delays.empty()) return delays;
  int64_t too_strict = 0;
  int64_t enough = std::ranges::max_element(earliness, {}, &Earliness::value_type::second)->second;
  while (enough - too_strict > 1) {
    const int64_t middle = too_strict + (enough - too_strict) / 2;
    (least_delays(earliness, hosts, middle).empty() ? too_strict : enough) = middle;
  }
  return least_delays(earliness, hosts, enough);
}

}  // namespace

bool shift_hosts(const Survey& survey, const std::vector<TaskPlan>& tasks, std::vector<Source>& sources,
                 io::Findings& findings) {
  std::map<uint64_t, uint32_t> host_of_domain;
  std::vector<uint32_t> host_of_source;
  host_of_source.reserve(sources.size());
  for (const Source& source : sources) {
    const auto next = static_cast<uint32_t>(host_of_domain.size());
    host_of_source.push_back(host_of_domain.try_emplace(source.index.file.clock_domain, next).first->second);
  }
  if (host_of_domain.size() == 1) return false;

  const auto host_of = [&](TimelinePair timelines) {
    return host_of_source[tasks[survey.threads[timelines.cpu].key.task].sources.front()];
  };
  Earliness earliness;
  for (Messages messages(survey.messages); messages.peek() != nullptr; messages.pop()) {
    const MatchedMessage* message = messages.peek();
    const std::pair hosts(host_of(message->sender), host_of(message->receiver));
    if (hosts.first == hosts.second) continue;
    const auto early = static_cast<int64_t>(message->sent - message->received);
    int64_t& worst = earliness.try_emplace(hosts, early).first->second;
    worst = std::max(worst, early);
  }
  const std::vector<int64_t> delays = best_delays(earliness, host_of_domain.size());
  const auto largest = std::ranges::max_element(delays);
  if (*largest == 0) return false;

  uint64_t origin = UINT64_MAX;
  for (size_t index = 0; index < sources.size(); ++index) {
    origin = std::min(origin, sources[index].start + delays[host_of_source[index]]);
  }
  for (size_t index = 0; index < sources.size(); ++index) {
    const int64_t shift = delays[host_of_source[index]] - static_cast<int64_t>(origin);
    sources[index].offset_ns += shift;
    sources[index].start += shift;
  }
  const size_t most_moved =
      std::ranges::find(host_of_source, largest - delays.begin()) - host_of_source.begin();
  findings.warn(
      fmt::format("shifted the clock of {} so that messages arrive after they are sent; the largest shift is "
                  "{} ns, on {}",
                  io::counted(delays.size() - std::ranges::count(delays, 0), "host"), *largest,
                  sources[most_moved].index.file.host));
  return true;
}

void report_early_arrivals(const Survey& survey, io::Findings& findings) {
  uint64_t early = 0;
  uint64_t largest_shift = 0;
  for (Messages messages(survey.messages); messages.peek() != nullptr; messages.pop()) {
    const MatchedMessage* message = messages.peek();
    if (message->received >= message->sent) continue;
    ++early;
    largest_shift = std::max(largest_shift, message->sent - message->received);
  }
  findings.warn_of("moved the arrival of ", early, "message",
                   fmt::format(" to the time of sending, by at most {} ns; either clocks drift, or a receive "
                               "was recorded before the data had come",
                               largest_shift));
}

}  // namespace extrae::raw
