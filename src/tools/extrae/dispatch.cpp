// The only file that sees the argument parser, whose header is slow to compile.
#include <CLI/CLI.hpp>

#include <cstdio>
#include <filesystem>
#include <span>

#include "extrae/version.h"
#include "offline/analyse/filter/choice.h"
#include "offline/analyse/tables/report.h"
#include "shared/platform/text.h"
#include "tools/extrae/outline.h"
#include "tools/extrae/ranks.h"
#include "tools/extrae/top/top.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

// "1000", or a range such as "2000-2010".
classic::ShapeChoice parse_types(const std::string& text, classic::Shape shape) {
  const std::optional<filter::Range> range = filter::parse_range(text);
  if (!range || range->last > UINT32_MAX)
    throw UsageError("'" + text + "' is not an event type or a range of them, such as 1000 or 2000-2010");
  return {static_cast<uint32_t>(range->first), static_cast<uint32_t>(range->last), shape};
}

void add_shapes(CLI::App& verb, std::vector<classic::ShapeChoice>& shapes) {
  const auto add_shape = [&](const char* flag, classic::Shape shape, const std::string& meaning) {
    const auto choose = [&shapes, shape](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) shapes.push_back(parse_types(text, shape));
    };
    verb.add_option_function<std::vector<std::string>>(flag, choose, "Take these types as " + meaning)
        ->allow_extra_args(false)
        ->delimiter(',')
        ->type_name("TYPES");
  };
  add_shape("--slices", classic::Shape::kSlices, "slices that follow each other");
  add_shape("--nested", classic::Shape::kNested, "slices that nest");
  add_shape("--counters", classic::Shape::kCounter, "counters");
}

CLI::Option* add_conversion(CLI::App& verb, Conversion& conversion) {
  verb.add_flag_callback(
      "--task-view", [&conversion] { conversion.paraver_rows = model::Rows::kTasks; },
      "Paraver: a row for each virtual thread, not for each system thread");
  add_shapes(verb, conversion.input.merge.overrides.shapes);
  return verb
      .add_option("-o,--output", conversion.outputs,
                  "A trace to write: .html, .pftrace, .prv[.gz], .otf2, .folded, or .extrae for the whole "
                  "run. May be repeated")
      ->allow_extra_args(false)
      ->type_name("OUT");
}

constexpr const char* kRunOption = "--run";

void add_run_option(CLI::App& verb) {
  verb.add_option(kRunOption)
      ->description("Read this run of the directory or list, as `extrae runs` numbers them")
      ->type_name("N");
}

void follow_run_option(const CLI::App& verb, std::vector<std::string>& inputs, io::Findings& findings) {
  const CLI::Option* option = verb.get_option_no_throw(kRunOption);
  if (option == nullptr || option->empty()) return;
  size_t number = 0;
  const std::string& text = option->results().back();
  if (!platform::parse_number(text, number))
    throw UsageError("--run takes a whole number, not '" + text + "'");
  inputs = files_of_run(inputs, number, findings);
}

void add_inputs(CLI::App& verb, std::vector<std::string>& inputs) {
  add_run_option(verb);
  verb.add_option("INPUT", inputs,
                  "A directory or .mpits list (its latest run), .mpit files, an .extrae, .prv[.gz] or .otf2, "
                  "Chrome's "
                  ".json[.gz], or Nextflow's trace")
      ->required()
      ->type_name("");
}

// It may be repeated, and takes one word each time.
CLI::Option* add_list(CLI::App& verb, const char* flag, std::vector<std::string>& values,
                      const char* value_name, const char* meaning) {
  return verb.add_option(flag, values, meaning)->allow_extra_args(false)->type_name(value_name);
}

void add_format(CLI::App& verb, std::string& format, const std::vector<std::string>& choices) {
  verb.add_option("--format", format, "How to print it")->type_name("FORMAT")->check(CLI::IsMember(choices));
}

// `action` is what the verb does with the stretch, such as "Keep".
void add_times(CLI::App& verb, filter::TimeOptions& times, const std::string& action) {
  verb.add_option("--from", times.from, action + " what comes after this, such as 1.5s, 20% or 14:03:10")
      ->type_name("TIME");
  verb.add_option("--to", times.to, action + " what comes before this")->type_name("TIME");
  verb.add_option("--last", times.last, action + " this much before the end or --to, such as 30s")
      ->type_name("TIME");
}

