#include "offline/write/otf2/translator.h"

#include <bit>
#include <map>
#include <utility>
#include <vector>

#include "offline/model/open_slices.h"
#include "offline/write/otf2/instant_order.h"

namespace extrae::writers::otf2 {
namespace {

class Translator final : public InstantOrder::Listener {
 public:
  Translator(size_t thread_count, References& references, const SpanEnds& span_ends, EventFiles& files)
      : references_(references),
        files_(files),
        spans_(span_ends),
        span_ends_(span_ends.read()),
        open_states_(thread_count) {}

  void begin(const model::Slice& slice) override {
    reach(slice.begin);
    order_.add_begin(slice, with_strings(slice.attributes));
  }

  void end(const model::Slice& slice, const model::End& end) override {
    reach(end.time);
    order_.add_end(slice, end, with_strings(slice.later_attributes()));
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    if (metric.meaning == model::Metric::Meaning::kCpuTime) return;
    reach(time);
    const OTF2_Type type = std::holds_alternative<double>(value) ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64;
    files_.add(files_.counters_of(location.thread),
               {.time = time,
                .value = std::visit([](auto number) { return std::bit_cast<int64_t>(number); }, value),
                .definition = references_.number_of(references_.type(metric)),
                .kind = RecordKind::kMetric,
                .type = type});
  }

  // A parameter, which needs no end.
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    reach(time);
    take({location.thread, false, region, 0, 0, 0, nullptr}, with_strings(attributes));
  }

  // The survey has gathered the states and arrows.
  void finish() {
    order_.flush();
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) add(*span_ends_.peek());
  }

 private:
  // A call begins as it sends and ends as it receives. To lie inside it, a receive goes before the events
  // of its instant and a send after them.
  void reach(uint64_t time) {
    if (time == time_ && !order_.is_full()) return;
    order_.flush();
    time_ = time;
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) {
      const SpanEnd& end = *span_ends_.peek();
      if (std::pair(end.record.time, end.record.kind) >= std::pair(time, RecordKind::kSend)) break;
      add(end);
    }
  }

  // Each text becomes the number of its string here, since the order of an instant may change later.
  model::Attributes with_strings(model::Attributes attributes) {
    return attributes.empty() ? attributes : number_texts(attributes);
  }

  [[gnu::noinline]] model::Attributes number_texts(model::Attributes attributes) {
    numbered_.clear();
    for (const model::Attribute& attribute : attributes) {
      if (std::holds_alternative<std::string>(attribute.value)) {
        numbered_.push_back({attribute.key, int64_t{references_.texts().next_string()}});
      } else {
        numbered_.push_back(attribute);
      }
    }
    return numbered_;
  }

  void add(uint32_t thread, const model::Attribute& attribute) {
    Type& key = references_.type(*attribute.key);
    Record record{
        .definition = references_.number_of(key), .kind = RecordKind::kAttribute, .type = OTF2_TYPE_STRING};
    const auto* integer = std::get_if<int64_t>(&attribute.value);
    if (const auto* label = std::get_if<model::Label>(&attribute.value)) {
      record.value = references_.label_of(key, label->id).definition;
    } else if (integer != nullptr && attribute.key->value_type == model::ValueType::kText) {
      record.value = *integer;
    } else if (integer != nullptr && attribute.key->decimals == 0) {
      record.value = *integer;
      record.type = OTF2_TYPE_INT64;
    } else {
      record.value = std::bit_cast<int64_t>(integer != nullptr ? attribute.key->real(*integer)
                                                               : std::get<double>(attribute.value));
      record.type = OTF2_TYPE_DOUBLE;
    }
    files_.add(thread, record);
  }

  void take(const InstantOrder::Edge& edge, model::Attributes attributes) override {
    Type& type = references_.type(*edge.region.category);
    const Label label = references_.label_of(type, edge.region.id);
    if (label.is_shared && !edge.is_end) add_attribute(edge.thread, kValueAttribute, edge.region.id);
    if (edge.unmeasured != Unmeasured::kNo)
      add_attribute(edge.thread, kUnmeasuredAttribute, static_cast<int64_t>(edge.unmeasured));
    for (const model::Attribute& attribute : attributes) {
      if (attribute.key != &model::unmeasured_key()) add(edge.thread, attribute);
    }
    if (type.is_parameter) {
      files_.add(edge.thread, {.time = time_,
                               .value = edge.is_end ? kEmptyString : label.definition,
                               .definition = references_.number_of(type),
                               .kind = RecordKind::kParameter});
    } else {
      files_.add(edge.thread, {.time = time_,
                               .definition = label.definition,
                               .kind = edge.is_end ? RecordKind::kLeave : RecordKind::kEnter});
    }
  }

  void add(const SpanEnd& end) {
    Record record = end.record;
    if (record.kind == RecordKind::kStateBegin) {
      record.value = references_.string_of_state(static_cast<uint32_t>(record.value));
      open_states_[end.thread].emplace(end.span, record.value);
    } else if (record.kind == RecordKind::kStateEnd) {
      // Of states that overlap, the one that began last is shown.
      std::map<uint64_t, int64_t>& open = open_states_[end.thread];
      if (open.erase(open.find(end.span)) != open.end()) return;
      record.value = open.empty() ? kEmptyString : open.rbegin()->second;
    } else if (record.kind == RecordKind::kSend || record.kind == RecordKind::kReceive) {
      if (!std::in_range<uint32_t>(end.extra)) add_attribute(end.thread, kTagAttribute, end.extra);
    } else if (record.kind != RecordKind::kCollectiveBegin) {
      files_.add(end.thread, {.value = end.extra, .kind = RecordKind::kBytesReceived});
      record.definition = spans_.definition_of(end);
    }
    files_.add(end.thread, record);
  }

  void add_attribute(uint32_t thread, uint32_t attribute, int64_t value) {
    files_.add(thread, {.value = value, .definition = attribute, .kind = RecordKind::kAttribute});
  }

  References& references_;
  EventFiles& files_;
  const SpanEnds& spans_;
  SpanEnds::Reader span_ends_;
  InstantOrder order_{*this};
  std::vector<std::map<uint64_t, int64_t>> open_states_;  // by thread and span: their strings
  std::vector<model::Attribute> numbered_;
  uint64_t time_ = UINT64_MAX;
};

}  // namespace

model::Repairs translate(model::Trace& trace, References& references, const SpanEnds& span_ends,
                         EventFiles& files) {
  Translator translator(trace.header().topology.threads.size(), references, span_ends, files);
  const model::Repairs repairs = trace.replay(translator);
  translator.finish();
  return repairs;
}

}  // namespace extrae::writers::otf2
