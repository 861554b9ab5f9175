#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "offline/analyse/tables/writers.h"
#include "offline/io/file.h"
#include "tools/extrae/messages.h"

namespace extrae::cli {

void print_tables(std::span<const report::Table> tables, std::string_view format, size_t width) {
  std::string whole;
  if (format == "text") whole = report::as_text(tables, width);
  if (format == "csv") whole = report::as_csv(tables);
  if (format == "json") whole = report::as_json(tables);
  static_cast<void>(signal(SIGPIPE, SIG_IGN));
  for (std::string_view text = whole; !text.empty();) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return;
    if (written < 0 && errno != EINTR) io::throw_system_error("cannot write", "the standard output");
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

}  // namespace extrae::cli
