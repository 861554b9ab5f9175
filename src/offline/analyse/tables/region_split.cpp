#include "offline/analyse/tables/region_split.h"

#include <queue>
#include <unordered_map>

#include "offline/analyse/attributes/attribute_text.h"
#include "offline/analyse/attributes/inheritance.h"
#include "offline/analyse/filter/choice.h"
#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

constexpr uint64_t kNoValue = 0;
constexpr uint64_t kOtherValues = 1;

// A value is known by this, so that one which is not kept takes no memory. 1 and 1.0 are the same.
uint64_t digest_of(const attributes::Value& value) {
  const char kind = std::holds_alternative<std::string>(value) ? 't' : 'n';
  return std::max<uint64_t>(std::hash<std::string>()(kind + attributes::plain_text(value)), kOtherValues + 1);
}

struct RegionValue {
  model::Region region;
  uint64_t digest = kNoValue;

  bool operator==(const RegionValue&) const = default;
};

struct Weight {
  RegionValue row;
  uint64_t time = 0;

  auto order() const { return std::tuple(row.digest, row.region.category->id, row.region.id); }
  bool operator<(const Weight& other) const { return order() < other.order(); }
};

// Gives the rows in order of first use until they are full, or else only to those that were chosen.
class Splitter final : public RegionRenaming {
 public:
  Splitter(const attributes::Inheritance& inheritance, const std::string& key,
           std::span<const RegionValue> chosen)
      : key_(key), inherited_(inheritance), has_chosen_(!chosen.empty()) {
    for (const RegionValue& row : chosen) add(row);
  }

  model::Region begin(const model::Slice& slice) override {
    inherited_.begin(slice);
    is_left_out_.add(slice) = 0;
    if (!slice.category().holds_regions) return slice.region;
    RegionValue row{slice.region, inherited_.of(slice)};
    if (row.digest != kNoValue && rows_.find(row) == kOther) {
      if (value_rows_ < RegionSplit::kMostRows) {
        add(row);
      } else {
        row.digest = kOtherValues;
        is_left_out_[slice] = 1;
        has_left_out_ = true;
      }
    }
    return {slice.region.category, rows_.index_of(row)};
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (is_left_out_[slice] != 0 && !has_chosen_)
      left_out_.add({{slice.region, inherited_.of(slice)}, end.time - slice.begin});
    if (const auto known = values_.find(inherited_.of(slice));
        known != values_.end() && known->second == Cell()) {
      if (const model::Attribute* own = attributes::find_named(slice.region, slice.attributes, key_))
        known->second = std::visit([](const auto& value) { return Cell(value); }, attributes::value_of(*own));
    }
    inherited_.end(slice, end);
  }

  bool has_left_out() const { return has_left_out_; }

  std::vector<RegionValue> heaviest(const Totals& totals) {
    for (uint32_t index = 1; index < totals.regions.end(); ++index) {
      const RegionValue& row = rows_.key(static_cast<uint32_t>(totals.regions.key(index).id));
      if (row.digest > kOtherValues) left_out_.add({row, totals.regions[index].inclusive});
    }
    left_out_.finish();
    const auto is_heavier = [](const Weight& left, const Weight& right) { return left.time > right.time; };
    std::priority_queue<Weight, std::vector<Weight>, decltype(is_heavier)> kept;
    for (io::SpillSorter<Weight>::Reader weights(left_out_); weights.peek() != nullptr;) {
      Weight sum{weights.peek()->row};
      for (; weights.peek() != nullptr && weights.peek()->row == sum.row; weights.pop())
        add_to(sum.time, weights.peek()->time);
      kept.push(sum);
      if (kept.size() > RegionSplit::kMostRows) kept.pop();
    }
    std::vector<RegionValue> rows;
    for (; !kept.empty(); kept.pop()) rows.push_back(kept.top().row);
    return rows;
  }

  std::vector<RegionSplit::Row> rows() {
    values_[kOtherValues] = kOtherName;
    std::vector<RegionSplit::Row> all;
    all.reserve(rows_.end());
    for (uint32_t index = 0; index < rows_.end(); ++index)
      all.push_back({rows_.key(index).region, values_[rows_.key(index).digest]});
    return all;
  }

 private:
  void add(const RegionValue& row) {
    rows_.index_of(row);
    values_.try_emplace(row.digest);
    ++value_rows_;
  }

  const std::string& key_;
  attributes::Inheritance::Reader inherited_;
  bool has_chosen_;
  bool has_left_out_ = false;
  BoundedMap<RegionValue, uint8_t> rows_{kMostRenamed};
  size_t value_rows_ = 0;
  std::unordered_map<uint64_t, Cell> values_;  // by digest
  model::PerSlice<uint8_t> is_left_out_;
  io::SpillSorter<Weight> left_out_{size_t{8} << 20};
};

}  // namespace

RegionSplit split_regions(model::Trace& trace, const std::string& key, io::Findings& findings) {
  attributes::KnownNames names;
  bool has_key = false;
  const auto evaluate = [&](model::Region region, model::Attributes all, bool is_instant) {
    if (is_instant) return kNoValue;
    if (!has_key) names.add(all);
    const model::Attribute* own = attributes::find_named(region, all, key);
    has_key = has_key || own != nullptr;
    return own != nullptr ? digest_of(attributes::value_of(*own)) : kNoValue;
  };
  const attributes::Inheritance inheritance(
      trace, evaluate, [](uint64_t own, uint64_t inherited) { return own != kNoValue ? own : inherited; });
  if (!has_key) throw filter::Refusal("cannot follow --by: " + names.lack_of(key, "call"));

  std::vector<RegionValue> chosen;
  for (io::Findings repeated;;) {
    Splitter splitter(inheritance, key, chosen);
    Totals totals = collect(trace, {.regions = true, .percentiles = true, .renaming = &splitter},
                            chosen.empty() ? findings : repeated);
    if (!splitter.has_left_out() || !chosen.empty())
      return {key, std::move(totals), splitter.rows(), splitter.has_left_out()};
    chosen = splitter.heaviest(totals);
  }
}

}  // namespace extrae::report
