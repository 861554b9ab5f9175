#include "offline/write/otf2/slicer.h"

#include "offline/model/process_slice.h"

#include <algorithm>

namespace extrae::writers::otf2 {

void Slicer::add(uint32_t thread, uint64_t time, std::span<const model::Event> events) {
  constexpr size_t kMostGathered = size_t{256} * 1024;
  if (!share_.has(thread)) return;
  if (time != gathered_time_ || gathered_.size() >= kMostGathered) add_gathered();
  gathered_time_ = time;
  for (const model::Event& event : events) gathered_.push_back({thread, event});
}

// Thread by thread, so that what makes an instant of one does not depend on the records of others.
void Slicer::add_gathered() {
  if (!std::ranges::is_sorted(gathered_, {}, &Gathered::thread))
    std::ranges::stable_sort(gathered_, {}, &Gathered::thread);
  const uint64_t time = gathered_time_;
  // The steps of an instant are searched, so a huge one is cut up.
  constexpr size_t kMostEventsAtOnce = 256;
  for (const auto& [thread, event] : gathered_) {
    if (thread != thread_ || time != time_ || event_count_ == kMostEventsAtOnce) {
      take_steps();
      if (thread != thread_) switch_to(thread);
      time_ = time;
      event_count_ = 0;
      listener_.instant(time);
    }
    ++event_count_;
    add_event(event);
  }
  gathered_.clear();
}

analysis::SliceRepairs Slicer::finish(uint64_t time) {
  add_gathered();
  take_steps();
  listener_.instant(time);
  for (thread_ = 0; thread_ < threads_.size(); ++thread_) {
    if (threads_[thread_] == nullptr) continue;
    Thread& thread = *threads_[thread_];
    // To pop one slice is the same for either shape, and the stack gives the order.
    analysis::SliceRepairs none;
    for (; !thread.stack.empty(); thread.stack.pop_back()) {
      Type& type = *thread.stack.back();
      open_slices(type).apply(
          type.shape, 0, none, [&](int64_t value) { listener_.end(thread_, type, value); }, [](int64_t) {});
      if (!analysis::is_process_slice(type.id)) ++repairs_.left_open;
    }
    for (auto& entry : thread.open) {
      entry.second.close_all(analysis::is_process_slice(entry.first->id) ? none : repairs_,
                             [&](int64_t value) { listener_.end(thread_, *entry.first, value); });
    }
  }
  return repairs_;
}

void Slicer::switch_to(uint32_t thread) {
  const auto is_closed = [](const auto& entry) { return entry.second.empty(); };
  if (thread_ < threads_.size() && std::ranges::all_of(threads_[thread_]->open, is_closed)) {
    spare_ = std::move(threads_[thread_]);
  }
  thread_ = thread;
  if (threads_[thread] == nullptr)
    threads_[thread] = spare_ != nullptr ? std::move(spare_) : std::make_unique<Thread>();
}

// An entry with nothing open serves the next type, so the list stays as short as the thread's slices.
analysis::OpenSlices& Slicer::open_slices(Type& type) {
  auto& open = threads_[thread_]->open;
  for (auto& [owner, slices] : open) {
    if (owner == &type) return slices;
  }
  for (auto& [owner, slices] : open) {
    if (!slices.empty()) continue;
    owner = &type;
    return slices;
  }
  return open.emplace_back(&type, analysis::OpenSlices()).second;
}

void Slicer::add_event(const model::Event& event) {
  Type& type = vocabulary_.type(event.type);
  if (type.shape == analysis::Shape::kCounter || type.shape == analysis::Shape::kInstant) {
    listener_.count(thread_, type, event.value);
    return;
  }
  open_slices(type).apply(
      type.shape, event.value, repairs_, [&](int64_t value) { steps_.push_back({&type, value, true}); },
      [&](int64_t value) { steps_.push_back({&type, value, false}); });
}

// Slices that end together nest in whichever order they were listed, so the innermost may jump the queue.
void Slicer::take_steps() {
  for (auto next = steps_.begin(); next != steps_.end(); ++next) {
    const std::vector<Type*>& stack = threads_[thread_]->stack;
    while (next->type != nullptr && !stack.empty()) {
      const auto innermost = std::ranges::find(next, steps_.end(), stack.back(), &Step::type);
      if (innermost == steps_.end() || !innermost->is_end) break;
      take(*innermost);
    }
    if (next->type != nullptr) take(*next);
  }
  steps_.clear();
}

void Slicer::take(Step& step) {
  Type& type = *step.type;
  step.type = nullptr;
  std::vector<Type*>& stack = threads_[thread_]->stack;
  if (!step.is_end) {
    if (!type.is_parameter) stack.push_back(&type);
    listener_.begin(thread_, type, step.value);
    return;
  }
  if (!type.is_parameter) {
    auto slice = stack.end() - 1;
    for (; *slice != &type; --slice) listener_.cross(type, **slice);
    stack.erase(slice);
  }
  listener_.end(thread_, type, step.value);
}

}  // namespace extrae::writers::otf2
