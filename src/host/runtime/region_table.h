// Numbers regions by the hash of what defines them. Looking one up takes no lock, so a program may name its
// regions at each call. The caller serialises additions; a fork may copy the table at any moment.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace extrae::runtime {

class RegionTable {
 public:
  static constexpr uint32_t kCapacity = 250'000;

  // 0 if it is not there.
  uint32_t find(uint64_t key) const;
  // Numbers count from 1. 0 if there is no room.
  uint32_t take_number();
  // From now on other threads find it. It takes the number of the last call above.
  void publish(uint64_t key);

 private:
  struct Cell {
    uint64_t key;
    std::atomic<uint32_t> region;  // 0 while empty; its release store publishes the key
  };
  struct Cells {
    size_t count;  // a power of two
    Cell* first;
  };

  static Cell& cell_for(const Cells& cells, uint64_t key, uint32_t& region);
  bool grow();

  // Stored with release once filled. An outgrown table is never freed, since a reader may be in it.
  std::atomic<const Cells*> cells_{nullptr};
  uint32_t size_ = 0;
};

}  // namespace extrae::runtime
