#include "offline/write/otf2/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "offline/io/text.h"
#include "offline/model/open_slices.h"
#include "offline/write/otf2/first_uses.h"
#include "offline/write/otf2/instant_order.h"

namespace extrae::writers::otf2 {
namespace {

// From each type to those that it crosses, or that cross it.
using Crossings = std::map<uint64_t, std::set<uint64_t>>;

class Surveyor final : public InstantOrder::Listener {
 public:
  Surveyor(size_t thread_count, References& references, SpanEnds& span_ends)
      : activity(2 * thread_count), references_(references), span_ends_(span_ends) {}

  void begin(const model::Slice& slice) override {
    reach(slice.location, slice.begin);
    ++use(slice.category(), slice.region.id, slice.attributes).slice_count;
    order_.add_begin(slice, {});
  }

  void end(const model::Slice& slice, const model::End& end) override {
    reach(slice.location, end.time);
    use(slice.later_attributes());
    order_.add_end(slice, end, {});
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& /*value*/) override {
    if (metric.meaning == model::Metric::Meaning::kCpuTime) return;
    reach({location.thread + static_cast<uint32_t>(activity.size() / 2)}, time);
    use(metric, 0, {});
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    reach(location, time);
    use(*region.category, region.id, attributes);
  }

  void state(const model::State& state) override {
    ++activity[state.location.thread];
    first_uses.add_state(state.state);
    span_ends_.add(state);
  }

  void arrow(const model::Arrow& arrow) override {
    ++activity[arrow.sender.thread];
    ++activity[arrow.receiver.thread];
    span_ends_.add(arrow);
  }

  void operation(const model::Operation& operation) override { span_ends_.add(operation); }

  std::vector<uint64_t> activity;
  Crossings crossings;
  FirstUses first_uses;

 private:
  // What is still gathered at the end crosses nothing, since nothing stays open.
  void reach(model::Location location, uint64_t time) {
    ++activity[location.thread];
    if (std::exchange(time_, time) != time || order_.is_full()) order_.flush();
  }

  void use(model::Attributes attributes) {
    for (const auto& [key, value] : attributes) {
      if (key == &model::unmeasured_key()) continue;  // it is written as kUnmeasuredAttribute
      const auto* label = std::get_if<model::Label>(&value);
      first_uses.add(references_.type(*key), label != nullptr ? label->id : 0, time_);
      if (const auto* text = std::get_if<std::string>(&value)) references_.texts().note(*key, *text);
    }
  }

  Type& use(const model::Definition& definition, int64_t value, model::Attributes attributes) {
    Type& type = references_.type(definition);
    first_uses.add(type, value, time_);
    use(attributes);
    return type;
  }

  // A type that crosses very many slices at once counts as crossing itself, which keeps the time and memory
  // linear.
  void leave_open(const InstantOrder::Edge& edge, const model::Slice* open) override {
    constexpr size_t kMostCrossed = 64;
    if (open == nullptr || open->number < edge.number || edge.region.category->original != nullptr) return;
    crossed_.clear();
    for (; open != nullptr && open->number > edge.number && crossed_.size() <= kMostCrossed;
         open = open->outer) {
      if (open->category().original == nullptr) crossed_.push_back(references_.type(open->category()).id());
    }
    const uint64_t own = references_.type(*edge.region.category).id();
    if (crossed_.size() > kMostCrossed) crossed_ = {own};
    for (const uint64_t other : crossed_) {
      if (crossings[own].insert(other).second) crossings[other].insert(own);
    }
  }

  References& references_;
  SpanEnds& span_ends_;
  InstantOrder order_{*this};
  uint64_t time_ = 0;
  std::vector<uint64_t> crossed_;
};

// Adds the types, slices and crossings that the other members have seen.
void gather_from_team(References& references, Crossings& crossings, io::Team& team) {
  std::vector<std::array<uint64_t, 2>> counts;
  for (const auto& [id, type] : references.types()) counts.push_back({id, type.slice_count});
  for (const auto& [id, count] : counts) references.type(id).slice_count = 0;
  for (const auto& [id, count] : team.gather(counts)) references.type(id).slice_count += count;
  std::vector<std::array<uint64_t, 2>> pairs;
  for (const auto& [id, crossed] : crossings) {
    for (const uint64_t other : crossed) pairs.push_back({id, other});
  }
  for (const auto& [id, other] : team.gather(pairs)) crossings[id].insert(other);
}

// Analysers need calls of communication to be regions, and the tracer's own slices matter least.
auto priority_as_regions(const Type& type) {
  return std::tuple(type.known->origin != model::Origin::kTracer, is_communication(type.category().paradigm),
                    type.slice_count, ~type.id());
}

// Returns the program's own types among those that it made parameters.
std::vector<const Type*> choose_parameters(const Crossings& crossings, References& references) {
  std::vector<Type*> candidates;
  candidates.reserve(crossings.size());
  for (const auto& [id, crossed] : crossings) candidates.push_back(&references.type(id));
  std::ranges::sort(candidates, std::greater(), [](const Type* type) { return priority_as_regions(*type); });
  std::vector<const Type*> parameters;
  for (Type* type : candidates) {
    const std::set<uint64_t>& crossed = crossings.at(type->id());
    if (crossed.contains(type->id())) type->is_parameter = true;
    if (!type->is_parameter) {
      for (const uint64_t other : crossed) references.type(other).is_parameter = true;
    } else if (type->known->origin != model::Origin::kTracer) {
      parameters.push_back(type);
    }
  }
  return parameters;
}

std::string listed(const std::vector<const Type*>& types, const References& references) {
  constexpr size_t kMostNames = 3;
  std::string list;
  for (size_t index = 0; index < std::min(types.size(), kMostNames); ++index) {
    list += fmt::format(R"({}{} "{:.60}")", index == 0 ? "" : ", ", types[index]->known->id,
                        io::as_one_line(references.name_of(*types[index])));
  }
  return types.size() > kMostNames ? fmt::format("{} and {} more", list, types.size() - kMostNames) : list;
}

}  // namespace

std::vector<uint64_t> survey(model::Trace& trace, const Share& share, References& references,
                             SpanEnds& span_ends, const std::string& output, io::Findings& findings) {
  Surveyor surveyor(trace.header().topology.threads.size(), references, span_ends);
  trace.replay(surveyor);

  gather_from_team(references, surveyor.crossings, share.team());
  references.texts().pool(share.team());
  references.name_types();
  const std::vector<const Type*> parameters = choose_parameters(surveyor.crossings, references);
  surveyor.first_uses.define_all(references, share.team());
  if (!parameters.empty()) {
    findings.note(
        fmt::format("{}: OTF2 regions must nest, so slices that cross others are string parameters: {} {}",
                    output, parameters.size() == 1 ? "type" : "types", listed(parameters, references)));
  }
  return std::move(surveyor.activity);
}

}  // namespace extrae::writers::otf2
