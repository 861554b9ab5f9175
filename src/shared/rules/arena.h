// Memory that lasts until it is all released. It is not the host's, whose allocator may be instrumented.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "shared/platform/pages.h"

namespace extrae::rules {

// Its user provides the lock. Every method gives null when memory runs out.
class Arena {
 public:
  // Zeroed.
  void* allocate(size_t size) {
    constexpr size_t kBlockSize = size_t{256} * 1024;
    size = (size + 7) / 8 * 8;
    if (size > left_) {
      const size_t bytes = std::max(sizeof(Block) + size, kBlockSize);
      auto* block = static_cast<Block*>(platform::allocate_pages(bytes));
      if (block == nullptr) return nullptr;
      *block = {last_block_, bytes};
      last_block_ = block;
      next_ = reinterpret_cast<char*>(block + 1);
      left_ = bytes - sizeof(Block);
    }
    left_ -= size;
    next_ += size;
    return next_ - size;
  }

  template <typename T>
  T* create() {
    void* place = allocate(sizeof(T));
    return place != nullptr ? new (place) T : nullptr;
  }

  char* copy(std::string_view text) {
    auto* place = static_cast<char*>(allocate(text.size() + 1));
    if (place != nullptr) std::ranges::copy(text, place);
    return place;
  }

  void release() {
    left_ = 0;
    for (Block* block = std::exchange(last_block_, nullptr); block != nullptr;) {
      const Block freed = *block;
      platform::free_pages(std::exchange(block, freed.previous), freed.size);
    }
  }

 private:
  struct Block {
    Block* previous;
    size_t size;
  };

  Block* last_block_ = nullptr;
  char* next_ = nullptr;
  size_t left_ = 0;
};

}  // namespace extrae::rules
