// Memory that lasts as long as the process. It is not the host's, whose allocator may be instrumented.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "platform/pages.h"

namespace extrae::rules {

// Its user provides the lock. Every method gives null when memory runs out.
class Arena {
 public:
  // Zeroed.
  void* allocate(size_t size) {
    constexpr size_t kBlockSize = size_t{256} * 1024;
    size = (size + 7) / 8 * 8;
    if (size > left_) {
      next_ = static_cast<char*>(platform::allocate_pages(std::max(size, kBlockSize)));
      left_ = next_ != nullptr ? std::max(size, kBlockSize) : 0;
      if (next_ == nullptr) return nullptr;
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

 private:
  char* next_ = nullptr;
  size_t left_ = 0;
};

}  // namespace extrae::rules
