// Passes on the records that a plan keeps, in one replay.
#pragma once

#include "offline/analyse/filter/plan.h"
#include "offline/analyse/filter/task_selection.h"
#include "offline/model/event_counter.h"
#include "offline/model/open_slices.h"

namespace extrae::filter {

struct Counts {
  uint64_t states = 0;
  uint64_t messages = 0;
  uint64_t messages_across_edges = 0;
  uint64_t messages_with_dropped_tasks = 0;
  // Without the tracer's own slices.
  uint64_t clipped = 0;
  uint64_t left_open = 0;
  uint64_t stray_ends = 0;
  uint64_t lost_targets = 0;
  uint64_t events_outside = 0;
  uint64_t meeting_conditions = 0;  // slices and instants that were kept
  uint64_t longest_reach = 0;       // of an increase, back before the window
};

class Cutter final : public model::Sink {
 public:
  Cutter(Plan& plan, model::Sink& sink);

  void begin(const model::Slice& slice) override;
  void annotate(const model::Slice& slice, model::Location location, uint64_t time) override;
  void end(const model::Slice& slice, const model::End& end) override;
  void stray_end(model::Location location, uint64_t time, const model::Category& category) override;
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override;
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override;
  void sample(model::Location location, uint64_t time, model::Region function,
              model::Attributes stack) override;
  void state(const model::State& state) override;
  void arrow(const model::Arrow& message) override;
  void operation(const model::Operation& operation) override;
  void finish();

  uint64_t events_seen() const { return seen_.count(); }
  const Counts& counts() const { return counts_; }

 private:
  enum class Phase : uint8_t { kBefore, kInside, kAfter };

  struct Decision {
    const model::Slice* kept = nullptr;
    bool drops_callees = false;
    // Those that it had before the window. The slice's own may be newer by the time the window is opened.
    std::vector<model::Attribute> early_attributes{};
  };

  struct Match {
    bool is_wanted;
    bool is_unwanted;
  };

  struct Level {
    const model::Metric* metric;
    model::Location location;
    model::Number value;
  };

  model::Location moved(model::Location location) const {
    return {plan_.numbers.threads[location.thread], location.cpu};
  }
  bool passes(model::Location location, uint64_t time) const;
  Match match_of(model::Region region);
  bool has_chosen_name(model::Region region, const model::Slice* process);
  bool has_chosen_type(const model::Category& category, model::Attributes attributes);
  bool keeps_instant(model::Location location, uint64_t time, model::Region region,
                     model::Attributes attributes);
  bool keeps(const model::Slice& slice, const model::Slice* process);
  void keep(const model::Slice& slice);
  void begin_output(const model::Slice& slice, model::Attributes attributes);
  model::Attributes kept_attributes(uint32_t thread, const model::Category& category, model::Attributes all,
                                    size_t first = 0);
  model::Attributes kept_attributes(const model::Slice& slice, model::Attributes all, size_t first);
  std::vector<const model::Slice*> kept_slices();
  void open_window();
  void close_window();
  // Call it before any record of that time is passed on: it writes what belongs at the window's edges.
  void reach(uint64_t time);
  // Whether the call of an operation, which is about to end, is kept.
  bool keeps_call(const model::Operation& operation);
  bool is_whole(const model::Operation& collective, bool is_kept);
  uint64_t moved_time(uint64_t time) const;

  Plan& plan_;
  model::Sink& sink_;
  model::OpenSlices output_;
  TargetRanks targets_;
  Phase phase_;
  std::optional<LongRegions::Reader> long_regions_;
  std::optional<attributes::Inheritance::Reader> conditions_met_;
  model::PerSlice<Decision> decisions_;
  const model::Slice* process_ = nullptr;  // a workflow's, whose decision is that of the task that follows
  std::map<std::pair<uint32_t, uint32_t>, Level> levels_;       // before the window, by thread and id
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> readings_;  // when each increase was last read, likewise
  std::unordered_map<const model::Category*, std::unordered_map<int64_t, Match>> matches_;
  std::vector<model::Attribute> attributes_;
  std::unordered_map<uint64_t, uint64_t> collectives_;  // how many each task has made on each communicator
  model::EventCounter seen_;
  uint64_t seen_before_ = 0;  // its count at the previous record
  Counts counts_;
};

}  // namespace extrae::filter
