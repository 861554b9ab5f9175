// The types that have a slice open on one thread or track, apart from its regions. They are followed so
// that the slices can be ended where records are missing or the process ends, or where a track leaves its row
// to another.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "offline/read/raw/definitions/definitions.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

// The modules' calls that may wait, and the routines of threads. A process may exit while its threads are in
// them, long before the trace ends.
inline constexpr std::array kWaitTypes{format::kPthreadCallType, format::kProcessCallType,
                                       format::kIoCallType, format::kThreadRoutineType};

inline bool ends_with_process(uint32_t type) { return std::ranges::count(kWaitTypes, type) > 0; }

inline bool has_waits(const Definitions& definitions) {
  return std::ranges::any_of(kWaitTypes,
                             [&](uint32_t type) { return definitions.labelled_types.contains(type); });
}

class OpenValues {
 public:
  // False if its type has no slices.
  bool apply(const Definitions& definitions, classic::Event event) {
    const bool nests = definitions.stacked_types.contains(event.type) ||
                       format::is_function_type(event.type) ||
                       format::is_function_type(event.type - format::kLineTypeOffset);
    const bool is_counter =
        definitions.counter_types.contains(event.type) || definitions.real_types.contains(event.type);
    if (is_counter || (!nests && !definitions.labelled_types.contains(event.type))) return false;
    if (!nests || event.value == 0) {
      const auto latest = std::ranges::find(types_.rbegin(), types_.rend(), event.type);
      if (latest != types_.rend()) types_.erase(std::next(latest).base());
    }
    if (event.value != 0) types_.push_back(event.type);
    return true;
  }

  // Calls close(type) for each, from the latest.
  template <typename Close>
  void close_all(Close close) {
    for (; !types_.empty(); types_.pop_back()) close(types_.back());
  }

  bool empty() const { return types_.empty(); }

 private:
  std::vector<uint32_t> types_;
};

}  // namespace extrae::raw
