#include "tools/extrae/messages.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <map>

#include "offline/io/text.h"

namespace extrae::cli {
namespace {

spdlog::level::level_enum level_of(io::Severity severity) {
  if (severity == io::Severity::kNote) return spdlog::level::info;
  return severity == io::Severity::kFailure ? spdlog::level::err : spdlog::level::warn;
}

}  // namespace

void tell(const io::Findings& findings) {
  // A killed job of 10,000 processes must not bury everything else.
  constexpr size_t kMostOfAKind = 50;
  spdlog::logger log("extrae", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>());
  log.set_pattern("%n: %^%l%$: %v");
  std::map<io::Severity, size_t> counts;
  for (const io::Finding& finding : findings.all()) {
    if (++counts[finding.severity] <= kMostOfAKind)
      log.log(level_of(finding.severity), "{}", io::as_one_line(finding.text));
  }
  for (const auto& [severity, count] : counts) {
    if (count > kMostOfAKind) log.log(level_of(severity), "and {} more", count - kMostOfAKind);
  }
}

}  // namespace extrae::cli
