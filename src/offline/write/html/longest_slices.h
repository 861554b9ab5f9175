// The longest slices of each name that have attributes of the program's. A page keeps them exact, however
// much it summarises, since they are the calls that the table of the slowest names.
#pragma once

#include <algorithm>
#include <array>

#include "offline/analyse/tables/report.h"
#include "offline/model/bounded_map.h"
#include "offline/write/html/lines.h"

namespace extrae::writers::html {

class LongestSlices {
 public:
  void add(uint32_t line, const Slice& slice) {
    const auto is_programs = [](const model::Attribute& each) { return each.key->is_programs(); };
    if (slice.end == slice.begin || std::ranges::none_of(slice.attributes, is_programs)) return;
    const uint32_t index = places_.index_of(slice.name);
    if (index == model::kOther) return;
    Place& shortest = *std::ranges::min_element(places_[index], {}, &Place::length);
    if (slice.end - slice.begin > shortest.length) shortest = {slice.end - slice.begin, slice.begin, line};
  }

  bool has(uint32_t line, const Slice& slice) const {
    return slice.end > slice.begin &&
           std::ranges::count(places_[places_.find(slice.name)],
                              Place{slice.end - slice.begin, slice.begin, line}) > 0;
  }

 private:
  static constexpr size_t kMostNames = 200;

  struct Place {
    uint64_t length = 0;
    uint64_t begin = 0;
    uint32_t line = 0;

    bool operator==(const Place&) const = default;
  };

  model::BoundedMap<model::Label, std::array<Place, report::kSlowCalls>> places_{kMostNames};
};

}  // namespace extrae::writers::html
