#include "offline/analyse/tables/workers.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <set>
#include <span>

namespace extrae::report {
namespace {

using model::kWholeRun;
using model::kWithinMpi;
using model::ThreadTimes;

constexpr std::array kScopes{kWholeRun, kWithinMpi};

template <typename Item>
using LeastFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

// Each joins the first that has ended, so there are as many as were ever alive at once.
std::vector<Worker> join_successors(std::vector<Worker> workers) {
  std::ranges::stable_sort(workers, {}, &Worker::begin);
  std::vector<Worker> joined;
  LeastFirst<std::pair<uint64_t, size_t>> alive;
  LeastFirst<size_t> ended;
  for (const Worker& worker : workers) {
    for (; !alive.empty() && alive.top().first <= worker.begin; alive.pop()) ended.push(alive.top().second);
    alive.emplace(worker.end, ended.empty() ? joined.size() : ended.top());
    if (ended.empty()) {
      joined.push_back(worker);
      continue;
    }
    Worker& earlier = joined[ended.top()];
    ended.pop();
    earlier.threads += worker.threads;
    earlier.is_in_team = earlier.is_in_team || worker.is_in_team;
    earlier.has_recorded_waits = earlier.has_recorded_waits || worker.has_recorded_waits;
    for (const size_t scope : kScopes) {
      earlier.useful[scope] += worker.useful[scope];
      earlier.outside_mpi[scope] += worker.outside_mpi[scope];
    }
  }
  return joined;
}

struct Span {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  void cover(uint64_t first, uint64_t last) { *this = {std::min(begin, first), std::max(end, last)}; }
  uint64_t length() const { return begin < end ? end - begin : 0; }
};

class WorkerFinder {
 public:
  WorkerFinder(const model::Header& header, const model::Totals& totals, const model::Window& window)
      : header_(header),
        totals_(totals),
        window_(window),
        has_cpu_time_(std::ranges::any_of(totals.threads, &ThreadTimes::cpu_span)),
        has_waits_(std::ranges::any_of(totals.threads, &ThreadTimes::has_waited)),
        has_mpi_(std::ranges::any_of(totals.mpi_lives, &model::MpiLife::has_calls)) {
    found_.paused.fill(UINT64_MAX);
    for (const ThreadTimes& thread : totals.threads)
      busiest_ = std::max(busiest_, thread.is_parallel ? thread.alive : thread.work[kWholeRun].computing);
    for (const ThreadTimes& thread : totals.threads) {
      if (thread.routine.category != nullptr && !thread.is_parallel &&
          !model::is_mostly_asleep(thread.work[kWholeRun].computing, busiest_))
        busy_routines_.insert(thread.routine.id);
    }
  }

  void add_task(std::span<const ThreadTimes> threads, const model::MpiLife& life) {
    // A launcher or a shell that was traced beside a parallel program is no part of it.
    const bool is_part =
        has_mpi_ ? life.has_calls
                 : !totals_.is_parallel || std::ranges::any_of(threads, &ThreadTimes::is_parallel);
    std::vector<Worker> own;
    Span span;
    uint64_t most_useful = 0;
    for (const ThreadTimes& thread : threads) {
      if (thread.is_parallel) most_useful = std::max(most_useful, thread.work[kWholeRun].useful);
    }
    for (const ThreadTimes& thread : threads) {
      if (thread.alive == 0 || thread.is_pooled) continue;
      ++threads_;
      // It listens for messages while another thread of its task works.
      if (thread.is_parallel && !thread.runs_openmp &&
          model::is_mostly_asleep(thread.work[kWholeRun].useful, most_useful))
        continue;
      if (const std::optional<Worker> worker = is_part ? worker_of(thread) : std::nullopt) {
        own.push_back(*worker);
        span.cover(worker->begin, worker->end);
      }
    }
    if (own.empty()) {
      has_other_tasks_ = has_other_tasks_ || (!is_part && std::ranges::any_of(threads, &ThreadTimes::alive));
      return;
    }
    own = join_successors(std::move(own));
    spans_[kWholeRun].cover(span.begin, span.end);
    all_initialize_ = all_initialize_ && life.initialized;
    set_outside_mpi(kWholeRun, span.length(), threads, own);
    if (life.initialized && life.finalizing) {
      const model::Window within{*life.initialized, *life.finalizing};
      spans_[kWithinMpi].cover(within.from, within.to);
      set_outside_mpi(kWithinMpi, within.overlap(span.begin, span.end), threads, own);
    }
    for (Worker& worker : own) {
      worker.begin = span.begin;
      worker.end = span.end;
      found_.counted.push_back(worker);
    }
    ++tasks_;
  }

