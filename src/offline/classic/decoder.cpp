#include "offline/classic/decoder.h"

#include <ranges>
#include <unordered_set>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/model/open_slices.h"

namespace extrae::classic {
namespace {

using Use = Definitions::Use;

bool is_call(model::Paradigm paradigm) {
  return paradigm != model::Paradigm::kNone && paradigm != model::Paradigm::kOpenMp;
}

class Decoder final : public Sink {
 public:
  Decoder(Definitions& definitions, size_t thread_count, model::Sink& sink)
      : definitions_(definitions), sink_(sink), slices_(thread_count, sink) {}

  // Most records are one event of a type that was met before. Those make no call but the last.
  void events(model::Location location, uint64_t time, std::span<const Event> events) override {
    const Use* use = events.size() == 1 ? definitions_.recent(events.front().type) : nullptr;
    if (use != nullptr && use->plain_metric != nullptr) {
      sink_.metric(location, time, *use->plain_metric, events.front().value);
    } else if (use == nullptr || use->plain_category == nullptr) [[unlikely]] {
      play_record(location, time, events);
    } else if (events.front().value == 0) {
      end(location, time, *use->plain_category);
    } else if (use->shape == Shape::kNested) {
      begin(location, time, {use->plain_category, events.front().value});
    } else {
      replace(location, time, {use->plain_category, events.front().value});
    }
  }

  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& arrow) override { sink_.arrow(arrow); }

  void operation(const model::Operation& operation, Event call) override {
    model::Operation decoded = operation;
    decoded.call = definitions_.region(call);
    sink_.operation(decoded);
  }

  model::Repairs finish(uint64_t time) { return slices_.finish(time); }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Step {
    Use* use;
    int64_t value;
    bool is_attribute;
    uint32_t owner = kNone;
    uint32_t next = kNone;  // an owner's first attribute, or an attribute's next
  };

  // The latest step of a sweep that can own some attributes.
  struct Candidate {
    uint64_t sweep = 0;
    uint32_t step = 0;
  };

  [[gnu::noinline]] void end(model::Location location, uint64_t time, const model::Category& category) {
    slices_.end(category, {location, time});
  }

  [[gnu::noinline]] void begin(model::Location location, uint64_t time, model::Region region) {
    slices_.begin(location, time, region);
  }

  [[gnu::noinline]] void replace(model::Location location, uint64_t time, model::Region region) {
    end_replaced(location, time, *region.category, true);
    begin(location, time, region);
  }

  void end_replaced(model::Location location, uint64_t time, const model::Category& category,
                    bool is_measured) {
    if (!category.nests && slices_.innermost(location.thread, category) != nullptr)
      slices_.end(category, {location, time, is_measured, model::End::Cause::kReplaced});
  }

  void play(Use& use, int64_t value, bool is_measured, model::Attributes attributes) {
    if (use.shape == Shape::kCounter) {
      const model::Metric& metric = definitions_.metric(use);
      const bool is_real = metric.value_type == model::ValueType::kReal;
      sink_.metric(location_, time_, metric, is_real ? model::Number(real_value(value)) : value);
      return;
    }
    const model::Category& category = definitions_.category(use);
    if (use.shape == Shape::kInstant && use.type == format::kSampleType) {
      sink_.sample(location_, time_, {&category, value}, attributes);
    } else if (use.shape == Shape::kInstant) {
      sink_.instant(location_, time_, {&category, value}, attributes);
    } else if (value == 0) {
      for (const model::Attribute& attribute : attributes)
        slices_.annotate(location_, time_, category, attribute);
      if (const model::Slice* open = slices_.innermost(location_.thread, category))
        is_measured = carried_.erase(open) == 0 && is_measured && !is_switch_;
      slices_.end(category, {location_, time_, is_measured});
    } else {
      end_replaced(location_, time_, category, is_measured);
      slices_.begin(location_, time_, {&category, value}, attributes);
      if (!is_switch_) return;
      carried_.insert(slices_.innermost(location_.thread));
      use.plain_category = nullptr;  // so that its end comes here
    }
  }

  // A routine is also shown on the creator of its thread, around the call. It does not run there.
  bool is_creating(std::span<const Event> events) {
    return std::ranges::any_of(events, [&](Event event) {
      if (event.type != format::kPthreadCallType) return false;
      model::Region call = definitions_.region(event);
      const model::Slice* open = slices_.innermost(location_.thread, *call.category);
      if (event.value == 0 && open != nullptr) call = open->region;
      return call.role().action == model::Action::kCreateThread;
    });
  }

  template <typename Indexes>
  void find_owners(Indexes indexes, bool takes_keys) {
    ++sweep_;
    for (const uint32_t index : indexes) {
      Step& step = steps_[index];
      Use& use = *step.use;
      if (step.is_attribute && step.owner == kNone && (takes_keys || !use.is_key)) {
        const Candidate& nearest = candidates_[use.owner];
        if (nearest.sweep == sweep_) step.owner = nearest.step;
      }
      if (use.shape == Shape::kCounter || (step.is_attribute && use.type != format::kThreadRoutineType))
        continue;
      candidates_[use.type] = {sweep_, index};
      if (step.is_attribute) continue;
      const model::Category& category = definitions_.category(use);
      if (category.origin != model::Origin::kTracer) any_ = {sweep_, index};
      if (is_call(category.paradigm)) any_call_ = {sweep_, index};
    }
  }

