#include "offline/read/chrome/definitions.h"

#include <fmt/format.h>

namespace extrae::readers::chrome {
namespace {

constexpr const char* kUnnamed = "(unnamed)";

}  // namespace

template <typename Definition>
std::optional<uint32_t> Definitions::add(std::deque<Definition>& all, Indexes& indexes,
                                         const std::string& name, size_t most, model::ValueType type) {
  auto known = indexes.find(name);
  if (known == indexes.end()) {
    if (all.size() == most) return std::nullopt;
    known = indexes.emplace(name, all.size()).first;
    all.emplace_back().id = ++last_id_;
    all.back().name = name.empty() ? kUnnamed : name;
  }
  model::ValueType& widest = all[known->second].value_type;
  widest = std::max(widest, type);
  has_reals_ = has_reals_ || widest == model::ValueType::kReal;
  return known->second;
}

std::optional<uint32_t> Definitions::add_category(const std::string& name, bool has_instants) {
  const std::optional<uint32_t> index = add(categories_, category_indexes_[has_instants ? 1 : 0], name,
                                            kMostCategories, model::ValueType::kText);
  if (index != regions_.size()) return index;
  regions_.emplace_back();
  model::Category& category = categories_.back();
  category.has_instants = has_instants;
  category.holds_regions = !has_instants;
  if (has_instants) {
    category.name = name.empty() ? "Instants" : name + " instants";
  } else if (name.empty()) {
    category.name = "Slices";
  } else {
    category.track = &categories_.front();  // a thread has one stack, whatever the categories
  }
  return index;
}

std::optional<uint32_t> Definitions::add_key(const std::string& name, model::ValueType type) {
  const std::optional<uint32_t> index = add(keys_, key_indexes_, name, kMostKeys, type);
  if (!index) ++lost_arguments_;
  return index;
}

std::optional<uint32_t> Definitions::add_metric(const std::string& name, model::ValueType type) {
  const std::optional<uint32_t> index = add(metrics_, metric_indexes_, name, kMostMetrics, type);
  if (!index) ++lost_values_;
  return index;
}

uint32_t Definitions::add_region(uint32_t category, const std::string& name) {
  constexpr size_t kBytesOfLabel = 100;
  auto& ids = regions_[category];
  const std::string_view label = name.empty() ? std::string_view(kUnnamed) : name;
  if (const auto known = ids.find(label); known != ids.end()) return known->second;
  auto& labels = categories_[category].labels;
  if (name_bytes_ > kMostNameBytes) {
    ++other_names_;
    labels.try_emplace(kOtherNames, "(other names)");
    return kOtherNames;
  }
  name_bytes_ += label.size() + kBytesOfLabel;
  const auto id = static_cast<uint32_t>(ids.size() + 1);
  return ids[labels[id] = label] = id;
}

void Definitions::report(const std::string& path, io::Findings& findings) const {
  if (other_names_ > 0) {
    findings.warn(
        fmt::format(R"x({}: the different names take over {} MiB, so "(other names)" stands for those )x"
                    "of {}, which have theirs as an attribute",
                    path, kMostNameBytes >> 20, io::counted(other_names_, "event")));
  }
  if (lost_arguments_ > 0) {
    findings.warn(fmt::format("{}: left out {} beyond the limit of {} different keys", path,
                              io::counted(lost_arguments_, "argument"), kMostKeys));
  }
  if (lost_values_ > 0) {
    findings.warn(fmt::format("{}: left out {} beyond the limit of {} counters", path,
                              io::counted(lost_values_, "value"), kMostMetrics));
  }
}

}  // namespace extrae::readers::chrome
