#include "offline/analyse/filter/long_regions.h"

#include <unordered_map>
#include <vector>

namespace extrae::filter {
namespace {

class Finder final : public model::Sink {
 public:
  Finder(TypeRoles& roles, const Window& window, uint64_t min_duration, LongRegions& found)
      : roles_(roles), window_(window), min_duration_(min_duration), found_(found) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    for (const model::Event& event : events) {
      const uint64_t place = next_place_++;
      const TypeRole& role = roles_.of(event.type);
      if (role.kind != TypeRole::Kind::kRegion || !role.is_chosen()) continue;
      std::vector<Open>& stack = stacks_[uint64_t{location.thread} << 32 | event.type];
      if (!stack.empty() && (event.value == 0 || !role.nests)) {
        judge(stack.back(), time);
        stack.pop_back();
      }
      if (event.value != 0) stack.push_back({place, time});
    }
  }
  void state(const model::State& /*state*/) override {}
  void message(const model::Message& /*message*/) override {}

  void finish(uint64_t time) {
    for (const auto& entry : stacks_) {
      for (const Open& open : entry.second) judge(open, time);
    }
    found_.finish();
  }

 private:
  struct Open {
    uint64_t place;
    uint64_t begin;
  };

  void judge(const Open& open, uint64_t end) {
    if (end - open.begin >= min_duration_ && end >= window_.from && open.begin <= window_.to)
      found_.add(open.place);
  }

  TypeRoles& roles_;
  Window window_;
  uint64_t min_duration_;
  LongRegions& found_;
  uint64_t next_place_ = 0;
  std::unordered_map<uint64_t, std::vector<Open>> stacks_;  // by thread and type
};

}  // namespace

void find_long_regions(model::Trace& trace, TypeRoles& roles, const Window& window, uint64_t min_duration,
                       LongRegions& found) {
  Finder finder(roles, window, min_duration, found);
  trace.replay(finder);
  finder.finish(trace.header().duration);
}

}  // namespace extrae::filter
