#include "offline/classic/encoder.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/io/text_store.h"
#include "shared/format/code_addresses.h"

namespace extrae::classic {
namespace {

using Kind = model::Definition::Kind;

// For a definition that never was a type.
EventType type_for(const model::Definition& definition) {
  EventType type{definition.name, definition.labels, definition.sources, definition.unit,
                 definition.decimals};
  type.is_real = definition.value_type == model::ValueType::kReal;
  type.shape = Shape::kCounter;
  if (definition.kind == Kind::kCategory || definition.value_type == model::ValueType::kText) {
    type.shape = Shape::kNested;
    type.has_literal_labels = true;
    type.values.try_emplace(0, "End");
  }
  if (definition.kind == Kind::kMetric) {
    type.is_increase = static_cast<const model::Metric&>(definition).is_increase;
  } else if (definition.kind == Kind::kKey) {
    const model::Category* owner = static_cast<const model::Key&>(definition).owner;
    type.describes = owner != nullptr ? owner->id : kAnyType;
  } else if (const auto& category = static_cast<const model::Category&>(definition); category.has_instants) {
    type.shape = Shape::kInstant;
  } else if (category.track != nullptr) {
    type.shares_track_of = category.track->id;
  }
  return type;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): the sink's only code is its empty defaults
class EncodedTrace final : public Trace, private model::Sink {
 public:
  explicit EncodedTrace(model::Trace& trace) : trace_(trace) {}

  const model::Header& header() const override { return trace_.header(); }
  const Types& types() const override { return types_; }

  void replay(classic::Sink& sink) override {
    sink_ = &sink;
    types_.texts = std::make_shared<io::TextStore>();
    trace_.replay(*this);
    flush();
  }

 private:
  struct Entry {
    EventType* type = nullptr;
    EventType unused;  // of a cut trace: the labels that no event has had yet
  };

  // NOLINTNEXTLINE(misc-no-recursion): a track has no track
  Entry& entry_of(const model::Definition& definition) {
    Entry& entry = entries_[definition.id];
    if (entry.type != nullptr) [[likely]]
      return entry;
    EventType& type = types_.known[definition.id];
    type = definition.classic_type != nullptr ? *definition.classic_type : type_for(definition);
    if (definition.classic_type != nullptr && definition.kind == Kind::kCategory) {
      const auto& category = static_cast<const model::Category&>(definition);
      type.shape = category.nests ? Shape::kNested : Shape::kSlices;
      if (category.has_instants) type.shape = Shape::kInstant;
    }
    if (header().is_cut && definition.origin != model::Origin::kTracer) {
      entry.unused.values.swap(type.values);
      entry.unused.sources.swap(type.sources);
      type.values.insert(entry.unused.values.extract(0));
    }
    entry.type = &type;
    // The track may have no slices of its own, and still gives its name.
    if (definition.classic_type == nullptr && type.shares_track_of != 0)
      entry_of(*static_cast<const model::Category&>(definition).track);
    return entry;
  }

  void add(const model::Definition& definition, int64_t value) {
    Entry& entry = entry_of(definition);
    if (!entry.unused.values.empty()) {
      entry.type->values.insert(entry.unused.values.extract(value));
      entry.type->sources.insert(entry.unused.sources.extract(value));
    }
    record_.push_back({definition.id, value});
  }

  int64_t value_of(const model::Attribute& attribute) const {
    if (const auto* integer = std::get_if<int64_t>(&attribute.value)) return *integer;
    if (const auto* real = std::get_if<double>(&attribute.value)) return std::bit_cast<int64_t>(*real);
    if (const auto* label = std::get_if<model::Label>(&attribute.value)) return label->id;
    return types_.texts->share(attribute.key->id, std::get<std::string>(attribute.value));
  }

