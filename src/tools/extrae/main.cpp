#include <csignal>
#include <cstdio>
#include <filesystem>

#include "offline/io/file.h"
#include "tools/extrae/messages.h"
#include "tools/extrae/ranks.h"
#include "tools/extrae/remote_ranks.h"
#include "tools/extrae/verbs.h"

namespace cli = extrae::cli;

int main(int argc, char** argv) {
  cli::become_daemon_if_asked(argc, argv);
  // At the file-size limit a write should fail, not kill us. Unlike ignoring the signal, a handler is not
  // passed on to a traced command.
  if (signal(SIGXFSZ, [](int) {}) == SIG_IGN) static_cast<void>(signal(SIGXFSZ, SIG_IGN));

  extrae::io::Findings findings;
  const cli::Ranks ranks({argv, argv + argc}, findings);
  if (ranks.is_idle()) return cli::kDone;
  int status = cli::kFailed;
  try {
    const std::string name = argc > 0 ? std::filesystem::path(argv[0]).filename() : "";
    const bool is_mpi2prv = name == "mpi2prv" || name == "mpimpi2prv";
    int result = cli::kFailed;
    cli::team().together([&] {
      result =
          is_mpi2prv ? cli::mpi2prv({argv + 1, argv + argc}, findings) : cli::dispatch(argc, argv, findings);
    });
    if (fflush(stdout) != 0) extrae::io::throw_system_error("cannot write", "the standard output");
    status = result == cli::kDone && findings.has_failure() ? cli::kFailed : result;
  } catch (const cli::UsageError& error) {
    findings.fail(error.what());
    status = cli::kWrongUsage;
  } catch (const std::exception& error) {
    findings.fail(error.what());
  }
  if (cli::team().leads()) cli::tell(findings);
  // A shell stops its script after Ctrl-C only if the command died of it.
  if (status == 128 + SIGINT) {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    static_cast<void>(raise(SIGINT));
  }
  return status;
}
