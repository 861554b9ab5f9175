// The open values of stacked types, for each virtual thread that has any. In the thread view they are closed
// on the row that it leaves and opened again on the row where it resumes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "offline/classic/trace.h"

namespace extrae::raw {

class VirtualStacks {
 public:
  using Owner = std::pair<uint32_t, uint64_t>;  // task and virtual thread

  void apply(Owner owner, classic::Event event) {
    std::vector<classic::Event>& stack = stacks_[owner];
    if (event.value != 0) {
      stack.push_back(event);
      return;
    }
    const auto top = std::ranges::find(stack.rbegin(), stack.rend(), event.type, &classic::Event::type);
    if (top != stack.rend()) stack.erase(std::next(top).base());
    if (stack.empty()) stacks_.erase(owner);
  }

  // From the bottom.
  std::span<const classic::Event> open_values(Owner owner) const {
    const auto found = stacks_.find(owner);
    return found == stacks_.end() ? std::span<const classic::Event>() : found->second;
  }

 private:
  std::map<Owner, std::vector<classic::Event>> stacks_;
};

}  // namespace extrae::raw
