#include <fmt/format.h>

#include <bit>

#include "offline/io/text.h"
#include "offline/read/chrome/contents.h"
#include "offline/read/chrome/numbers.h"
#include "shared/format/checksum.h"

namespace extrae::readers::chrome {
namespace {

// After its slices, clang writes the sum for each name as one more, on a thread that never was.
bool is_clangs_total(const Event& event) {
  return event.time == "0" && event.name.starts_with("Total ") && event.arguments.size() == 2 &&
         event.arguments[1].key == "avg ms";
}

class Collector {
 public:
  Collector(const Source& source, Contents& contents, Edges& edges)
      : source_(source), contents_(contents), edges_(edges) {}

  void add(const Event& event) {
    constexpr std::string_view kPhases = "XBEbeSFiIRnTpCstf";
    constexpr uint64_t kMostBeforeAnEvent = 10'000;
    if (event.phase == "M") {
      contents_.threads.add_metadata(thread_of(event), event);
      return;
    }
    if (event.phase.empty() && ++without_phase_ == kMostBeforeAnEvent && number_ == 0) refuse_as_empty();
    if (event.phase.empty() && event.name.empty() && event.time.empty()) return;  // as in [..., {}]
    if (event.phase.size() == 1 && kPhases.find(event.phase[0]) == std::string_view::npos) {
      ++unknown_phases_[event.phase];
    } else if (const auto time = time_of(event, event.time); time && event.phase.size() == 1) {
      if (!is_clangs_total(event)) add(event, *time);
    } else if (unusable_++ == 0) {
      first_unusable_ = event.offset;
    }
  }

  void finish(io::Findings& findings) {
    if (number_ == 0) refuse_as_empty();
    contents_.has_children_first = votes_for_children_first_ > 0;
    if (unusable_ > 0) {
      findings.warn(
          fmt::format(R"({}: left out {} without a valid "ph" and "ts", of which this is the first)",
                      source_.place(first_unusable_), io::counted(unusable_, "event")));
    }
    if (not_numbers_ > 0) {
      findings.warn(fmt::format("{}: left out {} that no finite number gives", contents_.path,
                                io::counted(not_numbers_, "counter value")));
    }
    for (const auto& [phase, count] : unknown_phases_) {
      findings.note(fmt::format("{}: left out {} of phase '{}', which is not read", contents_.path,
                                io::counted(count, "event"), io::as_one_line(phase)));
    }
    contents_.definitions.report(contents_.path, findings);
  }

 private:
  using Kind = Item::Kind;

  [[noreturn]] void refuse_as_empty() const {
    throw io::Error(contents_.path +
                    R"( has no events of a Chrome trace to show: objects with "ph" and "ts")");
  }

  [[noreturn]] void refuse(const Event& event, size_t limit, std::string_view things) const {
    throw io::Error(
        fmt::format("{}: more than the limit of {} {}", source_.place(event.offset), limit, things));
  }

  std::optional<int64_t> time_of(const Event& event, std::string_view text, int64_t base = 0) const {
    const std::optional<int64_t> time = nanoseconds_of(text);
    if (time && std::abs(base + *time) > kMostMicroseconds * 1000)
      refuse(event, kMostMicroseconds, "microseconds");
    return time;
  }

  uint32_t thread_of(const Event& event) {
    const uint32_t thread = contents_.threads.add(event);
    if (thread == kMostThreads) refuse(event, kMostThreads, "threads");
    return thread;
  }

  uint64_t hash_of(std::initializer_list<std::string_view> parts) {
    joined_.clear();
    for (const std::string_view part : parts) joined_.append(part).push_back(0);
    return format::hash(joined_);
  }

  static std::string_view process_of_id(const Event& event) {
    return event.has_local_id ? std::string_view(event.pid) : "";
  }

  void add(const Event& event, int64_t time) {
    Item item{.begin = time, .end = time, .reach = time, .number = ++number_, .thread = thread_of(event)};
    const char phase = event.phase[0];
    item.is_async = phase == 'b' || phase == 'e' || phase == 'S' || phase == 'F';
    if (!item.is_async && phase != 'C') contents_.threads.use(item.thread);
    contents_.first_time = std::min(contents_.first_time, time);
    contents_.last_time = std::max(contents_.last_time, time);
    if (!event.bind_id.empty() && (event.flows_in || event.flows_out)) {
      const Kind last = event.flows_out ? Kind::kFlowStep : Kind::kFlowEnd;
      add_flow(item, event.flows_in ? last : Kind::kFlowStart, hash_of({"bound", event.bind_id}));
    }
    switch (phase) {
      case 'X': add_complete(event, item); return;
      case 'B':
      case 'b':
      case 'S': add_edge(event, item, Kind::kBegin); return;
      case 'E':
      case 'e':
      case 'F': add_edge(event, item, Kind::kEnd); return;
      case 'C': add_counters(event, item); return;
      case 's': add_flow(event, item, Kind::kFlowStart); return;
      case 't': add_flow(event, item, Kind::kFlowStep); return;
      case 'f': add_flow(event, item, Kind::kFlowEnd); return;
      default: break;
    }
    describe(event, item);
    contents_.items.add(item);
  }

