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
  Finder(const Evaluate& evaluate, io::SpillSorter<Entry>& entries)
      : evaluate_(evaluate), entries_(entries) {}

  void end(const model::Slice& slice, const model::End& /*end*/) override {
    if (slice.attributes.empty()) return;
    const Entry entry{slice.number, evaluate_(slice.region, slice.attributes, false),
                      number_with(slice, model::Key::Meaning::kSpan),
                      number_with(slice, model::Key::Meaning::kForSpan)};
    if (entry.value == 0 && entry.span == 0 && entry.for_span == 0) return;
    entries_.add(entry);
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
};

Inheritance::Inheritance(model::Trace& trace, const Evaluate& evaluate, Combine combine)
    : topology_(trace.header().topology), combine_(combine) {
  Finder finder(evaluate, entries_);
  trace.replay(finder);
  entries_.finish();
}

Inheritance::Reader::Reader(const Inheritance& inheritance)
    : combine_(inheritance.combine_),
      entries_(inheritance.entries_),
      spans_(inheritance.topology_, kMostEndedSpans),
      on_threads_(inheritance.topology_.threads.size()) {}

void Inheritance::Reader::begin(const model::Slice& slice) {
  Entry entry;
  for (; entries_.peek() != nullptr && entries_.peek()->slice == slice.number; entries_.pop())
    entry = *entries_.peek();
  // Whatever shares a span's row has nothing to do with it.
  Open open = slice.outer != nullptr && entry.span == 0 ? open_[*slice.outer] : Open();
  if (entry.for_span != 0) {
    const Span* known = spans_.find(slice, entry.for_span);
    const Span span = known != nullptr ? *known : Span();
    // A thread may interrupt its work for one span to work for another.
    const bool goes_on = open.works_for == entry.for_span || open.works_for == span.parent;
    open.value = combine_(span.value, goes_on ? open.value : open.outside_work);
    open.works_for = entry.for_span;
  }
  open.value = combine_(entry.value, open.value);
  if (open.works_for == 0) open.outside_work = open.value;
  open.span = entry.span;
  if (entry.span != 0) spans_.begin(slice, entry.span, {open.value, entry.for_span});
  on_threads_[slice.location.thread] = open.value;
  open_.add(slice) = open;
}

void Inheritance::Reader::end(const model::Slice& slice, const model::End& end) {
  if (open_[slice].span != 0) spans_.end(slice, open_[slice].span);
  on_threads_[slice.location.thread] = end.innermost != nullptr ? of(*end.innermost) : 0;
}

}  // namespace extrae::attributes
