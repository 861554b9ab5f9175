#include "offline/read/paraver/virtual_rows.h"

#include <ranges>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/io/spill_array.h"
#include "offline/io/spill_sorter.h"

namespace extrae::readers::paraver {
namespace {

constexpr size_t kSwitchMemory = size_t{4} * 1024 * 1024;

struct Switch {
  uint32_t thread = 0;
  uint64_t time = 0;
  uint64_t order = 0;
  int64_t value = 0;  // as in the event

  auto operator<=>(const Switch&) const = default;
};

// A record with a switch has only the ends and beginnings that move a stack from row to row.
const classic::Event* switch_in(std::span<const classic::Event> events) {
  const auto found = std::ranges::find(events, format::kVirtualThreadType, &classic::Event::type);
  return found != events.end() ? &*found : nullptr;
}

class VirtualRows final : public classic::Trace {
 public:
  explicit VirtualRows(std::shared_ptr<classic::Trace> thread_view)
      : source_(std::move(thread_view)), header_(source_->header()) {
    Survey survey(*this);
    source_->replay(survey);
    survey.switches.finish();
    for (io::SpillSorter<Switch>::Reader reader(survey.switches); reader.peek() != nullptr; reader.pop())
      switches_.edit(switches_.size()) = *reader.peek();
    add_rows(survey.first_tracks);
  }

  const model::Header& header() const override { return header_; }
  const classic::Types& types() const override { return source_->types(); }

  std::vector<classic::VirtualRow> added_rows() const {
    std::vector<classic::VirtualRow> rows;
    rows.reserve(not_created_.size());
    for (const auto& [key, state] : not_created_) rows.push_back({state.location.thread, key.second - 1});
    return rows;
  }

  void replay(classic::Sink& sink) override {
    for (const auto& [key, state] : not_created_) {
      if (state.end > 0) sink.state(state);
    }
    Mover mover(*this, sink);
    source_->replay(mover);
  }

 private:
  struct Survey final : classic::Sink {
    explicit Survey(VirtualRows& rows) : trace(rows), first_tracks(rows.header_.topology.tasks.size()) {}

    void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
      const classic::Event* change = switch_in(events);
      if (change == nullptr) return;
      switches.add({location.thread, time, switches.size(), change->value});
      trace.header_.event_count -= std::ranges::count_if(events, [&](classic::Event event) {
        return classic::origin_of(event.type) != model::Origin::kTracer && !trace.types()[event.type].is_key;
      });
      if (change->value == 0) return;
      trace.not_created_.try_emplace({trace.task_of(location.thread), change->value},
                                     model::State{location, 0, time, model::kNotCreatedState});
    }

    // Tracks have no states.
    void state(const model::State& state) override {
      uint32_t& first = first_tracks[trace.task_of(state.location.thread)];
      first = std::max(first, state.location.thread + 1);
    }

    VirtualRows& trace;
    std::vector<uint32_t> first_tracks;  // by task
    io::SpillSorter<Switch> switches{kSwitchMemory};
  };

  class Mover final : public classic::Sink {
   public:
    Mover(const VirtualRows& trace, classic::Sink& sink)
        : trace_(trace), sink_(sink), values_(trace.rows_.size()), rests_(trace.rows_.size()) {}

    void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
      if (const classic::Event* change = switch_in(events)) {
        values_[location.thread] = change->value;
        const model::State& rest = rests_[location.thread];
        if (rest.begin <= time && rest.begin < rest.end) state(model::State(rest));
        return;
      }
      const bool is_of_process = !events.empty() && events.front().type == format::kApplicationType;
      sink_.events(trace_.moved(location, is_of_process ? 0 : values_[location.thread]), time, events);
    }

    // It goes on up to the thread's next switch, and the rest waits for that.
    void state(const model::State& state) override {
      const auto [location, next_switch] = trace_.place_at(state.location, state.begin);
      const uint64_t end = std::min(state.end, next_switch);
      rests_[state.location.thread] = {state.location, end, state.end, state.state};
      sink_.state({location, state.begin, end, state.state});
    }

    void arrow(const model::Arrow& arrow) override {
      model::Arrow moved = arrow;
      moved.sender = trace_.place_at(arrow.sender, arrow.sent).first;
      moved.receiver = trace_.place_at(arrow.receiver, arrow.received).first;
      sink_.arrow(moved);
    }

   private:
    const VirtualRows& trace_;
    classic::Sink& sink_;
    // By thread.
    std::vector<int64_t> values_;  // of its latest switch
    std::vector<model::State> rests_;
  };

  uint32_t task_of(uint32_t thread) const { return source_->header().topology.threads[thread].task; }

  // In each task they come after the threads and before the tracks.
  void add_rows(const std::vector<uint32_t>& first_tracks) {
    model::Topology& topology = header_.topology;
    const std::vector<model::Thread> threads = std::exchange(topology.threads, {});
    auto next = not_created_.begin();
    for (const model::Thread& thread : threads) {
      rows_.push_back(static_cast<uint32_t>(topology.threads.size()));
      topology.threads.push_back(thread);
      for (; rows_.size() >= first_tracks[thread.task] && next != not_created_.end() &&
             next->first.first == thread.task;
           ++next) {
        next->second.location.thread = static_cast<uint32_t>(topology.threads.size());
        topology.threads.push_back(
            {thread.task, "Virtual thread " + std::to_string(next->first.second - 1), true});
        ++topology.tasks[thread.task].thread_count;
      }
    }
  }

  model::Location moved(model::Location location, int64_t value) const {
    const auto row = not_created_.find({task_of(location.thread), value});
    return {row != not_created_.end() ? row->second.location.thread : rows_[location.thread], location.cpu};
  }

  // Where a thread's records go at that time, and until when.
  std::pair<model::Location, uint64_t> place_at(model::Location location, uint64_t time) const {
    const Switch now{location.thread, time, UINT64_MAX};
    const auto indexes = std::views::iota(0U, switches_.size());
    const auto next = static_cast<uint32_t>(
        std::ranges::partition_point(indexes, [&](uint32_t index) { return switches_[index] < now; }) -
        indexes.begin());
    const auto is_own = [&](uint32_t index) {
      return index < switches_.size() && switches_[index].thread == location.thread;
    };
    return {moved(location, is_own(next - 1) ? switches_[next - 1].value : 0),
            is_own(next) ? switches_[next].time : UINT64_MAX};
  }

  std::shared_ptr<classic::Trace> source_;
  model::Header header_;
  std::vector<uint32_t> rows_;  // by the source's threads
  // By task and value, each virtual thread's state before its first resume, on its row.
  std::map<std::pair<uint32_t, uint64_t>, model::State> not_created_;
  io::SpillArray<Switch> switches_{kSwitchMemory};  // in order
};

}  // namespace

std::shared_ptr<classic::Trace> with_virtual_rows(std::shared_ptr<classic::Trace> thread_view,
                                                  std::vector<classic::VirtualRow>& added) {
  if (!thread_view->types().known.contains(format::kVirtualThreadType)) return thread_view;
  auto trace = std::make_shared<VirtualRows>(std::move(thread_view));
  added = trace->added_rows();
  return trace;
}

}  // namespace extrae::readers::paraver
