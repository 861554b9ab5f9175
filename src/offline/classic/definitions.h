// The model's definitions for the types of classic events. Each is made when it is first asked for.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "offline/classic/types.h"
#include "shared/format/record.h"

namespace extrae::classic {

class Definitions {
 public:
  // How the events of a type are taken.
  struct Use {
    uint32_t type = 0;
    Shape shape = Shape::kCounter;  // of those that are no attribute, or find no owner
    uint32_t owner = 0;             // as in AttributeRule
    bool is_key = false;
    std::unique_ptr<model::Category> category{};
    std::unique_ptr<model::Metric> metric{};
    std::unique_ptr<model::Key> key{};
    // Those above, if an event is no more than an integer of the metric, or an end of one of its slices.
    const model::Metric* plain_metric = nullptr;
    const model::Category* plain_category = nullptr;
  };

  // The types must outlive it.
  explicit Definitions(const Types& types);

  const Types& types() const { return types_; }

  Use& use(uint32_t type) {
    Use*& recent = recent_[format::type_entry(type)];
    if (recent == nullptr || recent->type != type) [[unlikely]]
      recent = &look_up(type);
    return *recent;
  }

  // Null unless use() has it at hand.
  const Use* recent(uint32_t type) const {
    const Use* use = recent_[format::type_entry(type)];
    return use != nullptr && use->type == type ? use : nullptr;
  }

  // NOLINTNEXTLINE(misc-no-recursion): see add_category
  const model::Category& category(Use& use) {
    return use.category != nullptr ? *use.category : add_category(use);
  }
  const model::Metric& metric(Use& use) { return use.metric != nullptr ? *use.metric : add_metric(use); }
  const model::Key& key(Use& use) { return use.key != nullptr ? *use.key : add_key(use); }
  model::Attribute attribute(Use& use, int64_t value);
  model::Region region(Event event) { return {&category(use(event.type)), event.value}; }

 private:
  Use& look_up(uint32_t type);
  void describe(const Use& use, model::Definition& definition) const;
  const model::Category& add_category(Use& use);
  const model::Metric& add_metric(Use& use);
  const model::Key& add_key(Use& use);

  const Types& types_;
  std::unordered_map<uint32_t, Use> uses_;
  std::array<Use*, std::tuple_size_v<format::TypeTable>> recent_{};
  std::set<uint32_t> described_types_;
  std::map<model::Paradigm, model::Category> call_tracks_;
};

// "file:line" for a label in either of Extrae's forms, "main.c:6 [src/main.c:6, app]" and "6 (main.c, app)".
std::optional<std::string> extrae_source_line(std::string_view label);

}  // namespace extrae::classic
