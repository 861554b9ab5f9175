// A growing map from non-zero words to plain values, in memory from the kernel. The caller serialises all
// calls, but a fork may copy the table at any moment, so growth takes effect with one store.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shared/platform/pages.h"

namespace extrae::runtime {

template <typename Value>
class HashTable {
 public:
  // All zeros if the key is not there.
  Value get(uint64_t key) const { return cells_ != nullptr ? cell_for(*cells_, key).value : Value{}; }

  // A new value is all zeros. Null if there is no memory. It is valid until the next call.
  Value* find_or_add(uint64_t key) {
    if (cells_ == nullptr || cell_for(*cells_, key).key != key) {
      if ((cells_ == nullptr || size_ * 2 >= cells_->size()) && !grow()) return nullptr;
      ++size_;
    }
    Cell& cell = cell_for(*cells_, key);
    cell.key = key;
    return &cell.value;
  }

 private:
  struct Cell {
    uint64_t key;  // 0 while the cell is empty
    Value value;
  };
  using Cells = std::span<Cell>;  // a power of two of them, which follow the span in its pages

  static size_t bytes_for(size_t count) { return sizeof(Cells) + count * sizeof(Cell); }

  // The cell that holds `key`, or the empty one where it belongs.
  static Cell& cell_for(Cells cells, uint64_t key) {
    for (uint64_t index = key * 0x9E3779B97F4A7C15 >> 32;; ++index) {
      Cell& cell = cells[index & (cells.size() - 1)];
      if (cell.key == 0 || cell.key == key) return cell;
    }
  }

  bool grow() {
    Cells* const old = cells_;
    const size_t count = old == nullptr ? 128 : old->size() * 2;
    auto* cells = static_cast<Cells*>(platform::allocate_pages(bytes_for(count)));
    if (cells == nullptr) return false;
    *cells = {reinterpret_cast<Cell*>(cells + 1), count};
    for (const Cell& cell : old == nullptr ? Cells() : *old) {
      if (cell.key != 0) cell_for(*cells, cell.key) = cell;
    }
    std::atomic_signal_fence(std::memory_order_release);
    cells_ = cells;
    if (old != nullptr) platform::free_pages(old, bytes_for(old->size()));
    return true;
  }

  Cells* cells_ = nullptr;
  size_t size_ = 0;
};

}  // namespace extrae::runtime
