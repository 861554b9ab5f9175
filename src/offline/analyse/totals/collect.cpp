#include "offline/analyse/totals/collect.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "offline/analyse/totals/call_collector.h"
#include "offline/analyse/totals/known_types.h"
#include "offline/analyse/totals/process_collector.h"
#include "offline/analyse/totals/region_collector.h"
#include "offline/analyse/totals/state_collector.h"
#include "offline/analyse/totals/value_collector.h"
#include "offline/model/unmeasured.h"

namespace extrae::report {
namespace {

using analysis::Shape;

constexpr size_t kMostFigures = 128;  // of one slice; a record may be huge

bool creates_a_thread(const model::Event& event) {
  return event.type == format::kPthreadCallType && event.value == 2;
}

class Collector final : public model::Sink {
 public:
  Collector(const model::Header& header, const analysis::Presentation& presentation, const Needs& needs,
            Totals& totals)
      : header_(header),
        presentation_(presentation),
        needs_(needs),
        totals_(totals),
        is_workflow_(header.types.contains(format::kWorkflowProcessType)),
        is_creating_(header.topology.threads.size()),
        regions_(header.topology.threads.size(), needs, totals),
        values_(totals),
        states_(header.topology, totals),
        calls_(header.topology, needs, totals),
        processes_(totals) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    // Most records are one event of a known type. They end in a jump, so that no register has to be saved.
    const uint32_t index = events.size() == 1 ? totals_.types.find(events.front().type) : kOther;
    if (index == kOther || uses_[index].needs_more) {
      add_each(location.thread, time, events);
    } else {
      add_usual(location.thread, time, events.front(), index, true);
    }
  }

  void state(const model::State& state) override {
    states_.add(state);
    if (is_workflow_) processes_.add(state);
  }
  void message(const model::Message& message) override { calls_.add(message); }
  void mpi_operation(const model::MpiOperation& operation) override { calls_.add(operation); }

  void finish(io::Findings& findings) {
    analysis::report(regions_.finish(header_.duration), "report", findings);
    values_.finish(header_.duration);
    states_.finish(header_.duration);
    calls_.finish(header_.duration);
    processes_.finish(header_.duration);
    for (const auto& [number, figure] : figures_) {
      TypeTotals& type = totals_.types.of(number);
      if (type.count == figure.ends) {
        type.integers.add(0);  // a cut left only ends
      } else {
        type.count -= figure.ends;
      }
    }
  }

 private:
  struct Use {
    Shape shape = Shape::kCounter;
    Parameter parameter = Parameter::kNone;
    bool is_integer = false;
    bool is_real = false;
    bool is_figure = false;
    bool is_region = false;
    bool is_routine = false;
    bool needs_more = false;
  };

  struct Figure {
    uint32_t described = 0;
    uint64_t ends = 0;
  };

  [[gnu::always_inline]] void add_usual(uint32_t thread, uint64_t time, model::Event event, uint32_t index,
                                        bool is_measured) {
    TypeTotals& type = totals_.types[index];
    const Use& use = uses_[index];
    ++type.count;
    if (use.is_integer) type.integers.add(event.value);
    if (use.is_region) regions_.add(thread, time, event, use.shape, is_measured);
  }

  [[gnu::noinline]] void add_each(uint32_t thread, uint64_t time, std::span<const model::Event> events) {
    for (const model::Event& event : events) {
      const uint32_t index = totals_.types.index_of(event.type);
      if (index == uses_.size()) describe(event.type, totals_.types[index]);
      const auto position = static_cast<size_t>(&event - events.data());
      add_usual(thread, time, event, index, model::is_measured(events, position));
      if (uses_[index].needs_more) add_rarer(thread, time, events, position, index);
    }
  }

