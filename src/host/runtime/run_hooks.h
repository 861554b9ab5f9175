// Modules that follow the run as a whole, and that the settings alone can bring in.
#pragma once

#include <cstddef>
#include <cstdint>

#include "extrae/interface.h"
#include "shared/config/settings.h"

namespace extrae::runtime {

// Hold no lock for these three.
void add_run_hooks(const extrae_run_hooks_t* hooks);
// Loads those that the settings of a started run ask for, and tells all.
void start_modules();
void tell_modules();

void set_collector(void (*collect)());
// Hold no lock.
void collect_late_records();

// For threads that will run none of the program's code. `count` is called with no lock held. There is room
// for four.
void add_idle_threads(unsigned (*count)());
unsigned count_idle_threads();

bool wants_usage(const config::Settings& settings);
// True once for each recording.
bool is_first_in_recording(uint32_t recording_number);
size_t read_usage(bool is_start, extrae_type_t* types, extrae_value_t* values);

// While it lives, modules record nothing on this thread. It restores errno.
class Untraced {
 public:
  Untraced();
  ~Untraced();
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;

 private:
  int saved_errno_;
  bool was_untraced_;
};

}  // namespace extrae::runtime