  Workers finish() {
    std::vector<Worker>& counted = found_.counted = join_successors(std::move(found_.counted));
    for (const Worker& worker : counted) busiest_ = std::max(busiest_, worker.useful[kWholeRun]);
    std::erase_if(counted, [&](const Worker& worker) {
      return !worker.has_recorded_waits && !worker.is_in_team &&
             model::is_mostly_asleep(worker.useful[kWholeRun], busiest_);
    });
    for (const Worker& worker : counted) threads_ -= worker.threads;
    found_.left_out = threads_;
    found_.is_hybrid = has_mpi_ && counted.size() > tasks_;
    found_.runtime = {has_other_tasks_ ? spans_[kWholeRun].length() : header_.duration,
                      all_initialize_ ? spans_[kWithinMpi].length() : 0};
    for (const size_t scope : kScopes)
      found_.runtime[scope] -= std::min(found_.runtime[scope], found_.paused[scope]);
    return found_;
  }

 private:
  // A JVM starts all its threads in one routine, which has no source line, and most of them do next to
  // nothing.
  bool is_in_team(const ThreadTimes& thread) const {
    if (thread.cpu_span == 0) return false;
    return thread.joins_barriers ||
           (thread.routine.category != nullptr && busy_routines_.contains(thread.routine.id) &&
            (thread.routine.source() != nullptr || thread.work[kWholeRun].computing >= busiest_ / 200));
  }

  // MPI and OpenMP record their waits. Other threads are judged by their CPU time, if the trace has any.
  std::optional<Worker> worker_of(const ThreadTimes& thread) {
    const bool is_by_states =
        thread.is_parallel || (!has_cpu_time_ && (totals_.is_parallel ? thread.has_waited : has_waits_));
    for (const size_t scope : kScopes) {
      const model::Work& work = thread.work[scope];
      if (!is_by_states && thread.cpu_span > 0)
        found_.unmeasured[scope] += work.useful - std::min(work.useful, work.computing + work.off_cpu);
    }
    if (!is_by_states && !is_in_team(thread) &&
        model::is_mostly_asleep(thread.work[kWholeRun].computing, std::min(thread.alive, busiest_)))
      return {};
    Worker worker{.begin = thread.end - thread.alive,
                  .end = thread.end,
                  .has_recorded_waits = is_by_states,
                  .is_in_team = is_in_team(thread)};
    if (!thread.is_parallel && !window_.meets(worker.begin, worker.end)) return {};
    for (const size_t scope : kScopes) {
      worker.useful[scope] = is_by_states ? thread.work[scope].useful : thread.work[scope].computing;
      if (is_by_states) found_.off_cpu[scope] += thread.work[scope].off_cpu;
    }
    return worker;
  }

  // A task is in MPI for as long as the thread of it that is there most, unless another works meanwhile.
  void set_outside_mpi(size_t scope, uint64_t length, std::span<const ThreadTimes> threads,
                       std::span<Worker> workers) {
    uint64_t communicating = 0;
    uint64_t paused = 0;
    for (const ThreadTimes& thread : threads) {
      communicating = std::max(communicating, thread.work[scope].communicating);
      paused = std::max(paused, thread.work[scope].paused);
    }
    found_.paused[scope] = std::min(found_.paused[scope], paused);
    found_.most_paused[scope] = std::max(found_.most_paused[scope], paused);
    uint64_t outside = length - std::min(length, communicating + paused);
    for (const Worker& worker : workers) outside = std::max(outside, worker.useful[scope]);
    for (Worker& worker : workers) worker.outside_mpi[scope] = outside;
  }

  const model::Header& header_;
  const model::Totals& totals_;
  model::Window window_;
  bool has_cpu_time_;
  bool has_waits_;
  bool has_mpi_;
  std::set<int64_t> busy_routines_;
  Workers found_;
  model::Scopes<Span> spans_{};
  uint64_t busiest_ = 0;  // the most time that one thread computed or ran MPI or OpenMP
  uint64_t threads_ = 0;
  uint64_t tasks_ = 0;  // that have workers
  bool has_other_tasks_ = false;
  bool all_initialize_ = true;
};

}  // namespace

Workers find_workers(const model::Header& header, const model::Totals& totals, const model::Window& window) {
  WorkerFinder finder(header, totals, window);
  const std::vector<uint32_t> firsts = first_threads(header.topology);
  for (size_t task = 0; task < totals.mpi_lives.size(); ++task)
    finder.add_task(std::span(totals.threads).subspan(firsts[task], firsts[task + 1] - firsts[task]),
                    totals.mpi_lives[task]);
  return finder.finish();
}

}  // namespace extrae::report
