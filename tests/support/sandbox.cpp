#include "support/sandbox.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.is_open(), path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

size_t count_lines(const std::string& text) { return std::ranges::count(text, '\n'); }

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "extrae-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  root_ = name;
  directory_ = root_ / "work";
  fs::create_directory(directory_);
  fs::create_directory(root_ / "bin");
  std::ofstream(root_ / "bin/scenario")
      << "#!/bin/sh\nexec '" << fs::read_symlink("/proc/self/exe").string() << "' --scenario \"$@\"\n";
  fs::permissions(root_ / "bin/scenario", fs::perms::owner_all);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Result Sandbox::run(const std::string& script) const {
  const std::string root = "'" + root_.string() + "'";
  std::ofstream(root_ / "script") << "unset \"${!EXTRAE_@}\" \"${!VT_@}\" MPTRACE_CONFIG_FILE "
                                     "LD_LIBRARY_PATH JAVA_TOOL_OPTIONS; ulimit -c 0\n"
                                  << "export SOURCE='" TEST_SOURCE_DIR "' BUILD='" TEST_BUILD_DIR "'\n"
                                  << "PATH=" << root << "/bin:$BUILD/bin:$PATH; cd " << root << "/work\n"
                                  << script << "\n";
  const std::string command =
      "timeout -k 5 240 bash " + root + "/script </dev/null >" + root + "/out 2>" + root + "/err";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read_file(root_ / "out"), read_file(root_ / "err")};
}

Result Sandbox::succeed(const std::string& script) const {
  Result result = run("set -e -o pipefail\n" + script);
  REQUIRE_MESSAGE(result.status == 0, script, "\n", result.out, result.err);
  return result;
}

PrvFile Sandbox::trace(const std::string& words) const {
  CHECK(succeed("EXTRAE_ON=1 scenario " + words).err == "");
  return merge();
}

PrvFile Sandbox::merge(const std::string& flags) const {
  const Result result = succeed("extrae merge TRACE.mpits -o merged.prv " + flags);
  PrvFile trace = load("merged.prv");
  trace.merger_said = result.err;
  return trace;
}

PrvFile Sandbox::load(const std::string& name) const {
  if (const char* checker = std::getenv("EXTRAE_TEST_CHECKER"))
    succeed(std::string(checker) + " '" + name + "'");
  return read_prv(directory_ / name);
}

std::string Sandbox::read(const std::string& name) const { return read_file(directory_ / name); }

void Sandbox::write(const std::string& name, const std::string& content) const {
  std::ofstream(directory_ / name, std::ios::binary) << content;
}

bool Sandbox::can(const std::string& probe, const std::string& what) const {
  const Result result = run(probe);
  if (result.status != 0)
    std::cout << "SKIPPED: this machine does not let us " << what << ": " << result.err << "\n";
  return result.status == 0;
}

}  // namespace test
