// Sorts any number of items in bounded memory: full batches go to a temporary file as sorted runs, and
// readers merge the runs. Items are plain data with an operator<.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "offline/io/scratch_file.h"

namespace extrae::io {

template <typename Item>
class SpillSorter {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  explicit SpillSorter(size_t memory_bytes) : batch_size_(std::max<size_t>(memory_bytes / sizeof(Item), 1)) {}

  void add(const Item& item) {
    if (batch_.size() == batch_size_) spill();
    if (batch_.empty()) batch_.reserve(batch_size_);
    batch_.push_back(item);
    ++size_;
  }

  // Call once, after the last add() and before any Reader.
  void finish() {
    if (run_ends_.empty()) {
      std::sort(batch_.begin(), batch_.end());
    } else {
      spill();
      batch_ = std::vector<Item>();
    }
  }

  uint64_t size() const { return size_; }

  // There may be any number of them, one after another or at once.
  class Reader {
   public:
    explicit Reader(const SpillSorter& sorter)
        : sorter_(sorter),
          block_size_(std::max<size_t>(sorter.batch_size_ / (sorter.run_ends_.size() + 1), 16)) {
      if (!sorter.batch_.empty()) runs_.push_back({.items = sorter.batch_, .block = {}, .next = 0, .end = 0});
      uint64_t begin = 0;
      for (const uint64_t end : sorter.run_ends_) {
        refill(runs_.emplace_back(Run{.items = {}, .block = {}, .next = begin, .end = end}));
        begin = end;
      }
      std::ranges::make_heap(runs_, starts_later);
    }

    // Null at the end. Valid until pop().
    const Item* peek() const { return runs_.empty() ? nullptr : runs_.front().items.data(); }

    void pop() {
      std::ranges::pop_heap(runs_, starts_later);
      Run& run = runs_.back();
      run.items = run.items.subspan(1);
      if (run.items.empty() && run.next == run.end) {
        runs_.pop_back();
        return;
      }
      if (run.items.empty()) refill(run);
      std::ranges::push_heap(runs_, starts_later);
    }

   private:
    struct Run {
      std::span<const Item> items;  // never empty while the run is in the heap
      std::vector<Item> block;
      uint64_t next;
      uint64_t end;
    };

    static bool starts_later(const Run& left, const Run& right) { return right.items[0] < left.items[0]; }

    void refill(Run& run) const {
      run.block.resize(std::min<uint64_t>(block_size_, run.end - run.next));
      sorter_.file_.read(run.next * sizeof(Item), std::as_writable_bytes(std::span(run.block)));
      run.next += run.block.size();
      run.items = run.block;
    }

    const SpillSorter& sorter_;
    size_t block_size_;
    std::vector<Run> runs_;
  };

 private:
  void spill() {
    std::sort(batch_.begin(), batch_.end());
    file_.append(std::as_bytes(std::span(batch_)));
    run_ends_.push_back(size_);
    batch_.clear();
  }

  size_t batch_size_;
  uint64_t size_ = 0;
  std::vector<Item> batch_;
  std::vector<uint64_t> run_ends_;
  ScratchFile file_;
};

}  // namespace extrae::io
