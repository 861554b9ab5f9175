#include "shared/config/absent_modules.h"

#include "shared/platform/fixed_text.h"
#include "shared/platform/iteration.h"
#include "shared/platform/text.h"

namespace extrae::config {

ModuleSet find_absent_modules() {
  ModuleSet loaded;
  ModuleSet useful;
  platform::search_objects([&](const dl_phdr_info& library) {
    const std::string_view file = platform::after_last(library.dlpi_name, '/');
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
    return false;
  });
  return useful & ~loaded;
}

}  // namespace extrae::config