  // Types are numbered in order of first use.
  [[gnu::noinline]] void describe(uint32_t number, TypeTotals& type) {
    static const model::EventType unknown;
    const auto found = header_.types.find(number);
    const model::EventType& known = found != header_.types.end() ? found->second : unknown;
    Use& use = uses_.emplace_back(Use{presentation_.shape_of(number), parameter_of(number)});
    use.is_real = known.is_real;
    use.is_integer = use.shape == Shape::kCounter && !known.is_real;
    if (const uint32_t described = described_type(header_, number); described != 0 && use.is_integer) {
      use.is_figure = std::exchange(use.is_integer, false);
      figures_[number].described = described;
    }
    use.is_region = needs_.regions && holds_regions(header_, presentation_, number);
    use.is_routine = number == format::kThreadRoutineType && std::exchange(use.is_region, false);
    type.lists_values = needs_.values && (use.shape != Shape::kCounter || !is_described(header_, number));
    use.needs_more = use.is_real || use.is_figure || use.is_routine || type.lists_values ||
                     use.parameter != Parameter::kNone || number == format::kWorkflowProcessType;
  }

  // A routine also shows on the creator of its thread, around the call, where it does not run.
  bool is_of_new_thread(uint32_t thread, std::span<const model::Event> rest) {
    const bool was_creating = is_creating_[thread];
    const bool begins = rest.front().value != 0;
    is_creating_[thread] = begins && std::ranges::any_of(rest, creates_a_thread);
    return begins ? is_creating_[thread] : was_creating;
  }

  // A slice's figure follows its beginning. The 0 that comes with its end is no figure.
  void add_figure(std::span<const model::Event> before, model::Event event, TypeTotals& type) {
    Figure& figure = figures_[event.type];
    const auto earlier = before | std::views::reverse | std::views::take(kMostFigures);
    const auto nearest = std::ranges::find_if(
        earlier, [&](model::Event each) { return each.type == figure.described || each.type == event.type; });
    const bool follows_beginning =
        nearest != earlier.end() && (*nearest).type == figure.described && (*nearest).value != 0;
    if (event.value == 0 && !follows_beginning) {
      ++figure.ends;
    } else {
      type.integers.add(event.value);
    }
  }

  [[gnu::noinline]] void add_rarer(uint32_t thread, uint64_t time, std::span<const model::Event> record,
                                   size_t position, uint32_t index) {
    const std::span<const model::Event> rest = record.subspan(position);
    const model::Event event = rest.front();
    const Use use = uses_[index];
    const bool is_measured = model::is_measured(record, position);
    TypeTotals& type = totals_.types[index];
    if (use.is_figure) add_figure(record.first(position), event, type);
    if (use.is_real) type.reals.add(model::real_value(event.value));
    if (use.is_routine && !is_of_new_thread(thread, rest))
      regions_.add(thread, time, event, use.shape, is_measured);
    if (type.lists_values) values_.add(thread, time, event, index, use.shape);
    if (use.parameter != Parameter::kNone) calls_.add(thread, time, event, use.parameter, is_measured);
    if (model::is_call_type(event.type)) states_.add_mpi_call(thread, time, event);
    if (event.type == format::kWorkflowProcessType) processes_.add(thread, time, rest);
  }

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  Needs needs_;
  Totals& totals_;
  bool is_workflow_;
  std::vector<Use> uses_ = std::vector<Use>(1);  // as the totals' types
  std::vector<bool> is_creating_;                // by thread
  std::map<uint32_t, Figure> figures_;           // by type
  RegionCollector regions_;
  ValueCollector values_;
  StateCollector states_;
  CallCollector calls_;
  ProcessCollector processes_;
};

}  // namespace

Totals collect(model::Trace& trace, const analysis::Presentation& presentation, const Needs& needs,
               io::Findings& findings) {
  Totals totals;
  totals.threads.resize(trace.header().topology.threads.size());
  totals.mpi_lives.resize(trace.header().topology.tasks.size());
  Collector collector(trace.header(), presentation, needs, totals);
  trace.replay(collector);
  collector.finish(findings);
  return totals;
}

}  // namespace extrae::report
