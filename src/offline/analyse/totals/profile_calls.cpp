#include "offline/analyse/totals/profile_calls.h"

#include <cmath>

#include "offline/analyse/totals/call_catalogue.h"
#include "offline/analyse/totals/known_types.h"
#include "offline/model/states.h"

namespace extrae::report {
namespace {

using model::ProfilePart;

Label label_of(model::Event event) { return {event.value, event.type}; }

}  // namespace

void ProfileCalls::add(const ProfilePart::State& state) {
  if (state.thread == model::kNoThread) {
    add_to(totals_.states[totals_.states.other()], state.time);
    return;
  }
  add_to(totals_.states.of({state.thread, state.state}), state.time);
  ThreadTimes& times = totals_.threads[state.thread];
  if (state.state == format::kRunningState) add_to(times.useful, state.time);
  if (state.state != model::kNotCreatedState) add_to(times.alive, state.time);
}

void ProfileCalls::add(const ProfilePart::MpiMoment& moment) {
  MpiLife& life = totals_.mpi_lives[header_.topology.threads[moment.thread].task];
  (moment.is_finalizing ? life.finalizing : life.initialized) = moment.time;
  Running& running = running_[moment.thread];
  (moment.is_finalizing ? running.finalizing : running.initialized) = moment.running;
}

void ProfileCalls::add(const ProfilePart::Site& site) {
  const Site key{label_of(site.line), label_of(site.function), label_of(site.call)};
  SiteTotals& sum = totals_.sites[site.is_known ? totals_.sites.index_of(key) : totals_.sites.other()];
  sum.calls += site.calls;
  add_to(sum.time, site.time);
  sum.traffic.add({site.messages, site.bytes});
  const Pattern pattern = pattern_of(key.call);
  if (!is_one_sided(pattern)) add_to(sum.buffer_bytes, is_collective(pattern) ? site.sent : site.size);
}

void ProfileCalls::add_operations(const std::vector<ProfilePart::Operation>& operations) {
  std::map<std::pair<uint32_t, uint32_t>, Durations> by_member;
  for (const auto& [thread, call, group_size, block_size, times] : operations) {
    const Pattern pattern = pattern_of(label_of(call));
    if (times.count == 0 || (call.type != 0 && pattern == Pattern::kNone)) continue;
    const uint32_t index = call.type != 0
                               ? totals_.operations.index_of({label_of(call), group_size, block_size})
                               : totals_.operations.other();
    (is_collective(pattern) && index != kOther ? by_member[{index, thread}] : totals_.operations[index])
        .add({times.count, times.sum, times.min, times.max});
  }
  for (const auto& [key, own] : by_member) {
    Members& all = collectives_[key.first];
    all = {all.calls + own.count, std::max(all.most_calls, own.count),
           std::max(all.slowest_mean, static_cast<double>(own.sum) / static_cast<double>(own.count)),
           std::max(all.min, own.min), std::max(all.max, own.max)};
  }
}

void ProfileCalls::add(const ProfilePart& part) {
  for (const ProfilePart::State& state : part.states) add(state);
  for (const ProfilePart::MpiMoment& moment : part.mpi_moments) add(moment);
  for (const ProfilePart::Site& site : part.sites) add(site);
  add_operations(part.operations);
  for (const ProfilePart::Value& value : part.values) {
    if (value.thread != model::kNoThread && model::is_call_type(value.event.type))
      totals_.mpi_lives[header_.topology.threads[value.thread].task].has_calls = true;
  }
}

// Only the thread that called MPI_Init knows how its useful time divides. The others' is taken to lie within.
void ProfileCalls::finish_mpi_lives() {
  for (uint32_t thread = 0; thread < totals_.threads.size(); ++thread) {
    MpiLife& life = totals_.mpi_lives[header_.topology.threads[thread].task];
    if (!life.initialized) continue;
    life.finalizing = std::max(*life.initialized, life.finalizing.value_or(header_.duration));
    ThreadTimes& times = totals_.threads[thread];
    const auto known = running_.find(thread);
    const Running running = known != running_.end() ? known->second : Running();
    const uint64_t until_end = running.finalizing.value_or(times.useful);
    times.useful_within_mpi = std::min(until_end - std::min(until_end, running.initialized.value_or(0)),
                                       *life.finalizing - *life.initialized);
  }
}

void ProfileCalls::finish() {
  finish_mpi_lives();
  for (const auto& [index, all] : collectives_) {
    const uint64_t group_size = std::max<uint64_t>(totals_.operations.key(index).group_size, 1);
    const uint64_t repetitions = std::max(all.calls / group_size, all.most_calls);
    const double sum = std::min(std::round(all.slowest_mean * static_cast<double>(repetitions)), 0x1p63);
    totals_.operations[index] = {repetitions, static_cast<uint64_t>(sum), all.min, all.max};
  }
  for (const model::PairTraffic& pair : header_.profile->pairs()) {
    auto& pairs = totals_.task_pairs;
    PairTotals& sum =
        pairs[pair.sender != model::kNoTask ? pairs.index_of({pair.sender, pair.receiver}) : pairs.other()];
    sum.all.add({pair.count, pair.bytes});
    if (pair.is_one_sided) sum.one_sided.add({pair.count, pair.bytes});
  }
}

}  // namespace extrae::report
