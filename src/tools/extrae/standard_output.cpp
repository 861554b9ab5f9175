#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "offline/analyse/tables/writers.h"
#include "offline/io/file.h"
#include "tools/extrae/messages.h"

namespace extrae::cli {

bool print_text(std::string_view text) {
  static_cast<void>(signal(SIGPIPE, SIG_IGN));
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return false;
    if (written < 0 && errno != EINTR) io::throw_system_error("cannot write", "the standard output");
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

bool print_tables(std::span<const report::Table> tables, std::string_view format, size_t width) {
  if (format == "csv") return print_text(report::as_csv(tables));
  return print_text(format == "json" ? report::as_json(tables) : report::as_text(tables, width));
}

}  // namespace extrae::cli
