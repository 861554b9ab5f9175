// The windows of one-sided calls, numbered alike in the whole team.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "offline/io/team.h"

namespace extrae::writers::otf2 {

class Windows {
 public:
  struct Window {
    uint32_t communicator;  // MPI's is the archive's; another paradigm's is the model's, and gets a copy
    uint32_t number;        // among the windows of that
    uint32_t paradigm;      // a whole word, so that the team exchanges no padding
    auto operator<=>(const Window&) const = default;
  };

  void add(Window window) { definitions_.try_emplace(window); }

  // Call once, after the last add().
  void define_all(io::Team& team) {
    std::vector<Window> own;
    own.reserve(definitions_.size());
    for (const auto& [window, definition] : definitions_) own.push_back(window);
    for (const Window window : team.gather(own)) add(window);
    uint32_t next = 0;
    for (auto& [window, definition] : definitions_) definition = next++;
  }

  const std::map<Window, uint32_t>& definitions() const { return definitions_; }

 private:
  std::map<Window, uint32_t> definitions_;
};

}  // namespace extrae::writers::otf2
