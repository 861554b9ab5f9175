#include "tools/extrae-cmd/steps.h"

#include <memory>
#include <optional>

#include "shared/config/category_choice.h"
#include "shared/format/catalogue.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/payloads.h"
#include "tools/extrae-cmd/calls.h"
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
  bool takes_category = false;
};

namespace {

ScriptRecording& opened(Recording& recording) { return recording ? *recording : recording.emplace(); }

uint32_t first_number(const Step& step) { return static_cast<uint32_t>(step.numbers.at(0)); }

std::unique_ptr<config::Settings> read_settings() {
  auto settings = std::make_unique<config::Settings>();
  settings->read_environment();
  return settings;
}

template <void (*Take)(const Step&, ScriptRecording&)>
void with_recording(const Step& step, Recording& recording) {
  Take(step, opened(recording));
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

void snapshot(const Step& step, Recording& recording) {
  const std::string raw_file = opened(recording).path();
  const format::FileHeader header = opened(recording).header();
  recording.reset();  // so that other jobs of the script need not wait
  write_snapshot(*read_settings(), header, raw_file, step.text, step.numbers.at(0) * 1'000'000'000);
}

void mark(const Step& step, Recording& recording) {
  opened(recording).add(first_number(step),
                        {Tag::kText, 0, bytes_of(format::Text{format::kMarkType}), step.text});
  add_attributes(opened(recording), {first_number(step), Record{Tag::kOfMark}}, step.attributes);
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
    {"snapshot", "OUTPUT SECONDS", "Write the newest seconds of the recording, or with 0 all of it",
     snapshot},
    {"enter", "THREAD NAME [KEY=VALUE]...", "Begin a region; regions nest", with_recording<enter_region>,
     true},
    {"leave", "THREAD NAME [KEY=VALUE]...", "End it", with_recording<leave_region>},
    {"attribute", "THREAD KEY=VALUE...", "Add attributes to the row's innermost region or entered span",
     with_recording<describe_innermost>},
    {"mark", "THREAD TEXT [KEY=VALUE]...", "A moment with a text", mark},
    {"begin-span", "ID NAME [KEY=VALUE]...", "Begin a span, which may overlap others; ID is any text",
     with_recording<begin_span>, true},
    {"span-attribute", "ID KEY=VALUE...", "Add attributes to it", with_recording<describe_span>},
    {"end-span", "ID [KEY=VALUE]...", "End it, from any shell", with_recording<end_span>},
    {"enter-span", "THREAD ID", "From now on that row works for the span", with_recording<enter_span>},
    {"leave-span", "THREAD ID", "It no longer does", with_recording<leave_span>},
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

using Words = std::span<char* const>;

std::string_view take_word(Words& words) {
  const std::string_view word = words.front();
  words = words.subspan(1);
  return word;
}

void parse_attributes(Step& step, Words& words) {
  while (!words.empty() && is_attribute(words.front())) {
    const std::string word = words.front();
    if (step.attributes.emplace_back(parse_attribute(take_word(words))).key.empty()) {
      throw UsageError(std::string(step.verb->name) + ": '" + word + "' has no key before its equals sign");
    }
  }
}

Step parse_verb(Words& words) {
  const std::string name(take_word(words));
  const auto* verb = std::ranges::find(kVerbs, name, &Verb::name);
  if (verb == kVerbs.end()) {
    throw UsageError("'" + name + "' is not a verb" +
                     (is_attribute(name) ? ", and follows none that takes attributes" : "") +
                     "; see extrae-cmd --help");
  }
  const auto misuse = [&] { return UsageError(name + " takes " + std::string(verb->parameters)); };
  Step step{verb};
  for (std::string_view rest = verb->parameters; !rest.empty();) {
    const std::string_view parameter = config::take_item(rest, ' ');
    if (is_attribute(parameter)) {
      parse_attributes(step, words);
      if (step.attributes.empty() && !parameter.starts_with('[')) throw misuse();
    } else if (words.empty()) {
      throw misuse();
    } else if (parameter == "ID") {
      step.id = take_word(words);
    } else if (parameter == "NAME" || parameter == "TEXT" || parameter == "OUTPUT") {
      step.text = platform::cut_to(take_word(words), format::kMaxTextSize);
    } else {
      step.numbers.push_back(parse_number(*verb, parameter, take_word(words)));
    }
  }
  return step;
}

Step parse_step(Words& words) {
  if (std::string_view(words.front()) != "in") return parse_verb(words);
  constexpr const char* kMisuse = "in takes CATEGORY, and then enter or begin-span";
  if (words.size() < 3) throw UsageError(kMisuse);
  const std::string_view category = words[1];
  words = words.subspan(2);
  Step step = parse_verb(words);
  if (!step.verb->takes_category) throw UsageError(kMisuse);
  step.category = platform::cut_to(category, config::kLongestCategory);
  return step;
}

}  // namespace

std::vector<Step> parse_steps(std::span<char* const> words) {
  if (words.empty()) throw UsageError("name what to do\n" + usage());
  std::vector<Step> steps;
  while (!words.empty()) steps.push_back(parse_step(words));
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
    call.resize(40, ' ');
    text.append(call).append(verb.meaning);
  }
  return text +
         "\n\n`in CATEGORY` before enter or begin-span gives it a category, for EXTRAE_CATEGORIES.\n"
         "In KEY=VALUE, a VALUE that is written as a number would be is one. KEY:=VALUE is always a text.";
}

}  // namespace extrae::shell
