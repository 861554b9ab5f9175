// A profile's regions, paths, metrics and events, into the totals.
#pragma once

#include "offline/classic/definitions.h"
#include "offline/read/raw/profile/profile_events.h"

namespace extrae::raw {

class ProfileRegions {
 public:
  ProfileRegions(classic::Definitions& definitions, model::Totals& totals)
      : definitions_(definitions), totals_(totals) {}

  void add(ProfileEvents& table);
  void finish(io::Findings& findings);

 private:
  using Total = ProfileEvents::Total;

  // How the processes took a type's events, by what they knew of it then.
  struct Usage {
    bool was_counter = false;
    bool is_misjudged = false;
    uint64_t values = 0;
  };

  struct Node {
    uint32_t path = model::kNoPath;
    uint32_t region = model::kNoPath;
  };

  // What the totals under a value say of it.
  struct Details {
    uint64_t unmeasured = 0;
    uint64_t on_cpu = 0;
    uint64_t off_cpu = 0;
    bool overlaps = false;
    std::vector<format::BucketCount> buckets;
  };

  static void add_detail(const Total& total, Details& of_parent);
  bool holds_regions(uint32_t type);
  uint32_t index_of(classic::Event region);
  void add_numbers(const Total& total);
  void add_path(const Total& total, classic::Event event, Node& node);
  void add_value(classic::Event event, uint64_t count, uint64_t time);
  void add_region(const Total& total, classic::Event event, const Details& details);

  classic::Definitions& definitions_;
  model::Totals& totals_;
  std::map<uint32_t, Usage> usage_;
  std::set<std::string> overlapping_;
};

}  // namespace extrae::raw
