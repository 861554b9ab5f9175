#include "tools/extrae/top/followed_run.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "shared/platform/clock.h"

namespace extrae::cli {
namespace {

using raw::FollowedCall;
using raw::RawFile;

// Of each process in each poll. It bounds the use of a processor.
constexpr uint64_t kMostUnread = uint64_t{8} << 20;
// Of all running processes at the start, to find the calls that have long been stuck.
constexpr uint64_t kMostAtStart = uint64_t{128} << 20;
constexpr size_t kMostRegionNames = 65'536;

raw::ReadLimits limits_for(const raw::Run& run) {
  const uint64_t running = std::ranges::count_if(run, raw::is_in_use);
  return {std::max(kMostAtStart / std::max<uint64_t>(running, 1), kMostUnread), kMostUnread};
}

uint64_t row_key(uint32_t region, bool is_span) { return uint64_t{region} << 1 | (is_span ? 1 : 0); }

}  // namespace

FollowedRun::FollowedRun(const raw::Run& run, uint64_t length_ns)
    : founders_(run),
      directory_(std::filesystem::absolute(run.back().path).parent_path()),
      length_ns_(length_ns),
      refreshed_ns_(platform::wall_ns()),
      polled_ns_(refreshed_ns_ - std::min(refreshed_ns_, length_ns)),
      names_{"(other)"},
      numbers_{{names_.front(), 0}},
      recent_(length_ns, refreshed_ns_),
      follower_(directory_, *this, limits_for(run)) {}

bool FollowedRun::is_of_the_run(const RawFile& file) const {
  const auto has = [](const raw::Run& run, uint64_t id) {
    return std::ranges::count(run, id, &RawFile::file_id) > 0;
  };
  if (is_starting_ && has(founders_, file.file_id)) return true;
  if (file.run_id != 0 && file.run_id == founders_.front().run_id) return true;
  raw::Run files{founders_.front(), file};
  for (const auto& [id, member] : members_) {
    if (member.end_ns == UINT64_MAX && id != files.front().file_id) files.push_back(member.file);
  }
  return std::ranges::any_of(raw::split_into_runs(std::move(files)),
                             [&](const raw::Run& run) { return run.size() > 1 && has(run, file.file_id); });
}

bool FollowedRun::follows(const RawFile& file) {
  const bool is_long_over =
      raw::has_ended_in_order(file) && file.status.end_wall_ns + length_ns_ < refreshed_ns_;
  if (is_long_over || !is_of_the_run(file)) return false;
  members_.try_emplace(file.file_id, file);
  return true;
}

void FollowedRun::found_profile(const RawFile& file) {
  if ((!is_starting_ || raw::is_still_recording(file)) && follows(file))
    profiles_.emplace_back(file, static_cast<raw::CallListener&>(*this));
}

std::optional<uint32_t> FollowedRun::number_of(std::string_view name) {
  if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
  if (names_.size() > kMostRegionNames) return 0;
  const auto number = static_cast<uint32_t>(names_.size());
  numbers_.emplace(names_.emplace_back(name), number);
  return number;
}

void FollowedRun::finished(const RawFile& /*file*/, const FollowedCall& call) {
  recent_.add_call(row_key(call.region, call.is_span),
                   {call.begin_ns, call.duration_ns, true, call.is_recursive});
}

void FollowedRun::starts_late(const RawFile& file, uint64_t complete_since_ns) {
  if (!is_starting_) {
    lost(file, raw::Loss::kOvertaken);
    return;
  }
  open_known_since_ = std::max(open_known_since_, std::min(complete_since_ns, refreshed_ns_));
  recent_.begin_no_sooner_than(open_known_since_);
}

// Forgetting old calls that never end costs no call that has ended.
void FollowedRun::lost(const RawFile& /*file*/, raw::Loss loss) {
  open_known_since_ = platform::wall_ns();
  if (loss == raw::Loss::kOvertaken) overtaken_ns_ = open_known_since_;
  if (loss != raw::Loss::kTooManyOpen) recent_.mark_lack(polled_ns_, open_known_since_);
}

void FollowedRun::ended(const RawFile& file, std::span<const FollowedCall> open) {
  for (const FollowedCall& call : open)
    recent_.add_call(row_key(call.region, call.is_span),
                     {call.begin_ns, call.duration_ns, false, call.is_recursive});
  // When a killed one ended is known only if it was being followed.
  const uint64_t noticed_ns = is_starting_ ? 0 : polled_ns_;
  if (const auto member = members_.find(file.file_id); member != members_.end())
    member->second.end_ns = raw::has_ended_in_order(file) ? file.status.end_wall_ns : noticed_ns;
}

void FollowedRun::poll() {
  const uint64_t now = platform::wall_ns();
  try {
    follower_.poll();
  } catch (const io::Error&) {
    // `extrae run` and merges remove it at the end. The files that are open can still be read.
    if (std::error_code ignored; std::filesystem::exists(directory_, ignored)) throw;
    follower_.poll_known();
  }
  polled_ns_ = now;
}

// A thread that is writing a chunk holds up the reading of those after it.
void FollowedRun::catch_up() {
  constexpr int kAttempts = 10;
  poll();
  for (int attempt = 1;
       attempt < kAttempts && std::ranges::any_of(follower_.processes(), &raw::Follower::Process::is_behind);
       ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(attempt));
    poll();
  }
}

