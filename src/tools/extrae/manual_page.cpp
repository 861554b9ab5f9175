#include <fmt/format.h>

#include <span>

#include "extrae/version.h"
#include "shared/config/setting_table.h"
#include "tools/extrae/config_texts.h"
#include "tools/extrae/outline.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

// Text in backticks becomes bold. The first escape keeps a leading dot from being a request.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  bool is_bold = false;
  for (const char character : text) {
    switch (character) {
      case '`':
        is_bold = !is_bold;
        result += is_bold ? "\\fB" : "\\fR";
        break;
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\n': result += ' '; break;
      default: result += character;
    }
  }
  return result;
}

std::string value_of(const OptionOutline& option) {
  if (!option.choices.empty()) {
    std::vector<std::string> choices;
    choices.reserve(option.choices.size());
    for (const std::string& choice : option.choices) choices.push_back(roff("`" + choice + "`"));
    return fmt::format("{}", fmt::join(choices, "|\\:"));  // a line may break after each
  }
  return fmt::format("\\fI{}\\fR{}", roff(option.value), option.takes_many ? "..." : "");
}

// With all its names, or only the first.
std::string form_of(const OptionOutline& option, size_t most_names) {
  if (option.names.empty()) return value_of(option);
  const auto names = std::span(option.names).first(std::min(most_names, option.names.size()));
  return roff(fmt::format("`{}`", fmt::join(names, "`, `"))) +
         (option.value.empty() ? "" : " " + value_of(option));
}

void print_synopsis(const VerbOutline& verb) {
  fmt::print("\\fBextrae {}\\fR", roff(verb.names.front()));
  if (verb.options.size() > 1) fmt::print(" [\\fIOPTION\\fR]...");  // all have --help
  for (const OptionOutline& option : verb.options) {
    if (option.is_required) fmt::print(" {}", form_of(option, 1));
  }
  for (const OptionOutline& argument : verb.arguments) {
    fmt::print(fmt::runtime(argument.is_required ? " {}" : " [{}]"), value_of(argument));
  }
  fmt::print("\n.br\n");
}

void print_options(const std::vector<OptionOutline>& options, bool with_help) {
  for (const OptionOutline& option : options) {
    if (!with_help && !option.names.empty() && option.names.back() == "--help") continue;
    fmt::print(".TP\n{}\n{}.\n", form_of(option, SIZE_MAX), roff(option.meaning));
  }
}

void print_settings() {
  fmt::print(
      ".SH ENVIRONMENT\nThe traced program reads these.\n"
      "\\fBextrae config\\fR shows the values in force, and where each comes from.\n");
  for (const config::SettingInfo& entry : config::kSettings) {
    const config::Topic& topic = topic_of(entry);
    if (&entry == &config::kSettings[topic.first_row]) fmt::print(".SS {}\n", roff(topic.title));
    fmt::print(".TP\n.B {}\n{}.\n", entry.variable, roff(config::meaning_of(entry)));
    if (!entry.choices.empty()) fmt::print("One of \\fB{}\\fR.\n", roff(entry.choices));
    if (!entry.default_value.empty()) {
      fmt::print("The default is \\fB{}\\fR.\n", roff(readable_value(entry, entry.default_value)));
    }
  }
}

}  // namespace

int print_manual_page(const Outline& outline) {
  const auto verbs = std::span(outline).subspan(1);
  fmt::print(".TH EXTRAE 1 \"\" \"Extrae SDK " EXTRAE_SDK_VERSION
             "\" \"User Commands\"\n.nh\n.ad l\n"
             ".SH NAME\nextrae \\- trace programs, and convert their traces\n.SH SYNOPSIS\n");
  for (const VerbOutline& verb : verbs) print_synopsis(verb);
  fmt::print(".SH DESCRIPTION\n{}\nIt is an independent implementation of the user API of BSC Extrae.\n",
             roff(outline.front().meaning));
  print_options(outline.front().options, true);
  fmt::print(".SH COMMANDS\n");
  for (const VerbOutline& verb : verbs) {
    fmt::print(".SS {}\n{}.\n", roff(fmt::to_string(fmt::join(verb.names, ", "))), roff(verb.meaning));
    print_options(verb.arguments, false);
    print_options(verb.options, false);
  }
  print_settings();
  fmt::print(
      ".SH EXIT STATUS\n{} when done, with any losses reported as warnings; {} on failure; {} for wrong "
      "usage.\n"
      "\\fBextrae run\\fR returns the status of its command.\n",
      kDone, kFailed, kWrongUsage);
  fmt::print(
      ".SH EXAMPLES\n.nf\n{}\n{}\n{}\n.fi\n", roff("extrae run -o app.prv -o app.pftrace -- ./app input"),
      roff("extrae report app.extrae --last 30s"), roff("EXTRAE_ON=1 ./app && extrae merge . -o app.prv.gz"));
  return kDone;
}

}  // namespace extrae::cli
