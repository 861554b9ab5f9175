// Where a recording's live file goes.
#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "host/runtime/recording.h"
#include "shared/platform/file_system.h"

namespace extrae::runtime {

// An errno, or 0.
int Recording::open_live_file(const config::Settings& settings, std::string_view working_directory,
                              std::string_view stem) {
  const char* temporary = secure_getenv("TMPDIR");
  int first_error = 0;
  for (const std::string_view place : {settings.scratch_directory(), std::string_view(raw_directory_),
                                       std::string_view(temporary != nullptr ? temporary : ""),
                                       std::string_view("/tmp"), std::string_view("/dev/shm")}) {
    if (place.empty() || !platform::resolve_path(working_directory, place, live_directory_)) continue;
    const std::string_view directory = live_directory_;
    const bool is_beside_data = directory == raw_directory_;
    if (directory.size() >= header_.live_directory.size()) continue;
    if (place == settings.scratch_directory()) platform::make_directories(live_directory_);
    if (!platform::is_safe_to_map(live_directory_)) continue;
    const int error = slots_.open(live_directory_, stem, header_.file_id, !is_beside_data);
    if (error == 0) {
      if (!is_beside_data) std::ranges::copy(directory, header_.live_directory.begin());
      return 0;
    }
    if (first_error == 0) first_error = error;
  }
  return first_error != 0 ? first_error : EOPNOTSUPP;
}

}  // namespace extrae::runtime
