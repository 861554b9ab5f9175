// The entries of these names in extrae/interface.h, and the hooks that modules have set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "extrae/interface.h"
#include "runtime/recorder.h"

namespace extrae::api {

// Relaxed: a module may notice a change a moment late.
[[gnu::visibility("hidden")]] extern constinit int option_mask;
inline bool has_option(int bit) { return (__atomic_load_n(&option_mask, __ATOMIC_RELAXED) & bit) != 0; }

uint64_t write_records(const uint64_t* words, size_t count, unsigned flags);
// Non-zero if it was recorded.
uint64_t write_function(uint64_t address, unsigned flags);
void write_definitions(const uint64_t* words, size_t count, int is_lasting);
size_t walk_stack(const void* call_site, uint64_t* addresses, size_t room);
void set_counter_hooks(const extrae_counter_hooks_t* hooks);

// Null without a module for counters.
const extrae_counter_hooks_t* counter_hooks();
// Adds a reading to the call's records, if there is such a module and the option bit is set.
void add_counters(runtime::Recorder& recorder, int bit);

}  // namespace extrae::api
