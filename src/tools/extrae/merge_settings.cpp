#include "tools/extrae/merge_settings.h"

#include <algorithm>

namespace extrae::cli {

using config::Setting;

std::unique_ptr<config::Settings> make_quiet_settings() {
  auto settings = std::make_unique<config::Settings>();
  settings->report_to([](platform::TextParts) {});
  return settings;
}

std::unique_ptr<config::Settings> read_quiet_settings() {
  auto settings = make_quiet_settings();
  settings->read_environment();
  return settings;
}

void apply_merge_settings(const config::Settings& settings, Conversion& conversion) {
  conversion.input.labels = settings.text(Setting::kLabels);
  conversion.overwrites = settings.is_on(Setting::kOverwrite);
  conversion.input.merge.use_barriers = settings.text(Setting::kSynchronization) != "no";
  conversion.input.merge.translates_addresses = settings.is_on(Setting::kTranslateAddresses);
  conversion.input.merge.program = settings.text(Setting::kMergeBinary);
  if (const uint64_t mebibytes = settings.number(Setting::kMergeMemory)) {
    conversion.input.merge.sort_memory = sort_memory_for(mebibytes);
  }
}

// Job scripts give Extrae gigabytes, which would make nothing faster here.
size_t sort_memory_for(uint64_t mebibytes) { return std::min<size_t>(mebibytes, 1024) * 1024 * 1024 / 4; }

}  // namespace extrae::cli
