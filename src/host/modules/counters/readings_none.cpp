#include "host/modules/counters/readings.h"
#include "host/modules/support/runtime.h"

namespace extrae::modules::counters {

void follow_counter_settings() {
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED || Setting("counters").text().empty()) return;
  runtime().warn("going on without counters: this install was built without PAPI");
}

}  // namespace extrae::modules::counters
