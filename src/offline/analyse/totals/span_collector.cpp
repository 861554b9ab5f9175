// Spans, their parts, and the work for them.
#include <algorithm>
#include <utility>

#include "offline/analyse/totals/slow_call_collector.h"

namespace extrae::report {

[[gnu::noinline]] void SlowCallCollector::link(const model::Slice& slice) {
  using Meaning = model::Key::Meaning;
  if (const auto* number = model::find_attribute<int64_t>(slice.attributes, Meaning::kSpan)) {
    begin_span(slice, *number);
  } else if (open_works_ > 0 && slice.category().holds_regions) {
    const model::Slice* outer = slice.outer;
    while (outer != nullptr && !outer->category().holds_regions && !is_work(*outer)) outer = outer->outer;
    const std::shared_ptr<Span>& span = works_[slice.location.thread].span;
    if (outer != nullptr && is_work(*outer) && span != nullptr && span->times != nullptr) {
      links_of(slice).callee_of = span;
      span->times->begin_callee(slice, slice.begin);
    }
  }
  for (const model::Attribute& attribute : slice.attributes) follow(slice, attribute, slice.begin);
}

void SlowCallCollector::follow(const model::Slice& slice, const model::Attribute& attribute, uint64_t time) {
  using Meaning = model::Key::Meaning;
  const auto* number = std::get_if<int64_t>(&attribute.value);
  const Meaning meaning = attribute.key->meaning;
  if (number == nullptr) return;
  if (meaning == Meaning::kSpan && !is_span(slice)) {
    begin_span(slice, *number);
    if (const auto* parent = model::find_attribute<int64_t>(slice.attributes, Meaning::kForSpan))
      begin_part(slice, *parent, time);
  } else if (meaning == Meaning::kForSpan && is_span(slice)) {
    begin_part(slice, *number, time);
  } else if (meaning == Meaning::kForSpan && slice.category().role.action == model::Action::kSpanWork &&
             !is_work(slice)) {
    begin_work(slice, *number, time);
  } else if (meaning == Meaning::kQueuedTime) {
    add_queued(slice, slice.location.thread);
  }
}

std::shared_ptr<SlowCallCollector::Span>& SlowCallCollector::expected(const model::Slice& slice,
                                                                      int64_t number, uint64_t time) {
  if (std::exchange(expected_at_, time) != time) expected_.clear();
  std::shared_ptr<Span>& span = expected_[spans_.id_of(slice.location.thread, number)];
  if (span == nullptr) span = std::make_shared<Span>(Span{number, {}, std::make_unique<SpanTimes>(time)});
  return span;
}

std::shared_ptr<SlowCallCollector::Span> SlowCallCollector::span_for(const model::Slice& slice,
                                                                     int64_t number, uint64_t time) {
  const std::shared_ptr<Span>* known = spans_.find(spans_.id_of(slice.location.thread, number));
  return known != nullptr ? *known : expected(slice, number, time);
}

// NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it
void SlowCallCollector::pass_attributes(const Span& whole, Span& part, size_t levels) {
  part.attributes.resize(1);
  for (const SharedAttributes& shared : whole.attributes) {
    if (part.attributes.size() <= kMostAround) part.attributes.push_back(shared);
  }
  if (levels == kMostAround) return;
  for (const model::Slice* callee : part.times->open_callees()) {
    if (is_span(*callee)) pass_attributes(part, *calls_[*callee].links->span, levels + 1);
  }
}

void SlowCallCollector::begin_span(const model::Slice& slice, int64_t number) {
  const std::shared_ptr<Span> span = std::move(expected(slice, number, slice.begin));
  span->times->set_slice(slice.number);
  links_of(slice).span = span;
  span->attributes.push_back(attributes_of(slice));
  spans_.begin(spans_.id_of(slice.location.thread, number), slice.number, span);
  for (const model::Slice* callee : span->times->open_callees()) {
    if (is_span(*callee)) pass_attributes(*span, *calls_[*callee].links->span, 1);
  }
}

void SlowCallCollector::begin_part(const model::Slice& slice, int64_t parent, uint64_t time) {
  Links& links = links_of(slice);
  const std::shared_ptr<Span> whole = span_for(slice, parent, time);
  if (whole == links.span || links.callee_of != nullptr) return;
  pass_attributes(*whole, *links.span, 1);
  if (whole->times == nullptr) return;
  links.callee_of = links.span->parent = whole;
  whole->times->begin_callee(slice, time);
}

void SlowCallCollector::begin_work(const model::Slice& slice, int64_t span, uint64_t time) {
  Links& links = links_of(slice);
  links.is_work = true;
  ++open_works_;
  links.works_for = span_for(slice, span, time);
  // A task's region may lie around its work as well as inside it.
  const bool is_first_of_task = works_[slice.location.thread].span == nullptr && slice.outer != nullptr;
  switch_work(slice.location.thread, time, links.works_for);
  if (is_first_of_task && calls_[*slice.outer].in_callees == 0)
    add_queued(*slice.outer, slice.location.thread);
}

void SlowCallCollector::add_queued(const model::Slice& task, uint32_t thread) {
  const auto* queued = model::find_attribute<int64_t>(task.attributes, model::Key::Meaning::kQueuedTime);
  const Span* span = works_[thread].span.get();
  if (queued != nullptr && *queued > 0 && span != nullptr && span->times != nullptr)
    span->times->add_queued(task.begin - std::min(task.begin, static_cast<uint64_t>(*queued)));
}

// The work for a part is also work for the whole.
void SlowCallCollector::pass_work(uint32_t thread, uint64_t time) {
  constexpr uint32_t kMostLevels = 64;
  Work& work = works_[thread];
  const uint64_t length = time - std::min(time, std::exchange(work.since, time));
  uint32_t levels = 0;
  for (const Span* span = work.span.get();
       span != nullptr && span->times != nullptr && levels++ < kMostLevels; span = span->parent.get())
    cpu_.add_part(thread, length, span->cpu);
}

void SlowCallCollector::switch_work(uint32_t thread, uint64_t time, std::shared_ptr<Span> span) {
  pass_work(thread, time);
  std::shared_ptr<Span>& current = works_[thread].span;
  if (current != nullptr && current->times != nullptr) {
    current->times->end_work(time);
    std::erase(current->working_threads, thread);
  }
  current = std::move(span);
  if (current != nullptr && current->times != nullptr) {
    current->times->begin_work(time);
    current->working_threads.push_back(thread);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): see visit_of
model::Cause SlowCallCollector::cause_of_span(const Span& span, uint64_t time, uint32_t depth) {
  const std::vector<const model::Slice*> open = span.times->open_callees();
  if (open.empty()) return span.times->cause(time);
  SpanTimes times = *span.times;
  for (const model::Slice* callee : open) times.end_callee(*callee, time, visit_of(*callee, time, depth + 1));
  return times.cause(time);
}

void SlowCallCollector::end_links(const model::Slice& slice, const model::End& end, Visit visit) {
  const Links& links = *calls_[slice].links;
  if (links.callee_of != nullptr && links.callee_of->times != nullptr)
    links.callee_of->times->end_callee(slice, end.time, std::move(visit));
  if (links.is_work) {
    --open_works_;
    const model::Slice* work = end.innermost;
    while (work != nullptr && (work == &slice || !is_work(*work))) work = work->outer;
    switch_work(slice.location.thread, end.time, work != nullptr ? calls_[*work].links->works_for : nullptr);
  }
  if (Span* span = links.span.get()) {
    // Its parts may still be at work too.
    for (const model::Slice* callee : span->times->open_callees()) {
      if (!is_span(*callee)) continue;
      for (const uint32_t thread : calls_[*callee].links->span->working_threads) pass_work(thread, end.time);
    }
    for (const uint32_t thread : span->working_threads) pass_work(thread, end.time);
    spans_.end(slice, span->number);
    *span = {span->number, std::move(span->attributes), nullptr, nullptr};
  }
}

}  // namespace extrae::report
