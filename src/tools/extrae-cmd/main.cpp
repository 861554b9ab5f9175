// extrae-cmd. A script starts it for every event, so it is apart from the large command.
#include <csignal>
#include <cstdio>

#include "tools/extrae-cmd/steps.h"

namespace shell = extrae::shell;

namespace {

int fail(const std::exception& error, int status) {
  static_cast<void>(fputs(("extrae-cmd: " + std::string(error.what()) + "\n").c_str(), stderr));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // At the file-size limit a write should fail, not kill us.
  static_cast<void>(signal(SIGXFSZ, SIG_IGN));
  try {
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "-h" || first == "--help") return puts(shell::usage().c_str()) < 0 ? 1 : 0;
    shell::take_steps(shell::parse_steps({argv + 1, argv + argc}));
    return 0;
  } catch (const shell::UsageError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
