// Samples, by function and by stack. Functions with the same name are one, at whatever depth they are.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "offline/analyse/totals/collect.h"

namespace extrae::report {

class SampleCollector {
 public:
  SampleCollector(const Needs& needs, Totals& totals) : needs_(needs), totals_(totals.samples) {}

  void add(model::Region function, model::Attributes stack);

 private:
  struct Frame {
    uint32_t level;
    uint32_t function;  // in the totals
  };

  uint32_t index_of(const model::Label& function);
  void add_stack();

  Needs needs_;
  model::SampleTotals& totals_;
  BoundedMap<model::Label, uint32_t> by_label_{model::kMillion};
  std::unordered_map<std::string, uint32_t> by_name_;
  std::vector<uint64_t> last_samples_;  // by function: the latest that is in its total
  std::vector<Frame> frames_;           // of the current sample
};

}  // namespace extrae::report
