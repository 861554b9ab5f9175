#include "tools/extrae/info/info.h"

namespace extrae::info {

report::Table hardware_table() {
  return {.name = "hardware",
          .title = "Hardware",
          .columns = {},
          .notes = {"No detail: this build has no hwloc (Debian: libhwloc-dev)."}};
}

}  // namespace extrae::info
