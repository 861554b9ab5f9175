// Counts records as Header::event_count does.
#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include "offline/model/records.h"

namespace extrae::model {

class EventCounter : public Sink {
 public:
  void begin(const Slice& slice) override {
    // A value ends the one before it with no event of its own.
    const bool replaces =
        std::exchange(replaced_, {}) == Replaced{slice.region.category, slice.location.thread, slice.begin};
    add(slice.category(), (replaces ? 0 : 1) + std::ranges::count_if(slice.attributes, is_counted));
  }
  void annotate(const Slice& slice, Location /*location*/, uint64_t /*time*/) override {
    add(slice.category(), is_counted(slice.attributes.back()) ? 1 : 0);
  }
  void end(const Slice& slice, const End& end) override {
    if (end.cause == End::Cause::kEndOfTrace) return;
    if (end.cause == End::Cause::kReplaced && end.is_measured)
      replaced_ = {slice.region.category, end.location.thread, end.time};
    const auto has_end = [](const Attribute& each) { return is_counted(each) && returns_to_zero(each); };
    add(slice.category(), 1 + std::ranges::count_if(slice.attributes, has_end));
  }
  void stray_end(Location /*location*/, uint64_t /*time*/, const Category& category) override {
    add(category, 1);
  }
  void metric(Location /*location*/, uint64_t /*time*/, const Metric& metric,
              const Number& /*value*/) override {
    add(metric, 1);
  }
  void instant(Location /*location*/, uint64_t /*time*/, Region region, Attributes attributes) override {
    add(*region.category, 1 + std::ranges::count_if(attributes, is_counted));
  }

  uint64_t count() const { return count_; }
  // With the tracer's own.
  bool has_any() const { return has_any_; }

 private:
  using Replaced = std::tuple<const Category*, uint32_t, uint64_t>;

  static bool is_counted(const Attribute& attribute) { return !attribute.key->replaces; }

  void add(const Definition& definition, uint64_t events) {
    has_any_ = true;
    if (definition.origin != Origin::kTracer) count_ += events;
  }

  Replaced replaced_;
  uint64_t count_ = 0;
  bool has_any_ = false;
};

}  // namespace extrae::model
