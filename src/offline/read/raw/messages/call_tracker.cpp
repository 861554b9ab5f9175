#include "offline/read/raw/messages/call_tracker.h"

#include <algorithm>

#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

// Beyond these, a message gets the entry of the call in place of its exit.
constexpr size_t kMostWaitingSends = 16384;
constexpr size_t kMostPostings = 65536;

}  // namespace

void CallTracker::enter(const Record& record, uint64_t time) {
  if (!definitions_.regions.has_calls()) return;
  const Regions::Meaning& meaning = definitions_.regions.meaning_of(source_, record.operand);
  (is_resumed() ? carried_ : own_)
      .enter({.region = record.operand,
              .type = meaning.event.type,
              .begin = static_cast<int64_t>(record.ticks)});
  if (meaning.state != 0) thread_tracker_.enter_region(time, meaning.state);
  if (meaning.paradigm == model::Paradigm::kMpi) ++open_calls_;
}

void CallTracker::leave(uint32_t region, uint64_t time) {
  if (!definitions_.regions.has_calls()) return;
  (carried_.empty() ? own_ : carried_).leave(region, repairs_, [&](const OpenRegion& open) {
    close(open, time);
  });
}

void CallTracker::prepare_move(const format::ThreadContext& context, uint64_t time) {
  if (context.mount == format::Mount::kResumed &&
      context.virtual_thread == thread_tracker_.context().virtual_thread)
    return;
  carried_.close_all(repairs_, [&](const OpenRegion& open) { close(open, time); });
}

void CallTracker::close_all(uint64_t time) {
  for (RegionStack* stack : {&carried_, &own_})
    stack->close_all(repairs_, [&](const OpenRegion& open) { close(open, time); });
}

void CallTracker::close(const OpenRegion& region, uint64_t time) {
  const Regions::Meaning& meaning = definitions_.regions.meaning_of(source_, region.region);
  if (meaning.state != 0) thread_tracker_.leave_region(time);
  if (meaning.paradigm != model::Paradigm::kMpi) return;
  --open_calls_;
  release_sends(time);
  if (meaning.action != model::Action::kPostReceive) return;
  const auto entry_ticks = static_cast<uint64_t>(region.begin);
  if (!postings_.empty() && postings_.back().entry_ticks > entry_ticks) return;  // they must stay in order
  if (postings_.size() == kMostPostings) postings_.pop_front();
  postings_.push_back({entry_ticks, time});
}

void CallTracker::release_sends(std::optional<uint64_t> departure) {
  for (MessageMatcher::End& send : sends_) {
    send.other_time = departure.value_or(send.time);
    matcher_.add(true, send);
  }
  sends_.clear();
}

// As in Extrae: the entry of a blocking receive, and the exit of the call that posted a nonblocking one.
uint64_t CallTracker::awaited_since(uint64_t posted_ticks) const {
  const auto found = std::ranges::lower_bound(postings_, posted_ticks, {}, &Posting::entry_ticks);
  return found != postings_.end() && found->entry_ticks == posted_ticks ? found->exit
                                                                        : time_of(source_, posted_ticks);
}

template <typename Fields>
std::optional<MessageKey> CallTracker::key_of(const Fields& fields, bool is_send) const {
  const Communicators& communicators = definitions_.communicators;
  const Communicators::Membership* membership = communicators.find(source_.task, fields.communicator);
  if (membership == nullptr) return std::nullopt;
  const std::optional<uint32_t> partner = !is_send && fields.partner == format::kAnyTask
                                              ? format::kAnyTask
                                              : communicators.address_of(*membership, fields.partner);
  if (!partner) return std::nullopt;
  return MessageKey{.application = task_.application,
                    .communicator = membership->communicator + kFirstMpiCommunicator,
                    .sender = is_send ? task_.address : *partner,
                    .receiver = is_send ? *partner : task_.address,
                    .id = fields.channel,
                    .tag = fields.tag};
}

void CallTracker::add_skipped_ends(const Record& record) {
  const auto fields = fields_of<format::SkippedEnds>(record);
  const bool is_send = fields.is_send != 0;
  const std::optional<MessageKey> key = key_of(fields, is_send);
  if (!key) return;
  const uint64_t time = time_of(source_, fields.id);
  matcher_.skip(is_send, {*key, fields.id, time, time, 0, thread_tracker_.timelines()}, fields.count);
}

bool CallTracker::add_message_end(const Record& record, uint64_t time) {
  const auto fields = fields_of<format::MessageEnd>(record);
  const bool is_send = record.tag == format::Tag::kSend;
  const std::optional<MessageKey> key = key_of(fields, is_send);
  if (!key) return false;
  MessageMatcher::End end{.key = *key,
                          .posted = fields.id != 0 ? fields.id : record.ticks,
                          .time = time,
                          .other_time = time,
                          .size = fields.size,
                          .timelines = thread_tracker_.timelines()};
  if (!is_send) {
    if (fields.id != 0) end.other_time = std::min(time, awaited_since(fields.id));
    matcher_.add(false, end);
  } else if (fields.size == format::kWithdrawn) {
    matcher_.skip(true, end, -1);
  } else {
    if (fields.id != 0) end.time = std::min(time, time_of(source_, fields.id));
    sends_.push_back(end);
    if (open_calls_ == 0 || sends_.size() == kMostWaitingSends) release_sends(std::nullopt);
  }
  return true;
}

}  // namespace extrae::raw
