// The listener's numbers for what a followed process has defined: regions, user functions, and the labelled
// values of event types.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "offline/read/raw/definitions/code_map.h"
#include "offline/read/raw/follow/listener.h"

namespace extrae::raw {

// What a call is of.
struct Callee {
  uint32_t type = 0;   // of the events that begin and end it; 0 for a region
  uint64_t value = 0;  // the region's number, or the event's value
  auto operator<=>(const Callee&) const = default;
};

class FollowedNames {
 public:
  static constexpr uint32_t kRefused = UINT32_MAX;
  // A record may be read before its definition, which is in another stream.
  static constexpr uint32_t kUnknown = UINT32_MAX - 1;

  explicit FollowedNames(CallListener& listener) : listener_(listener) {}

  void define(const Record& record);

  uint32_t number_of_region(uint32_t region) const {
    return region < regions_.size() ? regions_[region] : kUnknown;
  }
  uint32_t number_of(Callee callee);
  // For when no definition can come any more: it makes up a name, as the merger does.
  uint32_t number_of_unnamed(Callee callee);

  // The type in a Callee for such events, or 0 if they begin no calls.
  uint32_t type_of_calls(uint32_t event_type) const;
  // Otherwise each call of the type ends the one before.
  bool nests(uint32_t type) const;

 private:
  uint32_t ask(std::string_view name) { return listener_.number_of(name).value_or(kRefused); }
  uint32_t remember(Callee callee, uint32_t number);
  void define_label(const Record& record);
  void define_region(const Record& record);

  CallListener& listener_;
  std::vector<uint32_t> regions_;
  std::map<Callee, uint32_t> values_;
  std::set<uint32_t> stacked_types_;
  std::set<uint32_t> labelled_types_;
  CodeMap code_;
  size_t modules_ = 0;
};

}  // namespace extrae::raw
