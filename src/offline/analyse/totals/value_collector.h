// How often each value of a type came, and how long it was the type's latest or, if it nests, its innermost.
// Those are Paraver's "Last Evt Val" and "Stacked Val". Other types play no part.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/totals/totals.h"
#include "offline/model/open_slices.h"

namespace extrae::report {

class ValueCollector {
 public:
  // A type that nobody described may be phases as well as a quantity. With no more values, it is both.
  static constexpr uint32_t kMostUndescribedValues = 16;

  explicit ValueCollector(Totals& totals) : totals_(totals) {}

  // `type` is its index in the totals.
  void add(uint32_t thread, uint64_t time, model::Event event, uint32_t type, analysis::Shape shape);
  void finish(uint64_t time);

 private:
  struct Lane {
    analysis::OpenSlices slices;
    std::vector<uint32_t> indexes;  // of the open values
    uint64_t since = 0;
  };

  void pass_time(Lane& lane, uint64_t time);

  Totals& totals_;
  Ledger<IndexPair, Lane> lanes_{4 * kMillion};
  std::vector<uint32_t> distinct_values_;  // by type
  analysis::SliceRepairs repairs_;         // those of regions are reported
};

}  // namespace extrae::report
