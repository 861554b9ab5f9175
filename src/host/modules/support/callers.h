// The call stack at the levels that a setting such as EXTRAE_MPI_CALLER names.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>

#include "host/modules/sites/site_frames.h"
#include "host/modules/support/batch.h"
#include "shared/format/catalogue.h"
#include "shared/platform/text.h"

namespace extrae::modules {

class Callers {
 public:
  static constexpr unsigned kMostLevels = 100;
  // What add_to may need of a batch.
  static constexpr size_t kWords = kMostLevels + 2;

  void read(const char* setting) { set(Setting(setting).text()); }

  // From a list such as "1-3,5".
  void set(std::string_view levels) {
    Callers wanted;  // so that other threads never see this one cleared
    platform::for_each_range(levels, [&](uint64_t first, std::optional<uint64_t> last) {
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
    add_levels(batch, {addresses.data(), runtime().walk_stack(call_site, addresses.data(), deepest_)}, 0);
  }

  // The same, and with level 1 also the frames up to the call's site. The module must link extrae_sites.
  template <size_t Words>
  [[gnu::noinline]] void add_with_site(Batch<Words>& batch, const void* call_site) const {
    // It bounds the cost for a program that lies in system libraries itself.
    constexpr size_t kDeepestSite = 32;
    std::array<uint64_t, kMostLevels> addresses;
    const size_t to_site = has_level(1) ? find_site_frames(call_site, {addresses.data(), kDeepestSite}) : 0;
    const size_t walked = deepest_ > 1 ? runtime().walk_stack(call_site, addresses.data(), deepest_) : 0;
    add_levels(batch, {addresses.data(), std::max(to_site, walked)}, to_site);
  }

 private:
  // The first `kept` addresses stay whether or not their levels are wanted.
  template <size_t Words>
  void add_levels(Batch<Words>& batch, std::span<uint64_t> addresses, size_t kept) const {
    for (size_t index = kept; index < addresses.size(); ++index) {
      if (!levels_[index]) addresses[index] = 0;
    }
    batch.add(format::Tag::kCallStack, 0, format::bytes_of(format::CallStack{format::kCallerType, 1}),
              std::as_bytes(addresses));
  }

  std::bitset<kMostLevels> levels_;
  unsigned deepest_ = 0;
};

}  // namespace extrae::modules
