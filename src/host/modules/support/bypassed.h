// For a module that is loaded, but that the program's calls do not reach.
#pragma once

#include "host/modules/support/runtime.h"
#include "shared/platform/fixed_text.h"

namespace extrae::modules {

// Silent unless tracing is on. It opens the recording, so that `extrae run` writes a trace rather than guess
// at another reason why there is none.
inline void say_why_untraced(platform::TextParts reason) {
  if (runtime().write_records(nullptr, 0, 0) == 0) return;
  platform::Path line;
  line.assign(reason);
  runtime().warn(line.c_str());
}

}  // namespace extrae::modules
