// The slices that are open on each thread. Every reader and stage begins and ends its slices through this, so
// no consumer keeps a stack. Each call takes constant time, and a thread with nothing open takes 24 bytes.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <utility>

#include "offline/model/trace.h"

namespace extrae::model {

// A slice that ends unmeasured before the trace does gets this attribute, so that every viewer shows it.
const Key& unmeasured_key();

class OpenSlices {
 public:
  // Within a category. It bounds the memory for slices that never end; deeper ones are left out.
  static constexpr uint32_t kMostDepth = 100'000;

  OpenSlices(size_t thread_count, Sink& sink) : sink_(sink), threads_(thread_count) {}

  // Where the category does not nest, end its open slice first.
  void begin(Location location, uint64_t time, Region region, Attributes attributes);
  [[gnu::always_inline]] void begin(Location location, uint64_t time, Region region) {
    Thread& thread = threads_[location.thread];
    if (unused_ == nullptr || thread.count >= kMostSearched || thread.index != nullptr) [[unlikely]] {
      begin(location, time, region, {});
    } else {
      sink_.begin(open(thread, location, time, region, search(thread, *region.category)));
    }
  }
  // These two are about the innermost slice of the category.
  void annotate(Location location, uint64_t time, const Category& category, const Attribute& attribute);
  [[gnu::always_inline]] void end(const Category& category, End end) {
    Thread& thread = threads_[end.location.thread];
    auto* slice = static_cast<Open*>(thread.innermost);
    if (slice == nullptr || slice->region.category != &category || !end.is_measured ||
        thread.index != nullptr) [[unlikely]] {
      end_any(category, end);
    } else {
      close(thread, *slice, end);
    }
  }
  // Ends what is still open.
  Repairs finish(uint64_t time);

  // These are null if there is none.
  const Slice* innermost(uint32_t thread) const { return threads_[thread].innermost; }
  const Slice* innermost(uint32_t thread, const Category& category) const {
    return find(threads_[thread], category);
  }

 private:
  static constexpr size_t kMostSearched = 16;

  struct Open : Slice {
    uint64_t left_out = 0;  // open ones of its category inside it
  };

  struct Thread {
    Slice* innermost = nullptr;
    size_t count = 0;
    // The innermost of each category, once too many are open for a search.
    std::unique_ptr<std::unordered_map<const Category*, Slice*>> index;
  };

  static Open* search(const Thread& thread, const Category& category) {
    Slice* slice = thread.innermost;
    while (slice != nullptr && slice->region.category != &category) slice = slice->outer;
    return static_cast<Open*>(slice);
  }
  static Open* find(const Thread& thread, const Category& category) {
    if (thread.index == nullptr) [[likely]]
      return search(thread, category);
    const auto found = thread.index->find(&category);
    return found != thread.index->end() ? static_cast<Open*>(found->second) : nullptr;
  }

  [[gnu::always_inline]] Open& open(Thread& thread, Location location, uint64_t time, Region region,
                                    Open* caller) {
    Open& slice = *std::exchange(unused_, static_cast<Open*>(unused_->outer));
    slice.region = region;
    slice.location = location;
    slice.begin = time;
    slice.number = next_number_++;
    slice.depth = caller != nullptr ? caller->depth + 1 : 0;
    slice.caller = caller;
    slice.outer = std::exchange(thread.innermost, &slice);
    slice.inner = nullptr;
    if (slice.outer != nullptr) slice.outer->inner = &slice;
    ++thread.count;
    return slice;
  }

  [[gnu::always_inline]] void close(Thread& thread, Open& slice, End& end) {
    end.innermost = slice.inner != nullptr ? thread.innermost : slice.outer;
    sink_.end(slice, end);
    (slice.inner != nullptr ? slice.inner->outer : thread.innermost) = slice.outer;
    if (slice.outer != nullptr) slice.outer->inner = slice.inner;
    slice.outer = std::exchange(unused_, &slice);
    --thread.count;
    if (!slice.attributes.empty()) [[unlikely]]
      drop_attributes(slice);
  }

  static void drop_attributes(Slice& slice);
  void end_any(const Category& category, End end);

  Sink& sink_;
  std::vector<Thread> threads_;
  std::deque<Open> slices_;
  Open* unused_ = nullptr;  // a list, through `outer`
  uint64_t next_number_ = 0;
  Repairs repairs_;
};

}  // namespace extrae::model
