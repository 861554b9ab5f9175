#include "offline/write/otf2/first_uses.h"

#include <algorithm>
#include <compare>
#include <vector>

namespace extrae::writers::otf2 {
namespace {

struct Use {
  uint64_t time;
  int64_t type;
  int64_t value;
  auto operator<=>(const Use&) const = default;
};

}  // namespace

void FirstUses::add(const Type& type, int64_t value, uint64_t time) {
  const bool is_counter = type.shape == analysis::Shape::kCounter;
  if (is_counter) value = 0;
  std::unordered_map<int64_t, uint64_t>& times = times_[type.id];
  if (times.contains(value)) return;
  if (!is_counter && !has_label(type, value)) {
    types_with_unlabelled_values_.insert(type.id);
    if (time > last_time_for_unlabelled_) return;
    // One more than can be defined, which tells the others that some were not.
    if (++unlabelled_values_ > Vocabulary::kMostUnlabelledValues) last_time_for_unlabelled_ = time;
  }
  times.emplace(value, time);
}

void FirstUses::define_all(Vocabulary& vocabulary, io::Team& team) const {
  std::vector<Use> uses;
  for (const auto& [type, times] : times_) {
    for (const auto& [value, time] : times) uses.push_back({time, type, value});
  }
  uses = team.gather(uses);
  std::ranges::sort(uses);
  std::set<uint32_t> sharing;
  for (const uint32_t type :
       team.gather<uint32_t>({types_with_unlabelled_values_.begin(), types_with_unlabelled_values_.end()})) {
    sharing.insert(type);
  }

  for (const uint32_t state : states_) vocabulary.string_of_state(state);
  bool has_too_many = false;
  for (const Use& use : uses) {
    Type& type = vocabulary.type(static_cast<uint32_t>(use.type));
    if (type.shape == analysis::Shape::kCounter) {
      vocabulary.metric_of(type);
      continue;
    }
    if (type.is_parameter) vocabulary.parameter_of(type);
    if (!vocabulary.define_label(type, use.value)) has_too_many = true;
  }
  if (!has_too_many) return;
  for (const uint32_t id : sharing) {
    Type& type = vocabulary.type(id);
    if (type.is_parameter) vocabulary.parameter_of(type);
    vocabulary.shared_label_of(type);
  }
}

}  // namespace extrae::writers::otf2
