// What the dynamic loader knows about the code at an address. If the glibc that runs the program is 2.35
// or later this takes no lock; otherwise it takes the loader's, as unwinding does.
#pragma once

#include <link.h>

#include <cstdint>
#include <optional>
#include <span>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// Valid while the object stays loaded.
struct LoadedObject {
  uintptr_t begin = 0;
  uintptr_t end = 0;
  uintptr_t bias = 0;
  const char* name = "";  // as it was loaded: it may be relative, and the program's is empty
  std::span<const ElfW(Phdr)> segments{};
};

std::optional<LoadedObject> find_loaded_object(uintptr_t address);

// For a signal handler, with the address of code that it interrupted. It never takes a lock.
std::optional<LoadedObject> find_running_object(uintptr_t address);
// How that is done with musl and before glibc 2.35, at a system call for each library.
std::optional<LoadedObject> search_link_maps(uintptr_t address);

// True only for objects that cannot be unloaded, though not for all of them.
bool is_permanent(const LoadedObject& object);

// Absolute, unless /proc is missing. Changes errno.
void find_path(const LoadedObject& object, Path& path);

}  // namespace extrae::platform
