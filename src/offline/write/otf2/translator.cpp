#include "offline/write/otf2/translator.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "offline/write/otf2/slicer.h"

namespace extrae::writers::otf2 {
namespace {

class Translator final : public model::Sink, private Slicer::Listener {
 public:
  Translator(size_t thread_count, const Share& share, Vocabulary& vocabulary, const SpanEnds& span_ends,
             EventFiles& files)
      : vocabulary_(vocabulary),
        files_(files),
        spans_(span_ends),
        span_ends_(span_ends.read()),
        slicer_(thread_count, share, vocabulary, *this),
        open_states_(thread_count) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    slicer_.add(location.thread, time, events);
  }
  // The survey has gathered these.
  void state(const model::State&) override {}
  void message(const model::Message&) override {}

  analysis::SliceRepairs finish(uint64_t duration) {
    const analysis::SliceRepairs repairs = slicer_.finish(duration);
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) add(*span_ends_.peek());
    return repairs;
  }

 private:
  struct OpenState {
    uint64_t span;
    uint32_t string;
  };

  // A call begins as it sends and ends as it receives. To lie inside it, a receive goes before the events
  // of its instant and a send after them.
  void instant(uint64_t time) override {
    time_ = time;
    for (; span_ends_.peek() != nullptr; span_ends_.pop()) {
      const SpanEnd& end = *span_ends_.peek();
      if (end.time > time || (end.time == time && end.kind >= SpanEnd::Kind::kSend)) break;
      add(end);
    }
  }

  void count(uint32_t thread, Type& type, int64_t value) override {
    if (type.shape == analysis::Shape::kInstant) {
      begin(thread, type, value);  // a parameter, which needs no end
      return;
    }
    files_.add(thread, {.time = time_,
                        .value = value,
                        .definition = vocabulary_.metric_of(type),
                        .kind = is_real(type) ? RecordKind::kRealMetric : RecordKind::kMetric});
  }

  void begin(uint32_t thread, Type& type, int64_t value) override {
    const Label label = vocabulary_.label_of(type, value);
    if (label.is_shared) add_attribute(thread, kValueAttribute, value);
    if (type.is_parameter) {
      set_parameter(thread, time_, vocabulary_.parameter_of(type), label.definition);
    } else {
      files_.add(thread, {.time = time_, .definition = label.definition, .kind = RecordKind::kEnter});
    }
  }

  void end(uint32_t thread, Type& type, int64_t value) override {
    if (type.is_parameter) {
      set_parameter(thread, time_, vocabulary_.parameter_of(type), kEmptyString);
    } else {
      files_.add(thread, {.time = time_,
                          .definition = vocabulary_.label_of(type, value).definition,
                          .kind = RecordKind::kLeave});
    }
  }

  void cross(Type&, Type&) override { throw io::Error("the input changed while it was being converted"); }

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
                            .tag = end.call,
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
  Slicer slicer_;
  std::vector<std::vector<OpenState>> open_states_;
  uint64_t time_ = 0;
};

}  // namespace

analysis::SliceRepairs translate(model::Trace& trace, const Share& share, Vocabulary& vocabulary,
                                 const SpanEnds& span_ends, EventFiles& files) {
  Translator translator(trace.header().topology.threads.size(), share, vocabulary, span_ends, files);
  trace.replay(translator);
  return translator.finish(trace.header().duration);
}

}  // namespace extrae::writers::otf2
