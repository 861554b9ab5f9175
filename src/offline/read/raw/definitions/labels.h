// The names of event types and values, gathered from all processes. The first text for each wins.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"

namespace extrae::raw {

class Labels {
 public:
  void name_type(uint32_t type, std::string_view name);
  void name_value(uint32_t type, int64_t value, std::string_view label);

  // The text of a mark always gets the same value. Each type's values count from 1.
  int64_t value_of_mark(uint32_t type, std::string_view text);
  // Makes those texts the labels of their values.
  void name_marks();

  // For a type of format/catalogue.h, once it is known to be used. The program's own texts come first.
  void add_built_in(uint32_t type);
  static bool is_built_in(uint32_t type);

  // For setting what is known of a type apart from its texts.
  classic::EventType& type(uint32_t type) { return types_[type]; }
  // The type whose slices its values are attributes of, or 0.
  uint32_t described_by(uint32_t type) const {
    const auto known = types_.find(type);
    return known != types_.end() ? known->second.describes : 0;
  }
  void mark_stacked(uint32_t type) { types_[type].declare(classic::Shape::kNested); }

  std::map<uint32_t, classic::EventType> finish(io::Findings& findings) &&;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using MarkValues = std::unordered_map<std::string, int64_t, Hash, std::equal_to<>>;

  void settle(std::string& kept, std::string_view offered, uint32_t type);

  std::map<uint32_t, classic::EventType> types_;
  std::map<uint32_t, MarkValues> marks_;
  uint64_t conflicts_ = 0;
  std::string first_conflict_;
};

}  // namespace extrae::raw
