#include "offline/analyse/totals/lock_collector.h"

#include <algorithm>
#include <cerrno>

#include "offline/model/site.h"

namespace extrae::report {
namespace {

const int64_t* integer_of(const model::Slice& slice, model::Key::Meaning meaning) {
  return model::find_attribute<int64_t>(slice.attributes, meaning);
}

}  // namespace

LockCollector::LockCollector(const model::Topology& topology, Totals& totals)
    : topology_(topology), totals_(totals) {
  const std::vector<uint32_t> firsts = first_threads(topology);
  for (size_t task = 0; task < topology.tasks.size(); ++task) {
    if (const uint32_t pid = topology.tasks[task].pid; pid != 0)
      threads_[key_of(firsts[task], pid)] = firsts[task];
  }
}

// Processes may share a lock, so its holder is sought on the whole node.
uint64_t LockCollector::key_of(uint32_t thread, int64_t kernel_id) const {
  return uint64_t{topology_.tasks[topology_.threads[thread].task].node} << 32 |
         static_cast<uint32_t>(kernel_id);
}

void LockCollector::begin(const model::Slice& slice) {
  using Meaning = model::Key::Meaning;
  const uint32_t thread = slice.location.thread;
  const model::Action action = slice.region.role().action;
  if (const int64_t* id = integer_of(slice, Meaning::kKernelThread)) threads_[key_of(thread, *id)] = thread;
  const int64_t* address = integer_of(slice, Meaning::kLock);
  if (action == model::Action::kUnlock) shares_.add(slice).clear();
  if (address == nullptr) {
    totals_.has_unnamed_locks = totals_.has_unnamed_locks || action == model::Action::kLock;
    return;
  }
  const Lock lock{topology_.threads[thread].task, *address};
  if (action == model::Action::kUnlock) begin_release(slice, lock);
  const int64_t* holder = integer_of(slice, Meaning::kLockHolder);
  if (action == model::Action::kLock && holder != nullptr) begin_wait(slice, lock, *holder);
}

void LockCollector::end(const model::Slice& slice, const model::End& end) {
  using Meaning = model::Key::Meaning;
  const uint32_t thread = slice.location.thread;
  const model::Action action = slice.region.role().action;
  if (action == model::Action::kUnlock) end_release(slice);
  const int64_t* address = integer_of(slice, Meaning::kLock);
  if (action == model::Action::kLock && address != nullptr)
    end_wait(slice, {topology_.threads[thread].task, *address}, end);
}

void LockCollector::begin_wait(const model::Slice& slice, Lock lock, int64_t holder) {
  const auto* name = model::find_attribute<model::Label>(slice.attributes, model::Key::Meaning::kLockName);
  const uint32_t lock_site = totals_.locks.index_of(
      {lock.first, lock.second, name != nullptr ? *name : model::Label(), site_of(slice)});
  const auto known = threads_.find(key_of(slice.location.thread, holder));
  waits_[lock].push_back({&slice, lock_site, slice.begin,
                          known != threads_.end() ? std::optional(known->second) : std::nullopt});
}

void LockCollector::end_wait(const model::Slice& slice, Lock lock, const model::End& end) {
  const auto of_lock = waits_.find(lock);
  if (of_lock == waits_.end()) return;
  const auto found = std::ranges::find(of_lock->second, &slice, &Wait::slice);
  if (found == of_lock->second.end()) return;
  const Wait wait = *found;
  of_lock->second.erase(found);
  if (of_lock->second.empty()) waits_.erase(of_lock);

  // Any other error, such as that for a lock that the thread itself holds, comes without a wait.
  const int64_t* error = integer_of(slice, model::Key::Meaning::kError);
  if (error != nullptr && *error != ETIMEDOUT) return;
  model::LockTotals& sums = totals_.locks[wait.lock_site];
  (end.is_measured ? sums.waits : sums.unmeasured_waits).add(end.time - slice.begin);
  if (error != nullptr) ++sums.timeouts;

  // After the release that let it in, a thread only waits to be run.
  if (wait.has_seen_release && end.is_measured && error == nullptr) return;
  add_to(wait.first_holder && !wait.has_seen_release
             ? totals_.lock_holders.of({wait.lock_site, *wait.first_holder, {}})
             : sums.unexplained,
         end.time - std::min(end.time, wait.accounted_until));
}

void LockCollector::begin_release(const model::Slice& slice, Lock lock) {
  const auto of_lock = waits_.find(lock);
  if (of_lock == waits_.end()) return;
  for (Wait& wait : of_lock->second) {
    shares_[slice].push_back(
        {wait.lock_site, slice.begin - std::exchange(wait.accounted_until, slice.begin)});
    wait.has_seen_release = true;
  }
}

void LockCollector::end_release(const model::Slice& slice) {
  if (shares_[slice].empty()) return;
  const bool has_failed = integer_of(slice, model::Key::Meaning::kError) != nullptr;
  const model::Site site = site_of(slice);
  for (const auto& [lock_site, time] : shares_[slice]) {
    add_to(has_failed ? totals_.locks[lock_site].unexplained
                      : totals_.lock_holders.of({lock_site, slice.location.thread, site}),
           time);
  }
}

}  // namespace extrae::report
