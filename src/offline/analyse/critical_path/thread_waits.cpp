#include "offline/analyse/critical_path/thread_waits.h"

namespace extrae::report::critical {

using model::Action;
using Meaning = model::Key::Meaning;

ThreadWaits::AwaitedMap::iterator ThreadWaits::await(uint32_t task, int64_t address) {
  const auto entry = awaited_.try_emplace({task, address}).first;
  ++entry->second.waiters;
  return entry;
}

Cause ThreadWaits::stop_awaiting(std::optional<AwaitedMap::iterator> entry) {
  if (!entry) return {};
  const Cause cause = (*entry)->second.release;
  if (--(*entry)->second.waiters == 0) awaited_.erase(*entry);
  return cause;
}

void ThreadWaits::release(uint32_t task, int64_t address, const Cause& cause) {
  if (const auto entry = awaited_.find({task, address}); entry != awaited_.end())
    entry->second.release = inferred(cause, address == kAnyLock || address == kAnyCondition);
}

void ThreadWaits::begin(const model::Slice& slice) {
  const Action action = slice.region.role().action;
  OpenWait& wait = open_.add(slice) = {};
  if (action == Action::kNone) return;
  const uint32_t thread = slice.location.thread;
  const uint32_t task = topology_.threads[thread].task;
  const Cause now{slice.begin, Reason::kWakeUp, thread};
  const auto* named = model::find_attribute<int64_t>(slice.attributes, Meaning::kLock);
  const int64_t lock = named != nullptr ? *named : kAnyLock;
  const int64_t condition = named != nullptr ? *named : kAnyCondition;
  switch (action) {
    case Action::kLock: wait.object = await(task, lock); break;
    case Action::kUnlock: release(task, lock, now); break;
    case Action::kSignal: release(task, condition, now); break;
    case Action::kConditionWait:
      if (named == nullptr) release(task, kAnyLock, now);
      wait.object = await(task, condition);
      if (const auto* mutex = model::find_attribute<int64_t>(slice.attributes, Meaning::kConditionMutex))
        wait.mutex = await(task, *mutex);
      break;
    case Action::kFork: teams_[task].fork = {slice.begin, Reason::kWakeUp, thread, slice.region}; break;
    case Action::kParallelWork: waits_.add(thread, slice.begin, teams_[task].fork); break;
    case Action::kThreadBarrier:
    case Action::kTeamBarrier:
    case Action::kTeamJoin:
      wait.point = sync_points_.arrive({task, lock, slice.category().id, 0}, true, thread, slice.begin);
      break;
    default: break;
  }
}

void ThreadWaits::end(const model::Slice& slice, uint64_t time, bool is_explained) {
  const Action action = slice.region.role().action;
  if (action == Action::kNone) return;
  const uint32_t thread = slice.location.thread;
  Team& team = teams_[topology_.threads[thread].task];
  const Cause now{time, Reason::kWakeUp, thread};
  if (action == Action::kTask) team.task_end = inferred(now);
  if (action == Action::kTask || action == Action::kParallelWork) team.work_end = now;

  OpenWait& wait = open_[slice];
  Cause cause = sync_points_.leave(wait.point);
  const auto take_later = [&cause](const Cause& other) {
    if (other.time > cause.time) cause = other;
  };
  // Threads run the tasks that are left while they wait in these. Only the one that forked shows its join.
  if (action == Action::kTeamBarrier || action == Action::kTaskWait) take_later(team.task_end);
  if (action == Action::kTeamJoin) take_later(team.work_end);
  take_later(stop_awaiting(wait.object));
  if (const Cause unlock = stop_awaiting(wait.mutex); cause.time > slice.begin) take_later(unlock);
  cause.call = slice.region;
  const bool has_failed = model::find_attribute<int64_t>(slice.attributes, Meaning::kError) != nullptr;
  if (wait.object) cause.awaited_since = slice.begin;
  if (has_failed && action == Action::kConditionWait) waits_.add_sleep(thread, slice.begin, time);
  if (cause.time > slice.begin && !has_failed && !is_explained) waits_.add(thread, time, cause);
}

}  // namespace extrae::report::critical
