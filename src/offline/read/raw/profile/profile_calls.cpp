#include "offline/read/raw/profile/profile_calls.h"

#include <cmath>

#include "offline/model/site.h"
#include "shared/format/catalogue.h"

namespace extrae::raw {

using format::Pattern;
using format::TotalKind;
using model::add_to;

void ProfileCalls::add_state(uint32_t thread, uint32_t state, uint64_t time) {
  if (thread == kNoThread) {
    add_to(totals_.states[totals_.states.other()], time);
    return;
  }
  add_to(totals_.states.of({thread, state}), time);
  model::ThreadTimes& times = totals_.threads[thread];
  if (state == model::kRunningState) add_to(times.work[model::kWholeRun].useful, time);
  if (state == format::kTracingDisabledState) add_to(times.work[model::kWholeRun].paused, time);
  if (state != model::kNotCreatedState) add_to(times.alive, time);
  times.end = times.alive;
}

void ProfileCalls::add_call(uint32_t thread, classic::Event event) {
  const model::Region call = definitions_.region(event);
  totals_.note(*call.category);
  if (thread == kNoThread || !call.category->is_parallel()) return;
  totals_.threads[thread].is_parallel = true;
  if (call.category->paradigm == model::Paradigm::kOpenMp) totals_.threads[thread].runs_openmp = true;
  if (!is_communication(call.category->paradigm)) return;
  totals_.mpi_lives[header_.topology.threads[thread].task].has_calls = true;
  if (call.role().action == model::Action::kInit) totals_.note_start_of(call.category->paradigm);
}

void ProfileCalls::add_moment(const Total& total, uint64_t time) {
  if (total.thread == kNoThread) return;
  const bool is_finalizing = total.key.type == static_cast<uint32_t>(format::MpiMoment::kFinalizing);
  model::MpiLife& life = totals_.mpi_lives[header_.topology.threads[total.thread].task];
  (is_finalizing ? life.finalizing : life.initialized) = time;
  Running& running = running_[total.thread];
  (is_finalizing ? running.finalizing : running.initialized) = total.ns(total.sum);
}

model::Region ProfileCalls::call_of(const Total& site) {
  return site.key.kind == TotalKind::kSite && site.key.type != 0
             ? definitions_.region({site.key.type, site.key.detail})
             : model::Region();
}

// Returns its index in the totals.
uint32_t ProfileCalls::add_site(const Total& total, std::span<const classic::Event> callers) {
  std::vector<model::Attribute> attributes;
  for (const classic::Event& event : callers) {
    const model::Key& key = definitions_.key(definitions_.use(event.type));
    attributes.push_back({&key, model::Label{&key, event.value}});
  }
  const model::Site site = model::site_of(call_of(total), attributes);
  const uint32_t index = is_other(total) ? totals_.sites.other() : totals_.sites.index_of(site);
  model::SiteTotals& sum = totals_.sites[index];
  sum.calls += total.count;
  add_to(sum.time, total.ns(total.sum));
  const Pattern pattern = site.call.category != nullptr ? site.call.role().pattern : Pattern::kNone;
  if (!is_one_sided(pattern)) add_to(sum.buffer_bytes, is_collective(pattern) ? total.second : total.first);
  return index;
}

// A profile has each address at each depth, and no stacks. So a sample counts only for the function that ran.
void ProfileCalls::add_samples(const Total& total, ProfileEvents& table) {
  model::SampleTotals& samples = totals_.samples;
  if (is_other(total)) samples.lacks_some = true;
  if (total.key.type != format::kSampleType || total.key.detail != 0) return;
  for (const classic::Event& event : table.of(total)) {
    if (event.type != format::kSampleType) continue;
    const model::Region region = definitions_.region(event);
    const uint32_t function = samples.functions.index_of({region.category, region.id});
    samples.count += total.count;
    samples.functions[function].self += total.count;
    samples.stacks.of({model::kNoPath, function}) += total.count;
  }
}

void ProfileCalls::add_operation(const Total& total, model::Region call) {
  const bool is_known = call.category != nullptr;
  if (total.count == 0 || (is_known && call.role().pattern == Pattern::kNone)) return;
  auto& operations = totals_.operations;
  const uint32_t index =
      is_known ? operations.index_of({call, total.key.type, total.key.value}) : operations.other();
  const bool is_part = index != model::kOther && is_collective(call.role().pattern);
  (is_part ? parts_[{index, total.thread}] : operations[index]).add(total.durations());
}

void ProfileCalls::add(ProfileEvents& table) {
  std::map<uint32_t, uint32_t> sites;  // their indexes in the totals, by those in the table
  for (uint32_t index = 1; index < table.end(); ++index) {
    const Total total = table.total(index);
    const uint32_t parent = total.key.parent;
    switch (total.key.kind) {
      case TotalKind::kState: add_state(total.thread, total.key.type, total.ns(total.sum)); break;
      case TotalKind::kMpiLife: add_moment(total, table.time_at(total.min)); break;
      case TotalKind::kIntegers:
        if (total.thread != kNoThread &&
            (total.key.type == format::kFailedProbeTimeType || total.key.type == format::kFailedTestTimeType))
          add_to(failed_polls_[total.thread], total.sum);
        break;
      case TotalKind::kValue:
        for (const classic::Event& event : table.of(total)) add_call(total.thread, event);
        break;
      case TotalKind::kAddress: add_samples(total, table); break;
      case TotalKind::kSite: sites[index] = add_site(total, table.of(total)); break;
      case TotalKind::kSiteTraffic:
        if (!sites.contains(parent))
          sites[index] = is_other(total) ? totals_.sites.other() : totals_.sites.index_of({});
        totals_.sites[sites[sites.contains(parent) ? parent : index]].traffic.add({total.count, total.sum});
        break;
      case TotalKind::kOperation:
        add_operation(total, sites.contains(parent) ? call_of(table.total(parent)) : model::Region());
        break;
      default: break;
    }
  }
  for (const auto& [key, own] : std::exchange(parts_, {})) {
    Members& all = collectives_[key.first];
    all = {all.calls + own.count, std::max(all.most_calls, own.count),
           std::max(all.slowest_mean, static_cast<double>(own.sum) / static_cast<double>(own.count)),
           std::max(all.min, own.min), std::max(all.max, own.max)};
  }
}

// Only the thread that called MPI_Init knows how its useful time divides. The others' is taken to lie within.
void ProfileCalls::finish_mpi_lives() {
  for (uint32_t thread = 0; thread < totals_.threads.size(); ++thread) {
    model::MpiLife& life = totals_.mpi_lives[header_.topology.threads[thread].task];
    if (!life.initialized) continue;
    life.finalizing = std::max(*life.initialized, life.finalizing.value_or(header_.duration));
    model::ThreadTimes& times = totals_.threads[thread];
    const Running& running = running_[thread];
    const uint64_t until_end = running.finalizing.value_or(times.work[model::kWholeRun].useful);
    times.work[model::kWithinMpi].useful =
        std::min(until_end - std::min(until_end, running.initialized.value_or(0)),
                 *life.finalizing - *life.initialized);
  }
}

void ProfileCalls::finish(std::span<const PairTraffic> traffic) {
  finish_mpi_lives();
  for (const auto& [thread, time] : failed_polls_) {
    for (model::Work& work : totals_.threads[thread].work) work.useful -= std::min(work.useful, time);
  }
  for (const auto& [index, all] : collectives_) {
    const uint64_t group_size = std::max<uint64_t>(totals_.operations.key(index).group_size, 1);
    const uint64_t repetitions = std::max(all.calls / group_size, all.most_calls);
    const double sum = std::min(std::round(all.slowest_mean * static_cast<double>(repetitions)), 0x1p63);
    totals_.operations[index] = {repetitions, static_cast<uint64_t>(sum), all.min, all.max};
  }
  for (const PairTraffic& pair : traffic) {
    auto& pairs = totals_.task_pairs;
    model::PairTotals& sum =
        pairs[pair.sender != model::kNoTask ? pairs.index_of({pair.sender, pair.receiver}) : pairs.other()];
    sum.all.add(pair.amount);
    if (pair.is_one_sided) sum.one_sided.add(pair.amount);
  }
}

}  // namespace extrae::raw
