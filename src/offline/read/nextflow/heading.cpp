#include <algorithm>

#include "offline/read/nextflow/columns.h"
#include "shared/platform/text.h"

namespace extrae::readers::nextflow {
namespace {

Heading split_heading(std::string_view line, std::string_view separator) {
  constexpr size_t kMostColumns = 256;
  Heading heading;
  heading.separator = separator;
  heading.line = line;
  for (size_t at = 0; at <= line.size();) {
    if (heading.columns.size() == kMostColumns) return {};
    const size_t end = std::min(line.find(separator, at), line.size());
    std::string name(line.substr(at, end - at));
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '#'; });
    heading.columns.push_back(column_named(name));
    if (!heading.columns.back().name.empty()) ++heading.known;
    at = end + separator.size();
  }
  return heading;
}

// trace.sep may be any text: it is what stands between the first two names.
std::string_view first_gap(std::string_view line) {
  constexpr std::string_view kOfNames = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_%\"";
  line.remove_prefix(std::min(line.find_first_not_of(kOfNames), line.size()));
  return line.substr(0, line.find_first_of(kOfNames));
}

}  // namespace

// A title may come first. Names such as "name" and "time" head many other tables, so most must be Nextflow's.
std::optional<Heading> find_heading(std::string_view text) {
  constexpr size_t kMostTitleLines = 20;
  for (size_t number = 1; number <= kMostTitleLines && !text.empty(); ++number) {
    const std::string_view line = platform::take_item(text, '\n');
    Heading best;
    for (const std::string_view separator :
         std::to_array<std::string_view>({"\t", ",", ";", first_gap(line)})) {
      if (separator.empty()) continue;
      Heading heading = split_heading(line, separator);
      if (heading.known > best.known) best = std::move(heading);
    }
    if (best.known < 2 || (best.known < 5 && best.known * 2 <= best.columns.size())) continue;
    best.body = text;
    best.line_number = number;
    return best;
  }
  return std::nullopt;
}

}  // namespace extrae::readers::nextflow
