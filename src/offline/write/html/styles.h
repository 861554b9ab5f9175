// How the page shows each event type. States, and the MPI calls together, count as two more types.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::writers::html {

struct Style {
  uint32_t index = 0;  // in Styles::all
  uint32_t type = 0;
  std::string name{};
  std::string unit{};
  analysis::Shape shape = analysis::Shape::kSlices;
  uint32_t track = 0;  // the index of the style whose track it is drawn on
  double divisor = 1;
  bool is_real = false;
  bool is_since_last = false;  // a value counts what happened since the one before
  bool is_minor = false;       // hidden until asked for
  bool is_described = false;   // one of a workflow's tasks, say: each has its own name
  // A slice or an instant takes the later events of its record as attributes, where `takes` equals `part_of`.
  uint32_t takes = 0;
  uint32_t part_of = 0;
  bool is_only_attribute = false;
};

inline double quantity_of(const Style& style, int64_t value) {
  return style.is_real ? model::real_value(value) : static_cast<double>(value) / style.divisor;
}

class Styles {
 public:
  static constexpr uint32_t kStates = 0;
  static constexpr uint32_t kMpi = 1;

  Styles(const model::Header& header, const analysis::Presentation& presentation);

  // It stays where it is.
  const Style& of_type(uint32_t type);
  const std::deque<Style>& all() const { return styles_; }

 private:
  Style make(uint32_t type) const;

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  std::unordered_set<uint32_t> described_types_;
  std::deque<Style> styles_;
  std::unordered_map<uint32_t, const Style*> by_type_;
};

}  // namespace extrae::writers::html
