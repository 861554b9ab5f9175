// The categories, keys and metrics of a file, numbered in order of first use. They change until all of the
// file is read.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <unordered_map>

#include "offline/read/chrome/parser.h"
#include "offline/read/chrome/size_limits.h"

namespace extrae::readers::chrome {

class Definitions {
 public:
  // It stands for the names that come after kMostNameBytes of others.
  static constexpr uint32_t kOtherNames = INT32_MAX;

  Definitions() { add_category("", false); }

  // These return an index, and nothing if there is no room. A type widens to hold all values.
  std::optional<uint32_t> add_category(const std::string& name, bool has_instants);
  std::optional<uint32_t> add_key(const std::string& name, model::ValueType type);
  std::optional<uint32_t> add_metric(const std::string& name, model::ValueType type);
  // Returns the region's id.
  uint32_t add_region(uint32_t category, const std::string& name);

  const model::Category& category(uint32_t index) const { return categories_[index]; }
  const model::Key& key(uint32_t index) const { return keys_[index]; }
  const model::Metric& metric(uint32_t index) const { return metrics_[index]; }
  bool has_reals() const { return has_reals_; }

  void report(const std::string& path, io::Findings& findings) const;

 private:
  using Indexes = std::unordered_map<std::string, uint32_t>;

  template <typename Definition>
  std::optional<uint32_t> add(std::deque<Definition>& all, Indexes& indexes, const std::string& name,
                              size_t most, model::ValueType type);

  std::deque<model::Category> categories_;
  std::deque<model::Key> keys_;
  std::deque<model::Metric> metrics_;
  std::array<Indexes, 2> category_indexes_;  // of slices and of instants
  Indexes key_indexes_;
  Indexes metric_indexes_;
  std::deque<std::unordered_map<std::string_view, uint32_t>> regions_;  // by category; views of its labels
  uint32_t last_id_ = 0;
  size_t name_bytes_ = 0;
  bool has_reals_ = false;
  uint64_t other_names_ = 0;
  uint64_t lost_arguments_ = 0;
  uint64_t lost_values_ = 0;
};

}  // namespace extrae::readers::chrome
