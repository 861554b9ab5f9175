#include "offline/write/otf2/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "offline/io/text.h"
#include "offline/write/otf2/first_uses.h"
#include "offline/write/otf2/slicer.h"

namespace extrae::writers::otf2 {
namespace {

// From each type to those that it crosses, or that cross it.
using Crossings = std::map<uint32_t, std::set<uint32_t>>;

class Surveyor final : public model::Sink, private Slicer::Listener {
 public:
  Surveyor(size_t thread_count, const Share& share, Vocabulary& vocabulary, SpanEnds& span_ends)
      : activity(thread_count), slicer(thread_count, share, vocabulary, *this), span_ends_(span_ends) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    activity[location.thread] += events.size();
    slicer.add(location.thread, time, events);
  }
  void state(const model::State& state) override {
    ++activity[state.location.thread];
    first_uses.add_state(state.state);
    span_ends_.add(state);
  }
  void message(const model::Message& message) override {
    ++activity[message.sender.thread];
    ++activity[message.receiver.thread];
    span_ends_.add(message);
  }
  void mpi_operation(const model::MpiOperation& operation) override { span_ends_.add(operation); }

  std::vector<uint64_t> activity;
  Crossings crossings;
  FirstUses first_uses;
  Slicer slicer;

 private:
  void instant(uint64_t time) override { time_ = time; }
  void count(uint32_t, Type& type, int64_t value) override { first_uses.add(type, value, time_); }
  void begin(uint32_t, Type& type, int64_t value) override {
    ++type.slice_count;
    first_uses.add(type, value, time_);
  }
  void end(uint32_t, Type&, int64_t) override {}
  void cross(Type& outer, Type& inner) override {
    if (crossings[outer.id].insert(inner.id).second) crossings[inner.id].insert(outer.id);
  }

  SpanEnds& span_ends_;
  uint64_t time_ = 0;
};

// Adds the types, slices and crossings that the other members have seen.
void pool(Vocabulary& vocabulary, Crossings& crossings, io::Team& team) {
  std::vector<std::array<uint64_t, 2>> counts;
  for (const auto& [id, type] : vocabulary.types()) counts.push_back({id, type.slice_count});
  for (const auto& [id, count] : counts) vocabulary.type(static_cast<uint32_t>(id)).slice_count = 0;
  for (const auto& [id, count] : team.gather(counts))
    vocabulary.type(static_cast<uint32_t>(id)).slice_count += count;
  std::vector<std::array<uint32_t, 2>> pairs;
  for (const auto& [id, rivals] : crossings) {
    for (const uint32_t rival : rivals) pairs.push_back({id, rival});
  }
  for (const auto& [id, rival] : team.gather(pairs)) crossings[id].insert(rival);
}

// Analysers need calls of communication to be regions, and the tracer's own slices matter least.
auto claim_to_regions(const Type& type) {
  const bool has_mpi_calls =
      type.known != nullptr &&
      std::ranges::any_of(type.known->values, [](const auto& entry) { return is_mpi_call(entry.second); });
  return std::tuple(!is_built_in(type), has_mpi_calls || model::is_call_type(type.id), type.slice_count,
                    -int64_t{type.id});
}

// Returns the program's own types among those that it made parameters.
std::vector<const Type*> choose_parameters(const Crossings& crossings, Vocabulary& vocabulary) {
  std::vector<Type*> contenders;
  contenders.reserve(crossings.size());
  for (const auto& [id, rivals] : crossings) contenders.push_back(&vocabulary.type(id));
  std::ranges::sort(contenders, std::greater(), [](const Type* type) { return claim_to_regions(*type); });
  std::vector<const Type*> displaced;
  for (const Type* type : contenders) {
    if (!type->is_parameter) {
      for (const uint32_t rival : crossings.at(type->id)) vocabulary.type(rival).is_parameter = true;
    } else if (!is_built_in(*type)) {
      displaced.push_back(type);
    }
  }
  return displaced;
}

std::string listed(const std::vector<const Type*>& types, const Vocabulary& vocabulary) {
  constexpr size_t kMostNames = 3;
  std::string list;
  for (size_t index = 0; index < std::min(types.size(), kMostNames); ++index) {
    list += fmt::format(R"({}{} "{:.60}")", index == 0 ? "" : ", ", types[index]->id,
                        io::as_one_line(vocabulary.name_of(*types[index])));
  }
  return types.size() > kMostNames ? fmt::format("{} and {} more", list, types.size() - kMostNames) : list;
}

}  // namespace

std::vector<uint64_t> survey(model::Trace& trace, const Share& share, Vocabulary& vocabulary,
                             SpanEnds& span_ends, const std::string& output, io::Findings& findings) {
  Surveyor surveyor(trace.header().topology.threads.size(), share, vocabulary, span_ends);
  trace.replay(surveyor);
  surveyor.slicer.finish(trace.header().duration);
  pool(vocabulary, surveyor.crossings, share.team());
  vocabulary.name_types();
  const std::vector<const Type*> displaced = choose_parameters(surveyor.crossings, vocabulary);
  surveyor.first_uses.define_all(vocabulary, share.team());
  if (!displaced.empty()) {
    findings.note(
        fmt::format("{}: OTF2 regions must nest, so slices that cross others are string parameters: {} {}",
                    output, displaced.size() == 1 ? "type" : "types", listed(displaced, vocabulary)));
  }
  return std::move(surveyor.activity);
}

}  // namespace extrae::writers::otf2
