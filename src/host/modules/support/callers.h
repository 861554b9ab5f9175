// The call stack at the levels that a setting such as EXTRAE_MPI_CALLER names.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>

#include "host/modules/support/batch.h"
#include "shared/format/catalogue.h"
#include "shared/platform/text.h"

namespace extrae::modules {

class Callers {
 public:
  static constexpr unsigned kMostLevels = 100;
  // What add_to may need of a batch.
  static constexpr size_t kWords = kMostLevels + 2;

  void read(const char* setting) {
    Callers wanted;  // so that other threads never see this one cleared
    platform::for_each_range(Setting(setting).text(), [&](uint64_t first, std::optional<uint64_t> last) {
      const uint64_t deepest = std::min<uint64_t>(last.value_or(first), kMostLevels);
      for (uint64_t level = std::max<uint64_t>(first, 1); level <= deepest; ++level) {
        wanted.levels_.set(level - 1);
        wanted.deepest_ = std::max(wanted.deepest_, static_cast<unsigned>(level));
      }
    });
    *this = wanted;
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
