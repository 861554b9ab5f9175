// The call stack at the levels that a setting such as EXTRAE_MPI_CALLER names.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <cstdlib>

#include "host/modules/support/batch.h"
#include "shared/format/catalogue.h"

namespace extrae::modules {

class Callers {
 public:
  static constexpr unsigned kMostLevels = 100;
  // What add_to may need of a batch.
  static constexpr size_t kWords = kMostLevels + 2;

  void read(const char* setting) {
    levels_.reset();
    deepest_ = 0;
    const Setting ranges(setting);
    for (char* next = const_cast<char*>(ranges.c_str()); *next != '\0'; next += *next != '\0' ? 1 : 0) {
      const uint64_t first = std::strtoul(next, &next, 10);
      const uint64_t last =
          std::min<uint64_t>(*next == '-' ? std::strtoul(next + 1, &next, 10) : first, kMostLevels);
      for (uint64_t level = std::max<uint64_t>(first, 1); level <= last; ++level) {
        levels_.set(level - 1);
        deepest_ = std::max(deepest_, static_cast<unsigned>(level));
      }
    }
  }

  bool has_level(unsigned level) const { return levels_[level - 1]; }
  bool is_wanted() const { return deepest_ > 0 && has_option(EXTRAE_CALLER_OPTION); }

  // `call_site` is the return address of the function that the program called, and is level 1.
  template <size_t Words>
  [[gnu::noinline]] void add_to(Batch<Words>& batch, const void* call_site) const {
    std::array<uint64_t, kMostLevels> addresses;
    const size_t count = runtime().walk_stack(call_site, addresses.data(), deepest_);
    for (size_t index = 0; index < count; ++index) {
      if (!levels_[index]) addresses[index] = 0;
    }
    batch.add(format::Tag::kCallStack, 0, format::bytes_of(format::CallStack{format::kCallerType, 1}),
              std::as_bytes(std::span(addresses.data(), count)));
  }

 private:
  std::bitset<kMostLevels> levels_;
  unsigned deepest_ = 0;
};

}  // namespace extrae::modules
