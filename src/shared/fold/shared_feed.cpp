#include "shared/fold/shared_feed.h"

#include <utility>

namespace extrae::fold {

void SharedFeed::follow(format::ChunkHeader& slot) {
  if (!std::exchange(is_started_, true) || slot.sequence != decoder_.mark().sequence) {
    context_ = slot.context;
    has_next_ = has_given_any_ = false;
  }
  decoder_.follow(slot);
}

format::Folded SharedFeed::mark() const {
  format::Folded mark = decoder_.mark();
  mark.records -= has_next_ ? 1 : 0;
  return mark;
}

bool SharedFeed::advance() {
  while (!has_next_ && decoder_.next(next_)) {
    context_ = format::context_after(context_, next_);
    if (next_.tag == format::Tag::kSelectTrack) selected_track_ = next_.value;
    has_next_ = is_shared(context_, next_.tag);
  }
  return has_next_;
}

SharedFeed* FeedQueue::join(SharedFeed* first, SharedFeed* second) {
  SharedFeed* root = nullptr;
  SharedFeed** link = &root;
  while (first != nullptr && second != nullptr) {
    if (second->next_.ticks < first->next_.ticks) std::swap(first, second);
    *link = first;
    link = &first->left_;
    first = std::exchange(first->right_, first->left_);
  }
  *link = first != nullptr ? first : second;
  return root;
}

void FeedQueue::add(SharedFeed& feed) {
  if (!feed.advance()) return;
  feed.left_ = feed.right_ = nullptr;
  earliest_ = join(earliest_, &feed);
}

void FeedQueue::fold_until(uint64_t ticks, Folder& folder) {
  folder.begin_shared();
  while (earliest_ != nullptr && earliest_->next_.ticks <= ticks) {
    SharedFeed& feed = *earliest_;
    earliest_ = join(feed.left_, feed.right_);
    folder.fold_shared(feed.context_, feed.next_, feed.selected_track_);
    feed.has_next_ = false;
    feed.has_given_any_ = true;
    add(feed);
  }
}

}  // namespace extrae::fold
