#include "runtime/region_filter.h"

#include "platform/diagnostics.h"
#include "rules/rule_files.h"

namespace extrae::runtime {
namespace {

// The process lock guards these.
constinit bool has_read = false;
constinit rules::Arena arena;
constinit rules::Rules filter;
constinit platform::Path name_text;
constinit platform::Path file_text;

void read_filter(const config::Settings& settings) {
  constexpr std::array kRows{config::row_of(rules::kFilterSettings[0]),
                             config::row_of(rules::kFilterSettings[1]),
                             config::row_of(rules::kFilterSettings[2])};
  for (const auto row : kRows) {
    const std::string_view path = settings.text(static_cast<config::Setting>(row));
    if (path.empty()) continue;
    file_text.assign({path});
    rules::TextFile file(file_text.c_str(), arena);
    rules::Rules read;
    rules::read_filter(file, rules::own_rank(), arena, read);
    if (file.has_failed()) {
      platform::warn({file.problem(), rules::kConsequenceOfMistake});
    } else {
      filter = read;
    }
    has_read = true;
    return;
  }
}

}  // namespace

bool is_excluded_region(const LockedProcess& process, std::string_view name, std::string_view file) {
  if (!has_read) read_filter(process->settings());
  if (!has_read) return false;
  name_text.assign({name});
  file_text.assign({file});
  return rules::is_never_recorded(filter, {.symbol = name_text.c_str(), .file = file_text.c_str()});
}

}  // namespace extrae::runtime
