// Traffic, and the calls that it came from. It goes by events, so that a .prv gives what its raw files do.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "offline/analyse/totals/call_catalogue.h"
#include "offline/analyse/totals/collective_matcher.h"
#include "offline/analyse/totals/groups.h"
#include "offline/analyse/totals/totals.h"
#include "offline/model/trace.h"

namespace extrae::report {

class CallCollector {
 public:
  CallCollector(const model::Topology& topology, const Needs& needs, Totals& totals);

  void add(uint32_t thread, uint64_t time, model::Event event, Parameter parameter, bool is_measured);
  void add(const model::Message& message);
  void add(const model::MpiOperation& operation);
  void finish(uint64_t time);

 private:
  // A message comes after the events of its time, so a call is counted only when later ones have ended.
  static constexpr size_t kKeptCalls = 4;
  static constexpr size_t kMostArrivals = kMillion;

  struct Call {
    Site site;
    uint64_t begin = 0;
    uint64_t end = UINT64_MAX;
    uint64_t sent = 0;
    uint64_t received = 0;
    uint64_t size = 0;
    std::optional<int64_t> group{};
    std::optional<int64_t> target{};
    Traffic traffic{};
    bool is_measured = true;
  };
  struct Arrival {
    uint64_t time;
    uint64_t size;
    bool operator<(const Arrival& other) const { return time > other.time; }
  };
  struct Thread {
    std::vector<Call> open;  // one of each type at most
    std::vector<Call> kept;  // in order of ending
    std::optional<model::MpiOperation> transfer;
    std::priority_queue<Arrival> arrivals;  // the earliest first
  };

  Thread& thread_at(uint32_t thread);
  void end_call(uint32_t thread, size_t index, uint64_t time, bool is_measured);
  void count_transfer(uint32_t thread, Call& call);
  void count_traffic(uint32_t sender, uint32_t receiver, uint64_t bytes, bool is_one_sided);
  void count_oldest_call(uint32_t thread);
  void expect(const model::Message& message);
  std::optional<uint64_t> take_arrivals(Thread& thread, uint64_t first, uint64_t last);

  const model::Topology& topology_;
  Needs needs_;
  Totals& totals_;
  Groups groups_;
  CollectiveMatcher collectives_;
  std::vector<std::unique_ptr<Thread>> threads_;  // null until it is needed
  std::vector<uint32_t> first_threads_;           // by task
  size_t arrivals_ = 0;
};

}  // namespace extrae::report
