#include "offline/analyse/attributes/inheritance.h"

namespace extrae::attributes {
namespace {

constexpr size_t kMostEndedSpans = 65'536;

int64_t number_with(const model::Slice& slice, model::Key::Meaning meaning) {
  const auto* number = model::find_attribute<int64_t>(slice.attributes, meaning);
  return number != nullptr ? *number : 0;
}

}  // namespace

class Inheritance::Finder final : public model::Sink {
 public:
  Finder(const Evaluate& evaluate, Inheritance& found)
      : evaluate_(evaluate), entries_(found.entries_), span_entries_(found.span_entries_) {}

  void end(const model::Slice& slice, const model::End& /*end*/) override {
    if (slice.attributes.empty()) return;
    const Entry entry{slice.number, evaluate_(slice.region, slice.attributes, false),
                      number_with(slice, model::Key::Meaning::kSpan),
                      number_with(slice, model::Key::Meaning::kForSpan)};
    if (entry.value == 0 && entry.span == 0 && entry.for_span == 0) return;
    entries_.add(entry);
    if (entry.span != 0) span_entries_.add({entry, slice.begin, slice.location.thread});
    // A workflow's process stands for its task in the tables.
    if (slice.outer != nullptr && slice.outer->category().role.action == model::Action::kWorkflowProcess)
      entries_.add({slice.outer->number, entry.value});
  }

  void instant(model::Location /*location*/, uint64_t /*time*/, model::Region region,
               model::Attributes all) override {
    if (!all.empty()) evaluate_(region, all, true);
  }

 private:
  const Evaluate& evaluate_;
  io::SpillSorter<Entry>& entries_;
  io::SpillSorter<SpanEntry>& span_entries_;
};

Inheritance::Inheritance(model::Trace& trace, const Evaluate& evaluate, Combine combine)
    : topology_(trace.header().topology), combine_(combine) {
  Finder finder(evaluate, *this);
  trace.replay(finder);
  entries_.finish();
  span_entries_.finish();
}

Inheritance::Reader::Reader(const Inheritance& inheritance)
    : combine_(inheritance.combine_),
      entries_(inheritance.entries_),
      span_entries_(inheritance.span_entries_),
      spans_(inheritance.topology_, kMostEndedSpans),
      on_threads_(inheritance.topology_.threads.size()) {}

// A part may come before the span that it is a part of, so all are entered before any inherits.
void Inheritance::Reader::begin_spans(uint64_t time) {
  constexpr uint32_t kMostLevels = 64;
  beginning_.clear();
  for (; span_entries_.peek() != nullptr && span_entries_.peek()->begin <= time; span_entries_.pop()) {
    const auto& [entry, begin, thread] = beginning_.emplace_back(*span_entries_.peek());
    spans_.begin(spans_.id_of(thread, entry.span), entry.slice, {entry.value, entry.for_span, begin});
  }
  for (const auto& [entry, begin, thread] : beginning_) {
    uint64_t value = entry.value;
    int64_t parent = entry.for_span;
    for (uint32_t levels = 0; parent != 0 && levels < kMostLevels; ++levels) {
      const Span* whole = spans_.find(spans_.id_of(thread, parent));
      if (whole == nullptr) break;
      value = combine_(value, whole->value);
      parent = whole->begin == begin ? whole->parent : 0;
    }
    spans_.begin(spans_.id_of(thread, entry.span), entry.slice, {value, entry.for_span, begin});
  }
}

void Inheritance::Reader::begin(const model::Slice& slice) {
  if (span_entries_.peek() != nullptr) begin_spans(slice.begin);
  Entry entry;
  for (; entries_.peek() != nullptr && entries_.peek()->slice == slice.number; entries_.pop())
    entry = *entries_.peek();
  // Whatever shares a span's row has nothing to do with it.
  Open open = slice.outer != nullptr && entry.span == 0 ? open_[*slice.outer] : Open();
  if (entry.for_span != 0) {
    const Span* known = spans_.find(spans_.id_of(slice.location.thread, entry.for_span));
    const Span span = known != nullptr ? *known : Span();
    // A thread may interrupt its work for one span to work for another.
    const bool goes_on = open.works_for == entry.for_span || open.works_for == span.parent;
    open.value = combine_(span.value, goes_on ? open.value : open.outside_work);
    open.works_for = entry.for_span;
  }
  open.value = combine_(entry.value, open.value);
  if (open.works_for == 0) open.outside_work = open.value;
  open.span = entry.span;
  on_threads_[slice.location.thread] = open.value;
  open_.add(slice) = open;
}

void Inheritance::Reader::end(const model::Slice& slice, const model::End& end) {
  if (open_[slice].span != 0) spans_.end(slice, open_[slice].span);
  on_threads_[slice.location.thread] = end.innermost != nullptr ? of(*end.innermost) : 0;
}

}  // namespace extrae::attributes
