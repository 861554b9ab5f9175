#include "offline/io/text_store.h"

#include <algorithm>

#include "offline/io/findings.h"
#include "shared/format/checksum.h"

namespace extrae::io {

uint32_t TextStore::share(uint32_t group, std::string_view text) {
  const uint64_t hash = format::hash(text, group);
  const auto number_in = [&](const std::unordered_map<uint64_t, uint32_t>& table) {
    const auto known = table.find(hash);
    const bool is_same =
        known != table.end() && known->second <= count(group) && this->text(group, known->second) == text;
    return is_same ? known->second : 0;
  };
  uint32_t number = number_in(recent_);
  if (number != 0) return number;
  number = number_in(older_);
  if (number == 0) number = append(group, text);
  if (recent_.size() == kMostRecent) {
    older_.swap(recent_);
    recent_.clear();
  }
  return recent_[hash] = number;
}

uint32_t TextStore::append(uint32_t group, std::string_view text) {
  if (text.size() >= UINT32_MAX - blocks_.size() || next_run_ > UINT32_MAX - kPlacesInRun)
    throw Error("the texts of the attributes are more than can be numbered");
  Group& own = groups_[group];
  if (own.count % kPlacesInRun == 0) {
    own.runs.push_back(next_run_);
    next_run_ += kPlacesInRun;
  }
  places_.edit(own.runs.back() + own.count % kPlacesInRun) = {blocks_.size(),
                                                              static_cast<uint32_t>(text.size())};
  longest_ = std::max(longest_, text.size());
  while (!text.empty()) text.remove_prefix(text.copy(blocks_.edit(blocks_.size()).data(), sizeof(Block)));
  return ++own.count;
}

uint32_t TextStore::count(uint32_t group) const {
  const auto known = groups_.find(group);
  return known != groups_.end() ? known->second.count : 0;
}

std::string TextStore::text(uint32_t group, uint32_t number) const {
  const Place place =
      places_[groups_.at(group).runs[(number - 1) / kPlacesInRun] + (number - 1) % kPlacesInRun];
  std::string text;
  text.reserve(place.size);
  for (uint32_t block = place.first_block; text.size() < place.size; ++block)
    text.append(blocks_[block].data(), std::min(sizeof(Block), place.size - text.size()));
  return text;
}

}  // namespace extrae::io
