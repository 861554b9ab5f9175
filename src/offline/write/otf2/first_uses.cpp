#include "offline/write/otf2/first_uses.h"

#include <algorithm>
#include <compare>
#include <vector>

namespace extrae::writers::otf2 {
namespace {

struct Use {
  uint64_t time;
  uint64_t type;
  int64_t value;
  auto operator<=>(const Use&) const = default;
};

// A key has labels, but also texts that come with the attribute, which count as the value 0.
bool has_labels(const Type& type, int64_t value) { return type.known->kind == Kind::kCategory || value != 0; }

}  // namespace

void FirstUses::add(Type& type, int64_t value, uint64_t time) {
  if (type.first_uses.contains(value)) return;
  if (has_labels(type, value) && !type.known->labels.contains(value)) {
    types_with_unlabelled_values_.insert(type.id());
    if (time > last_time_for_unlabelled_) return;
    // One more than can be defined, which tells the others that some were not.
    if (++unlabelled_values_ > References::kMostUnlabelledValues) last_time_for_unlabelled_ = time;
  }
  type.first_uses.emplace(value, time);
}

void FirstUses::define_all(References& references, io::Team& team) const {
  std::vector<Use> uses;
  for (const auto& [id, type] : references.types()) {
    for (const auto& [value, time] : type.first_uses) uses.push_back({time, id, value});
  }
  uses = team.gather(uses);
  std::ranges::sort(uses);
  std::vector<uint64_t> sharing(types_with_unlabelled_values_.begin(), types_with_unlabelled_values_.end());
  sharing = team.gather(sharing);
  std::ranges::sort(sharing);

  for (const uint32_t state : states_) references.string_of_state(state);
  bool has_too_many = false;
  for (const Use& use : uses) {
    Type& type = references.type(use.type);
    if (type.is_parameter || type.known->kind != Kind::kCategory) references.number_of(type);
    if (has_labels(type, use.value) && !references.define_label(type, use.value)) has_too_many = true;
  }
  if (!has_too_many) return;
  for (const uint64_t id : sharing) {
    Type& type = references.type(id);
    if (type.is_parameter) references.number_of(type);
    references.shared_label_of(type);
  }
}

}  // namespace extrae::writers::otf2