CLI::App& add_report(CLI::App& app, std::vector<std::string>& inputs, ReportRequest& request) {
  CLI::App& verb = *app.add_subcommand("report", "Print a summary of a trace, or tables");
  add_inputs(verb, inputs);
  add_list(verb, "--table", request.tables, "NAME", "A table to print. May be repeated")
      ->delimiter(',')
      ->check(CLI::IsMember(report::table_names()));
  add_format(verb, request.format, {"text", "csv", "json"});
  verb.add_option("--limit", request.limit, "The most rows of a table; 0 is all")
      ->type_name("ROWS")
      ->check(CLI::NonNegativeNumber.description(""));
  verb.add_option("--by", request.by, "Split the table regions by this attribute")->type_name("KEY");
  verb.add_option("--calls", request.calls,
                  "How many calls of each region the table slowest has; 5 by default")
      ->type_name("COUNT")
      ->check(CLI::Range(size_t{1}, size_t{1'000'000}).description(""));
  add_times(verb, request.times, "Count only");
  add_shapes(verb, request.shapes);
  return verb;
}

CLI::App& add_filter(CLI::App& app, std::vector<std::string>& inputs, FilterRequest& request) {
  CLI::App& verb = *app.add_subcommand("filter", "Cut a trace down, or write a filter file for the next run");
  add_inputs(verb, inputs);
  add_conversion(verb, request.conversion);
  add_times(verb, request.times, "Keep");
  add_list(verb, "--tasks", request.tasks, "TASKS", "Keep these tasks, counted from 1, such as 1,4-7")
      ->delimiter(',');
  add_list(verb, "--types", request.choice.types, "TYPES", "Keep these event types, by number, range or name")
      ->delimiter(',');
  add_list(verb, "--exclude-types", request.choice.excluded_types, "TYPES",
           "Drop these event types, or 'states' or 'messages'")
      ->delimiter(',');
  add_list(verb, "--regions", request.choice.regions, "PATTERN",
           "Keep the regions with such a name. May be repeated");
  add_list(verb, "--exclude-regions", request.choice.excluded_regions, "PATTERN",
           "Drop the regions with such a name. May be repeated");
  add_list(
      verb, "--where", request.choice.conditions, "CONDITION",
      "Keep the calls with such an attribute, as in id=42, and all that belongs to them. May be repeated");
  verb.add_option("--min-duration", request.min_duration, "Drop shorter regions, such as 10us")
      ->type_name("TIME");
  verb.add_option("--rules", request.choice.rules, "Drop the regions that this filter file excludes")
      ->type_name("FILE");
  verb.add_option("--generate", request.generated, "Write a filter file that makes the next run smaller")
      ->type_name("FILE");
  verb.add_option("--share", request.share, "With --generate: the size to aim at, such as 10%")
      ->type_name("PERCENT");
  return verb;
}

CLI::App& add_snapshot(CLI::App& app, std::vector<std::string>& inputs, SnapshotRequest& request) {
  CLI::App& verb = *app.add_subcommand("snapshot", "Save the newest part of a program that goes on running");
  add_run_option(verb);
  verb.add_option("INPUT", inputs, "The directory of its raw files, or one .mpit file of the run")
      ->required()
      ->type_name("");
  add_conversion(verb, request.conversion);
  add_times(verb, request.times, "Keep");
  return verb;
}

CLI::App& add_top(CLI::App& app, std::vector<std::string>& inputs, TopRequest& request) {
  CLI::App& verb = *app.add_subcommand("top", "Follow a running program's regions over the last seconds");
  add_run_option(verb);
  verb.add_option("INPUT", inputs, "The directory in which it records, or the output that it will write")
      ->required()
      ->expected(1)
      ->allow_extra_args(false)
      ->type_name("");
  verb.add_option("--last", request.last, "The length of the stretch; 10s by default")->type_name("TIME");
  verb.add_option("--interval", request.interval, "The time between tables; 1s by default")
      ->type_name("TIME");
  verb.add_option("--sort", request.order, "What comes first; the greatest share by default")
      ->type_name("ORDER")
      ->check(CLI::IsMember(top_orders()));
  add_format(verb, request.format, {"text", "csv", "json"});
  verb.add_option("--limit", request.limit, "The most rows of a table; 0 is all")
      ->type_name("ROWS")
      ->check(CLI::NonNegativeNumber.description(""));
  CLI::Option* count = verb.add_option("--count", request.count, "Print so many tables, and end")
                           ->type_name("TABLES")
                           ->check(CLI::PositiveNumber.description(""));
  verb.add_flag_callback(
          "--once", [&request] { request.count = 1; }, "Print one table, and end")
      ->excludes(count);
  return verb;
}

