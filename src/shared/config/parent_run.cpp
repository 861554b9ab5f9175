#include "shared/config/parent_run.h"

#include <array>

#include "shared/config/values.h"

namespace extrae::config {

// The numbers come last, so that no blank at the end of a directory's name is trimmed. Only a length can part
// the two directories, whose names may hold any character.
void format_parent_run(const ParentRun& run, platform::Path& text) {
  using platform::decimal;
  if (!text.assign({run.directory, run.result_directory, ":", decimal(run.directory.size()), ":",
                    decimal(run.descent_id), ":", decimal(run.start_wall_ns), ":",
                    decimal(run.settings_key)})) {
    text.assign({});
  }
}

std::optional<ParentRun> parse_parent_run(std::string_view text) {
  ParentRun run;
  uint64_t size = 0;
  for (uint64_t* number : std::array{&run.settings_key, &run.start_wall_ns, &run.descent_id, &size}) {
    *number = number_in(platform::after_last(text, ':'));
    text = platform::before_last(text, ':');
  }
  if (run.descent_id == 0 || size == 0 || size >= text.size()) return std::nullopt;
  run.directory = {text.data(), size};
  run.result_directory = {text.data() + size, text.size() - size};
  return run;
}

}  // namespace extrae::config
