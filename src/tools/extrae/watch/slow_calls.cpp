#include "tools/extrae/watch/slow_calls.h"

#include <algorithm>

#include "shared/config/values.h"
#include "shared/platform/clock.h"

namespace extrae::cli {
namespace {

using raw::FollowedCall;
using raw::RawFile;

// A watcher that is this far behind an unbounded recording goes on nearer to its end.
constexpr uint64_t kMostUnread = uint64_t{1} << 30;
// A call that is open for this long after its limit is saved without waiting for its end.
constexpr uint64_t kHangNs = 2'000'000'000;
constexpr size_t kMostRegions = 100'000;

}  // namespace

SlowCalls::SlowCalls(const WatchSettings& settings)
    : log_(settings.directory),
      kept_(settings.directory, settings.count),
      pending_(kept_),
      forecast_(settings.kept_size, settings.max_age_ns),
      saver_(kept_, pending_, forecast_, log_),
      follower_(settings.directory, *this, {kMostUnread, kMostUnread}) {
  for (std::string_view list = settings.rules; !list.empty();) {
    const config::SnapshotRule rule = config::take_snapshot_rule(list);
    if (!rule.name.empty()) rules_.push_back({filter::NamePatterns({std::string(rule.name)}), rule.limit_ns});
  }
}

// The first rule that fits counts. Past so many names, the others share one for each limit.
std::optional<uint32_t> SlowCalls::number_of(std::string_view name) {
  const std::string text(name);
  const auto rule = std::ranges::find_if(rules_, [&](Rule& each) { return each.pattern.match(text); });
  if (rule == rules_.end()) return std::nullopt;
  std::pair key(spelt_for_file(name), rule->limit_ns);
  if (regions_.size() >= kMostRegions && !numbers_.contains(key)) key.first = spelt_for_file("");
  const auto [entry, is_new] = numbers_.try_emplace(key, static_cast<uint32_t>(regions_.size()));
  if (is_new) regions_.push_back({key.first, rule->limit_ns});
  return entry->second;
}

void SlowCalls::poll() {
  follower_.poll_known();
  forecast_.update(follower_.processes(), platform::wall_ns());
  // There may be a great many spans that never end.
  constexpr uint64_t kPausePerSearchTime = 50;
  const uint64_t began_ns = platform::monotonic_ns();
  if (began_ns < next_search_ns_) return;
  find_hanging_calls();
  next_search_ns_ =
      began_ns + kPausePerSearchTime * std::min<uint64_t>(platform::monotonic_ns() - began_ns, kHangNs / 100);
}

void SlowCalls::find_hanging_calls() {
  std::set<CallKey> still_open;
  follower_.for_each_open_call([&](const RawFile& file, const FollowedCall& call) {
    if (!is_slow(call)) return;
    const CallKey key{file.file_id, call.id};
    if (auto node = offered_.extract(key)) {
      still_open.insert(std::move(node));
    } else if (call.duration_ns > regions_[call.region].limit_ns + kHangNs ||
               call.begin_ns <= forecast_.at_risk_until_ns()) {
      offer(file, call, true);
      still_open.insert(key);
    }
  });
  offered_ = std::move(still_open);
}

void SlowCalls::finished(const RawFile& file, const FollowedCall& call) {
  if (!is_slow(call)) return;
  if (offered_.erase({file.file_id, call.id}) > 0) {
    pending_.withdraw(file.file_id, call.id);
    // The earlier snapshot is the better one if a new one could not have the beginning.
    if (call.begin_ns < forecast_.kept_since_ns(file.file_id) &&
        kept_.lengthen_unfinished({name_of(call, true)}))
      return;
  }
  offer(file, call, false);
}

void SlowCalls::take_last_of(const RawFile& file, const FollowedCall& call) {
  if (!is_slow(call)) return;
  if (offered_.emplace(file.file_id, call.id).second) {
    offer(file, call, true);
  } else {
    last_open_.push_back(name_of(call, true));
  }
}

void SlowCalls::end(uint64_t file_id) {
  follower_.for_each_open_call([&](const RawFile& file, const FollowedCall& call) {
    if (file.file_id == file_id) take_last_of(file, call);
  });
  make_final(file_id);
}

void SlowCalls::ended(const RawFile& file, std::span<const FollowedCall> open) {
  for (const FollowedCall& call : open) take_last_of(file, call);
  make_final(file.file_id);
}

void SlowCalls::make_final(uint64_t file_id) {
  kept_.lengthen_unfinished(std::exchange(last_open_, {}));
  pending_.make_final(file_id);
  saver_.make_final(file_id);
}

SnapshotName SlowCalls::name_of(const FollowedCall& call, bool is_unfinished) const {
  return {call.begin_ns, call.duration_ns, regions_[call.region].name, is_unfinished};
}

void SlowCalls::offer(const RawFile& file, const FollowedCall& call, bool is_unfinished) {
  if (!pending_.has_place_for(call.duration_ns, is_unfinished)) return;
  const uint64_t margin = margin_ns(call.duration_ns);
  const WallStretch stretch{call.begin_ns - std::min(call.begin_ns, margin),
                            call.begin_ns + call.duration_ns + margin};
  const uint64_t now_ns = platform::wall_ns();
  const uint64_t wait_ns =
      is_unfinished ? 0 : std::min(stretch.to_ns - std::min(stretch.to_ns, now_ns), margin);
  pending_.add({.name = name_of(call, is_unfinished),
                .raw_file = file.path,
                .file_id = file.file_id,
                .call_id = call.id,
                .stretch = stretch,
                .first_call_ns = call.begin_ns,
                .due_ns = platform::monotonic_ns() + wait_ns});
}

void SlowCalls::lost(const RawFile& file, raw::Loss loss) {
  const std::string process = describe_process(file);
  if (loss == raw::Loss::kOvertaken) {
    log_.add("slow calls may have been missed",
             process + " recorded faster than the watcher could read; a larger bound helps");
  } else if (loss == raw::Loss::kMissing) {
    log_.add("slow calls may be among records that are missing", process);
  } else {
    log_.add("the oldest open calls are no longer watched", process + " has begun too many that do not end");
  }
}

bool SlowCalls::is_awaited() const {
  const PendingSnapshot* current = saver_.in_progress();
  return pending_.has_final() || (current != nullptr && current->is_final);
}

uint64_t SlowCalls::bytes_written() const {
  uint64_t bytes = 0;
  for (const raw::Follower::Process& process : follower_.processes()) bytes += process.bytes_written;
  return bytes;
}

}  // namespace extrae::cli
