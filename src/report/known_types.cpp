#include "report/known_types.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace extrae::report {
namespace {

struct Range {
  uint32_t first;
  uint32_t last = first;
};

constexpr auto kReserved = std::to_array<Range>({{30000000, 32999999},
                                                 {40000000, 46999999},
                                                 {48000000, 48000004},
                                                 {50000000, 50999999},
                                                 {54000000, 54999999},
                                                 {60000000, 61999999},
                                                 {63000000, 63999999},
                                                 {68000000, 68000999},
                                                 {kCallerType, kCallerType + kDeepestCaller},
                                                 {kCallerLineType, kCallerLineType + kDeepestCaller}});

constexpr auto kBookkeeping = std::to_array<Range>({
    {40000001, 40000003},  // the application's life, the tracer's start, flushing
    {40000012},            // pauses
    {40000018},            // the mode
    {40000033},            // the CPU
    {40000036, 40000038},  // process ids
    {40000050},            // the raw clock
    {40000133},            // how often the CPU is read
    {kLostRecordsType, kOverwrittenRecordsType},
    {41999999},  // the set of counters
});

constexpr auto kAttributes = std::to_array<Range>({
    {40000013},             // a descriptor's kind
    {40000059},             // a file's name
    {60000024},             // the function of an OpenMP task that is being created
    {60000118, 60000124},   // the lines of functions
    {kTaskType, 68000099},  // a task of a workflow's process, and its figures
});

bool is_in(std::span<const Range> ranges, uint32_t type) {
  return std::ranges::any_of(ranges, [&](Range range) { return type >= range.first && type <= range.last; });
}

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

bool is_reserved(uint32_t type) { return is_in(kReserved, type); }

bool is_openmp(uint32_t type) { return type >= 60000001 && type <= 60000018; }

bool is_measurement(uint32_t type) { return type >= 42000000 && type < 45000000; }

bool is_bookkeeping(const model::Header& header, uint32_t type) {
  const auto known = header.types.find(type);
  return is_in(kBookkeeping, type) || (known != header.types.end() && known->second.is_built_in);
}

bool holds_regions(const model::Header& header, const analysis::Presentation& presentation, uint32_t type) {
  const analysis::Shape shape = presentation.shape_of(type);
  if (shape != analysis::Shape::kSlices && shape != analysis::Shape::kNested) return false;
  if (is_bookkeeping(header, type) || is_in(kAttributes, type)) return false;
  const auto known = header.types.find(type);
  return known == header.types.end() || (known->second.describes == 0 && !holds_lines(known->second));
}

std::string place_in(const std::string& label) { return parse_place(label).value_or(label); }

}  // namespace extrae::report
