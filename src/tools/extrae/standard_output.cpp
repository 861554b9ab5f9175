#include "tools/extrae/standard_output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "offline/io/file.h"

namespace extrae::cli {

void print_result(std::string_view text) {
  static_cast<void>(signal(SIGPIPE, SIG_IGN));
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return;
    if (written < 0 && errno != EINTR) io::throw_system_error("cannot write", "the standard output");
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

}  // namespace extrae::cli
