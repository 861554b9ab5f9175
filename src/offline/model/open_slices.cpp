#include "offline/model/open_slices.h"

#include <utility>

namespace extrae::model {

const Key& unmeasured_key() {
  static const Key key = [] {
    Key made;
    made.name = "unmeasured";
    made.origin = Origin::kTracer;
    made.lasts = false;
    return made;
  }();
  return key;
}

OpenSlices::Open* OpenSlices::find(const Thread& thread, const Category& category) {
  Slice* slice = thread.innermost;
  for (; slice != nullptr && slice->region.category != &category; slice = slice->outer) {
    if (thread.index == nullptr) continue;
    const auto found = thread.index->find(&category);
    slice = found != thread.index->end() ? found->second : nullptr;
    break;
  }
  return static_cast<Open*>(slice);
}

void OpenSlices::begin(Location location, uint64_t time, Region region, Attributes attributes) {
  constexpr size_t kMostSearched = 16;
  Thread& thread = threads_[location.thread];
  Open* caller = find(thread, *region.category);
  if (caller != nullptr && caller->depth + 1 == kMostDepth) [[unlikely]] {
    ++caller->left_out;
    ++repairs_.too_deep;
    return;
  }
  if (unused_.empty()) [[unlikely]] {
    unused_.push_back(&slices_.emplace_back());
    slices_.back().slot = static_cast<uint32_t>(slices_.size() - 1);
  }
  Open& slice = *unused_.back();
  unused_.pop_back();
  slice.region = region;
  slice.location = location;
  slice.begin = time;
  slice.number = next_number_++;
  slice.depth = caller != nullptr ? caller->depth + 1 : 0;
  slice.caller = caller;
  slice.outer = std::exchange(thread.innermost, &slice);
  slice.inner = nullptr;
  if (slice.outer != nullptr) slice.outer->inner = &slice;
  if (!attributes.empty() || !slice.attributes.empty())
    slice.attributes.assign(attributes.begin(), attributes.end());
  slice.attributes_at_begin = attributes.size();

  if (++thread.count > kMostSearched && thread.index == nullptr) [[unlikely]] {
    thread.index = std::make_unique<std::unordered_map<const Category*, Slice*>>();
    for (Slice* each = slice.outer; each != nullptr; each = each->outer)
      thread.index->try_emplace(each->region.category, each);
  }
  if (thread.index != nullptr) (*thread.index)[region.category] = &slice;
  sink_.begin(slice);
}

void OpenSlices::annotate(Location location, uint64_t time, const Category& category,
                          const Attribute& attribute) {
  Open* slice = find(threads_[location.thread], category);
  if (slice == nullptr || slice->left_out > 0) return;
  slice->attributes.push_back(attribute);
  sink_.annotate(*slice, location, time);
}

void OpenSlices::close(Thread& thread, Open& slice, End& end) {
  end.innermost = slice.inner != nullptr ? thread.innermost : slice.outer;
  sink_.end(slice, end);
  (slice.inner != nullptr ? slice.inner->outer : thread.innermost) = slice.outer;
  if (slice.outer != nullptr) slice.outer->inner = slice.inner;
  unused_.push_back(&slice);
  --thread.count;
  if (thread.index == nullptr) return;
  (*thread.index)[slice.region.category] = slice.caller;
  if (thread.count <= 1) thread.index = nullptr;
}

void OpenSlices::end(const Category& category, End end) {
  Thread& thread = threads_[end.location.thread];
  Open* slice = find(thread, category);
  if (slice == nullptr) {
    repairs_.stray_ends += category.nests ? 1 : 0;
    sink_.stray_end(end.location, end.time, category);
  } else if (slice->left_out > 0) {
    --slice->left_out;
  } else {
    if (!end.is_measured) slice->attributes.push_back({&unmeasured_key(), int64_t{1}});
    close(thread, *slice, end);
  }
}

Repairs OpenSlices::finish(uint64_t time) {
  for (Thread& thread : threads_) {
    while (thread.innermost != nullptr) {
      auto& slice = static_cast<Open&>(*thread.innermost);
      repairs_.left_open += slice.category().origin != Origin::kTracer ? 1 : 0;
      End end{slice.location, time, false, End::Cause::kEndOfTrace};
      close(thread, slice, end);
    }
  }
  return repairs_;
}

}  // namespace extrae::model
