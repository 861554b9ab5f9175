// Follows one thread's regions in the survey, for the states that they stand for and for the times of MPI's
// messages, which come from the calls around them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/messages/message_matcher.h"
#include "offline/read/raw/replay/region_stack.h"
#include "offline/read/raw/survey/thread_tracker.h"

namespace extrae::raw {

class CallTracker {
 public:
  CallTracker(const Definitions& definitions, const Source& source, const TaskPlan& task,
              ThreadTracker& thread_tracker, MessageMatcher& matcher)
      : definitions_(definitions),
        source_(source),
        task_(task),
        thread_tracker_(thread_tracker),
        matcher_(matcher) {}

  // The region must be defined.
  void enter(const Record& record, uint64_t time);
  void leave(uint32_t region, uint64_t time);
  // Call before the thread takes this context. A virtual thread's states do not stay behind.
  void prepare_move(const format::ThreadContext& context, uint64_t time);
  // False if it names a communicator or a rank that is not defined.
  bool add_message_end(const Record& record, uint64_t time);
  void add_skipped_ends(const Record& record);
  // At the end of the stream.
  void finish() { release_sends(std::nullopt); }
  // Where records of the stream are missing.
  void close_all(uint64_t time);

 private:
  struct Posting {
    uint64_t entry_ticks;
    uint64_t exit;
  };

  bool is_resumed() const { return thread_tracker_.context().mount == format::Mount::kResumed; }
  void close(const OpenRegion& region, uint64_t time);
  template <typename Fields>
  std::optional<MessageKey> key_of(const Fields& fields, bool is_send) const;
  void release_sends(std::optional<uint64_t> departure);
  uint64_t awaited_since(uint64_t posted_ticks) const;

  const Definitions& definitions_;
  const Source& source_;
  const TaskPlan& task_;
  ThreadTracker& thread_tracker_;
  MessageMatcher& matcher_;
  RegionStack own_;
  RegionStack carried_;
  RegionRepairs repairs_;  // the replay reports its own
  uint64_t open_calls_ = 0;
  std::vector<MessageMatcher::End> sends_;  // until their call returns
  std::deque<Posting> postings_;            // the latest calls that may have posted a receive
};

}  // namespace extrae::raw
