// Gives the process's folder the shared records of all threads' slots, in order of time.
#pragma once

#include <cstdint>

#include "shared/fold/decoder.h"
#include "shared/fold/folder.h"

namespace extrae::fold {

// Those of one stream.
class SharedFeed {
 public:
  // The slot must not be emptied while it has any that are not folded.
  void follow(format::ChunkHeader& slot);

  // In the current chunk. Without any, a reader loses nothing by taking that chunk from its start.
  bool has_given_any() const { return has_given_any_; }
  format::Folded mark() const;

 private:
  friend class FeedQueue;
  bool advance();

  Decoder decoder_;
  format::ThreadContext context_;
  uint64_t selected_track_ = 0;
  format::Record next_;
  bool is_started_ = false;
  bool has_next_ = false;
  bool has_given_any_ = false;
  SharedFeed* left_ = nullptr;  // in the queue
  SharedFeed* right_ = nullptr;
};

// A skew heap, which needs no memory of its own.
class FeedQueue {
 public:
  void add(SharedFeed& feed);
  void fold_until(uint64_t ticks, Folder& folder);

 private:
  static SharedFeed* join(SharedFeed* first, SharedFeed* second);

  SharedFeed* earliest_ = nullptr;
};

}  // namespace extrae::fold
