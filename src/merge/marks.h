// The texts of marks as labelled values of their types. Every reader holds all labels in memory, and so do
// we, so their number is limited.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "merge/labels.h"

namespace extrae::merge {

class Marks {
 public:
  static constexpr int64_t kMostTexts = 100'000;
  static constexpr size_t kMostMebibytes = 16;
  // The value of every text past those limits.
  static constexpr int64_t kTextNotKept = kMostTexts + 1;

  // A text always gets the same answer.
  int64_t value_for(uint32_t type, std::string_view text);

  void add_labels(Labels& labels) const;

 private:
  struct Texts {
    std::map<std::string, int64_t, std::less<>> values;
    bool has_refused = false;
  };

  std::map<uint32_t, Texts> types_;
  int64_t count_ = 0;
  size_t bytes_ = 0;
};

}  // namespace extrae::merge
