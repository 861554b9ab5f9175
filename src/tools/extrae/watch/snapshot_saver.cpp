#include "tools/extrae/watch/snapshot_saver.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "offline/read/raw/run_file/run_file.h"
#include "shared/platform/clock.h"
#include "shared/platform/process_facts.h"

namespace extrae::cli {
namespace {

constexpr uint64_t kSecondNs = 1'000'000'000;
// After a snapshot comes a pause of this many times its CPU time, and of at least a second.
constexpr uint64_t kPausePerCpuTime = 20;
// How far ahead of that those may get that cannot wait.
constexpr uint64_t kMostAheadNs = 60 * kSecondNs;

constexpr std::string_view kNotSaved = "a snapshot of a slow call was not saved";

}  // namespace

SnapshotSaver::SnapshotSaver(const KeptSnapshots& kept, PendingSnapshots& pending,
                             const OverwriteForecast& forecast, TroubleLog& log)
    : kept_(kept),
      pending_(pending),
      forecast_(forecast),
      log_(log),
      hidden_(kept.directory() /
              fmt::format(".extrae-partial-{}{}", platform::random_number(), raw::kRunFileExtension)) {
  read_directory();
}

void SnapshotSaver::read_directory() {
  pending_.read_directory(process_ ? &current_.name : nullptr);
  log_.write_what_is_left();
  next_listing_ns_ = platform::monotonic_ns() + 5 * kSecondNs;
}

void SnapshotSaver::advance() {
  if (process_) {
    if (const std::optional<SnapshotProcess::Result> result = process_->result()) finish(*result);
  }
  const uint64_t now_ns = platform::monotonic_ns();
  if (now_ns >= next_listing_ns_) read_directory();
  while (!process_) {
    std::optional<PendingSnapshot> next =
        pending_.take([&](const PendingSnapshot& each) { return may_start(each, now_ns); });
    if (!next) break;
    slowest_ns_ =
        now_ns < next_turn_ns_ ? std::max(slowest_ns_, next->name.duration_ns) : next->name.duration_ns;
    start(std::move(*next));
  }
}

// Once the watcher is that far ahead, each must be slower by a quarter, so that there cannot be many more.
bool SnapshotSaver::may_start(const PendingSnapshot& snapshot, uint64_t now_ns) const {
  if (snapshot.is_final || now_ns >= std::max(snapshot.due_ns, next_turn_ns_)) return true;
  return snapshot.first_call_ns <= forecast_.at_risk_until_ns() &&
         (next_turn_ns_ <= now_ns + kMostAheadNs ||
          snapshot.name.duration_ns > slowest_ns_ + slowest_ns_ / 4);
}

void SnapshotSaver::start(PendingSnapshot snapshot) {
  const SnapshotName& name = snapshot.name;
  if (forecast_.kept_since_ns(snapshot.file_id) > name.begin_ns + name.duration_ns) {
    log_.add(kNotSaved, file_name_of(name) + " was overwritten before its turn; raise the bound");
    return;
  }
  try {
    process_.emplace(snapshot.raw_file, snapshot.stretch, hidden_);
    lacks_beginning_ = forecast_.kept_since_ns(snapshot.file_id) > name.begin_ns;
    current_ = std::move(snapshot);
  } catch (const io::Error& error) {
    log_.add(kNotSaved, error.what());
  }
  read_directory();
}

void SnapshotSaver::finish(const SnapshotProcess::Result& result) {
  process_.reset();
  const uint64_t now_ns = platform::monotonic_ns();
  next_turn_ns_ =
      std::max(std::max(next_turn_ns_, now_ns) + kPausePerCpuTime * result.cpu_ns, now_ns + kSecondNs);
  const SnapshotName& name = current_.name;
  try {
    if (!result.problem.empty()) throw io::Error(result.problem);
    if (!name.is_unfinished && forecast_.kept_since_ns(current_.file_id) <= name.begin_ns)
      kept_.remove_unfinished(name);
    if (kept_.add(hidden_, name) && lacks_beginning_)
      log_.add("a snapshot lacks the beginning of its slow call", file_name_of(name) + "; raise the bound");
  } catch (const std::exception& error) {
    log_.add(kNotSaved, fmt::format("{}: {}", file_name_of(name), error.what()));
  }
  std::error_code ignored;
  std::filesystem::remove(hidden_, ignored);
  read_directory();
}

}  // namespace extrae::cli
