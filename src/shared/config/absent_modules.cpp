#include "shared/config/absent_modules.h"

#include <link.h>

#include "shared/platform/fixed_text.h"
#include "shared/platform/text.h"

namespace extrae::config {
namespace {

struct Findings {
  ModuleSet loaded;
  ModuleSet useful;
};

int note_library(dl_phdr_info* library, size_t /*size*/, void* state) {
  auto& [loaded, useful] = *static_cast<Findings*>(state);
  const std::string_view file = platform::after_last(library->dlpi_name, '/');
  for (size_t row = 0; row < kPreloadedModules.size(); ++row) {
    const PreloadedModule& module = kPreloadedModules[row];
    platform::FixedText<32> own_file;
    own_file.assign({"libextrae-", module.name, ".so"});
    if (file == own_file) loaded[row] = true;
    std::string_view prefixes = module.libraries;
    do {
      if (file.starts_with(platform::take_item(prefixes, '|'))) useful[row] = true;
    } while (!prefixes.empty());
  }
  return 0;
}

}  // namespace

ModuleSet find_absent_modules() {
  Findings findings;
  dl_iterate_phdr(note_library, &findings);
  return findings.useful & ~findings.loaded;
}

}  // namespace extrae::config
