// The only file that sees the argument parser, whose header is slow to compile.
#include <CLI/CLI.hpp>

#include "cli/verbs.h"
#include "extrae/version.h"

namespace extrae::cli {
namespace {

CLI::Option* add_outputs(CLI::App& verb, std::vector<std::string>& outputs, merge::Options& options) {
  verb.add_flag("--task-view", options.task_view,
                "A row for each virtual thread, not for each system thread");
  return verb
      .add_option("-o,--output", outputs, "A trace to write; the extension picks the format. May be repeated")
      ->allow_extra_args(false)
      ->type_name("OUT");
}

void add_inputs(CLI::App& verb, std::vector<std::string>& inputs) {
  verb.add_option("INPUT", inputs,
                  "A directory or .mpits list (its latest run), or .mpit files (exactly those)")
      ->required()
      ->type_name("");
}

// The parser gets only the first word of run's command, since it would take "[a,b]" for a list.
int start_of_command(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  for (int index = 2; index < argc; ++index) {
    const std::string_view word = argv[index];
    if (word == "--") return index + 1;
    if (!word.starts_with('-')) return index;
    if (word == "-o" || word == "--output") ++index;
  }
  return argc;
}

}  // namespace

int dispatch(int argc, char** argv, io::Findings& findings) {
  CLI::App app("Records what threads, processes and tasks did, and writes it as a timeline.", "extrae");
  app.set_version_flag("--version", "extrae " EXTRAE_SDK_VERSION " (user API of Extrae " EXTRAE_VERSION ")");
  app.require_subcommand(0, 1);

  RunRequest run_request;
  CLI::App& run_verb = *app.add_subcommand("run", "Trace a command and its children, even if they crash");
  add_outputs(run_verb, run_request.outputs, run_request.options);
  run_verb.add_flag("--keep-raw", run_request.keep_raw, "Keep the raw files");
  run_verb.add_option("COMMAND", run_request.command, "The command and its arguments")
      ->required()
      ->type_name("");
  run_verb.positionals_at_end();

  MergeRequest merge_request;
  CLI::App& merge_verb = *app.add_subcommand("merge", "Turn raw files into a trace")->alias("convert");
  add_inputs(merge_verb, merge_request.inputs);
  add_outputs(merge_verb, merge_request.outputs, merge_request.options)->required();

  std::vector<std::string> inputs;
  CLI::App& check_verb = *app.add_subcommand("check", "Verify raw files; status 1 if any is damaged");
  add_inputs(check_verb, inputs);
  CLI::App& dump_verb = *app.add_subcommand("dump", "Print the records of raw files");
  add_inputs(dump_verb, inputs);

  FinishRequest finish_request;
  CLI::App& finish_verb =
      *app.add_subcommand("finish", "Started by the runtime for EXTRAE_OUTPUT")->group("");
  finish_verb.add_option("FILE", finish_request.own_file)->required();
  finish_verb.add_option("OUTPUTS", finish_request.outputs)->required();
  finish_verb.add_option("DIRECTORY", finish_request.directory)->required();

  const int command_start = start_of_command(argc, argv);
  try {
    app.parse(std::min(argc, command_start + 1), argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see extrae --help");
  }
  if (run_verb) {
    run_request.command.assign(argv + command_start, argv + argc);
    return run(run_request, findings);
  }
  if (merge_verb) return merge(merge_request, findings);
  if (check_verb) return check(inputs, findings);
  if (dump_verb) return dump(inputs, findings);
  if (finish_verb) return finish(finish_request, findings);
  throw UsageError("name what to do\n" + app.help());
}

}  // namespace extrae::cli
