#include "offline/write/otf2/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "offline/io/text.h"
#include "offline/write/otf2/first_uses.h"
#include "offline/write/otf2/instant_order.h"

namespace extrae::writers::otf2 {
namespace {

// From each type to those that it crosses, or that cross it.
using Crossings = std::map<uint64_t, std::set<uint64_t>>;

class Surveyor final : public model::Sink, private InstantOrder::Listener {
 public:
  Surveyor(size_t thread_count, Vocabulary& vocabulary, SpanEnds& span_ends)
      : activity(2 * thread_count), vocabulary_(vocabulary), span_ends_(span_ends) {}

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
              model::Number /*value*/) override {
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
  uint64_t dropped_texts = 0;

 private:
  // What is still gathered at the end crosses nothing, since nothing stays open.
  void reach(model::Location location, uint64_t time) {
    ++activity[location.thread];
    if (std::exchange(time_, time) != time || order_.is_full()) order_.flush();
  }

  void use(model::Attributes attributes) {
    for (const auto& [key, value] : attributes) {
      const auto* label = std::get_if<model::Label>(&value);
      first_uses.add(vocabulary_.type(*key), label != nullptr ? label->id : 0, time_);
      if (const auto* text = std::get_if<std::string>(&value);
          text != nullptr && !vocabulary_.string_of_text(*text))
        ++dropped_texts;
    }
  }

  Type& use(const model::Definition& definition, int64_t value, model::Attributes attributes) {
    Type& type = vocabulary_.type(definition);
    first_uses.add(type, value, time_);
    use(attributes);
    return type;
  }

  // A type that crosses very many slices at once is its own rival, which keeps the time and memory linear.
  void leave_open(const InstantOrder::Edge& edge, const model::Slice* open) override {
    constexpr size_t kMostRivals = 64;
    if (open == nullptr || open->number < edge.number || edge.region.category->original != nullptr) return;
    rivals_.clear();
    for (; open != nullptr && open->number > edge.number && rivals_.size() <= kMostRivals;
         open = open->outer) {
      if (open->category().original == nullptr) rivals_.push_back(vocabulary_.type(open->category()).id());
    }
    const uint64_t own = vocabulary_.type(*edge.region.category).id();
    if (rivals_.size() > kMostRivals) rivals_ = {own};
    for (const uint64_t rival : rivals_) {
      if (crossings[own].insert(rival).second) crossings[rival].insert(own);
    }
  }

  Vocabulary& vocabulary_;
  SpanEnds& span_ends_;
  InstantOrder order_{*this};
  uint64_t time_ = 0;
  std::vector<uint64_t> rivals_;
};

// Adds the types, slices and crossings that the other members have seen.
void pool(Vocabulary& vocabulary, Crossings& crossings, io::Team& team) {
  std::vector<std::array<uint64_t, 2>> counts;
  for (const auto& [id, type] : vocabulary.types()) counts.push_back({id, type.slice_count});
  for (const auto& [id, count] : counts) vocabulary.type(id).slice_count = 0;
  for (const auto& [id, count] : team.gather(counts)) vocabulary.type(id).slice_count += count;
  std::vector<std::array<uint64_t, 2>> pairs;
  for (const auto& [id, rivals] : crossings) {
    for (const uint64_t rival : rivals) pairs.push_back({id, rival});
  }
  for (const auto& [id, rival] : team.gather(pairs)) crossings[id].insert(rival);
}

// Analysers need calls of communication to be regions, and the tracer's own slices matter least.
auto claim_to_regions(const Type& type) {
  return std::tuple(type.known->origin != model::Origin::kTracer, is_communication(type.category().paradigm),
                    type.slice_count, ~type.id());
}

// Returns the program's own types among those that it made parameters.
std::vector<const Type*> choose_parameters(const Crossings& crossings, Vocabulary& vocabulary) {
  std::vector<Type*> contenders;
  contenders.reserve(crossings.size());
  for (const auto& [id, rivals] : crossings) contenders.push_back(&vocabulary.type(id));
  std::ranges::sort(contenders, std::greater(), [](const Type* type) { return claim_to_regions(*type); });
  std::vector<const Type*> displaced;
  for (Type* type : contenders) {
    const std::set<uint64_t>& rivals = crossings.at(type->id());
    if (rivals.contains(type->id())) type->is_parameter = true;
    if (!type->is_parameter) {
      for (const uint64_t rival : rivals) vocabulary.type(rival).is_parameter = true;
    } else if (type->known->origin != model::Origin::kTracer) {
      displaced.push_back(type);
    }
  }
  return displaced;
}

std::string listed(const std::vector<const Type*>& types, const Vocabulary& vocabulary) {
  constexpr size_t kMostNames = 3;
  std::string list;
  for (size_t index = 0; index < std::min(types.size(), kMostNames); ++index) {
    list += fmt::format(R"({}{} "{:.60}")", index == 0 ? "" : ", ", types[index]->known->id,
                        io::as_one_line(vocabulary.name_of(*types[index])));
  }
  return types.size() > kMostNames ? fmt::format("{} and {} more", list, types.size() - kMostNames) : list;
}

}  // namespace

std::vector<uint64_t> survey(model::Trace& trace, const Share& share, Vocabulary& vocabulary,
                             SpanEnds& span_ends, const std::string& output, io::Findings& findings) {
  Surveyor surveyor(trace.header().topology.threads.size(), vocabulary, span_ends);
  trace.replay(surveyor);

  pool(vocabulary, surveyor.crossings, share.team());
  vocabulary.name_types();
  const std::vector<const Type*> displaced = choose_parameters(surveyor.crossings, vocabulary);
  surveyor.first_uses.define_all(vocabulary, share.team());
  if (!displaced.empty()) {
    findings.note(
        fmt::format("{}: OTF2 regions must nest, so slices that cross others are string parameters: {} {}",
                    output, displaced.size() == 1 ? "type" : "types", listed(displaced, vocabulary)));
  }
  if (surveyor.dropped_texts > 0) {
    findings.warn(fmt::format(
        "{}: left out {} whose text is beyond the first {} MiB of different ones, since readers hold them "
        "all in memory",
        output, io::counted(surveyor.dropped_texts, "attribute"), Vocabulary::kMostTextBytes >> 20));
  }
  return std::move(surveyor.activity);
}

}  // namespace extrae::writers::otf2