// Totals do not say when their calls were, so at the start they are only something to subtract.
void FollowedRun::read_profiles(uint64_t now, Rows& rows) {
  if (is_starting_ && !profiles_.empty()) recent_.begin_no_sooner_than(now);
  profiles_.remove_if([&](raw::FollowedProfile& profile) {
    // What one reading misses while a table changes would otherwise count as new.
    if (is_starting_) profile.read();
    const raw::FollowedProfile::Reading reading = profile.read();
    if (reading.has_ended) ended(profile.file(), {});
    if (is_starting_) return reading.has_ended;
    if (reading.lacks_calls) recent_.mark_lack(refreshed_ns_, now);
    for (const raw::FollowedProfile::Region& region : reading.regions) {
      const uint64_t key = row_key(region.number, region.is_span);
      recent_.add_to_last_step(key, region.added);
      if (reading.has_ended) continue;
      rows[key].open_calls += region.open_calls;
      rows[key].oldest_open = std::max(rows[key].oldest_open, region.oldest_open_ns);
    }
    return reading.has_ended;
  });
}

void FollowedRun::add_open_calls(const report::RecentStretch& stretch, Rows& rows) const {
  follower_.for_each_open_call([&](const RawFile& /*file*/, const FollowedCall& call) {
    report::RecentRegion& row = rows[row_key(call.region, call.is_span)];
    ++row.open_calls;
    row.oldest_open = std::max(row.oldest_open, call.duration_ns);
    const uint64_t begin = std::max(call.begin_ns, stretch.from);
    const uint64_t end = std::min(call.begin_ns + call.duration_ns, stretch.to);
    if (!call.is_recursive && end > begin) model::add_to(row.totals.inclusive, end - begin);
  });
}

FollowedRun::State FollowedRun::refresh() {
  const uint64_t now = is_starting_ ? refreshed_ns_ : platform::wall_ns();
  if (!is_starting_) recent_.end_stretch_at(now);
  catch_up();
  Rows rows;
  read_profiles(now, rows);
  refreshed_ns_ = now;
  is_starting_ = false;

  report::RecentCalls::Step sum = recent_.sum();
  const std::vector<raw::Follower::Process> traced = follower_.processes();
  State state{.stretch = {std::max(sum.from, std::min(founders_.front().start.wall_ns, sum.to)), sum.to,
                          sum.lacks_calls},
              .processes = {},
              .open_known_since = open_known_since_,
              .could_not_keep_up = overtaken_ns_ > sum.from,
              .is_at_size_limit = std::ranges::any_of(traced, &raw::Follower::Process::is_at_size_limit),
              .has_ended = traced.empty() && profiles_.empty()};
  for (uint32_t index = 1; index < sum.regions.end(); ++index)
    rows[sum.regions.key(index)].totals = std::move(sum.regions[index]);
  add_open_calls(state.stretch, rows);
  for (auto& [key, row] : rows) {
    row.name = names_[key >> 1];
    row.is_span = (key & 1) != 0;
    state.stretch.regions.push_back(std::move(row));
  }
  std::erase_if(members_, [&](const auto& member) { return member.second.end_ns < sum.from; });
  for (const auto& [id, member] : members_) state.processes.push_back(member.file);
  raw::sort_by_start(state.processes);
  return state;
}

}  // namespace extrae::cli
