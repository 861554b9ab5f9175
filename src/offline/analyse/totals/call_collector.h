// Traffic, and the calls that it came from.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "offline/analyse/totals/collect.h"
#include "offline/analyse/totals/collective_matcher.h"
#include "offline/analyse/totals/groups.h"
#include "offline/model/trace.h"

namespace extrae::report {

class CallCollector {
 public:
  CallCollector(const model::Header& header, const Needs& needs, Totals& totals);

  // Those of communication, I/O and the heap.
  static bool takes(const model::Category& category) {
    return category.paradigm != model::Paradigm::kNone && category.paradigm <= model::Paradigm::kHeap;
  }
  void begin(const model::Slice& slice);
  void end(const model::Slice& slice, const model::End& end);
  void add(const model::Arrow& message);
  void add(const model::Operation& operation);
  void finish();

 private:
  // A message comes after the events of its time, so a call is counted only when later ones have ended.
  static constexpr size_t kKeptCalls = 4;
  static constexpr size_t kMostArrivals = model::kMillion;

  struct Call {
    model::Site site;
    Pattern pattern = Pattern::kNone;
    uint64_t number = 0;  // of its slice
    uint64_t begin = 0;
    uint64_t end = UINT64_MAX;
    uint64_t sent = 0;
    uint64_t received = 0;
    uint64_t size = 0;
    std::optional<int64_t> group{};
    std::optional<int64_t> target{};
    model::Traffic traffic{};
    bool is_measured = true;
  };
  struct Arrival {
    uint64_t time;
    uint64_t size;
    bool operator<(const Arrival& other) const { return time > other.time; }
  };
  struct Thread {
    std::vector<Call> open;  // an arrow may leave from any of them
    std::vector<Call> kept;  // in order of ending
    std::optional<model::Operation> transfer;
    std::priority_queue<Arrival> arrivals;  // the earliest first
  };

  Thread& thread_at(uint32_t thread);
  static void read_attributes(model::Attributes attributes, Call& call);
  void count_transfer(uint32_t thread, Call& call);
  void count_traffic(uint32_t sender, uint32_t receiver, uint64_t bytes, bool is_one_sided);
  void count_oldest_call(uint32_t thread);
  void expect(const model::Arrow& message);
  std::optional<uint64_t> take_arrivals(Thread& thread, uint64_t first, uint64_t last);

  const model::Topology& topology_;
  Needs needs_;
  Totals& totals_;
  Groups groups_;
  CollectiveMatcher collectives_;
  model::Mpi::UnpairedCalls unpaired_calls_;      // that are still to come
  std::vector<std::unique_ptr<Thread>> threads_;  // null until it is needed
  std::vector<uint32_t> first_threads_;           // by task
  size_t arrivals_ = 0;
};

}  // namespace extrae::report
