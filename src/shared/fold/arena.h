// One mapping, handed out as arrays of zeros. Pages cost memory only once touched.
#pragma once

#include <cstddef>

#include "shared/platform/pages.h"

namespace extrae::fold {

class Arena {
 public:
  explicit Arena(size_t size) : base_(static_cast<std::byte*>(platform::allocate_pages(size))), size_(size) {}
  ~Arena() {
    if (base_ != nullptr) platform::free_pages(base_, size_);
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  bool has_memory() const { return base_ != nullptr && used_ <= size_; }

  // Nothing that it gave may be used unless it has memory after the last call.
  template <typename T>
  T* take(size_t count) {
    const size_t offset = used_;
    used_ += (count * sizeof(T) + 63) / 64 * 64;
    return has_memory() ? reinterpret_cast<T*>(base_ + offset) : nullptr;
  }

 private:
  std::byte* base_;
  size_t size_;
  size_t used_ = 0;
};

}  // namespace extrae::fold
