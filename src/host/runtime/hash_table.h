// A growing map from non-zero words to plain values, in memory from the kernel. The caller serialises all
// calls, but a fork may copy the table at any moment, so growth takes effect with one store.
//
// With `HasUnlockedReaders`, get() needs no lock, as long as no value changes once it is added. An outgrown
// table is then never freed, since a reader may be in it, so it grows in larger steps.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shared/platform/pages.h"

namespace extrae::runtime {

template <typename Value, bool HasUnlockedReaders = false>
class HashTable {
 public:
  // All zeros if the key is not there.
  Value get(uint64_t key) const {
    const Cells* cells = cells_.load(std::memory_order_acquire);
    if (cells == nullptr) return {};
    const Cell& cell = cell_for(*cells, key);
    return cell.key.load(std::memory_order_acquire) == key ? cell.value : Value{};
  }

  // A new key gets `initial`. Null if there is no memory. It is valid until the next call.
  Value* find_or_add(uint64_t key, Value initial = {}) {
    if (cells_ != nullptr && cell_for(*cells_, key).key == key) return &cell_for(*cells_, key).value;
    if (!make_room()) return nullptr;
    ++size_;
    return insert(*cells_, key, initial);
  }

  // For one more key. False if there is no memory.
  bool make_room() { return (cells_ != nullptr && size_ * 2 < cells_.load()->size()) || grow(); }

 private:
  struct Cell {
    std::atomic<uint64_t> key;  // 0 while the cell is empty; its release store publishes the value
    Value value;
  };
  using Cells = std::span<Cell>;  // a power of two of them, which follow the span in its pages

  static size_t bytes_for(size_t count) { return sizeof(Cells) + count * sizeof(Cell); }

  // The cell that holds `key`, or the empty one where it belongs.
  static Cell& cell_for(Cells cells, uint64_t key) {
    for (uint64_t index = key * 0x9E3779B97F4A7C15 >> 32;; ++index) {
      Cell& cell = cells[index & (cells.size() - 1)];
      const uint64_t found = cell.key.load(std::memory_order_relaxed);
      if (found == 0 || found == key) return cell;
    }
  }

  static Value* insert(Cells cells, uint64_t key, Value value) {
    Cell& cell = cell_for(cells, key);
    cell.value = value;
    cell.key.store(key, std::memory_order_release);
    return &cell.value;
  }

  bool grow() {
    Cells* const old = cells_;
    const size_t count = old == nullptr ? 128 : old->size() * (HasUnlockedReaders ? 4 : 2);
    auto* cells = static_cast<Cells*>(platform::allocate_pages(bytes_for(count)));
    if (cells == nullptr) return false;
    *cells = {reinterpret_cast<Cell*>(cells + 1), count};
    for (const Cell& cell : old == nullptr ? Cells() : *old) {
      if (cell.key != 0) insert(*cells, cell.key, cell.value);
    }
    cells_.store(cells, std::memory_order_release);
    if (old != nullptr && !HasUnlockedReaders) platform::free_pages(old, bytes_for(old->size()));
    return true;
  }

  std::atomic<Cells*> cells_{nullptr};  // stored with release once filled
  size_t size_ = 0;
};

}  // namespace extrae::runtime
