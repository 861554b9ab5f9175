#include "tools/extrae/watch/pending_snapshots.h"

#include <utility>

namespace extrae::cli {
namespace {

// How much longer than its slowest call's own stretch a snapshot may grow by taking in others.
constexpr uint64_t kMostGrowthNs = 2'000'000'000;

uint64_t length_of(WallStretch stretch) { return stretch.to_ns - stretch.from_ns; }

// The headers are read again, since an MPI job gets its id after its files are opened.
bool is_of_same_run(PendingSnapshot& snapshot, const PendingSnapshot& other) {
  if (snapshot.file_id == other.file_id) return true;
  const auto [entry, is_new] = snapshot.is_in_run.try_emplace(other.file_id, false);
  try {
    if (is_new) {
      entry->second = raw::split_into_runs(
                          {raw::read_raw_header(snapshot.raw_file), raw::read_raw_header(other.raw_file)})
                          .size() == 1;
    }
  } catch (const io::Error&) {
    return false;
  }
  return entry->second;
}

bool join(PendingSnapshot& snapshot, PendingSnapshot& other) {
  const WallStretch both{std::min(snapshot.stretch.from_ns, other.stretch.from_ns),
                         std::max(snapshot.stretch.to_ns, other.stretch.to_ns)};
  const bool is_near = length_of(both) <= length_of(snapshot.stretch) + length_of(other.stretch);
  const uint64_t slowest_ns = std::max(snapshot.name.duration_ns, other.name.duration_ns);
  if (!is_near || length_of(both) > slowest_ns + 2 * margin_ns(slowest_ns) + kMostGrowthNs ||
      snapshot.name.is_unfinished != other.name.is_unfinished || !is_of_same_run(snapshot, other)) {
    return false;
  }
  if (other.name.duration_ns > snapshot.name.duration_ns) {
    snapshot.is_in_run[snapshot.file_id] = true;
    snapshot.name = other.name;
    snapshot.raw_file = other.raw_file;
    snapshot.file_id = other.file_id;
    snapshot.call_id = other.call_id;
  }
  snapshot.stretch = both;
  snapshot.first_call_ns = std::min(snapshot.first_call_ns, other.first_call_ns);
  snapshot.due_ns = std::max(snapshot.due_ns, other.due_ns);
  snapshot.is_final = snapshot.is_final || other.is_final;
  ++snapshot.calls;
  return true;
}

}  // namespace

uint64_t margin_ns(uint64_t duration_ns) {
  return std::clamp<uint64_t>(duration_ns, 100'000'000, 1'000'000'000);
}

void PendingSnapshots::read_directory(const SnapshotName* in_progress) {
  saved_ = kept_.list();
  if (in_progress != nullptr) saved_.push_back(*in_progress);
  drop_those_without_place();
}

void PendingSnapshots::add(PendingSnapshot added) {
  const uint64_t duration_ns = added.name.duration_ns;
  const auto joined = std::ranges::find_if(all_, [&](PendingSnapshot& each) { return join(each, added); });
  if (joined == all_.end()) {
    all_.push_back(std::move(added));
  } else if (joined->name.duration_ns != duration_ns) {
    return;
  }
  std::ranges::sort(all_, std::greater(), [](const PendingSnapshot& each) { return each.name.duration_ns; });
  drop_those_without_place();
}

void PendingSnapshots::drop_those_without_place() {
  std::vector<SnapshotName> names = saved_;
  for (const PendingSnapshot& each : all_) names.push_back(each.name);
  keep_slowest(names, kept_.count());
  std::erase_if(all_, [&](const PendingSnapshot& each) { return std::ranges::count(names, each.name) == 0; });
  least_ns_ = !names.empty() && names.size() == kept_.count() ? names.back().duration_ns : 0;
  std::erase_if(names, [](const SnapshotName& name) { return !name.is_unfinished; });
  least_unfinished_ns_ =
      !names.empty() && 2 * names.size() >= kept_.count() ? names.back().duration_ns : least_ns_;
}

void PendingSnapshots::withdraw(uint64_t file_id, uint64_t call_id) {
  std::erase_if(all_, [&](const PendingSnapshot& each) {
    return each.file_id == file_id && each.call_id == call_id && each.calls == 1;
  });
}

void make_final_if_of(PendingSnapshot& snapshot, uint64_t file_id) {
  const auto compared = snapshot.is_in_run.find(file_id);
  if (snapshot.file_id == file_id || (compared != snapshot.is_in_run.end() && compared->second))
    snapshot.is_final = true;
}

void PendingSnapshots::make_final(uint64_t file_id) {
  for (PendingSnapshot& each : all_) make_final_if_of(each, file_id);
}

bool PendingSnapshots::has_final() const { return std::ranges::any_of(all_, &PendingSnapshot::is_final); }

}  // namespace extrae::cli
