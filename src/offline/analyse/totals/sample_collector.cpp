#include "offline/analyse/totals/sample_collector.h"

#include <algorithm>
#include <utility>

namespace extrae::report {

uint32_t SampleCollector::index_of(const model::Label& function) {
  if (const uint32_t known = by_label_.find(function); known != kOther) return by_label_[known];
  std::string name = function.text();
  const auto named = by_name_.find(name);
  const uint32_t index = named != by_name_.end() ? named->second : totals_.functions.index_of(function);
  if (index != kOther) by_name_.try_emplace(std::move(name), index);
  last_samples_.resize(totals_.functions.end());
  return by_label_.of(function) = index;
}

void SampleCollector::add_stack() {
  std::ranges::sort(frames_, std::greater(), &Frame::level);
  uint32_t stack = kNoPath;
  for (const Frame& frame : frames_) {
    if (stack != kOther) stack = totals_.stacks.index_of({stack, frame.function});
  }
  ++totals_.stacks[stack];
}

void SampleCollector::add(model::Region function, model::Attributes stack) {
  // Paraver's cutter sets every type back to 0 where it cuts.
  if (function.id == 0) return;
  ++totals_.count;
  frames_ = {{0, index_of({function.category, function.id})}};
  ++totals_.functions[frames_.front().function].self;
  bool is_whole = false;
  for (const auto& [key, value] : stack) {
    is_whole = is_whole || key->meaning == model::Key::Meaning::kWholeStack;
    const auto* caller = std::get_if<model::Label>(&value);
    if (caller != nullptr && key->meaning == model::Key::Meaning::kCaller)
      frames_.push_back({key->level, index_of(*caller)});
  }
  if (is_whole) ++totals_.whole_stacks;
  if (frames_.size() > 1) ++totals_.with_callers;
  for (const Frame& frame : frames_) {
    if (std::exchange(last_samples_[frame.function], totals_.count) != totals_.count)
      ++totals_.functions[frame.function].total;
  }
  if (needs_.sample_stacks) add_stack();
}

}  // namespace extrae::report