// Only for the help: the parser never sees a compiler's arguments.
void add_compiler(CLI::App& app, const std::string& name, const std::string& variable) {
  CLI::App& verb =
      *app.add_subcommand(name, "Compile or link with $" + variable + ", so that functions are traced");
  verb.add_flag("--show")->description("Print the compiler's command instead of running it");
  verb.add_option("ARGUMENTS")->description("The compiler's arguments")->type_name("");
}

bool asks_to_compile(const std::vector<std::string>& words) {
  return !words.empty() && (words[0] == "cc" || words[0] == "c++") &&
         (words.size() != 2 || (words[1] != "--help" && words[1] != "-h"));
}

// The parser gets only the first word of run's command, since it would take "[a,b]" for a list.
int start_of_command(const CLI::App& run_verb, int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  for (int index = 2; index < argc; ++index) {
    const std::string_view word = argv[index];
    if (word == "--") return index + 1;
    if (!word.starts_with('-')) return index;
    const CLI::Option* option = run_verb.get_option_no_throw(std::string(word));
    if (option != nullptr && option->get_items_expected_min() > 0) ++index;
  }
  return argc;
}

// In reverse, as the parser takes them. It would read an input called "[a,b]" as a list too.
std::vector<std::string> words_to_parse(std::span<char* const> arguments) {
  std::vector<std::string> words(arguments.rbegin(), arguments.rend());
  for (size_t index = 0; index + 1 < words.size(); ++index) {
    std::string& word = words[index];
    std::error_code ignored;
    const bool is_pattern = words[index + 1].ends_with("regions") || words[index + 1].ends_with("types");
    if (word.starts_with('[') && word.ends_with(']') && !is_pattern && std::filesystem::exists(word, ignored))
      word.insert(0, "./");
  }
  return words;
}

OptionOutline outline_of(const CLI::Option& option) {
  OptionOutline outline{.meaning = option.get_description(),
                        .is_required = option.get_required(),
                        .takes_many = option.get_allow_extra_args()};
  for (const std::string& name : option.get_snames()) outline.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) outline.names.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return outline;
  // A set of choices is known only by how the parser shows it: "TYPE:{a,b}".
  const std::string type = option.get_type_name();
  if (const size_t brace = type.find('{'); brace != std::string::npos) {
    outline.choices = CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1), ',');
  }
  outline.value = outline.names.empty() ? option.get_name(true) : type.substr(0, type.find(':'));
  if (outline.value.empty()) outline.value = "VALUE";
  return outline;
}

// The command itself, and then its verbs.
Outline outline_of(const CLI::App& app) {
  std::vector<const CLI::App*> parts =
      app.get_subcommands([](const CLI::App* verb) { return !verb->get_group().empty(); });
  parts.insert(parts.begin(), &app);
  Outline outline;
  for (const CLI::App* part : parts) {
    VerbOutline& verb = outline.emplace_back(VerbOutline{part->get_aliases(), part->get_description()});
    verb.names.insert(verb.names.begin(), part->get_name());
    for (const CLI::Option* option : part->get_options()) {
      if (option->get_group().empty()) continue;
      (option->nonpositional() ? verb.options : verb.arguments).push_back(outline_of(*option));
    }
  }
  return outline;
}

}  // namespace

