#include "offline/write/otf2/translator.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "offline/write/otf2/instant_order.h"

namespace extrae::writers::otf2 {
namespace {

class Translator final : public model::Sink, private InstantOrder::Listener {
 public:
  Translator(size_t thread_count, Vocabulary& vocabulary, const SpanEnds& span_ends, EventFiles& files)
      : vocabulary_(vocabulary),
        files_(files),
        spans_(span_ends),
        span_ends_(span_ends.read()),

        open_states_(thread_count) {}

  void begin(const model::Slice& slice) override {
    reach(slice.begin);
    order_.add_begin(slice, slice.attributes);
  }

  void end(const model::Slice& slice, const model::End& end) override {
    reach(end.time);
    order_.add_end(slice, end, slice.later_attributes());
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              model::Number value) override {
    reach(time);
    files_.add(
        files_.counters_of(location.thread),
        {.time = time,
         .value = std::visit([](auto number) { return std::bit_cast<int64_t>(number); }, value),
         .definition = vocabulary_.number_of(vocabulary_.type(metric)),
         .kind = std::holds_alternative<double>(value) ? RecordKind::kRealMetric : RecordKind::kMetric});
  }

  // A parameter, which needs no end.
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    reach(time);
    take({location.thread, false, region, 0, 0, 0, nullptr}, attributes);
  }

  // The survey has gathered the states and arrows.
  void finish() {
    order_.flush();
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) add(*span_ends_.peek());
  }

 private:
  struct OpenState {
    uint64_t span;
    uint32_t string;
  };

  // A call begins as it sends and ends as it receives. To lie inside it, a receive goes before the events
  // of its instant and a send after them.
  void reach(uint64_t time) {
    if (time == time_ && !order_.is_full()) return;
    order_.flush();
    time_ = time;
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) {
      const SpanEnd& end = *span_ends_.peek();
      if (end.time > time || (end.time == time && end.kind >= SpanEnd::Kind::kSend)) break;
      add(end);
    }
  }

  void add(uint32_t thread, const model::Attribute& attribute) {
    Type& key = vocabulary_.type(*attribute.key);
    Record record{.definition = vocabulary_.number_of(key), .kind = RecordKind::kTextAttribute};
    const auto* integer = std::get_if<int64_t>(&attribute.value);
    if (const auto* label = std::get_if<model::Label>(&attribute.value)) {
      record.value = vocabulary_.label_of(key, label->id).definition;
    } else if (const auto* text = std::get_if<std::string>(&attribute.value)) {
      const std::optional<uint32_t> string = vocabulary_.string_of_text(*text);
      if (!string) return;
      record.value = *string;
    } else if (integer != nullptr && attribute.key->decimals == 0) {
      record.value = *integer;
      record.kind = RecordKind::kAttribute;
    } else {
      record.value = std::bit_cast<int64_t>(integer != nullptr ? attribute.key->real(*integer)
                                                               : std::get<double>(attribute.value));
      record.kind = RecordKind::kRealAttribute;
    }
    files_.add(thread, record);
  }

  void take(const InstantOrder::Edge& edge, model::Attributes attributes) override {
    Type& type = vocabulary_.type(*edge.region.category);
    const Label label = vocabulary_.label_of(type, edge.region.id);
    if (label.is_shared && !edge.is_end) add_attribute(edge.thread, kValueAttribute, edge.region.id);
    if (edge.unmeasured != Unmeasured::kNo)
      add_attribute(edge.thread, kUnmeasuredAttribute, static_cast<int64_t>(edge.unmeasured));
    for (const model::Attribute& attribute : attributes) add(edge.thread, attribute);
    if (type.is_parameter) {
      set_parameter(edge.thread, time_, vocabulary_.number_of(type),
                    edge.is_end ? kEmptyString : label.definition);
    } else {
      files_.add(edge.thread, {.time = time_,
                               .definition = label.definition,
                               .kind = edge.is_end ? RecordKind::kLeave : RecordKind::kEnter});
    }
  }

  void add(const SpanEnd& end) {
    switch (end.kind) {
      case SpanEnd::Kind::kStateBegin: begin_state(end); break;
      case SpanEnd::Kind::kStateEnd: end_state(end); break;
      case SpanEnd::Kind::kReceive: add_message_end(end, RecordKind::kReceive); break;
      case SpanEnd::Kind::kSend: add_message_end(end, RecordKind::kSend); break;
      case SpanEnd::Kind::kTransfer: add_operation(end, RecordKind::kTransfer); break;
      case SpanEnd::Kind::kCollectiveBegin: begin_collective(end); break;
      case SpanEnd::Kind::kWholeCollective: begin_collective(end); [[fallthrough]];
      case SpanEnd::Kind::kCollectiveEnd: add_operation(end, RecordKind::kCollectiveEnd); break;
    }
  }

  void begin_state(const SpanEnd& end) {
    const uint32_t string = vocabulary_.string_of_state(end.subject);
    open_states_[end.thread].push_back({end.span, string});
    set_parameter(end.thread, end.time, kStateParameter, string);
  }

  // Of states that overlap, the one that began last is shown.
  void end_state(const SpanEnd& end) {
    std::vector<OpenState>& open = open_states_[end.thread];
    if (open.back().span != end.span) {
      open.erase(std::ranges::find(open, end.span, &OpenState::span));
      return;
    }
    open.pop_back();
    set_parameter(end.thread, end.time, kStateParameter, open.empty() ? kEmptyString : open.back().string);
  }

  void add_message_end(const SpanEnd& end, RecordKind kind) {
    if (!std::in_range<uint32_t>(end.tag)) add_attribute(end.thread, kTagAttribute, end.tag);
    files_.add(end.thread, {.time = end.time,
                            .value = static_cast<int64_t>(end.size),
                            .definition = end.subject,
                            .peer = end.peer,
                            .tag = static_cast<uint32_t>(end.tag),
                            .kind = kind});
  }

  void begin_collective(const SpanEnd& end) {
    files_.add(end.thread,
               {.time = end.time, .kind = RecordKind::kCollectiveBegin, .paradigm = end.paradigm});
  }

  void add_operation(const SpanEnd& end, RecordKind kind) {
    files_.add(end.thread, {.value = end.tag, .kind = RecordKind::kBytesReceived});
    files_.add(end.thread, {.time = end.time,
                            .value = static_cast<int64_t>(end.size),
                            .definition = spans_.definition_of(end),
                            .peer = end.peer,
                            .tag = end.code,
                            .kind = kind,
                            .paradigm = end.paradigm});
  }

  void set_parameter(uint32_t thread, uint64_t time, uint32_t parameter, uint32_t string) {
    files_.add(thread,
               {.time = time, .value = string, .definition = parameter, .kind = RecordKind::kParameter});
  }

  void add_attribute(uint32_t thread, uint32_t attribute, int64_t value) {
    files_.add(thread, {.value = value, .definition = attribute, .kind = RecordKind::kAttribute});
  }

  Vocabulary& vocabulary_;
  EventFiles& files_;
  const SpanEnds& spans_;
  SpanEnds::Reader span_ends_;
  InstantOrder order_{*this};
  std::vector<std::vector<OpenState>> open_states_;
  uint64_t time_ = UINT64_MAX;
};

}  // namespace

model::Repairs translate(model::Trace& trace, Vocabulary& vocabulary, const SpanEnds& span_ends,
                         EventFiles& files) {
  Translator translator(trace.header().topology.threads.size(), vocabulary, span_ends, files);
  const model::Repairs repairs = trace.replay(translator);
  translator.finish();
  return repairs;
}

}  // namespace extrae::writers::otf2
