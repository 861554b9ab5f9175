#include <fmt/format.h>

#include <algorithm>

#include "offline/open/inputs.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/removal.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/ranks.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

int merge(const std::vector<std::string>& inputs, Conversion conversion, io::Findings& findings) {
  const std::unique_ptr<config::Settings> settings = read_quiet_settings();
  apply_merge_settings(*settings, conversion);
  check_outputs(conversion.outputs);
  std::string written;
  if (std::ranges::any_of(inputs, readers::is_whole_trace)) {
    for (const std::string& output : conversion.outputs) {
      if (conversion.overwrites) protect_inputs({inputs.begin(), inputs.end()}, output);
    }
    conversion.sources = inputs;
    written = write_outputs(inputs, conversion, findings);
  } else {
    const std::vector<raw::Run> applications = raw::find_applications(inputs, findings);
    written = write_outputs(applications, conversion, findings);
    if (!settings->is_on(config::Setting::kKeepRaw) && !findings.has_failure() && team().leads())
      raw::remove_merged(applications, findings);
  }
  if (!written.empty()) fmt::print("{}\n", written);
  return kDone;
}

}  // namespace extrae::cli