  void describe(const Event& event, Item& item) {
    Definitions& definitions = contents_.definitions;
    const std::optional<uint32_t> category =
        definitions.add_category(event.category, item.kind == Kind::kInstant);
    if (!category) refuse(event, kMostCategories, "categories");
    item.definition = *category;
    item.region = definitions.add_region(*category, event.name);
    std::span<const Argument> arguments = event.arguments;
    std::vector<Argument> with_name;
    if (item.region == Definitions::kOtherNames) {
      with_name.assign(arguments.begin(), arguments.end());
      with_name.push_back({"(name)", event.name});
      arguments = with_name;
    }
    item.arguments = contents_.arguments.add(arguments, definitions);
  }

  // Chrome gives no duration to a slice that had not ended when the trace did.
  void add_complete(const Event& event, Item item) {
    const int64_t duration = time_of(event, event.duration, item.begin).value_or(-1);
    item.kind = Kind::kCompleteSlice;
    item.reach = item.end = duration < 0 ? kNever : item.begin + duration;
    if (duration > 0) contents_.last_time = std::max(contents_.last_time, item.end);
    describe(event, item);
    contents_.items.add(item);
    if (item.thread == previous_.thread && previous_.number != 0) {
      const auto holds = [](const Item& outer, const Item& inner) {
        return outer.begin <= inner.begin && inner.end <= outer.end && inner.begin < inner.end ? 1 : 0;
      };
      votes_for_children_first_ += holds(item, previous_) - holds(previous_, item);
    }
    previous_ = item;
  }

  void add_edge(const Event& event, Item item, Kind kind) {
    item.kind = kind;
    item.key = item.is_async ? hash_of({"async", process_of_id(event), event.category, event.scope, event.id})
                             : item.thread;
    if (!event.name.empty()) item.name_hash = static_cast<uint32_t>(format::hash(event.name)) | 1;
    if (kind == Kind::kBegin) {
      describe(event, item);
    } else {
      item.arguments = contents_.arguments.add(event.arguments, contents_.definitions);
    }
    edges_.add({item});
  }

  void add_flow(const Event& event, const Item& item, Kind kind) {
    add_flow(item, kind, hash_of({"flow", process_of_id(event), event.category, event.name, event.id}));
  }

  void add_flow(Item item, Kind kind, uint64_t key) {
    contents_.threads.use(item.thread);
    item.kind = kind;
    item.key = key;
    edges_.add({item});
  }

  void add_counters(const Event& event, Item item) {
    contents_.threads.use_process(item.thread);
    std::string name(platform::cut_to(event.name, kMostIdentifierBytes));
    if (!event.id.empty()) name += "[" + event.id + "]";
    for (const Argument& series : event.arguments) {
      const std::optional<int64_t> integer = integer_of(series.text);
      const std::optional<double> real = integer ? 0 : real_of(series.text);
      if (!real) {
        ++not_numbers_;
      } else if (const auto metric = contents_.definitions.add_metric(
                     name + " " + series.key,
                     integer ? model::ValueType::kInteger : model::ValueType::kReal)) {
        item.kind = integer ? Kind::kInteger : Kind::kReal;
        item.key = integer ? static_cast<uint64_t>(*integer) : std::bit_cast<uint64_t>(*real);
        item.definition = *metric;
        contents_.items.add(item);
      }
    }
  }

  const Source& source_;
  Contents& contents_;
  Edges& edges_;
  uint64_t number_ = 0;
  std::string joined_;
  Item previous_;  // of the complete slices
  int64_t votes_for_children_first_ = 0;
  uint64_t without_phase_ = 0;
  uint64_t unusable_ = 0;
  uint64_t first_unusable_ = 0;
  uint64_t not_numbers_ = 0;
  std::map<std::string, uint64_t> unknown_phases_;
};

}  // namespace

void collect(Source& source, Contents& contents, Edges& edges, io::Findings& findings) {
  Collector collector(source, contents, edges);
  contents.clock_base = parse_events(source, [&](const Event& event) { collector.add(event); }, findings);
  collector.finish(findings);
  edges.finish();
}

}  // namespace extrae::readers::chrome