  void link_attributes() {
    const auto indexes = std::views::iota(0U, static_cast<uint32_t>(steps_.size()));
    find_owners(indexes, true);
    if (std::ranges::any_of(steps_,
                            [](const Step& step) { return step.is_attribute && step.owner == kNone; }))
      find_owners(indexes | std::views::reverse, false);
    for (const uint32_t index : indexes | std::views::reverse) {
      uint32_t owner = steps_[index].owner;
      // A routine's line goes where the routine does.
      if (owner != kNone && steps_[owner].is_attribute) owner = steps_[owner].owner;
      if (owner != kNone) steps_[index].next = std::exchange(steps_[owner].next, index);
    }
  }

  // Nothing for a 0 that only takes back a value. A number may be 0 where a slice begins.
  std::optional<model::Attribute> attribute_of(const Step& step, bool is_at_beginning) {
    const model::Key& key = definitions_.key(*step.use);
    const bool is_text = key.value_type == model::ValueType::kText;
    if (step.value == 0 && (is_text || (key.lasts && !is_at_beginning))) return std::nullopt;
    if (key.replaces && !is_at_beginning) return std::nullopt;
    return definitions_.attribute(*step.use, step.value);
  }

  const model::Slice* open_owner(const Use& use) {
    if (use.owner < AttributeRule::kAnyCall) {
      const Use& owner = definitions_.use(use.owner);
      return owner.category != nullptr ? slices_.innermost(location_.thread, *owner.category) : nullptr;
    }
    const model::Slice* slice = slices_.innermost(location_.thread);
    if (slice != nullptr && slice->category().origin == model::Origin::kTracer) slice = slice->outer;
    const bool fits = slice != nullptr && (use.owner == kAnyType || is_call(slice->category().paradigm));
    return fits ? slice : nullptr;
  }

  void play_lone_key(const Step& step) {
    const model::Slice* owner = open_owner(*step.use);
    if (const auto attribute = owner != nullptr ? attribute_of(step, true) : std::nullopt)
      slices_.annotate(location_, time_, owner->category(), *attribute);
  }

  void play_lone_attribute(const Step& step) {
    // A slice that takes values without end would hold them all in memory.
    constexpr size_t kMostAttributes = 1024;
    Use& use = *step.use;
    const bool has_own_slice =
        use.category != nullptr && slices_.innermost(location_.thread, *use.category) != nullptr;
    const model::Slice* owner = has_own_slice ? nullptr : open_owner(use);
    const std::optional<model::Attribute> attribute = attribute_of(step, false);
    if (owner != nullptr && owner->attributes.size() < kMostAttributes) {
      if (attribute) slices_.annotate(location_, time_, owner->category(), *attribute);
    } else if (attribute || has_own_slice) {
      play(use, step.value, true, {});
    }
  }

  [[gnu::noinline]] void play_record(model::Location location, uint64_t time, std::span<const Event> events) {
    location_ = location;
    time_ = time;
    is_switch_ = !events.empty() && events.front().type == format::kVirtualThreadType;
    steps_.clear();
    bool has_attributes = false;
    std::optional<bool> creates;
    for (const Event& event : events) {
      Use& use = definitions_.use(event.type);
      if (event.type == format::kThreadRoutineType && !creates) creates = is_creating(events);
      const bool is_attribute =
          use.owner != 0 && (event.type != format::kThreadRoutineType || creates == true);
      steps_.push_back({&use, event.value, is_attribute});
      has_attributes = has_attributes || is_attribute;
    }
    if (has_attributes) link_attributes();

    bool is_measured = true;
    for (const Step& step : steps_) {
      if (step.is_attribute) {
        if (step.owner == kNone) step.use->is_key ? play_lone_key(step) : play_lone_attribute(step);
      } else if (!is_marker(step.use->type)) {
        attributes_.clear();
        for (uint32_t index = step.next; index != kNone; index = steps_[index].next) {
          if (auto attribute = attribute_of(steps_[index], step.value != 0))
            add_attribute(attributes_, std::move(*attribute));
        }
        play(*step.use, step.value, is_measured, attributes_);
      }
      is_measured = step.use->type != kUnmeasured.type;
    }
  }

  Definitions& definitions_;
  model::Sink& sink_;
  model::OpenSlices slices_;

  // In the thread view, a switch of virtual thread divides a call into stretches, and none is measured.
  std::unordered_set<const model::Slice*> carried_;  // those that a switch began

  // The current record.
  bool is_switch_ = false;
  model::Location location_;
  uint64_t time_ = 0;
  std::vector<Step> steps_;
  std::vector<model::Attribute> attributes_;
  uint64_t sweep_ = 0;
  std::unordered_map<uint32_t, Candidate> candidates_;  // by AttributeRule::owner
  Candidate& any_ = candidates_[kAnyType];
  Candidate& any_call_ = candidates_[AttributeRule::kAnyCall];
};

}  // namespace

model::Repairs DecodedTrace::replay(model::Sink& sink) {
  Decoder decoder(definitions_, header().topology.threads.size(), sink);
  events_->replay(decoder);
  return decoder.finish(header().duration);
}

const model::Definition* DecodedTrace::find(model::Definition::Kind kind, uint32_t id) {
  Use& use = definitions_.use(id);
  if (kind == model::Definition::Kind::kCategory) return &definitions_.category(use);
  if (kind == model::Definition::Kind::kMetric) return &definitions_.metric(use);
  return &definitions_.key(use);
}

}  // namespace extrae::classic
