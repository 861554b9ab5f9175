#include "offline/analyse/critical_path/life_waits.h"

#include <algorithm>
#include <utility>

#include "offline/model/totals.h"

namespace extrae::report::critical {
namespace {

// Less than this is what a sleeping thread does to wake up or to end.
constexpr uint64_t kLeastWork = 500'000;
// Within this, a thread that had nothing else to do reacts to another.
constexpr uint64_t kLongestReaction = 50'000'000;

const int64_t* number_of(const model::Slice& slice, model::Key::Meaning meaning) {
  return model::find_attribute<int64_t>(slice.attributes, meaning);
}

bool is_programs_region(const model::Category& category) {
  return category.holds_regions && (category.paradigm == model::Paradigm::kNone || category.is_parallel());
}

}  // namespace

void LifeWaits::start(uint32_t thread, uint64_t time) {
  const uint32_t task = topology_.threads[thread].task;
  Process& process = processes_[task];
  Thread& own = threads_[thread];
  own.begin = time;
  own.worked_until = time;
  if (process.begin != kNever) {
    own.start = process.creation.reason != Reason::kNone ? process.creation
                                                         : Cause{time, Reason::kStart, process.first_thread};
    // Threads that begin together began independently.
    if (process.begin == time) own.start = {};
  } else {
    process.begin = process.worked_until = time;
    process.first_thread = thread;
    const model::Task& facts = topology_.tasks[task];
    const auto parent = facts.parent_pid > 0 ? tasks_.find({facts.node, facts.parent_pid}) : tasks_.end();
    if (parent != tasks_.end()) {
      own.start = {time, Reason::kStart, processes_[parent->second].first_thread};
      processes_[parent->second].last_child = task;
    }
    tasks_[{facts.node, facts.pid}] = task;
  }
  own.start.is_inferred = true;
}

void LifeWaits::work_until(uint32_t thread, uint64_t time) {
  for (uint64_t* until : {&threads_[thread].worked_until, &process_of(thread).worked_until})
    *until = std::max(*until, time);
}

void LifeWaits::begin(const model::Slice& slice) {
  const uint32_t thread = slice.location.thread;
  const uint32_t task = topology_.threads[thread].task;
  const model::Category& category = slice.category();
  Process& process = processes_[task];
  process.communicates = process.communicates || is_communication(category.paradigm);
  process.records_waits =
      process.records_waits || category.is_parallel() || category.paradigm == model::Paradigm::kPthread;
  if (is_programs_region(category)) {
    process.has_regions = true;
    ++threads_[thread].open_regions;
  }
  const model::Action action = slice.region.role().action;
  if (action != model::Action::kCreateThread && action != model::Action::kThreadRoutine) return;
  const int64_t* number = number_of(slice, model::Key::Meaning::kThread);
  if (action == model::Action::kCreateThread) {
    (number != nullptr ? creations_[{task, *number}] : process.creation) = {slice.begin, Reason::kStart,
                                                                            thread};
  } else if (const auto creation = number != nullptr ? creations_.find({task, *number}) : creations_.end();
             creation != creations_.end()) {
    // A row that threads share has only its first one's start.
    if (creation->second.time <= threads_[thread].begin) threads_[thread].start = creation->second;
    creations_.erase(creation);
  }
}

void LifeWaits::end(const model::Slice& slice, uint64_t time, bool is_explained) {
  const uint32_t thread = slice.location.thread;
  Process& process = process_of(thread);
  const Cause now{time, Reason::kWakeUp, thread};
  process.end = std::max(process.end, time);
  if (is_programs_region(slice.category())) {
    --threads_[thread].open_regions;
    if (time - slice.begin >= kLeastWork) {
      work_until(thread, time);
      process.work_end = inferred(now);
    }
  }
  const model::Action action = slice.region.role().action;
  if (action == model::Action::kThreadRoutine || action == model::Action::kExitThread) {
    process.thread_end = inferred(now);
    if (const int64_t* number = number_of(slice, model::Key::Meaning::kThread))
      ends_[{topology_.threads[thread].task, *number}] = now;
  }
  if (is_explained || number_of(slice, model::Key::Meaning::kError) != nullptr) return;
  if (action == model::Action::kJoinThread) end_join(slice, time);
  if (action == model::Action::kWaitForChild) end_wait_for_child(slice, time);
}

// A thread that slept until it was told to end held nobody up. One whose sleep was mostly waited for did.
bool LifeWaits::has_waited_for_sleep(uint32_t thread, uint64_t wait_begin, uint64_t sleep_begin,
                                     uint64_t sleep_end) {
  if (sleep_begin >= sleep_end) return true;
  uint64_t& waited = threads_[thread].waited_for_sleepers;
  waited += sleep_end - std::clamp(wait_begin, sleep_begin, sleep_end);
  return waited >= (sleep_end - sleep_begin) / 2;
}

void LifeWaits::end_join(const model::Slice& slice, uint64_t time) {
  const uint32_t thread = slice.location.thread;
  Cause cause = process_of(thread).thread_end;
  if (const int64_t* number = number_of(slice, model::Key::Meaning::kThread)) {
    const auto end = ends_.extract({topology_.threads[thread].task, *number});
    cause = end.empty() ? Cause() : end.mapped();
  }
  if (cause.time <= slice.begin) return;
  const Thread& joined = threads_[cause.thread];
  if (joined.reading != kNever && !has_waited_for_sleep(thread, slice.begin, joined.worked_until, cause.time))
    return;
  if (joined.worked_until > joined.begin) work_until(thread, joined.worked_until);
  cause.call = slice.region;
  waits_.add(thread, time, cause);
}

void LifeWaits::end_wait_for_child(const model::Slice& slice, uint64_t time) {
  const uint32_t thread = slice.location.thread;
  const Thread& own = threads_[thread];
  const std::optional<uint32_t> last_child = process_of(thread).last_child;
  std::optional<uint32_t> task;
  const int64_t* pid = number_of(slice, model::Key::Meaning::kChild);
  if (pid != nullptr) {
    const auto found = tasks_.find({topology_.tasks[topology_.threads[thread].task].node, *pid});
    if (found != tasks_.end()) task = found->second;
  } else if (last_child && processes_[*last_child].begin >= slice.begin &&
             processes_[*last_child].end <= time) {
    task = last_child;  // system() does not say which
  }
  if (!task) return;

  const Process& child = processes_[*task];
  const uint64_t end = std::min(child.end, time);
  // make and shells block in other calls, and reap afterwards.
  const bool is_late = end <= slice.begin;
  if (is_late && (own.slept_until < end || time - end > kLongestReaction)) return;
  const bool was_ended = end < own.worked_until + kLongestReaction && own.worked_until > child.begin;
  if (threads_[child.first_thread].reading != kNever && was_ended &&
      !has_waited_for_sleep(thread, slice.begin, child.worked_until, end))
    return;
  if (child.worked_until > child.begin) work_until(thread, child.worked_until);
  waits_.add(thread, time,
             inferred({end, Reason::kChild, child.first_thread, slice.region}, is_late || pid == nullptr));
}

void LifeWaits::add(const model::State& state) {
  if (state.state == model::kNotCreatedState) return;
  Thread& own = threads_[state.location.thread];
  own.end = std::max(own.end, state.end);
  Process& process = process_of(state.location.thread);
  process.end = std::max(process.end, state.end);
  if (!model::is_waiting_state(state.state) || state.end <= own.waiting_until) return;
  own.waiting += state.end - std::max(state.begin, own.waiting_until);
  own.waiting_until = state.end;
}

void LifeWaits::add_cpu_time(uint32_t thread, uint64_t time, uint64_t increase) {
  Thread& own = threads_[thread];
  const uint64_t waiting = own.waiting - std::min(own.waiting, std::max(own.waiting_until, time) - time);
  const uint64_t waited = waiting - std::exchange(own.waiting_at_reading, waiting);
  const uint64_t previous = std::exchange(own.reading, time);
  if (previous == kNever || increase == 0) return;
  const uint64_t length = time - previous;
  if (increase < length / 2) {
    own.slept_until = time;
    if (waited == 0) infer_wake_up(thread, previous, time);
    if (waited == 0 && own.open_regions == 0 && model::is_mostly_asleep(increase, length))
      waits_.add_sleep(thread, previous, time);
  }
  // A thread may spin while it waits.
  if (increase < kLeastWork || model::is_mostly_asleep(increase, length) || waited > length / 2) return;
  work_until(thread, time);
  if (time == own.end) process_of(thread).work_end = inferred({time, Reason::kWakeUp, thread});
}

// Where no module records waits, a sleep that ends just after another thread stopped working waited for that.
// A region may sleep for its own reasons, unless it is the first thread's and started the other.
void LifeWaits::infer_wake_up(uint32_t thread, uint64_t sleep_begin, uint64_t time) {
  const Process& process = process_of(thread);
  const Cause& cause = process.work_end;
  const Thread& other = threads_[cause.thread];
  if (process.records_waits || cause.reason == Reason::kNone || other.open_regions > 0 ||
      time - cause.time > std::min(kLongestReaction, (time - sleep_begin) / 4))
    return;
  const bool has_started_it =
      thread == process.first_thread && other.begin > sleep_begin && other.end <= time;
  if (threads_[thread].open_regions == 0 || has_started_it) waits_.add(thread, time, cause);
}

void LifeWaits::finish() {
  for (uint32_t thread = 0; thread < threads_.size(); ++thread) {
    if (threads_[thread].begin != kNever) waits_.add(thread, threads_[thread].begin, threads_[thread].start);
  }
  for (const Process& process : processes_) {
    if (!process.communicates) continue;
    job_begin_ = std::min(job_begin_, process.begin);
    job_end_ = std::max(job_end_, process.end);
  }
}

bool LifeWaits::is_launcher(uint32_t task) const {
  const Process& process = processes_[task];
  return job_begin_ != kNever && !process.has_regions && !process.communicates &&
         process.begin <= job_begin_ && process.end >= job_end_;
}

}  // namespace extrae::report::critical