int dispatch(int argc, char** argv, io::Findings& findings) {
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  if (asks_to_compile(words)) return compile(words[0] == "c++", {words.begin() + 1, words.end()});
  if (!words.empty() && words[0] == "finish") return finish(std::span(words).subspan(1), findings);
  if (!words.empty() && words[0] == "watch") return watch();

  CLI::App app("Records what threads, processes and tasks did, and writes it as a timeline.", "extrae");
  app.set_version_flag("--version", "extrae " EXTRAE_SDK_VERSION " (user API of Extrae " EXTRAE_VERSION ")");
  app.require_subcommand(0, 1);

  RunRequest run_request;
  CLI::App& run_verb = *app.add_subcommand("run", "Trace a command and its children, even if they crash");
  add_conversion(run_verb, run_request.conversion);
  run_verb.add_flag("--keep-raw", run_request.keep_raw, "Keep the raw files");
  run_verb.add_flag("--no-run-file", run_request.omits_run_file,
                    "Leave no NAME.extrae in place of the raw files");
  add_list(run_verb, "--with", run_request.modules, "MODULES",
           "Instrumentation to load into the command, such as mpi,openmp")
      ->delimiter(',');
  run_verb.add_flag("--preload", run_request.preloads,
                    "Preload the runtime, for programs that find the API by weak symbols or dlsym");
  run_verb.add_option("COMMAND", run_request.command, "The command and its arguments")
      ->required()
      ->type_name("");
  run_verb.positionals_at_end();

  // Only one verb is given, so they can share these.
  std::vector<std::string> inputs;
  std::string format = "text";

  Conversion conversion;
  CLI::App& merge_verb =
      *app.add_subcommand("merge", "Turn raw files, another tool's trace or a Nextflow run into traces")
           ->alias("convert");
  add_inputs(merge_verb, inputs);
  add_conversion(merge_verb, conversion)->required();
  merge_verb.add_flag(kParallelFlag)
      ->description("Divide the work: every rank of this MPI job runs this same command");

  ReportRequest report_request;
  const CLI::App& report_verb = add_report(app, inputs, report_request);
  FilterRequest filter_request;
  const CLI::App& filter_verb = add_filter(app, inputs, filter_request);
  SnapshotRequest snapshot_request;
  const CLI::App& snapshot_verb = add_snapshot(app, inputs, snapshot_request);
  TopRequest top_request;
  const CLI::App& top_verb = add_top(app, inputs, top_request);

  CLI::App& check_verb = *app.add_subcommand("check", "Verify an input; status 1 if it is damaged");
  add_inputs(check_verb, inputs);
  CLI::App& dump_verb = *app.add_subcommand("dump", "Print the records of an input as text");
  add_inputs(dump_verb, inputs);

  std::string directory;
  CLI::App& runs_verb = *app.add_subcommand("runs", "List the runs whose raw files are in a directory");
  runs_verb.add_option("INPUT", directory, "A directory, a .mpits list or an .extrae")
      ->required()
      ->type_name("");
  add_format(runs_verb, format, {"text", "csv", "json"});

  ConfigRequest config_request;
  CLI::App& config_verb =
      *app.add_subcommand("config", "Print the settings in force, and where each comes from");
  config_verb.add_option("FILE", config_request.file, "An extrae.xml, in place of EXTRAE_CONFIG_FILE")
      ->type_name("");
  CLI::Option* check_flag = config_verb.add_flag("--check", config_request.only_checks,
                                                 "Only validate; status 1 if anything is wrong");
  config_verb
      .add_flag("--starter", config_request.wants_starter,
                "Write a commented extrae.xml to FILE, or to stdout")
      ->excludes(check_flag);
  config_verb.add_flag("--reference", config_request.wants_reference, "Describe every setting, in Markdown");
  config_verb.add_flag("--ptp", config_request.wants_ptp_tool,
                       "Write a tool definition for Eclipse PTP to FILE, or to stdout");

  CLI::App& info_verb = *app.add_subcommand(
      "info", "Describe this build and this machine, or when and where a trace was recorded");
  info_verb.add_option("INPUT", inputs, "A trace whose nodes, bindings and topologies to print")
      ->type_name("");
  add_run_option(info_verb);
  add_format(info_verb, format, {"text", "json"});

  add_compiler(app, "cc", "CC");
  add_compiler(app, "c++", "CXX");

  std::string shell;
  CLI::App& completion_verb = *app.add_subcommand("completion", "Print a script that completes this command");
  completion_verb.add_option("SHELL", shell, "The shell that will read it")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}));
  const CLI::App& manual_verb = *app.add_subcommand("manual", "Print the manual page, in roff");

  const int command_start = start_of_command(run_verb, argc, argv);
  try {
    app.parse(words_to_parse({argv + std::min(argc, 1), argv + std::min(argc, command_start + 1)}));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto verbs = app.get_subcommands();
    const std::string verb = verbs.empty() ? "" : verbs.front()->get_name() + " ";
    throw UsageError(std::string(error.what()) + "; see extrae " + verb + "--help");
  }
  if (run_verb) {
    run_request.command.assign(argv + command_start, argv + argc);
    return run(run_request, findings);
  }
  for (const CLI::App* verb : app.get_subcommands()) follow_run_option(*verb, inputs, findings);
  if (runs_verb) return print_runs(directory, format, findings);
  if (merge_verb) return merge(inputs, conversion, findings);
  if (report_verb) return print_report(inputs, report_request, findings);
  if (filter_verb) return filter_trace(inputs, filter_request, findings);
  if (snapshot_verb) return snapshot(inputs, snapshot_request, findings);
  if (top_verb) return top(inputs, top_request, findings);
  if (check_verb) return check(inputs, findings);
  if (dump_verb) return dump(inputs, findings);
  if (config_verb) return configuration(config_request, findings);
  if (info_verb) return print_info(inputs, format, findings);
  if (completion_verb) return print_completion(outline_of(app), shell);
  if (manual_verb) return print_manual_page(outline_of(app));
  std::fputs(app.help().c_str(), stderr);
  throw UsageError("name what to do");
}

}  // namespace extrae::cli
