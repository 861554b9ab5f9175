// `extrae cc` and `extrae c++`: the user's compiler, with functions instrumented and our libraries linked.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "offline/io/file.h"
#include "offline/io/text.h"
#include "shared/platform/environment.h"
#include "tools/extrae/child_process.h"
#include "tools/extrae/libraries.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Words for the shell, as in make.
std::string chosen_compiler(bool is_cxx) {
  for (const char* variable : {is_cxx ? "EXTRAE_CXX" : "EXTRAE_CC", is_cxx ? "CXX" : "CC"}) {
    const std::string_view command = io::trimmed(platform::variable(variable));
    // Under make CC="extrae cc", the variable names us.
    const auto has = [&](std::string_view part) { return command.find(part) != std::string_view::npos; };
    if (!command.empty() && !has("extrae cc") && !has("extrae c++")) return std::string(command);
  }
  return is_cxx ? "c++" : "cc";
}

struct Traits {
  bool is_clang = false;
  Words system_directories;
};

Traits probe(const std::string& compiler, bool is_cxx) {
  const std::string command = fmt::format(
      "unset CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH; export LC_ALL=C; {} -E -dM -v -x {} /dev/null 2>&1",
      compiler, is_cxx ? "c++" : "c");
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the user's own compiler command
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "re"), pclose);
  Traits traits;
  bool is_in_list = false;
  for (std::array<char, 4096> text{};
       pipe != nullptr && std::fgets(text.data(), text.size(), pipe.get()) != nullptr;) {
    const std::string_view line = text.data();
    traits.is_clang = traits.is_clang || line.starts_with("#define __clang__ ");
    if (is_in_list && line.starts_with(" /")) traits.system_directories.emplace_back(io::trimmed(line));
    is_in_list = line.starts_with("#include <...>") || (is_in_list && line.starts_with(' '));
  }
  return traits;
}

bool has_any(const Words& arguments, std::initializer_list<std::string_view> flags) {
  return std::ranges::find_first_of(arguments, flags) != arguments.end();
}

std::string as_list_item(const std::string& path) { return io::replaced(path, ',', "\\,"); }

Words compile_flags(const Traits& traits, const fs::path& prefix) {
  Words flags{"-g"};
  // Clang cannot exclude by file, but what it has inlined, as most of the standard library, is left out.
  if (traits.is_clang) {
    flags.emplace_back("-finstrument-functions-after-inlining");
    return flags;
  }
  std::string excluded =
      "-finstrument-functions-exclude-file-list=" + as_list_item(prefix / "include/extrae/");
  for (const std::string& directory : traits.system_directories)
    excluded += "," + as_list_item(directory) + "/";
  flags.insert(flags.end(), {"-finstrument-functions", excluded});
  return flags;
}

// The C library has hooks that do nothing, so ours must stay even if the linker sees no call yet.
Words link_flags(const fs::path& prefix) {
  const fs::path directory = prefix / "lib";
  if (!fs::exists(directory / "libextrae-functions.so")) throw io::Error(explain_missing_module("functions"));
  return {"-L" + directory.string(),         "-Xlinker",           "-rpath",   "-Xlinker",       directory,
          "-Wl,--push-state,--no-as-needed", "-lextrae-functions", "-lextrae", "-Wl,--pop-state"};
}

std::string quoted(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n'\"\\$`*?[]{}()<>|&;#~!") == std::string::npos) return word;
  return "'" + io::replaced(word, '\'', "'\\''") + "'";
}

bool precompiles_a_header(const Words& arguments) {
  const auto has_ending = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::find_first_of(arguments, endings, [](std::string_view word, std::string_view ending) {
             return word.ends_with(ending);
           }) != arguments.end();
  };
  if (has_ending({"c-header", "c++-header"})) return true;
  return has_ending({".h", ".hh", ".hpp", ".hxx"}) &&
         !has_ending({".c", ".cc", ".cpp", ".cxx", ".C", ".o", ".a"});
}

Words instrumented(const std::string& compiler, bool is_cxx, const Words& arguments) {
  const auto is_input = [](const std::string& word) { return word == "-" || !word.starts_with('-'); };
  if (std::ranges::none_of(arguments, is_input)) return arguments;  // such as --version
  const bool links = !has_any(arguments, {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only"}) &&
                     !precompiles_a_header(arguments);
  if (links && has_any(arguments, {"-static", "-static-pie"}))
    throw UsageError("a static program cannot load the functions module; link without -static");
  const fs::path prefix = library_directory().parent_path();
  // The user's flags come later, so that they win.
  Words words = compile_flags(probe(compiler, is_cxx), prefix);
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.push_back("-I" + (prefix / "include").string());
  if (links) std::ranges::copy(link_flags(prefix), std::back_inserter(words));
  return words;
}

}  // namespace

int compile(bool is_cxx, std::vector<std::string> arguments) {
  const bool only_shows = std::erase(arguments, "--show") > 0;
  if (arguments.empty())
    throw UsageError("give the compiler's arguments, such as: extrae cc -O2 main.c -o app");
  const std::string compiler = chosen_compiler(is_cxx);
  Words words = instrumented(compiler, is_cxx, arguments);
  if (only_shows) {
    std::ranges::transform(words, words.begin(), quoted);
    fmt::print("{} {}\n", compiler, fmt::join(words, " "));
    return kDone;
  }
  words.insert(words.begin(), {"sh", "-c", compiler + R"( "$@")", "extrae"});
  execv("/bin/sh", pointers_to(words).data());
  io::throw_system_error("cannot run", "/bin/sh");
}

}  // namespace extrae::cli
