// Finds the types and the labelled values that a cut trace has. Its header keeps only those labels, since the
// others may be most of its size, and may say what whoever cut it meant to leave out.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::filter {

class UsedLabels final : public model::Sink {
 public:
  // The input's header must outlive it.
  explicit UsedLabels(const model::Header& input) : input_(input) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override;
  void state(const model::State& /*state*/) override {}
  void message(const model::Message& /*message*/) override {}

  bool has_events() const { return !types_.empty(); }
  void drop_unused_types(std::map<uint32_t, model::EventType>& types) const;
  // `presentation` is the input's, by which each type keeps its shape.
  void drop_unused_values(std::map<uint32_t, model::EventType>& types,
                          const analysis::Presentation& presentation) const;
  bool has(uint32_t type) const { return types_.contains(type); }

 private:
  struct Use {
    const model::EventType* known = nullptr;
    std::unordered_set<int64_t> values;  // those with a label
  };

  const Use* use_of(uint32_t type) const;

  const model::Header& input_;
  std::unordered_map<uint32_t, Use> types_;
};

}  // namespace extrae::filter
