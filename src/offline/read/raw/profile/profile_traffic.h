// The traffic between tasks, from what each end counted. Single messages cannot be paired, so of a pair's
// sends and receives the fewer stand.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/totals.h"
#include "offline/read/raw/definitions/communicators.h"
#include "shared/format/totals.h"

namespace extrae::raw {

// Either end is model::kNoTask if it is not known.
struct PairTraffic {
  uint32_t sender;
  uint32_t receiver;
  bool is_one_sided;
  model::Traffic amount;
};

class ProfileTraffic {
 public:
  ProfileTraffic(const std::vector<TaskPlan>& tasks, const Communicators& communicators);

  // It passes over kinds that are not traffic.
  void add(uint32_t task, const format::Total& total);
  std::vector<PairTraffic> finish(io::Findings& findings) const;

 private:
  enum class Channel : uint8_t { kMessages, kFlows, kOneSided };
  struct Ends {
    model::Traffic sent;
    model::Traffic received;
  };

  uint32_t partner_of(uint32_t task, const format::TotalKey& key) const;

  const std::vector<TaskPlan>& tasks_;
  const Communicators& communicators_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> tasks_by_address_;  // with their application
  std::map<std::tuple<uint32_t, uint32_t, Channel>, Ends> pairs_;
  uint64_t without_partner_ = 0;
};

}  // namespace extrae::raw
