// A program that looks for a function, by dlsym or a weak reference, must not find a module's where it would
// have found none. These are for constructors and first calls, and not for signal handlers.
#pragma once

#include <span>

namespace extrae::modules {

// Hides each function that the calling module exports, and for which is_missing(name, context) holds. False
// if the system forbids that.
bool hide_functions(bool (*is_missing)(const char* name, void* context), void* context);

// Hides those of these that this C library lacks. Another library's constructor may have found one already,
// so each must also fail with ENOSYS.
void hide_newer_functions(std::span<const char* const> names);

}  // namespace extrae::modules
