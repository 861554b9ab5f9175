#include "host/runtime/region_table.h"

#include <span>

#include "shared/platform/pages.h"

namespace extrae::runtime {

// The cell that holds `key`, or the empty one where it belongs. `region` is what it held when it was looked
// at.
RegionTable::Cell& RegionTable::cell_for(const Cells& cells, uint64_t key, uint32_t& region) {
  for (size_t index = key;; ++index) {
    Cell& cell = cells.first[index & (cells.count - 1)];
    region = cell.region.load(std::memory_order_acquire);
    if (region == 0 || cell.key == key) return cell;
  }
}

uint32_t RegionTable::find(uint64_t key) const {
  uint32_t region = 0;
  if (const Cells* cells = cells_.load(std::memory_order_acquire)) cell_for(*cells, key, region);
  return region;
}

bool RegionTable::grow() {
  const Cells* old = cells_.load(std::memory_order_relaxed);
  const size_t count = old == nullptr ? 128 : old->count * 4;
  auto* cells = static_cast<Cells*>(platform::allocate_pages(sizeof(Cells) + count * sizeof(Cell)));
  if (cells == nullptr) return false;
  *cells = {count, reinterpret_cast<Cell*>(cells + 1)};
  for (const Cell& used : old == nullptr ? std::span<Cell>() : std::span(old->first, old->count)) {
    uint32_t unused = 0;
    if (used.region == 0) continue;
    Cell& cell = cell_for(*cells, used.key, unused);
    cell.key = used.key;
    cell.region = used.region.load();
  }
  cells_.store(cells, std::memory_order_release);
  return true;
}

uint32_t RegionTable::take_number() {
  const Cells* cells = cells_.load(std::memory_order_relaxed);
  const bool is_crowded = cells == nullptr || size_t{size_} * 2 >= cells->count;
  return size_ == kCapacity || (is_crowded && !grow()) ? 0 : ++size_;
}

void RegionTable::publish(uint64_t key) {
  uint32_t unused = 0;
  Cell& cell = cell_for(*cells_.load(std::memory_order_relaxed), key, unused);
  cell.key = key;
  cell.region.store(size_, std::memory_order_release);
}

}  // namespace extrae::runtime
