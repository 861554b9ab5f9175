// What a consumer keeps for each span, to be found from the work for it. Work may go on after its span has
// ended, so the latest of those are kept too.
#pragma once

#include <deque>
#include <map>

#include "offline/model/records.h"
#include "offline/model/topology.h"

namespace extrae::attributes {

template <typename Data>
class SpanMap {
 public:
  SpanMap(const model::Topology& topology, size_t most_ended)
      : topology_(topology), most_ended_(most_ended) {}

  // A span's number counts within the task of the thread.
  using Id = std::pair<uint32_t, int64_t>;
  Id id_of(uint32_t thread, int64_t number) const { return {topology_.threads[thread].task, number}; }

  // `slice` is the number of the span's slice.
  void begin(Id id, uint64_t slice, Data data) { entries_[id] = {std::move(data), slice}; }

  void end(const model::Slice& slice, int64_t number) {
    ended_.emplace_back(id_of(slice.location.thread, number), slice.number);
    if (ended_.size() <= most_ended_) return;
    const auto entry = entries_.find(ended_.front().first);
    // A later span may have its number by now.
    if (entry != entries_.end() && entry->second.slice == ended_.front().second) entries_.erase(entry);
    ended_.pop_front();
  }

  // Null if there is none.
  const Data* find(Id id) const {
    const auto entry = entries_.find(id);
    return entry != entries_.end() ? &entry->second.data : nullptr;
  }

 private:
  struct Entry {
    Data data;
    uint64_t slice;
  };

  const model::Topology& topology_;
  size_t most_ended_;
  std::map<Id, Entry> entries_;
  std::deque<std::pair<Id, uint64_t>> ended_;
};

}  // namespace extrae::attributes
