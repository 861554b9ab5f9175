// Each thread's counters. A build without PAPI takes readings_none.cpp.
#pragma once

namespace extrae::modules::counters {

// Gives the runtime the hooks for counters while the settings of a started run name any.
void follow_counter_settings();

}  // namespace extrae::modules::counters
