#include "merge/code_locations.h"

#include <fmt/format.h>

#include "format/catalogue.h"

namespace extrae::merge {

CodeLocations::CodeLocations() {
  add_type(format::kUserFunctionType, {false, false, "User function"});
  add_type(format::kUserFunctionType + format::kLineTypeOffset, {true, false, "User function line"});
  add_type(format::kOpenMpFunctionType, {false, false, "OpenMP function"});
  add_type(format::kOpenMpFunctionType + format::kLineTypeOffset, {true, false, "OpenMP function line"});
}

void CodeLocations::add_type(uint32_t type, TypeUse use) {
  types_.insert(type);
  uses_[type] = use;
}

void CodeLocations::add_types(uint32_t function_type, uint32_t line_type) {
  add_type(line_type, {true, true, ""});
  add_type(function_type, {false, true, ""});
}

const CodeLocations::Values& CodeLocations::add_address(uint32_t task, uint64_t address,
                                                        const std::string& function,
                                                        const std::string& line) {
  // As in Extrae, 0 is the end and 1 is kept for code that is not known at all.
  const auto number = [](Numbering& numbering, const std::string& text) {
    return numbering.try_emplace(text, static_cast<int64_t>(numbering.size()) + 2).first->second;
  };
  return values_.try_emplace({task, address}, Values{number(functions_, function), number(lines_, line)})
      .first->second;
}

void CodeLocations::add_function(uint32_t task, uint64_t address, std::string_view function,
                                 std::string_view file, uint32_t line) {
  if (!values_.contains({task, address})) {
    add_address(task, address, std::string(function), fmt::format("{}:{}", file, line));
  }
}

int64_t CodeLocations::value_for(uint32_t task, uint32_t type, uint64_t address) {
  TypeUse& use = uses_[type];
  use.is_listed = true;
  if (address == 0) return 0;
  const auto known = values_.find({task, address});
  const std::string digits = known == values_.end() ? fmt::format("{:#x}", address) : "";
  const Values& values = known == values_.end() ? add_address(task, address, digits, digits) : known->second;
  return use.is_line ? values.line : values.function;
}

void CodeLocations::add_labels(Labels& labels) const {
  for (const auto& [type, use] : uses_) {
    if (!use.is_listed) continue;
    labels.name_type(type, use.default_name);
    labels.name_value(type, 0, "End");
    if (!use.default_name.empty()) labels.mark_stacked(type);  // functions call each other
    for (const auto& [text, value] : use.is_line ? lines_ : functions_) labels.name_value(type, value, text);
  }
}

}  // namespace extrae::merge
