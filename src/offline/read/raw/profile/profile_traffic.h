// The traffic between tasks, from what each end counted. Single messages cannot be paired, so of a pair's
// sends and receives the fewer stand.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/totals.h"
#include "offline/read/raw/definitions/communicators.h"
#include "shared/format/payloads.h"
#include "shared/format/totals.h"

namespace extrae::raw {

using format::TotalKind;

// Either end is model::kNoTask if it is not known.
struct PairTraffic {
  uint32_t sender;
  uint32_t receiver;
  bool is_one_sided;
  model::Traffic amount;
};

class ProfileTraffic {
 public:
  ProfileTraffic(const std::vector<TaskPlan>& tasks, const Communicators& communicators)
      : tasks_(tasks), communicators_(communicators) {
    for (uint32_t task = 0; task < tasks.size(); ++task)
      tasks_by_address_.try_emplace({tasks[task].application, tasks[task].address}, task);
  }

  // It passes over kinds that are not traffic.
  void add(uint32_t task, const format::Total& total) {
    const format::TotalKey& key = total.key;
    if (key.kind < TotalKind::kSent || key.kind > TotalKind::kFetched) return;
    const uint64_t count = total.count - std::min(total.count, total.first);
    // Only its id says where a message for any task went.
    const bool is_for_any =
        key.type == format::kUserCommunicator && key.value == format::kAnyTask && tasks_.size() > 1;
    const bool is_known = key.detail != format::kOtherDetail && !is_for_any;
    const uint32_t partner = is_known ? partner_of(task, key) : model::kNoTask;
    if (is_known && partner == model::kNoTask) {
      without_partner_ += count;
      return;
    }
    if (!is_known) task = model::kNoTask;
    const bool is_outgoing = key.kind == TotalKind::kSent || key.kind == TotalKind::kPut;
    Channel channel = key.type == format::kFlowCommunicator ? Channel::kFlows : Channel::kMessages;
    if (key.kind >= TotalKind::kPut) channel = Channel::kOneSided;
    Ends& ends = pairs_[{is_outgoing ? task : partner, is_outgoing ? partner : task, channel}];
    (key.kind == TotalKind::kSent ? ends.sent : ends.received).add({count, total.sum});
  }

  std::vector<PairTraffic> finish(io::Findings& findings) const {
    // A send that is missing from its pair may be among those that found no room, so receives decide then.
    const bool has_unknown = pairs_.contains({model::kNoTask, model::kNoTask, Channel::kMessages});
    std::vector<PairTraffic> traffic;
    uint64_t lone_sends = 0;
    uint64_t lone_receives = 0;
    uint64_t open_flows = 0;
    for (const auto& [key, ends] : pairs_) {
      const auto [sender, receiver, channel] = key;
      const bool is_checked = channel != Channel::kOneSided && !has_unknown;
      model::Traffic amount = is_checked && ends.sent.count < ends.received.count ? ends.sent : ends.received;
      // One receive of unknown size makes the sum unknown.
      if (amount.bytes == format::kUnknownSize && ends.sent.count > 0) amount.bytes = ends.sent.bytes;
      if (amount.count > 0) traffic.push_back({sender, receiver, channel == Channel::kOneSided, amount});
      if (!is_checked) continue;
      (channel == Channel::kFlows ? open_flows : lone_sends) += ends.sent.count - amount.count;
      lone_receives += ends.received.count - amount.count;
    }
    findings.warn_of("left out ", lone_sends, "send", " with no matching receive");
    findings.warn_of("left out ", lone_receives, "receive", " with no matching send");
    findings.note_of("left out ", open_flows, "flow", " that never ended");
    findings.warn_of("left out ", without_partner_, "end",
                     " of messages or transfers whose partner is not in the run");
    return traffic;
  }

 private:
  enum class Channel : uint8_t { kMessages, kFlows, kOneSided };
  struct Ends {
    model::Traffic sent;
    model::Traffic received;
  };

  uint32_t partner_of(uint32_t task, const format::TotalKey& key) const {
    const auto partner = static_cast<uint32_t>(key.value);
    if (key.type != format::kUserCommunicator && key.type != format::kFlowCommunicator) {
      const Communicators::Membership* membership = communicators_.find(task, key.type);
      return membership != nullptr ? communicators_.task_of(*membership, partner) : model::kNoTask;
    }
    if (partner == format::kOwnTask || partner == format::kAnyTask || partner == tasks_[task].address)
      return task;
    const auto found = tasks_by_address_.find({tasks_[task].application, partner});
    return found != tasks_by_address_.end() ? found->second : model::kNoTask;
  }

  const std::vector<TaskPlan>& tasks_;
  const Communicators& communicators_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> tasks_by_address_;  // with their application
  std::map<std::tuple<uint32_t, uint32_t, Channel>, Ends> pairs_;
  uint64_t without_partner_ = 0;
};

}  // namespace extrae::raw
