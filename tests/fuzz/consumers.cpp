#include "fuzz/consumers.h"

#include <array>

#include "fuzz/targets.h"
#include "offline/analyse/filter/filter_file.h"
#include "offline/analyse/filter/filtered_trace.h"
#include "offline/analyse/tables/report.h"
#include "offline/analyse/tables/writers.h"
#include "offline/io/text.h"
#include "offline/read/paraver/paraver.h"
#include "offline/write/html/html.h"
#include "offline/write/otf2/otf2.h"
#include "offline/write/paraver/paraver.h"
#include "offline/write/perfetto/perfetto.h"

namespace fuzz {
namespace {

using namespace extrae;  // NOLINT(google-build-using-namespace)

class Inspector final : public model::Sink {
 public:
  explicit Inspector(const model::Header& header) : header_(header) {
    const model::Topology& topology = header.topology;
    require(!topology.nodes.empty() && !topology.tasks.empty(), "there is a node and a task");
    size_t threads = 0;
    for (const model::Task& task : topology.tasks) {
      require(task.thread_count > 0 && task.node < topology.nodes.size(), "a task has a thread and a node");
      threads += task.thread_count;
    }
    require(threads == topology.threads.size(), "the tasks have all the threads");
    require(header.duration <= INT64_MAX, "times fit 63 bits");
  }

  void begin(const model::Slice& slice) override {
    require(slice.region.id != 0 && !slice.category().has_instants, "a slice is of a region");
    require(slice.caller == nullptr || slice.category().nests, "only slices that nest have callers");
    add(slice.location, slice.begin, slice.attributes);
    ++open_;
  }

  void end(const model::Slice& slice, const model::End& end) override {
    require(end.location.thread == slice.location.thread, "a slice ends on its thread");
    add(end.location, end.time, slice.later_attributes());
    --open_;
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    require(std::holds_alternative<double>(value) == (metric.value_type == model::ValueType::kReal),
            "a value has the type of its metric");
    add(location, time, {});
  }

  void instant(model::Location location, uint64_t time, model::Region /*region*/,
               model::Attributes attributes) override {
    add(location, time, attributes);
  }

  void state(const model::State& state) override {
    move_to(state.begin);
    require(state.begin <= state.end, "a state ends after it begins");
    check(state.location, state.end);
  }
  void arrow(const model::Arrow& message) override {
    move_to(message.departed);
    check(message.sender, std::max(message.sent, message.departed));
    check(message.receiver, std::max(message.awaited, message.received));
  }
  void operation(const model::Operation& operation) override {
    require(operation.begin <= operation.end, "an operation ends after it begins");
    check({operation.thread, model::kNoCpu}, operation.end);
  }

  void finish() const { require(open_ == 0, "every slice ends"); }

 private:
  void add(model::Location location, uint64_t time, model::Attributes attributes) {
    move_to(time);
    check(location, time);
    for (const auto& [key, value] : attributes)
      require(std::min<size_t>(value.index(), 2) == static_cast<size_t>(key->value_type),
              "a value has the type of its key");
  }

  void move_to(uint64_t time) {
    require(time >= now_, "records are in order of time");
    now_ = time;
  }
  void check(model::Location location, uint64_t time) const {
    require(location.thread < header_.topology.threads.size(), "a record's thread is in the header");
    require(time <= header_.duration, "no record reaches past the end");
  }

  const model::Header& header_;
  uint64_t now_ = 0;
  int64_t open_ = 0;
};

void inspect(model::Trace& trace) {
  Inspector inspector(trace.header());
  if (!trace.header().is_profile) trace.replay(inspector);
  inspector.finish();
}

void to_report(model::Trace& trace, io::Findings& findings) {
  const auto tables = report::make_tables(trace, report::table_names(), findings);
  const std::string text = report::as_text(tables, 100) + report::as_csv(tables) + report::as_json(tables);
  require(text == io::as_utf8(text), "a report is UTF-8");
  save("report", text);
}

void to_html(model::Trace& trace, io::Findings& findings) {
  writers::write_html(trace, "out.html", findings);
}

void to_paraver(model::Trace& trace, io::Findings& findings) {
  writers::write_paraver(trace, trace, io::alone(), "out.prv", findings);
  io::Findings again;
  readers::read_paraver("out.prv", {}, io::unwatched(), again);
  require(!again.has_damage(), "a .prv of ours reads back without damage");
}

void to_perfetto(model::Trace& trace, io::Findings& findings) {
  writers::write_perfetto(trace, "out.pftrace", findings);
}

void to_otf2([[maybe_unused]] model::Trace& trace, [[maybe_unused]] io::Findings& findings) {
#ifdef EXTRAE_HAS_OTF2
  writers::write_otf2(trace, io::alone(), "out.otf2", findings);
#endif
}

void to_filter(model::Trace& trace, io::Findings& findings) {
  const filter::Choice choice{.times = {filter::Moment("20%", ""), filter::Moment("80%", "")},
                              .min_duration = filter::Time("1%", ""),
                              .excluded_regions = {"*o*"}};
  try {
    filter::FilteredTrace part(trace, choice, findings);
    inspect(part);
    to_paraver(part, findings);
    filter::make_filter_file(filter::measure_costs(trace), trace.header().duration, 0.5);
  } catch (const filter::NothingLeft&) {  // NOLINT(bugprone-empty-catch): a refusal with a reason
  } catch (const filter::Refusal&) {      // NOLINT(bugprone-empty-catch)
  }
}

// A profile can go only to the first two.
constexpr std::array kConsumers{to_report, to_html, to_paraver, to_perfetto, to_otf2, to_filter};

}  // namespace

void consume(model::Trace& trace, int choice) {
  inspect(trace);
  const int count = trace.header().is_profile ? 2 : std::ssize(kConsumers);
  for (int index = 0; index < count; ++index) {
    io::Findings findings;  // NOLINT(misc-const-correctness): the consumer adds to it
    if (choice < 0 || choice % count == index) kConsumers[index](trace, findings);
  }
}

}  // namespace fuzz
