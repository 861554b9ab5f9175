#include "cli/merge_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace extrae::cli {

namespace fs = std::filesystem;
using config::Setting;

std::unique_ptr<config::Settings> make_quiet_settings() {
  auto settings = std::make_unique<config::Settings>();
  settings->report_to([](platform::TextParts) {});
  return settings;
}

void apply_merge_settings(const config::Settings& settings, Conversion& conversion) {
  conversion.labels = settings.text(Setting::kLabels);
  conversion.merge.use_barriers = settings.text(Setting::kSynchronization) != "no";
  conversion.merge.translates_addresses = settings.is_on(Setting::kTranslateAddresses);
  conversion.merge.program = settings.text(Setting::kMergeBinary);
  if (const uint64_t mebibytes = settings.number(Setting::kMergeMemory)) {
    conversion.merge.sort_memory = sort_memory_for(mebibytes);
  }
}

// Job scripts give Extrae gigabytes, which would make nothing faster here.
size_t sort_memory_for(uint64_t mebibytes) { return std::min<size_t>(mebibytes, 1024) * 1024 * 1024 / 4; }

std::string unused_name(const std::string& output) {
  const std::string extension =
      output.ends_with(".prv.gz") ? ".prv.gz" : fs::path(output).extension().string();
  const std::string stem = output.substr(0, output.size() - extension.size());
  std::string name = output;
  for (int copy = 1; fs::exists(name); ++copy) name = fmt::format("{}.{:04}{}", stem, copy, extension);
  return name;
}

}  // namespace extrae::cli
