// An array of any length in bounded memory: the pages that were not used lately are in a temporary file.
// Items are plain data. Even reading changes which pages are in memory, so only one thread may use it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "offline/io/file.h"

namespace extrae::io {

template <typename Item>
class SpillArray {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  explicit SpillArray(size_t memory_bytes) : most_pages_(std::max<size_t>(memory_bytes / kPageBytes, 1)) {}

  uint32_t size() const { return size_; }

  // The item must have been given a value.
  Item operator[](uint32_t index) const { return page_of(index).items[index % kPageItems]; }

  // The array grows to include it. The result is valid until the next call.
  Item& edit(uint32_t index) {
    size_ = std::max(size_, index + 1);
    Page& page = page_of(index);
    page.is_changed = true;
    return page.items[index % kPageItems];
  }

 private:
  static constexpr uint32_t kPageItems = 128;
  static constexpr uint64_t kPageBytes = kPageItems * sizeof(Item);

  struct Page {
    uint32_t number = UINT32_MAX;
    bool is_changed = false;
    std::vector<Item> items = std::vector<Item>(kPageItems);
  };

  Page& page_of(uint32_t index) const {
    const uint32_t number = index / kPageItems;
    const size_t place = number < most_pages_ ? number : number % most_pages_;
    if (place >= pages_.size()) pages_.resize(place + 1);
    Page& page = pages_[place];
    if (page.number == number) return page;
    const auto bytes = std::as_writable_bytes(std::span(page.items));
    if (page.is_changed && !file_) file_ = File::temporary();
    if (page.is_changed) file_->write(page.number * kPageBytes, bytes);
    if (file_) file_->read_some(number * kPageBytes, bytes);
    page.number = number;
    page.is_changed = false;
    return page;
  }

  size_t most_pages_;
  uint32_t size_ = 0;
  mutable std::vector<Page> pages_;
  mutable std::optional<File> file_;
};

}  // namespace extrae::io
