// Paths without the heap.
#pragma once

#include <sys/stat.h>

#include <cstdint>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// Takes out ".", ".." and doubled or final slashes, without looking at the disk. A relative path stays.
void normalise(Path& path);

// If the path is a symbolic link, makes it the link's target.
void follow_link(Path& absolute_path, Path& scratch);

inline uint64_t modified_ns(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace extrae::platform
