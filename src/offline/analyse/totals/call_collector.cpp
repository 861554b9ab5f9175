#include "offline/analyse/totals/call_collector.h"

#include <algorithm>
#include <utility>

#include "offline/model/site.h"

namespace extrae::report {

CallCollector::CallCollector(const model::Header& header, const Needs& needs, Totals& totals)
    : topology_(header.topology),
      needs_(needs),
      totals_(totals),
      groups_(topology_),
      collectives_(totals, !header.mpi.unpaired_calls.empty()),
      unpaired_calls_(header.mpi.unpaired_calls),
      threads_(topology_.threads.size()),
      first_threads_(first_threads(topology_)) {}

CallCollector::Thread& CallCollector::thread_at(uint32_t thread) {
  if (threads_[thread] == nullptr) threads_[thread] = std::make_unique<Thread>();
  return *threads_[thread];
}

void CallCollector::begin(const model::Slice& slice) {
  thread_at(slice.location.thread)
      .open.push_back({{{}, {}, slice.region}, slice.region.role().pattern, slice.number, slice.begin});
}

// Paraver's cutter sets every value back to 0 where it cuts, so the first or the largest stands.
void CallCollector::read_attributes(model::Attributes attributes, Call& call) {
  using Meaning = model::Key::Meaning;
  for (const auto& [key, value] : attributes) {
    const auto* integer = std::get_if<int64_t>(&value);
    if (integer == nullptr) continue;
    const auto bytes = static_cast<uint64_t>(std::max<int64_t>(*integer, 0));
    switch (key->meaning) {
      case Meaning::kBytesSent: call.sent = std::max(call.sent, bytes); break;
      case Meaning::kBytesReceived: call.received = std::max(call.received, bytes); break;
      case Meaning::kSize: call.size = std::max(call.size, bytes); break;
      case Meaning::kGroup: call.group = call.group.value_or(*integer); break;
      case Meaning::kTarget: call.target = call.target.value_or(*integer); break;
      default: break;
    }
  }
}

// It comes just before the end of its call.
void CallCollector::add(const model::Operation& operation) {
  if (!operation.is_collective) thread_at(operation.thread).transfer = operation;
}

void CallCollector::end(const model::Slice& slice, const model::End& end) {
  const uint32_t thread = slice.location.thread;
  Thread& own = *threads_[thread];
  const auto open = std::ranges::lower_bound(own.open, slice.number, {}, &Call::number);
  Call& call = *open;
  call.end = end.time;
  call.is_measured = end.is_measured;
  if (needs_.calls) call.site = site_of(slice);
  read_attributes(slice.attributes, call);
  if (call.target) count_transfer(thread, call);
  if (needs_.calls) own.kept.push_back(call);
  own.open.erase(open);
  if (own.kept.size() > kKeptCalls) count_oldest_call(thread);
}

void CallCollector::count_transfer(uint32_t thread, Call& call) {
  Pattern pattern = call.pattern;
  if (!is_one_sided(pattern)) return;
  // Attributes tell which way a copy went only if they include the bytes received.
  bool fetches = call.received > 0;
  uint64_t sent = pattern == Pattern::kSwap ? 2 * call.size : call.size;
  uint32_t target = model::kNoTask;
  if (const auto exact = std::exchange(threads_[thread]->transfer, {});
      exact && exact->call == call.site.call) {
    sent = exact->sent;
    target = exact->peer;
    fetches = exact->received > 0;
  } else {
    const Group& group = groups_.of(topology_.threads[thread].task, call.group);
    const auto rank = static_cast<uint64_t>(call.target.value_or(-1));
    if (rank < group.tasks.size()) target = group.tasks[rank];
    if (target != model::kNoTask && !call.group) ++totals_.caveats.assumed_targets;
  }
  if (target == model::kNoTask) {
    ++totals_.caveats.unknown_targets;
    return;
  }
  if (pattern == Pattern::kCopy) pattern = fetches ? Pattern::kGet : Pattern::kPut;
  if (pattern == Pattern::kPut || (pattern != Pattern::kGet && sent > 0)) {
    count_traffic(thread, first_threads_[target], sent, true);
    call.traffic.add({1, sent});
  }
  if (pattern != Pattern::kPut) {
    count_traffic(first_threads_[target], thread, call.size, true);
    call.traffic.add({1, call.size});
  }
}

void CallCollector::count_traffic(uint32_t sender, uint32_t receiver, uint64_t bytes, bool is_one_sided) {
  const auto add_to_pair = [&](model::PairTotals& pair) {
    pair.all.add({1, bytes});
    if (is_one_sided) pair.one_sided.add({1, bytes});
  };
  add_to_pair(totals_.task_pairs.of({topology_.threads[sender].task, topology_.threads[receiver].task}));
  if (needs_.thread_pairs) add_to_pair(totals_.thread_pairs.of({sender, receiver}));
}

void CallCollector::add(const model::Arrow& message) {
  count_traffic(message.sender.thread, message.receiver.thread, message.size, false);
  if (!needs_.calls) return;
  Thread& sender = thread_at(message.sender.thread);
  // Where calls touch, one that begins at that time is likelier than one that ends, and each sends one.
  const auto fit = [&](const Call& call) {
    if (call.begin > message.sent || call.end < message.sent || call.end < message.departed) return 0;
    const bool awaits_one = call.pattern == Pattern::kSend && call.traffic.count == 0;
    return 1 + (call.begin == message.sent ? 1 : 0) + (awaits_one ? 2 : 0);
  };
  Call* best = nullptr;
  int best_fit = 0;
  for (std::vector<Call>* calls : {&sender.kept, &sender.open}) {
    for (Call& call : *calls) {
      if (const int own_fit = fit(call); own_fit > best_fit)
        std::tie(best, best_fit) = std::pair(&call, own_fit);
    }
  }
  (best != nullptr ? best->traffic : totals_.sites.of({}).traffic).add({1, message.size});
  if (!message.is_flow) expect(message);
}

void CallCollector::expect(const model::Arrow& message) {
  Thread& receiver = thread_at(message.receiver.thread);
  // A thread that makes no calls would keep them for ever.
  if (receiver.open.empty() && receiver.kept.empty() && message.departed > 0)
    take_arrivals(receiver, UINT64_MAX, message.departed - 1);
  if (arrivals_ == kMostArrivals) {
    ++totals_.caveats.unplaced_receives;
    return;
  }
  receiver.arrivals.push({message.received, message.size});
  ++arrivals_;
}

// Drops those before `first`, and returns the size of the earliest of the rest.
std::optional<uint64_t> CallCollector::take_arrivals(Thread& thread, uint64_t first, uint64_t last) {
  while (!thread.arrivals.empty() && thread.arrivals.top().time <= last) {
    const Arrival arrival = thread.arrivals.top();
    thread.arrivals.pop();
    --arrivals_;
    if (arrival.time >= first) return arrival.size;
  }
  return std::nullopt;
}

void CallCollector::count_oldest_call(uint32_t thread) {
  Thread& own = *threads_[thread];
  const Call call = own.kept.front();
  own.kept.erase(own.kept.begin());
  const uint64_t duration = call.end - call.begin;
  const Pattern pattern = call.pattern;
  model::SiteTotals& site = totals_.sites.of(call.site);
  ++site.calls;
  add_to(site.time, duration);
  site.traffic.add(call.traffic);
  if (!is_one_sided(pattern)) add_to(site.buffer_bytes, is_collective(pattern) ? call.sent : call.size);

  const bool is_inside = needs_.stretch.meets(call.begin, call.end);
  const bool is_measured = call.is_measured && needs_.stretch.covers(call.begin, call.end);
  const auto count = [&](uint64_t group_size, uint64_t block_size) {
    if (is_measured) {
      totals_.operations.of({call.site.call, group_size, block_size}).add(duration);
    } else if (is_inside) {
      ++totals_.caveats.unmeasured_operations;
    }
  };
  if (pattern == Pattern::kReceive) {
    if (const auto size = take_arrivals(own, call.end, call.end)) count(2, *size);
    return;
  }
  if (call.end > 0) take_arrivals(own, UINT64_MAX, call.end - 1);
  if (pattern == Pattern::kSend && call.traffic.count > 0) count(2, call.traffic.bytes);
  if (is_one_sided(pattern) && call.target) count(2, call.size);
  if (pattern == Pattern::kLocal) count(1, call.size);
  // Extrae gives OpenSHMEM's calls other values than ours, and no group.
  if (is_collective(pattern) &&
      (call.group || call.site.call.category->paradigm != model::Paradigm::kShmem)) {
    const uint32_t task = topology_.threads[thread].task;
    const auto unpaired = unpaired_calls_.find({task, call.group.value_or(-1), call.site.call.id});
    if (unpaired != unpaired_calls_.end() && unpaired->second > 0) {
      --unpaired->second;
      totals_.caveats.unmeasured_operations += is_inside ? 1 : 0;
      return;
    }
    collectives_.add(call.site.call, groups_.of(task, call.group),
                     {task, duration, call.sent, call.received, is_measured, is_inside});
  }
}

void CallCollector::finish() {
  for (uint32_t thread = 0; thread < threads_.size(); ++thread) {
    if (threads_[thread] == nullptr) continue;
    while (!threads_[thread]->kept.empty()) count_oldest_call(thread);
  }
  collectives_.finish();
}

}  // namespace extrae::report
