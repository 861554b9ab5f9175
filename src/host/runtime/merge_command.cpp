#include "host/runtime/merge_command.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "shared/platform/guarded_file.h"
#include "shared/platform/launch.h"

namespace extrae::runtime {
namespace {

constinit platform::Path installed_command;
constinit int adopted_descriptor = -1;
constinit struct stat adopted_file{};

// The host may have closed the descriptor, and opened something else under its number.
bool has_adopted_command() {
  struct stat now{};
  return adopted_descriptor >= 0 && fstat(adopted_descriptor, &now) == 0 &&
         now.st_dev == adopted_file.st_dev && now.st_ino == adopted_file.st_ino;
}

// Only a build that is part of another project knows where its command will stay.
#ifndef EXTRAE_BUILT_COMMAND
#define EXTRAE_BUILT_COMMAND ""
#endif

// Once that build is deleted, someone else may put a file there.
bool has_built_command() {
  struct stat status{};
  return stat(EXTRAE_BUILT_COMMAND, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

}  // namespace

// The check matters: a library that was unpacked loses its directory, and anyone may then make one of that
// name.
void remember_installed_command() {
  platform::own_directory(installed_command);
  if (installed_command.empty() || !installed_command.append({"/../bin/extrae"}) ||
      access(installed_command.c_str(), X_OK) != 0) {
    installed_command.assign({});
  }
}

bool has_command() { return !installed_command.empty() || has_adopted_command(); }

void adopt_command(const char* path) {
  if (has_adopted_command() || access(path, X_OK) != 0) return;  // which noexec fails too
  adopted_descriptor = platform::move_out_of_the_way(open(path, O_RDONLY | O_CLOEXEC));
  if (adopted_descriptor >= 0) fstat(adopted_descriptor, &adopted_file);
}

// Beside the library comes first, because that one is sure to read this library's files.
int find_command(platform::Path& command) {
  const auto is_found = [&](platform::TextParts path) {
    return command.assign(path) && access(command.c_str(), X_OK) == 0;
  };
  if (is_found({installed_command})) return -1;
  const char* home = secure_getenv("EXTRAE_HOME");
  const bool is_adopted =
      has_adopted_command() && is_found({"/proc/self/fd/", platform::decimal(adopted_descriptor)});
  const bool is_elsewhere =
      !is_adopted && ((home != nullptr && *home != '\0' && is_found({home, "/bin/extrae"})) ||
                      (has_built_command() && is_found({EXTRAE_BUILT_COMMAND})));
  if (!is_elsewhere) command.assign({"extrae"});
  return is_adopted ? adopted_descriptor : -1;
}

}  // namespace extrae::runtime
