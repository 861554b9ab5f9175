#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <memory>

#include "offline/io/output_file.h"
#include "offline/io/text.h"
#include "shared/config/settings.h"
#include "shared/platform/diagnostics.h"
#include "shared/rules/rule_files.h"
#include "tools/extrae/config_texts.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

using config::Origin;
using config::Setting;

// A listener has no context.
std::vector<std::string> problems;

void note_problem(platform::TextParts parts) {
  // Not by fmt, which passes the null pointer of an empty view to memcpy.
  std::string joined;
  for (const std::string_view part : parts) joined += part;
  const std::string text = io::as_one_line(joined);
  if (std::ranges::count(problems, text) == 0) problems.push_back(text);
}

// A missing directory is created, so it is the nearest existing one that must be writable.
void check_directory(const config::Settings& settings, Setting setting) {
  const std::string_view directory = settings.text(setting);
  if (directory.empty()) return;
  std::filesystem::path existing = std::filesystem::absolute(directory);
  while (access(existing.c_str(), F_OK) != 0 && errno == ENOENT) existing = existing.parent_path();
  if (access((existing / ".").c_str(), W_OK | X_OK) == 0) return;
  const char* reason = platform::describe_error(errno);
  note_problem({"cannot create raw files in ", directory, ": ", reason, " (", settings.source_of(setting),
                " chooses the directory)"});
}

// The mistakes that a run would show only when it reaches them, or at its end.
void check_named_files(const config::Settings& settings) {
  platform::Path outputs;
  settings.name_outputs("program", outputs);
  try {
    check_outputs(split_outputs(outputs));
    if (settings.profiles()) check_outputs_of_profile(split_outputs(outputs));
  } catch (const std::runtime_error& error) {
    note_problem({error.what()});
  }
  for (const Setting setting : {Setting::kDirectory, Setting::kFinalDirectory})
    check_directory(settings, setting);
  rules::Arena arena;
  const auto read = [&](std::string_view setting) {
    const std::string path(settings.text(setting_of(*config::find_setting(setting))));
    if (path.empty()) return false;
    rules::TextFile file(path.c_str(), arena);
    rules::Rules unused;
    if (setting == "functions") {
      rules::read_function_list(file, arena, unused);
    } else {
      rules::read_filter(file, 0, arena, unused);
    }
    if (file.has_failed()) note_problem({file.problem()});
    return true;
  };
  read("functions");
  for (const char* setting : rules::kFilterSettings) {
    if (read(setting)) break;
  }
}

std::string origin_of(const config::Settings& settings, const config::SettingInfo& entry) {
  switch (settings.origin(setting_of(entry))) {
    case Origin::kDefault: return "default";
    case Origin::kXml: return io::as_one_line(settings.text(Setting::kConfigFile));
    case Origin::kEnvironment: return "environment";
    default: return "command line";
  }
}

void print_settings(const config::Settings& settings) {
  for (const config::SettingInfo& entry : config::kSettings) {
    const std::string value = io::as_one_line(readable_value(entry, settings.text(setting_of(entry))));
    fmt::print("{:<29} {:<30} {}\n", entry.name, value.empty() ? "-" : value, origin_of(settings, entry));
  }
}

void write_new_file(const std::string& path, const std::string& text) {
  if (path.empty()) {
    fmt::print("{}", text);
    return;
  }
  if (std::filesystem::exists(path)) throw io::Error("cannot write " + path + ": it exists already");
  io::OutputFile file(path);
  file.write(text);
  io::PendingPath::commit({file.finish()});
  fmt::print("{}\n", path);
}

}  // namespace

int configuration(const ConfigRequest& request, io::Findings& findings) {
  if (request.wants_ptp_tool && (request.wants_starter || request.wants_reference || request.only_checks))
    throw UsageError("--ptp goes with no other option");
  if (request.wants_starter || request.wants_ptp_tool) {
    write_new_file(request.file, request.wants_starter ? starter_xml() : ptp_tool_xml());
    return kDone;
  }
  if (request.wants_reference) {
    fmt::print("{}", reference_tables());
    return kDone;
  }
  const auto settings = std::make_unique<config::Settings>();
  settings->report_to(note_problem);
  if (!request.file.empty()) settings->set(Setting::kConfigFile, request.file, Origin::kSession);
  settings->read_environment();
  if (request.only_checks) {
    settings->report_misspelt();
    check_named_files(*settings);
  }
  const std::string_view file = settings->text(Setting::kConfigFile);
  const bool is_unusable = !file.empty() && !settings->has_xml();
  const bool has_failed = is_unusable || (request.only_checks && !problems.empty());
  const size_t failures = has_failed ? problems.size() : 0;
  settings->report_ignored();
  for (size_t index = 0; index < problems.size(); ++index)
    findings.add({index < failures ? io::Severity::kFailure : io::Severity::kWarning, problems[index]});
  if (!request.only_checks) {
    print_settings(*settings);
  } else if (!has_failed) {
    fmt::print("{} is valid; tracing is {}\n", file.empty() ? "the environment" : file,
               settings->asks_for_tracing() ? "on" : "off");
  }
  return kDone;
}

}  // namespace extrae::cli
