#include "offline/analyse/totals/known_types.h"

#include <algorithm>
#include <optional>
#include <string_view>

namespace extrae::report {
namespace {

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// "main.c:6", "main.c:6 [src/main.c:6, program]" or "6 (main.c, program)".
std::optional<std::string> parse_place(std::string_view label) {
  const std::string_view head = label.substr(0, label.find(" ["));
  if (const size_t colon = head.rfind(':');
      colon != std::string_view::npos && is_number(head.substr(colon + 1)))
    return std::string(head);
  const size_t bracket = label.find(" (");
  if (bracket == std::string_view::npos || !is_number(label.substr(0, bracket))) return std::nullopt;
  const std::string_view rest = label.substr(bracket + 2);
  return std::string(rest.substr(0, rest.find_first_of(",)"))).append(":").append(label.substr(0, bracket));
}

// The program may register a pair of types of its own for functions and their lines.
bool holds_lines(const model::EventType& type) {
  return (type.name.find("line") != std::string::npos || type.name.find("Line") != std::string::npos) &&
         std::ranges::any_of(type.values,
                             [](const auto& entry) { return parse_place(entry.second).has_value(); });
}

}  // namespace

bool is_reserved(uint32_t type) { return is_in(format::kReservedTypes, type); }

bool is_openmp(uint32_t type) { return type >= format::kParallelType && type <= format::kOpenMpFunctionType; }

bool is_bookkeeping(const model::Header& header, uint32_t type) {
  const auto known = header.types.find(type);
  return is_in(format::kBookkeepingTypes, type) || (known != header.types.end() && known->second.is_built_in);
}

bool is_described(const model::Header& header, uint32_t type) {
  const auto found = header.types.find(type);
  if (found == header.types.end()) return is_reserved(type);
  const model::EventType& known = found->second;
  return known.is_counter || known.is_real || known.decimals > 0 || is_reserved(type) ||
         known.values.size() > known.values.count(0);
}

uint32_t described_type(const model::Header& header, uint32_t type) {
  if (const auto known = header.types.find(type); known != header.types.end() && known->second.describes != 0)
    return known->second.describes;
  if (type >= format::kFirstTaskFigureType && type <= format::kLastTaskFigureType)
    return format::kWorkflowTaskType;
  if (type >= format::kKernelGridType && type <= format::kKernelRegistersType) return format::kKernelType;
  return type == format::kGpuBytesType && header.types.contains(format::kGpuMemoryType)
             ? format::kGpuMemoryType
             : 0;
}

bool holds_regions(const model::Header& header, const analysis::Presentation& presentation, uint32_t type) {
  const analysis::Shape shape = presentation.shape_of(type);
  if (shape != analysis::Shape::kSlices && shape != analysis::Shape::kNested) return false;
  if (is_bookkeeping(header, type) || is_in(format::kAttributeTypes, type)) return false;
  const auto known = header.types.find(type);
  return known == header.types.end() || (known->second.describes == 0 && !holds_lines(known->second));
}

std::string place_in(const std::string& label) { return parse_place(label).value_or(label); }

}  // namespace extrae::report
