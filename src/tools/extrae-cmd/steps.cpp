#include "tools/extrae-cmd/steps.h"

#include <memory>
#include <optional>

#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/payloads.h"
#include "tools/extrae-cmd/script_recording.h"
#include "tools/extrae-cmd/write_outputs.h"

namespace extrae::shell {

using format::bytes_of;
using format::Tag;

// Open from the first step that needs it, so that a chain's records stay together.
using Recording = std::optional<ScriptRecording>;

struct Verb {
  std::string_view name;
  std::string_view parameters;
  std::string_view meaning;
  void (*take)(const Step& step, Recording& recording);
};

namespace {

ScriptRecording& opened(Recording& recording) { return recording ? *recording : recording.emplace(); }

uint32_t first_number(const Step& step) { return static_cast<uint32_t>(step.numbers.at(0)); }

std::unique_ptr<config::Settings> read_settings() {
  auto settings = std::make_unique<config::Settings>();
  settings->read_environment();
  return settings;
}

// Calls share no table of regions, so the number follows from the name.
uint32_t region_of(const Step& step) {
  return static_cast<uint32_t>(format::hash(step.text) % INT32_MAX) + 1;
}

void init(const Step& step, Recording& recording) {
  recording.emplace(*read_settings(), first_number(step), static_cast<uint32_t>(step.numbers.at(1)));
}

void emit(const Step& step, Recording& recording) {
  opened(recording).add(first_number(step), {Tag::kEvent, static_cast<uint32_t>(step.numbers.at(1)),
                                             bytes_of(step.numbers.at(2))});
}

void fini(const Step& /*step*/, Recording& recording) {
  const std::string raw_file = opened(recording).finish();
  const format::FileHeader header = opened(recording).header();
  recording.reset();
  write_outputs(*read_settings(), header, raw_file);
}

void enter(const Step& step, Recording& recording) {
  const format::Region region{region_of(step), 0, 0, 0, 0};
  opened(recording).define({Tag::kRegion, 0, bytes_of(region), step.text});
  opened(recording).add(first_number(step), {Tag::kEnter, region.region});
}

void leave(const Step& step, Recording& recording) {
  opened(recording).add(first_number(step), {Tag::kLeave, region_of(step)});
}

void mark(const Step& step, Recording& recording) {
  opened(recording).add(first_number(step),
                        {Tag::kText, 0, bytes_of(format::Text{format::kMarkType}), step.text});
}

void name_type(const Step& step, Recording& recording) {
  opened(recording).define({Tag::kTypeLabel, 0, bytes_of(format::TypeLabel{first_number(step)}), step.text});
}

void name_value(const Step& step, Recording& recording) {
  const format::ValueLabel label{step.numbers.at(1), first_number(step), 0};
  opened(recording).define({Tag::kValueLabel, 0, bytes_of(label), step.text});
}

void name_thread(const Step& step, Recording& recording) {
  opened(recording).define({Tag::kRowName, 0, bytes_of(format::Name{first_number(step)}), step.text});
}

constexpr auto kVerbs = std::to_array<Verb>({
    {"init", "TASK NTHREADS", "Start a recording, as this task and with this many rows", init},
    {"emit", "THREAD TYPE VALUE", "From now on TYPE has VALUE on that row; by convention 0 ends it", emit},
    {"fini", "", "End the recording, and write EXTRAE_OUTPUT", fini},
    {"enter", "THREAD NAME", "Begin a region; regions nest", enter},
    {"leave", "THREAD NAME", "End it", leave},
    {"mark", "THREAD TEXT", "A moment with a text", mark},
    {"name-type", "TYPE NAME", "Name an event type", name_type},
    {"name-value", "TYPE VALUE NAME", "Name one of its values", name_value},
    {"name-thread", "THREAD NAME", "Name a row", name_thread},
});

uint64_t parse_number(const Verb& verb, std::string_view parameter, std::string_view word) {
  uint64_t least = 0;
  uint64_t most = UINT32_MAX;
  if (parameter == "VALUE") most = UINT64_MAX;
  if (parameter == "TASK") most = format::kNoTask - 1;
  if (parameter == "THREAD") most = kMostRows - 1;
  if (parameter == "NTHREADS") std::tie(least, most) = std::pair(1, kMostRows);
  if (uint64_t number = 0; platform::parse_number(word, number) && number >= least && number <= most)
    return number;
  if (int64_t number = 0; parameter == "VALUE" && platform::parse_number(word, number)) return number;
  throw UsageError(std::string(verb.name) + ": " + std::string(parameter) + " must be a whole number from " +
                   (parameter == "VALUE" ? std::to_string(INT64_MIN) : std::to_string(least)) + " to " +
                   std::to_string(most) + ", not '" + std::string(word) + "'");
}

}  // namespace

std::vector<Step> parse_steps(std::span<char* const> words) {
  if (words.empty()) throw UsageError("name what to do\n" + usage());
  std::vector<Step> steps;
  for (auto word = words.begin(); word != words.end();) {
    const std::string name = *word++;
    const auto* verb = std::ranges::find(kVerbs, name, &Verb::name);
    if (verb == kVerbs.end()) throw UsageError("'" + name + "' is not a verb; see extrae-cmd --help");
    Step& step = steps.emplace_back(Step{verb});
    for (std::string_view rest = verb->parameters; !rest.empty(); ++word) {
      const std::string_view parameter = config::take_item(rest, ' ');
      if (word == words.end()) throw UsageError(name + " takes " + std::string(verb->parameters));
      if (parameter == "NAME" || parameter == "TEXT") {
        step.text = platform::cut_to(*word, format::kMaxTextSize);
      } else {
        step.numbers.push_back(parse_number(*verb, parameter, *word));
      }
    }
  }
  return steps;
}

void take_steps(const std::vector<Step>& steps) {
  Recording recording;
  for (const Step& step : steps) step.verb->take(step, recording);
}

std::string usage() {
  std::string text =
      "Usage: extrae-cmd VERB ARGUMENTS [VERB ARGUMENTS]...\n\n"
      "Records events from a shell script. Tasks and threads count from 0.\n";
  for (const Verb& verb : kVerbs) {
    std::string call = "\n  " + std::string(verb.name) + " " + std::string(verb.parameters);
    call.resize(32, ' ');
    text.append(call).append(verb.meaning);
  }
  return text;
}

}  // namespace extrae::shell
