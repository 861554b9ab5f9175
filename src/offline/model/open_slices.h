// The slices that are open on each thread. Every reader and stage begins and ends its slices through this, so
// no consumer keeps a stack. Each call takes constant time, and a thread with nothing open takes 24 bytes.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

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
  void begin(Location location, uint64_t time, Region region, Attributes attributes = {});
  // These two are about the innermost slice of the category.
  void annotate(Location location, uint64_t time, const Category& category, const Attribute& attribute);
  void end(const Category& category, End end);
  // Ends what is still open.
  Repairs finish(uint64_t time);

  // These are null if there is none.
  const Slice* innermost(uint32_t thread) const { return threads_[thread].innermost; }
  const Slice* innermost(uint32_t thread, const Category& category) const {
    return find(threads_[thread], category);
  }

 private:
  struct Open : Slice {
    uint64_t left_out = 0;  // open ones of its category inside it
  };

  struct Thread {
    Slice* innermost = nullptr;
    size_t count = 0;
    // The innermost of each category, once too many are open for a search.
    std::unique_ptr<std::unordered_map<const Category*, Slice*>> index;
  };

  static Open* find(const Thread& thread, const Category& category);
  void close(Thread& thread, Open& slice, End& end);

  Sink& sink_;
  std::vector<Thread> threads_;
  std::deque<Open> slices_;
  std::vector<Open*> unused_;
  uint64_t next_number_ = 0;
  Repairs repairs_;
};

}  // namespace extrae::model
