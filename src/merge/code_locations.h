// Event types whose values are code addresses. In the trace each address becomes a small number with a label,
// one numbering for functions and one for lines, so that the same function has the same value in all tasks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "merge/labels.h"
#include "merge/type_set.h"

namespace extrae::merge {

class CodeLocations {
 public:
  CodeLocations();

  void add_types(uint32_t function_type, uint32_t line_type);
  void add_function(uint32_t task, uint64_t address, std::string_view function, std::string_view file,
                    uint32_t line);

  bool holds_addresses(uint32_t type) const { return types_.contains(type); }
  // An address that nobody named is labelled with its own digits.
  int64_t value_for(uint32_t task, uint32_t type, uint64_t address);

  void add_labels(Labels& labels) const;

 private:
  struct TypeUse {
    bool is_line = false;
    bool is_listed = false;
    std::string_view default_name;
  };
  struct Values {
    int64_t function;
    int64_t line;
  };
  using Numbering = std::map<std::string, int64_t>;

  void add_type(uint32_t type, TypeUse use);
  const Values& add_address(uint32_t task, uint64_t address, const std::string& function,
                            const std::string& line);

  TypeSet types_;
  std::map<uint32_t, TypeUse> uses_;
  std::map<std::pair<uint32_t, uint64_t>, Values> values_;  // by task and address
  Numbering functions_;
  Numbering lines_;
};

}  // namespace extrae::merge
