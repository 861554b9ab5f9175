#include "tools/extrae/info/info.h"

namespace extrae::info {

report::Table counters_table() {
  return {.name = "counters",
          .title = "Counters",
          .columns = {},
          .notes = {"None: this build has no PAPI (Debian: libpapi-dev), or no modules."}};
}

}  // namespace extrae::info