  int64_t value_around(const model::Slice& slice, const model::Key& key) const {
    for (const model::Slice* outer = slice.caller; outer != nullptr; outer = outer->caller) {
      const auto found = std::ranges::find(outer->attributes, &key, &model::Attribute::key);
      if (found != outer->attributes.end()) return value_of(*found);
    }
    return 0;
  }

  // Only the labels of a key have a spelling for an empty text.
  static bool is_left_out(const model::Attribute& attribute) {
    const auto* text = std::get_if<std::string>(&attribute.value);
    return text != nullptr && text->empty() && !attribute.key->replaces;
  }

  void add_system_line(const model::Key& key, int64_t value) {
    EventType& lines = types_.known[format::kSystemLineType];
    lines.name = kSystemLineName;
    if (!lines.values.contains(value)) lines.values[value] = key.label(value);
  }

  void add(model::Attributes attributes) {
    for (const model::Attribute& attribute : attributes) {
      if (is_left_out(attribute)) continue;
      const int64_t value = value_of(attribute);
      add(*attribute.key, value);
      if (attribute.key->system_labels.contains(value)) add_system_line(*attribute.key, value);
    }
  }

  void flush() {
    if (!record_.empty()) sink_->events(location_, time_, record_);
    record_.clear();
    replaced_.reset();
  }

  void move_to(model::Location location, uint64_t time) {
    constexpr size_t kMostEventsAtOnce = 65536;
    if (location != location_ || time != time_ || record_.size() >= kMostEventsAtOnce) flush();
    location_ = location;
    time_ = time;
  }

  void begin(const model::Slice& slice) override {
    move_to(slice.location, slice.begin);
    if (const auto end = std::exchange(replaced_, {}); end && record_[*end].type == slice.category().id)
      record_.erase(record_.begin() + static_cast<ptrdiff_t>(*end));
    add(slice.category(), slice.region.id);
    add(slice.attributes);
  }

  void annotate(const model::Slice& slice, model::Location location, uint64_t time) override {
    move_to(location, time);
    // After an end in the same record it would be read as a value that returns.
    if (slice.attributes.back().key->replaces) flush();
    add(model::Attributes(slice.attributes).last(1));
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (end.cause == model::End::Cause::kEndOfTrace) return;
    move_to(end.location, end.time);
    if (!end.is_measured) {
      types_.known.try_emplace(kUnmeasured.type, unmeasured_type());
      record_.push_back(kUnmeasured);
    } else if (end.cause == model::End::Cause::kReplaced) {
      replaced_ = record_.size();
    }
    add(slice.category(), 0);
    for (const model::Attribute& attribute : slice.attributes) {
      if (attribute.key->replaces && attribute.key->lasts) {
        add(*attribute.key, value_around(slice, *attribute.key));
      } else if (returns_to_zero(attribute) && !is_left_out(attribute)) {
        add(*attribute.key, 0);
      }
    }
  }

  void stray_end(model::Location location, uint64_t time, const model::Category& category) override {
    move_to(location, time);
    add(category, 0);
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    move_to(location, time);
    add(metric, std::visit([](auto number) { return std::bit_cast<int64_t>(number); }, value));
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    move_to(location, time);
    add(*region.category, region.id);
    add(attributes);
  }

  void state(const model::State& state) override {
    flush();
    sink_->state(state);
  }

  void arrow(const model::Arrow& arrow) override {
    flush();
    sink_->arrow(arrow);
  }

  model::Trace& trace_;
  Types types_;
  std::unordered_map<uint32_t, Entry> entries_;

  classic::Sink* sink_ = nullptr;
  model::Location location_;
  uint64_t time_ = 0;
  std::vector<Event> record_;
  std::optional<size_t> replaced_;  // a 0 in the record that the next value of its type makes needless
};

}  // namespace

std::shared_ptr<Trace> events_of(model::Trace& trace) {
  if (Trace* own = trace.classic_events()) return {std::shared_ptr<void>(), own};
  return std::make_shared<EncodedTrace>(trace);
}

}  // namespace extrae::classic
