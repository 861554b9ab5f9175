// Any number of texts in bounded memory: those that were not used lately are in a temporary file. Each is in
// a group, and is numbered from 1 within it. The same calls always give the same numbers. Only one thread may
// use it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "offline/io/spill_array.h"

namespace extrae::io {

class TextStore {
 public:
  // A text that came lately keeps its number. Any other gets a new one.
  uint32_t share(uint32_t group, std::string_view text);
  uint32_t append(uint32_t group, std::string_view text);

  uint32_t count(uint32_t group) const;
  // The number must be from 1 to count(group).
  std::string text(uint32_t group, uint32_t number) const;
  size_t longest() const { return longest_; }

 private:
  static constexpr uint32_t kPlacesInRun = 128;
  static constexpr size_t kMostRecent = 65536;

  using Block = std::array<char, 32>;
  struct Place {
    uint32_t first_block;
    uint32_t size;
  };
  struct Group {
    std::vector<uint32_t> runs;  // the index of each one's first place
    uint32_t count = 0;
  };

  std::unordered_map<uint32_t, Group> groups_;
  SpillArray<Block> blocks_{size_t{4} << 20};
  SpillArray<Place> places_{size_t{1} << 20};
  uint32_t next_run_ = 0;
  size_t longest_ = 0;
  // Numbers by a hash of the group and the text. When the first table is full it replaces the second.
  std::unordered_map<uint64_t, uint32_t> recent_;
  std::unordered_map<uint64_t, uint32_t> older_;
};

}  // namespace extrae::io
