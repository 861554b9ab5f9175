#include "offline/model/open_slices.h"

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

void OpenSlices::begin(Location location, uint64_t time, Region region, Attributes attributes) {
  Thread& thread = threads_[location.thread];
  Open* caller = find(thread, *region.category);
  if (caller != nullptr && caller->depth + 1 == kMostDepth) [[unlikely]] {
    ++caller->left_out;
    ++repairs_.too_deep;
    return;
  }
  if (unused_ == nullptr) {
    unused_ = &slices_.emplace_back();
    unused_->slot = static_cast<uint32_t>(slices_.size() - 1);
  }
  Open& slice = open(thread, location, time, region, caller);
  for (const Attribute& attribute : attributes) add_attribute(slice.attributes, attribute);
  slice.attributes_at_begin = slice.attributes.size();

  if (thread.count > kMostSearched && thread.index == nullptr) {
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
  if (add_attribute(slice->attributes, attribute) < slice->attributes_at_begin) --slice->attributes_at_begin;
  sink_.annotate(*slice, location, time);
}

void OpenSlices::drop_attributes(Slice& slice) {
  slice.attributes.clear();
  slice.attributes_at_begin = 0;
}

void OpenSlices::end_any(const Category& category, End end) {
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
    if (thread.index != nullptr) (*thread.index)[&category] = slice->caller;
    if (thread.count <= 1) thread.index = nullptr;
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
